"""Divides a picture's greys into wall and floor, and finds where that division is in doubt."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.formats.images.regions import Mask, Regions, ranges, row_runs
from wayout.grid.moves import Cell

# These are shares of the contrast between ink and paper.
_CLEAR = 0.06  # Floor that is within this of the paper is clear.
_FAINT = 0.09  # A line that is darker than the paper by this may be a wall.
_FAINT_IN_NOISE = 0.24  # The same for a short line in a noisy picture, to allow for JPEG ringing.
_SOLID = 0.3  # A wall that is within this of the ink cannot be a blurred passage.

_MAX_LETTER = 150  # In pixels.
_MAX_RINGING = 32  # The length of a short line, in pixels.


class Tones(NamedTuple):
    """A picture's greys, inverted if need be so that the walls are dark.

    Attributes:
        grey: Each pixel's grey. Marks and other coloured floor have the paper's.
        ink: The darkest grey.
        paper: The median grey of the floor.
        threshold: The darkest grey that is floor.
    """

    grey: NDArray[np.uint8]
    ink: int
    paper: int
    threshold: int

    def below_paper(self, share: float) -> int:
        return max(round(self.paper - share * (self.paper - self.ink)), self.threshold)

    @property
    def clear(self) -> int:
        """The darkest grey that is certainly floor."""
        return self.below_paper(_CLEAR)

    @property
    def solid(self) -> int:
        """The darkest grey that might be floor."""
        return min(round(self.ink + _SOLID * (self.paper - self.ink)), self.threshold)


def faint_walls(tones: Tones, ignored: Mask) -> Mask | None:
    """The pixels of lines that are lighter than the threshold but may be walls, if there are any.

    Such a line is a valley: a scan across it goes from clear floor to clear floor and meets no
    wall. The grey fringe of a real wall is not, except for the width of that fringe.
    """
    is_wall, is_shaded = tones.grey < tones.threshold, tones.grey < tones.clear
    if not (is_shaded & ~is_wall & ~ignored).any():
        return None
    is_noisy = _is_noisy(tones)
    found = _faint_columns(tones, is_noisy, ignored)
    found |= _faint_columns(tones._replace(grey=tones.grey.T), is_noisy, ignored.T).T
    if not found.any():
        return None
    # A small figure that touches no wall is a letter or a speck.
    figures = Regions(is_shaded, diagonal=True).pixels(min(_MAX_LETTER, found.size / 200))
    is_large = np.zeros_like(found)
    is_large[tuple(np.concatenate(figures).T)] = True
    return found & is_large if (found & is_large).any() else None


def _faint_columns(tones: Tones, is_noisy: bool, ignored: Mask) -> Mask:
    """The vertical faint lines: those that join two walls, or are longer than a fringe is wide."""
    (height, width), faint = tones.grey.shape, tones.below_paper(_FAINT)
    grey = np.full((height, width + 1), 255, np.uint8)
    grey[:, :-1] = tones.grey
    found = np.zeros((height, width), bool)
    firsts, pasts = row_runs(grey[:, :-1] < tones.clear)
    darkest = np.minimum.reduceat(grey.ravel(), np.column_stack([firsts, pasts]).ravel())[::2]
    is_valley = (darkest >= tones.threshold) & (darkest < faint)
    rows, cols = divmod(ranges(firsts[is_valley], pasts[is_valley]), width + 1)
    kept = (grey[rows, cols] < (faint + tones.clear) / 2) & ~ignored[rows, cols]
    if not kept.any():
        return found

    # Measure the fringe where a scan enters a wall.
    walled = firsts[darkest < tones.threshold]
    walled = walled[:: len(walled) // 1000 + 1]
    ahead = grey.ravel().take(walled[:, None] + np.arange(16), mode="clip") < tones.threshold
    fringe = np.median(ahead.argmax(axis=1)) if len(walled) else 0

    places = np.sort(cols[kept] * (height + 1) + rows[kept])
    breaks = np.flatnonzero(np.diff(places) > 1)
    cols, tops = divmod(places[np.append(0, breaks + 1)], height + 1)
    lengths = np.diff(np.append(breaks, len(places) - 1), prepend=-1)
    joins_walls = (grey[np.maximum(tops - 1, 0), cols] < tones.threshold) & (
        grey[np.minimum(tops + lengths, height - 1), cols] < tones.threshold
    )
    is_line = joins_walls | (lengths >= 4 + 2 * fringe)
    cols, rows = divmod(places, height + 1)
    if is_noisy:
        darkest = np.minimum.reduceat(grey[rows, cols], lengths.cumsum() - lengths)
        is_line &= (darkest < tones.below_paper(_FAINT_IN_NOISE)) | (lengths > _MAX_RINGING)
    found[rows, cols] = np.repeat(is_line, lengths)
    return found


def threshold_above(tones: Tones, faint: Mask) -> int:
    """A threshold that makes walls of faint lines, with as little of the floor as may be."""
    lightest = int(np.quantile(tones.grey[faint], 0.98))
    return min(lightest + 1 + (tones.paper - lightest) // 8, tones.paper)


def _is_noisy(tones: Tones) -> bool:
    """Whether the floor is speckled, as by JPEG: many of its shaded pixels are local minima."""
    step = len(tones.grey) // 300 + 1
    above, row, below = (tones.grey[top : len(tones.grey) - 2 + top : step] for top in range(3))
    middle = row[:, 1:-1]
    around = np.minimum(np.minimum(above, below)[:, 1:-1], np.minimum(row[:, :-2], row[:, 2:]))
    is_shaded = (middle >= tones.threshold) & (middle < tones.paper)
    return bool((is_shaded & (middle < around)).sum() > 0.02 * is_shaded.sum())


def joining_threshold(tones: Tones, is_wall: Mask, outside: Mask, ends: list[Cell]) -> int | None:
    """If the floor is in pieces that a darker threshold would join, the lightest such threshold.

    The pieces that matter are those of `ends`, the start and then the goals, if they are known.
    """

    def is_connected(threshold: int, share: float = 0.98) -> bool:
        floor = Regions((tones.grey >= threshold) & ~outside)
        if len(ends) > 1:
            return floor.label_at(*ends[0]) in {floor.label_at(*end) for end in ends[1:]}
        return bool(floor.sizes.max(initial=0) >= share * floor.sizes.sum())

    if (
        not (is_wall & (tones.grey >= tones.solid) & ~outside).any()
        or is_connected(tones.threshold, 0.9)
        or not is_connected(tones.solid)
    ):
        return None
    darker = range(tones.threshold - 1, tones.solid - 1, -1)
    return darker[bisect_left(darker, True, hi=len(darker) - 1, key=is_connected)]
