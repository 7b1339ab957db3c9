"""Mazes of characters and grids of numbers."""

import math
import re
from collections.abc import Sequence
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
from wayout.formats.drawn.literals import list_literal
from wayout.formats.drawn.table import Table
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
    options = (*legend.OPTIONS, "header")

    def read(self, source: Source, options: Options) -> Blueprint:
        order = choice(options, "header", "xy", "rc")
        if (table := list_literal(source, options)) is not None:
            blueprint = blueprint_of(source, options, table)
            if ends := _labelled_ends(source.text):
                _apply_header(source, options, blueprint, ends, order, table.lines)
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
        numbers = body.numbers + _labelled_ends("\n".join(body.notes)) * (len(body.numbers) < 4)
        if numbers:
            _apply_header(source, options, blueprint, numbers, order, body.lines)
        return blueprint


def blueprint_of(
    source: Source, options: Options, table: Table, gaps_are_ends: bool = True
) -> Blueprint:
    meaning = legend.Legend(source, options, table)
    costs, starts = meaning.costs(), table.find(meaning.starts)
    mark = table.symbols[table.codes[starts[1]]] if len(starts) > 1 else ""
    blueprint = Blueprint(
        costs, only_start(source, options, starts, mark, table.lines), table.find(meaning.goals)
    )
    blueprint.reading = meaning.describe()
    is_wall = _walls_among(costs)
    border, ends = straight_border(is_wall), starts + list(blueprint.goals)
    if _lacks_its_bottom(is_wall):
        blueprint.warnings = ["it has walls on three sides but none below; is it cut off?"]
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


def _labelled_ends(text: str) -> list[int]:
    """The coordinates from labels such as "start: 1 1" and "end = (3, 5)", if both are present."""
    pair = r"\w*[^\w\n]{1,9}(\d{1,9})[^\w\n]{1,3}(\d{1,9})"
    start, goal = (
        re.search(rf"(?i)\b(?:{name}){pair}", text[:2000] + "\n" + text[-2000:])
        for name in ("start", "end|goal|exit|finish|target")
    )
    return (
        [int(number) for match in (start, goal) for number in match.groups()]
        if start and goal
        else []
    )


def _walls_among(costs: NDArray[Any]) -> NDArray[np.bool_]:
    return np.equal(costs, 0 if costs.dtype == np.uint8 else np.inf)  # type: ignore[no-any-return]


def _apply_header(
    source: Source,
    options: Options,
    blueprint: Blueprint,
    numbers: list[int],
    order: str | None,
    lines: Sequence[int],
) -> None:
    """Check the size that the header states, and read the start and goal from it if present."""
    rows, cols = blueprint.costs.shape
    size, ends = (numbers[:-4], numbers[-4:]) if len(numbers) >= 4 else (numbers, [])
    # A size may count either cells or the rooms between walls. A single number may be the height or
    # the width.
    sizes = [sorted((rows, cols)), sorted((rows // 2, cols // 2)), [rows], [cols], [1], []]
    if sorted(size) not in sizes:
        raise source.error(
            f"the maze is {rows}x{cols}, but a line of numbers says {' '.join(map(str, numbers))}; "
            "check that the file is whole, or remove those numbers",
            lines[-1],
        )
    is_marked = blueprint.start and blueprint.goals and BY_GAPS not in blueprint.reading
    if not ends or is_marked or ("start" in options and "goals" in options):
        return
    is_wall = _walls_among(blueprint.costs)
    a, b, c, d = ends
    readings: dict[str, tuple[Cell, Cell]] = {"rc": ((a, b), (c, d)), "xy": ((b, a), (d, c))}
    fitting = [
        name
        for name, cells in readings.items()
        if order in (None, name)
        and all(row < rows and col < cols and not is_wall[row, col] for row, col in cells)
    ]
    if len({readings[name] for name in fitting}) > 1:
        raise source.error(
            f"the ends {a} {b} and {c} {d} may be x,y or row,col; pass --header xy or --header rc",
            1,
        )
    if not fitting:
        raise source.error(
            f"the numbers {a} {b} and {c} {d} are neither a row nor two open cells "
            "counted from 0; mend that line, or pass --start and --goal",
            1,
        )
    start, goal = readings[fitting[0]]
    blueprint.start, blueprint.goals = start, [goal]
    blueprint.reading = (
        blueprint.reading.removesuffix(BY_GAPS)
        + f", ends from the header as {'x,y' if fitting[0] == 'xy' else 'row,col'}"
    )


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
