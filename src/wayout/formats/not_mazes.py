"""Tells a file that is no maze, so that its user is not asked about one character after another."""

import re
from contextlib import suppress
from itertools import groupby

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout._core.text import CODE_PAGES
from wayout.formats.graph_signatures import is_dimacs, is_graphml, is_gzipped

_OPENS = (
    "wayout opens mazes of characters or thin walls, grids of numbers (CSV, JSON, .xlsx, .npy), "
    "pictures, SVG line mazes, and Moving AI, ROS, Tiled, LDtk and GIS maps; "
    "load_graph opens edge lists, DIMACS and GraphML"
)
_USE_LOAD_GRAPH = "read it with load_graph, or with wayout solve, batch, distances or matrix"
_SAMPLE = 1 << 14

# A heading that names two ends or two coordinates shows that each line is a record, not a row.
_ENDS = "source|src|from|tail|origin|start|node|vertex|target|dst|dest|destination|to|head|end"
_END = rf"(({_ENDS})_?(id|node|vertex|[12ab])?|u|v)"
_AXIS = r"(x|y|row|col|column|lon\w*|lat\w*|lng|easting|northing)"
_HEADINGS = {
    kind: re.compile(
        rf"^\W*(id\W+)?(?P<first>{name})\W+(?!(?P=first)\b){name}"
        rf"(\W+\w{{2,}}|\W+[wzc]){{0,3}}\W*\n\W*\w",
        re.I | re.M,
    )
    for kind, name in (("an edge list", _END), ("a list of points", _AXIS))
}
_JSON_KEYS = {
    "GeoJSON": re.compile(r'"coordinates"\s*:\s*\['),
    "a graph": re.compile(r'"(edges|links)"\s*:\s*\['),
}
_FEWEST_UNHEADED_EDGES = 12
_NAMED_EDGE = re.compile(r'("?[^\W\d_][\w .-]*"?[,;\t ]+){2}\d[\d.,]*')


class EdgeListError(InputError):
    """The file that was to be a grid is an edge list."""


def refuse_graphs(source: Source) -> None:
    """Raise if the file is in a format that only graphs have."""
    if is_gzipped(source):
        raise source.error(f"this is gzipped; unzip it, or if it is a graph {_USE_LOAD_GRAPH}")
    kind = ""
    if b"graphml" in (head := source.data[:_SAMPLE]) or re.search(rb"(?m)^(p sp|a \d)", head):
        with suppress(InputError):
            kind = "GraphML" if is_graphml(source) else "DIMACS" * is_dimacs(source)
    if kind:
        raise source.error(f"this is a graph ({kind}), not a grid of cells; {_USE_LOAD_GRAPH}")


def refuse_lists_of_records(source: Source) -> None:
    """Raise if the file is binary, or lists edges or points that could pass for a grid of costs."""
    try:
        head = source.text[:_SAMPLE]
    except InputError as error:
        raise InputError(f"{error}. {_OPENS}" if source.encoding is None else error) from None
    kinds = [
        kind for kind, key in _JSON_KEYS.items() if head.lstrip()[:1] == "{" and key.search(head)
    ]
    if _has_few_columns(head):
        first_lines = "\n".join(head.strip().split("\n")[:8])
        kinds += [kind for kind, heading in _HEADINGS.items() if heading.search(first_lines)]
        kinds += ["an edge list"] * _looks_like_edges(head)
    if kinds:
        cure = "if it is a grid, pass --format text"
        if kinds[0] == "an edge list":
            raise EdgeListError(
                source.error(
                    f"this is an edge list, not a grid of cells; {_USE_LOAD_GRAPH}, or {cure}"
                )
            )
        raise source.error(f"this is {kinds[0]}, not a grid of cells; {cure}")


def _has_few_columns(head: str) -> bool:
    lines = head.strip().split("\n")
    return 2 <= len(re.findall(r"[\w.]+", lines[len(lines) // 2])) <= 6


def _looks_like_edges(head: str) -> bool:
    """Whether many lines each join two different numbers, and no two lines join the same ones."""
    lines = [line for line in head.split("\n")[:-1] if re.match(r"\W*\d", line)]
    edges = [
        re.fullmatch(r"[\s\[(]*(\d+)[\s,;]+(\d+)([\s,;]+[\d.]+)?[\s\]),]*", one) for one in lines
    ]
    pairs = {(edge[1], edge[2]) for edge in edges if edge and edge[1] != edge[2]}
    nodes = {node for pair in pairs for node in pair}
    is_joined = len(nodes) <= len(pairs) + 1
    return len(pairs) == len(lines) >= _FEWEST_UNHEADED_EDGES and is_joined


def error_if_no_maze(source: Source) -> InputError | None:
    """For a file that could not be read as a maze: the error to give if it is plainly not one."""
    head = source.text[:_SAMPLE]
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    if len(lines) > 1 and all(_NAMED_EDGE.fullmatch(line[:120]) for line in lines[1:20]):
        return source.error(f"this is an edge list, not a grid of cells; {_USE_LOAD_GRAPH}")
    words = re.findall(r"(?i)\b(?!true|false|nan|inf)[^\W\d_]{2,}", head)
    is_wordy = sum(map(len, words)) > 0.5 * len("".join(head.split())) and len(set(words)) > 1
    is_rectangle = len(set(map(len, lines))) == 1 and " " not in "".join(lines) and len(lines) > 1
    has_a_drawing = any(
        len(rows := list(block)) > 2 and not re.search(r"[^\W\d_]{3}", " ".join(rows))
        for length, block in groupby(lines, len)
        if length > 2
    )
    is_markup = head.lstrip()[:1] == "<" or re.match(r'[\s\[]*{\s*["}]', head)
    is_records = len(lines) > 2 and all(
        re.match(r'"?[^\W\d_][a-z][\w ]*"?[,;\t]', line) for line in lines
    )
    is_records = is_records and len({line[:3] for line in lines}) > 2
    if (is_markup or is_records or (is_wordy and len(set("".join(words))) > 6)) and not (
        is_rectangle or has_a_drawing or re.search(r"\[\s*\[\s*\d", head)
    ):
        unless = f", unless its --encoding is not {source.encoding}" * (
            source.encoding in CODE_PAGES
        )
        return source.error(f"this is not a maze or a map{unless}; {_OPENS}")
    return None
