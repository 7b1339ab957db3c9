import itertools
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Recorder

import wayout
from wayout.lock import engine

CLASSIC = ["0201", "0101", "0102", "1212", "2002"]


def around(code, symbols="0123456789"):
    return {
        code[:i] + symbols[(symbols.index(code[i]) + turn) % len(symbols)] + code[i + 1 :]
        for i in range(len(code))
        for turn in (1, -1)
    } - {code}


def levels(start, dead, symbols="0123456789"):
    seen, level = set(dead), {start}
    while level:
        yield level
        seen |= level
        level = set().union(*(around(code, symbols) for code in level)) - seen


def check_path(result, start, goals, dead, symbols="0123456789"):
    assert result.path[0] == start and result.path[-1] in goals and not set(result.path) & set(dead)
    assert all(b in around(a, symbols) for a, b in itertools.pairwise(result.path))
    assert result.cost == result.steps


@pytest.mark.parametrize(
    ("dead", "target", "turns"),
    [
        (CLASSIC, "0202", 6),
        (["8888"], "0009", 1),
        ([], "0000", 0),
        (["0000"], "0000", -1),
        (["0000"], "8888", -1),
        (["8888"], "8888", -1),
        (sorted(around("8888")), "8888", -1),
    ],
)
def test_open_lock(dead, target, turns):
    assert wayout.open_lock(dead, target) == turns
    for algorithm in ("bfs", "dijkstra", "astar", "idastar"):
        assert (
            len(wayout.solve(wayout.Lock(deadends=dead), goal=target, algorithm=algorithm).path)
            == turns + 1
        )


@pytest.mark.parametrize("method", ["any", "two-sided"])
@settings(max_examples=300)
@given(seed=st.integers(0, 2**32))
def test_against_plain_bfs(method, seed, monkeypatch):
    if method == "two-sided":
        monkeypatch.setattr(engine, "LARGEST_BITSET", 0)
    rng = random.Random(seed)
    wheels, symbols = rng.choice(
        [
            (1, "abcdefg"),
            (2, "0123456789"),
            (2, "abcdefghijklmno"),
            (3, "x1?Zq"),
            (4, "abcd"),
            (7, "01"),
            (4, "abc"),
            (2, "a"),
        ]
    )
    codes = list(map("".join, itertools.product(symbols, repeat=wheels)))
    start, *goals = rng.choices(codes, k=rng.choice([2, 2, 4]))
    share = rng.choice([0.2, 0.4, 0.5, 0.6])
    dead = [code for code in codes if rng.random() < share and code != start]
    lock, expected = wayout.Lock(wheels, symbols, dead), list(levels(start, dead, symbols))

    result = wayout.solve(lock, start, goals=goals)
    assert result.steps == next((n for n, level in enumerate(expected) if level & set(goals)), None)
    if result:
        check_path(result, start, goals, dead, symbols)
    assert wayout.level_sizes(lock, start) == list(map(len, expected))


def test_it_is_a_space_like_any_other(data):
    assert (
        wayout.level_sizes(wayout.Lock(), "0000")
        == json.loads((data / "puzzles/levels.json").read_text())["lock_4x10"]
    )


def test_observers_surveys_and_budgets():
    lock, recorder = wayout.Lock(deadends=CLASSIC), Recorder()
    result = wayout.solve(lock, "0000", "0202", observers=[recorder])
    assert (result.steps, result.algorithm, len(recorder.expanded)) == (6, "astar", result.expanded)
    check_path(wayout.solve(lock, "0000", "0202", algorithm="dfs"), "0000", ["0202"], CLASSIC)
    assert wayout.distances(lock, "0000")["0202"] == 6
    assert wayout.shortest_paths(wayout.Lock(), "0000", "0052").count == 2 * 21
    assert wayout.solve(lock, "0000", lambda code: code.count("9") == 2).steps == 2
    assert wayout.solve(lock, "0000", "1212", partial=True).steps == 5
    assert wayout.solve(lock, "0000", "5555", max_expanded=3).status == "gave_up"
    for budget in ({"timeout": 0.05}, {"max_memory": 10**6}):
        assert wayout.solve(wayout.Lock(5000), goal="5" * 5000, **budget).status == "gave_up"
    with pytest.raises(wayout.LimitError):
        wayout.level_sizes(lock, "0000", max_expanded=100)


START, TARGET = "0" * 16, "3" * 16


def ring(centre, radius):
    return next(itertools.islice(levels(centre, ()), radius, None))


def cone(centre, digits, radius):
    """The codes `radius` turns from `centre` that use only `digits`. They block direct paths."""
    return {code for code in ring(centre, radius) if set(code) <= set(digits)}


@pytest.mark.parametrize(
    ("fence", "turns"),
    [
        (lambda: ring(TARGET, 1), None),
        (lambda: ring(START, 3), None),
        (lambda: ring(TARGET, 3), None),
        (lambda: ring(TARGET, 3) - {"6" + TARGET[1:]}, 52),
        (lambda: cone(TARGET, "0123", 3), 50),
        (lambda: cone(TARGET, "0123", 2) | cone(START, "0123", 2), 52),
        (lambda: (ring(TARGET, 2) - {"5" + TARGET[1:]}) | (ring(START, 2) - {START[1:] + "8"}), 56),
        (lambda: (ring(TARGET, 3) - {"0" + TARGET[1:]}) | (ring(START, 2) - {START[1:] + "2"}), 48),
    ],
)
def test_sixteen_wheels_with_fences(fence, turns):
    rng, dead = random.Random(1), fence()
    dead |= {f"{rng.randrange(10**16):016}" for _ in range(10_000 - len(dead))}
    result = wayout.solve(wayout.Lock(16, deadends=dead), START, TARGET, timeout=60)
    assert (result.status, result.steps) == ("found" if turns else "no_path", turns)
    assert result.expanded < 10_000
    if result:
        check_path(result, START, [TARGET], dead)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: wayout.open_lock(["0201", "201"], "0202"), "dead end '201' has length 3"),
        (lambda: wayout.open_lock(["02x1"], "0202"), "dead end '02x1' has 'x'"),
        (lambda: wayout.open_lock([201], "0202"), "201 is not a string"),
        (lambda: wayout.open_lock("0201", "0202"), "list of codes"),
        (lambda: wayout.open_lock([], 202), "string of digits"),
        (lambda: wayout.open_lock([], "02\u06632"), "target"),
        (lambda: wayout.open_lock([], "0202", "00"), "start '00'"),
        (lambda: wayout.Lock(0), "wheels"),
        (lambda: wayout.Lock(2, "aba"), "'a' is on the wheel 2 times"),
        (lambda: wayout.Lock(2, 10), "single characters"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises(wayout.InputError, match=words):
        make()
