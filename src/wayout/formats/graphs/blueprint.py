"""What each format's reader gives, from which a `Graph` is built."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Nodes = range | NDArray[np.int64] | list[Any]


class Edges(NamedTuple):
    """`tails` and `heads` index the nodes. `rows` has the row of the file that gave each edge."""

    tails: NDArray[np.int64]
    heads: NDArray[np.int64]
    costs: NDArray[np.float64]
    rows: NDArray[np.int64]
    directed: bool


@dataclass
class GraphBlueprint:
    """The contents of a graph file.

    Attributes:
        notes: How the file was understood, as phrases for `Graph.reading`.
        positions: Each node's x and y, with NaN where they are unknown.
        positions_origin: Where the positions were found, for `Graph.reading`.
        crs: The positions' coordinate system, as the file names it.
        geometries: For each row of the file, its edge's line as well-known text (WKT), or "".
    """

    nodes: Nodes
    edges: Edges
    notes: list[str] = field(default_factory=list)
    positions: NDArray[np.float64] | None = None
    positions_origin: str = ""
    crs: str = ""
    geometries: Sequence[str] = ()
