"""Converts a table's columns to numbers."""

import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import brief
from wayout.formats.builder import Options
from wayout.formats.drawn.numbers import decimal_mark, plain_numbers
from wayout.formats.records.table import Table

_MISSING = frozenset(("", "nan", "na", "n/a", "#n/a", "null", "none", "\\n"))
_PLAIN_CHARACTERS = {0xA0: " ", 0x2009: " "} | {0xFEE0 + code: chr(code) for code in range(43, 58)}
_NUMBER_WITH_UNIT = re.compile(r"\W{0,2}\d[\d.,' ]*(e[-+]?\d+)?\s?\D{0,8}|inf\w*", re.IGNORECASE)


def has_only(text: str, characters: bytes) -> bool:
    return text.isascii() and not text.encode().translate(None, characters)


def looks_numeric(table: Table, column: int) -> bool:
    """Whether most of the column's first cells are numbers, perhaps with units."""
    cells = [cell[:40] for cell in table.sample(column) if cell.lower() not in _MISSING]
    return 2 * sum(map(bool, map(_NUMBER_WITH_UNIT.fullmatch, cells))) > len(cells)


def numbers_in(table: Table, column: int, options: Options, cure: str) -> NDArray[np.float64]:
    """The column's numbers, with NaN where a cell is empty or says that it is missing."""
    text = table.columns[column]
    if not text.isascii():  # Wide digits become plain ones, and so do no-break spaces.
        text = text.translate(_PLAIN_CHARACTERS)
    mark = "."
    if "." in text or "," in text:
        mark = decimal_mark(table.source, options, text, table.separator)
    if not has_only(text, b"0123456789\n-+eE" + mark.encode()):
        plain = plain_numbers(table.source, options, text.split("\n")[:-1], table.separator)
        text = "\n".join(plain) + "\n"
    cells = text.replace(mark, ".").split("\n")[:-1]
    if "_" not in text:  # Python would read 1_2 as 12.
        with suppress(ValueError):
            return np.array(cells, np.float64)
    numbers = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        try:
            if cell.lower() not in _MISSING:
                numbers[row] = float(cell.replace("\u2212", "-").replace("_", "?"))
        except ValueError:
            problem = f"{brief(table.cells(column)[row])} in {table.label(column)} is not a number"
            raise table.error(f"{problem}; {cure}", row) from None
    return numbers
