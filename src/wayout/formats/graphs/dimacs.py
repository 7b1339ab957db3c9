"""The format of the 9th DIMACS challenge: arcs in a `.gr` file, and coordinates in a `.co`."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief, warn_caller
from wayout._core.memory import machine_memory
from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.graph_signatures import DIMACS_COMMENT, first_dimacs_lines
from wayout.formats.graphs.blueprint import GraphBlueprint, Nodes
from wayout.formats.graphs.directions import edges_one_way_or_both
from wayout.formats.graphs.node_names import distinct_integers

MAX_NODES = 2**31 - 2

_BYTES_PER_NODE = 64  # For the graph and one search of it.
_BLOCK_CHARACTERS = 1 << 20


class _Layout(NamedTuple):
    """One kind of line: its first letter, its fields, and how a message describes it."""

    letter: str
    fields: np.dtype[Any]
    form: str


_ARC = _Layout(
    "a",
    np.dtype([("letter", "U2"), ("tail", "i8"), ("head", "i8"), ("cost", "f8")]),
    "an arc is 'a FROM TO COST', with whole numbers for the nodes",
)
_VERTEX = _Layout(
    "v",
    np.dtype([("letter", "U2"), ("node", "i8"), ("x", "f8"), ("y", "f8")]),
    "a position is 'v NODE X Y', with a whole number for the node",
)


def is_coordinates(source: Source) -> bool:
    lines = first_dimacs_lines(source)[:2]
    return bool(lines) and all(re.match(r"p\s+aux\s|v\s+\d+\s+\S+\s+\S+$", line) for line in lines)


def read_dimacs(source: Source, options: Options) -> GraphBlueprint:
    arcs, lines, problem_line = _records(source, _ARC)
    costs = np.ascontiguousarray(arcs["cost"])
    if not (costs >= 0).all():
        row = int((costs >= 0).argmin())
        raise source.error(f"the cost is {costs[row]:g}; costs must be 0 or more", int(lines[row]))
    ends = np.stack([arcs["tail"], arcs["head"]])
    del arcs
    nodes: Nodes
    if problem_line:
        nodes = _declared_nodes(source, problem_line, ends, lines)
        ends -= nodes.start
    elif not len(costs):
        raise source.error(f"there are no arcs; {_ARC.form}")
    elif ends.min() >= 0 and ends.max() < 1000 + 2 * ends.size:
        nodes = range(min(int(ends.min()), 1), int(ends.max()) + 1)
        ends -= nodes.start
    else:  # These are identifiers, so the numbers between them are not nodes.
        nodes, indexes = distinct_integers(ends.ravel())
        ends = indexes.reshape(2, -1)
    edges = edges_one_way_or_both((ends[0], ends[1]), costs, options.get("directed", True))
    return GraphBlueprint(nodes, edges, [f"nodes from {nodes[0]}"] if len(nodes) else [])


def _declared_nodes(
    source: Source, problem_line: tuple[int, str], ends: NDArray[np.int64], lines: NDArray[Any]
) -> range:
    line, text = problem_line
    if not (match := re.fullmatch(r"p\s+(?:sp\s+)?(\d{1,30})\s+(\d{1,30})", text, re.ASCII)):
        raise source.error(
            f"{brief(text)} is not a shortest-path problem; write 'p sp NODES ARCS'", line
        )
    node_count, arc_count = int(match[1]), int(match[2])
    if node_count > (limit := min(MAX_NODES, machine_memory() // _BYTES_PER_NODE)):
        raise LimitError(
            f"{source.name}, line {line}: {node_count:,} nodes are past the limit of {limit:,} "
            "on this machine; check the number"
        )
    counts = f"this declares {arc_count:,} arcs, and the file has {len(lines):,}"
    if len(lines) < arc_count:
        raise source.error(f"{counts}; it is cut off, so fetch it again or correct the count", line)
    if len(lines) > arc_count:
        warn_caller(str(source.error(f"{counts}; all are read", line)))
    first = 0 if ends.size and ends.min() == 0 and ends.max() < node_count else 1
    is_outside = (ends < first) | (ends >= first + node_count)
    if is_outside.any():
        row = int(is_outside.any(axis=0).argmax())
        raise source.error(
            f"node {ends[:, row][is_outside[:, row]][0]} is not one of the nodes 1 to "
            f"{node_count} that line {line} declares; correct one of the two lines",
            int(lines[row]),
        )
    return range(first, first + node_count)


def read_coordinates(source: Source) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[Any]]:
    """The nodes of a `.co` file, their points as written, and their lines."""
    vertices, lines, problem_line = _records(source, _VERTEX)
    declared = problem_line and re.search(r"\s(\d{1,30})$", problem_line[1], re.ASCII)
    if problem_line and declared and len(lines) < int(declared[1]):
        raise source.error(
            f"this declares {int(declared[1]):,} nodes, and the file has {len(lines):,}; "
            "it is cut off, so fetch it again or correct the count",
            problem_line[0],
        )
    return vertices["node"], np.stack([vertices["x"], vertices["y"]], -1), lines


def _records(
    source: Source, layout: _Layout
) -> tuple[NDArray[Any], NDArray[np.int64], tuple[int, str] | None]:
    """The lines of one layout, their numbers, and the problem line with its number."""
    records, numbers = [np.empty(0, layout.fields)], [np.empty(0, np.int64)]
    problem_line = None
    for first, lines in _blocks(source.text):
        at = np.arange(first, first + len(lines))
        if (parsed := _parsed(lines, layout)) is None:
            kept = []
            for index, line in enumerate(map(str.strip, lines)):
                if re.match(r"p\s", line):
                    if problem_line:
                        problem = f"a second 'p' line (the first is line {problem_line[0]})"
                        raise source.error(f"{problem}; keep one graph in a file", first + index)
                    problem_line = first + index, line
                elif line and not re.match(DIMACS_COMMENT, line):
                    kept.append(index)
            lines, at = [lines[index] for index in kept], at[kept]
            if (parsed := _parsed(lines, layout)) is None:
                raise _first_bad_line(source, lines, at, layout)
        records.append(parsed)
        numbers.append(at)
    return np.concatenate(records), np.concatenate(numbers), problem_line


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    offset, number = 0, 1
    while offset < len(text):
        end = text.find("\n", offset + _BLOCK_CHARACTERS) + 1 or len(text)
        lines = text[offset:end].replace("\xa0", " ").removesuffix("\n").split("\n")
        yield number, lines
        offset, number = end, number + len(lines)


def _parsed(lines: list[str], layout: _Layout) -> NDArray[Any] | None:
    """The lines as records, or None unless every one has this layout."""
    if not lines:
        return np.empty(0, layout.fields)
    with suppress(ValueError, Warning), warnings.catch_warnings(action="error"):
        records = np.loadtxt(lines, layout.fields, comments=None, ndmin=1)
        if len(records) == len(lines) and (records["letter"] == layout.letter).all():
            return records
    return None


def _first_bad_line(
    source: Source, lines: list[str], numbers: NDArray[Any], layout: _Layout
) -> InputError:
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _parsed(lines[low:middle], layout) is None else (middle, high)
    is_last = source.text.endswith(lines[low]) and len(lines[low].split()) < 4
    cure = "the file is cut off, so fetch it again" if is_last else layout.form
    return source.error(f"cannot read {brief(lines[low].strip())}; {cure}", int(numbers[low]))
