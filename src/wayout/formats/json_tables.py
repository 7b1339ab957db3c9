"""Finds the maze among the lists of plain values in a JSON object, which may hold others too."""

import re
from typing import Any

import numpy as np

from wayout._core.errors import brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Options, check_size, choice
from wayout.formats.drawn.table import by_token
from wayout.formats.drawn.text import blueprint_of

_WALL_LIST = re.compile(r"walls?|obstacles?|blocked|blocks")
_OTHER_LIST = re.compile(r"\w*(path|solution|route|points|visited|goals|exits|starts)")
_MAZE_OR_PART = re.compile(rf"maze|grid|map|costs?|weights|{_WALL_LIST.pattern}")
_NO_GRID = re.compile(r"coordinates|edges|links")
_PLACE_KEYS = ("y", "x"), ("row", "col"), ("row", "column"), ("r", "c")


def tables_in(document: Any) -> dict[str, list[Any]]:
    """Each list of rows, under its keys joined by dots. A route's list of places is left out."""
    tables: dict[str, list[Any]] = {}
    waiting: list[tuple[str, Any]] = [("", document)] if isinstance(document, dict) else []
    for name, value in waiting:  # The list grows as it is read.
        key = name.rpartition(".")[2]
        if _NO_GRID.fullmatch(key) and isinstance(value, list):
            return {}
        if _WALL_LIST.fullmatch(key) and _named_places(value):
            tables[name] = value
        elif _is_a_table(value):
            if not (_OTHER_LIST.fullmatch(key) and are_places(value)):
                tables[name] = value
        elif isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += [(f"{name}.{part}".lstrip("."), item) for part, item in items]
    return tables


def _is_a_table(value: Any) -> bool:
    if not (isinstance(value, list) and value):
        return False
    if all(isinstance(row, str) for row in value):
        is_even = len(value) > 1 and len(set(map(len, value))) == 1 and len(value[0]) > 1
        return is_even and not re.search(r"([a-z])(?!\1)[a-z]{2}", " ".join(value))
    return all(
        isinstance(row, list) and row and not isinstance(row[0], dict | list) for row in value
    )


def are_places(rows: list[Any]) -> bool:
    """Whether each is a pair of numbers that could be a row and a column."""
    return all(
        isinstance(row, list) and len(row) == 2 and all(type(n) is int and n >= 0 for n in row)
        for row in rows
    )


def _named_places(value: Any) -> list[list[int]] | None:
    """Each row and column, if this is a list of objects that name those and nothing else."""
    for keys in _PLACE_KEYS if isinstance(value, list) else ():
        if all(isinstance(item, dict) and item.keys() == set(keys) for item in value):
            places = [[item[key] for key in keys] for item in value]
            return places if are_places(places) else None
    return None


def read_table(source: Source, options: Options, document: dict[str, Any]) -> Blueprint:
    tables = tables_in(document)
    # A table that is called the maze is taken, unless another could add walls or costs to it.
    likely = [name for name in tables if _MAZE_OR_PART.fullmatch(name.rpartition(".")[2])]
    given = options.get("layer", likely or list(tables))
    names = [re.sub(r"[^\w.]|_", "", str(name).lower()) for name in np.ravel(given)]
    if len(names) != 1 or names[0] not in tables:
        raise source.error(
            f"say which table is the maze: --layer with one of {brief(list(tables))}"
        )
    rows = tables[names[0]]
    if places := _named_places(rows):  # They say nothing about the order of a pair in the ends.
        return _from_places(source, options | {"header": "rc"}, document, places)
    if _WALL_LIST.fullmatch(names[0].rpartition(".")[2]) and are_places(rows):
        return _from_places(source, options, document, rows)
    cells = [["nan" if cell is None else str(cell) for cell in row] for row in rows]
    table = by_token(source, options, cells, [1] * len(cells))
    return blueprint_of(
        source, options, table._replace(lines=(), is_tabulated=not isinstance(rows[0], str))
    )


def _from_places(
    source: Source, options: Options, document: dict[str, Any], walls: list[Any]
) -> Blueprint:
    """The maze of a size and a list of the places of its walls."""
    sides = ("rows", "height", "size"), ("cols", "columns", "width", "size")
    shape = [next((document[key] for key in keys if key in document), None) for keys in sides]
    rows, cols = (side if type(side) is int and side > 0 else 0 for side in shape)
    if not (rows and cols):
        raise source.error('it lists the places of walls, so it needs "rows" and "cols" too')
    check_size(source, options, rows, cols)
    order = choice(options, "header", "xy", "rc")
    readings = {"rc": [(a, b) for a, b in walls], "xy": [(b, a) for a, b in walls]}
    fitting = [
        name
        for name, cells in readings.items()
        if order in (None, name) and all(row < rows and col < cols for row, col in cells)
    ]
    if len(fitting) != 1:
        raise source.error(
            "its places may be x,y or row,col; pass --header xy or --header rc"
            if fitting
            else f"a wall lies outside the {rows}x{cols} cells, which are counted from 0"
        )
    options["header"] = fitting[0]  # The ends are in the same order.
    costs = np.ones((rows, cols), np.uint8)
    costs[tuple(np.transpose(readings[fitting[0]]))] = 0
    return Blueprint(costs, reading=f"a list of walls, as {fitting[0]}")
