"""A grid's arrays, in the forms that kernels take."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cost_range import CostRange, CostRangeTree
from wayout.grid.costs import bands, is_open, wall_of
from wayout.grid.links import LinkSet
from wayout.grid.moves import ROUNDED_SQRT2, Corners, without_thin_walls
from wayout.grid.stencil import Stencil, square_stencil
from wayout.grid.terrain import MIXED, Terrain

# With costs above this, finding the next full bucket takes longer than a heap would.
LARGEST_COST_FOR_BUCKETS = 255


class Board:
    """The padded costs and exits, and what follows from them.

    Attributes:
        exact: The terrain with its true costs.
        quick: A terrain that ranks paths in the same order, with less work and exact ties.
        unit: What a cost of 1 in `quick` is worth.
        cost_type: The type in which a search of `quick` adds up costs.
        least_rate: The least that a step costs for each cell of its length.
        step_range: What the straight steps and the links cost.
        is_uniform: Whether a path's cost is proportional to its length in cells.
        is_plain: Whether it is uniform and has no thin walls.
        edits: How many times it has been changed.
    """

    def __init__(
        self,
        costs: NDArray[Any],
        moves: int,
        corners: Corners,
        mean_costs: bool,
        cell_size: tuple[float, float],
    ) -> None:
        self.costs = costs
        self.shape = costs.shape[0] - 2, costs.shape[1] - 2
        self.cost_tree = CostRangeTree(costs)
        self.moves = moves
        self.corners = corners
        self.stencil = square_stencil(moves, corners)
        self.mean_costs = mean_costs
        self.cell_size = cell_size
        self.links = LinkSet()
        self.thin_walls: NDArray[np.uint8] | None = None
        self.padded_thin_walls: NDArray[np.uint8] | None = None
        self.exits = self.exits_under(self.stencil)
        self.edits = 0
        self.exact = Terrain.of(costs, self.exits, self.stencil, cell_size)
        self._round_lengths = np.where(self.stencil.lengths((1, 1)) > 1, ROUNDED_SQRT2, 1.0)
        self.derive()

    def exits_under(self, stencil: Stencil) -> NDArray[np.uint8]:
        """Each padded cell's mask of exits. Thin walls are not counted."""
        rows, stride = self.costs.shape
        exits = np.zeros((rows, stride), stencil.exits_type)
        for band in bands(rows - 2, stride):
            exits[1:-1, 1:-1][band] = stencil.exits(is_open(self.costs[band.start : band.stop + 2]))
        return exits

    def derive(self) -> None:
        """Work out all that follows from the links, and from the type and range of the costs."""
        self.cost_range = least, most, whole = self.cost_tree.range
        self.wall = wall_of(self.costs)
        narrow, wide = sorted(self.cell_size)
        link_costs = self.links.range
        self.least_rate = least * narrow
        self.step_range = CostRange(
            min(least * narrow, link_costs.least),
            max(most * wide, link_costs.most),
            whole and link_costs.whole and narrow.is_integer() and wide.is_integer(),
        )
        self.is_uniform = uniform = least == most and narrow == wide and not self.links
        self.is_plain = uniform and self.thin_walls is None
        self.has_whole_steps = (
            self.moves == 4 and self.step_range.whole and (least == most or not self.mean_costs)
        )
        self.may_overflow = self.step_range.most * 2 * self.costs.size == math.inf
        self.unit = self.least_rate if uniform else 1.0
        self.exact = self.exact.replace(
            costs=self.costs.ravel(),
            common_cost=self.unit if uniform else MIXED,
            mean_costs=self.mean_costs,
        )
        has_unit_steps = self.cell_size == (1, 1) and not self.links
        self.quick = self.exact.replace(
            lengths=self._round_lengths if uniform or has_unit_steps else self.exact.lengths,
            unit_costs=uniform,
        )
        self.suits_buckets = (
            has_unit_steps and self.has_whole_steps and most <= LARGEST_COST_FOR_BUCKETS
        )
        self.largest_step = 1.0 if uniform else most
        self.cost_type: type = np.float64
        if self.suits_buckets or (uniform and self.moves == 4):
            self.quick = self.quick.as_whole()
            self.cost_type = np.uint32 if self.costs.size * self.largest_step < 2**32 else np.int64

    def why_not_uniform(self) -> str | None:
        """Why path cost is not proportional to length here, for an error message. None if it is."""
        if self.links:
            return "it needs a grid with no links"
        if not self.cost_range.uniform:
            return "it needs all open cells to cost the same"
        return None if self.is_uniform else "it needs square cells"

    def add_thin_walls(self, walls: NDArray[np.uint8]) -> None:
        """Put walls between cells: a bit for each straight direction, the same from both sides."""
        self.padded_thin_walls = padded = np.pad(walls, 1)
        self.thin_walls = padded[1:-1, 1:-1]
        self.exits[:] = without_thin_walls(self.exits, padded, self.corners)
        self.exact.onward_moves = self.stencil.onward_moves(prunes=False)
        self.derive()

    def snapshot(self, costs: NDArray[Any] | None = None) -> tuple[Any, ...]:
        """What `restored` needs, with these costs or its own. No later edit changes it."""
        rules = self.moves, self.corners, self.mean_costs, self.cell_size
        costs = self.costs.copy() if costs is None else costs
        return costs, rules, self.thin_walls, self.links.listed()

    @classmethod
    def restored(cls, costs: NDArray[Any], rules: Any, thin_walls: Any, links: Any) -> "Board":
        board = cls(np.require(costs, requirements="W"), *rules)
        if thin_walls is not None:
            board.add_thin_walls(thin_walls)
        for link in links:
            board.links.add(*link)
        board.derive()
        return board
