"""Large searches, budgets, reuse and threads."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ALGORITHMS, Recorder, maze, seconds_to_interrupt

import wayout

MAPS = "16room_000 AR0011SR Aftershock Berlin_0_1024 arena brc202d den520d"
MAPS += " maze512-1-0 maze512-8-0 random512-20-0"


def rough(size, moves=4):
    return wayout.Grid(np.random.default_rng(size).integers(1, 4, (size, size)), moves=moves)


@pytest.mark.slow
@pytest.mark.parametrize("name", MAPS.split())
def test_published_lengths(data, name, request):
    grid = wayout.load(data / f"movingai/{name}.map")
    lines = (data / f"movingai/{name}.map.scen").read_text().splitlines()[1:]
    rows = [line.split()[4:] for line in lines if line.strip()]
    stride = 1 if request.config.getoption("--every-scenario") else len(rows) // 50
    for x0, y0, x1, y1, length in rows[::stride]:
        for algorithm in ("astar", "jps", "auto"):
            result = wayout.solve(grid, (int(y0), int(x0)), (int(y1), int(x1)), algorithm=algorithm)
            assert result.cost == pytest.approx(float(length), abs=0.01)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_corridor_of_a_million_cells(algorithm):
    result = wayout.solve(
        wayout.Grid(np.ones((1, 10**6), bool)), (0, 0), (0, 10**6 - 1), algorithm=algorithm
    )
    assert result.steps == result.cost == 10**6 - 1


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("algorithm", ALGORITHMS[1:])
def test_growing_and_slicing_change_nothing(algorithm, moves):
    grid, ends = rough(700, moves), ((350, 350), (699, 0))
    while_growing = wayout.solve(grid, *ends, algorithm=algorithm)
    assert while_growing.peak_frontier > 500
    assert wayout.solve(grid, *ends, algorithm=algorithm) == while_growing
    assert wayout.solve(grid, *ends, algorithm=algorithm, timeout=600) == while_growing


def test_stamps_wrap_round():
    grid = maze("S9.E/....")
    far = wayout.solve(grid, algorithm="dijkstra")
    for gap in (2045, 2046, 2047):
        for _ in range(gap):
            wayout.solve(grid, (0, 0), (0, 0), algorithm="dijkstra")
        assert wayout.solve(grid, algorithm="dijkstra") == far


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_max_expanded_is_exact(both_ways, algorithm):
    for grid in (maze("S.3./.2../...E"), maze("S.3#./.2.#E")):
        whole = wayout.solve(grid, algorithm=algorithm, max_expanded=100)
        assert wayout.solve(grid, algorithm=algorithm, max_expanded=whole.expanded) == whole
        for limit in range(whole.expanded):
            cut = wayout.solve(grid, algorithm=algorithm, max_expanded=limit)
            assert (cut.status, cut.expanded, len(cut.path)) == ("gave_up", limit, 0)


def test_timeout_gives_up_part_way(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr("wayout.search.budget.timeout_clock", lambda: next(ticks) / 1000)
    result = wayout.solve(
        rough(200, 8), (0, 0), (199, 199), algorithm="dijkstra", timeout=0.02, partial=True
    )
    assert result.status == "gave_up" and 100 < result.expanded < 200 * 200
    assert result.path[0] == (0, 0) and result.steps > 5


@pytest.mark.slow
def test_ctrl_c_ends_a_long_search():
    setup = "costs = np.random.default_rng(0).integers(1, 9, (6000, 6000), np.uint8)\n"
    setup += "grid = wayout.Grid(costs, moves=8)\n"
    setup += "wayout.solve(grid, (0, 0), (5, 5))"
    assert seconds_to_interrupt(setup, "wayout.solve(grid, (0, 0), (5999, 5999))") < 0.5


def test_threads_share_a_grid():
    grid, pairs = rough(150), np.random.default_rng(1).integers(0, 150, (200, 2, 2))
    expected = [wayout.solve(grid, *pair, algorithm="astar") for pair in pairs]
    with ThreadPoolExecutor(8) as pool:
        assert (
            list(pool.map(lambda pair: wayout.solve(grid, *pair, algorithm="astar"), pairs))
            == expected
        )


def test_an_observer_may_search_the_same_grid():
    grid = rough(80)

    class Meddler(Recorder):
        def notify(self, event):
            wayout.solve(grid, (0, 0), (1, 1), algorithm="dijkstra")

    ends = (0, 0), (79, 79)
    expected = wayout.solve(grid, *ends, algorithm="dijkstra")
    assert wayout.solve(grid, *ends, algorithm="dijkstra", observers=[Meddler()]) == expected


def test_grids_and_results_pickle():
    grid = maze("S3./.#./..E", moves=8, corners="cut", edge_cost="mean")
    result = wayout.solve(grid)
    assert (
        wayout.solve(pickle.loads(pickle.dumps(grid)))
        == pickle.loads(pickle.dumps(result))
        == result
    )
