"""Where a search is heading: its goal test and its heuristic.

Each kind of goal has `includes(spot)`, and `estimate(spot)`: a lower bound on the cost from there.
"""

import math
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import Terrain, col_of, row_of, spot_at
from wayout.grid.moves import COL_STEP, ROUND_DIAGONAL, ROW_STEP

T = TypeVar("T")

Box = tuple[int, int, int, int]  # Top, bottom, left and right, all inclusive.

EUCLIDEAN = -1.0  # A `slant` that stands for the straight line.


class _UsualAnswers:
    """What else a search asks of its goals. These are constants, which the compiler folds."""

    @inline
    def is_too_far(self, cost: float) -> bool:
        """Whether a way of this cost is to be left out."""
        return False

    @inline
    def is_consistent(self) -> bool:
        """Whether a settled cell's cost is final."""
        return True

    @inline
    def foresee(self, spot: int) -> None:
        """A hint that estimates near this spot will soon be wanted."""


def with_usual_answers(record: type[T]) -> type[T]:
    """Give a kind of goal those that it lacks. A `NamedTuple` cannot inherit them."""
    for name, answer in vars(_UsualAnswers).items():
        if not name.startswith("_") and not hasattr(record, name):
            setattr(record, name, answer)
    return record


@with_usual_answers
class Goals(NamedTuple):
    """The goals, and the boxes round them by which A* steers. A lone goal is a box of one cell.

    The estimate is `scale` times the distance to the nearest box, where distance is the longer of
    the two gaps plus `slant` times the shorter: 1 gives Manhattan and √2 - 1 octile distance.
    """

    spots: NDArray[Any]  # Sorted.
    first_box: Box  # Apart from the others, so that it stays in registers.
    other_boxes: NDArray[Any]  # Four items each.
    scale: float
    slant: float

    @inline
    def moved_to(self, goal: NDArray[Any]) -> "Goals":
        row, col = row_of(goal[0]), col_of(goal[0])
        return Goals(goal, (row, row, col, col), self.other_boxes, self.scale, self.slant)

    @inline
    def includes(self, spot: int) -> Any:
        low, high = 0, len(self.spots) - 1
        while low < high:
            middle = unsigned((low + high) >> 1)
            if self.spots[middle] < spot:
                low = middle + 1
            else:
                high = middle
        return self.spots[unsigned(low)] == spot

    @inline
    def estimate(self, spot: int) -> float:
        distance: float = self.distance(spot, self.first_box)
        boxes, at = self.other_boxes, 0
        while at < len(boxes):
            box = (boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3])
            distance = min(distance, self.distance(spot, box))
            at += 4
        return self.scale * distance

    @inline
    def steps_along(self, spot: int, direction: int, most: int) -> int:
        """How far in a straight direction the first goal is, or 0 if none is within `most`."""
        steps = 0
        for goal in self.spots:
            rows, cols = row_of(goal) - row_of(spot), col_of(goal) - col_of(spot)
            steps = _steps_along(rows, cols, direction, steps or most) or steps
        return steps

    @inline
    def distance(self, spot: int, box: Box) -> Any:
        row, col = row_of(spot), col_of(spot)
        rows = max(box[0] - row, row - box[1], 0)
        cols = max(box[2] - col, col - box[3], 0)
        if self.slant == EUCLIDEAN:
            return math.sqrt(rows * rows + cols * cols)
        return max(rows, cols) + self.slant * min(rows, cols)


@with_usual_answers
class LoneGoal(NamedTuple):
    """The commonest `Goals`, one cell on a 4-way grid, in fewer instructions and with no floats."""

    row: int
    col: int
    scale: float

    @inline
    def moved_to(self, goal: NDArray[Any]) -> "LoneGoal":
        return LoneGoal(row_of(goal[0]), col_of(goal[0]), self.scale)

    @inline
    def includes(self, spot: int) -> Any:
        return spot == spot_at(self.row, self.col)

    @inline
    def estimate(self, spot: int) -> Any:
        return self.scale * (abs(row_of(spot) - self.row) + abs(col_of(spot) - self.col))


class LoneOctileGoal(LoneGoal):
    """One cell on an 8-way grid."""

    __slots__ = ()

    @inline
    def moved_to(self, goal: NDArray[Any]) -> "LoneOctileGoal":
        return LoneOctileGoal(row_of(goal[0]), col_of(goal[0]), self.scale)

    @inline
    def estimate(self, spot: int) -> Any:
        rows, cols = abs(row_of(spot) - self.row), abs(col_of(spot) - self.col)
        return self.scale * (max(rows, cols) + (ROUND_DIAGONAL - 1) * min(rows, cols))

    @inline
    def steps_along(self, spot: int, direction: int, most: int) -> int:
        return _steps_along(self.row - row_of(spot), self.col - col_of(spot), direction, most)


@inline
def _steps_along(rows: int, cols: int, direction: int, most: int) -> int:
    if rows != 0 and cols != 0:
        return 0
    steps = rows * ROW_STEP[direction] + cols * COL_STEP[direction]
    return steps if 0 < steps <= most else 0


@with_usual_answers
class Horizon(NamedTuple):
    """No goal at all: the search spreads as far as `max_cost` allows."""

    max_cost: float

    @inline
    def includes(self, spot: int) -> Any:
        return False

    @inline
    def is_too_far(self, cost: float) -> bool:
        return cost > self.max_cost

    @inline
    def estimate(self, spot: int) -> Any:
        return 0


@kernel
def nearest_to_goals(
    terrain: Terrain, scratch: Scratch, goals: NDArray[Any], spots: NDArray[Any], nearest: int
) -> int:
    """Of `nearest` and `spots`, the closest to a goal in a straight line, then the cheapest."""
    least = _squared_distance(nearest, goals)
    for spot in spots:
        distance = _squared_distance(spot, goals)
        if distance < least or (
            distance == least
            and scratch.cost_to[terrain.cell_at(spot)] < scratch.cost_to[terrain.cell_at(nearest)]
        ):
            nearest, least = spot, distance
    return nearest


@inline
def _squared_distance(spot: int, goals: NDArray[Any]) -> int:
    least = 0x7FFF_FFFF_FFFF_FFFF
    for goal in goals:
        rows, cols = row_of(spot) - row_of(goal), col_of(spot) - col_of(goal)
        least = min(least, rows * rows + cols * cols)
    return least
