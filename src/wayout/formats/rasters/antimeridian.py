"""Cuts a line where it crosses longitude 180, as GeoJSON asks (RFC 7946, section 3.1.9)."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Position = list[float]


def cut_at_antimeridian(points: NDArray[np.float64]) -> list[list[Position]]:
    """The parts of a line of continuous longitudes, each moved to between -180 and 180.

    >>> cut_at_antimeridian(np.array([[179.0, 0.0], [181.0, 2.0]]))
    [[[179.0, 0.0], [180.0, 1.0]], [[-180.0, 1.0], [-179.0, 2.0]]]
    """
    if (abs(points[:, 0]) <= 180).all():
        return [points.tolist()]
    lines: list[list[Position]] = []
    shift = 0
    for start, end in pairwise(_with_crossings(points.tolist())):
        middle = (start[0] + end[0]) / 2
        if not lines or abs(middle - shift) > 180:
            shift = 360 * round(middle / 360)
            lines.append([[round(start[0] - shift, 9), start[1]]])
        lines[-1].append([round(end[0] - shift, 9), end[1]])
    return lines


def _with_crossings(points: list[Position]) -> Iterator[Position]:
    """The same line, with a position added wherever a segment crosses the antimeridian."""
    yield points[0]
    for (x0, y0), (x1, y1) in pairwise(points):
        west, east = sorted((x0, x1))
        turns = range(math.floor((west - 180) / 360) + 1, math.ceil((east - 180) / 360))
        for turn in turns if x0 < x1 else reversed(turns):
            x = 180.0 + 360 * turn
            yield [x, round(y0 + (y1 - y0) * (x - x0) / (x1 - x0), 9)]
        yield [x1, y1]
