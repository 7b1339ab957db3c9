"""A table with an edge on each row."""

import copy
import re
import warnings
from contextlib import suppress

from wayout._core.column_names import end_columns, plain_name
from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.numbers import WRITTEN_NUMBER
from wayout.formats.graphs import positions
from wayout.formats.graphs.blueprint import GraphBlueprint
from wayout.formats.graphs.costs import cost_column, cost_note, default_weights_to_one, is_cost_name
from wayout.formats.graphs.directions import edges_in_table
from wayout.formats.graphs.node_names import number_nodes
from wayout.formats.records import headings
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table, as_column

_ADVICE = "write source,target,weight with one edge on each line"
_SAMPLE_CHARACTERS = 1 << 15
# networkx's write_edgelist ends each line with a dict, in which a number may be np.float64(2.5).
_ATTRIBUTES = re.compile(r"(?m)[ \t,;]\{('.*|)\}[ \t]*$")
_ATTRIBUTE = r"""[{ ]'%s': (?:np\.\w+\()?['"]?([^,'")}]*)"""
_BRACKETED_ROW = re.compile(r"(?m)^[ \t\[]*[(\[]([^()\[\]\n]*)[)\]][\], \t]*$")
_SAYS_UNDIRECTED = re.compile(r"[#%\s]*(undirected graph|sym\b)", re.IGNORECASE)


def _is_header(names: list[str]) -> bool:
    return end_columns(names) is not None


def sample_of(source: Source) -> Table | None:
    """The first rows, if the file could be an edge list. This is quick for a file of any size."""
    head = source.text[:_SAMPLE_CHARACTERS]
    if len(source.text) > len(head):
        head = head.rpartition("\n")[0]
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        table = _table_of(_with_text(source, head))
        if _is_header(table.names) or (len(table) and 2 <= len(table.names) <= 4):
            return table
    return None


def is_plainly_edges(table: Table) -> bool:
    """Whether a header names the two ends, or each row is two names and a number."""
    if _is_header(table.names) or (len(table.names) == 3 and is_cost_name(table.names[2])):
        return True
    if len(table.names) != 3 or table.problems:
        return False
    tails, heads, costs = map(table.sample, range(3))
    return all(map(WRITTEN_NUMBER.fullmatch, costs)) and all(
        re.search(r"[^\W\d_]|\(", name) for name in tails + heads
    )


def read_edge_list(source: Source, options: Options) -> GraphBlueprint:
    if source.text[:14].lower() == "%%matrixmarket":
        raise source.error("this is a Matrix Market file; pass scipy.io.mmread(path) to Graph")
    table = _table_of(source)
    if table.problems:
        raise table.problems[0]
    if not len(table):
        raise source.error(f"there are no edges; {_ADVICE}")
    if _is_adjacency_matrix(table):
        raise source.error(
            f"this is an adjacency matrix; {_ADVICE}, or read it with pandas and pass "
            "networkx.from_pandas_adjacency(table) to Graph"
        )
    tail, head = _end_columns(table, options)
    points = headings.end_point_columns(table.names)
    taken = {tail, head, *(column for point in points or () for column in point[:2])}
    notes = default_weights_to_one(table) if _has_attributes(source) else []
    cost = cost_column(table, taken, options)
    nodes, (tails, heads) = number_nodes([(table, tail), (table, head)])
    directed = not any(map(_SAYS_UNDIRECTED.match, table.comments))
    edges, ways = edges_in_table(table, (tails, heads), cost, options, directed)
    notes = [f"{table.label(tail)} to {table.label(head)}", cost_note(table, cost), *notes, *ways]
    blueprint = GraphBlueprint(nodes, edges, notes)
    positions.take_from_edges(blueprint, table, (tails, heads), options)
    return blueprint


def _is_adjacency_matrix(table: Table) -> bool:
    """Whether the first row has the same names as the first column."""
    if len(table.names) < 3 or len(table) not in (len(table.names), len(table.names) - 1):
        return False
    top, side = table.names, ["", *table.cells(0)]
    if not any(top):
        top, side = [column.partition("\n")[0] for column in table.columns], side[1:]
    return not top[0] and top[1:] == side[1:]


def _with_text(source: Source, text: str) -> Source:
    source = copy.copy(source)
    source.text = text
    return source


def _has_attributes(source: Source) -> bool:
    return bool(_ATTRIBUTES.search(source.text[:2000]))


def _table_of(source: Source) -> Table:
    text = source.text
    if _has_attributes(source):
        return _networkx_table(source)
    if _BRACKETED_ROW.match(text[:1000].lstrip()):
        text = _BRACKETED_ROW.sub(lambda row: row[1].replace("'", '"'), text)  # Python's tuples.
    # Programming contests put the numbers of nodes and edges above rows of three numbers.
    counts = re.match(r"\s*\d+[ \t]+(\d{1,18})[ \t]*(?=\n\s*\S+[ \t]+\S+[ \t]+\S)", text[:1000])
    if counts and int(counts[1]) == text[counts.end() :].strip().count("\n") + 1:
        text = "\n" * counts[0].count("\n") + text[counts.end() :]
    return read_table(_with_text(source, text), _is_header)


def _networkx_table(source: Source) -> Table:
    """The two nodes of each line, and a column for each attribute that the dicts have."""
    table = read_table(_with_text(source, _ATTRIBUTES.sub("", source.text)), _is_header)
    if table.names == ["", ""]:
        table.names = ["source", "target"]
    lines = source.text.split("\n")
    dicts = [lines[number - 1].partition("{")[2] for number in table.lines.tolist()]
    keys = dict.fromkeys(re.findall(r"(?:^|, )'([^']+)': ", "\n, ".join(dicts)))
    for key in list(keys)[:50]:
        search = re.compile(_ATTRIBUTE % re.escape(key)).search
        table.names.append(key)
        table.columns.append(as_column([(search(" " + each) or ("", ""))[1] for each in dicts]))
    table.separator = ","  # Python's decimal mark is always a point.
    return table


def _end_columns(table: Table, options: Options) -> tuple[int, int]:
    if "columns" in options:
        given = options["columns"]
        pair = given.split(",") if isinstance(given, str) else given
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and pair[0] != pair[1]):
            raise InputError(f"columns must be two columns, such as from,to, not {brief(given)}")
        tail, head = (table.chosen(each, "columns= (--columns)") for each in pair)
        return tail, head
    if ends := end_columns(table.names):
        return ends
    if len(table.names) < 2:
        raise table.error(f"an edge needs two nodes, and this row has one field; {_ADVICE}", 0)
    names = table.names
    free = [at for at in table.columns_without_index() if not is_cost_name(names[at])] or [0]
    starts_with_id = plain_name(names[free[0]]) in ("id", "edge", "edgeid", "no")
    is_unclear = starts_with_id or headings.names_an_end(names[free[0]])
    if (
        headings.point_columns(names)
        or is_unclear
        or not 2 <= len(free) <= 3 + ("weight" in options)
    ):
        what = f"the header {brief(','.join(names))}" if any(names) else f"{len(names)} columns"
        raise table.source.error(
            f"cannot tell an edge's two nodes from {what}; name them source and target in a "
            "header, or pass columns= (--columns 1,2)"
        )
    return free[0], free[1]
