"""The plain text maze."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Marker, MazeBuilder
from wayout.formats.characters import WALL, Characters, lines_of

LEGEND = {"#": WALL, " ": 1, ".": 1, "S": 1, "E": 1} | {str(cost): cost for cost in range(1, 10)}
_EXPECTED = 'a maze is drawn with "#" (wall), space or "." (floor), 1-9 (cost), "S" and "E"'


class TextFileMazeBuilder(MazeBuilder):
    r"""Reads `#` as a wall, space or `.` as floor, 1-9 as a cost, `S` as start and `E` as an exit.

    >>> import io
    >>> maze = TextFileMazeBuilder().build(io.StringIO("S3#\n..E"))
    >>> maze.start, maze.goals, maze[0, 1]
    ((0, 0), ((1, 2),), 3)
    """

    def recognises(self, source: Source) -> bool:
        return True

    def read(self, source: Source) -> Blueprint:
        lines = source.text.split("\n")
        drawn = [number for number, line in enumerate(lines) if line and not line.isspace()]
        if not drawn:
            raise source.error(f"the file is empty; {_EXPECTED}")
        top, bottom, width = _extent(lines, drawn[0], drawn[-1] + 1)
        rows = [line[:width].rstrip("\t") for line in lines[top:bottom]]
        characters = Characters(source, rows, top + 1, width)
        costs = characters.costs(LEGEND, _EXPECTED)
        _check_short_rows(source, rows, top + 1, width)
        starts = [Marker(cell, "S", characters.line_of(cell)) for cell in characters.find("S")[:2]]
        return Blueprint(costs, starts, characters.find("E"))


def _extent(lines: list[str], top: int, bottom: int) -> tuple[int, int, int]:
    """The maze's first line, the line after its last, and its width.

    Spaces round what is drawn are cells only if it has no frame and they make an exact rectangle.
    """
    rows = [line.rstrip() for line in lines[top:bottom]]
    width, length = max(map(len, rows)), len(lines[top])
    is_rectangle = all(len(line) == length and "\t" not in line for line in lines[top:bottom])
    if not is_rectangle or (_has_top_and_side(rows, width) and _is_mostly_wall(rows[-1], width)):
        return top, bottom, width
    while top > 0 and lines[top - 1] == " " * length:
        top -= 1
    while bottom < len(lines) and lines[bottom] == " " * length:
        bottom += 1
    return top, bottom, length if _has_floor_of_spaces(rows) else width


def _is_mostly_wall(side: str, length: int) -> bool:
    return 2 * side.count("#") > length


def _has_top_and_side(rows: list[str], width: int) -> bool:
    """Whether walls frame the maze on its top and its right."""
    last_column = "".join([row[width - 1 :] for row in rows])
    return (
        len(rows) > 2
        and _is_mostly_wall(rows[0], width)
        and _is_mostly_wall(last_column, len(rows))
    )


def _has_floor_of_spaces(rows: list[str]) -> bool:
    if any(" " in row.strip() for row in rows):
        return True
    return not any(floor in row for floor in ".123456789" for row in rows)


def _check_short_rows(source: Source, rows: list[str], first_line: int, width: int) -> None:
    """Editors trim spaces, so a short row ends in floor, unless it cannot have had any."""
    short = [number for number, row in enumerate(rows) if len(row) < width]
    if short and not _has_floor_of_spaces(rows):
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        short = [number for number, row in enumerate(rows) if len(row) != usual]
        width = usual
    elif short:
        is_framed = _has_top_and_side(rows, width)
        is_cut_off = len(rows[-1]) < width - 1
        short = [
            n for n in short if is_framed and (not rows[n] or (is_cut_off and n == len(rows) - 1))
        ]
    if short:
        raise source.error(
            f"this row has {len(rows[short[0]])} cells and others have {width}; "
            "make the rows one length, or check that the file is whole",
            first_line + short[0],
        )


def encode(codes: NDArray[np.uint8]) -> bytes:
    """Floor is spaces inside a closed border. Without one it is dots, which no editor trims."""
    is_closed = not (codes[[0, -1]].any() or codes[:, [0, -1]].any())
    return lines_of(codes, f"#{' ' if is_closed else '.'}23456789SE")
