"""Reads the forms in which a caller gives edges. networkx and SciPy are never imported."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import end_columns, plain_name
from wayout._core.errors import InputError, LimitError, brief
from wayout.graph.names import Nodes, nodes_of
from wayout.search.space import is_networkx_graph, is_sparse_matrix

DEFAULT_WEIGHT = "weight"

_LABEL_COLUMNS = ("key", "id", "osmid", "index")  # They hold numbers, but not costs.
_FORMS = "(tail, head, cost) triples, a dict of dicts, a networkx graph or a SciPy sparse matrix"


class EdgeList(NamedTuple):
    """Edges between numbered nodes, as they were given. The costs are not yet checked for range."""

    nodes: Nodes
    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[np.float64]


def read_edges(edges: Any, weight: Hashable, more_nodes: Iterable[Hashable] = ()) -> EdgeList:
    """`more_nodes` belong to the graph even if no edge touches them, unless it lists its own."""
    if callable(weight) or not isinstance(weight, Hashable):
        raise InputError(f"weight must name an attribute of the edges, not {brief(weight)}")
    if is_networkx_graph(edges):
        return _from_rows(list(edges.edges(data=True)), weight, edges.nodes, keeps_order=True)
    if is_sparse_matrix(edges):
        return _from_sparse(edges, weight)
    if isinstance(edges, Mapping) and hasattr(edges, "isdisjoint"):  # networkx's `graph.edges`.
        raise InputError("this is a view of a networkx graph's edges; pass the graph itself")
    if hasattr(edges, "columns") and hasattr(edges, "__array__"):
        return _from_rows(_rows_of_frame(edges, weight), DEFAULT_WEIGHT, more_nodes)
    if isinstance(edges, Mapping):
        return _from_rows(_rows_of_dict(edges), weight, [*edges, *more_nodes])
    if hasattr(edges, "__array__"):
        return _from_table(edges, weight, list(more_nodes))
    if isinstance(edges, str | bytes) or hasattr(edges, "__fspath__"):
        raise InputError(f"to read a file, call wayout.load_graph({brief(edges)})")
    if not isinstance(edges, Iterable):
        raise InputError(f"edges must be {_FORMS}, not {brief(edges)}")
    return _from_rows(list(edges), weight, more_nodes)


def _from_sparse(matrix: Any, weight: Hashable) -> EdgeList:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"a graph's matrix has a row and a column for each node, not the shape {matrix.shape}"
        )
    entries = matrix.tocoo()
    if entries.dtype.kind not in "biuf":
        raise InputError(f"a graph's costs must be real numbers, not {entries.dtype}")
    costs = np.ones(len(entries.data)) if weight is None else entries.data.astype(np.float64)
    return EdgeList(nodes_of(range(matrix.shape[0])), entries.row, entries.col, costs)


def _rows_of_frame(frame: Any, weight: Hashable) -> list[Any]:
    """A DataFrame's edges. Columns are found by name if they can be, and keep their own types."""
    columns = list(frame.columns)
    if named := end_columns(list(map(str, columns))):
        ends = [columns[at] for at in named]
    else:
        ends = [column for column in columns if column != weight][:2]
    others = [column for column in columns if column not in ends]
    costs = [] if weight is None else [weight] if weight in others else others
    is_named_weight = weight not in (None, DEFAULT_WEIGHT)
    is_label = any(plain_name(str(column)) in _LABEL_COLUMNS for column in costs)
    if len(ends) < 2 or (not named and len(columns) > 3):
        raise InputError(
            f"cannot tell the tail and the head among the columns {brief(columns)}; "
            'name them "source" and "target"'
        )
    if costs != [weight] and (len(costs) > 1 or is_label or is_named_weight):
        choice = f"as one of {brief(others)}, or " if others else ""
        raise InputError(
            f"there is no column {brief(weight)}; pass weight {choice}as None for a cost of 1 each"
        )
    return list(zip(*(list(frame[column]) for column in (*ends, *costs)), strict=True))


def _from_table(edges: Any, weight: Hashable, more_nodes: list[Any]) -> EdgeList:
    if np.ma.is_masked(edges):
        raise InputError("some of the edges are masked; leave them out, or fill them in")
    table = np.asarray(edges)
    if table.dtype.names or table.size == 0:
        return _from_rows(table.tolist(), weight, more_nodes)
    if table.ndim != 2 or table.shape[1] not in (2, 3):
        raise InputError(
            f"an array of edges has a row of tail, head and cost for each, not the shape "
            f"{table.shape}; pass an adjacency matrix as scipy.sparse.csr_array(matrix)"
        )
    if table.dtype.kind not in "iuf":
        return _from_rows(table.tolist(), weight, more_nodes)
    ends = _whole_ends(table)
    if not set(map(type, more_nodes)) <= {int}:
        rows = zip(*ends.T.tolist(), *table[:, 2:].T.tolist(), strict=True)
        return _from_rows(list(rows), weight, more_nodes)
    has_costs = table.shape[1] == 3 and weight is not None
    costs = table[:, 2].astype(np.float64) if has_costs else np.ones(len(table))
    return _from_integers(ends[:, 0], ends[:, 1], costs, np.array(more_nodes, ends.dtype))


def _whole_ends(table: NDArray[Any]) -> NDArray[Any]:
    ends = table[:, :2]
    if table.dtype.kind != "f":
        return ends if table.dtype == np.uint64 else ends.astype(np.int64)
    largest = 2.0 ** (np.finfo(table.dtype).nmant + 1)  # From here on, integers are rounded.
    is_whole = (ends == np.floor(ends)) & (abs(ends) < min(largest, 2.0**53))
    if not is_whole.all():
        row = int(is_whole.all(axis=1).argmin())
        raise InputError(
            f"edge {row} is {table[row].tolist()}; in an array of {table.dtype}, the tail and head "
            "must be whole numbers that it holds exactly, so pass a list of triples instead"
        )
    return ends.astype(np.int64)


def _from_integers(
    tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[np.float64], more_nodes: NDArray[Any]
) -> EdgeList:
    """Integer nodes are numbered in ascending order, which tends to keep neighbours together."""
    ends, count = np.concatenate([tails, heads, more_nodes]), len(tails)
    least = ends.min()
    if int(ends.max()) - int(least) < 4 * len(ends):  # A table is then quicker than sorting.
        offsets = (ends - least).astype(np.intp)
        is_used = np.bincount(offsets) > 0
        nodes = np.flatnonzero(is_used).astype(ends.dtype) + least
        numbers = (np.cumsum(is_used) - 1)[offsets]
    else:
        nodes, numbers = np.unique(ends, return_inverse=True)
    return EdgeList(nodes_of(nodes), numbers[:count], numbers[count : 2 * count], costs)


def _rows_of_dict(neighbours_of: Mapping[Any, Any]) -> list[tuple[Any, Any, Any]]:
    for tail, neighbours in neighbours_of.items():
        if not isinstance(neighbours, Mapping):
            raise InputError(
                f"{brief(tail)} maps to {brief(neighbours)}; a dict of edges must be "
                "{tail: {head: cost}}, so write dict(pairs), or dict.fromkeys(heads, 1)"
            )
    return [(tail, *edge) for tail, edges in neighbours_of.items() for edge in edges.items()]


def _from_rows(
    rows: list[Any], weight: Hashable, listed: Iterable[Hashable], keeps_order: bool = False
) -> EdgeList:
    tails, heads, given = _columns_of(rows)
    costs = np.ones(len(rows)) if weight is None or not given else _costs_of(rows, given, weight)
    listed = list(listed)
    nodes: list[Any] = [
        *listed,
        *(node for edge in zip(tails, heads, strict=True) for node in edge),
    ]
    if not keeps_order and set(map(type, nodes)) == {int} and max(map(abs, nodes)) < 2**63:
        tail_ids, head_ids, listed_ids = (np.array(ids, np.int64) for ids in (tails, heads, listed))
        return _from_integers(tail_ids, head_ids, costs, listed_ids)
    numbers = {node: number for number, node in enumerate(_distinct(nodes))}
    tail_numbers, head_numbers = (
        np.fromiter(map(numbers.__getitem__, ends), np.int64, len(rows)) for ends in (tails, heads)
    )
    return EdgeList(nodes_of(list(numbers)), tail_numbers, head_numbers, costs)


def _columns_of(rows: list[Any]) -> tuple[list[Any], list[Any], list[Any]]:
    """The tails, the heads and the costs. There are no costs if the edges are pairs."""
    for kind in set(map(type, rows)):
        if issubclass(kind, str | bytes) or not issubclass(kind, Sequence | np.ndarray):
            row = next(row for row in rows if type(row) is kind)
            raise InputError(f"an edge must be (tail, head, cost), not {brief(row)}")
    width = 2 if rows and len(rows[0]) == 2 else 3
    if set(map(len, rows)) - {width}:
        row = next(row for row in rows if len(row) != width)
        raise InputError(
            f"the edges must all be (tail, head, cost) or all (tail, head); one is {brief(row)}"
        )
    costs = [row[2] for row in rows] if width == 3 else []
    return [row[0] for row in rows], [row[1] for row in rows], costs


def _distinct(nodes: list[Any]) -> dict[Hashable, None]:
    try:
        distinct = dict.fromkeys(nodes)
    except TypeError as error:
        raise InputError(
            f"a node must be hashable ({error}); use a tuple in place of a list"
        ) from None
    for node in distinct:
        if node is None or (isinstance(node, float) and math.isnan(node)):
            raise InputError(f"{node} cannot be a node; leave out an edge that lacks an end")
    return distinct


def _costs_of(rows: list[Any], given: list[Any], weight: Hashable) -> NDArray[np.float64]:
    if any(issubclass(kind, Mapping) for kind in set(map(type, given))):
        _check_weight(rows, weight)
        given = [each.get(weight, 1) if isinstance(each, Mapping) else each for each in given]
    elif weight != DEFAULT_WEIGHT:
        raise InputError(f"the edges have no attributes, so no {brief(weight)}; leave weight out")
    for kind in set(map(type, given)):
        if issubclass(kind, complex) or not issubclass(kind, Number | np.bool_):
            row = next(row for row, cost in enumerate(given) if type(cost) is kind)
            raise InputError(
                f"{edge_in_words(*rows[row][:2])} costs {brief(given[row])}, "
                f"which is a {kind.__name__}; a cost must be a number"
            )
    try:
        return np.array(given, np.float64)
    except OverflowError:
        raise LimitError("a cost is too large for a 64-bit float; scale the costs down") from None


def _check_weight(rows: list[Any], weight: Hashable) -> None:
    """As in networkx, an edge with no "weight" costs 1. Refuse where that is likely a mistake."""
    lacking = [row for row in rows if isinstance(row[2], Mapping) and weight not in row[2]]
    if not lacking or (weight == DEFAULT_WEIGHT and len(lacking) < len(rows)):
        return
    if len(lacking) < len(rows):
        raise InputError(
            f"{edge_in_words(*lacking[0][:2])} has no {brief(weight)}; give every edge one"
        )
    others = {name: None for row in rows for name, value in row[2].items() if _may_be_cost(value)}
    if others or weight != DEFAULT_WEIGHT:
        choice = f"as one of {brief(list(others))}, or " if others else ""
        raise InputError(
            f"no edge has a {brief(weight)}; pass weight {choice}as None for a cost of 1 each"
        )


def _may_be_cost(value: Any) -> bool:
    if isinstance(value, str):  # OSMnx saves its numbers as text, and networkx leaves them so.
        return value.replace(".", "", 1).isdecimal()
    return isinstance(value, Mapping | Number) and not isinstance(value, bool)


def edge_in_words(tail: Any, head: Any) -> str:
    return f"the edge from {brief(tail)} to {brief(head)}"
