"""The built-in rules about character counts, pairs and runs."""

import copy
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import groupby

from wayout.rules.arguments import characters, checked_int, describe_characters, pluralised
from wayout.rules.rule import SymbolRule, TextRule

_DONE = "done"
_Run = tuple[str, object, int]


class AtLeast(TextRule):
    """Have at least `n` characters from `chars`.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=2, rules=[AtLeast(1, "b")]))
    ['ab', 'ba', 'bb']
    """

    def __init__(self, n: int, chars: Iterable[str]) -> None:
        self._n = checked_int(n, "AtLeast's n")
        self._chars = frozenset(characters(chars, "AtLeast's chars"))
        self.description = (
            f"have at least {pluralised(self._n, 'character')} "
            f"from {describe_characters(self._chars)}"
        )

    def step(self, state: int, symbol: str) -> int:
        return min(state + (symbol in self._chars), self._n)

    def accepts(self, state: int) -> bool:
        return state == self._n


class AtMost(TextRule):
    """Have at most `n` characters from `chars`.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=2, rules=[AtMost(1, "b")]))
    ['aa', 'ab', 'ba']
    """

    def __init__(self, n: int, chars: Iterable[str]) -> None:
        self._n = checked_int(n, "AtMost's n")
        self._chars = frozenset(characters(chars, "AtMost's chars"))
        self.description = (
            f"have at most {pluralised(self._n, 'character')} "
            f"from {describe_characters(self._chars)}"
        )

    def step(self, state: int, symbol: str) -> int | None:
        state += symbol in self._chars
        return state if state <= self._n else None

    def broken_at(self, text: str) -> Sequence[int] | None:
        return [place for place, symbol in enumerate(text) if symbol in self._chars][
            self._n :
        ] or None


class Forbid(AtMost):
    """Have none of `chars`. They stay in the alphabet, so a straight cannot skip them.

    >>> from wayout.rules import Policy
    >>> list(Policy("abc", length=1, rules=[Forbid("b")]))
    ['a', 'c']
    """

    def __init__(self, chars: Iterable[str]) -> None:
        super().__init__(0, characters(chars, "Forbid's chars"))
        self.description = f"not contain {describe_characters(self._chars)}"


class Straight(SymbolRule):
    """Have `n` characters in a row that follow one another in the alphabet, as "abc" does.

    >>> from wayout.rules import Policy
    >>> list(Policy("abc", length=2, rules=[Straight(2)]))
    ['ab', 'bc']
    """

    start = ("", 0)  # The symbol that would extend the run, and the run's length.

    def __init__(self, n: int) -> None:
        self._n = checked_int(n, "Straight's n", least=1)
        self._next_symbol: dict[str, str] = {}
        self.description = f"have a run of {pluralised(self._n, 'consecutive character')}"

    def for_alphabet(self, alphabet: str) -> "Straight":
        rule: Straight = copy.copy(self)
        rule._next_symbol = dict(zip(alphabet, [*alphabet[1:], ""], strict=True))
        return rule

    def step(self, state: tuple[str, int] | str, symbol: str) -> tuple[str, int] | str:
        if state == _DONE:
            return _DONE
        length = int(state[1]) + 1 if symbol == state[0] else int(symbol in self._next_symbol)
        return _DONE if length == self._n else (self._next_symbol.get(symbol, ""), length)

    def accepts(self, state: object) -> bool:
        return state == _DONE


class Pairs(SymbolRule):
    """Have doubled characters for `n` different characters. For example, "aabb" has two.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=4, rules=[Pairs(2)]))
    ['aabb', 'bbaa']
    """

    # The symbols already paired, and the last symbol if it could begin a new pair.
    start = (frozenset[str](), "")

    def __init__(self, n: int) -> None:
        self._n = checked_int(n, "Pairs' n", least=1)
        several = f"pairs of {self._n} different characters"
        self.description = f"have {'a pair of like characters' if self._n == 1 else several}"

    def step(self, state: tuple[frozenset[str], str] | str, symbol: str) -> object:
        if isinstance(state, str):
            return _DONE
        paired, single = state
        if symbol != single:
            return paired, "" if symbol in paired else symbol
        return _DONE if len(paired) + 1 == self._n else (paired | {symbol}, "")

    def accepts(self, state: object) -> bool:
        return state == _DONE


class MaxRepeat(SymbolRule):
    """Have no character more than `n` times in a row.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=3, rules=[MaxRepeat(1)]))
    ['aba', 'bab']
    """

    start = ("", 0)

    def __init__(self, n: int) -> None:
        self._n = checked_int(n, "MaxRepeat's n", least=1)
        self.description = (
            f"have no character more than {'once' if n == 1 else f'{self._n} times'} in a row"
        )

    def step(self, state: tuple[str, int], symbol: str) -> tuple[str, int] | None:
        times = state[1] + 1 if symbol == state[0] else 1
        return (symbol, times) if times <= self._n else None

    def broken_at(self, text: str) -> Sequence[int] | None:
        runs = (list(places) for _, places in groupby(range(len(text)), text.__getitem__))
        return [place for run in runs if len(run) > self._n for place in run] or None


class RunRule(TextRule):
    """Have no run of more than `_n` characters in which each step goes in the same direction."""

    start = ("", 0, 0)  # The last symbol, the run's direction and its length.
    _n: int

    @abstractmethod
    def _can_be_in_run(self, symbol: str) -> bool: ...

    @abstractmethod
    def _direction(self, last: str, symbol: str) -> object:
        """It is 0 unless the two are neighbours."""

    def _extend_run(self, state: _Run, symbol: str) -> _Run:
        last, before, length = state
        if not self._can_be_in_run(symbol):
            return self.start
        if not (direction := last and self._direction(last, symbol)):
            return symbol, 0, 1
        return symbol, direction, length + 1 if direction == before else 2

    def step(self, state: _Run, symbol: str) -> _Run | None:
        state = self._extend_run(state, symbol)
        return state if state[2] <= self._n else None

    def broken_at(self, text: str) -> Sequence[int] | None:
        state: _Run = self.start
        places = set[int]()
        for place, symbol in enumerate(text):
            state = self._extend_run(state, symbol)
            if state[2] > self._n:
                places.update(range(place - self._n, place + 1))
        return sorted(places) or None


class MaxSequence(RunRule):
    """Have no rising or falling run, such as "abcd" or "4321", of more than `n` characters.

    A run consists of letters or digits with consecutive code points, whatever the alphabet's order.

    >>> from wayout.rules import Policy
    >>> list(Policy("123", length=2, rules=[MaxSequence(1)]))
    ['11', '13', '22', '31', '33']
    """

    def __init__(self, n: int) -> None:
        self._n = checked_int(n, "MaxSequence's n", least=1)
        self.description = (
            f'have no run like "abc" or "321" of more than {pluralised(self._n, "character")}'
        )

    def _can_be_in_run(self, symbol: str) -> bool:
        return symbol.isalnum()

    def _direction(self, last: str, symbol: str) -> int:
        rise = ord(symbol) - ord(last)
        return rise if abs(rise) == 1 and last.isupper() == symbol.isupper() else 0


class MaxAsciiSequence(MaxSequence):
    """`MaxSequence` as `passwordrules` defines it: only a-z, A-Z and 0-9 form runs."""

    def _can_be_in_run(self, symbol: str) -> bool:
        return symbol.isascii() and symbol.isalnum()
