"""A grid's arrays, and the scratch space that its searches borrow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.costs import CostRange, bands, is_open
from wayout.grid.kernels.scratch import FIRST_STAMP, LAST_STAMP, STAMP_STEP, Scratch
from wayout.grid.kernels.terrain import Terrain, WholeTerrain, spot_at
from wayout.grid.moves import (
    COL_STEP,
    DIAGONAL,
    FIRST_DIAGONAL,
    ROW_STEP,
    Corners,
    exits_of,
    without_thin_walls,
)
from wayout.search.frontiers import Frontier

# √2 to 29 binary places, which happens to be right to 36. Sums of it are exact, so two paths of
# equal length tie exactly, in whatever order they take their steps. Only the order of expansion
# uses it: a result's cost is summed with the true √2.
ROUND_DIAGONAL = float.fromhex("0x1.6A09E668p0")

# Past this cost, finding the next full bucket takes longer than a heap would.
DEAREST_FOR_BUCKETS = 255


def _lengths(diagonal: float) -> NDArray[np.float64]:
    return np.array([1.0] * FIRST_DIAGONAL + [diagonal] * 4)


class Workspace:
    """The arrays that one search writes to. They are kept, at their grown size, for the next."""

    __slots__ = ("_cost_to", "_marks", "_stamp", "frontiers")

    def __init__(self, cells: int, cost_type: type) -> None:
        # The system hands over zeroed pages as they are first touched, so unused ones cost nothing.
        self._marks = np.zeros(cells, np.uint16)
        self._cost_to: NDArray[Any] = np.zeros(cells, cost_type)
        self._stamp = 0
        self.frontiers: dict[str, Frontier] = {}

    def fresh_scratch(self) -> Scratch:
        """Scratch in which no cell is reached."""
        if self._stamp == LAST_STAMP:
            self._marks, self._stamp = np.zeros(len(self._marks), np.uint16), FIRST_STAMP
        else:
            self._stamp += STAMP_STEP
        return Scratch(self._marks, self._cost_to, self._stamp)


class Board:
    """Padded costs and exits, in the two forms that kernels take.

    Attributes:
        exact: The terrain with its true costs.
        quick: The terrain that ranks paths in the same order, with less work and exact ties.
        unit: What a cost of 1 in `quick` is worth.
        types: A key for `Kernel.typed`: the types of the terrains and the scratch follow from it.
    """

    def __init__(
        self,
        costs: NDArray[Any],
        cost_range: CostRange,
        moves: int,
        corners: Corners,
        mean_costs: bool,
    ) -> None:
        self.costs = costs
        self.cost_range = cost_range
        self.moves = moves
        self.corners = corners
        self.thin_walls: NDArray[np.uint8] | None = None
        rows, stride = costs.shape
        self.exits = np.zeros(costs.shape, np.uint8)
        for band in bands(rows - 2, stride):
            with_rim = costs[band.start : band.stop + 2]
            self.exits[1:-1, 1:-1][band] = exits_of(is_open(with_rim), moves, corners)

        steps = list(zip(ROW_STEP, COL_STEP, strict=True))
        self.exact = Terrain(
            costs=costs.ravel(),
            exits=self.exits.ravel(),
            cell_steps=np.array([row * stride + col for row, col in steps], np.int64),
            spot_steps=np.array([spot_at(row, col) for row, col in steps], np.int64),
            lengths=_lengths(DIAGONAL),
            stride=stride,
            unit_costs=False,
            mean_costs=mean_costs,
            backwards=False,
        )
        self.quick = self.exact._replace(
            lengths=_lengths(ROUND_DIAGONAL), unit_costs=cost_range.uniform
        )
        self.unit = cost_range.least if cost_range.uniform else 1.0
        self.has_whole_steps = (
            moves == 4 and cost_range.whole and (cost_range.uniform or not mean_costs)
        )
        self.cost_type: type = np.float64
        self.dearest_step = 1.0 if cost_range.uniform else cost_range.most
        is_whole = moves == 4 and (cost_range.uniform or self.has_whole_steps)
        if is_whole and self.dearest_step <= DEAREST_FOR_BUCKETS:
            self.quick = WholeTerrain(*self.quick)
            self.cost_type = np.uint32 if costs.size * self.dearest_step < 2**32 else np.int64
        self.types = f"{costs.dtype.char} {self.cost_type.__name__}"
        self._idle: list[Workspace] = []

    def add_thin_walls(self, walls: NDArray[np.uint8]) -> None:
        """Put walls between cells: a bit for each straight direction, the same from both sides."""
        self.thin_walls = walls
        self.exits[:] = without_thin_walls(self.exits, walls, self.corners)

    def borrow_workspace(self) -> Workspace:
        """A workspace that no other search has. There are as many as have ever run at once."""
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.costs.size, self.cost_type)

    def give_back(self, workspace: Workspace) -> None:
        self._idle.append(workspace)

    def as_cost(self, total: float) -> float:
        """A sum of steps as a caller sees it: an int where it is certainly exact."""
        return int(total) if self.has_whole_steps and total < 2.0**53 else total

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self.costs, self.cost_range, self.moves, self.corners, self.exact.mean_costs
        return Board, settings, None if self.thin_walls is None else [self.thin_walls]

    def __setstate__(self, state: list[NDArray[np.uint8]]) -> None:
        self.add_thin_walls(*state)
