"""The examples in docstrings and docs run in a folder of their own, and leave nothing behind."""

from pathlib import Path

import pytest

from wayout import _jit as jit
from wayout.formats.loader import BUILDERS

# PyInstaller runs these hooks. They have no examples, and cannot be imported without it.
collect_ignore = ["src/wayout/_pyinstaller/hooks"]

# Most tests are small enough to be interpreted, but it is the machine code that needs testing. This
# sets the default for every thread. `tests/_jit/test_tiering.py` tests the choice between the two.
type(jit.thread_state).interpreting = False


@pytest.fixture
def as_in_a_clone(tmp_path, monkeypatch):
    """An empty working folder, but for the examples."""
    (tmp_path / "examples").symlink_to(Path(__file__).parent / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _isolated_doctest(request):
    builders = list(BUILDERS)
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("as_in_a_clone")
    yield
    BUILDERS[:] = builders
