"""Reads the edges' lines from well-known text (WKT), as OSMnx, geopandas and PostGIS write it."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from wayout.formats.graphs.blueprint import GraphBlueprint
from wayout.graph.shapes import EdgeShapes, key_of

_LINE = re.compile(r"(?:SRID=\d+;)?(?:MULTI)?LINESTRING[ ZM]*\(+([^()]+)\)+", re.IGNORECASE)


def parse_lines(texts: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """All the points, and the index of each line's first. What is not one line has no points."""
    numbers: list[float] = []
    counts = np.zeros(len(texts) + 1, np.int64)
    for index, match in enumerate(map(_LINE.fullmatch, texts), 1):
        if match:
            words, count = match[1].replace(",", " ").split(), match[1].count(",") + 1
            if len(words) != 2 * count:  # Leave out the heights.
                words = [word for point in match[1].split(",") for word in point.split()[:2]]
            with suppress(ValueError):
                if len(words) == 2 * count and np.isfinite(sum(line := list(map(float, words)))):
                    numbers += line
                    counts[index] = count
    return np.array(numbers, np.float64).reshape(-1, 2), counts.cumsum()


def shapes_of(blueprint: GraphBlueprint) -> EdgeShapes | None:
    """The bends of the edges that a path can take, which of parallel edges is the cheapest."""
    if blueprint.positions is None or not any(blueprint.geometries):
        return None
    tails, heads, costs, rows, directed = blueprint.edges
    if not directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    keys = key_of(tails, heads)
    order = np.lexsort((costs, keys))
    kept = order[np.diff(keys[order], prepend=-1) != 0]
    points, first = parse_lines([blueprint.geometries[row] for row in rows[kept].tolist()])
    bent = np.flatnonzero((np.diff(first) > 2) & (tails[kept] != heads[kept]))
    kept, begins, ends = kept[bent], first[bent], first[bent + 1] - 1

    # A line may be written from either end. One that is far from its nodes is in other units.
    tail_at, head_at = blueprint.positions[tails[kept]], blueprint.positions[heads[kept]]
    gap_forward = _distances(points[begins], tail_at) + _distances(points[ends], head_at)
    gap_backward = _distances(points[begins], head_at) + _distances(points[ends], tail_at)
    fits = np.minimum(gap_forward, gap_backward) <= _distances(tail_at, head_at)
    if not fits.any():
        return None
    kept, begins, ends = kept[fits], begins[fits], ends[fits]
    counts = ends - begins - 1
    first_point = np.concatenate([[0], counts.cumsum()])
    steps = np.arange(first_point[-1]) - first_point[:-1].repeat(counts) + 1
    is_backward = (gap_backward < gap_forward)[fits].repeat(counts)
    chosen = np.where(is_backward, ends.repeat(counts) - steps, begins.repeat(counts) + steps)
    return EdgeShapes(keys[kept], first_point, points[chosen])


def _distances(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    with np.errstate(over="ignore"):
        return np.asarray(np.hypot(*(a - b).T))
