"""`Distinct`, and the counting of strings that have no symbol twice.

An automaton for it needs a state for each set of symbols. But if the other rules treat some symbols
alike, all that matters is how many of that class are used. So `DistinctStrings` counts over pairs
of the other rules' state and the number used from each class.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.rules.automaton import DEAD, START, Automaton, Scope
from wayout.rules.rule import SymbolRule

_COST_OF_A_MOVE = 48  # Against `max_size`.
_LENGTHS_REMEMBERED = 4

Node = tuple[int, tuple[int, ...]]  # The automaton's state, and how many of each class are unused.


class Distinct(SymbolRule):
    """Have no character twice, or in a passphrase no word twice.

    >>> from wayout.rules import Policy
    >>> list(Policy("abc", length=2, rules=[Distinct()]))
    ['ab', 'ac', 'ba', 'bc', 'ca', 'cb']
    """

    start = frozenset[str]()

    def __init__(self) -> None:
        self.description = "have no character twice"

    def step(self, state: frozenset[str], symbol: str) -> frozenset[str] | None:
        return None if symbol in state else state | {symbol}

    def broken_at(self, text: str) -> Sequence[int] | None:
        first: dict[str, int] = {}
        return [at for at, symbol in enumerate(text) if first.setdefault(symbol, at) != at] or None


class DistinctStrings:
    """Does the jobs of `Counts` and `Ordering`, for an automaton's strings of distinct symbols."""

    def __init__(self, automaton: Automaton, scope: Scope) -> None:
        self._scope, self._accepting = scope, automaton.accepting
        self._table, self._class_of_column = automaton.symbol_classes()
        self._edges, self._column_of = automaton.edges.tolist(), automaton.columns().tolist()
        sizes = np.bincount(self._class_of_column, np.diff(automaton.edges)).astype(int)
        self._start: Node = START, tuple(sizes.tolist())
        self._layers = lru_cache(_LENGTHS_REMEMBERED)(self._count_suffixes)

    def _after(self, node: Node, kind: int) -> Node:
        state, unused = node
        return self._table.item(state, kind), (
            *unused[:kind],
            unused[kind] - 1,
            *unused[kind + 1 :],
        )

    def _count_suffixes(self, length: int) -> list[dict[Node, int]]:
        """`result[k][node]` is the number of ways to finish a string whose first k lead there."""
        if length > len(self._column_of):
            return [{}]
        layers, moves, cost = [{self._start: 0}], {}, 0
        for _ in range(length):
            cost += len(layers[-1]) * len(self._start[1]) * _COST_OF_A_MOVE
            self._scope.check(cost, 'the rule "have no character twice", with the others,')
            for node in layers[-1]:
                moves[node] = [
                    (unused, self._after(node, kind))
                    for kind, unused in enumerate(node[1])
                    if unused and self._table.item(node[0], kind) != DEAD
                ]
            layers.append({after: 0 for node in layers[-1] for _, after in moves[node]})
        layers[-1] = {node: int(self._accepting[node[0]]) for node in layers[-1]}
        for layer, following in zip(layers[-2::-1], layers[:0:-1], strict=True):
            for node in layer:
                layer[node] = sum(ways * following[after] for ways, after in moves[node])
        return layers

    def _choices(
        self, node: Node, used: list[int], following: dict[Node, int]
    ) -> Iterator[tuple[int, int, Node, int]]:
        """For each column: its first symbol, how many are unused, the next node and its count."""
        taken = [self._column_of[symbol] for symbol in used]
        for column, kind in enumerate(self._class_of_column):
            first, after = self._edges[column], self._after(node, kind)
            free = self._edges[column + 1] - first - taken.count(column)
            yield first, free, after, following.get(after, 0)

    def total(self, length: int) -> int:
        return self._layers(length)[0].get(self._start, 0)

    def rank(self, symbols: Sequence[int]) -> int:
        """How many valid strings of the same length come before this one, valid or not."""
        node, used, before = self._start, list[int](), 0
        for symbol, following in zip(symbols, self._layers(len(symbols))[1:], strict=False):
            for first, free, after, each in self._choices(node, used, following):
                if self._column_of[first] == self._column_of[symbol]:
                    before += each * (symbol - first - sum(first <= at < symbol for at in used))
                    node = after
                    break
                before += each * free
            if symbol in used or node not in following:
                break
            used.append(symbol)
        return before

    def unrank(self, rank: int, length: int) -> list[int]:
        node, used = self._start, list[int]()
        for following in self._layers(length)[1:]:
            for first, free, after, each in self._choices(node, used, following):
                if rank < each * free:
                    offset, rank = divmod(rank, each)
                    symbol, node = first + offset, after
                    for taken in sorted(used):
                        symbol += first <= taken <= symbol
                    used.append(symbol)
                    break
                rank -= each * free
        return used

    def unrank_many(self, given: Sequence[int], length: int) -> NDArray[Any]:
        return np.array([self.unrank(rank, length) for rank in given])

    def has_length(self, length: int) -> bool:
        return self.total(length) > 0

    def may_have_length_at_least(self, length: int) -> bool:
        return length <= len(self._column_of) and bool(self._layers(length)[-1])

    def first_or_last(self, length: int, direction: int) -> list[int]:
        return self.unrank(0 if direction == 1 else self.total(length) - 1, length)

    def adjacent(self, symbols: list[int], direction: int) -> list[int] | None:
        rank, length = self.rank(symbols), len(symbols)
        if direction == -1:
            rank -= 1
        elif rank < self.total(length) and self.unrank(rank, length) == symbols:
            rank += 1
        return self.unrank(rank, length) if 0 <= rank < self.total(length) else None
