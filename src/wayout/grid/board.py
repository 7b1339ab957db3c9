"""A grid's arrays, in the forms that kernels take."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.grid.cells import Packing, inner
from wayout.grid.cost_range import CostRange, CostRangeTree
from wayout.grid.costs import wall_of
from wayout.grid.exits import all_exits
from wayout.grid.links import LinkSet
from wayout.grid.movement import Movement
from wayout.grid.moves import Cell, rounded_lengths, without_thin_walls
from wayout.grid.stencil import Stencil
from wayout.grid.terrain import MIXED, GeneralTerrain, terrain_of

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
        step_range: What the straight steps and the links cost. Turns are not counted.
        is_standard: Whether it has square cells and 4 or 8 moves, and no slopes or turn costs.
        is_uniform: Whether a path's cost is proportional to its length in cells.
        is_plain: Whether it is standard and uniform, and has no thin walls.
        turn_costs: Indexed as `Lattice.quarter_turns` is. None if turning is free.
        node_count: How many nodes a search needs. With turn costs, each cell has several.
        prefers_few_steps: Whether "auto" must look among the cheapest paths for a short one.
        edits: How many times it has been changed.
    """

    def __init__(self, costs: NDArray[Any], movement: Movement) -> None:
        self.costs, self.movement = costs, movement
        self.lattice = lattice = movement.lattice
        self.moves, self.corners, self.stencil = lattice.moves, lattice.corners, lattice.stencil
        self.mean_costs, self.cell_size = movement.mean_costs, movement.cell_size
        self.is_standard = movement.why_not_standard() is None
        self.shape, self.reach = inner(costs).shape, self.stencil.padding
        self.packing = Packing(costs.shape[1] if costs.ndim == 3 else 0)
        self.cost_tree = CostRangeTree(costs)
        self.links = LinkSet(self.packing)
        self.thin_walls: NDArray[np.uint8] | None = None
        self.padded_thin_walls: NDArray[np.uint8] | None = None
        self.exits = self.exits_under(self.stencil)
        self.edits = 0
        self.exact = terrain_of(costs, self.exits, movement)
        self.turn_costs: NDArray[np.float64] | None = None
        if movement.turn_cost:
            self.turn_costs = movement.turn_cost * lattice.quarter_turns(self.cell_size)
        self.node_count = costs.size * (len(self.stencil.offsets) + 2 if movement.turn_cost else 1)
        lengths = lattice.lengths((1.0,) * costs.ndim)
        self._round_lengths, self._all_one_long = rounded_lengths(lengths), (lengths == 1).all()
        self._least_side, self._most_side = _range_of_sides(movement)
        self.derive()

    def exits_under(self, stencil: Stencil) -> NDArray[Any]:
        """Each padded cell's mask of exits. Thin walls are not counted."""
        return all_exits(self.costs, stencil)

    def derive(self) -> None:
        """Work out all that follows from the links, and from the type and range of the costs."""
        self.cost_range = least, most, whole = self.cost_tree.range
        self.wall = wall_of(self.costs)
        narrow, wide, link_costs = self._least_side, self._most_side, self.links.range
        is_by_length = self.movement.lengths_alone_count
        self.least_rate = least * narrow
        self.step_range = CostRange(
            min(least * narrow, link_costs.least),
            max(most * wide if most else 0.0, link_costs.most),
            whole and link_costs.whole and all(map(float.is_integer, self.cell_size)),
        )
        uniform = least == most and narrow == wide and is_by_length and not self.links
        self.is_uniform = uniform
        # Among positive fractions, paths of different lengths hardly ever tie.
        may_tie = not self.step_range.least or (whole and not uniform)
        self.prefers_few_steps = self.movement.zero_is_free and may_tie
        self.is_plain = uniform and self.is_standard and self.thin_walls is None
        self.has_whole_steps = bool(
            self._all_one_long
            and self.step_range.whole
            and (least == most or not self.mean_costs)
            and not self.exact.may_forbid
            and (self.turn_costs is None or not (self.turn_costs % 1).any())
        )
        self.may_overflow = self.step_range.most * 2 * self.costs.size == math.inf
        self.unit = self.least_rate if uniform else 1.0
        self.exact = self.exact.replace(
            costs=self.costs.ravel(),
            common_cost=self.unit if uniform and self.is_standard else MIXED,
            mean_costs=self.mean_costs,
        )
        if isinstance(self.exact, GeneralTerrain):
            self.exact.only_cost = least if least == most else MIXED
        has_unit_steps = narrow == wide == 1 and is_by_length and not self.links
        self.quick = self.exact.replace(
            lengths=self._round_lengths if uniform or has_unit_steps else self.exact.lengths,
            unit_costs=uniform,
        )
        self.suits_buckets = (
            has_unit_steps and self.has_whole_steps and most <= LARGEST_COST_FOR_BUCKETS
        )
        self.largest_step = 1.0 if uniform else most
        self.cost_type: type = np.float64
        if self.suits_buckets or (uniform and self._all_one_long):
            self.quick = self.quick.as_whole()
            self.cost_type = np.uint32 if self.costs.size * self.largest_step < 2**32 else np.int64

    def cost_at(self, cell: Cell) -> float:
        """A cell's cost, or infinity for a wall."""
        costs = self.costs
        cost: float = (
            costs.item(cell[0] + 1, cell[1] + 1) if len(cell) == 2 else inner(costs).item(cell)
        )
        return math.inf if cost == wall_of(costs) else cost

    def why_not_uniform(self) -> str | None:
        """Why path cost is not proportional to length here, for an error message. None if it is."""
        if reason := self.movement.why_not_standard():
            return reason
        if self.links:
            return "it needs a grid with no links"
        if not self.cost_range.uniform:
            return "it needs all open cells to cost the same"
        return None if self.is_uniform else "it needs square cells"

    def why_not_any_angle(self) -> str | None:
        """The same for why a path cannot be made of straight lines."""
        return "it needs a grid with no links" if self.links else self.movement.why_not_flat()

    def add_thin_walls(self, walls: NDArray[np.uint8]) -> None:
        """Put walls between cells: a bit for each straight direction, the same from both sides."""
        if self.lattice.tiling != "square" or self.moves > 8:
            raise InputError("a maze with thin walls has square cells and 4 or 8 moves")
        self.padded_thin_walls = padded = np.pad(walls, 1)
        self.thin_walls = padded[1:-1, 1:-1]
        self.exits[:] = without_thin_walls(self.exits, padded, self.corners)
        self.exact.onward_moves = self.stencil.onward_moves(prunes=False)
        self.derive()

    def snapshot(self, costs: NDArray[Any] | None = None) -> tuple[Any, ...]:
        """What `restored` needs, with these costs or its own. No later edit changes it."""
        costs = self.costs.copy() if costs is None else costs
        return costs, self.movement, self.thin_walls, self.links.listed()

    @classmethod
    def restored(cls, costs: NDArray[Any], movement: Any, thin_walls: Any, links: Any) -> "Board":
        board = cls(np.require(costs, requirements="W"), movement)
        if thin_walls is not None:
            board.add_thin_walls(thin_walls)
        for link in links:
            board.links.add(*link)
        board.derive()
        return board


def _range_of_sides(movement: Movement) -> tuple[float, float]:
    """The least and the most that a straight step costs among cells of cost 1."""
    sides = movement.cell_size if movement.row_lengths is None else movement.row_lengths[:, :4]
    narrow, wide = float(np.min(sides)), float(np.max(sides))
    slopes = movement.slopes
    return (narrow, wide) if slopes is None else (narrow * slopes.least, wide * slopes.most)
