"""Finds the lines that are ruled between the cells of a picture, and takes them out."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from wayout.formats.borders import box_of, runs
from wayout.formats.images.regions import Mask
from wayout.formats.images.tones import Tones

_MIN_CELL = 4
_AXES_SHARE = 0.03  # How much of each side may be a plot's frame and ticks.


class GridLines(NamedTuple):
    """The half-open ranges of the rows and of the columns that lines take, and a cell's side."""

    rows: list[tuple[int, int]]
    cols: list[tuple[int, int]]
    side: int

    def mask(self, shape: tuple[int, ...]) -> Mask:
        """The lines, including those that continue the lattice by one cell at each end."""
        mask = np.zeros(shape, bool)
        for view, lines in ((mask, self.rows), (mask.T, self.cols)):
            view[: max(lines[0][0] - self.side + 1, 0)] = True
            view[lines[-1][1] + self.side - 1 :] = True
            for first, past in lines:
                view[first - 1 : past + 1] = True
        return mask


def _lattice(cells: Mask, box: tuple[slice, slice], thinness: int = 3) -> GridLines | None:
    """The thin, unbroken lines that part a mask into cells of one size, if there are such.

    A cell is about `thinness` lines wide at least. A maze has no such lines, since every wall
    across it has an opening.
    """
    inside = cells[box]
    for share in (0, _AXES_SHARE):
        top, left = (int(share * length) for length in inside.shape)
        rows, height = _lines(inside[:, left : -left or None].any(axis=1), box[0].start, thinness)
        if not rows:
            continue
        cols, width = _lines(inside[top : -top or None].any(axis=0), box[1].start, thinness)
        if cols and len(rows) + len(cols) > 2 and max(height, width) <= 2 * min(height, width):
            return GridLines(rows, cols, min(height, width))
    return None


def _lines(has_cells: Any, offset: int, thinness: int) -> tuple[list[tuple[int, int]], int]:
    bands = runs(has_cells)
    lengths = [past - first for first, past in bands]
    side = sorted(lengths)[len(lengths) // 2] if bands else 0
    if side < _MIN_CELL or sum(abs(n - side) <= 1 + side / 5 for n in lengths) < 0.6 * len(bands):
        return [], side
    gaps = [(past + offset, first + offset) for (_, past), (first, _) in pairwise(bands)]
    return [(first, past) for first, past in gaps if thinness * (past - first - 1) < side], side


def close_seams(tones: Tones) -> Tones | None:
    """Fill the light lines between wall cells, if any, through which a path would leak."""
    is_wall = tones.grey < tones.threshold
    rows, cols = (np.flatnonzero(is_wall.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return None
    box = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
    # A line that is blurred or grey may be lighter than the walls without being floor throughout.
    lattice = _lattice(tones.grey < tones.solid, box, 5) or _lattice(is_wall, box, 5)
    if lattice is None:
        return None
    centres = ([past + lattice.side // 2 for _, past in lines] for lines in lattice[:2])
    blocks = is_wall.take(next(centres), 0, mode="clip").take(next(centres), 1, mode="clip")
    if blocks.all() or not blocks.any():  # These are shelves or city blocks, with aisles between.
        return None
    grey = tones.grey.copy()
    for view, lines in ((grey, lattice.rows), (grey.T, lattice.cols)):
        for first, past in lines:
            before, after = view[_beside(first, past, len(view))] < tones.threshold
            # Walls that touch only at a corner also shut the crossing there.
            reach = past - first + 2
            is_seam = before & after
            for one, other in ((before, after), (after, before)):
                corners = one[:-reach] & ~other[:-reach] & other[reach:] & ~one[reach:]
                is_seam |= np.convolve(corners, np.ones(reach + 1, bool))
            line = view[max(first - 1, 0) : past + 1]
            line[is_seam & (line >= tones.threshold)] = tones.ink
    return None if np.array_equal(grey, tones.grey) else tones._replace(grey=grey)


def _beside(first: int, past: int, length: int) -> list[int]:
    """The rows on each side of a line, beyond its anti-aliasing."""
    return [max(first - 2, 0), min(past + 1, length - 1)]


def ruling_of(tones: Tones, is_coloured: Mask) -> GridLines | None:
    """The lines, darker than the floor, that part the floor into cells."""
    for level in dict.fromkeys((tones.clear, tones.below_paper(0.15), tones.threshold)):
        is_floor = tones.grey >= level
        box = box_of(~is_floor)
        # A mark may fill a cell, or be drawn over the lines.
        if box and (lattice := _lattice(is_floor, box) or _lattice(is_floor & ~is_coloured, box)):
            return lattice
    return None


def erase(tones: Tones, lattice: GridLines, is_coloured: Mask) -> tuple[Tones, float]:
    """Erase the lines where both sides are floor. Also return the share of those that was wall.

    A stretch with clearly more ink than the rest is a wall that is drawn on the line, and stays.
    """
    grey, pad = tones.grey.copy(), 1 + lattice.side // 8
    erased = blocked = 0
    for view, coloured, lines in (
        (grey, is_coloured, lattice.rows),
        (grey.T, is_coloured.T, lattice.cols),
    ):
        strips = []
        for first, past in lines:
            strip = view[max(first - pad - 1, 0) : past + pad + 1]
            sides = np.minimum(strip[0], strip[-1])
            ink = np.maximum(sides.astype(int) - strip, 0).sum(axis=0)
            is_line = (strip.min(axis=0) < tones.clear) | coloured[first:past].any(axis=0)
            if len(between := np.flatnonzero(is_line & (sides >= tones.threshold))):
                # The least ink in a stretch of a third of a cell, since one edge may be open.
                least = np.quantile(ink[between], min(lattice.side / 3 / len(between), 0.5))
                strips.append((strip, between, ink[between], least))
        usual = np.median([least for *_, least in strips] or [0])
        for strip, between, ink, least in strips:
            # Rounding makes some lines twice as thick as others.
            line = between[ink <= 1.4 * np.clip(least, usual, 2 * usual) + 40]
            erased += len(line)
            blocked += int((strip[:, line].min(axis=0) < tones.threshold).sum())
            strip[:, line] = tones.paper
    return tones._replace(grey=grey), blocked / max(erased, 1)
