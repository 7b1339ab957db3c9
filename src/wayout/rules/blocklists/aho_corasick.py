"""The automaton of a blocklist whose words can each be spelled in only one way.

A state is the string's longest suffix that is a prefix of a word (Aho and Corasick, 1975). For
words that must be the whole string, it is the string itself, for as long as that is a prefix.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.rules.automaton import DEAD, START, Automaton, Scope

Trie = dict[str, dict[str, None]]  # The letters that can follow each prefix.


def automaton_of(blocked: Collection[str], whole: bool, scope: Scope, what: str) -> Automaton:
    folded = [symbol.casefold() for symbol in scope.alphabet]
    column_of = {letter: column for column, letter in enumerate(dict.fromkeys("".join(folded)))}
    longest, letters = scope.depth * max(map(len, folded)), set(column_of)
    children: Trie = {"": {}}
    words, cut_short = set(), False
    for word in blocked:
        cut_short |= len(word) > longest
        if len(word) <= longest and letters.issuperset(word):
            words.add(word)
            for length in range(len(word)):
                children.setdefault(word[:length], {})[word[length]] = None
            scope.check(len(children) * len(folded), what)

    table, accepting = (_for_whole if whole else _for_parts)(words, children, column_of)
    rows = np.empty((len(table), len(folded)), np.int32)
    for symbol, spelling in enumerate(folded):
        reached = np.arange(len(rows))
        for letter in spelling:
            reached = table[reached, column_of[letter]]
        rows[:, symbol] = reached
    automaton = Automaton.of(rows, accepting)
    # If words were omitted as too long for this depth, longer strings need a recompilation.
    automaton.unexplored[START] = cut_short
    return automaton


def _for_parts(words: set[str], children: Trie, column_of: dict[str, int]) -> tuple[Any, Any]:
    """Each state copies the row of its failure state, and then adds its own children."""
    table = np.full((len(children) + 1, len(column_of)), START, np.int32)
    table[DEAD] = DEAD
    states = [("", START)]  # Each state's prefix and its failure state.
    for number, (text, fallback) in enumerate(states, START):
        table[number] = table[fallback]
        for letter in children.get(text, ()):
            after = int(table[number, column_of[letter]])
            if after == DEAD or text + letter in words:
                table[number, column_of[letter]] = DEAD
            else:
                states.append((text + letter, after))
                table[number, column_of[letter]] = len(states)
    return table[: len(states) + 1], np.arange(len(states) + 1) != DEAD


def _for_whole(words: set[str], children: Trie, column_of: dict[str, int]) -> tuple[Any, Any]:
    """Two more states stand for a word that begins no other, and for a string that begins none."""
    numbers = {prefix: number for number, prefix in enumerate(children, START)}
    last_word, no_word = len(numbers) + 1, len(numbers) + 2
    table: NDArray[np.int32] = np.full((no_word + 1, len(column_of)), no_word, np.int32)
    table[DEAD] = DEAD
    for prefix, number in numbers.items():
        for letter in children[prefix]:
            table[number, column_of[letter]] = numbers.get(prefix + letter, last_word)
    return table, np.array([False, *(prefix not in words for prefix in numbers), False, True])
