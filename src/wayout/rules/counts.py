"""Counts the accepting paths of an automaton, and uses the counts to rank and unrank strings.

The number of valid suffixes of length k from a state is the sum, over its transitions, of the
number of length k - 1 from the successor. Counts are exact: they switch to Python integers before
they would overflow 64 bits.
"""

import math
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.rules.automaton import START, Automaton, Scope, sorted_distinct

# For each unit of `max_size`, counting may take this many bytes and this many additions.
_BYTES_PER_UNIT = 48
_ADDITIONS_PER_UNIT = 8
_LAYER_OVERHEAD = 500  # The fixed cost of the NumPy calls for each length, in additions.
_MOST_CELLS_SUMMED_DIRECTLY = 400


class RowSums:
    """Sums each row of a table, computing partial sums that rows share only once.

    Each row is summed as a binary tree, and identical subtrees share one node. Most rows differ in
    only a few cells (a repeat, a run, a word's next letter), so each row needs only a few additions
    of its own.
    """

    def __init__(self, table: NDArray[np.int32], weights: NDArray[Any]) -> None:
        kinds = sorted_distinct(weights)
        leaves, nodes = _unique_inverse(
            table.astype(np.int64) * len(kinds) + np.searchsorted(kinds, weights)
        )
        self._leaf_states, leaf_kinds = np.divmod(leaves, len(kinds))
        self._weighted_leaves = np.flatnonzero(kinds[leaf_kinds] > 1)
        self._leaf_weights = kinds[leaf_kinds][self._weighted_leaves]
        self._levels: list[tuple[NDArray[Any], NDArray[Any]]] = []
        count = len(leaves)
        while nodes.shape[1] > 1:
            # Node 0 belongs to the dead state's row, so its value is 0 and it can be padding.
            nodes = np.pad(nodes, ((0, 0), (0, nodes.shape[1] % 2)))
            pairs, nodes = _unique_inverse(nodes[:, 0::2] * count + nodes[:, 1::2])
            self._levels.append(np.divmod(pairs, count))
            count = len(pairs)
        self._roots = nodes[:, 0]
        self.additions = len(leaves) + sum(len(left) for left, _ in self._levels)

    def __call__(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each row, the sum of its cells' `values`, each times its column's weight."""
        sums = values[self._leaf_states]
        sums[self._weighted_leaves] *= self._leaf_weights.astype(sums.dtype)
        for left, right in self._levels:
            sums = sums[left] + sums[right]
        return sums[self._roots]  # type: ignore[no-any-return]


class DirectRowSums:
    """The same for a table that is too small to repay the search for shared sums."""

    def __init__(self, table: NDArray[np.int32], weights: NDArray[Any]) -> None:
        self._table, self._weights, self.additions = table.astype(np.intp), weights, 0

    def __call__(self, values: NDArray[Any]) -> NDArray[Any]:
        if self._weights.dtype != values.dtype:
            self._weights = self._weights.astype(values.dtype)
        return values[self._table].dot(self._weights)  # type: ignore[no-any-return]


def _unique_inverse(codes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sorted distinct codes, and the index of each input code among them."""
    distinct = sorted_distinct(codes)
    return distinct, np.searchsorted(distinct, codes)


class Counts:
    """Counts, ranks and unranks strings of a given length, held as lists of alphabet indices."""

    def __init__(self, automaton: Automaton, scope: Scope) -> None:
        self._table = automaton.table
        self._edges = automaton.edges
        self._weights = automaton.edges[1:] - automaton.edges[:-1]
        self._scope, self._bits = scope, math.log2(len(scope.alphabet))
        is_small = self._table.size <= _MOST_CELLS_SUMMED_DIRECTLY
        self._row_sums = (DirectRowSums if is_small else RowSums)(self._table, self._weights)
        self._suffix_counts: list[NDArray[Any]] = [automaton.accepting.astype(np.int64)]
        self._lock = threading.Lock()

    def _suffix_counts_up_to(self, length: int) -> list[NDArray[Any]]:
        """`result[k][state]` is the number of valid suffixes of length k from `state`."""
        if len(self._suffix_counts) <= length:
            self._check_size(length)
            with self._lock:
                while len(self._suffix_counts) <= length:
                    last, bits = self._suffix_counts[-1], len(self._suffix_counts) * self._bits
                    self._suffix_counts.append(
                        self._row_sums(last if bits < 62 else self._widened(last))
                    )
        return self._suffix_counts

    def _widened(self, suffix_counts: NDArray[Any]) -> NDArray[Any]:
        """The counts, converted to Python integers if a row's sum could overflow int64."""
        if (
            suffix_counts.dtype != object
            and int(suffix_counts.max()) * len(self._scope.alphabet) >= 2**63
        ):
            return suffix_counts.astype(object)
        return suffix_counts

    def _check_size(self, length: int) -> None:
        what = f"the policy at length {length:,}"
        self._scope.check(length, what)
        mean_bytes = 40 + length * self._bits / 15
        self._scope.check(length * len(self._table) * mean_bytes / _BYTES_PER_UNIT, what)
        self._scope.check(
            length * (self._row_sums.additions + _LAYER_OVERHEAD) / _ADDITIONS_PER_UNIT, what
        )

    def total(self, length: int) -> int:
        return int(self._suffix_counts_up_to(length)[length][START])

    def rank(self, symbols: Sequence[int]) -> int:
        """How many valid strings of the same length come before this one."""
        suffix_counts, edges = self._suffix_counts_up_to(len(symbols)), self._edges.tolist()
        state, before = START, 0
        for left, symbol in zip(reversed(range(len(symbols))), symbols, strict=True):
            row = self._table[state]
            for column, each in enumerate(suffix_counts[left][row].tolist()):
                before += each * (min(edges[column + 1], symbol) - edges[column])
                if symbol < edges[column + 1]:
                    state = row[column]
                    break
        return before

    def unrank(self, rank: int, length: int) -> list[int]:
        """The valid string at index `rank` among those of this length."""
        suffix_counts, weights = self._suffix_counts_up_to(length), self._weights.tolist()
        state, symbols = START, []
        for left in reversed(range(length)):
            row = self._table[state]
            for column, each in enumerate(suffix_counts[left][row].tolist()):
                if rank < each * weights[column]:
                    offset, rank = divmod(rank, each)
                    symbols.append(self._edges.item(column) + offset)
                    state = row[column]
                    break
                rank -= each * weights[column]
        return symbols

    def unrank_many(self, given: Sequence[int], length: int) -> NDArray[Any]:
        """`unrank` for many ranks at once, as an array with a row for each."""
        suffix_counts = self._suffix_counts_up_to(length)
        ranks, states = np.array(given, object), np.full(len(given), START)
        symbols = np.empty((len(given), length), np.intp)
        width = len(self._weights)
        for position, left in enumerate(reversed(range(length))):
            present, rows = _unique_inverse(states)
            each = self._widened(suffix_counts[left])[self._table[present]]
            spans = each * self._weights.astype(each.dtype)
            before = (np.cumsum(spans, axis=1) - spans).ravel()
            ranks = ranks.astype(each.dtype, copy=False)

            # Vectorised binary search: for each rank, find the last cell in its row whose
            # cumulative count `before` is at most the rank.
            cells, row_ends = rows * width, rows * width + width - 1
            for bit in reversed(range((width - 1).bit_length())):
                further = np.minimum(cells + (1 << bit), row_ends)
                cells = np.where(before[further] <= ranks, further, cells)
            columns, ranks, sizes = cells - rows * width, ranks - before[cells], each.ravel()[cells]
            symbols[:, position] = self._edges[columns] + ranks // sizes
            ranks, states = ranks % sizes, self._table[states, columns]
        return symbols
