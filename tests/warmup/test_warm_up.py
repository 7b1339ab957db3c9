"""After `warm_up`, nothing compiles, loads or is interpreted."""

from pathlib import Path

import pytest
from support import ROOT, python

import wayout

pytestmark = pytest.mark.slow

FRAMES = Path(__file__).with_name("frames.py")
ENGINES = {"astar", "bfs", "bidirectional", "dfs", "dijkstra", "hierarchy", "landmarks", "theta"}
ENGINES |= {"beam", "greedy", "weighted-astar"}

LIST_COLD_KERNELS = """
import gc, importlib, pkgutil, wayout
from wayout._jit.dispatch import Kernel
for package in ("search", "graph", "grid", "lock", "agents"):
    path = importlib.import_module(f"wayout.{package}").__path__
    for module in pkgutil.walk_packages(path, f"wayout.{package}."):
        importlib.import_module(module.name)
wayout.warm_up()
kernels = [each for each in gc.get_objects() if type(each) is Kernel]
print(*sorted(each.__wrapped__.__name__ for each in kernels if not each._variants))
"""

COMPILED_SPACE = """
import wayout
from wayout._jit.tiering import Tiering
from wayout.search.compiled import adapters

@wayout.compiled
def steps(cell):
    row, col = cell
    if row < 60 and col < 60:
        yield (row + 1, col), COST
        yield (row, col + 1), 300 * COST

COST = {}
wayout.warm_up(steps, start=(5, 5))
Tiering.machine_code_for = adapters.global_compiler_lock = None
for algorithm in ("auto", "bfs", "dfs", wayout.AStarStrategy(2), wayout.BeamStrategy(99)):
    assert wayout.solve(steps, (0, 0), (59, 59), algorithm=algorithm).steps == 118
assert wayout.solve(steps, (0, 0), (500, 1), algorithm="idastar", max_expanded=9999).status
assert wayout.solve(steps, starts={{(0, 0): 0.5, (1, 0): 9}}, goal=(9, 9)).steps == 18
assert len(wayout.distances(steps, (0, 0)).path((9, 9))) == 19
assert wayout.level_sizes(steps, (0, 0))[:3] == [1, 2, 3]
assert wayout.shortest_paths(steps, (0, 0), (2, 2)).count == 6
"""


def engines_in_a_game(*arguments):
    done = python(FRAMES, *arguments)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


@pytest.mark.parametrize("moves", [4, 8])
def test_a_thousand_frames_need_no_more_machine_code(moves):
    expected = ENGINES | {"components"} | ({"jps"} if moves == 8 else set())
    assert engines_in_a_game(moves, 1000, 30, 40) == expected


@pytest.mark.stress
@pytest.mark.parametrize("moves", [4, 8])
def test_a_very_long_grid_is_covered(moves):
    assert engines_in_a_game(moves, 200, 5, 33_000) >= ENGINES


@pytest.mark.stress
def test_a_grid_whose_costs_can_overflow_32_bits_is_covered():
    code = """
import numpy as np, wayout
from wayout._jit.tiering import Tiering
grid = wayout.Grid(np.ones((4200, 4200), np.uint8))
wayout.warm_up(grid)
Tiering.machine_code_for = None
for costly, cost in ((np.s_[9, 9], 254), (np.s_[:, ::2], 2)):
    grid[costly] = cost
    assert grid._board.cost_type is np.int64
    for algorithm in ["auto"] * 9 + ["bfs", "astar"]:
        last = wayout.solve(grid, (0, 0), (40, 40), algorithm=algorithm)
        wayout.solve(grid, (0, 0), goals=[(3, 3), (4, 4)], algorithm=algorithm, partial=True)
    print(wayout.solve_many(grid, [((0, 0), (5, 5))])[0].algorithm)
"""
    done = python("-c", code)
    assert done.stdout.split() == ["astar", "bidirectional"], done.stderr


@pytest.mark.stress
@pytest.mark.parametrize("kind", ["'hex'", "'square', 'tobler', True"])
def test_other_shapes_are_covered(kind, tmp_path):
    code = f"""
import sys
from pathlib import Path
sys.path[:0] = {[str(ROOT / "tests"), str(ROOT / "tests/grid")]}
import numpy as np, wayout
from shapes import Shape
from test_shapes import check_everything
from wayout._jit.tiering import Tiering
shapes = [Shape(np.random.default_rng(seed), {kind}) for seed in range(60)]
kinds = [(shape.grid.moves, shape.grid.zero) for shape in shapes]
alike = [shape for shape, kind in zip(shapes, kinds) if kind == kinds[0]]
wayout.warm_up(alike[0].grid)
Tiering.machine_code_for = None
for shape in alike:
    check_everything(shape, Path(sys.argv[1]))
"""
    done = python("-c", code, tmp_path)
    assert done.returncode == 0, done.stderr


def test_every_kernel_is_rehearsed():
    done = python("-c", LIST_COLD_KERNELS)
    assert done.stdout.split() == [] and done.returncode == 0, done.stderr


@pytest.mark.parametrize("cost", [1, 0.5])
def test_a_compiled_function_is_covered(cost, tmp_path):
    (tmp_path / "puzzle.py").write_text(COMPILED_SPACE.format(cost))
    done = python(tmp_path / "puzzle.py")
    assert done.returncode == 0, done.stderr


def test_the_grid_is_left_as_it_was():
    grid = wayout.Grid([[1, 1], [0, 1]])
    wayout.warm_up(grid, wayout.Lock(), lambda state: [])
    assert wayout.solve(grid, (0, 0), (1, 1)).algorithm == "astar"
    assert (grid.costs.tolist(), grid.links) == ([[1, 1], [float("inf"), 1]], [])


def test_bad_arguments():
    with pytest.raises(wayout.InputError, match=r"wayout\.load"):
        wayout.warm_up("level.txt")
    with pytest.raises(wayout.InputError, match="start="):
        wayout.warm_up(wayout.compiled(lambda cell: []), (0, 0))
    with pytest.raises(wayout.InputError, match="start is for"):
        wayout.warm_up(wayout.Grid([[1]]), start=(0, 0))


def test_the_command(cli, tmp_path, monkeypatch):
    (tmp_path / "maze.txt").write_text("S.E")
    monkeypatch.setattr("wayout.warmup.plan._finished", set())
    monkeypatch.setattr("wayout.cli.progress.SECONDS_BETWEEN_LINES", 0)
    status, output, messages = cli("warm-up", tmp_path / "maze.txt", "--moves", 8)
    assert (status, output) == (0, "")
    assert "warming up: 2 of" in messages and "warmed up in" in messages
    assert cli("warm-up", "--moves", 8)[0] == 0
    assert cli("warm-up", "--wall", "X")[0] == cli("warm-up", tmp_path / "missing.txt")[0] == 2

    monkeypatch.setattr("wayout.warmup.plan._finished", set())
    monkeypatch.setattr("wayout._jit.cache.unwritable_folder", tmp_path)
    status, _, messages = cli("warm-up", tmp_path / "maze.txt", "--moves", 8)
    assert status == 2 and "NUMBA_CACHE_DIR" in messages and "2 of" not in messages
    with pytest.warns(UserWarning, match="NUMBA_CACHE_DIR"):
        wayout.warm_up(wayout.Grid([[1]], moves=8))
