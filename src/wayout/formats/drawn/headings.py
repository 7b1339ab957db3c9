"""Removes what spreadsheets, pandas and R write around a table: margins, headings and an index."""

import re
from string import ascii_uppercase

from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.table import canonical

Rows = list[list[str]]

_NAME = re.compile(r"[^\W\d]\w*( \w+)*")
_INDEX_NAME = re.compile(r"|index|id|rows?|y|unnamed: 0|\W+", re.IGNORECASE)
_FEWEST_COUNTED_COLUMNS = 5  # A shorter row of 0, 1, 2, ... could well be cells.


def without_headings(
    source: Source, options: Options, rows: Rows, lines: list[int], above: list[str]
) -> tuple[Rows, list[int]]:
    """`above` is the line above the rows, as cells. It may be a heading that was taken for a title.

    With the option `skip`, the user has said where the cells begin.
    """
    if len(above) == len(rows[0]) > 1 and any(
        _NAME.fullmatch(canonical(cell)) for cell in above[1:]
    ):
        heading, *rows = _without_margins([above, *rows])
    else:
        heading, rows = [], _without_margins(rows)
        if len(rows) > 1 and "skip" not in options and _is_heading(source, rows, lines[0]):
            heading, rows, lines = rows[0], rows[1:], lines[1:]
    if len(heading) > 1 and _INDEX_NAME.fullmatch(canonical(heading[0]).strip()):
        labels = [canonical(row[0]) for row in rows]
        if labels in (_counting(0, len(rows)), _counting(1, len(rows))) or not heading[0].strip():
            rows = [row[1:] for row in rows]
    return _without_margins(rows), lines


def _without_margins(rows: Rows) -> Rows:
    while all(len(row) > 1 and not row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    while all(len(row) > 1 and not row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    return rows


def _is_heading(source: Source, rows: Rows, line: int) -> bool:
    """Whether the first row names or numbers the columns."""
    first = [canonical(cell) for cell in rows[0]]
    has_index = first[0] == " "
    names = first[has_index:]
    if has_index and names in (_counting(0, len(names)), _counting(1, len(names))):
        return canonical(rows[1][0]) != " " and (len(names) > 1 or names == ["0"])
    if names == _counting(0, len(names)) and len(names) > 2:
        if len(names) < _FEWEST_COUNTED_COLUMNS:
            raise source.error(
                f"{','.join(names)} may be a heading, as pandas writes; "
                f"pass --skip {line} if it is, or --skip 0 if it is cells",
                line,
            )
        return True
    if len(names) > 2 and ascii_uppercase.startswith("".join(names).upper()):
        return True
    is_above_numbers = any(canonical(cell)[0].isdigit() for cell in rows[1])
    is_named = len(set(names)) == len(names) and all(map(_NAME.fullmatch, names))
    return is_above_numbers and is_named and (len(names) > 2 or min(map(len, names)) > 1)


def _counting(first: int, count: int) -> list[str]:
    return list(map(str, range(first, first + count)))
