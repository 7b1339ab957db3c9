"""Splits a maze's lines into cells, by separator or by character."""

from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.body import Body
from wayout.formats.drawn.rows import rectangle_of
from wayout.formats.drawn.separators import WHITESPACE, split_row, table_separator
from wayout.formats.drawn.table import Table, by_character, by_token

_SAMPLE_ROWS = 12


def table_of(source: Source, options: Options, body: Body) -> Table:
    """Split the rows into cells, at their separator if they have one."""
    non_blank = [row for row in body.rows if row.strip()]
    sample = [row[:400].rstrip() for row in non_blank[:: len(non_blank) // _SAMPLE_ROWS + 1]]
    separator = table_separator(sample)
    if separator is not None:
        # A row of empty cells is skipped, unless the table also has empty cells within its rows.
        has_blanks = separator != WHITESPACE and any(
            2 * separator in row.strip(separator) for row in sample
        )
        filler = "" if has_blanks else separator
        numbered = [
            (line, row)
            for line, row in zip(body.lines, body.rows, strict=True)
            if row.strip(f" {filler}") and (has_blanks or row.strip())
        ]
        if numbered:
            lines, rows = zip(*numbered, strict=True)
            return by_token(
                source,
                options,
                *_without_labels([split_row(row, separator) for row in rows], list(lines)),
            )
    if _is_spaced(non_blank, sample):
        indent = min(len(row) - len(row.lstrip()) for row in non_blank)
        body = body._replace(rows=[row.rstrip()[indent::2] for row in body.rows])
    return by_character(source, options, *rectangle_of(source, body))


def _is_spaced(non_blank: list[str], sample: list[str]) -> bool:
    """Whether every other column is blank, because a space follows each cell."""
    indent = min(len(row) - len(row.lstrip()) for row in sample)
    if len(non_blank) < 2 or len(sample[0]) - indent < 3:
        return False
    top = sample[0].strip()[::2]
    if top.count(" ") > (len(top) // 3 if len(non_blank) > 2 else 0):
        return False
    return all(not row[indent + 1 :: 2].strip() for row in non_blank)


def _without_labels(rows: list[list[str]], lines: list[int]) -> tuple[list[list[str]], list[int]]:
    """Drop empty outer columns left by spreadsheets, and the index and header added by pandas."""
    while all(len(row) > 1 and not row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    while all(len(row) > 1 and not row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    heading = [cell.strip() for cell in rows[0]]
    if (
        len(rows) > 1
        and heading[:1] == [""]
        and heading[1:] == list(map(str, range(len(heading) - 1)))
    ):
        return [row[1:] for row in rows[1:]], lines[1:]
    if len(rows) > 1 and len(heading) > 4 and heading == list(map(str, range(len(heading)))):
        return rows[1:], lines[1:]
    return rows, lines
