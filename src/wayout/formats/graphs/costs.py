"""Chooses the column that holds the edges' costs, and reads it."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import plain_name
from wayout.formats.builder import Options
from wayout.formats.records.table import Table
from wayout.formats.records.values import looks_numeric, numbers_in

NO_WEIGHT = "none"

_COST = "(edge)?(weight|cost)s?"
_MEASURE = re.compile(
    r"(?!reverse|timestamp|timeset|timezone)"
    r"(\w*(weight|cost|length|distance|time|duration)\w*|(dist|len)(m|km|mi)?|w|wt|km|m|miles?"
    r"|(kilo)?met(er|re)s|min(ute)?s?|sec(ond)?s?|hours|price|fare|toll|impedance)"
)
_NEVER_A_COST = re.compile(
    r"|[a-z]?id|(osm|edge|link|way|road|tag|object|mml)(id)?|\w*osm|key|index|unnamed\d*|ref|name"
    r"|lanes|\w*speed\w*|width|one?way|reversed|reverse\w*cost\w*|directed|bidirectional|twoway"
    r"|timestamp|year|date|type|colou?r|[rgb]|geom\w*|wkt"
)


def is_cost_name(name: str) -> bool:
    return bool(_MEASURE.fullmatch(plain_name(name[:100])))


def cost_column(table: Table, taken: Collection[int], options: Options) -> int | None:
    """The column of costs, or None if every edge costs 1. `taken` has those used otherwise."""
    if "weight" in options:
        given = options["weight"]
        if str(given).lower() == NO_WEIGHT and given not in table.names:
            return None
        column = table.chosen(given, "weight= (--weight)")
        if column in taken:
            raise table.source.error(
                f"{table.label(column)} holds nodes or positions, not costs; "
                "pass another weight= (--weight)"
            )
        return column

    free = [column for column in range(len(table.names)) if column not in taken]
    if any(table.names[column] for column in taken):
        free = [column for column in free if table.names[column]]
    plain = {column: plain_name(table.names[column]) for column in free}
    measures = [column for column in free if is_cost_name(table.names[column])]
    measures = [column for column in measures if table.sample(column)] or measures
    others = [
        column
        for column in free
        if not table.names[column]
        or (looks_numeric(table, column) and not _NEVER_A_COST.fullmatch(plain[column]))
    ]
    candidates = (
        [column for column in measures if re.fullmatch(_COST, plain[column])] or measures or others
    )
    if len(candidates) > 1:
        labels = " or ".join(map(table.label, candidates[:10]))
        example = table.names[candidates[0]] or candidates[0] + 1
        raise table.source.error(
            f"the cost could be {labels}; choose with weight= (--weight {example}), "
            f"or with --weight {NO_WEIGHT} every edge costs 1"
        )
    return candidates[0] if candidates else None


def costs_in(
    table: Table, column: int, options: Options, allows_negative: bool = False
) -> NDArray[np.float64]:
    other = f"or choose another weight= (--weight), which may be {NO_WEIGHT}"
    costs = numbers_in(table, column, options, f"write the cost alone, {other}")
    if (is_missing := np.isnan(costs)).any():
        problem = f"this edge has no cost in {table.label(column)}; give it one, {other}"
        raise table.error(problem, int(is_missing.argmax()))
    if not allows_negative and (costs < 0).any():
        row = int((costs < 0).argmax())
        raise table.error(
            f"the cost {costs[row]:g} in {table.label(column)} is negative; "
            "costs must be 0 or more, so correct it or remove the edge",
            row,
        )
    return costs


def default_weights_to_one(table: Table) -> list[str]:
    """networkx and Gephi leave out a `weight` of 1. Fill those in, and return a note if any."""
    column = table.find("weight")
    if column is None or not table.sample(column):
        return []
    table.columns[column], filled = re.subn(r"(?m)^\n", "1\n", table.columns[column])
    return [f"weight 1 for the {filled:,} with none"] if filled else []


def cost_note(table: Table, column: int | None) -> str:
    return "every edge costs 1" if column is None else f"costs from {table.label(column)}"
