"""Turns the names in a file into nodes: ints if every name is a whole number, else strings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import count

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import brief, warn_caller
from wayout.formats.graphs.blueprint import Nodes
from wayout.formats.records.table import Table
from wayout.formats.records.values import has_only

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
# A whole number as a float: 7.0 from pandas, 7.000e+00 from NumPy, or 1e+05 from R.
_FLOAT = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.0+|(\.[0-9]{1,30})?[eE]\+[0-9]{1,2})")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"[1-9]([.,][0-9]{1,5})?E\+[1-9][0-9]")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_SHORTEST_LOOSE_NAME = 4


def number_nodes(columns: Sequence[tuple[Table, int]]) -> tuple[Nodes, list[NDArray[np.int64]]]:
    """The nodes that some columns name, and for each column its cells as indexes into them."""
    splits = np.cumsum([len(table) for table, _ in columns])[:-1]
    numbers = _small_integers("".join(table.columns[column] for table, column in columns))
    if numbers is not None:
        nodes, indexes = distinct_integers(numbers)
        return nodes, np.split(indexes, splits)

    index_of: dict[str, int] = defaultdict(count().__next__)
    indexes = np.concatenate(
        [
            np.fromiter(map(index_of.__getitem__, table.cells(column)), np.int64, len(table))
            for table, column in columns
        ]
    )
    names = list(index_of)
    _refuse_lost_names(names, columns)
    if _are_whole_numbers(names):
        values = [_whole_number(name) for name in names]
        merged = {value: index for index, value in enumerate(dict.fromkeys(values))}
        renumbered = np.array([merged[value] for value in values], np.int64)
        return list(merged), np.split(renumbered[indexes], splits)
    _warn_of_near_twins(names, columns)
    return names, np.split(indexes, splits)


def distinct_integers(numbers: NDArray[np.int64]) -> tuple[Nodes, NDArray[np.int64]]:
    """The different numbers in order, and each number's index among them."""
    low, high = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, -1)
    if high - low > 4 * len(numbers):
        return np.unique(numbers, return_inverse=True)
    is_used = np.zeros(high - low + 1, bool)
    is_used[numbers - low] = True
    if is_used.all():
        return range(low, high + 1), numbers - low
    return np.flatnonzero(is_used) + low, (np.cumsum(is_used) - 1)[numbers - low]


def _small_integers(text: str) -> NDArray[np.int64] | None:
    """The column's numbers, if all have 1 to 18 digits and none is padded, as 007 is."""
    if not has_only(text, b"0123456789\n"):
        return None
    characters = np.frombuffer(text.encode(), np.uint8)
    ends = np.flatnonzero(characters == ord("\n"))
    lengths = np.diff(ends, prepend=-1) - 1
    is_padded = (characters[ends - lengths] == ord("0")) & (lengths > 1)
    if (is_padded | (lengths < 1) | (lengths > 18)).any():
        return None
    return np.fromstring(text, np.int64, sep="\n")


def _whole_number(name: str) -> int | None:
    if _INTEGER.fullmatch(name):
        return int(name)
    if _FLOAT.fullmatch(name) and (number := Decimal(name)) == int(number):
        return int(number)
    return None


def _are_whole_numbers(names: Sequence[str]) -> bool:
    if any(_whole_number(name) is None for name in names):
        return False
    # Beside a plain 1, the name 1.000 may be a thousand, so the two must not become one node.
    return not (any(name.endswith(".000") for name in names) and any(map(str.isdigit, names)))


def _refuse_lost_names(names: Sequence[str], columns: Sequence[tuple[Table, int]]) -> None:
    """Raise for a name that is missing, or that may stand for several nodes."""
    for name in names:
        if not name or _SPREADSHEET_ERROR.fullmatch(name):
            problem = "has no node; name one, or remove the row"
        elif _ROUNDED_BY_A_SPREADSHEET.fullmatch(name):
            problem = (
                f"has {name}, which a spreadsheet has rounded; "
                "export the file again with that column as text"
            )
        else:
            continue
        table, row, column = _first_use(name, columns)
        raise table.error(f"{table.label(column)} {problem}", row)


def _warn_of_near_twins(names: Sequence[str], columns: Sequence[tuple[Table, int]]) -> None:
    """A name that is typed in two ways gives two nodes, which cuts the graph there."""
    first_with: dict[str, str] = {}
    for name in names:
        loose = loose_name(name)
        # Short names, such as a and A, differ by case on purpose.
        key = loose if len(loose) >= _SHORTEST_LOOSE_NAME else visible_name(name)
        key = key.lstrip("0") if key.isdecimal() else key  # A spreadsheet drops leading zeros.
        if (twin := first_with.setdefault(key, name)) != name:
            table, row, _ = _first_use(name, columns)
            show = ascii if visible_name(name) == visible_name(twin) else brief
            problem = (
                f"{show(name[:100])} and {show(twin[:100])} are read as two nodes; "
                "if they are one, spell them alike"
            )
            warn_caller(str(table.error(problem, row)))
            return


def _first_use(name: str, columns: Sequence[tuple[Table, int]]) -> tuple[Table, int, int]:
    """The table, row and column of a cell with this name."""
    return next(
        (table, cells.index(name), column)
        for table, column in columns
        if name in (cells := table.cells(column))
    )


def visible_name(name: str) -> str:
    """A name without what a screen hides: the kind and number of spaces, and how é is encoded."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def loose_name(name: str) -> str:
    """A name without its case, the width of its letters, or a full stop at its end."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def typed_number(name: str) -> int | None:
    name = name.strip()
    return None if _ROUNDED_BY_A_SPREADSHEET.fullmatch(name) else _whole_number(name)
