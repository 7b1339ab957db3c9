"""Splits a maze's lines into cells, by separator or by character."""

import re

from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.body import Body
from wayout.formats.drawn.headings import without_heading
from wayout.formats.drawn.rows import rectangle_of
from wayout.formats.drawn.separators import WHITESPACE, split_row, table_separator
from wayout.formats.drawn.table import Table, by_character, by_token

_SAMPLE_ROWS = 12


def table_of(source: Source, options: Options, body: Body) -> Table:
    """Split the rows into cells, at their separator if they have one."""
    non_blank = [row for row in body.rows if row.strip()]
    sample = [row[:400].rstrip() for row in non_blank[:: len(non_blank) // _SAMPLE_ROWS + 1]]
    separator = table_separator(sample)
    if separator is not None and any(row.strip(f" {separator}") for row in non_blank):
        return _separated(source, options, body, separator, sample)
    if _is_spaced(non_blank, sample):
        indent = min(len(row) - len(row.lstrip()) for row in non_blank)
        body = body._replace(rows=[row.rstrip()[indent::2] for row in body.rows])
    return by_character(source, options, *rectangle_of(source, body))


def _separated(
    source: Source, options: Options, body: Body, separator: str, sample: list[str]
) -> Table:
    """A row of empty cells is floor if empty cells are. Otherwise it is dropped with a warning."""
    empty = f" {separator}"
    blanks_are_floor = separator != WHITESPACE and (
        any(2 * separator in row.strip(separator) for row in sample)
        or not re.search(r"[-\d._]", "".join(sample))
    )
    numbered = [
        (line, row)
        for line, row in zip(body.lines, body.rows, strict=True)
        if row.strip(empty) or (blanks_are_floor and separator in row)
    ]
    rows, lines = [split_row(row, separator) for _, row in numbered], [n for n, _ in numbered]
    is_in_margins = [not any(row[side].strip() for row in rows) for side in (0, -1)]
    rows, kept = without_heading(source, options, rows, lines)
    table = by_token(source, options, rows, kept, separator)

    # Above and below the table, such a row is only a margin unless the maze is open on that side.
    outside = [(lines[0] - 1, body.above, rows[0]), (lines[-1] + 1, body.below, rows[-1])]
    suspects = [(line, row) for line, row, edge in outside if sum(not c.strip() for c in edge) > 1]
    if not blanks_are_floor:
        suspects = list(zip(body.lines, body.rows, strict=True))
    dropped = [
        line for line, row in suspects if separator in row.strip(" ") and not row.strip(empty)
    ]
    if not dropped:
        is_open = [sum(not row[side].strip() for row in rows) > 1 for side in (0, -1)]
        if not any(map(all, zip(is_in_margins, is_open, strict=True))):
            return table
        return table._replace(
            warning="an outer column is empty, and is left out; fill it to keep it"
        )
    return table._replace(
        warning=f"line {dropped[0]} has only empty cells, and is left out; fill them in to keep it"
    )


def _is_spaced(non_blank: list[str], sample: list[str]) -> bool:
    """Whether every other column is blank, because a space follows each cell."""
    indent = min(len(row) - len(row.lstrip()) for row in sample)
    if len(non_blank) < 2 or len(sample[0]) - indent < 3:
        return False
    top = sample[0].strip()[::2]
    if top.count(" ") > (len(top) // 3 if len(non_blank) > 2 else 0):
        return False
    return all(not row[indent + 1 :: 2].strip() for row in non_blank)
