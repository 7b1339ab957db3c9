"""Finds the coloured marks in a picture of a maze, and which of them are the ends."""

import colorsys
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.images.regions import Indices, Mask, Regions, dilated
from wayout.grid.moves import Cell

MIN_CHROMA = 70  # The least difference between the channels of a coloured pixel.
MIN_PASTEL_CHROMA = 30
PRIMARIES = frozenset(("red", "green", "blue"))

_MAX_MARK_PIXELS = 300_000
_MAX_SPECK, _VIVID_CHROMA = 12, 100  # A blob that is this small is a mark only if it is vivid.
# The hue, in degrees, up to which each name applies. The rest of the circle is red again.
_NAMES = {"red": 20, "orange": 42, "yellow": 75, "green": 170, "cyan": 190, "blue": 265}
_NAMES["purple"] = 335
_BIN = 2  # The degrees of hue in a bin of the histogram.
_SPREAD = 20  # How far noise may move the hue of a mark's pixels.
_MAX_NAMING_ERROR = 35


class Mark(NamedTuple):
    """The blobs of one colour: their hue in degrees, their centres, and a mask of their pixels."""

    hue: float
    cells: list[Cell]
    mask: Mask | bool = False


def chroma_of(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    red, green, blue = rgb.transpose(2, 0, 1)
    strongest = np.maximum(np.maximum(red, green), blue)
    return np.asarray(strongest - np.minimum(np.minimum(red, green), blue))


def colour_name(hue: float) -> str:
    return next((name for name, limit in _NAMES.items() if hue < limit), "red")


def marks_in(rgb: NDArray[np.uint8], is_coloured: Mask) -> dict[str, Mark]:
    """The marks, by the name of their colour."""
    if not is_coloured.any():
        return {}
    red, green, blue = (channel[is_coloured] >> 3 for channel in rgb.transpose(2, 0, 1))
    bins = _hue_bins()[(red.astype(np.uint16) << 5 | green) << 5 | blue]
    counts = np.bincount(bins, minlength=360 // _BIN)
    # Name pixels by the nearest peak of the histogram, so that noise cannot give a mark two names.
    hues = np.arange(0, 360, _BIN)
    apart = _angle(hues[:, None], hues)
    peaks = np.flatnonzero((counts > 0) & (counts == (counts * (apart <= _SPREAD)).max(axis=1)))
    names = np.array([colour_name(hue) for hue in hues[peaks]])[apart[peaks].argmin(axis=0)]

    marks, sizes = {}, {}
    for name in _NAMES:
        named = counts * (names == name)
        if not 0 < named.sum() <= min(_MAX_MARK_PIXELS, max(is_coloured.size // 4, 1)):
            continue
        mask = np.zeros_like(is_coloured)
        mask[is_coloured] = (names == name)[bins]
        regions = Regions(mask, diagonal=True)
        blobs = regions.pixels(regions.sizes.max() / 4)
        largest = max(blobs, key=len)
        is_vivid = np.ptp(rgb[tuple(largest.T)], axis=1).max() >= _VIVID_CHROMA
        if not is_vivid and _is_within_pastel(rgb, mask):
            continue
        # A blob that spans much of the image is a wall or a drawn solution, not a mark.
        if len(largest) <= 4 or (np.ptp(largest, axis=0) * 2 <= mask.shape).all():
            marks[name] = Mark(hues[named.argmax()], sorted(map(_centre, blobs)), mask)
            sizes[name] = len(largest) if is_vivid or len(largest) > _MAX_SPECK else 0
    # Compression leaves specks of other colours at the edge of a mark or a coloured wall.
    return {
        name: mark
        for name, mark in marks.items()
        if name in PRIMARIES or 16 * sizes[name] > max(sizes.values())
    }


def _is_within_pastel(rgb: NDArray[np.uint8], mask: Mask) -> bool:
    """Whether some pixels are only the peaks of noise in a paler area."""
    around = np.ptp(rgb[dilated(mask, 1) & ~mask], axis=1)
    return bool(2 * np.count_nonzero(around >= 0.8 * MIN_CHROMA) > len(around))


@cache
def _hue_bins() -> NDArray[np.uint8]:
    """The bin of each colour that has five bits to a channel."""
    from PIL import Image

    colours = (np.indices((32, 32, 32), np.uint8) << 3).reshape(3, 1, -1).transpose(1, 2, 0)
    hues = np.asarray(Image.fromarray(colours).convert("HSV"))[0, :, 0] / 255 * 360
    return np.asarray(np.rint(hues / _BIN) % (360 // _BIN), np.uint8)


def _angle(hue: Indices | float, other: Indices | float) -> NDArray[np.float64]:
    return np.asarray(abs((hue - other + 180) % 360 - 180))


def _centre(blob: Indices) -> Cell:
    row, col = blob[((blob - blob.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return row, col


def named_colour(marks: dict[str, Mark], option: str, given: object) -> str | None:
    """The colour of the marks that an option names, if there are any. Any CSS name will do."""
    from PIL import ImageColor

    name = str(given).lower().replace(" ", "")
    try:
        rgb = ImageColor.getrgb(name)[:3]
    except ValueError:
        rgb = (0, 0, 0)
    if max(rgb) - min(rgb) < MIN_PASTEL_CHROMA:
        raise InputError(
            f"{option} must be a colour for this file, such as {', '.join(_NAMES)}, "
            f"not {brief(given)}"
        )
    hue = 360 * colorsys.rgb_to_hsv(*rgb)[0]
    if colour_name(hue) in marks:
        return colour_name(hue)
    errors = {name: float(_angle(hue, mark.hue)) for name, mark in marks.items()}
    nearest = min(errors, key=errors.__getitem__, default=None)
    return nearest if nearest and errors[nearest] <= _MAX_NAMING_ERROR else None


def end_colours(
    source: Source, options: Options, marks: dict[str, Mark]
) -> tuple[str | None, str | None]:
    """The colours of the start and of the goals: as the options say, or else by convention."""
    named = []
    for option in ("start_symbol", "goal_symbol"):
        colour = named_colour(marks, option, options[option]) if option in options else None
        if option in options and (colour is None or colour in named):
            raise source.error(
                f"no mark of its own is {options[option]}, as --{option.replace('_', '-')} says; "
                f"the colours of its marks are: {', '.join(marks) or 'none'}"
            )
        named.append(colour)
    start, goal = named
    spare = [name for name in marks if name not in named]
    if any(named) and len(spare) == 1:
        return start or spare[0], goal or spare[0]
    start = start or next((name for name in ("green", "blue") if name in spare), None)
    goal = goal or next((name for name in ("red", "blue") if name in spare and name != start), None)
    if len(marks) > 1 and not (start and goal) and not has_ends(options):
        raise which_end(source, marks)
    return start, goal


def has_ends(options: Options) -> bool:
    """Whether the caller has said what both ends are."""
    return bool({"start", "start_symbol"} & {*options} and {"goals", "goal_symbol"} & {*options})


def which_end(source: Source, marks: dict[str, Mark]) -> InputError:
    where = " and ".join(f"{name} at {mark.cells[0]}" for name, mark in marks.items())
    return source.error(
        f"colour does not tell the start from the goal, as it is marked {where}; "
        "pass --start-symbol COLOUR and --goal-symbol COLOUR, or --start and --goal"
    )
