"""What separates the cells of a text table, and how a line is split into cells.

The separator is the first of these that fits:

1. A semicolon or a tab. These come first because their tables may have decimal commas.
2. Whitespace, provided that any commas are decimal commas, as in "1,5 2,5" but not "1, 5".
3. A comma.

The order is applied at two stages, which need different evidence that a separator fits:

- `guess_cells` splits a single line while titles and headers are still being told from rows. The
  line may be prose or a damaged row, so its cells may hold anything and the first separator that
  occurs fits. Semicolons and tabs count as one separator.
- `table_separator` decides for the rows that remain. They may be a character maze that draws with
  these same characters, so a separator fits only if it splits most rows into valid cells.
"""

import re
from collections.abc import Iterable, Sequence

from wayout.formats.drawn.numbers import WRITTEN_NUMBER
from wayout.formats.drawn.table import NUMBER, canonical

WHITESPACE = " "

_NUMERIC = re.compile(rf"{NUMBER.pattern}|{WRITTEN_NUMBER.pattern}|0x[\da-f]{{1,2}}", re.IGNORECASE)
_SEPARATORS = (";", "\t", WHITESPACE, ",")  # In order of precedence.
_WORD_OR_DECIMAL = re.compile(r"[^,]+(,\d+)?")
_SEPARATING_COMMA = re.compile(r",\s|\s,|,\d*,")
_CELL_AND_COMMA = re.compile(r'( *"[^"]+" *|[^,]*),')


def split_row(row: str, separator: str) -> list[str]:
    """The row's cells, unstripped. A comma in quotes does not separate."""
    if separator == WHITESPACE:
        return row.split()
    row = row.rstrip(" ") if separator == "\t" else row.rstrip()
    if separator == "," and '"' in row:
        return _CELL_AND_COMMA.findall(f"{row},")
    return row.split(separator)


def guess_cells(line: str) -> list[str]:
    """The cells of a line that may not be a row, without the spaces around them."""
    line = line.strip().replace("\t", ";")
    separator = next(each for each in _SEPARATORS if _fits_line(each, line))
    return [cell.strip(' "') or cell.strip(" ") for cell in split_row(line, separator)]


def table_separator(sample: Sequence[str]) -> str | None:
    """The separator of a sample of rows, or None if each character is a cell."""
    return next((each for each in _SEPARATORS if _fits_table(each, sample)), None)


def _fits_line(separator: str, line: str) -> bool:
    if separator != WHITESPACE:
        return separator in line
    return "," not in line or (" " in line and all(map(_WORD_OR_DECIMAL.fullmatch, line.split())))


def _fits_table(separator: str, sample: Sequence[str]) -> bool:
    if not _most(_fits_row(separator, row) for row in sample):
        return False
    if separator != WHITESPACE:
        return True
    # Spaces are also the floor of a character maze, which has runs of "#" or uneven rows.
    rows = [row.split() for row in sample]
    has_wall_runs = any("#" in cell and len(cell) > 1 for cells in rows for cell in cells)
    return not has_wall_runs and _most(len(cells) == len(rows[0]) for cells in rows)


def _fits_row(separator: str, row: str) -> bool:
    """Whether it gives two or more cells, each but the last a number or a single character."""
    if separator == WHITESPACE and (not re.search(r"\d", row) or _SEPARATING_COMMA.search(row)):
        return False
    *cells, _ = split_row(row, separator)
    return bool(cells) and all(
        len(symbol) == 1 or _NUMERIC.fullmatch(symbol) for symbol in map(canonical, cells)
    )


def _most(votes: Iterable[bool]) -> bool:
    counted = list(votes)
    return 2 * sum(counted) > len(counted)
