"""The usual names of columns that hold a point."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wayout._core.column_names import END, START, find_name, plain_name

_AXIS_PAIRS = (
    ("x|xcoord(inate)?|posx|easting", "y|ycoord(inate)?|posy|northing"),
    ("(stop)?(lon|long|lng|longitude)", "(stop)?(lat|latitude)"),
)


class PointColumns(NamedTuple):
    x: int
    y: int
    is_in_degrees: bool


def point_columns(names: Sequence[str], of: str = "") -> PointColumns | None:
    """The columns of x and y. `of` is a pattern that comes before or after each of their names."""
    for is_in_degrees, axes in enumerate(_AXIS_PAIRS):
        x, y = (find_name(names, f"({of})({axis})|({axis})({of})") for axis in axes)
        if x is not None and y is not None:
            return PointColumns(x, y, bool(is_in_degrees))
    return None


def end_point_columns(names: Sequence[str]) -> tuple[PointColumns, PointColumns] | None:
    """The columns of two points, such as x1,y1,x2,y2 or from_lon,from_lat,to_lon,to_lat."""
    for marks in ((f"{START}|pickup|[usoa]", f"{END}|dropoff|[vgtedb]"), ("1", "2"), ("0", "1")):
        start, end = (point_columns(names, mark) for mark in marks)
        if start and end:
            return start, end
    return None


def names_an_end(name: str) -> bool:
    """Whether the name suggests the second end, which a table's first column would not be."""
    return bool(re.match(END, plain_name(name)))
