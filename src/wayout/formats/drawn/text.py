"""Mazes of characters and grids of numbers."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS, Border, straight_border
from wayout.formats.builder import Blueprint, MazeBuilder, Options, choice, only_start
from wayout.formats.codes import START_CODE, WALL, lines_of
from wayout.formats.drawn import legend
from wayout.formats.drawn.body import body_of
from wayout.formats.drawn.cells import table_of
from wayout.formats.drawn.headings import labelled_table
from wayout.formats.drawn.literals import list_literal
from wayout.formats.drawn.stated_ends import apply_numbers, labelled_ends
from wayout.formats.drawn.table import Table
from wayout.formats.wall_masks import may_be_masks, read_masks
from wayout.grid.moves import Cell

# `encode` writes this above a maze whose two gaps would otherwise be read as its start and goal.
_NO_ENDS = "; the gaps in this border mean nothing"
# Written for each start or goal on a cell of cost above 1, since its mark replaces the digit.
_HIDDEN_COST = re.compile(r"; the mark at (\d{1,9}),(\d{1,9}) hides a cost of ([2-9])")


class TextFileMazeBuilder(MazeBuilder):
    r"""Reads a maze of characters or a grid of numbers, and works out what each symbol means.

    In the plainest form `#` is a wall, space or `.` floor, 1-9 a cost, `S` the start, `E` an exit.

    >>> import io
    >>> maze = TextFileMazeBuilder().build(io.StringIO("S3#\n..E"))
    >>> maze.start, maze.goals, maze[0, 1]
    ((0, 0), ((1, 2),), 3)
    """

    name = "text"
    options = (*legend.OPTIONS, "header", "decimal", "bits")

    def read(self, source: Source, options: Options) -> Blueprint:
        choice(options, "header", "xy", "rc")
        if (table := labelled_table(source, options)) is not None:
            return blueprint_of(source, options, table)
        if (table := list_literal(source, options)) is not None:
            blueprint = blueprint_of(source, options, table)
            if ends := labelled_ends(source.text):
                apply_numbers(source, options, blueprint, ends, table.lines)
            return blueprint
        body = body_of(source, "".join(str(options.get(name, "")) for name in legend.OPTIONS))
        table = table_of(source, options, body)
        blueprint = blueprint_of(source, options, table, gaps_are_ends=_NO_ENDS not in body.notes)
        for match in filter(None, map(_HIDDEN_COST.fullmatch, body.notes)):
            row, col, cost = map(int, match.groups())
            # Ignore the note if the mark has been moved.
            if (row, col) in (blueprint.start, *blueprint.goals):
                blueprint.costs = np.require(blueprint.costs, requirements="W")
                blueprint.costs[row, col] = cost
        numbers = body.numbers + labelled_ends("\n".join(body.notes)) * (len(body.numbers) < 4)
        if numbers:
            apply_numbers(source, options, blueprint, numbers, body.lines, body.route)
        return blueprint


def blueprint_of(
    source: Source, options: Options, table: Table, gaps_are_ends: bool = True
) -> Blueprint:
    if may_be_masks(options) and (maze := _as_masks(source, options, table)):
        return maze
    meaning = legend.Legend(source, options, table)
    costs, starts = meaning.costs(), table.find(meaning.starts)
    mark = table.symbols[table.codes[starts[1]]] if len(starts) > 1 else ""
    blueprint = Blueprint(
        costs, only_start(source, options, starts, mark, table.lines), table.find(meaning.goals)
    )
    blueprint.reading = meaning.describe()
    is_wall = _walls_among(costs)
    border, ends = straight_border(is_wall), starts + list(blueprint.goals)
    cut_off = (
        _lacks_its_bottom(is_wall) and "it has walls on three sides but none below; is it cut off?"
    )
    blueprint.warnings = [warning for warning in (table.warning, cut_off) if warning]
    if border is None:
        return blueprint
    if gaps_are_ends and not ends and len(border.gaps) == 2:
        blueprint.start, blueprint.goals = border.gaps[0], border.gaps[1:]
        blueprint.reading += BY_GAPS
    elif not (gaps_are_ends and _are_labels(ends, border, costs.shape)):
        return blueprint
    # Block the margin, so that no path goes around the outside of the maze.
    if is_wall[border.box].shape != is_wall.shape:
        is_wall |= border.outside(costs.shape)
        is_wall[tuple(np.reshape(ends, (-1, 2)).astype(int).T)] = False
        blueprint.costs = np.where(is_wall, np.inf, costs)
    return blueprint


def _as_masks(source: Source, options: Options, table: Table) -> Blueprint | None:
    """The table's maze if its cells are wall masks, in decimal or in hexadecimal."""
    is_decimal = all(map(str.isdecimal, table.counts))
    pattern = r"1?\d?\d|2[0-4]\d|25[0-5]" if is_decimal else r"(0x)?[\da-f]{1,2}"
    if not all(re.fullmatch(pattern, symbol, re.IGNORECASE | re.ASCII) for symbol in table.counts):
        if "bits" in options:
            raise source.error("--bits is for a table of wall masks, and this has other cells")
        return None
    values = {symbol: int(symbol, 10 if is_decimal else 16) for symbol in table.counts}
    return read_masks(source, options, table.look_up(values, np.uint8))


def _are_labels(ends: list[Cell], border: Border, shape: tuple[int, ...]) -> bool:
    """Whether the start and the goals are all marked just outside the border, next to gaps."""
    if len(ends) < 2 or not all(
        any(math.dist(end, gap) == 1 for gap in border.gaps) for end in ends
    ):
        return False
    outside = border.outside(shape)
    return all(outside[end] for end in ends)


def _lacks_its_bottom(is_wall: NDArray[np.bool_]) -> bool:
    sides = is_wall[:, [0, -1]]
    return bool(
        min(is_wall.shape) > 3
        and is_wall[0].mean() > 0.8
        and sides.all()
        and (~is_wall[-1]).sum() > 2
    )


def _walls_among(costs: NDArray[Any]) -> NDArray[np.bool_]:
    return np.equal(costs, 0 if costs.dtype == np.uint8 else np.inf)  # type: ignore[no-any-return]


def hidden_cost_note(cell: Cell, cost: int) -> bytes:
    return f"; the mark at {cell[0]},{cell[1]} hides a cost of {cost}\n".encode()


def encode(codes: NDArray[np.uint8]) -> bytes:
    """Encode floor as spaces inside a closed border, or else as dots, which editors do not trim."""
    is_closed = not (codes[[0, -1]].any() or codes[:, [0, -1]].any())
    border = None if is_closed else straight_border(codes == WALL)
    note = (
        f"{_NO_ENDS}\n"
        if border is not None
        and len(border.gaps) >= 2
        and (codes.max() < START_CODE or codes[border.box].shape != codes.shape)
        else ""
    )
    return note.encode() + lines_of(codes, f"#{' ' if is_closed else '.'}23456789SE")
