"""What a search tells its caller besides the path: its moves, its limit and its progress."""

import copy
import dataclasses
import pickle
import time
from collections import Counter

import numpy as np
import pytest

import wayout
from wayout import InputError, solve
from wayout.search import budget

ALGORITHMS = ["auto", "bfs", "dfs", "dijkstra", "astar", "idastar", "greedy", "bidirectional"]


def labelled(n):
    if n < 40:
        yield n + 1, 5, "walk slowly"
        yield n + 1, 1, "walk"
        yield 2 * n, 2, "double"


def unlabelled(n):
    return [move[:2] for move in labelled(n)]


def moves_into(n):
    return [(m, cost, "back") for m in range(1, 40) for to, cost in unlabelled(m) if to == n]


@pytest.mark.parametrize(
    "algorithm", [*ALGORITHMS, wayout.AStarStrategy(2), wayout.BeamStrategy(9)], ids=str
)
def test_the_moves_replay_the_path_at_its_cost(algorithm):
    options = {"algorithm": algorithm, "heuristic": lambda n: n != 23, "predecessors": moves_into}
    result = solve(labelled, 1, 23, **options)
    path, total = [1], 0
    for label in result.moves:
        ((state, cost),) = [move[:2] for move in labelled(path[-1]) if move[2] == label]
        path, total = [*path, state], total + cost
    assert (tuple(path), total) == (result.path, result.cost) and path[-1] == 23
    without = solve(unlabelled, 1, 23, **options)
    assert without == result and without.moves == (None,) * result.steps


def test_every_survey_takes_labels():
    assert dict(wayout.distances(labelled, 1)) == dict(wayout.distances(unlabelled, 1))
    assert wayout.level_sizes(labelled, 1) == wayout.level_sizes(unlabelled, 1)
    paths = [list(wayout.shortest_paths(each, 1, 23)) for each in (labelled, unlabelled)]
    assert paths[0] == paths[1] != []
    assert wayout.cost_matrix(labelled, [1, 3], [6, 2]).tolist() == [[4, 1], [2, np.inf]]


@pytest.mark.parametrize("algorithm", ["dijkstra", "bidirectional"])
def test_only_some_moves_need_a_label(algorithm):
    def successors(n):
        return [(n + 1, np.int64(1), ["any", "value"]) if n == 2 else [n + 1, 1]]

    result = solve(successors, 0, 4, algorithm=algorithm, predecessors=lambda n: [(n - 1, 1)] * 2)
    assert result.moves == (None, None, ["any", "value"], None)


def test_a_search_with_no_labels_calls_nothing_more():
    calls = Counter()
    result = solve(lambda n: calls.update([n]) or unlabelled(n), 1, 23)
    assert result.moves and calls.total() == result.expanded - 1


def test_moves_outlast_a_change_and_a_pickle():
    names = {0: "first", 1: "second"}
    result = solve(lambda n: [(n + 1, 1, names[n])], 0, 2)
    names.clear()
    for each in (result, copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert (each, each.moves) == (result, ("first", "second"))
    assert list(dataclasses.asdict(result))[-2:] == ["algorithm", "limit"]


def test_a_strategy_of_ones_own_gets_moves():
    class Walk(wayout.PathFindingStrategy):
        def search(self, query):
            return query.result("walk", "gave_up", [3, 4, 8], 3)

    result = solve(labelled, 3, 9, algorithm=Walk())
    assert (result.moves, result.limit) == (("walk", "double"), None)


@pytest.mark.parametrize(
    ("start", "move", "message"),
    [
        ((0, 0, 0), (1, 0, 0), "lacks a cost"),
        (((0, 0), 3, "up"), ((0, 1), 2, "up"), "lacks a cost"),
        ("abc", "abd", "lacks a cost"),
        (0, (1, "up", 1), "lacks a cost"),
        (0, (1, 1, "up", "fast"), "has 4 items"),
        (0, (1, -1, "up"), "costs -1"),
    ],
)
def test_what_is_not_a_labelled_move(start, move, message):
    with pytest.raises(InputError, match=message):
        solve(lambda state: [move], start, "nowhere")


def test_the_moves_of_grids_locks_and_graphs():
    grid = wayout.Grid([[1, 1, 1, 0, 1], [0, 0, 0, 1, 0]], moves=8, corners="squeeze")
    expected = ("right", "right", "down-right", "up-right")
    assert solve(grid, (0, 0), (0, 4)).moves == expected
    assert wayout.solve_many(grid, [((0, 0), (0, 4))])[0].moves == expected
    assert solve(grid, (0, 0), (0, 4), max_expanded=2, partial=True).moves == ("right",)
    assert solve(grid, (0, 0), (0, 0)).moves == solve(grid, (0, 0), (0, 4), timeout=0).moves == ()
    grid.link((0, 1), (0, 4))
    assert solve(grid, (0, 0), (0, 4)).moves == ("right", "to")
    assert solve(wayout.Grid(np.ones((2, 1, 1))), (0, 0, 0), (1, 0, 0)).moves == ("in",)
    turns = pickle.loads(pickle.dumps(solve(wayout.Lock(2), "00", "29"))).moves
    assert sorted(turns) == ["wheel 1 up", "wheel 1 up", "wheel 2 down"]
    assert solve(wayout.Graph([(0, 1), (1, 2)]), 0, 2).moves == (None, None)


def count_up(n):
    yield n + 1, 1
    yield n + 2, 3


def long_search(kind):
    """A space and its ends. No search between them is over in one slice."""
    if kind == "grid":
        return wayout.Grid(np.ones((700, 700))), (0, 0), (699, 699)
    if kind == "graph":
        nodes = np.arange(400_000)
        return wayout.Graph(np.c_[nodes, nodes + 1, nodes % 3]), 0, 400_000
    if kind == "lock":
        return wayout.Lock(3), "000", "555"
    return wayout.compiled(count_up) if kind == "compiled" else count_up, 0, 5000


SPACES = ["plain", "compiled", "grid", "graph", "lock"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", SPACES)
def test_limit_names_the_budget(kind):
    ends = long_search(kind)
    budgets = {"max_expanded": 5, "timeout": 0}
    budgets |= {} if kind in ("grid", "graph") else {"max_memory": 100}
    for algorithm in ("auto", "dijkstra", "idastar"):
        for limit, value in budgets.items():
            result = solve(*ends, algorithm=algorithm, **{"timeout": 99, limit: value})
            assert (result.status, result.limit) == ("gave_up", limit)
    assert solve(*ends, max_expanded=10**9, timeout=99).limit is None


@pytest.mark.parametrize("kind", SPACES)
def test_progress_counts_up_and_changes_nothing(kind, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS_BETWEEN_REPORTS", 0)
    (space, *ends), counts = long_search(kind), []
    result = wayout.Solver(space, "dijkstra").solve(*ends, progress=counts.append)
    assert result == solve(space, *ends, algorithm="dijkstra")
    assert counts == sorted(counts) and 0 < counts[0] <= counts[-1] <= result.expanded
    with pytest.raises(ZeroDivisionError):
        solve(space, *ends, algorithm="dijkstra", progress=lambda expanded: 1 / 0)
    assert result == solve(space, *ends, algorithm="dijkstra")


def test_progress_comes_a_few_times_a_second_even_if_expansions_become_slow():
    def slow_after_a_while(n):
        time.sleep(0.01 * (n > 10))
        return [(n + 1, 1)]

    counts = []
    result = solve(slow_after_a_while, 0, 90, progress=counts.append)
    assert 2 <= len(counts) <= result.seconds / budget.SECONDS_BETWEEN_REPORTS
    with pytest.raises(InputError, match="progress must be a function"):
        solve(count_up, 0, 9, progress=True)
