"""A grid's arrays, in the forms that kernels take."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.cost_range import CostRange, CostRangeTree
from wayout.grid.costs import bands, is_open, wall_of
from wayout.grid.kernels.links import NO_LINKS, Links, NoLinks
from wayout.grid.kernels.terrain import MIXED, Terrain, WholeTerrain, spot_at
from wayout.grid.links import LinkBook
from wayout.grid.moves import (
    FIRST_DIAGONAL,
    ROUND_DIAGONAL,
    STEPS,
    Corners,
    exits_of,
    without_thin_walls,
)
from wayout.grid.workspace import Workspace

# Past this cost, finding the next full bucket takes longer than a heap would.
DEAREST_FOR_BUCKETS = 255

_SPOT_STEPS = np.array([spot_at(row, col) for row, col in STEPS], np.int64)
_ROUND_LENGTHS = np.array([1.0] * FIRST_DIAGONAL + [ROUND_DIAGONAL] * 4)


class Board:
    """Padded costs and exits, and the workspaces that searches of them borrow.

    Attributes:
        exact: The terrain with its true costs.
        quick: The terrain that ranks paths in the same order, with less work and exact ties.
        unit: What a cost of 1 in `quick` is worth.
        least_rate: The least that a step costs for each cell of its length.
        step_range: What the straight steps and the links cost.
        is_level: Whether a path's cost goes with its length in cells, and with nothing else.
        is_plain: Whether it is level and has no thin walls.
        types: A key for `Kernel.typed`: the types of the terrains and the scratch follow from it.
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
        self.cost_tree = CostRangeTree(costs)
        self.moves = moves
        self.corners = corners
        self.mean_costs = mean_costs
        self.cell_size = height, width = cell_size
        self.links = LinkBook()
        self.thin_walls: NDArray[np.uint8] | None = None
        self.padded_thin_walls: NDArray[np.uint8] | None = None
        self.exits = self.exits_under(moves, corners)
        self._cell_steps = np.array([row * costs.shape[1] + col for row, col in STEPS], np.int64)
        self._lengths = np.array([math.hypot(row * height, col * width) for row, col in STEPS])
        self._workspace_kind: tuple[type, float] = (np.float64, 1.0)
        self._idle: list[Workspace] = []
        self.derive()

    def exits_under(self, moves: int, corners: Corners) -> NDArray[np.uint8]:
        """Each padded cell's byte of exits under these rules. Thin walls are not counted."""
        rows, stride = self.costs.shape
        exits = np.zeros((rows, stride), np.uint8)
        for band in bands(rows - 2, stride):
            with_rim = self.costs[band.start : band.stop + 2]
            exits[1:-1, 1:-1][band] = exits_of(is_open(with_rim), moves, corners)
        return exits

    def derive(self) -> None:
        """Work out all that follows from the links, and from the type and range of the costs."""
        self.cost_range = least, most, whole = self.cost_tree.range
        self.wall = wall_of(self.costs)
        narrow, wide = sorted(self.cell_size)
        fares = self.links.range
        self.least_rate = least * narrow
        self.step_range = CostRange(
            min(least * narrow, fares.least),
            max(most * wide, fares.most),
            whole and fares.whole and narrow.is_integer() and wide.is_integer(),
        )
        self.is_level = level = least == most and narrow == wide and not self.links
        self.is_plain = level and self.thin_walls is None
        self.has_whole_steps = (
            self.moves == 4 and self.step_range.whole and (least == most or not self.mean_costs)
        )
        self.may_overflow = self.step_range.most * 2 * self.costs.size == math.inf
        self.unit = self.least_rate if level else 1.0
        self.exact = Terrain(
            costs=self.costs.ravel(),
            exits=self.exits.ravel(),
            cell_steps=self._cell_steps,
            spot_steps=_SPOT_STEPS,
            lengths=self._lengths,
            stride=self.costs.shape[1],
            common_cost=self.unit if level else MIXED,
            unit_costs=False,
            mean_costs=self.mean_costs,
            backwards=False,
        )
        is_bare = self.cell_size == (1, 1) and not self.links
        self.quick = self.exact._replace(
            lengths=_ROUND_LENGTHS if level or is_bare else self._lengths, unit_costs=level
        )
        self.suits_buckets = is_bare and self.has_whole_steps and most <= DEAREST_FOR_BUCKETS
        self.dearest_step = 1.0 if level else most
        self.cost_type: type = np.float64
        if self.suits_buckets or (level and self.moves == 4):
            self.quick = WholeTerrain(*self.quick)
            self.cost_type = np.uint32 if self.costs.size * self.dearest_step < 2**32 else np.int64
        self.types = f"{self.costs.dtype.char} {self.cost_type.__name__} {bool(self.links)}"

        cost_type, dearest_step = self._workspace_kind
        if cost_type is not self.cost_type or (
            cost_type is not np.float64 and dearest_step < self.dearest_step
        ):
            self._workspace_kind, self._idle = (self.cost_type, self.dearest_step), []

    def why_not_level(self) -> str | None:
        """For an error from something that takes the shortest way to be the cheapest."""
        if self.links:
            return "it needs a grid with no links"
        if not self.cost_range.uniform:
            return "it needs all open cells to cost the same"
        return None if self.is_level else "it needs square cells"

    def add_thin_walls(self, walls: NDArray[np.uint8]) -> None:
        """Put walls between cells: a bit for each straight direction, the same from both sides."""
        self.padded_thin_walls = padded = np.pad(walls, 1)
        self.thin_walls = padded[1:-1, 1:-1]
        self.exits[:] = without_thin_walls(self.exits, padded, self.corners)
        self.derive()

    def borrow_workspace(self) -> Workspace:
        """A workspace that no other search has. There are as many as have ever run at once."""
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.costs.size, *self._workspace_kind)

    def give_back(self, workspace: Workspace) -> None:
        self._idle.append(workspace)

    def as_cost(self, total: float) -> float:
        """A sum of steps as a caller sees it: an int where it is certainly exact."""
        return as_cost(total, self.has_whole_steps)

    def links_for(self, workspace: Workspace | None, backwards: bool = False) -> Links | NoLinks:
        """The links for one search, which notes those that it takes in a workspace or afresh."""
        if not self.links.out_of:
            return NO_LINKS
        taken = workspace.parents() if workspace else np.zeros(self.costs.size, np.uint32)
        return self.links.for_kernels(self.costs, taken, backwards)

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


def as_cost(total: float, has_whole_steps: bool) -> float:
    return int(total) if has_whole_steps and total < 2.0**53 else total
