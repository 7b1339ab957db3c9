import io
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wayout import _jit as jit
from wayout.cli import app

settings.register_profile(
    "wayout",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("wayout")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of outside data with right answers."""
    folder = Path(os.environ.get("WAYOUT_DATA", ROOT / "../shared/data"))
    if not folder.is_dir():
        pytest.skip("no outside data: set WAYOUT_DATA to its folder")
    return folder


@pytest.fixture(params=["compiled", "interpreted"])
def both_ways(request):
    """Run a test once on machine code and once on the kernels' source."""
    with jit.interpreted() if request.param == "interpreted" else jit.machine_code_only():
        yield


def pytest_addoption(parser):
    parser.addoption(
        "--every-scenario", action="store_true", help="check all Moving AI scenarios, not a sample"
    )


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process, and give its status, output and messages."""

    def run(*words, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return app.run(list(map(str, words))), *capsys.readouterr()

    return run
