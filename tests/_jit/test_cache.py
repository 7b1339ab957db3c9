import multiprocessing
import time
from pathlib import Path

import pytest
from support import python

import wayout
from wayout import _jit as jit

pytestmark = pytest.mark.slow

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
with jit.machine_code_only(), jit.announcing_compiles(lambda: print("compiled", end=" ")):
    print(kernels.pick(np.arange(4)[:3], {}))
"""
CROWD = """
import concurrent.futures as futures, multiprocessing, sys, threading
import numpy as np, kernels
from wayout import _jit as jit

def pick(dtype, began=None):
    with jit.machine_code_only(), jit.announcing_compiles(began and began.set):
        return kernels.pick(np.arange(3, dtype=dtype), 1)

if __name__ == "__main__":
    began = threading.Event()
    with futures.ThreadPoolExecutor(4) as threads:
        on_threads = threads.map(pick, ["i4"] * 4, [began] * 4)
        began.wait()  # So the children are started while a thread is compiling.
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as children:
            print(children.map(pick, ["i2", "i2", "i4", "i4"], 1), list(on_threads))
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


@pytest.mark.parametrize("position", [0, 40, -1])
def test_a_flipped_bit_is_compiled_again_and_never_run(project, tmp_path, position):
    project()
    (saved,) = (tmp_path / "cache").rglob("*.kernel")
    damaged = bytearray(saved.read_bytes())
    damaged[position] ^= 1
    saved.write_bytes(damaged)
    assert [project(), project()] == ["compiled 2", "2"]


def test_precompiled_code_outlives_an_upgrade_of_llvmlite(project, tmp_path):
    upgrade = "import llvmlite; llvmlite.__version__ += '.1'\n"
    project()
    (saved,) = (tmp_path / "cache").rglob("*.kernel")
    shipped = (
        f"from wayout._jit import cache; cache.PRECOMPILED = cache.Path({str(saved.parent)!r})\n"
    )
    assert project(before=upgrade + shipped, WAYOUT_NO_PRECOMPILED="") == "2"
    assert project(before=upgrade) == "compiled 2"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_threads_and_child_processes_compile_at_once(project, tmp_path, method):
    project()
    (tmp_path / "crowd.py").write_text(CROWD)
    done = python("crowd.py", method, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path / "new")})
    assert done.stdout == "[2, 2, 2, 2] [2, 2, 2, 2]\n", done.stderr
    assert [file.suffix for file in (tmp_path / "new").rglob("pick*")] == [".kernel"] * 2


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


def test_the_stub_lists_every_export():
    lines = Path(wayout.__file__).with_suffix(".pyi").read_text().splitlines()
    assert sorted(line.split()[-1] for line in lines if " as " in line) == wayout.__all__
