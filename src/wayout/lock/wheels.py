"""A lock's wheels: which codes exist, and how far apart they are."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence

from wayout._core.errors import InputError, LimitError, brief

MAX_WHEELS = 10_000


class Wheels:
    """`count` wheels that each carry `symbols` in order. "Up" is towards the next symbol."""

    def __init__(self, count: int, symbols: Iterable[str]) -> None:
        try:
            self.count = operator.index(count)
        except TypeError:
            self.count = 0
        if self.count < 1:
            raise InputError(f"wheels must be a whole number, 1 or more, not {brief(count)}")
        if self.count > MAX_WHEELS:
            raise LimitError(f"a lock may have at most {MAX_WHEELS:,} wheels, not {brief(count)}")
        self.symbols = _checked_symbols(symbols)
        self.base = len(self.symbols)
        self.notch = {symbol: notch for notch, symbol in enumerate(self.symbols)}
        self._without_symbols = dict.fromkeys(map(ord, self.symbols))
        # Each symbol's neighbours, up then down. With two symbols there is only one neighbour, and
        # with one symbol there is none.
        self._adjacent = {
            symbol: tuple(
                dict.fromkeys(
                    self.symbols[(notch + turn) % self.base] for turn in (1, -1) if self.base > 1
                )
            )
            for symbol, notch in self.notch.items()
        }

    def problem_with(self, code: object) -> str | None:
        """Why `code` is not a code of this lock, as the end of a sentence; None if it is one."""
        if not isinstance(code, str):
            return "is not a string; write codes in quotes, which keep their leading zeros"
        if foreign := code.translate(self._without_symbols):
            return (
                f"has {foreign[0]!r}, which is not one of the lock's symbols {brief(self.symbols)}"
            )
        if len(code) != self.count:
            return (
                f"has length {len(code)}, but the lock has {self.count} wheels; "
                "give one symbol for each, leading zeros too"
            )
        return None

    def checked_codes(self, codes: list[str], role: str) -> frozenset[str]:
        """The codes as a set. The first invalid one raises `InputError`."""
        try:  # Checking the codes in bulk is many times faster than one by one.
            if set(map(len, codes)) <= {self.count} and not "".join(codes).translate(
                self._without_symbols
            ):
                return frozenset(codes)
        except TypeError:
            pass
        code, problem = next(
            (code, problem) for code in codes if (problem := self.problem_with(code))
        )
        raise InputError(f"the {role} {brief(code)} {problem}")

    def neighbours(self, code: str) -> list[str]:
        """The codes one turn away: the first wheel up, then down, then the second, and so on."""
        return [
            code[:wheel] + turned + code[wheel + 1 :]
            for wheel, symbol in enumerate(code)
            for turned in self._adjacent[symbol]
        ]

    def gap(self, symbol: str, other: str) -> int:
        """The fewest turns of one wheel between two symbols."""
        apart = abs(self.notch[symbol] - self.notch[other])
        return min(apart, self.base - apart)

    def distance(self, code: str, other: str) -> int:
        """The fewest turns between two codes, ignoring dead ends."""
        return sum(map(self.gap, code, other))

    def nearer(self, symbol: str, target: str) -> list[str]:
        """The symbols one turn from `symbol` that are nearer `target`."""
        gap = self.gap(symbol, target)
        return [turned for turned in self._adjacent[symbol] if self.gap(turned, target) < gap]

    def describe_turn(self, before: str, after: str) -> str:
        """A move in words, with wheels counted from 1 at the left: "wheel 2 up"."""
        wheel = next(wheel for wheel in range(self.count) if before[wheel] != after[wheel])
        is_up = after[wheel] == self._adjacent[before[wheel]][0]
        return f"wheel {wheel + 1} {'up' if is_up else 'down'}"

    def turns_along(self, path: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(self.describe_turn, path, path[1:]))


def _checked_symbols(symbols: Iterable[str]) -> str:
    parts = (
        list(symbols)
        if isinstance(symbols, Iterable) and not isinstance(symbols, set | frozenset)
        else []
    )
    if not parts or not all(isinstance(part, str) and len(part) == 1 for part in parts):
        raise InputError(
            f'symbols must be single characters in order ("0123"), not {brief(symbols)}'
        )
    repeated, times = Counter(parts).most_common(1)[0]
    if times > 1:
        raise InputError(f"the symbol {repeated!r} is on the wheel {times} times; list each once")
    return "".join(parts)
