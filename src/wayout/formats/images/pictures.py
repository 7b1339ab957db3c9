"""Pictures of mazes. Each pixel is a cell, however thick the walls are drawn."""

import colorsys
import io
import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS, drawn_border
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, only_start
from wayout.formats.codes import GOAL_CODE, START_CODE
from wayout.formats.images import tiff
from wayout.formats.images.marks import (
    MIN_CHROMA,
    MIN_PASTEL_CHROMA,
    PRIMARIES,
    Mark,
    chroma_of,
    colour_name,
    end_colours,
    has_ends,
    marks_in,
    named_colour,
    which_end,
)
from wayout.formats.images.pixels import decoder_for, read_pixels
from wayout.formats.images.regions import Mask
from wayout.formats.images.tones import joining_threshold
from wayout.formats.images.walls import walls_in
from wayout.grid.moves import Cell

# The colours that `encode` gives a wall, each cost from 1 to 9, the start and a goal.
_COLOURS = [
    (0, 0, 0),
    (255, 255, 255),
    *((250, 240 - 8 * step, 200 - 20 * step) for step in range(8)),
    (0, 255, 0),
    (255, 0, 0),
]
_METADATA_KEY, _VERSION = "wayout", "1"

_MIN_VISIBLE = 40  # A mask that is all darker than this is drawn in black and white.
_OTHER_SHADE = {"dark": "light", "light": "dark"}


class PictureMazeBuilder(MazeBuilder):
    """Reads a picture: dark walls, a green start and red goals, or two gaps.

    It may be a PNG, GIF, BMP, JPEG, WebP or PGM, or a TIFF that is no raster of costs.
    """

    name = "picture"
    suffixes = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".pgm")
    options = ("wall", "threshold", "grid_lines", "start_symbol", "goal_symbol")

    def recognises(self, source: Source) -> bool:
        decoder = decoder_for(source)
        return tiff.is_picture(source) if decoder == "Tiff" else decoder is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        from PIL import Image

        pixels, metadata = read_pixels(source, options, stretch=True)
        if (
            metadata.get(_METADATA_KEY) == _VERSION
            and not options.keys() & self.options
            and (saved := _as_saved(source, options, pixels))
        ):
            return saved
        rgb = _flattened(pixels)
        grey = np.asarray(
            Image.fromarray(pixels if np.may_share_memory(rgb, pixels) else rgb).convert("L")
        )
        chroma = chroma_of(rgb)
        marks = _marks(options, rgb, chroma)
        start_colour, goal_colour = end_colours(source, options, marks)
        covered = np.zeros(grey.shape, bool)
        if start_colour or goal_colour or len(marks) > 1:  # A lone other colour may be the walls.
            for mark in marks.values():
                covered |= mark.mask
        walls = walls_in(source, options, grey, chroma, covered)
        is_wall = walls.tones.grey < walls.tones.threshold
        starts, goals = (marks[name].cells if name else [] for name in (start_colour, goal_colour))
        reading = (
            f"{walls.shade} walls{walls.note}"
            + f", start {start_colour}" * bool(starts)
            + f", goal {goal_colour}" * bool(goals)
        )

        border = drawn_border(is_wall)
        outside = border.outside(grey.shape) if border else np.zeros_like(is_wall)
        if border and border.gaps:  # A mark outside the border refers to the nearest gap.
            gaps = border.gaps
            starts, goals = (
                [
                    min(gaps, key=partial(math.dist, cell)) if outside[cell] else cell
                    for cell in cells
                ]
                for cells in (starts, goals)
            )
            if not (starts or goals) and len(gaps) == 2:
                if not has_ends(options) and _may_be_an_end(marks, gaps, outside | is_wall):
                    raise which_end(source, marks)
                starts, goals = gaps[:1], gaps[1:]
                reading += BY_GAPS
        if marks and not (starts or goals):
            reading += f", no end is {' or '.join(marks)} without --start-symbol or --goal-symbol"
        if any(outside[cell] for cell in starts + goals):
            outside[:] = False
        elif (outside & ~is_wall).any():
            is_wall |= outside
            reading += ", the margin is shut"

        ends = [cell for cell in starts[:1] + goals if starts and not is_wall[cell]]
        is_settled = "threshold" in options or options.get("grid_lines") == "wall"
        if not is_settled and (darker := joining_threshold(walls.tones, is_wall, outside, ends)):
            raise source.error(
                "its walls depend on the threshold, as only grey parts its floor; "
                f"pass {walls.option_for(darker)} "
                f"if that grey is floor, or {walls.option_for(walls.tones.threshold)} if it is wall"
            )
        other = _OTHER_SHADE[walls.shade]
        return MapBlueprint(
            ~is_wall,
            only_start(source, options, starts, start_colour or ""),
            goals,
            reading=reading,
            picture=rgb if grey.max() >= _MIN_VISIBLE else _black_and_white(is_wall),
            wall_advice=f"if the walls are {other}, pass --wall {other}, "
            "and if the floor is grey, --threshold",
        )


def _marks(options: Options, rgb: NDArray[np.uint8], chroma: NDArray[np.uint8]) -> dict[str, Mark]:
    """The marks in strong colours, or in pastel ones too if an option names one of those."""
    marks = marks_in(rgb, chroma >= MIN_CHROMA)
    symbols = [option for option in ("start_symbol", "goal_symbol") if option in options]
    if not all(named_colour(marks, option, options[option]) for option in symbols):
        marks = marks_in(rgb, chroma >= MIN_PASTEL_CHROMA) | marks
    wanted = PRIMARIES | {named_colour(marks, option, options[option]) for option in symbols}
    # Many blobs of another colour are coins, obstacles or noise.
    return {
        name: mark
        for name, mark in marks.items()
        if (name in wanted or len(mark.cells) <= 3) and not _is_broken_wall(mark, rgb)
    }


def _is_broken_wall(mark: Mark, rgb: NDArray[np.uint8]) -> bool:
    """Whether many blobs are what JPEG leaves of thin coloured walls: the ink has their hue."""
    if len(mark.cells) <= 3:
        return False
    ink = rgb[(rgb[..., 1] < 128) & ~np.asarray(mark.mask)]
    tint = ink.mean(axis=0) if len(ink) else np.zeros(3)
    hue = 360 * colorsys.rgb_to_hsv(*tint)[0]
    return bool(np.ptp(tint) >= 10 and colour_name(hue) == colour_name(mark.hue))


def _may_be_an_end(marks: dict[str, Mark], gaps: list[Cell], off_floor: Mask) -> bool:
    """Whether a mark is on the floor, away from the gaps."""
    near = max(off_floor.shape) / 16
    return any(
        not off_floor[cell] and min(math.dist(cell, gap) for gap in gaps) > near
        for mark in marks.values()
        for cell in mark.cells
    )


def _black_and_white(is_wall: Mask) -> NDArray[np.uint8]:
    return np.repeat(~is_wall[..., None] * np.uint8(255), 3, axis=2)


def _flattened(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Composite the image onto white, or onto black if all of its opaque pixels are light."""
    rgb, alpha = pixels[..., :3], pixels[..., 3:]
    if alpha.min() == 255:
        return rgb
    has_dark_pixels = (rgb[alpha[..., 0] > 127].max(axis=1, initial=0) < 128).any()
    background, opacity = (
        255 if has_dark_pixels or alpha.max() <= 127 else 0,
        alpha.astype(np.uint16),
    )
    return ((rgb * opacity + background * (255 - opacity)) // 255).astype(np.uint8)


def _as_saved(source: Source, options: Options, pixels: NDArray[np.uint8]) -> Blueprint | None:
    """Read an image that `encode` wrote. Return None if it has been edited with other colours."""
    packed = pixels.view("<u4")[..., 0]
    codes = np.full(packed.shape, len(_COLOURS), np.uint8)
    for code, colour in enumerate(_COLOURS):
        codes[packed == int.from_bytes(bytes([*colour, 255]), "little")] = code
    if codes.max() == len(_COLOURS):
        return None
    starts, goals = (
        [(row, col) for row, col in np.argwhere(codes == code).tolist()]
        for code in (START_CODE, GOAL_CODE)
    )
    codes[codes >= START_CODE] = 1
    return Blueprint(
        codes, only_start(source, options, starts, "green"), goals, reading="as wayout saved it"
    )


def encode(codes: NDArray[np.uint8]) -> bytes:
    from PIL import Image, PngImagePlugin

    image = Image.fromarray(codes)
    image.putpalette([part for colour in _COLOURS for part in colour])
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text(_METADATA_KEY, _VERSION)
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=metadata)
    return file.getvalue()
