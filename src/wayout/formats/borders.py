"""Detects a maze's outer wall and the gaps in it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import Cell

BY_GAPS = ", ends at the two gaps in the border"  # Appended to a grid's `reading`.

_MIN_WALL_SHARE = 0.6  # The minimum fraction of a border that must be wall.
_MIN_ROUND_WALL_SHARE = 0.85


class Border(NamedTuple):
    """A maze's bounding box, and the centre of each gap in the order top, left, right, bottom."""

    box: tuple[slice, slice]
    gaps: list[Cell]
    outside_in_box: NDArray[np.bool_] | None = (
        None  # A mask of the cells that are inside the box but outside an uneven outer wall.
    )

    def outside(self, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        mask = np.ones(shape, bool)
        mask[self.box] = False if self.outside_in_box is None else self.outside_in_box
        return mask


def runs(mask: Any) -> list[tuple[int, int]]:
    """The half-open index range of each run of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], mask, [False]]))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _sides(array: NDArray[Any]) -> list[NDArray[Any]]:
    """Views that each have one side of the array as their first row."""
    return [array, array.T, array.T[::-1], array[::-1]]


def box_of(is_wall: NDArray[np.bool_]) -> tuple[slice, slice] | None:
    """The bounding box of the largest block of rows and columns with walls, without any caption."""
    rows = max(runs(is_wall.any(axis=1)), key=lambda run: run[1] - run[0], default=None)
    if rows is None:
        return None
    cols = max(runs(is_wall[slice(*rows)].any(axis=0)), key=lambda run: run[1] - run[0])
    return (slice(*rows), slice(*cols)) if min(rows[1] - rows[0], cols[1] - cols[0]) >= 3 else None


def _cell(box: tuple[slice, slice], side: int, depth: int, along: int) -> Cell:
    rows, cols = box
    row = (rows.start + depth, rows.start + along, rows.start + along, rows.stop - 1 - depth)[side]
    return row, (cols.start + along, cols.start + depth, cols.stop - 1 - depth, cols.start + along)[
        side
    ]


def straight_border(is_wall: NDArray[np.bool_]) -> Border | None:
    """The border of a cell maze, if its corners are walls and its sides are mostly wall."""
    box = box_of(is_wall)
    if box is None or is_wall[box].sum() != is_wall.sum():
        return None
    lines = [side[0] for side in _sides(is_wall[box])]
    if (
        not all(line[0] and line[-1] for line in lines)
        or np.concatenate(lines).mean() < _MIN_WALL_SHARE
    ):
        return None
    return Border(
        box,
        [
            _cell(box, side, 0, (first + past) // 2)
            for side, line in enumerate(lines)
            for first, past in runs(~line)
        ],
    )


def drawn_border(is_wall: NDArray[np.bool_]) -> Border | None:
    """The border of a maze in an image, where walls may be thick, uneven or curved."""
    box = box_of(is_wall)
    if box is None or is_wall[box][1:-1, 1:-1].all():  # A solid block is an obstacle.
        return None
    walls = is_wall[box]
    # For each side, the distance inwards to the first wall.
    depths = [np.where(side.any(axis=0), side.argmax(axis=0), len(side)) for side in _sides(walls)]
    tolerance = max(2 * int(np.median(depth)) for depth in depths)
    tolerance += 2 if tolerance else 1
    if (
        tolerance > max(min(walls.shape) // 16, 1)
        or np.mean(np.concatenate(depths) <= tolerance) < _MIN_WALL_SHARE
    ):
        return Border(box, []) if _is_enclosed(walls) else None

    outside_in_box, gaps = np.zeros_like(walls), []
    for side, (view, depth) in enumerate(zip(_sides(outside_in_box), depths, strict=True)):
        view[:tolerance] |= (np.arange(tolerance)[:, None] < depth) & (depth <= tolerance)
        for first, past in runs(depth > tolerance):
            if first > 0 and past < len(depth):
                gaps.append(
                    _cell(box, side, int(max(depth[first - 1], depth[past])), (first + past) // 2)
                )
    return Border(box, gaps, outside_in_box)


def _between(walls: NDArray[np.bool_]) -> Any:
    """A mask of the cells from the first wall to the last in each column."""
    return np.logical_or.accumulate(walls) & np.logical_or.accumulate(walls[::-1])[::-1]


def _is_enclosed(walls: NDArray[np.bool_]) -> bool:
    """Whether nearly all of the drawing's outline is wall, as in a circular maze."""
    inside = _between(walls) | _between(walls.T).T
    padded = np.pad(inside, 1)
    outline = inside & ~(
        padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    )
    has_room = inside.mean() > 0.5 and walls[inside].mean() < 0.7
    return bool(has_room and walls[outline].mean() >= _MIN_ROUND_WALL_SHARE)
