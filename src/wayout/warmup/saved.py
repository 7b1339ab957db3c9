"""Rehearses reading an index back from a `.wayout` file."""

import io
from typing import TYPE_CHECKING

from wayout._core.source import Source
from wayout.formats.saved.writer import write_whole
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph


def prepared_file(space: "Grid | Graph") -> Source:
    """The file of a space, once that is prepared. It is kept in memory."""
    space.prepare()
    write_whole(space, file := io.BytesIO())
    return Source(file.getvalue(), "rehearsal.wayout")
