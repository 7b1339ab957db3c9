"""Tells a graph file from a grid's. It looks only at a file's beginning."""

import re
import warnings
from contextlib import suppress
from pathlib import Path

from wayout._core.errors import InputError, WayoutError
from wayout._core.source import Source
from wayout.formats import saved
from wayout.formats.graph_signatures import is_dimacs, is_graphml, is_gzipped
from wayout.formats.graphs import edge_list
from wayout.formats.graphs.compression import expanded
from wayout.formats.loader import load, recognised_format
from wayout.formats.records.values import looks_numeric

_FORMAT_OF_SUFFIX = {
    ".gr": "dimacs",
    ".graphml": "graphml",
    ".edges": "edges",
    ".edgelist": "edges",
}
_SAMPLE_BYTES = 1 << 16


def _suffix_of(source: Source) -> str:
    """The suffix, apart from `.gz`."""
    return Path(re.sub(r"\.gz$", "", source.name.lower())).suffix


def graph_format(source: Source, may_guess: bool = False) -> str | None:
    """The format of a file that is plainly a graph.

    With `may_guess`, any table of two to four columns counts as an edge list.
    """
    with suppress(InputError):
        if is_gzipped(source):  # No format of grids is.
            head = expanded(source, _SAMPLE_BYTES).data
            source = Source(head[: head.rfind(b"\n") + 1] or head, source.name, source.encoding)
            may_guess = True
            if saved.is_saved_file(source):
                return saved.FORMAT
        if is_graphml(source):
            return "graphml"
        if is_dimacs(source):
            return "dimacs"
        if named := _FORMAT_OF_SUFFIX.get(_suffix_of(source)):
            is_plain_table = named == "dimacs" and not re.search(
                r"(?m)^[acp]\s", source.text[:9999]
            )
            return "edges" if is_plain_table else named
        table = edge_list.sample_of(source)
        if table is not None and (may_guess or edge_list.is_plainly_edges(table)):
            return None if grid_format(source) else "edges"
    return "edges" if is_gzipped(source) else None  # If it is damaged, reading it will say so.


def grid_format(source: Source) -> str | None:
    """The format of a file that is a grid, and could hardly be a table of edges."""
    table = None
    with suppress(InputError):  # Raised for a binary file.
        table = edge_list.sample_of(source)
    if table is not None:
        is_numeric = all(looks_numeric(table, column) for column in range(len(table.names)))
        return None if is_numeric else recognised_format(source)
    with suppress(WayoutError), warnings.catch_warnings(action="ignore"):
        return recognised_format(source) or load(source).reading.partition(",")[0]
    return None
