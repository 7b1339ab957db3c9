"""Breadth-first search of a lock, a whole level at a time.

A set of codes is one big integer, with a bit for each code. Turning a wheel adds the same amount to
every code's number, so it takes one shift of the set, plus another for the codes that wrap around.
"""

from collections.abc import Iterable, Iterator, Sequence

from wayout.lock.wheels import Wheels
from wayout.search.budget import Budget
from wayout.search.query import Query
from wayout.search.result import Result, Status

NAME = "bitset-bfs"


class BitsetSearch:
    def __init__(self, wheels: Wheels, deadends: Iterable[str]) -> None:
        self._wheels = wheels
        self._codes: int = wheels.base**wheels.count
        self._deadends = deadends

    def answer(self, query: Query, goals: Sequence[str]) -> Result:
        """Find a shortest path to one of `goals`."""
        if not query.budget.allows_memory(self._bytes_needed()):
            return query.result(NAME, Status.GAVE_UP)
        wanted = self._set_of(goals)
        # Neighbours differ by at most one level, so levels modulo 3 are enough to trace the path.
        by_level = [0, 0, 0]
        expanded = peak = 0
        for depth, level in enumerate(self._levels(query.starts)):
            query.budget.report(expanded)
            if query.budget.is_late():
                return query.result(NAME, Status.GAVE_UP, (), None, expanded, peak)
            size = level.bit_count()
            expanded, peak = expanded + size, max(peak, size)
            by_level[depth % 3] |= level
            if arrived := level & wanted:
                goal = next(
                    goal for goal in goals if self._number(goal) == arrived.bit_length() - 1
                )
                return query.result(
                    NAME, Status.FOUND, self._path_to(goal, depth, by_level), depth, expanded, peak
                )
        return query.result(NAME, Status.NO_PATH, (), None, expanded, peak)

    def level_sizes(self, start: str, budget: Budget) -> list[int]:
        if not budget.allows_memory(self._bytes_needed()):
            raise budget.error()
        sizes, expanded = [], 0
        for level in self._levels([start]):
            sizes.append(level.bit_count())
            expanded += sizes[-1]
            if not budget.allowance(expanded - 1, 1):
                raise budget.error()
        return sizes

    def _bytes_needed(self) -> int:
        return (self._wheels.count + 12) * self._codes // 7

    def _levels(self, starts: Iterable[str]) -> Iterator[int]:
        base = self._wheels.base
        places = [base**wheel for wheel in range(self._wheels.count)]
        turns = [(place, place * (base - 1), self._first_symbol_mask(place)) for place in places]
        unseen = ((1 << self._codes) - 1) ^ self._set_of(self._deadends)
        level = self._set_of(starts)
        while level:
            yield level
            unseen ^= level
            reached = 0
            for place, wrap, at_first in turns:
                first, last = level & at_first, (level >> wrap) & at_first
                reached |= ((level ^ (last << wrap)) << place) | last  # Up.
                reached |= ((level ^ first) >> place) | (first << wrap)  # Down.
            level = reached & unseen

    def _first_symbol_mask(self, place: int) -> int:
        """The set of codes whose wheel with place value `place` shows its first symbol.

        Bits beyond the last code may also be set.
        """
        codes, span = (1 << place) - 1, place * self._wheels.base
        while span < self._codes:
            codes |= codes << span
            span *= 2
        return codes

    def _path_to(self, goal: str, depth: int, by_level: list[int]) -> list[str]:
        levels = [codes.to_bytes(self._codes // 8 + 1, "little") for codes in by_level]

        def is_at(code: str, depth: int) -> bool:
            number = self._number(code)
            return bool(levels[depth % 3][number >> 3] >> (number & 7) & 1)

        path = [goal]
        for earlier in reversed(range(depth)):
            path.append(
                next(code for code in self._wheels.neighbours(path[-1]) if is_at(code, earlier))
            )
        return path[::-1]

    def _number(self, code: str) -> int:
        if self._wheels.symbols == "0123456789":
            return int(code)
        number = 0
        for symbol in code:
            number = number * self._wheels.base + self._wheels.notch[symbol]
        return number

    def _set_of(self, codes: Iterable[str]) -> int:
        bits = bytearray(self._codes // 8 + 1)
        for number in map(self._number, codes):
            bits[number >> 3] |= 1 << (number & 7)
        return int.from_bytes(bits, "little")
