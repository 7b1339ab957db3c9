"""Finds the rectangle of a character maze, given blank margins and rows of uneven length."""

from collections import Counter

from wayout._core.source import Source
from wayout.formats.drawn.body import Body
from wayout.formats.drawn.table import uneven_row

_FLOORS = ".-_0123456789"


def rectangle_of(source: Source, body: Body) -> tuple[list[str], list[int], int]:
    """The maze's rows, their line numbers, and the width to pad them to.

    Surrounding spaces count as cells only if the maze has no border and all lines are equally long.
    """
    non_blank = [place for place, row in enumerate(body.rows) if row.strip()]
    inner = slice(non_blank[0], non_blank[-1] + 1)
    trimmed = [row.rstrip() for row in body.rows[inner]]
    width, length = max(map(len, trimmed)), len(body.rows[0])
    wall = (
        Counter(trimmed[0][:400].replace(" ", "")).most_common(1)[0][0]
        if trimmed[0][:400].strip()
        else "#"
    )
    has_top_and_side = wall not in _FLOORS and _has_top_and_side(trimmed, width, wall)
    is_rectangle = all(len(row) == length and "\t" not in row for row in body.rows)
    rows, lines = body.rows, body.lines
    if not is_rectangle or (has_top_and_side and _is_mostly(wall, trimmed[-1], width)):
        rows, lines = rows[inner], lines[inner]
    elif _has_floor_of_spaces(trimmed):
        width = length
    rows = [row[:width].rstrip("\t") for row in rows]

    # Editors trim trailing spaces, so a short row is padded with floor. It is an error if the maze
    # does not use spaces for floor, or if the row looks truncated.
    short, usual = [place for place, row in enumerate(rows) if len(row) < width], width
    if short and not _has_floor_of_spaces(rows):
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        short = [place for place, row in enumerate(rows) if len(row) != usual]
    elif short:
        cut_off = len(rows) - 1 if len(rows[-1]) < width - 1 else None
        short = [
            place for place in short if has_top_and_side and (not rows[place] or place == cut_off)
        ]
    if short:
        raise source.error(
            uneven_row(len(rows[short[0]]), usual, lines[short[0]], short[0] == 0),
            lines[short[0]],
        )
    return rows, lines, width


def _is_mostly(wall: str, side: str, length: int) -> bool:
    return 2 * side.count(wall) > length


def _has_top_and_side(rows: list[str], width: int, wall: str) -> bool:
    """Whether walls frame the maze on its top and its right."""
    last_column = "".join([row[width - 1 :] for row in rows])
    indent = len(rows[0]) - len(rows[0].lstrip())
    return (
        len(rows) > 2
        and _is_mostly(wall, rows[0], width - indent)
        and _is_mostly(wall, last_column, len(rows))
    )


def _has_floor_of_spaces(rows: list[str]) -> bool:
    if any(" " in row.strip() for row in rows):
        return True
    return not any(floor in row for floor in _FLOORS for row in rows)
