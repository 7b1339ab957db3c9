"""`Baseline`: the map that an index was built for, and how the grid differs from it now."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.costs import as_floats, store, wall_of
from wayout.grid.edit.selection import Selection
from wayout.grid.moves import Cell

Way = tuple[Cell, Cell]  # A link's tail and head.
Edited = Selection | list[Way]  # The cells or the links that an edit may change.


class Differences(NamedTuple):
    """Counts of cells and links. A wall, like a link that is not there, costs infinity."""

    dearer: int = 0
    cheaper: int = 0


class Baseline(NamedTuple):
    """It is never changed, so the copies of a grid can share it.

    While nothing is cheaper than here, no path is either, and so every lower bound still holds.
    """

    costs: NDArray[Any]
    links: dict[Way, float]
    differences: Differences = Differences()

    @classmethod
    def of(cls, board: Board) -> "Baseline":
        return cls(board.costs.copy(), _link_costs(board))

    def compare(self, board: Board, edited: Edited) -> Differences:
        """How the board differs among these cells or links, in time proportional to them."""
        if not isinstance(edited, Selection):
            return _count(
                (board.links.out_of.get(a, {}).get(b, math.inf), self.links.get((a, b), math.inf))
                for a, b in edited
            )
        if not edited.shape:
            return _count([(_cost_at(board.costs, edited.key), _cost_at(self.costs, edited.key))])
        key = edited.distinct_key()
        now, then = (as_floats(inner(costs)[key]) for costs in (board.costs, self.costs))
        return Differences(int(np.count_nonzero(now > then)), int(np.count_nonzero(now < then)))

    def after_edit(self, before: Differences, after: Differences) -> "Baseline":
        """`before` and `after` are what `compare` said of the edited cells or links."""
        dearer, cheaper = self.differences
        dearer, cheaper = dearer - before.dearer, cheaper - before.cheaper
        differences = Differences(dearer + after.dearer, cheaper + after.cheaper)
        return Baseline(self.costs, self.links, differences)

    def lowered_to(self, board: Board) -> tuple["Baseline", Board]:
        """A baseline, and its board, in which each cell and link is the cheaper of the two.

        So a door that is open in either one is open in the result.
        """
        now, links_now = as_floats(inner(board.costs)), _link_costs(board)
        least = np.minimum(now, as_floats(inner(self.costs)))
        links = self.links | {
            way: min(cost, self.links.get(way, math.inf)) for way, cost in links_now.items()
        }
        costs, movement, thin_walls, _ = board.snapshot(store(least, zero_is_free=True))
        listed = [(*way, cost) for way, cost in links.items()]
        dearer = int(np.count_nonzero(now > least))
        dearer += sum(links_now.get(way, math.inf) > cost for way, cost in links.items())
        lowered = Baseline(costs, links, Differences(dearer))
        return lowered, Board.restored(costs, movement, thin_walls, listed)


def _link_costs(board: Board) -> dict[Way, float]:
    return {(tail, head): cost for tail, head, cost in board.links.listed()}


def _cost_at(costs: NDArray[Any], cell: Cell) -> float:
    cost: float = inner(costs).item(cell)
    return math.inf if cost == wall_of(costs) else cost


def _count(costs_now_and_then: Iterable[tuple[float, float]]) -> Differences:
    dearer = cheaper = 0
    for now, then in costs_now_and_then:
        dearer, cheaper = dearer + (now > then), cheaper + (now < then)
    return Differences(dearer, cheaper)
