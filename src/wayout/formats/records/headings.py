"""The usual names of columns that hold the two ends of an edge or a trip, or a point."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wayout.formats.records.table import find_name, plain_name

_START = "source|src|from|origin|orig|start|begin|tail|init|parent"
_END = "target|tgt|to|destination|dest|dst|end|goal|finish|head|term|sink|child"
_NODE = "(node|vertex|city|station|stop|airport|place|point|junction)?(id|name|code|no)?"
# In order of precedence, since a table may have more than one of these pairs.
_END_PAIRS = (
    ("source", "target"),
    ("u", "v"),
    (f"{_START}", f"{_END}"),
    (f"({_START}){_NODE}|{_NODE}({_START})", f"({_END}){_NODE}|{_NODE}({_END})"),
    ("[af]node(id)?", "[bt]node(id)?"),
    ("(node|vertex|city|station|id)[1au]", "(node|vertex|city|station|id)[2bv]"),
)
_AXIS_PAIRS = (
    ("x|xcoord(inate)?|posx|easting", "y|ycoord(inate)?|posy|northing"),
    ("(stop)?(lon|long|lng|longitude)", "(stop)?(lat|latitude)"),
)


class PointColumns(NamedTuple):
    x: int
    y: int
    is_in_degrees: bool


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the first node and the second."""
    for patterns in _END_PAIRS:
        start, end = (find_name(names, pattern) for pattern in patterns)
        if start is not None and end is not None:
            return start, end
    return None


def point_columns(names: Sequence[str], of: str = "") -> PointColumns | None:
    """The columns of x and y. `of` is a pattern that comes before or after each of their names."""
    for is_in_degrees, axes in enumerate(_AXIS_PAIRS):
        x, y = (find_name(names, f"({of})({axis})|({axis})({of})") for axis in axes)
        if x is not None and y is not None:
            return PointColumns(x, y, bool(is_in_degrees))
    return None


def end_point_columns(names: Sequence[str]) -> tuple[PointColumns, PointColumns] | None:
    """The columns of two points, such as x1,y1,x2,y2 or from_lon,from_lat,to_lon,to_lat."""
    for marks in ((f"{_START}|pickup|[usoa]", f"{_END}|dropoff|[vgtedb]"), ("1", "2"), ("0", "1")):
        start, end = (point_columns(names, mark) for mark in marks)
        if start and end:
            return start, end
    return None


def names_an_end(name: str) -> bool:
    """Whether the name suggests the second end, which a table's first column would not be."""
    return bool(re.match(_END, plain_name(name)))
