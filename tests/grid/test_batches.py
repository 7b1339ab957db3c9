import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import check, maze, oracles, seconds_to_interrupt

import wayout


@pytest.fixture(scope="module")
def job():
    rng = np.random.default_rng(0)
    is_open = rng.random((60, 60)) > 0.35
    grid, pairs = wayout.Grid(is_open), rng.choice(np.argwhere(is_open), (2500, 2))
    return grid, pairs, [wayout.solve(grid, *pair, algorithm="bfs").cost for pair in pairs]


def assert_answers(batch, pairs, costs):
    assert [result.cost for result in batch] == costs
    for result, (start, goal) in zip(batch, pairs.tolist(), strict=True):
        assert not result or [list(result.path[0]), list(result.path[-1])] == [start, goal]


@given(oracles(), st.randoms(use_true_random=True), st.booleans(), st.sampled_from([1, 3]))
def test_against_the_oracle(oracle, rng, is_prepared, workers):
    grid, pairs = oracle.grid(), [rng.choices(oracle.cells, k=2) for _ in range(9)]
    if is_prepared:
        grid.prepare()
    batch = wayout.solve_many(grid, pairs, workers=workers)
    for result, (start, goal) in zip(batch, pairs, strict=True):
        check(oracle, result, start, [goal], "auto")
    bare = wayout.solve_many(grid, np.array(pairs), paths=False)
    assert bare.costs == pytest.approx(batch.costs) and not any(len(r.path) for r in bare)


def test_more_queries_than_there_are_stamps(job):
    grid, pairs, costs = job
    assert_answers(wayout.solve_many(grid, pairs, workers=1), pairs, costs)


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_executors(job, kind):
    grid, pairs, costs = job
    spawning = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(2) if kind == "threads" else ProcessPoolExecutor(2, spawning) as pool:
        assert_answers(wayout.solve_many(grid, pairs, executor=pool), pairs, costs)
        edited = grid.copy()
        edited[...] = 2
        assert wayout.solve_many(edited, [((0, 0), (0, 9))], executor=pool).costs == [18]


def test_a_batch_is_a_sequence_and_pickles():
    batch = wayout.solve_many(maze("S.#E"), iter([((0, 0), (0, 1)), ((0, 0), (0, 3))]))
    twin = pickle.loads(pickle.dumps(batch))
    assert list(twin) == batch[:] == pickle.loads(pickle.dumps(batch[:]))
    assert (batch[-1].status, batch.costs.tolist()) == ("no_path", [1, np.inf])
    assert len(wayout.solve_many(maze("SE"), [])) == 0
    with pytest.raises(IndexError):
        batch[2]


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([((0, 0), (0, 1)), ((0, 2), (0, 0))], {}, r"row 1 .*start \(0, 2\) is in a wall"),
        (np.array([[[0, 0], [0, -1]]]), {}, "row 0 .*outside"),
        (np.array([[[0, 0], [0, 2**62]]]), {}, "row 0 .*outside"),
        ([((0, 0), (0, 0.5))], {}, "row 0 .*whole numbers"),
        ([(0, 0, 0, 1)], {}, "row 0 .*pair"),
        (7, {}, "pairs must be"),
        ([], {"workers": 0}, "workers must be"),
        ([], {"executor": "dask"}, "executor must be"),
    ],
)
def test_bad_input_is_refused_before_any_work(pairs, options, message):
    with pytest.raises(wayout.InputError, match=message):
        wayout.solve_many(maze("S.#E"), pairs, **options)


def test_ctrl_c_stops_every_thread():
    setup = "g = wayout.Grid(np.random.default_rng(0).integers(1, 9, (900, 900)))\n"
    setup += "wayout.solve_many(g, [((0, 0), (0, 1))])"
    assert seconds_to_interrupt(setup, "wayout.solve_many(g, [((0, 0), (899, 899))] * 9000)") < 3
