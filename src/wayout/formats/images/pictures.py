"""Pictures of mazes. Each pixel is a cell, however thick the walls are drawn."""

import io
import math

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS, drawn_border
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, choice, only_start
from wayout.formats.codes import GOAL_CODE, START_CODE
from wayout.formats.images.marks import Marks, marks_in
from wayout.formats.images.pixels import decoder_for, read_pixels

# The colours that `encode` gives a wall, each cost from 1 to 9, the start and a goal.
_COLOURS = [
    (0, 0, 0),
    (255, 255, 255),
    *((250, 240 - 8 * step, 200 - 20 * step) for step in range(8)),
    (0, 255, 0),
    (255, 0, 0),
]
_METADATA_KEY, _VERSION = "wayout", "1"

# Slightly lighter than mid-grey, so that a thin line blurred over two pixels is still a wall.
_THRESHOLD = 0.56
_MIN_CONTRAST = 40


class PictureMazeBuilder(MazeBuilder):
    """Reads PNG, GIF, BMP, JPEG or PGM: dark walls, a green start and red goals, or two gaps."""

    name = "picture"
    suffixes = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".pgm")
    options = ("wall",)

    def recognises(self, source: Source) -> bool:
        return decoder_for(source) is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        shade = choice(options, "wall", "dark", "light")
        pixels, metadata = read_pixels(source, options)
        if (
            metadata.get(_METADATA_KEY) == _VERSION
            and shade is None
            and (saved := _as_saved(source, options, pixels))
        ):
            return saved
        rgb = _flattened(pixels)
        marks = marks_in(rgb)
        is_wall, shade = _walls(rgb, marks, shade)
        start_hue = "green" if "green" in marks.cells else "blue"
        goal_hue = "red" if "red" in marks.cells or start_hue == "blue" else "blue"
        starts, goals = marks.cells.get(start_hue, []), marks.cells.get(goal_hue, [])
        reading = (
            f"{shade} walls"
            + f", start {start_hue}" * bool(starts)
            + f", goal {goal_hue}" * bool(goals)
        )

        border = drawn_border(is_wall)
        if border is not None:
            outside = border.outside(is_wall.shape)
            if border.gaps:  # A mark outside the border refers to the nearest gap.
                starts, goals = (
                    [
                        min(border.gaps, key=lambda gap: math.dist(gap, cell))
                        if outside[cell]
                        else cell
                        for cell in cells
                    ]
                    for cells in (starts, goals)
                )
            if not (starts or goals) and len(border.gaps) == 2:
                starts, goals = border.gaps[:1], border.gaps[1:]
                reading += BY_GAPS
            if (outside & ~is_wall).any() and not any(outside[cell] for cell in starts + goals):
                is_wall |= outside
                reading += ", the margin is shut"
        return MapBlueprint(
            ~is_wall,
            only_start(source, options, starts, start_hue),
            goals,
            reading=reading,
            picture=rgb,
        )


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


def _walls(
    rgb: NDArray[np.uint8], marks: Marks, shade: str | None
) -> tuple[NDArray[np.bool_], str]:
    """Which pixels are wall, and whether those are the dark or the light ones."""
    from PIL import Image

    grey = np.asarray(Image.fromarray(rgb).convert("L"))
    unmarked = ~marks.covered
    uncoloured = unmarked & ~marks.painted
    # If the image has black walls, coloured areas are floor. Otherwise they may be the walls.
    if (
        uncoloured.any()
        and np.ptp(grey[uncoloured]) >= 2 * _MIN_CONTRAST
        and (grey[uncoloured] < 100).mean() > 0.02
    ):
        unmarked = uncoloured
    darkest, lightest = (
        int(grey.min(where=unmarked, initial=255)),
        int(grey.max(where=unmarked, initial=0)),
    )
    threshold = (
        darkest + _THRESHOLD * (lightest - darkest) if lightest - darkest >= _MIN_CONTRAST else 128
    )
    dark, light = unmarked & (grey < threshold), unmarked & (grey >= threshold)
    if shade is None:
        # The walls are light if the light pixels form a border with two gaps and the dark ones do
        # not.
        by_light = drawn_border(light) if not marks.cells and light.mean() < 0.7 else None
        by_dark = drawn_border(dark) if by_light and len(by_light.gaps) == 2 else None
        is_inverted = (
            by_light and len(by_light.gaps) == 2 and not (by_dark and len(by_dark.gaps) == 2)
        )
        shade = "light" if is_inverted else "dark"
    return dark if shade == "dark" else light, shade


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
