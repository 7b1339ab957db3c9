"""Coloured marks in a picture of a maze."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import Cell

_LEAST_SATURATION = 70
_MOST_PIXELS = 300_000
_HUES = ("red", "green", "blue")


class Marks(NamedTuple):
    """Each blob's middle by hue, the pixels of all blobs, and those of any other colour."""

    cells: dict[str, list[Cell]]
    covered: NDArray[np.bool_]
    painted: NDArray[np.bool_]


def marks_in(rgb: NDArray[np.uint8]) -> Marks:
    red, green, blue = channels = rgb.transpose(2, 0, 1)
    strongest = np.maximum(np.maximum(red, green), blue)
    is_coloured = strongest - np.minimum(np.minimum(red, green), blue) >= _LEAST_SATURATION
    cells: dict[str, list[Cell]] = {}
    covered = np.zeros_like(is_coloured)
    for index, hue in enumerate(_HUES if is_coloured.any() else ()):
        next_strongest = np.maximum(channels[index - 1], channels[index - 2])
        mask = (
            is_coloured
            & (channels[index] == strongest)
            & (strongest - next_strongest >= _LEAST_SATURATION // 2)
        )
        if not 0 < mask.sum() <= min(_MOST_PIXELS, max(mask.size // 4, 1)):
            continue
        blobs = _blobs(mask)
        largest = max(blobs, key=len)
        # What stretches over much of the picture is walls or a drawn solution, and no mark.
        if len(largest) > 4 and (np.ptp(largest, axis=0) * 2 > mask.shape).any():
            continue
        covered |= mask
        cells[hue] = sorted(_middle(blob) for blob in blobs if 4 * len(blob) >= len(largest))
    return Marks(cells, covered, is_coloured & ~covered)


def _blobs(mask: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    left, blobs = set(map(tuple, np.argwhere(mask).tolist())), []
    while left:
        blob = [left.pop()]
        for row, col in blob:
            touching = left.intersection(
                [(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
            )
            left -= touching
            blob += touching
        blobs.append(np.array(sorted(blob)))
    return blobs


def _middle(blob: NDArray[np.intp]) -> Cell:
    row, col = blob[((blob - blob.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return row, col
