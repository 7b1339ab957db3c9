"""`Blocklist`, the rule that forbids a list of words."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import pluralised
from wayout.rules.automaton import DEAD, START, Automaton, Scope
from wayout.rules.rule import Rule


class Blocklist(Rule):
    """Contain none of `words`, anywhere and in any letter case.

    The state is the string's longest suffix that is a prefix of a word (Aho and Corasick, 1975).

    >>> from wayout.rules import Policy
    >>> list(Policy("ab", length=2, rules=[Blocklist(["AB"])]))
    ['aa', 'ba', 'bb']
    """

    start = ""

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise InputError(f"Blocklist takes a list of words, such as [{brief(words)}]")
        words = list(words)
        for word in words:
            if not (isinstance(word, str) and word):
                raise InputError(
                    f"a blocked word must be a string that is not empty, not {brief(word)}"
                )
        self._words = frozenset(word.casefold() for word in words)
        self._lengths = sorted({len(word) for word in self._words})
        self.description = f"not contain a blocked word (of {pluralised(len(self._words), 'word')})"

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        return frozenset(word[:length] for word in self._words for length in range(len(word))) | {
            ""
        }

    def step(self, state: str, symbol: str) -> str | None:
        for letter in symbol.casefold():
            suffixes = [(state + letter)[cut:] for cut in range(len(state) + 2)]
            if not self._words.isdisjoint(suffixes):
                return None
            state = next(suffix for suffix in suffixes if suffix in self._prefixes)
        return state

    def broken_at(self, text: str) -> Sequence[int] | None:
        # Case folding can expand one character into several, as with the German sharp s.
        origins = [place for place, symbol in enumerate(text) for _ in symbol.casefold()]
        folded = text.casefold()
        places = {
            place
            for length in self._lengths
            for first in range(len(folded) - length + 1)
            if folded[first : first + length] in self._words
            for place in origins[first : first + length]
        }
        return sorted(places) or None

    def _automaton(self, scope: Scope) -> Automaton:
        """The same automaton as `step` gives, but built a whole row at a time."""
        folded = [symbol.casefold() for symbol in scope.alphabet]
        column_of = {letter: column for column, letter in enumerate(dict.fromkeys("".join(folded)))}
        longest = scope.depth * max(map(len, folded))
        words = {
            word for word in self._words if len(word) <= longest and column_of.keys() >= set(word)
        }

        children: dict[str, dict[str, None]] = {"": {}}
        for word in sorted(words):
            for length in range(len(word)):
                children.setdefault(word[:length], {})[word[length]] = None
            scope.check(len(children) * len(folded), f'the rule "{self}"')

        # Each state copies the row of its failure state (its longest proper suffix in the trie),
        # and then overrides the transitions to its own children.
        table = np.full((len(children) + 1, len(column_of)), START, np.int32)
        table[DEAD] = DEAD
        states = [("", START)]  # Each state's prefix and its failure state.
        for number, (text, fallback) in enumerate(states, START):
            table[number] = table[fallback]
            for letter in children[text]:
                after = int(table[number, column_of[letter]])
                if after == DEAD or text + letter in words:
                    table[number, column_of[letter]] = DEAD
                else:
                    states.append((text + letter, after))
                    table[number, column_of[letter]] = len(states)

        rows = np.empty((len(states) + 1, len(folded)), np.int32)
        for symbol, letters in enumerate(folded):
            reached = np.arange(len(rows))
            for letter in letters:
                reached = table[reached, column_of[letter]]
            rows[:, symbol] = reached
        cut_short = len(words) < len(self._words) and self._lengths[-1] > longest
        automaton = Automaton.of(rows, np.arange(len(rows)) != DEAD)
        # If words were omitted as too long for this depth, longer strings need a recompilation.
        automaton.unexplored[START] = cut_short
        return automaton
