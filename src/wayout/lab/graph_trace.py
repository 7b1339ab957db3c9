"""The record of a search of a graph, from which its picture is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wayout._core.errors import InputError
from wayout.formats.graphs.routes import require_positions
from wayout.graph.model import Graph
from wayout.search.events import Event

PICTURE_SUFFIXES = (".png", ".svg")


@dataclass
class GraphTrace:
    """`ends` has the start and then the goals, and `explored` the nodes that were expanded."""

    graph: Graph
    ends: Sequence[Any]
    explored: list[Any] = field(default_factory=list)

    @classmethod
    def starting_with(cls, event: Event, suffix: str) -> "GraphTrace | None":
        """None unless the search is of a graph. It raises now if there can be no picture."""
        if not isinstance(event.space, Graph):
            return None
        if suffix not in PICTURE_SUFFIXES:
            raise InputError(f"only a grid's search is saved as {suffix}; write a .png or an .svg")
        require_positions(event.space, "a picture")
        return cls(event.space, [event.state, *event.goals])
