"""Compiled and plain searches agree, on states and captured values of each kind, or it says so."""

import enum
import types
from dataclasses import dataclass, replace
from itertools import combinations

import pytest

import wayout
from wayout.search.compiled import adapters


def assert_same_field(successors, start):
    plain = dict(wayout.distances(successors, start))
    compiled = dict(wayout.distances(wayout.compiled(successors), start))
    assert compiled == plain and len(plain) > 1
    assert {state: type(state) for state in compiled} == {state: type(state) for state in plain}


@dataclass(frozen=True)
class Walker:
    place: complex
    keys: frozenset = frozenset()


def walks(walker):
    for step in (1, 1j):
        place = walker.place + step
        if abs(place) < 4:
            keys = walker.keys | {"ab"[int(place.real) % 2]}
            yield replace(walker, place=place, keys=keys), 1


def crosses(left):
    for pair in combinations(sorted(left), 2):
        yield left - set(pair), max(pair)


def doubles(word):
    if len(word) < 3000:  # The states outgrow their rows several times.
        yield word + word[::-1] + "é", 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("successors", "start"),
    [(walks, Walker(0j)), (crosses, frozenset({1, 2, 5, 10, 11, 40})), (doubles, "")],
)
def test_states_of_each_kind(successors, start):
    assert_same_field(successors, start)


def test_a_state_that_outgrows_the_limit_is_an_error():
    with pytest.raises(wayout.InputError, match="65,536 bytes"):
        wayout.solve(wayout.compiled(lambda word: [(word * 4, 1)]), "a", "b")


@pytest.mark.filterwarnings("ignore:Bitwise inversion:DeprecationWarning")
def test_a_list_is_true_if_it_has_items_and_a_bool_inverts_as_an_int():
    adjacent = [[1, 2], [0], [3], [2]]

    def moves(n, steps=[0]):  # noqa: B006
        if adjacent[n]:
            for to in adjacent[n]:
                yield to + steps[0], 3 + ~int(n > 0) - ~(n > 0) + n

    assert_same_field(moves, 1)


def test_a_mask_past_64_bits_is_an_error_and_never_a_missing_path():
    space = wayout.compiled(lambda seen: [(seen | 1 << 60 + 10 * (seen > 0), 1)])
    with pytest.raises(wayout.InputError, match="shifts an int by a count outside 0 to 63"):
        wayout.solve(space, 0, -1)


def test_a_late_difference_gives_a_warning_with_the_state():
    def moves(n):
        if n < 50_000:
            yield n + 1, 1 + ((n > 45_000) * 2**62 * 2 < 0)

    with pytest.warns(RuntimeWarning, match=r"at the state (4[5-9]|50)\d\d\d, the move to"):
        wayout.solve(wayout.compiled(moves), 0, 50_000)


def test_new_goals_and_changed_tables_compile_nothing(monkeypatch):
    game = types.ModuleType("game")
    game.settings = types.ModuleType("game.settings")
    game.settings.STEP, walls, tolls = 1, {(0, 1)}, {(1, 1): 5}

    def moves(cell):
        row, col = cell
        for to in (row + game.settings.STEP, col), (row, col + game.settings.STEP):
            if to not in walls and max(to) < 9:
                yield to, tolls.get(to, 1)

    def check(goal):
        costs = [wayout.solve(each, (0, 0), lambda at: at == goal).cost for each in (space, moves)]
        assert costs[0] == costs[1]
        return costs[0]

    space = wayout.compiled(moves)
    assert check((1, 1)) == 6
    monkeypatch.setattr(adapters, "_compile", None)
    assert check((0, 2)) is None
    walls.clear()
    assert check((0, 2)) == 2
    tolls[0, 2] = 7
    assert check((0, 2)) == 8
    game.settings.STEP = 2
    assert check((0, 2)) == 7
    space = wayout.compiled(moves)
    assert check((0, 2)) == 7


def test_a_method_reads_its_own_object():
    class Puzzle:
        def __init__(self, walls):
            self.walls = walls

        @wayout.compiled
        def successors(self, n):
            yield from ((to, 1) for to in (n + 1, n + 2) if to not in self.walls)

    assert wayout.solve(Puzzle({2}), 0, 4).steps == 3
    assert wayout.solve(Puzzle({1}), 0, 4).steps == 2
    assert wayout.solve(wayout.compiled(Puzzle({1}).successors), 0, 4).steps == 2


def returns_labels(n):
    return [(n + step, 1, "add %d" % step) for step in (1, 2)]  # noqa: UP031


def appends_labels(n):
    moves = []
    for step in (1, 2):
        moves.append((n + step, 1, f"add {step!r}"))
    return moves


def reads_labels(n):
    moves = [(n + 1, 1, "add 1"), (n + 2, 1, "add 2")]
    moves.append((n + len(moves[0][2]), 9, "jump"))
    return moves


class Adder:
    def moves(self, n):
        for step in (1, 2):
            yield n + step, 1, "add %s" % (step,)  # noqa: UP031


@pytest.mark.parametrize(
    "moves",
    [
        returns_labels,
        *(
            pytest.param(each, marks=pytest.mark.stress)
            for each in (appends_labels, reads_labels, Adder().moves)
        ),
    ],
)
def test_a_label_need_not_compile_unless_the_function_reads_it(moves):
    assert wayout.solve(wayout.compiled(moves), 0, 4).moves == ("add 2", "add 2")


def test_changes_to_tables_of_dataclasses_and_functions_are_noticed():
    @dataclass
    class Road:
        tolls: list

    roads, steps = [Road([1]), Road([2])], [lambda n: n + 1]
    space = wayout.compiled(lambda n: [(step(n), roads[n % 2].tolls[0]) for step in steps])
    assert wayout.solve(space, 0, 4).cost == 6
    roads[0].tolls = [3]
    assert wayout.solve(space, 0, 4).cost == 10
    roads[1].tolls[0] = 5
    assert wayout.solve(space, 0, 4).cost == 16
    steps[0] = lambda n: n + 2
    assert wayout.solve(space, 0, 4).cost == 6


def test_states_keep_the_members_of_an_int_enum():
    Way = enum.IntEnum("Way", ["LEFT", "RIGHT"])

    def turns(state):
        walker, trail = state
        for way in Way:
            yield (replace(walker, keys=walker.keys | {way}), (*trail, way)), 1, trail[-1].name

    start = Walker(0j), (Way.LEFT,)
    result = wayout.solve(wayout.compiled(turns), start, lambda state: state[1] == (1, 2, 2))
    assert result.moves == ("LEFT", "RIGHT")
    assert [way.name for way in result.path[-1][0].keys] == ["RIGHT"]


def test_the_character_before_a_is_no_digit():
    space = wayout.compiled(lambda n: [(n + int("9`"[n // 9], 16), 1)])
    with pytest.raises(ValueError, match="invalid literal"):
        wayout.solve(space, 0, 18)
