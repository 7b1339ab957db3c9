"""Small jobs are interpreted, long ones get machine code, and "auto" never waits for a compiler."""

import time

import numpy as np
import pytest
from support import python

import wayout
from wayout import _jit as jit
from wayout._jit import tiering
from wayout.search.kernels.best_first import BestFirstSearch

PRELUDE = """
import sys, numpy as np, wayout
from wayout import _jit as jit
def imported():
    return " ".join(name for name in ("llvmlite", "numba") if name in sys.modules) or "neither"
"""


@pytest.fixture
def run(tmp_path):
    """Run a program in a new process. The first finds no machine code anywhere."""

    def run(program):
        env = {"NUMBA_CACHE_DIR": str(tmp_path), "WAYOUT_NO_PRECOMPILED": "1"}
        done = python("-c", PRELUDE + program, env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


@pytest.fixture
def nothing_cached(monkeypatch):
    """Tiering as in a new process with an empty cache, for `find_path` alone."""
    from wayout._jit import loader
    from wayout.search.kernels.paths import find_path

    monkeypatch.setattr(find_path, "_variants", ())
    monkeypatch.setattr(find_path, "_tiering", tiering.Tiering(find_path.__wrapped__, None))
    monkeypatch.setattr(loader, "load_if_cached", lambda source, signature: None)
    with jit.thread_settings(interpreting=None):
        yield find_path


def test_a_small_job_loads_nothing(run):
    program = """
grid = wayout.Grid(np.arange(100).reshape(10, 10) % 7 + 1, moves=8)
grid[3, 3] = 1.5
print(wayout.solve(grid, (0, 0), (0, 2)).steps, imported())
"""
    assert run("from wayout._jit import tiering; tiering.LOAD_SECONDS *= 50" + program) == [
        "2 neither"
    ]


def test_small_jobs_on_a_large_grid_compile_nothing(run):
    program = """
grid = wayout.Grid(np.ones((2000, 2000), np.uint8), moves=8)
grid[5, 5], grid[6, 6] = 0, 1.5
grid.link((0, 0), (20, 20))
wayout.solve(grid, (0, 0), (30, 30), partial=True)
wayout.distances(grid, (9, 9), max_cost=5).path((7, 9))
wayout.solve_many(grid, [((0, 0), (3, 3))] * 4)
print("numba" in sys.modules)
"""
    assert run(program) == ["False"]


@pytest.mark.slow
def test_a_long_job_compiles_and_the_next_process_loads_that(run):
    program = """
from wayout._jit import tiering
tiering.COMPILE_SECONDS = 0.1
print(wayout.solve(wayout.Grid(np.ones((300, 300))), (0, 0), (299, 299), algorithm="bfs").cost)
print(imported())
"""
    assert [run(program), run(program)] == [["598", "llvmlite numba"], ["598", "llvmlite"]]


@pytest.mark.slow
def test_auto_takes_up_jps_only_when_it_is_cached_or_paid_for(run):
    program = """
from wayout.grid.index import readiness
readiness.EXPANSIONS_TO_COMPILE, readiness.EXPANSIONS_BETWEEN_CHECKS = 500_000, 1000
walls = np.zeros((100, 100), bool)
walls[:90, 50] = True
grid, expanded = wayout.Grid.from_walls(walls, moves=8), 0
with jit.machine_code_only():
    wayout.solve(grid, (0, 0), (0, 1), algorithm="astar")
with jit.announcing_compiles(lambda: print("compiles", expanded > 500_000)):
    while (result := wayout.solve(grid, (0, 0), (0, 99))).algorithm != "jps":
        expanded += result.expanded
    print("jps", expanded > 50_000)
    print(wayout.solve(grid, (0, 0), goals=[(0, 99), (1, 99)]).algorithm)
"""
    assert run(program) == ["compiles True", "jps True", "astar"]
    assert run(program) == ["jps False", "astar"]


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "dijkstra", "astar", "jps", "theta"])
def test_a_search_that_changes_tier_part_way_is_the_same(nothing_cached, monkeypatch, algorithm):
    grid = wayout.generate("obstacles", 120, seed=1, moves=8)
    calls = []
    interpret = nothing_cached._tiering.interpret
    monkeypatch.setattr(tiering, "COMPILE_SECONDS", 1e-9)
    monkeypatch.setattr(tiering.Tiering, "_seconds_in_all_kernels", 1.0)
    nothing_cached._tiering.interpret = lambda args: calls.append(1) or interpret(args)
    first, second = (wayout.solve(grid, algorithm=algorithm) for _ in range(2))
    assert len(calls) == 1 and first.expanded > tiering.INTERPRETED_ALLOWANCE
    assert (first.path, first.cost, first.expanded) == (second.path, second.cost, second.expanded)


def test_interpreting_does_not_use_up_a_timeout(nothing_cached, monkeypatch):
    interpret = tiering.interpret
    monkeypatch.setattr(tiering, "interpret", lambda *call: time.sleep(0.1) or interpret(*call))
    result = wayout.solve(wayout.Grid(np.ones((5, 5))), (0, 0), (4, 4), timeout=0.15)
    assert result.found and result.seconds > 0.15


def test_ctrl_c_in_an_interpreted_search_does_not_spoil_the_next(nothing_cached, monkeypatch):
    grid, relax, calls = wayout.Grid(np.ones((9, 9))), BestFirstSearch.relax, iter(range(999))

    def interrupted(*args):
        if next(calls) == 20:
            raise KeyboardInterrupt
        return relax(*args)

    monkeypatch.setattr(BestFirstSearch, "relax", interrupted)
    with pytest.raises(KeyboardInterrupt):
        wayout.solve(grid, (0, 0), (8, 8), algorithm="bfs")
    assert wayout.solve(grid, (0, 0), (8, 8), algorithm="bfs").cost == 16


def test_ctrl_c_in_an_edit_leaves_the_grid_consistent(monkeypatch):
    from wayout.grid.edit import assignment

    def interrupted(*args):
        monkeypatch.undo()
        raise KeyboardInterrupt

    grid = wayout.Grid([[1, 1, 1]])
    monkeypatch.setattr(assignment, "refresh_exits", interrupted)
    with pytest.raises(KeyboardInterrupt):
        grid[0, 1] = 0
    assert grid[0, 1] == np.inf and not wayout.solve(grid, (0, 0), (0, 2)).found


@pytest.mark.parametrize("kind", ["caves", "terrain"])
def test_prepare_loads_the_kernels_of_its_queries(kind):
    program = f"""
from wayout._jit import loader
grid = wayout.generate("{kind}", 150, seed=1)
grid.prepare()
print(sorted({{source.__name__ for source, _ in loader._loaded}} & {{"_answer_rows", "find_path"}}))
"""
    assert python("-c", PRELUDE + program).stdout == "['_answer_rows', 'find_path']\n"


@pytest.mark.slow
def test_the_python_between_interpreted_slices_does_not_use_up_a_timeout(nothing_cached):
    choose = nothing_cached._tiering.machine_code_for
    nothing_cached._tiering.machine_code_for = lambda args: time.sleep(0.05) or choose(args)
    grid = wayout.Grid(np.ones((20, 20)))
    assert wayout.solve(grid, (0, 0), (19, 19), algorithm="bfs", timeout=0.2).found
