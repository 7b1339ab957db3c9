import time

import pytest
from support import python

import wayout
from wayout import _jit as jit

KERNEL = """
from wayout._jit import kernel
from helper import OFFSET, scaled

@kernel
def pick(values, i):
    return scaled(values[i]) + OFFSET
"""
HELPER = """
from wayout._jit import inline
from constants import OFFSET

@inline
def scaled(x):
    return {} * x
"""
CALL = """
import numpy as np, kernels
from wayout import _jit as jit
with jit.announcing_compiles(lambda: print("compiled", end=" ")):
    print(kernels.pick(np.arange(4)[:3], {}))
"""


@pytest.fixture
def project(tmp_path):
    def run(factor=2, offset=0, index=1, before="", **env):
        (tmp_path / "kernels.py").write_text(KERNEL)
        (tmp_path / "helper.py").write_text(HELPER.format(factor))
        (tmp_path / "constants.py").write_text(f"OFFSET = {offset}")
        env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "0", **env}
        done = python("-B", "-c", before + CALL.format(index), cwd=tmp_path, env=env)
        return done.stdout.strip() if done.returncode == 0 else done.stderr

    return run


def test_the_cache_is_used_and_never_stale(project, tmp_path):
    assert project() == "compiled 2"
    assert project() == "2"
    assert project(factor=3) == "compiled 3"
    assert project(factor=3, offset=10) == "compiled 13"
    (saved,) = (tmp_path / "cache").rglob("*.kernel")
    saved.write_bytes(saved.read_bytes()[:-100])
    assert project(factor=3, offset=10) == "compiled 13"
    assert "IndexError" in project(factor=3, offset=10, index=3, NUMBA_BOUNDSCHECK="1")


def test_no_writable_folder_is_no_error(project, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert [project(), project()] == ["compiled 2"] * 2


def test_cached_code_is_loaded_without_numba(project):
    report = "import atexit, sys\natexit.register(lambda: print('numba' in sys.modules))\n"
    assert [project(before=report), project(before=report)] == ["compiled 2\nTrue", "2\nFalse"]


def test_a_comment_does_not_make_the_cache_stale(project):
    assert [project(), project(offset="0  # A comment.")] == ["compiled 2", "2"]


def test_the_clock_stands_still_while_compiling():
    before = jit.clock()
    with jit.compiling(), jit.compiling():
        time.sleep(0.2)
    assert 0 <= jit.clock() - before < 0.1


def test_importing_the_package_loads_nothing_heavy():
    done = python(
        "-c", "import sys, wayout; wayout.solve; print({'numpy', 'numba'} & set(sys.modules))"
    )
    assert done.stdout == "set()\n"


def test_every_export_resolves():
    assert all(getattr(wayout, name).__doc__ for name in wayout.__all__)
