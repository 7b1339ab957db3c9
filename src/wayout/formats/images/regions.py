"""Connected components and other operations on masks, done on runs of pixels for speed."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def row_runs(mask: Mask) -> tuple[Indices, Indices]:
    """The half-open range of each horizontal run, as flat indices into rows one pixel wider."""
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    edges = np.flatnonzero(padded[:, 1:] != padded[:, :-1])
    return edges[::2], edges[1::2]


def ranges(firsts: Indices, pasts: Indices) -> Indices:
    """All the numbers in some half-open ranges."""
    lengths = pasts - firsts
    return np.asarray(np.arange(lengths.sum()) + np.repeat(pasts - lengths.cumsum(), lengths))


class Regions:
    """The connected components of a mask, found by union-find on its horizontal runs."""

    def __init__(self, mask: Mask, diagonal: bool = False) -> None:
        self._width = width = mask.shape[1] + 1
        self._firsts, self._pasts = firsts, pasts = row_runs(mask)
        first_below = np.searchsorted(pasts, firsts + width - diagonal, "right")
        past_below = np.searchsorted(firsts, pasts + width + diagonal)
        upper = np.repeat(np.arange(len(firsts)), past_below - first_below)
        lower = ranges(first_below, past_below)
        roots = np.arange(len(firsts))
        while len(upper):
            np.minimum.at(roots, np.maximum(upper, lower), np.minimum(upper, lower))
            while not np.array_equal(roots, grandparents := roots[roots]):
                roots = grandparents
            upper, lower = roots[upper], roots[lower]
            upper, lower = upper[upper != lower], lower[upper != lower]
        self._labels = roots
        self.sizes = np.bincount(roots, pasts - firsts)  # By label. Unused labels have 0.

    def label_at(self, row: int, col: int) -> int:
        """The label of a pixel that is in the mask."""
        return int(self._labels[np.searchsorted(self._pasts, row * self._width + col, "right")])

    def pixels(self, min_size: float) -> list[Indices]:
        """The (row, column) pairs of each component that has at least `min_size` pixels."""
        kept = np.flatnonzero(self.sizes[self._labels] >= min_size)
        kept = kept[np.argsort(self._labels[kept], kind="stable")]
        pixels = np.column_stack(divmod(ranges(self._firsts[kept], self._pasts[kept]), self._width))
        return np.split(pixels, self.sizes[self.sizes >= min_size].cumsum().astype(int)[:-1])


def dilated(mask: Mask, steps: int) -> Mask:
    """The mask with every pixel that is within some orthogonal steps of it."""
    for _ in range(steps):
        before, mask = mask, mask.copy()
        mask[1:] |= before[:-1]
        mask[:-1] |= before[1:]
        mask[:, 1:] |= before[:, :-1]
        mask[:, :-1] |= before[:, 1:]
    return mask
