"""The map as a kernel sees it."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, unsigned

ROW_SHIFT = 32
MIXED = -1.0  # The `common_cost` of a terrain that has none.


@inline
def spot_at(row: Any, col: Any) -> Any:
    return (row << ROW_SHIFT) + col


@inline
def row_of(spot: Any) -> Any:
    return spot >> ROW_SHIFT


@inline
def col_of(spot: Any) -> Any:
    return unsigned(spot)


@inline
def cell_of(spot: Any, stride: int) -> int:
    return unsigned(row_of(spot) * stride + col_of(spot))


class Terrain(NamedTuple):
    """What each cell costs and which ways lead out of it."""

    costs: NDArray[Any]
    exits: NDArray[Any]  # A bit for each direction. None leads into a wall or off the grid.
    cell_steps: NDArray[Any]  # For each direction: what it adds to a cell,
    spot_steps: NDArray[Any]  # what it adds to a spot,
    lengths: NDArray[Any]  # and how long it is.
    stride: int
    common_cost: float  # What each open cell costs, if all cost the same.
    unit_costs: bool  # Count every cell as 1, and spare the read.
    mean_costs: bool  # A step pays the mean of its two cells, not the cell that it enters.
    backwards: bool  # Steps are taken against the flow, so each pays for the cell that it leaves.

    @inline
    def cell_at(self, spot: Any) -> Any:
        return cell_of(spot, self.stride)

    @inline
    def spot_of(self, cell: int) -> Any:
        return spot_at(cell // self.stride, cell % self.stride)

    @inline
    def neighbour(self, cell: int, direction: int) -> int:
        return unsigned(cell + self.cell_steps[direction])

    @inline
    def entered(self, cell: int, direction: int) -> int:
        return cell if self.backwards else self.neighbour(cell, direction)

    @inline
    def price(self, cell: int, direction: int) -> Any:
        """What a step pays for each unit of its length."""
        if self.mean_costs:
            return 0.5 * self.costs[cell] + 0.5 * self.costs[self.neighbour(cell, direction)]
        return self.costs[self.entered(cell, direction)]

    @inline
    def step_cost(self, cell: int, direction: int) -> Any:
        if self.unit_costs:
            return self.lengths[direction]
        return self.lengths[direction] * self.price(cell, direction)


class WholeTerrain(Terrain):
    """A 4-way terrain whose steps cost small whole numbers, so that a search needs no floats."""

    __slots__ = ()

    @inline
    def step_cost(self, cell: int, direction: int) -> Any:
        return 1 if self.unit_costs else int(self.costs[self.entered(cell, direction)])
