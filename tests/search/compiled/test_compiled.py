"""What is special to `@wayout.compiled`. tests/search/test_spaces.py checks its answers."""

import types
from typing import NamedTuple

import numba
import numpy as np
import pytest
from support import python, seconds_to_interrupt

import wayout
from wayout.search.compiled import adapters


@wayout.compiled
def line(n):
    yield n + 1, 1


class Pose(NamedTuple):
    cell: tuple
    lit: bool


@pytest.fixture
def compilations(monkeypatch):
    jobs, compile_for_real = [], adapters._compile
    monkeypatch.setattr(
        adapters, "_compile", lambda *args: jobs.append(args[2]) or compile_for_real(*args)
    )
    return jobs


def test_it_stays_a_python_function():
    assert list(line(2)) == [(3, 1)] and line.__name__ == "line"


def test_nested_and_named_states():
    @wayout.compiled
    def moves(pose):
        row, col = pose.cell
        yield Pose((row - 1, col), not pose.lit), 1.5
        yield Pose((row, col + 2**40), bool(pose.lit)), 1

    result = wayout.solve(moves, Pose((0, 0), False), Pose((-1, 2**41), True))
    assert (
        result.cost == 3.5 and result.path[-1].cell == (-1, 2**41) and result.path[-1].lit is True
    )


def test_lists_keep_their_meaning():
    near, far, ragged = [1, 2], [3, 4], [[(1, 5), (2, 1)], [], [(1, 1)]]

    def joined(n):
        for step in near + far:
            yield max(n, step), 1

    assert dict(wayout.distances(wayout.compiled(joined), 0)) == dict(wayout.distances(joined, 0))
    assert (
        wayout.solve(wayout.compiled(lambda n: [(to, cost) for to, cost in ragged[n]]), 0, 1).cost
        == 2
    )


def test_helpers_lists_and_defaults():
    steps, walls, names = [(0, 1), (1, 0)], [[0, 1, 0], [0, 0, 0]], ["S#E", "..."]

    def is_open(row, col):
        return row < 2 and col < 3 and not walls[row][col]

    def depth(n):
        return 0 if n == 0 else 1 + depth(n - 1)

    @wayout.compiled
    def moves(cell, cost=2):
        for down, right in steps:
            if is_open(cell[0] + down, cell[1] + right):
                yield (cell[0] + down, cell[1] + right), cost + depth(1)

    assert wayout.solve(moves, (0, 0), (1, 2)).cost == 9
    assert not wayout.solve(moves, (0, 0), lambda cell: names[cell[0]][cell[1]] == "E")


def test_each_function_is_compiled_once(compilations):
    space = wayout.compiled(lambda n: [(n + 1, 1)])
    for start in range(3):
        assert (
            wayout.solve(space, start, lambda n: n == 5, heuristic=lambda n: 5 - n).cost
            == 5 - start
        )
        assert wayout.solve(space, start, 7, algorithm="bfs").cost == 7 - start
    assert compilations == ["successors", "goal", "heuristic"]


def test_a_changed_capture_is_never_stale():
    costs, extra, stride = np.ones(9, int), [0], 1

    @wayout.compiled
    def moves(n):
        yield n + stride, costs[n] + extra[0]

    assert wayout.solve(moves, 0, 4).cost == 4
    costs[1] = 5
    assert wayout.solve(moves, 0, 4).cost == 8
    extra[0] = 1
    assert wayout.solve(moves, 0, 4).cost == 12
    stride = 2
    assert wayout.solve(moves, 0, 4).cost == 4

    settings = types.ModuleType("settings")
    space = wayout.compiled(lambda n: [(n + 1, settings.cost)])
    for settings.cost in (1, 5):
        assert wayout.solve(space, 0, 3).cost == 3 * settings.cost


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "idastar"])
def test_tables_and_buffers_grow(algorithm):
    @wayout.compiled
    def fan(n):
        for to in range(5000 if n == 0 else 1):
            yield n + to + 1, 1

    result = wayout.solve(
        fan, 0, 90_000, algorithm=algorithm, heuristic=lambda n: 90_000 - n if n else 85_001
    )
    assert result.path == (0, *range(5000, 90_001))


def test_an_index_out_of_range_raises():
    table = np.ones(5, int)
    unchecked = numba.njit(lambda n: table[n])
    space = wayout.compiled(lambda n: [(n + 1, unchecked(n))])
    for algorithm in ("bfs", "idastar"):
        with pytest.raises(IndexError):
            wayout.solve(space, 0, 10**9, algorithm=algorithm)
    with pytest.raises(IndexError) as caught:
        wayout.solve(line, 0, 99, heuristic=lambda n: table[n])
    assert "table[n]" in str(caught.traceback[-1].statement)
    with pytest.raises(IndexError):
        wayout.solve(line, 0, lambda n: table[n] == 0)


@pytest.mark.slow
def test_bounds_are_checked_even_if_numba_is_told_not_to():
    code = "import wayout, numpy; t = numpy.ones(3, int)\n"
    code += "wayout.solve(wayout.compiled(lambda n: [(n + 10**11, t[n])]), 0, -1)"
    assert "IndexError" in python("-c", code, env={"NUMBA_BOUNDSCHECK": "0"}).stderr


GRAPH = {0: 1}
TABLE = np.ones(3, int)


def helper_fails(n):
    yield calls_open(n), 1


def calls_open(n):
    m = n + 1
    return len(repr([m]))  # here


def halves(n):
    m = (n + 1) / 2
    yield m, 1  # here


def writes(n):
    m = n + 1
    TABLE[0] = m  # here
    yield m, 1


def goes_flat(n):
    yield TABLE.flat[n], 1  # here


def misspells(n):
    m = n + 1
    yield m, cots  # here  # noqa: F821


def has_a_huge_bound(n):
    yield min(n + 1, 10**30), 1  # here


def wants_two(n, m):  # here
    yield n, m


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (helper_fails, "no repr"),
        (halves, "leads to 0.5"),
        (writes, "changes something outside"),
        (goes_flat, "index the array itself"),
        (misspells, "'cots' is not defined"),
        (has_a_huge_bound, "more than 64 bits; use math.inf"),
        (wants_two, "one argument"),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_message(function, words):
    with pytest.raises(wayout.InputError, match=words) as caught:
        wayout.solve(wayout.compiled(function), 0, 5)
    first, source = str(caught.value).splitlines()
    assert "test_compiled.py, line" in first and "# here" in source


def test_what_is_not_a_function_or_a_state():
    for space, start, options, words in [
        (line, 0.5, {"goal": 1}, "start 0.5 does not suit"),
        (line, 2**63, {"goal": 1}, "does not suit"),
        (line, 0, {"goal": (1, 2)}, "all have one shape; make it like 0"),
        (line, 0, {"goal": 1, "heuristic": GRAPH.get}, "not a plain function"),
    ]:
        with pytest.raises(wayout.InputError, match=words):
            wayout.solve(space, start, **options)
    with pytest.raises(wayout.InputError, match="plain function"):
        wayout.compiled(print)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["dijkstra", "idastar"])
def test_ctrl_c(algorithm):
    setup = "@wayout.compiled\ndef tree(n):\n yield 2 * n, 1\n yield 2 * n + 1, 1\n"
    setup += f"wayout.solve(tree, 1, 99999, algorithm={algorithm!r})"
    assert seconds_to_interrupt(setup, f"wayout.solve(tree, 1, 0, algorithm={algorithm!r})") < 0.5
