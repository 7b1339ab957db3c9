"""A maze as a PNG with one pixel for each cell."""

import io

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Marker, MazeBuilder
from wayout.formats.characters import GOAL_CODE, START_CODE

MAX_PIXELS = 1 << 29

# The colour of a wall, of each cost from 1 to 9, of the start and of a goal.
COLOURS = [
    (0, 0, 0),
    (255, 255, 255),
    *((250, 240 - 8 * step, 200 - 20 * step) for step in range(8)),
    (0, 255, 0),
    (255, 0, 0),
]

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class PictureMazeBuilder(MazeBuilder):
    """Reads what `save` writes: black walls, white floor, green start, red goals, tan costs."""

    def recognises(self, source: Source) -> bool:
        return source.data.startswith(_SIGNATURE)

    def read(self, source: Source) -> Blueprint:
        from PIL import PngImagePlugin

        try:
            with PngImagePlugin.PngImageFile(io.BytesIO(source.data)) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise LimitError(
                        f"{source.name}: past the limit of {MAX_PIXELS:,} pixels; shrink it"
                    )
                pixels = np.asarray(image.convert("RGBA")).view("<u4")[..., 0]
        except (OSError, SyntaxError, ValueError, EOFError) as error:
            raise source.error(f"the picture is damaged or cut off ({error})") from None

        codes = np.full(pixels.shape, len(COLOURS), np.uint8)
        for code, colour in enumerate(COLOURS):
            codes[pixels == int.from_bytes(bytes([*colour, 255]), "little")] = code
        if codes.max() == len(COLOURS):
            cell = divmod(int(codes.argmax()), image.width)
            raise source.error(
                f"the pixel at {cell} has a colour that means nothing; "
                "use black walls, white floor, a pure green start and red goals"
            )
        starts, goals = (
            [(row, col) for row, col in np.argwhere(codes == code).tolist()]
            for code in (START_CODE, GOAL_CODE)
        )
        codes[codes >= START_CODE] = 1
        return Blueprint(codes, [Marker(cell, "green", 0) for cell in starts[:2]], goals)


def encode(codes: NDArray[np.uint8]) -> bytes:
    from PIL import Image, PngImagePlugin

    image = Image.fromarray(codes)
    image.putpalette([part for colour in COLOURS for part in colour])
    notes = PngImagePlugin.PngInfo()
    notes.add_text("wayout", "1")  # The version of this way of colouring cells.
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=notes)
    return file.getvalue()
