"""Decides which pixels of a picture are wall, and asks where two readings are possible."""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.borders import Border, drawn_border
from wayout.formats.builder import Options, choice
from wayout.formats.images import grid_lines
from wayout.formats.images.marks import MIN_CHROMA, MIN_PASTEL_CHROMA
from wayout.formats.images.regions import Mask, dilated, row_runs
from wayout.formats.images.tones import Tones, faint_walls, threshold_above

# Slightly lighter than mid-grey, so that a thin line blurred over two pixels is still a wall.
_THRESHOLD = 0.56
_MIN_CONTRAST = 40
_BLACK = 100  # Greys below this are black.
_MAX_GRAIN = 12  # The range of greys in blank paper.


class Walls(NamedTuple):
    """A picture's tones, whether its walls are "dark" or "light", and what was done to it."""

    tones: Tones
    shade: str
    note: str = ""

    def option_for(self, threshold: int) -> str:
        """The option that sets `tones.threshold`."""
        return f"--threshold {threshold if self.shade == 'dark' else 256 - threshold}"


def walls_in(
    source: Source,
    options: Options,
    grey: NDArray[np.uint8],
    chroma: NDArray[np.uint8],
    marks: Mask,
) -> Walls:
    """Read the walls of a picture. The pixels in `marks` are floor."""
    shade, lines = (
        choice(options, "wall", "dark", "light"),
        choice(options, "grid_lines", "wall", "free"),
    )
    counted, uncoloured = ~marks, ~marks & (chroma < MIN_CHROMA)
    greys = _histogram(grey, uncoloured)
    # If the image has black walls, coloured areas are floor. Otherwise they may be the walls.
    has_black = (
        np.ptp(_range(greys)) >= 2 * _MIN_CONTRAST and greys[:_BLACK].sum() > 0.02 * greys.sum()
    )
    if has_black and not _has_coloured_walls(grey, chroma, counted):
        counted = uncoloured
    elif not np.array_equal(counted, uncoloured):
        greys = _histogram(grey, counted)
    threshold = _threshold(source, options, grey, greys)
    shade = shade or _shade(
        source, counted & (grey < threshold), counted & (grey >= threshold), marks
    )
    if shade == "light":
        grey, greys, threshold = ~grey, greys[::-1], 256 - threshold
    floor = greys[threshold:].cumsum()
    paper = threshold + int(np.searchsorted(floor, floor[-1] / 2)) if floor.any() else 255
    if not counted.all():
        grey = np.where(counted, grey, np.uint8(paper))
    tones, note = Tones(grey, min(_range(greys)[0], paper), paper, threshold), ""

    ignored = np.zeros_like(marks)
    ruling = grid_lines.ruling_of(tones, ~counted)
    if closed := grid_lines.close_seams(tones):
        tones, note = closed, ", grid lines between walls are wall"
    if ruling:
        ignored = ruling.mask(grey.shape)
        erased, blocked = grid_lines.erase(tones, ruling, ~counted)
        if lines == "free":
            tones, note = erased, ", grid lines are free"
        elif lines == "wall":
            is_line = (erased.grey > tones.grey) & (tones.grey < tones.clear)
            tones = tones._replace(grey=np.where(is_line, np.uint8(tones.ink), tones.grey))
            note = ", grid lines are wall"
        elif blocked > 0.05:
            raise source.error(
                f"lines part all its floor into cells of about {ruling.side} pixels; pass "
                "--grid-lines free if a path may cross them, or --grid-lines wall if not"
            )
    walls = Walls(tones, shade, note)
    if not ("wall" in options or ruling) and _are_buried(marks, tones):
        raise _which_shade(source, "its marks lie in what would be the walls")
    if "threshold" not in options and greys[threshold : tones.clear].any():
        _refuse_faint_walls(source, walls, chroma, ignored, ~counted)
    return walls


def _has_coloured_walls(grey: NDArray[np.uint8], chroma: NDArray[np.uint8], unmarked: Mask) -> bool:
    """Whether the black is only a frame round dark colours, or is such a colour dulled by JPEG."""
    middle = tuple(slice(length // 4, length - length // 4) for length in grey.shape)
    dark = chroma[middle][(grey[middle] < 128) & unmarked[middle]]
    black = dark[dark < MIN_CHROMA]
    if len(dark) > 50 * len(black):
        return bool(len(dark) > 0.05 * grey[middle].size)
    return len(dark) > len(black) and bool(np.median(black) > 0.6 * MIN_CHROMA)


def _histogram(grey: NDArray[np.uint8], mask: Mask) -> NDArray[np.int64]:
    from PIL import Image

    where = None if mask.all() else Image.fromarray(mask.view(np.uint8))
    return np.array(Image.fromarray(grey).histogram(where))


def _range(greys: NDArray[np.int64]) -> tuple[int, int]:
    present = np.flatnonzero(greys).tolist() or [255]
    return present[0], present[-1]


def _threshold(
    source: Source, options: Options, grey: NDArray[np.uint8], greys: NDArray[np.int64]
) -> int:
    """The darkest grey that counts as light."""
    if "threshold" in options:
        given = options["threshold"]
        if not (isinstance(given, Real) and 0 <= float(given) <= 255):
            raise InputError(f"threshold must be a grey from 0 to 255, not {brief(given)}")
        return math.ceil(float(given))
    darkest, lightest = _range(greys)
    contrast = lightest - darkest
    threshold = math.ceil(darkest + _THRESHOLD * contrast)
    if contrast >= _MIN_CONTRAST:
        return threshold
    if contrast == 0 or (darkest >= 128 and contrast < _MAX_GRAIN):
        return 128
    is_mask = darkest < 128 and np.count_nonzero(greys) == 2
    if is_mask or (contrast >= _MAX_GRAIN and drawn_border(grey < threshold)):
        return threshold
    raise source.error(
        f"its greys only run from {darkest} to {lightest}; pass --threshold with the darkest grey "
        f"that is floor, such as --threshold {darkest + 1 if contrast < _MAX_GRAIN else threshold}"
    )


def _shade(source: Source, dark: Mask, light: Mask, marks: Mask) -> str:
    """The walls are light if the light pixels form a border with two gaps and the dark do not."""

    def has_two_gaps(border: Border | None) -> bool:
        return border is not None and len(border.gaps) == 2

    is_sparse = np.count_nonzero(light) < 0.7 * light.size
    by_light = drawn_border(light) if is_sparse else None
    if not has_two_gaps(by_light):
        return "dark"
    by_dark = drawn_border(dark)
    if has_two_gaps(by_dark) or (marks.any() and by_dark and not by_dark.gaps):
        return "dark"
    if not marks.any():
        return "light"
    # A marked maze needs no gaps, so they prove less, and nothing if they are in a small part.
    if by_light and 2 * light[by_light.box].size > light.size:
        raise _which_shade(source, "its light pixels form a border with two gaps")
    return "dark"


def _which_shade(source: Source, reason: str) -> InputError:
    return source.error(f"{reason}; pass --wall light if the walls are light, or else --wall dark")


def _are_buried(marks: Mask, tones: Tones) -> bool:
    """Whether the marks have only wall around them, or the floor is thin lines beside them."""
    if not marks.any():
        return False
    is_floor = (tones.grey >= tones.threshold) & ~marks
    around = is_floor[dilated(marks, 2) & ~marks]
    if np.count_nonzero(around) < 0.05 * len(around):
        return True
    if not 0 < np.count_nonzero(is_floor) < 0.35 * is_floor.size:
        return False
    floor, mark = (np.median(np.diff(row_runs(mask), axis=0)) for mask in (is_floor, marks))
    return bool(mark > 3 * floor)


def _refuse_faint_walls(
    source: Source, walls: Walls, chroma: NDArray[np.uint8], ignored: Mask, painted: Mask
) -> None:
    tones = walls.tones
    # Among grey walls, a tint is painted floor, and so is the halo that JPEG gives it.
    is_tinted = chroma >= MIN_PASTEL_CHROMA
    if is_tinted.any():
        is_wall = tones.grey[::3, ::3] < tones.threshold
        has_tinted_walls = 2 * np.count_nonzero(is_wall & is_tinted[::3, ::3]) > is_wall.sum()
        ignored = ignored | dilated(painted if has_tinted_walls else painted | is_tinted, 3)
    faint = faint_walls(tones, ignored)
    if faint is None:
        return
    levels = tones.below_paper(0.15), tones.threshold
    if border := next(filter(None, (drawn_border(tones.grey < level) for level in levels)), None):
        faint &= ~border.outside(faint.shape)  # A caption is no wall.
    if faint.any():
        row, col = np.argwhere(faint)[np.count_nonzero(faint) // 2].tolist()
        raise source.error(
            f"its walls depend on the threshold, as there are faint lines, such as at {row, col}; "
            f"pass {walls.option_for(threshold_above(tones, faint))} if they are walls, "
            f"or {walls.option_for(tones.threshold)} if they are floor"
        )
