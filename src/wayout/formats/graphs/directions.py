"""Which ways each row of a table of edges can be travelled."""

import re

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import plain_name
from wayout._core.errors import brief, warn_caller
from wayout.formats.builder import Options
from wayout.formats.graphs.blueprint import Edges
from wayout.formats.graphs.costs import costs_in
from wayout.formats.records.table import Table

_FORWARD, _BACKWARD, _BOTH = 1, 2, 3
_YES, _NO = ("yes", "y", "true", "t", "1", "1.0"), ("no", "n", "false", "f", "0", "0.0")
_ONE_WAY = (
    dict.fromkeys((*_YES, "ft", "forward"), _FORWARD)
    | dict.fromkeys((*_NO, "", "nan", "na", "null", "b", "both", "2", "unknown"), _BOTH)
    | dict.fromkeys(("-1", "-1.0", "tf", "reverse", "reversed", "backward"), _BACKWARD)
)
_GEOFABRIK = {"b": _BOTH, "f": _FORWARD, "t": _BACKWARD}
_TWO_WAY = dict.fromkeys(_YES, _BOTH) | dict.fromkeys((*_NO, ""), _FORWARD)
_GEPHI = {"directed": _FORWARD, "": _FORWARD, "undirected": _BOTH, "mutual": _BOTH}


def edges_in_table(
    table: Table,
    ends: tuple[NDArray[np.int64], NDArray[np.int64]],
    cost: int | None,
    options: Options,
    directed: bool,
) -> tuple[Edges, list[str]]:
    """The edges, and notes on their directions. `directed` holds unless a column says more."""
    if (reverse := _reverse_cost_column(table, cost)) is not None:
        forward, backward = _pgrouting_costs(table, cost, reverse, options)
        notes = [f"the way back from {table.label(reverse)}"]
        return join_directions(ends, forward, backward, options), notes
    costs = np.ones(len(table)) if cost is None else costs_in(table, cost, options)
    column, meanings = _direction_column(table, options)
    if column is None:
        return edges_one_way_or_both(ends, costs, options.get("directed", directed)), []
    ways = _ways(table, column, meanings)
    if meanings is not _GEPHI:
        _keep_paired_rows_apart(table, ends, ways)
    forward, backward = (np.where(ways & way, costs, np.inf) for way in (_FORWARD, _BACKWARD))
    notes = [f"directions from {table.label(column)}"]
    return join_directions(ends, forward, backward, options), notes


def edges_one_way_or_both(
    ends: tuple[NDArray[np.int64], NDArray[np.int64]], costs: NDArray[np.float64], directed: bool
) -> Edges:
    """An edge for each row, except where its cost is infinite."""
    rows = np.flatnonzero(costs < np.inf)
    return Edges(ends[0][rows], ends[1][rows], costs[rows], rows, bool(directed))


def join_directions(
    ends: tuple[NDArray[np.int64], NDArray[np.int64]],
    forward: NDArray[np.float64],
    backward: NDArray[np.float64],
    options: Options,
) -> Edges:
    """Edges from each row's cost in each direction, which is infinite where it is closed."""
    if not options.get("directed", not np.array_equal(forward, backward)):
        return edges_one_way_or_both(ends, np.minimum(forward, backward), False)
    there = edges_one_way_or_both(ends, forward, True)
    back = edges_one_way_or_both((ends[1], ends[0]), backward, True)
    return Edges._make([*map(np.concatenate, zip(there[:4], back[:4], strict=True)), True])


def _reverse_cost_column(table: Table, cost: int | None) -> int | None:
    name = "cost" if cost is None else re.escape(plain_name(table.names[cost]))
    column = table.find(f"(reverse|rev|r){name}|{name}(reverse|rev)", "reversecost")
    return None if column == cost else column


def _pgrouting_costs(
    table: Table, cost: int | None, reverse: int, options: Options
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A negative cost closes that direction, even if another column, such as a length, is paid."""
    paired = table.find(re.sub("^(reverse|rev|r)|(reverse|rev)$", "", _plain(table, reverse)))
    paid = np.ones(len(table)) if cost is None else costs_in(table, cost, options, cost == paired)
    backward = costs_in(table, reverse, options, allows_negative=True)
    forward = paid if paired is None or paired == cost else costs_in(table, paired, options, True)
    paid_back = backward if paired is None or paired == cost else paid
    return np.where(forward < 0, np.inf, paid), np.where(backward < 0, np.inf, paid_back)


def _plain(table: Table, column: int) -> str:
    return re.escape(plain_name(table.names[column]))


def _direction_column(table: Table, options: Options) -> tuple[int | None, dict[str, int]]:
    if options.get("directed") is False:
        return None, {}
    if (column := table.find("(is)?oneway")) is not None:
        is_geofabrik = "\nB\n" in "\n" + table.columns[column]
        return column, _ONE_WAY | _GEOFABRIK if is_geofabrik else _ONE_WAY
    if (column := table.find("(is)?(twoway|bidirectional|bothways)")) is not None:
        return column, _TWO_WAY
    if "directed" not in options:
        if (column := table.find("(is)?directed")) is not None:
            return column, _ONE_WAY
        column = table.find("type")
        if column is not None and any(cell.lower() in _GEPHI for cell in table.sample(column)):
            return column, _GEPHI
    return None, {}


def _ways(table: Table, column: int, meanings: dict[str, int]) -> NDArray[np.int8]:
    cells = table.columns[column].lower().split("\n")[:-1]
    try:
        return np.fromiter(map(meanings.__getitem__, cells), np.int8, len(cells))
    except KeyError as error:
        row = cells.index(error.args[0])
        choices = "Directed or Undirected" if meanings is _GEPHI else "yes or no"
        raise table.error(
            f"{brief(table.cells(column)[row])} in {table.label(column)} is not a direction; "
            f"write {choices}",
            row,
        ) from None


def _keep_paired_rows_apart(
    table: Table, ends: tuple[NDArray[np.int64], NDArray[np.int64]], ways: NDArray[np.int8]
) -> None:
    """OSMnx gives a two-way street a row for each direction, each with its own cost.

    A file is taken to be of that kind if most of its two-way rows have such a partner. In any other
    file, two rows between the same nodes are two streets.
    """
    rows = np.flatnonzero(ways == _BOTH)
    tails, heads = ends[0][rows], ends[1][rows]
    is_paired = np.isin(heads << 32 | tails, tails << 32 | heads)
    if 2 * np.count_nonzero(is_paired[tails != heads]) <= np.count_nonzero(tails != heads):
        return
    ways[rows[is_paired]] = _FORWARD
    if len(alone := rows[~is_paired]):
        problem = (
            f"most two-way streets have a row for each direction, but {len(alone):,} such as this "
            "have only one, which is used both ways; mark it as one-way if it is"
        )
        warn_caller(str(table.error(problem, int(alone[0]))))
