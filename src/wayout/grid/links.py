"""A grid's portals and stairs, and the tables that are made of them when a search first asks."""

import math
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cost_range import CostRange
from wayout.grid.costs import wall_of
from wayout.grid.kernels.goals import Goals
from wayout.grid.kernels.links import Hubs, Links, ViaHubs, bound_the_hubs
from wayout.grid.kernels.terrain import cell_of, col_of, row_of, spot_at
from wayout.grid.moves import Cell

HUBS_ALONG_A_SIDE = 4  # Each estimate looks at every hub.

_NO_COSTS = CostRange(math.inf, 0.0, True)


class LinkBook:
    """Every link, each in one direction.

    Attributes:
        out_of: For each tail, the cost to each of its heads.
    """

    def __init__(self) -> None:
        self.out_of: dict[Cell, dict[Cell, float]] = {}
        self._counts: Counter[float] = Counter()
        self.range = _NO_COSTS
        self._tables: dict[bool, tuple[Any, ...]] = {}

    def __bool__(self) -> bool:
        return bool(self.out_of)

    def has(self, tail: Cell, head: Cell) -> bool:
        return head in self.out_of.get(tail, ())

    def add(self, tail: Cell, head: Cell, cost: float) -> None:
        if self.has(tail, head):
            self.remove(tail, head)
        self._counts[cost] += 1
        least, most, whole = self.range
        self.range = CostRange(min(least, cost), max(most, cost), whole and cost.is_integer())
        self.out_of.setdefault(tail, {})[head] = cost
        self._forget_tables()

    def remove(self, tail: Cell, head: Cell) -> None:
        cost = self.out_of[tail].pop(head)
        if not self.out_of[tail]:
            del self.out_of[tail]
        self._counts[cost] -= 1
        if not self._counts[cost]:
            del self._counts[cost]
            least, most = min(self._counts, default=math.inf), max(self._counts, default=0.0)
            self.range = CostRange(least, most, all(map(float.is_integer, self._counts)))
        self._forget_tables()

    def listed(self) -> list[tuple[Cell, Cell, float]]:
        return [(tail, *way) for tail, ways in self.out_of.items() for way in ways.items()]

    def _forget_tables(self) -> None:
        self._tables = {}
        vars(self).pop("hubs", None)

    def _spots_and_costs(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        tails, heads, costs = zip(*self.listed(), strict=True)
        tail_spots, head_spots = (
            spot_at(*(np.array(ends, np.int64).T + 1)) for ends in (tails, heads)
        )
        return tail_spots, head_spots, np.array(costs, float)

    def for_kernels(self, stored: NDArray[Any], taken: NDArray[Any], backwards: bool) -> Links:
        """The links of a board whose padded costs are `stored`."""
        if backwards not in self._tables:
            tails, heads, costs = self._spots_and_costs()
            tails, heads = (heads, tails) if backwards else (tails, heads)
            cells: Any = cell_of(tails, stored.shape[1])
            bits = np.zeros(stored.size // 8 + 1, np.uint8)
            np.bitwise_or.at(bits, cells >> 3, (1 << (cells & 7)).astype(np.uint8))
            order = np.lexsort((heads, tails))
            widest = int(np.unique(tails, return_counts=True)[1].max())
            self._tables[backwards] = bits, tails[order], heads[order], costs[order], widest
        return Links._make((*self._tables[backwards], wall_of(stored), taken))

    @cached_property
    def hubs(self) -> Hubs:
        """Equal shares of the tails: in strips of rows, and each strip by columns."""
        tails, heads, costs = self._spots_and_costs()
        rows, cols = row_of(tails), col_of(tails)
        groups = [
            group
            for strip in np.array_split(np.argsort(tails, kind="stable"), HUBS_ALONG_A_SIDE)
            for group in np.array_split(
                strip[np.argsort(cols[strip], kind="stable")], HUBS_ALONG_A_SIDE
            )
            if len(group)
        ]
        boxes, hub_of = np.empty((len(groups), 4), np.int64), np.empty(len(tails), np.int64)
        for hub, group in enumerate(groups):
            boxes[hub] = rows[group].min(), rows[group].max(), cols[group].min(), cols[group].max()
            hub_of[group] = hub
        return Hubs(boxes, hub_of, heads, costs)

    def steering(self, goals: Goals) -> ViaHubs:
        """The same goals, with an estimate that no short cut through a link can beat."""
        via = ViaHubs(goals, self.hubs, np.empty(len(self.hubs.boxes)))
        bound_the_hubs(via)
        return via
