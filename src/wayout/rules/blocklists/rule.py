"""`Blocklist`, the rule that forbids a list of words.

Words and strings are compared case-folded and in Unicode's composed form (NFC). So "é" matches "e"
with a combining accent, but "e" alone does not match "é".
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from unicodedata import category, is_normalized, normalize

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import checked_bool, pluralised
from wayout.rules.automaton import Automaton, Scope
from wayout.rules.blocklists.aho_corasick import automaton_of
from wayout.rules.exploration import PYTHON_TRANSITION_COST, explore
from wayout.rules.rule import TextRule

# The letters that each character is written for.
LEET = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "g", "7": "t", "8": "b",
    "9": "g", "@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "(": "c",
}  # fmt: skip
_SHORTEST_NAME = 3


class Blocklist(TextRule):
    """Contain none of `words`, in any letter case.

    Args:
        whole: Forbid a word only as the whole string.
        leet: Also read a digit or sign as the letter that it stands for, as in "P@ssw0rd".

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=2, rules=[Blocklist(["AB"])]))
    ['aa', 'ba', 'bb']
    >>> list(Policy("a4", length=(1, 2), rules=[Blocklist(["a"], whole=True, leet=True)]))
    ['aa', 'a4', '4a', '44']
    """

    start = frozenset([""])  # The readings of the string's ends that may go on to be a word.

    def __init__(self, words: Iterable[str], whole: bool = False, leet: bool = False) -> None:
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise InputError(f"Blocklist takes a list of words, such as [{brief(words)}]")
        words = list(words)
        for word in words:
            if not (isinstance(word, str) and word):
                raise InputError(
                    f"a blocked word must be a string that is not empty, not {brief(word)}"
                )
        self._whole, self._leet = checked_bool(whole, "whole"), checked_bool(leet, "leet")
        self._words = frozenset(normalize("NFC", word.casefold()) for word in words)
        self._lengths = sorted(set(map(len, self._words)))
        verb, count = "be" if whole else "contain", pluralised(len(self._words), "word")
        self.description = f"not {verb} a blocked word (of {count})"

    @cached_property
    def _sorted_without_marks(self) -> list[str]:
        return sorted(map(_without_marks, self._words))

    @cached_property
    def _most_marks(self) -> int:
        return max((_count_marks(word) for word in self._words if not word.isascii()), default=0)

    def _may_begin_a_word(self, reading: str) -> bool:
        """Combining marks are only counted, since a later one may belong before an earlier one."""
        bare, words = _without_marks(reading), self._sorted_without_marks
        position = bisect_left(words, bare)
        is_prefix = position < len(words) and words[position].startswith(bare)
        return is_prefix and (reading.isascii() or _count_marks(reading) <= self._most_marks)

    def _continued(self, readings: Iterable[str], letter: str) -> Iterator[str]:
        meanings = letter + LEET.get(letter, "") if self._leet else letter
        longer = (reading + meaning for reading in readings for meaning in meanings)
        return filter(self._may_begin_a_word, longer)

    def _is_word(self, reading: str) -> bool:
        return normalize("NFC", reading) in self._words

    def step(self, state: frozenset[str], symbol: str) -> frozenset[str] | None:
        for letter in symbol.casefold():
            state = frozenset(self._continued(state, letter))
            if not self._whole:
                if any(map(self._is_word, state)):
                    return None
                state |= self.start
        return state

    def accepts(self, state: frozenset[str]) -> bool:
        return not any(map(self._is_word, state))

    def broken_at(self, text: str) -> Sequence[int] | None:
        if not (spans := list(self._spans_in(text.casefold()))):
            return None
        # Case folding can expand one character into several, as with the German sharp s.
        origins = [place for place, symbol in enumerate(text) for _ in symbol.casefold()]
        return sorted({place for first, end in spans for place in origins[first:end]})

    def _spans_in(self, folded: str) -> Iterator[tuple[int, int]]:
        """Where each blocked word begins and ends."""
        if self._whole:
            if not self.accepts(self._state_after(folded)):
                yield 0, len(folded)
        elif self._has_one_reading(folded):
            for length in self._lengths:
                for first in range(len(folded) - length + 1):
                    if folded[first : first + length] in self._words:
                        yield first, first + length
        else:
            readings: set[str] = set()
            for end, letter in enumerate(folded, 1):
                readings = set(self._continued(readings | self.start, letter))
                yield from ((end - len(each), end) for each in readings if self._is_word(each))

    def _state_after(self, folded: str) -> frozenset[str]:
        if self._has_one_reading(folded):
            return frozenset([folded])
        readings = self.start
        for letter in folded:
            readings = frozenset(self._continued(readings, letter))
        return readings

    def _has_one_reading(self, letters: str) -> bool:
        """Whether any string of these letters matches a word only by being equal to it."""
        is_composed = letters.isascii() or all(map(_stands_alone, letters))
        return is_composed and not (self._leet and not LEET.keys().isdisjoint(letters))

    def _automaton(self, scope: Scope) -> Automaton:
        what = f'the rule "{self}"'
        if self._has_one_reading("".join(scope.alphabet).casefold()):
            return automaton_of(self._words, self._whole, scope, what)
        steps = _CountedSteps(self)
        return explore(steps, scope, what, str.casefold, lambda: steps.cost)


class _CountedSteps:
    def __init__(self, rule: Blocklist) -> None:
        self._rule, self.start, self.accepts, self.cost = rule, rule.start, rule.accepts, 0

    def step(self, state: frozenset[str], symbol: str) -> frozenset[str] | None:
        self.cost += len(state) * PYTHON_TRANSITION_COST
        return self._rule.step(state, symbol)


def blocklist_of_names(names: str | Iterable[str]) -> Blocklist:
    """Blocks each name and each part of it, as Active Directory does. A domain is left out."""
    listed = [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise InputError(f"user is a name, or a list of names, not {brief(names)}")
    own = [name.rpartition("\\")[2].partition("@")[0] for name in listed]
    parts = [part for name in own for part in (name, *re.split(r"[-,._#\s]", name))]
    rule = Blocklist(part for part in parts if len(part) >= _SHORTEST_NAME)
    rule.description = "not contain the user's name"
    return rule


def _is_mark(letter: str) -> bool:
    return category(letter)[0] == "M"


def _stands_alone(letter: str) -> bool:
    """Whether composing leaves it as it is, whatever it is beside. Korean jamo make syllables."""
    is_jamo = "\u1100" <= letter <= "\u11ff"
    return not (is_jamo or _is_mark(letter)) and is_normalized("NFC", letter)


def _without_marks(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in normalize("NFD", text) if not _is_mark(letter))


def _count_marks(text: str) -> int:
    return sum(map(_is_mark, normalize("NFD", text)))
