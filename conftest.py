"""Settings for all the tests, including the examples in docstrings and docs."""

from pathlib import Path

import pytest

from wayout import _jit as jit
from wayout.formats.loader import BUILDERS

# PyInstaller runs these hooks. They have no examples, and cannot be imported without it.
collect_ignore = ["src/wayout/_pyinstaller/hooks"]


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="leave out the slow tests, and interpret small jobs instead of compiling for them",
    )


def pytest_configure(config):
    if config.getoption("quick"):
        config.option.markexpr = f"({config.option.markexpr}) and not slow"
    else:
        # Most tests are small enough to be interpreted, but the machine code needs testing too.
        # This sets the default for every thread.
        type(jit.thread_state).interpreting = False


def pytest_itemcollected(item):
    """Mark as slow the examples that warm up, and the tests that `both_ways` makes compile."""
    if isinstance(item, pytest.DoctestItem):
        compiles = any("warm_up(" in example.source for example in item.dtest.examples)
    else:
        compiles = hasattr(item, "callspec") and item.callspec.params.get("both_ways") == "compiled"
    if compiles:
        item.add_marker("slow")


@pytest.fixture
def as_in_a_clone(tmp_path, monkeypatch):
    """An empty working folder, but for the examples."""
    (tmp_path / "examples").symlink_to(Path(__file__).parent / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _isolated_doctest(request):
    """An example runs in a folder of its own, and leaves nothing behind."""
    builders = list(BUILDERS)
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("as_in_a_clone")
    yield
    BUILDERS[:] = builders
