"""Finds the lattice of cells that the lines of an SVG maze lie on."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.images.regions import Mask
from wayout.formats.images.svg_drawing import CURE, Drawing, Paint, hue_of, span

_MAX_SIDE = 10_000
MAX_COLOURS = 4  # Walls of more colours than this are a decoration, and all of them are walls.
MIN_BORDER = 0.6
_MIN_LINES_USED = 0.7  # If fewer of a lattice's lines are used, it fits the strokes by chance.


class Lattice(NamedTuple):
    """The first post, a cell's size and the number of cells, each as (x, y), and the lines."""

    origin: NDArray[np.float64]
    pitch: NDArray[np.float64]
    counts: NDArray[np.intp]
    lines: list[Paint]

    def place(self, boxes: Any) -> NDArray[np.float64]:
        """The corners of boxes, measured in cells."""
        return np.asarray((np.reshape(boxes, (-1, 2, 2)) - self.origin) / self.pitch)

    def draw(self, posts: Mask, lines: list[Paint]) -> Mask:
        """Draw lines on a mask that has a row and a column for each post and for each cell."""
        corners = np.rint(self.place([line.box for line in lines])).clip(0, self.counts)
        for (left, top), (right, bottom) in (2 * corners.astype(int)).tolist():
            posts[top : bottom + 1, left : right + 1] = True
        return posts

    def blank(self) -> Mask:
        return np.zeros(2 * self.counts[::-1] + 1, bool)


def _readings(drawing: Drawing) -> Iterator[list[Paint]]:
    """The sets of lines that may be the walls: all, and then fewer colours."""
    if not drawing.lines:
        return
    boxes = np.array([line.box for line in drawing.lines])
    side = (boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)).max()
    marks = [
        area.order
        for area in drawing.areas
        if hue_of(area.colour) is not None and span(area) < side / 3
    ]
    marks = marks if len(marks) <= MAX_COLOURS else []  # A mark's outline is no wall.
    lines = [line for line in drawing.lines if line.order not in marks]
    colours = [
        colour for colour, _ in Counter(line.colour for line in lines).most_common(MAX_COLOURS)
    ]
    choices = [lines]
    if len(colours) > 1:
        choices += [[line for line in lines if line.colour != colour] for colour in colours[::-1]]
        choices += [[line for line in lines if line.colour == colour] for colour in colours]
    for choice in filter(None, choices):
        # A frame round the page touches no wall.
        boxes = np.array([line.box for line in choice]) * (-1, -1, 1, 1)
        is_outermost = (boxes >= boxes.max(axis=0) - choice[0].width).any(axis=1)
        if is_outermost.sum() == 4 < len(choice):
            yield [
                line for line, is_frame in zip(choice, is_outermost, strict=True) if not is_frame
            ]
        yield choice


def find_lattice(source: Source, options: Options, drawing: Drawing) -> Lattice:
    for lines in _readings(drawing):
        if lattice := _fit(lines):
            # Allow for a lattice that a solution makes twice as fine.
            check_size(source, options, *((lattice.counts[::-1] + 1) // 2).tolist())
            lattice = _without_solution(lattice)
            check_size(source, options, *lattice.counts[::-1].tolist())
            if _is_maze(lattice):
                return lattice
    raise source.error(
        f"this SVG is no maze of straight lines on a square grid, inside an outer wall; {CURE}"
    )


def _fit(lines: list[Paint]) -> Lattice | None:
    """The coarsest lattice that reaches the outermost lines and has all the lines on it."""
    corners = np.array([line.box for line in lines]).reshape(-1, 2, 2)
    is_across = np.ptp(corners, axis=1).argmin(axis=1)  # 0 for a line of constant x.
    if len(set(is_across.tolist())) < 2:
        return None
    origin, end = np.array(
        [np.sort(corners[is_across == axis, 0, axis])[[0, -1]] for axis in (0, 1)]
    ).T
    extent, width = end - origin, float(np.median([line.width for line in lines]))
    if extent.min() <= width:
        return None
    # An arrow outside the maze is no wall, unless it continues the outer wall.
    inside = (corners - origin).clip(0, extent)
    is_at_corner = (np.minimum(inside, extent - inside) <= width).all(axis=(1, 2))
    is_clipped = (inside != corners - origin).any(axis=(1, 2))
    is_wall = (np.ptp(inside, axis=1).max(axis=1) > width) | is_at_corner | ~is_clipped
    corners, lines = corners[is_wall], list(compress(lines, is_wall))
    places = [
        np.unique((corners[..., axis] - origin[axis]).clip(0, extent[axis]).round(6))
        for axis in (0, 1)
    ]

    def fits(axis: int, count: int) -> bool:
        pitch = extent[axis] / count
        tolerance = min(0.25, 0.03 + width / pitch)
        return all(
            (abs(cells - np.rint(cells)) <= tolerance).all()
            for cells in (
                places[axis][:: len(places[axis]) // 16 + 1] / pitch,
                places[axis] / pitch,
            )
        )

    counts = np.array(
        [
            next((n for n in range(1, min(2 * len(places[axis]), _MAX_SIDE)) if fits(axis, n)), 0)
            for axis in (0, 1)
        ]
    )
    # Where few lines show a cell's size along one axis, cells are square.
    coarse, fine = np.argsort(counts / extent).tolist()
    square = round(extent[coarse] * counts[fine] / extent[fine])
    if counts[coarse] < 3 and 0 < square < _MAX_SIDE and fits(coarse, square):
        counts[coarse] = square
    return Lattice(origin, extent / counts, counts, lines) if counts.all() else None


def _without_solution(lattice: Lattice) -> Lattice:
    """Drop a solution: lines through the middles of the cells that all the other lines make.

    It differs from the walls in colour, or touches none of them.
    """
    places = np.rint(lattice.place([line.box for line in lattice.lines])).clip(0, lattice.counts)
    is_odd = places % 2 == 1
    is_route = (is_odd.all(axis=1) & (places[:, 0] == places[:, 1])).any(axis=1)
    is_inner = np.asarray(((places[:, 1] > 0) & (places[:, 0] < lattice.counts)).all(axis=1))
    if (lattice.counts % 2).any() or is_odd[~is_route].any() or not is_inner[~is_route].any():
        return lattice
    route, walls = (
        [line for line, is_it in zip(lattice.lines, mask, strict=True) if is_it]
        for mask in (is_route, ~is_route)
    )
    if {line.colour for line in route} & {line.colour for line in walls} and (
        lattice.draw(lattice.blank(), route) & lattice.draw(lattice.blank(), walls)
    ).any():
        return lattice
    return Lattice(lattice.origin, 2 * lattice.pitch, lattice.counts // 2, walls)


def _is_maze(lattice: Lattice) -> bool:
    places = np.rint(lattice.place([line.box for line in lattice.lines]))
    used = max(len(np.unique(places[..., axis])) / (lattice.counts[axis] + 1) for axis in (0, 1))
    if (places < 0).any() or (places > lattice.counts).any() or used < _MIN_LINES_USED:
        return False
    walls = lattice.draw(lattice.blank(), lattice.lines)
    return border_edges(walls).mean() >= MIN_BORDER and bool(inner_edges(walls).any())


def border_edges(walls: Mask) -> Mask:
    return np.concatenate([walls[[0, -1], 1::2].ravel(), walls[1::2, [0, -1]].ravel()])


def inner_edges(walls: Mask) -> Mask:
    return np.concatenate([walls[2:-1:2, 1::2].ravel(), walls[1::2, 2:-1:2].ravel()])
