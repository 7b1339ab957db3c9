"""A grid's portals and stairs, and the tables that are made of them when a search first asks."""

import math
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.grid.cells import Packing, col_of, node_of, row_of
from wayout.grid.cost_range import CostRange
from wayout.grid.moves import Cell
from wayout.search.kernels.goals import lower_bound

GROUPS_ALONG_A_SIDE = 4  # The heuristic looks at every group, so there are few.

_NO_COSTS = CostRange(math.inf, 0.0, True)


@record
class Links:
    """The links as a kernel takes them: moves from a *tail* to a *head*, sorted by their tails."""

    tail_bits: NDArray[np.uint8]  # A bit for each node, so that most need no search of `tails`.
    tails: NDArray[np.int64]  # Packed cells.
    heads: NDArray[np.int64]
    costs: NDArray[np.float64]

    @inline
    def out_of(self, packed_cell: int, node: int) -> tuple[int, int]:
        """The first link from a cell, and one past the last."""
        if not self.tail_bits[node >> 3] >> (node & 7) & 1:
            return 0, 0
        return lower_bound(self.tails, packed_cell), lower_bound(self.tails, packed_cell + 1)


@record
class LinkGroups:
    """The links in a few groups, each with a bounding box around its tails."""

    boxes: NDArray[np.int64]
    group_of: NDArray[np.int64]
    tails: NDArray[np.int64]
    heads: NDArray[np.int64]
    costs: NDArray[np.float64]


class LinkSet:
    """Every link, each in one direction.

    Attributes:
        out_of: For each tail, the cost to each of its heads.
        heads: How many links lead to each head.
    """

    def __init__(self, packing: Packing) -> None:
        self._packing = packing
        self.out_of: dict[Cell, dict[Cell, float]] = {}
        self.heads: Counter[Cell] = Counter()
        self._counts: Counter[float] = Counter()
        self.range = _NO_COSTS
        self._tables: dict[bool, Links] = {}

    def __bool__(self) -> bool:
        return bool(self.out_of)

    def has(self, tail: Cell, head: Cell) -> bool:
        return head in self.out_of.get(tail, ())

    def add(self, tail: Cell, head: Cell, cost: float) -> None:
        if self.has(tail, head):
            self.remove(tail, head)
        self._counts[cost] += 1
        self.heads[head] += 1
        least, most, whole = self.range
        self.range = CostRange(min(least, cost), max(most, cost), whole and cost.is_integer())
        self.out_of.setdefault(tail, {})[head] = cost
        self._forget_tables()

    def remove(self, tail: Cell, head: Cell) -> None:
        cost = self.out_of[tail].pop(head)
        if not self.out_of[tail]:
            del self.out_of[tail]
        self.heads[head] -= 1
        if not self.heads[head]:
            del self.heads[head]
        self._counts[cost] -= 1
        if not self._counts[cost]:
            del self._counts[cost]
            least, most = min(self._counts, default=math.inf), max(self._counts, default=0.0)
            self.range = CostRange(least, most, all(map(float.is_integer, self._counts)))
        self._forget_tables()

    def listed(self) -> list[tuple[Cell, Cell, float]]:
        return [(tail, *link) for tail, links in self.out_of.items() for link in links.items()]

    def _forget_tables(self) -> None:
        self._tables = {}
        vars(self).pop("groups", None)

    def _as_arrays(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        tails, heads, costs = zip(*self.listed(), strict=True)
        pack_cells = self._packing.pack_cells
        return pack_cells(tails), pack_cells(heads), np.array(costs, float)

    def for_kernels(self, padded_shape: tuple[int, ...], backwards: bool) -> Links:
        """For a backward search, each link is turned round."""
        if backwards not in self._tables:
            tails, heads, costs = self._as_arrays()
            tails, heads = (heads, tails) if backwards else (tails, heads)
            nodes = node_of(tails, padded_shape[-1])
            bits = np.zeros(math.prod(padded_shape) // 8 + 1, np.uint8)
            np.bitwise_or.at(bits, nodes >> 3, (1 << (nodes & 7)).astype(np.uint8))
            order = np.lexsort((heads, tails))
            self._tables[backwards] = Links(bits, tails[order], heads[order], costs[order])
        return self._tables[backwards]

    @cached_property
    def groups(self) -> LinkGroups:
        """Equal shares of the tails: in strips of rows, and each strip by columns."""
        tails, heads, costs = self._as_arrays()
        rows, cols = row_of(tails), col_of(tails)
        groups = [
            group
            for strip in np.array_split(np.argsort(tails, kind="stable"), GROUPS_ALONG_A_SIDE)
            for group in np.array_split(
                strip[np.argsort(cols[strip], kind="stable")], GROUPS_ALONG_A_SIDE
            )
            if len(group)
        ]
        boxes, group_of = np.empty((len(groups), 4), np.int64), np.empty(len(tails), np.int64)
        for number, group in enumerate(groups):
            boxes[number] = (
                rows[group].min(),
                rows[group].max(),
                cols[group].min(),
                cols[group].max(),
            )
            group_of[group] = number
        return LinkGroups(boxes, group_of, tails, heads, costs)
