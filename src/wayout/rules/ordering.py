"""Finds the next or previous valid string in lexicographic order, without counting."""

import threading
from functools import lru_cache

import numpy as np

from wayout.rules.automaton import DEAD, START, Automaton, Scope

_SUFFIX_CACHE_SIZE = 1024
_BYTES_PER_UNIT = 32  # The memory allowed for each unit of `max_size`.


def check_shortest(length: int, scope: Scope) -> None:
    """Raise at once if `Ordering` would be too large, given that no valid string is shorter.

    The shortest valid string visits no state twice, and each of its symbols needs a layer.
    """
    what = f"the policy, which has no valid string of a length under {length:,},"
    scope.check(length * length / _BYTES_PER_UNIT, what)


class Ordering:
    """Steps through the valid strings of a given length, held as lists of alphabet indices."""

    def __init__(self, automaton: Automaton, scope: Scope) -> None:
        self._automaton = automaton
        self._scope = scope
        self._table = automaton.table.ravel().data
        self._edges: list[int] = automaton.edges.tolist()
        self._width = len(self._edges) - 1
        self._column_of: list[int] = automaton.columns().tolist()
        # `_viable[k][state]` is 1 if `state` can reach an accepting state in exactly k symbols.
        self._viable = [automaton.accepting.tobytes()]
        self._at_fixed_point = False
        self._suffix = lru_cache(_SUFFIX_CACHE_SIZE)(self._find_suffix)
        self._lock = threading.Lock()

    def _viable_up_to(self, length: int) -> list[bytes]:
        if len(self._viable) <= length:
            self._scope.check(length * _BYTES_PER_UNIT, f"a length of {length:,}")
            with self._lock:
                while len(self._viable) <= length:
                    self._viable.append(self._next_viable(self._viable[-1]))
        return self._viable

    def _next_viable(self, viable: bytes) -> bytes:
        if self._at_fixed_point:
            return viable
        self._scope.check(
            len(self._viable) * len(viable) / _BYTES_PER_UNIT, "the policy at this length"
        )
        longer = np.frombuffer(viable, np.bool_)[self._automaton.table].any(axis=1).tobytes()
        self._at_fixed_point = longer == viable
        return longer

    def has_length(self, length: int) -> bool:
        """Whether any valid string is this long."""
        return bool(self._viable_up_to(length)[length][START])

    def may_have_length_at_least(self, length: int) -> bool:
        """False if it is certain that no valid string is this long or longer."""
        reached = np.arange(len(self._automaton.table)) == START
        for _ in range(length):
            following = np.zeros_like(reached)
            following[self._automaton.table[reached]] = True
            following[DEAD] = False
            if np.array_equal(following, reached):
                break
            reached = following
        return bool(reached.any())

    def first_or_last(self, length: int, direction: int) -> list[int]:
        """The first (1) or last (-1) valid string of this length. There must be one."""
        return list(self._suffix(START, length, direction))

    def adjacent(self, symbols: list[int], direction: int) -> list[int] | None:
        """The nearest valid string of the same length after `symbols` (1) or before it (-1)."""
        table, width, column_of = self._table, self._width, self._column_of
        viable = self._viable_up_to(len(symbols))
        states = [START]
        for symbol in symbols[:-1]:
            if (state := table[states[-1] * width + column_of[symbol]]) == DEAD:
                break
            states.append(state)
        # Change the rightmost symbol that can be changed, by the smallest amount possible.
        for position in reversed(range(min(len(states), len(symbols)))):
            left = len(symbols) - position - 1
            move = self._first_move(
                states[position], symbols[position] + direction, viable[left], direction
            )
            if move is not None:
                return [*symbols[:position], move[0], *self._suffix(move[1], left, direction)]
        return None

    def _find_suffix(self, state: int, left: int, direction: int) -> list[int]:
        """The first (1) or last (-1) valid suffix of length `left` from a viable state."""
        viable, symbols = self._viable_up_to(left), []
        outermost = 0 if direction == 1 else len(self._column_of) - 1
        for after in reversed(range(left)):
            move = self._first_move(state, outermost, viable[after], direction)
            assert move is not None
            symbols.append(move[0])
            state = move[1]
        return symbols

    def _first_move(
        self, state: int, symbol: int, viable: bytes, direction: int
    ) -> tuple[int, int] | None:
        """Scan from `symbol` in `direction` for a viable successor. Return (symbol, state)."""
        if not 0 <= symbol < len(self._column_of):
            return None
        table, row = self._table, state * self._width
        for cell in range(
            row + self._column_of[symbol],
            row + self._width if direction == 1 else row - 1,
            direction,
        ):
            if viable[table[cell]]:
                column = cell - row
                if direction == 1:
                    return max(symbol, self._edges[column]), table[cell]
                return min(symbol, self._edges[column + 1] - 1), table[cell]
        return None
