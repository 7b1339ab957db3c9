"""The named heuristics, and goals in the form that kernels take."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.grid.kernels.goals import EUCLIDEAN, Goals, LoneGoal, LoneOctileGoal
from wayout.grid.kernels.terrain import col_of, row_of, spot_at
from wayout.grid.links import LinkBook
from wayout.grid.moves import DIAGONAL, ROUND_DIAGONAL, Cell
from wayout.search.space import Heuristic

SLANTS = {"manhattan": 1.0, "octile": ROUND_DIAGONAL - 1, "euclidean": EUCLIDEAN}
TIGHTEST = {4: "manhattan", 8: "octile"}

# Each estimate looks at every box, so many goals share a few.
MOST_BOXES = 16

_NO_BOXES = np.zeros(0, np.int64)


def spot_of(cell: Cell) -> Any:
    """A caller's cell as a kernel's spot."""
    return spot_at(cell[0] + 1, cell[1] + 1)


def kernel_goals(
    cells: Sequence[Cell], heuristic: str, scale: float, whole: bool
) -> Goals | LoneGoal:
    """Goals whose estimate is `scale` times the named distance, a whole number if `whole`."""
    if len(cells) == 1:
        row, col = cells[0][0] + 1, cells[0][1] + 1
        if whole:
            return LoneGoal(row, col, int(scale))
        if heuristic == "octile":
            return LoneOctileGoal(row, col, scale)
    return boxed_goals(cells, heuristic, scale)


def boxed_goals(cells: Sequence[Cell], heuristic: str, scale: float) -> Goals:
    """The same, in the one form that suits any goals and any heuristic."""
    if len(cells) == 1:
        row, col = cells[0][0] + 1, cells[0][1] + 1
        spots = np.array([spot_at(row, col)], np.int64)
        return Goals(spots, (row, row, col, col), _NO_BOXES, scale, SLANTS[heuristic])
    spots = np.array(sorted(map(spot_of, cells)), np.int64)
    boxes = [
        (row_of(group).min(), row_of(group).max(), col_of(group).min(), col_of(group).max())
        for group in np.array_split(spots, min(len(spots), MOST_BOXES) if scale else 1)
    ]
    top, bottom, left, right = map(int, boxes[0])
    others = np.array(boxes[1:], np.int64).ravel()
    return Goals(spots, (top, bottom, left, right), others, scale, SLANTS[heuristic])


def distance_to(
    cells: Sequence[Cell], heuristic: str, scale: float, links: LinkBook | None = None
) -> Heuristic:
    """`scale` times the named distance to the nearest of `cells`, as a Python function."""
    if heuristic not in SLANTS:
        raise InputError(
            f"there is no heuristic {brief(heuristic)}; choose from {', '.join(SLANTS)}, "
            "or pass a function of a cell"
        )
    if not cells:
        raise InputError(f"the {heuristic} heuristic needs goal cells, and a predicate names none")
    if links:
        via = links.steering(boxed_goals(cells, heuristic, scale))
        return lambda cell: float(via.estimate(spot_of(cell)))

    def distance(rows: int, cols: int) -> float:
        if heuristic == "manhattan":
            return rows + cols
        if heuristic == "octile":
            return max(rows, cols) + (DIAGONAL - 1) * min(rows, cols)
        return math.sqrt(rows * rows + cols * cols)

    return lambda cell: (
        scale * min(distance(abs(cell[0] - row), abs(cell[1] - col)) for row, col in cells)
    )
