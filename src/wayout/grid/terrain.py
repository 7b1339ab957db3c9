"""The map as a kernel sees it."""

import dataclasses
import math
from dataclasses import field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import MixedArray, inline, int_at, record, unsigned
from wayout.grid.cells import node_of, pack
from wayout.grid.lattice import FIRST_KNIGHT, passed_by_knight
from wayout.grid.movement import Movement
from wayout.grid.slopes import NO_FACTORS, tobler

MIXED = -1.0  # The `common_cost` of a terrain whose cells differ.


@record
class Terrain:
    """What each cell costs, and which of the stencil's moves lead out of it."""

    costs: MixedArray
    exits: NDArray[Any]  # A bit for each move. None leads into a wall or off the grid.
    node_steps: NDArray[np.int64]  # For each move: what it adds to a node,
    packed_steps: NDArray[np.int64]  # what it adds to a packed cell,
    lengths: NDArray[np.float64]  # and how long it is.
    onward_moves: NDArray[np.int64]  # See `Stencil.onward_moves`.
    unrolled_steps: tuple[int, ...]  # `node_steps` again. A loop over a tuple is unrolled.
    line_steps: tuple[int, ...]  # Those that stay in one column, and 0: one for each cache line.
    stride: int
    common_cost: float = MIXED  # What a step of length 1 costs, if that is the same everywhere.
    unit_costs: bool = False  # Take every cell's cost as 1, which saves reading it.
    mean_costs: bool = False  # A step pays the mean of its two cells, not the cell that it enters.
    backwards: bool = False  # The search runs against the direction of travel.

    may_forbid = False  # Whether a step that is among the exits can cost infinity.

    def replace(self, **changes: Any) -> "Terrain":
        return dataclasses.replace(self, **changes)

    def as_whole(self) -> "WholeTerrain":
        return WholeTerrain(*self._fields())

    def as_real(self) -> "Terrain":
        return Terrain(*self._fields())

    def _fields(self) -> list[Any]:
        return [getattr(self, each.name) for each in dataclasses.fields(Terrain)]

    @inline
    def node_of(self, packed_cell: Any) -> Any:
        return node_of(packed_cell, self.stride)

    @inline
    def packed_cell_of(self, node: int) -> Any:
        row = unsigned(node) // unsigned(self.stride)
        return pack(row, node - row * self.stride)

    @inline
    def neighbour(self, node: int, move: int) -> int:
        return unsigned(node + self.node_steps[move])

    @inline
    def paid_node(self, node: int, move: int) -> int:
        """The cell that the traveller enters. In a backward search it is the one being expanded."""
        neighbour = self.neighbour(node, move)
        return node if self.backwards else neighbour

    @inline
    def cost_per_length(self, node: int, move: int) -> Any:
        if self.mean_costs:
            return 0.5 * self.costs[node] + 0.5 * self.costs[self.neighbour(node, move)]
        return self.costs[self.paid_node(node, move)]

    @inline
    def step_length(self, move: int) -> Any:
        return self.lengths[move]

    @inline
    def step_cost(self, node: int, move: int) -> Any:
        return self.cost_at_length(node, move, self.lengths[move])

    @inline
    def cost_at_length(self, node: int, move: int, length: float) -> Any:
        return length * self.cost_per_length(node, move)

    @inline
    def node_to_peek_at(self, node: int, step: int, is_exit: int) -> int:
        """Where a move leads. If it is no exit, any node that is safe to read will do."""
        return unsigned(node + step)


@record
class WholeTerrain(Terrain):
    """A terrain whose steps are 1 long and cost small integers, so a search needs no floats."""

    @inline
    def step_length(self, move: int) -> Any:
        return 1

    @inline
    def step_cost(self, node: int, move: int) -> Any:
        return int_at(self.costs, self.paid_node(node, move))


@record
class GeneralTerrain(Terrain):
    """It also has knight's moves, slopes, and lengths that differ from row to row."""

    passed_steps: NDArray[np.int64] = field(kw_only=True)  # Two for each knight's move.
    row_lengths: NDArray[np.float64] = field(kw_only=True)  # An array not in use is empty.
    elevation: MixedArray = field(kw_only=True)
    slope_factors: NDArray[np.float64] = field(kw_only=True)  # Or the table for `tobler`.
    only_cost: float = MIXED  # What every open cell costs, if that is the same.
    is_tobler: bool = False
    counts_moves: bool = False  # Every step that is allowed costs 1.

    may_forbid = True

    @inline
    def node_to_peek_at(self, node: int, step: int, is_exit: int) -> int:
        """A move of two cells can reach past the border."""
        return unsigned(node + step * is_exit)

    @inline
    def cost_at_length(self, node: int, move: int, length: float) -> Any:
        moves, neighbour = len(self.unrolled_steps), self.neighbour(node, move)
        if len(self.row_lengths):
            length = self.row_lengths[unsigned(node) // unsigned(self.stride) * moves + move]
        origin, target = (neighbour, node) if self.backwards else (node, neighbour)
        factor = 1.0
        if self.is_tobler:
            rise = self.elevation[target] - self.elevation[origin]
            factor = tobler(rise / length, self.slope_factors)
        elif len(self.slope_factors):
            factor = self.slope_factors[origin * moves + (move ^ int(self.backwards))]
        if factor == math.inf:
            return math.inf
        return 1.0 if self.counts_moves else length * self.mean_of_cells(node, move) * factor

    @inline
    def mean_of_cells(self, node: int, move: int) -> Any:
        """The cost per length. A knight's move also pays for the two cells that it passes."""
        if self.only_cost != MIXED:
            return self.only_cost
        cost = self.cost_per_length(node, move)
        if move < FIRST_KNIGHT or not len(self.passed_steps):
            return cost
        one = self.costs[unsigned(node + self.passed_steps[2 * (move - FIRST_KNIGHT)])]
        other = self.costs[unsigned(node + self.passed_steps[2 * (move - FIRST_KNIGHT) + 1])]
        passed = 0.5 * one + 0.5 * other
        return cost + (passed - cost) * (0.5 if self.mean_costs else 2 / 3)


def terrain_of(costs: NDArray[Any], exits: NDArray[Any], movement: Movement) -> Terrain:
    """A terrain over these padded arrays, which it shares with the caller."""
    lattice, slopes, stride = movement.lattice, movement.slopes, costs.shape[-1]
    stencil, lengths = lattice.stencil, lattice.lengths(movement.cell_size)
    is_general = stencil.padding > 1 or slopes is not None or movement.row_lengths is not None
    is_regular = len(set(movement.cell_size)) == 1 and not (lattice.layout or is_general)
    node_steps = stencil.node_steps(costs.shape)
    fields: dict[str, Any] = {
        "costs": costs.ravel(),
        "exits": exits.ravel(),
        "node_steps": node_steps,
        "packed_steps": stencil.packed_steps(costs.shape),
        "lengths": lengths if movement.row_lengths is None else movement.row_lengths.min(axis=0),
        "onward_moves": stencil.onward_moves(prunes=is_regular),
        "unrolled_steps": tuple(node_steps.tolist()),
        "line_steps": (0, *node_steps[np.array(stencil.offsets)[:, -1] == 0].tolist()),
        "stride": stride,
    }
    if not is_general:
        return Terrain(**fields)
    knights = stencil.offsets[FIRST_KNIGHT:] if lattice.moves == 16 else ()
    passed = [row * stride + col for move in knights for row, col in passed_by_knight(move)]
    return GeneralTerrain(
        **fields,
        passed_steps=np.array(passed, np.int64),
        row_lengths=np.zeros(0) if movement.row_lengths is None else movement.row_lengths.ravel(),
        elevation=np.zeros(0) if slopes is None else slopes.elevation.ravel(),
        slope_factors=NO_FACTORS if slopes is None else slopes.table,
        is_tobler=slopes is not None and slopes.is_tobler,
    )
