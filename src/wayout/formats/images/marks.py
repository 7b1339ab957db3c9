"""Finds the coloured start and goal marks in an image of a maze."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import Cell

_MIN_SATURATION = 70
_MAX_MARK_PIXELS = 300_000
_HUES = ("red", "green", "blue")


class Marks(NamedTuple):
    """The marks' centres by hue, a mask of their pixels, and a mask of other coloured pixels."""

    cells: dict[str, list[Cell]]
    covered: NDArray[np.bool_]
    painted: NDArray[np.bool_]


def marks_in(rgb: NDArray[np.uint8]) -> Marks:
    red, green, blue = channels = rgb.transpose(2, 0, 1)
    strongest = np.maximum(np.maximum(red, green), blue)
    is_coloured = strongest - np.minimum(np.minimum(red, green), blue) >= _MIN_SATURATION
    cells: dict[str, list[Cell]] = {}
    covered = np.zeros_like(is_coloured)
    for index, hue in enumerate(_HUES if is_coloured.any() else ()):
        next_strongest = np.maximum(channels[index - 1], channels[index - 2])
        mask = (
            is_coloured
            & (channels[index] == strongest)
            & (strongest - next_strongest >= _MIN_SATURATION // 2)
        )
        if not 0 < mask.sum() <= min(_MAX_MARK_PIXELS, max(mask.size // 4, 1)):
            continue
        blobs = _blobs(mask)
        largest = max(blobs, key=len)
        # A blob that spans much of the image is a wall or a drawn solution, not a mark.
        if len(largest) > 4 and (np.ptp(largest, axis=0) * 2 > mask.shape).any():
            continue
        covered |= mask
        cells[hue] = sorted(_centre(blob) for blob in blobs if 4 * len(blob) >= len(largest))
    return Marks(cells, covered, is_coloured & ~covered)


def _blobs(mask: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    unvisited, blobs = set(map(tuple, np.argwhere(mask).tolist())), []
    while unvisited:
        blob = [unvisited.pop()]
        for row, col in blob:
            touching = unvisited.intersection(
                [(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
            )
            unvisited -= touching
            blob += touching
        blobs.append(np.array(sorted(blob)))
    return blobs


def _centre(blob: NDArray[np.intp]) -> Cell:
    row, col = blob[((blob - blob.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return row, col
