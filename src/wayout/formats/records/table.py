"""A table of records, held by column so that NumPy can convert millions of rows at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import find_name, plain_name
from wayout._core.errors import InputError, brief
from wayout._core.source import Source

SAMPLE_ROWS = 200


@dataclass
class Table:
    """The rows of a file. A column is one string, in which a newline ends each cell.

    Attributes:
        names: Each column's name, or "" if it has none.
        lines: Each row's line in the file.
        comments: The comment lines above the first row.
        problems: An error for each row that was left out because it has the wrong length.
    """

    source: Source
    names: list[str]
    columns: list[str]
    lines: NDArray[np.int64]
    separator: str = ","
    comments: Sequence[str] = ()
    problems: list[InputError] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> list[str]:
        return self.columns[column].split("\n")[:-1]

    def sample(self, column: int) -> list[str]:
        """The first cells of a column that are not empty."""
        return re.findall(r".+", self.columns[column].lstrip("\n")[:20_000])[:SAMPLE_ROWS]

    def find(self, *patterns: str) -> int | None:
        """The first column whose plain name matches the earliest pattern that matches any."""
        return find_name(self.names, *patterns)

    def columns_without_index(self) -> range:
        """Every column but the unnamed one of row numbers that pandas and R write."""
        return range(len(self.names) > 1 and not self.names[0] and any(self.names), len(self.names))

    def label(self, column: int) -> str:
        """What a message calls the column."""
        return brief(self.names[column]) if self.names[column] else f"column {column + 1}"

    def chosen(self, given: object, option: str) -> int:
        """The column that an option gives by its name, or by its number counted from 1."""
        text = str(given).strip()
        if text in self.names:
            return self.names.index(text)
        if plain_name(text) and (column := self.find(re.escape(plain_name(text)))) is not None:
            return column
        if re.fullmatch(r"[1-9]\d{0,8}", text) and int(text) <= len(self.names):
            return int(text) - 1
        choices = ", ".join(map(brief, filter(None, self.names[:40])))
        raise self.source.error(
            f"there is no {brief(given)} for {option}; "
            f"choose from {choices or f'the columns 1 to {len(self.names)}'}"
        )

    def error(self, problem: str, row: int) -> InputError:
        return self.source.error(problem, int(self.lines[row]))


def as_column(cells: Sequence[str]) -> str:
    """Cells joined into a column, each without the spaces around it."""
    if not cells:
        return ""
    text = "\n".join(cells) + "\n"
    if text.count("\n") > len(cells) or any(space in text for space in " \t\xa0"):
        return "\n".join([cell.strip().replace("\n", " ") for cell in cells]) + "\n"
    return text
