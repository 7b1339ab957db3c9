"""JSON with an object for each cell, for each row, or for the maze and its ends."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size, only_start
from wayout.formats.documents import parse_json
from wayout.formats.drawn.stated_ends import apply_numbers
from wayout.formats.drawn.table import by_token
from wayout.formats.drawn.text import TextFileMazeBuilder, blueprint_of
from wayout.formats.json_tables import are_places, read_table, tables_in
from wayout.formats.wall_masks import read_masks
from wayout.grid.moves import Cell

Fields = dict[str, Any]

# These match a key in lower case, without its underscores and without "is" or "has" before it.
_SIDES = "n|north|top|up", "e|east|right", "s|south|bottom|down", "w|west|left"
_WALL = "wall|blocked|block|solid|obstacle"
_OPEN = "walkable|passable|open"
_KIND = "type|kind|state|tile|value"
_COST = "(terrain|move|movement|tile|cell)?(cost|weight)"
_START = "(start|entry|entrance|source)(point|cell|node|pos|position)?"
_GOAL = "(goal|end|exit|finish|target)(point|cell|node|pos|position)?"
_FLOOR_KINDS = "floor|path|empty|open|free|passage|space"


class JsonMazeBuilder(MazeBuilder):
    """Reads objects that have four sides, or that say whether they are a wall."""

    name = "json"
    options = (*TextFileMazeBuilder.options, "layer")

    def recognises(self, source: Source) -> bool:
        if not re.match(r'\s*({\s*"|[\[\s]+{)', source.text):
            return False
        try:
            document = _parsed(source)
        except InputError:  # `read` then says what is wrong with it.
            return re.search(r'(?i)"(is_?)?(wall|north)"\s*:', source.text) is not None
        return bool(_row_strings(document) or _cells_in(document) or tables_in(document))

    def read(self, source: Source, options: Options) -> Blueprint:
        document = _parsed(source)
        if strings := _row_strings(document):
            table = by_token(source, options, list(map(list, strings)), [1] * len(strings), "")
            return blueprint_of(source, options, table._replace(lines=(), is_tabulated=False))
        if not (cells := _cells_in(document)) and tables_in(document):
            maze = read_table(source, options, document)
            if not (maze.start and maze.goals) or BY_GAPS in maze.reading:
                _set_ends(source, options, maze, document, {})
            return maze
        if not cells:
            raise source.error('it has no list of cells such as {"wall": true}')
        shape = _shape_of(source, options, cells)

        def array_of(value_of: Any, dtype: type) -> NDArray[Any]:
            return np.array([value_of(cells[cell]) for cell in np.ndindex(shape)], dtype).reshape(
                shape
            )

        if all(_mask_of(fields) is not None for fields in cells.values()):
            blueprint = read_masks(source, {}, array_of(_mask_of, np.uint8), is_certain=True)
            assert blueprint is not None
            blueprint.reading = re.sub("wall masks with the bits [^,]*", "sides", blueprint.reading)
        else:
            costs = array_of(lambda fields: _cost_of(source, fields), float)
            blueprint = Blueprint(costs, reading="an object for each cell")
        _set_ends(source, options, blueprint, document, cells)
        return blueprint


def _parsed(source: Source) -> Any:
    return parse_json(source, object_hook=_with_plain_keys)


def _with_plain_keys(fields: Fields) -> Fields:
    return {re.sub(r"^(is|has)|[\W_]", "", key.lower()): value for key, value in fields.items()}


def _field(fields: Fields, pattern: str) -> Any:
    return next((value for key, value in fields.items() if re.fullmatch(pattern, key)), None)


def _lists_in(document: Any) -> Iterator[list[Any]]:
    """The document if it is a list, and otherwise the lists in its fields, at any depth."""
    waiting = [document]
    for value in waiting:  # The list grows as it is read.
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, list) and value:
            yield value


def _row_strings(document: Any) -> list[str] | None:
    """The rows, if some objects each have one string, all of one length and with some walls."""
    for items in _lists_in(document):
        if len(items) > 1 and all(isinstance(item, dict) for item in items):
            rows = [value for item in items for value in item.values() if isinstance(value, str)]
            is_rectangle = len(rows) == len(items) and len(set(map(len, rows))) == 1
            if is_rectangle and len(rows[0]) > 2 and len(set("".join(rows))) <= 12:
                return None if _cells_in(document) or "".join(rows).isalpha() else rows
    return None


def _cells_in(document: Any) -> dict[Cell, Fields] | None:
    """The objects of a list of rows, or of a flat list whose objects give their own places."""
    for items in _lists_in(document):
        rows = items if all(isinstance(item, list) for item in items) else [items]
        found: dict[Cell, Any] = {
            (r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)
        }
        if not all(isinstance(cell, dict) for cell in found.values()):
            continue
        if not any(map(_describes_a_cell, found.values())):
            continue
        places = [_place_of(cell) for cell in found.values()]
        if None not in places:
            return dict(zip(filter(None, places), found.values(), strict=True))
        if rows is items:
            return found
        width = _field(document, "cols|columns|width") if isinstance(document, dict) else None
        if type(width) is int and width > 0:
            return {divmod(number, width): cell for number, cell in enumerate(items)}
    return None


def _describes_a_cell(fields: Fields) -> bool:
    is_a_wall = re.fullmatch(_WALL, str(_field(fields, _KIND)), re.IGNORECASE)
    says_so = _field(fields, f"{_WALL}|{_OPEN}") in (True, False)
    return bool(is_a_wall or says_so or _mask_of(fields) is not None)


def _place_of(value: Any) -> Cell | None:
    if not isinstance(value, dict):
        return None
    for row, col in (("row|r|i", "col|column|c|j"), ("y", "x")):
        place = _field(value, row), _field(value, col)
        if all(type(number) is int and number >= 0 for number in place):
            return place
    return None


def _shape_of(source: Source, options: Options, cells: dict[Cell, Fields]) -> Cell:
    rows, cols = (max(numbers) + 1 for numbers in zip(*cells, strict=True))
    check_size(source, options, rows, cols)
    if len(cells) != rows * cols:
        raise source.error(f"it should list each of {rows}x{cols} cells once, counted from 0")
    return rows, cols


def _mask_of(fields: Fields) -> int | None:
    """A bit for each side that is true, or None if the cell has no sides."""
    sides = _field(fields, "walls?|sides|borders|doors|openings|passages")
    if isinstance(sides, list) and all(isinstance(side, str) for side in sides):
        values = [any(re.fullmatch(name, side.lower()) for side in sides) for name in _SIDES]
    elif isinstance(sides, list):
        values = sides
    else:
        named = sides if isinstance(sides, dict) else fields
        values = [_field(named, f"(wall|open)?({name})(wall|open)?") for name in _SIDES]
    if len(values) != 4 or not all(value in (True, False) for value in values):
        return None
    return sum(int(value) << bit for bit, value in enumerate(values))


def _cost_of(source: Source, fields: Fields) -> float:
    kind, cost = _field(fields, _KIND), _field(fields, _COST)
    wall, is_open = _field(fields, _WALL), _field(fields, _OPEN)
    if wall or is_open in (False,) or re.fullmatch(_WALL, str(kind), re.IGNORECASE):
        return math.inf
    is_said = kind is None or wall is not None or is_open is not None
    if not (is_said or re.fullmatch(f"{_FLOOR_KINDS}|{_START}|{_GOAL}", str(kind).lower())):
        raise source.error(f'a cell is a {brief(kind)}; give each such cell "wall": true or false')
    if cost is not None and not (type(cost) in (int, float) and 0 <= cost < 1e308):
        raise source.error(f"a cell's cost must be a number, 0 or more, not {brief(cost)}")
    return 1.0 if cost is None else float(cost)


def _stated(document: Any, role: str) -> list[Any]:
    """The ends that the document or an object in it gives: in a field, or two like `startRow`."""
    if not isinstance(document, dict):
        return []
    for fields in (document, *(value for value in document.values() if isinstance(value, dict))):
        parts = {axis: _field(fields, f"({role}){axis}") for axis in ("row", "col", "x", "y")}
        if found := _field(fields, f"({role})s?") or (_place_of(parts) and parts):
            is_several = isinstance(found, list) and isinstance(found[0], list | dict)
            return list(found) if is_several else [found]
    return []


def _set_ends(
    source: Source, options: Options, blueprint: Blueprint, document: Any, cells: dict[Cell, Fields]
) -> None:
    """The ends are cells that say so, or are given beside the cells, as objects or as pairs."""
    starts, goals = (
        [
            cell
            for cell, fields in sorted(cells.items())
            if _field(fields, role) in (True,)
            or re.fullmatch(role, str(_field(fields, _KIND)).lower())
        ]
        for role in (_START, _GOAL)
    )
    stated = [_stated(document, role) for role in (_START, _GOAL)]
    for ends, given in zip((starts, goals), stated, strict=True):
        ends += [] if ends else filter(None, map(_place_of, given))
    if starts or goals:
        blueprint.start, blueprint.goals = only_start(source, options, starts, "start"), goals
        blueprint.reading = blueprint.reading.removesuffix(BY_GAPS) + ", ends as it says"
    pairs = [pair for given in stated for pair in given]
    if len(stated[0]) == 1 < len(pairs) and are_places(pairs):
        apply_numbers(source, options, blueprint, pairs[0] + pairs[1], [1])
        step = -1 if blueprint.reading.endswith("x,y") else 1
        blueprint.goals = [*blueprint.goals, *(tuple(pair[::step]) for pair in pairs[2:])]
