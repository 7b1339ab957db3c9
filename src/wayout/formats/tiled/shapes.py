"""The outlines of rectangles, ellipses, capsules, polygons, polylines and points."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from wayout.formats.tiled.documents import Document, point_of
from wayout.formats.tiled.projection import Points, Projection, scaled

UNIT_SQUARE = np.array([0, 1, 1 + 1j, 1j])
_UNIT_CIRCLE = np.exp(2j * np.pi * np.arange(128) / 128)


class Outline(NamedTuple):
    """A polygon if it is closed, and otherwise a polyline or a single point."""

    points: Points
    is_closed: bool = True

    @property
    def middle(self) -> complex:
        """The middle of its bounding box."""
        x, y = self.points.real, self.points.imag
        return complex(x.min() + x.max(), y.min() + y.max()) / 2


def outline_of(obj: Document, projection: Projection) -> Outline:
    """The outline, in screen pixels, of an object that is not a tile."""
    size = point_of(obj, "width", "height")
    if vertices := obj.get("polygon") or obj.get("polyline"):
        points = np.array([point_of(vertex) for vertex in vertices])
    elif obj.get("point") or not size:
        points = np.zeros(1, complex)
    elif obj.get("ellipse"):
        points = scaled(_UNIT_CIRCLE + 1 + 1j, size / 2)
    elif obj.get("capsule"):
        diameter = min(size.real, size.imag)
        side = (_UNIT_CIRCLE.real > 0) + 1j * (_UNIT_CIRCLE.imag > 0)
        points = (_UNIT_CIRCLE + 1 + 1j) * diameter / 2 + scaled(side, size - diameter * (1 + 1j))
    else:
        points = scaled(UNIT_SQUARE, size)
    points = placed(projection.objects_to_screen(points), obj, projection)
    return Outline(points, len(points) > 2 and not obj.get("polyline"))


def placed(points: Points, obj: Document, projection: Projection) -> Points:
    """Turn screen offsets clockwise by the object's rotation, and add its position."""
    turn = cmath.rect(1, math.radians(float(obj.get("rotation", 0))))
    position: complex = projection.objects_to_screen(point_of(obj))
    return points * turn + position
