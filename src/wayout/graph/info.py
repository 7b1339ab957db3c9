"""What a graph knows about where it came from. No search uses it."""

from collections.abc import Sequence
from typing import NamedTuple

from wayout.graph.shapes import EdgeShapes


class GraphInfo(NamedTuple):
    """What drawings, exports and messages need besides the edges.

    Attributes:
        name: The name of the file that the graph was read from.
        companions: The other files that were read with it, such as its coordinates.
        crs: The coordinate reference system of its positions, if that is known.
        is_in_degrees: Whether a position is a longitude and a latitude.
        shapes: The bends of its edges, if its file had them.
    """

    name: str = ""
    companions: Sequence[str] = ()
    crs: str = ""
    is_in_degrees: bool = False
    shapes: EdgeShapes | None = None
