"""A graph's edges as straight segments, and a bitmap of any number of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from wayout.graph import access
from wayout.graph.model import Graph
from wayout.graph.shapes import key_of

_MOST_PIXELS_DRAWN = 150_000_000  # Past this, long lines have covered the picture many times over.


class Segments(NamedTuple):
    """Each segment's two points, and the two nodes of the edge that it is part of."""

    begins: NDArray[np.float64]
    ends: NDArray[np.float64]
    tails: NDArray[np.int64]
    heads: NDArray[np.int64]

    def where(self, chosen: NDArray[np.bool_ | np.intp]) -> "Segments":
        return Segments(
            self.begins[chosen], self.ends[chosen], self.tails[chosen], self.heads[chosen]
        )


class View(NamedTuple):
    """The lower left and upper right corners of what a picture shows."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]

    def overlaps(self, begins: NDArray[np.float64], ends: NDArray[np.float64]) -> NDArray[np.bool_]:
        """For each segment, whether its bounding box does. It is false where a point is NaN."""
        inside = (np.maximum(begins, ends) >= self.low) & (np.minimum(begins, ends) <= self.high)
        return np.asarray(inside.all(axis=1))


def segments_of(graph: Graph, positions: NDArray[np.float64]) -> Segments:
    arcs, shapes = access.arcs_of(graph), access.info_of(graph).shapes
    tails, heads = arcs.tails().astype(np.int64), arcs.heads.astype(np.int64)
    if not graph.directed:
        tails, heads = tails[tails < heads], heads[tails < heads]
    if shapes is None:
        return Segments(positions[tails], positions[heads], tails, heads)
    is_straight = ~np.isin(key_of(tails, heads), shapes.keys)
    tails, heads = tails[is_straight], heads[is_straight]
    bent_tails, bent_heads = np.divmod(shapes.keys, 1 << 32)
    begins = np.insert(shapes.points, shapes.first_point[:-1], positions[bent_tails], axis=0)
    ends = np.insert(shapes.points, shapes.first_point[1:], positions[bent_heads], axis=0)
    counts = np.diff(shapes.first_point) + 1
    return Segments(
        np.concatenate([positions[tails], begins]),
        np.concatenate([positions[heads], ends]),
        np.concatenate([tails, bent_tails.repeat(counts)]),
        np.concatenate([heads, bent_heads.repeat(counts)]),
    )


def draw_segments(
    segments: Segments, shades: NDArray[np.uint8], view: View, size: tuple[int, int]
) -> Image.Image:
    """A bitmap in which each segment has its shade, from 1 up. Higher shades are drawn on top."""
    scale = np.array(size) / (view.high - view.low)
    corners = [(points - view.low) * scale for points in (segments.begins, segments.ends)]
    lines = np.concatenate(corners, axis=1).clip(-1e6, 1e6).astype(np.int32)
    lengths = np.abs(lines[:, :2] - lines[:, 2:]).max(axis=1, initial=0)
    # NumPy sets the two ends of every segment, which is all of a short one.
    pixels = np.zeros(size[::-1], np.uint8)
    for x, y in (lines[:, :2].T, lines[:, 2:].T):
        inside = (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1])
        np.maximum.at(pixels, (y[inside], x[inside]), shades[inside])
    image = Image.fromarray(pixels).copy()
    drawn = np.flatnonzero(lengths > 1)
    drawn = drawn[np.argsort(lengths[drawn], kind="stable")]
    drawn = drawn[: np.searchsorted(lengths[drawn].cumsum(), _MOST_PIXELS_DRAWN)]
    drawn = drawn[np.argsort(shades[drawn], kind="stable")]
    draw_line = ImageDraw.Draw(image).line
    for line, shade in zip(
        zip(*lines[drawn].T.tolist(), strict=True), shades[drawn].tolist(), strict=True
    ):
        draw_line(line, shade)
    return image
