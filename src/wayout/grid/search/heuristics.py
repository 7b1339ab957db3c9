"""The grid's heuristics: Manhattan, octile and Euclidean distance, times the least cost."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._jit import inline, kernel, record
from wayout.grid.board import Board
from wayout.grid.cells import col_of, pack_cell, row_of
from wayout.grid.links import LinkGroups, LinkSet
from wayout.grid.moves import DIAGONAL, ROUNDED_SQRT2, Cell
from wayout.search.kernels.heuristics import ConsistentHeuristic
from wayout.search.space import Heuristic

EUCLIDEAN = -1.0

# Manhattan and octile distance are both max(|dr|, |dc|) + weight * min(|dr|, |dc|).
SHORT_GAP_WEIGHTS = {"manhattan": 1.0, "octile": ROUNDED_SQRT2 - 1, "euclidean": EUCLIDEAN}
OPEN_GROUND = "open ground"  # The name of the tightest heuristic on any other grid; see `norms`.

# With more goals than this, the heuristic is the distance to the nearest of this many bounding
# boxes that cover them, because each estimate looks at every box.
MOST_BOXES = 16


@record
class ManhattanHeuristic(ConsistentHeuristic):
    """For one goal and 4 moves. If `scale` is an int, it uses no floats."""

    scale: Any
    row: int = 0
    col: int = 0

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.row, self.col = row_of(state), col_of(state)

    @inline
    def estimate(self, state: int, node: int) -> Any:
        return self.scale * (abs(row_of(state) - self.row) + abs(col_of(state) - self.col))


@record
class OctileHeuristic(ManhattanHeuristic):
    """For one goal and 8 moves."""

    @inline
    def estimate(self, state: int, node: int) -> Any:
        rows, cols = abs(row_of(state) - self.row), abs(col_of(state) - self.col)
        return self.scale * (max(rows, cols) + (ROUNDED_SQRT2 - 1) * min(rows, cols))


@record
class BoxHeuristic(ConsistentHeuristic):
    """Any of the named distances, to the nearest of some boxes. One goal is a box of one cell."""

    scale: float
    short_gap_weight: float
    top: int  # The first box is kept apart from the others, so that it stays in registers.
    bottom: int
    left: int
    right: int
    other_boxes: NDArray[np.int64]  # Each row is a top, bottom, left and right, all inclusive.

    @classmethod
    def around(cls, goals: Sequence[int], name: str, scale: float) -> "BoxHeuristic":
        packed_cells = np.sort(np.array(goals, np.int64))
        boxes = [
            (row_of(group[0]), row_of(group[-1]), col_of(group).min(), col_of(group).max())
            for group in np.array_split(packed_cells, min(len(goals), MOST_BOXES) if scale else 1)
        ]
        top, bottom, left, right = map(int, boxes[0])
        others = np.array(boxes[1:], np.int64).reshape(-1, 4)
        return cls(scale, SHORT_GAP_WEIGHTS[name], top, bottom, left, right, others)

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.top = self.bottom = row_of(state)
        self.left = self.right = col_of(state)

    @inline
    def estimate(self, state: int, node: int) -> Any:
        least = self.distance(state, self.top, self.bottom, self.left, self.right)
        for box in range(len(self.other_boxes)):
            least = min(least, self.distance_to_box(state, self.other_boxes, box))
        return self.scale * least

    @inline
    def distance_to_box(self, state: int, boxes: NDArray[Any], box: int) -> Any:
        return self.distance(state, boxes[box, 0], boxes[box, 1], boxes[box, 2], boxes[box, 3])

    @inline
    def distance(self, state: int, top: int, bottom: int, left: int, right: int) -> Any:
        row, col = row_of(state), col_of(state)
        rows, cols = max(top - row, row - bottom, 0), max(left - col, col - right, 0)
        if self.short_gap_weight == EUCLIDEAN:
            return math.sqrt(rows * rows + cols * cols)
        return max(rows, cols) + self.short_gap_weight * min(rows, cols)


@record
class LinkHeuristic(ConsistentHeuristic):
    """The least of going straight to the goal, and of going by way of each group of links.

    No link's tail has an estimate above the link's cost plus its head's, so it is consistent.
    """

    direct: Any  # A `BoxHeuristic` or a `NormHeuristic`.
    groups: LinkGroups
    onward_costs: NDArray[np.float64]  # A lower bound on the cost from each group's box, by a link.

    @classmethod
    def over(cls, direct: Any, groups: LinkGroups) -> "LinkHeuristic":
        heuristic = cls(direct, groups, np.empty(len(groups.boxes)))
        _find_onward_costs(heuristic)
        return heuristic

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.direct.aim_at(state, node)
        _find_onward_costs(self)

    @inline
    def estimate(self, state: int, node: int) -> Any:
        direct, onward_costs = self.direct, self.onward_costs
        least = direct.estimate(state, node)
        for group in range(len(onward_costs)):
            if onward_costs[group] < least:
                distance = direct.distance_to_box(state, self.groups.boxes, group)
                least = min(least, direct.scale * distance + onward_costs[group])
        return least


@kernel(steps=lambda heuristic: len(heuristic.groups.heads) * len(heuristic.onward_costs))
def _find_onward_costs(heuristic: LinkHeuristic) -> None:
    """The Bellman-Ford algorithm. It takes at most one round for each group."""
    groups, onward_costs = heuristic.groups, heuristic.onward_costs
    for group in range(len(onward_costs)):
        onward_costs[group] = math.inf
    has_improved = True
    while has_improved:
        has_improved = False
        for link in range(len(groups.heads)):
            bound = groups.costs[link] + heuristic.estimate(groups.heads[link], 0)
            if bound < onward_costs[groups.group_of[link]]:
                onward_costs[groups.group_of[link]], has_improved = bound, True


def tightest_for(board: Board) -> str:
    """The name of the best heuristic that cannot overestimate."""
    if not board.is_standard:
        return OPEN_GROUND
    return "manhattan" if board.moves == 4 else "octile"


def check_heuristic(name: str, cells: Sequence[Cell]) -> None:
    """Check a caller's name for a heuristic, and that there are goal cells for it."""
    if name not in SHORT_GAP_WEIGHTS:
        raise InputError(
            f"there is no heuristic {brief(name)}; choose from {', '.join(SHORT_GAP_WEIGHTS)}, "
            "or pass a function of a cell"
        )
    if not cells:
        raise InputError(f"the {name} heuristic needs goal cells, and a predicate names none")


def kernel_heuristic(
    goals: Sequence[int], name: str, scale: float, is_whole: bool, links: LinkSet
) -> Any:
    """`scale` times the named distance to the nearest of some packed cells."""
    if links:
        return LinkHeuristic.over(BoxHeuristic.around(goals, name, scale), links.groups)
    if len(goals) == 1 and is_whole:
        return ManhattanHeuristic(int(scale), row_of(goals[0]), col_of(goals[0]))
    if len(goals) == 1 and name == "octile":
        return OctileHeuristic(float(scale), row_of(goals[0]), col_of(goals[0]))
    return BoxHeuristic.around(goals, name, scale)


def python_heuristic(
    cells: Sequence[Cell], name: str, scale: float, links: LinkSet | None = None
) -> Heuristic:
    """The same as a Python function of a caller's cell."""
    if links:
        heuristic = kernel_heuristic(list(map(pack_cell, cells)), name, scale, False, links)
        return lambda cell: float(heuristic.estimate(pack_cell(cell), 0))

    def distance(rows: int, cols: int) -> float:
        if name == "manhattan":
            return rows + cols
        if name == "octile":
            return max(rows, cols) + (DIAGONAL - 1) * min(rows, cols)
        return math.sqrt(rows * rows + cols * cols)

    return lambda cell: (
        scale * min(distance(abs(cell[0] - row), abs(cell[1] - col)) for row, col in cells)
    )
