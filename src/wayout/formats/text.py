"""The plain text maze."""

from collections import Counter

from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Marker, MazeBuilder
from wayout.formats.characters import WALL, Characters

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
        top, bottom = drawn[0], drawn[-1] + 1
        rows = [line.rstrip() for line in lines[top:bottom]]
        width = max(map(len, rows))

        # Where the floor is not spaces, or walls frame the maze, blanks round it are not cells.
        spaceless = not any(" " in row for row in rows) and any(
            floor in source.text for floor in ".123456789"
        )
        if not (spaceless or _is_framed(rows, width)):
            top, bottom, width = _with_blank_edges(lines, top, bottom, width)
            rows = [line.rstrip() for line in lines[top:bottom]]

        characters = Characters(source, rows, top + 1, width)
        costs = characters.costs(LEGEND, _EXPECTED)
        if spaceless:
            _check_lengths(source, rows, top + 1)
        starts = [Marker(cell, "S", characters.line_of(cell)) for cell in characters.find("S")[:2]]
        return Blueprint(costs, starts, characters.find("E"))


def _is_framed(rows: list[str], width: int) -> bool:
    """Whether most of the first row, the last row and the last column are wall."""
    last_column = "".join([row[width - 1 :] for row in rows])
    sides = (rows[0], width), (rows[-1], width), (last_column, len(rows))
    return len(rows) > 2 and all(2 * side.count("#") > length for side, length in sides)


def _with_blank_edges(lines: list[str], top: int, bottom: int, width: int) -> tuple[int, int, int]:
    """Take in the rows and columns of spaces at the edges, if they make an exact rectangle."""
    length = len(lines[top])
    if any(len(line) != length or "\t" in line for line in lines[top:bottom]):
        return top, bottom, width
    blank = " " * length
    while top > 0 and lines[top - 1] == blank:
        top -= 1
    while bottom < len(lines) and lines[bottom] == blank:
        bottom += 1
    return top, bottom, length


def _check_lengths(source: Source, rows: list[str], first_line: int) -> None:
    """With no spaces for an editor to trim, a row of another length is a mistake."""
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for line, row in enumerate(rows, first_line):
        if len(row) != usual:
            raise source.error(
                f"this row has {len(row)} cells and others have {usual}; make the rows one length",
                line,
            )
