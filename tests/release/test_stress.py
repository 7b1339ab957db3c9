"""The library at its limits, and when the machine lets it down."""

import math
import sys

import numpy as np
import pytest
from support import python, seconds_to_interrupt

import wayout

pytestmark = pytest.mark.stress

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc, fork or rlimits")


def succeeds(code, **options):
    done = python("-c", f"import os, numpy as np, wayout\n{code}", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@linux_only
def test_a_million_queries_in_flat_memory():
    growth = succeeds("""
grid = wayout.generate("obstacles", 24, seed=1, moves=8)
pairs = np.random.default_rng(0).choice(np.argwhere(np.isfinite(grid.costs)), (10_000, 2))
def resident_after(rounds):
    for turn in range(rounds):
        grid[0, 5] = turn % 2
        wayout.solve_many(grid, pairs)
        for pair in pairs[:500].tolist():
            wayout.solve(grid, *pair)
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
wayout.warm_up(grid)  # Otherwise Numba may be imported part way, to compile what "auto" takes up.
before = resident_after(10)
print(resident_after(100) - before)
""")
    assert int(growth) < 8e6  # A leak of one pointer a query would be more.


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("palette", [[1], [1, 2, 5]], ids=["one cost", "several"])
@pytest.mark.parametrize("scale", [5e-324, 1e-310, 1e-160, 2.0**53, 1e160, 1e305, 3e307])
def test_costs_near_zero_and_near_overflow(moves, palette, scale):
    pattern, ends = np.random.default_rng(0).choice(palette, (9, 9)), ((0, 0), (8, 8))
    pattern[4, 1:] = 0
    expected = wayout.solve(wayout.Grid(pattern, moves=moves), *ends).cost * scale
    grid = wayout.Grid(pattern * scale, moves=moves)
    for ask in (
        lambda: wayout.solve(grid, *ends).cost,
        lambda: wayout.distances(grid, ends[0])[ends[1]],
        lambda: wayout.solve_many(grid, [ends]).costs[0],
        lambda: grid.prepare() or wayout.solve(grid, *ends).cost,
    ):
        if expected == math.inf:
            with pytest.raises(wayout.LimitError, match="scale the costs down"):
                ask()
        else:  # The least float of all has no digits, so each step may round by one of it.
            assert ask() == pytest.approx(expected, rel=1e-9, abs=20 * 5e-324)


CAPPED = """
import io, resource, time
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
def load(text, **options): return wayout.load(io.StringIO(text), **options)
def flat(rows, cols): return np.broadcast_to(True, (rows, cols))
page = wayout.PictureView("page.html")
def outcome(job):
    try:
        job()
    except (wayout.WayoutError, MemoryError) as error:
        return type(error).__name__.lstrip("_Array")
    return "done"
"""


@linux_only
@pytest.mark.parametrize(
    ("job", "under", "then", "over"),
    [
        ("wayout.Grid(flat(2**15 - 2, n))", 2**16 - 2, "MemoryError", 2**16 - 1),
        ("wayout.generate('prim', (2**14, n))", 2**15, "done", 2**15 + 1),
        ("load(f'ncols {n}\\nnrows 16384\\n1')", 16384, "InputError", 16385),
        ("load('.' * n, max_cells=50)", 50, "done", 51),
        ("wayout.open_lock([], '1' * n)", 10_000, "done", 10_001),
        ("wayout.level_sizes(wayout.Grid(flat(1, n)), (0, 0), max_expanded=99)", 99, "done", 100),
        (
            "wayout.rules.Policy('ab', 3, [wayout.rules.MaxRepeat(1)], max_size=n).count()",
            10**5,
            "done",
            10,
        ),
        (
            "wayout.solve(wayout.Grid(flat(2048, n)), (0, 0), (0, 1), observers=[page])",
            2048,
            "done",
            2049,
        ),
    ],
    ids=["grid", "generate", "file", "max_cells", "wheels", "max_expanded", "max_size", "page"],
)
def test_each_limit_from_both_sides_under_a_cap(job, under, then, over, tmp_path):
    code = f"{CAPPED}\nfor n in {under, over}: print(outcome(lambda: {job}))"
    assert succeeds(code, cwd=tmp_path, env={"OPENBLAS_NUM_THREADS": "1"}).split() == [
        then,
        "LimitError",
    ]


LONG_JOBS = {
    "generate": "generate prim --size 1501x1501 -o out.txt",
    "picture": "solve big.txt -o out.png",
    "animation": "solve big.txt -o out.gif",
    "page": "solve big.txt -o out.html",
    "path": "solve big.txt -o out.csv",
    "surface": "distances big.txt -o out.asc",
    "array": "distances big.txt -o out.npy",
    "raster": "distances big.txt -o out.tif",
    "batch": "batch big.txt queries.csv --no-prepare -o out.csv",
    "compare": "compare big.txt --repeats 1 --out .",
}


@pytest.fixture
def job(request, tmp_path):
    """A command's words, in a folder where its output exists already."""
    wayout.save(wayout.generate("prim", 301, seed=1), tmp_path / "big.txt")
    (tmp_path / "queries.csv").write_text("1,1,299,299\n" * 300)
    words = LONG_JOBS[request.param].split()
    output = tmp_path / ("performance_comparison.png" if words[-1] == "." else words[-1])
    output.write_text("as it was")
    yield words
    assert output.read_text() == "as it was" and not list(tmp_path.glob(".*"))


@linux_only
@pytest.mark.parametrize("job", LONG_JOBS, indirect=True)
def test_a_full_disk_leaves_the_old_file(job, tmp_path):
    def fill_the_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = python("-B", "-m", "wayout", *job, cwd=tmp_path, preexec_fn=fill_the_disk)
    assert done.returncode == 2 and "cannot write" in done.stderr and "Traceback" not in done.stderr


@linux_only
@pytest.mark.parametrize("job", LONG_JOBS, indirect=True)
def test_ctrl_c_while_writing_leaves_the_old_file(job, tmp_path):
    code = f"""
import pathlib, signal, sys
from wayout.cli.app import main
replace = pathlib.Path.replace
def interrupted(draft, target):
    if target.name.startswith(("out.", "performance")):
        signal.raise_signal(signal.SIGINT)
    return replace(draft, target)
signal.signal(signal.SIGINT, signal.default_int_handler)
pathlib.Path.replace, sys.argv[1:] = interrupted, {job}
main()
"""
    done = python("-c", code, cwd=tmp_path)
    assert done.returncode == 130 and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("setup", "work"),
    [
        (
            "grid = wayout.Grid(noise(2500) > 1, moves=8)\n"
            "wayout.Grid(noise(9) > 1, moves=8).prepare()",
            "grid.prepare()",
        ),
        ("grid = wayout.Grid(noise(2500)); wayout.Grid(noise(9)).prepare()", "grid.prepare()"),
        (
            "grid = wayout.Grid(noise(7000), moves=8)\nwayout.distances(grid, (0, 0), max_cost=1)",
            "wayout.distances(grid, (0, 0))",
        ),
    ],
    ids=["hierarchy", "landmarks", "field"],
)
def test_ctrl_c_in_a_long_kernel(setup, work):
    noise = (
        "def noise(side): return np.random.default_rng(0).integers(1, 9, (side, side), np.uint8)"
    )
    assert seconds_to_interrupt(f"{noise}\n{setup}", work) < 3


@linux_only
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes(tmp_path, method):
    (tmp_path / "parent.py").write_text(f"""
import multiprocessing, threading, wayout
grid = wayout.generate("prim", 61, seed=1)
def work(_):
    grid[0, 0] = 1
    return wayout.solve_many(grid, [(grid.start, grid.goals[0])] * 50, workers=2).costs.sum()
def search_for_ever():
    while True:
        wayout.solve(grid)
if __name__ == "__main__":
    expected = 50 * wayout.solve(grid).cost
    assert work(0) == expected
    threading.Thread(target=search_for_ever, daemon=True).start()
    with multiprocessing.get_context({method!r}).Pool(2) as pool:
        print(pool.map_async(work, range(4)).get(120) == [expected] * 4)
""")
    assert python(tmp_path / "parent.py").stdout == "True\n"


@pytest.mark.parametrize(
    "words",
    [
        "solve \u00e9\u8ff7.txt",
        "compare \u00e9\u8ff7.txt --repeats 1",
        "solve --help",
        "lock \u03b2 --symbols \u03b1\u03b2",
    ],
    ids=["solve", "compare", "help", "lock"],
)
def test_a_console_with_no_unicode(tmp_path, words):
    (tmp_path / "\u00e9\u8ff7.txt").write_text("S\u2588E\n...", "utf-8")
    done = python("-m", "wayout", *words.split(), cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and done.stdout and done.stdout.isascii()
