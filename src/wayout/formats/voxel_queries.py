"""Files of queries or places in a volume: Moving AI's `.3dscen`, and tables of indexes."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from wayout._core.column_names import END, START
from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.queries import Question, parse_int
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table
from wayout.formats.records.values import looks_numeric

AXES = ("layer", "row", "col")
COLUMNS = tuple(f"{end}_{axis}" for end in ("start", "goal") for axis in AXES)

_AXIS_NAMES = (("layer|l", "row|r", "col|column|c"), "xyz", "ijk", "012")
_END_NAMES = f"{START}|s", f"{END}|g|e|t"
_END_SUFFIXES = "12", "01", "ab"


def read_voxel_queries(source: Source) -> Iterator[Question | InputError]:
    """Each row of a `.3dscen` file, or of a table of six indexes, as a query or its error."""
    if re.match(r"\s*version\s", source.text[:100], re.IGNORECASE):
        yield from _scenario(source)
        return
    table = read_table(source, lambda names: not any(re.match(r"[-+(\[]?\d", n) for n in names))
    yield from table.problems
    columns = index_columns(table, COLUMNS)
    cells = [table.cells(column) for column in columns]
    for row, line in enumerate(table.lines.tolist()):
        try:
            numbers = tuple(parse_int(column[row].strip("()[] ")) for column in cells)
            yield Question(line, numbers[:3], numbers[3:])
        except InputError as error:
            yield source.error(str(error), line)


def index_columns(table: Table, wanted: tuple[str, ...]) -> list[int]:
    """The columns of one cell or of two. Without names, they are in the order of the array."""
    if not len(table):
        raise table.source.error(f"there are no rows; write {','.join(wanted)} on each line")
    ends = ("",) if len(wanted) == len(AXES) else _END_NAMES
    for axes in _AXIS_NAMES if any(table.names) else ():
        for pair in _END_SUFFIXES if len(ends) > 1 else [("",)]:
            found = [
                table.find(f"({end})({axis})|({axis})({end})", f"({axis}){suffix}|{suffix}({axis})")
                for end, suffix in zip(ends, pair, strict=True)
                for axis in axes
            ]
            columns = [column for column in found if column is not None]
            if len(set(columns)) < len(wanted):
                continue
            # Columns in the order z, y, x suggest that the array is in that order too.
            if axes != "xyz" or columns[0] < columns[1] < columns[2]:
                return columns
    columns = [
        column
        for column in table.columns_without_index()
        if looks_numeric(table, column)
        or re.match(r"[(\[]?\s*\d+\s*[)\]]?\n", table.columns[column])
    ]
    if len(columns) != len(wanted) or any(table.names[column] for column in columns):
        raise table.source.error(
            f"the map is 3-D, so each row needs {len(wanted)} indexes in the order of its array; "
            f"name them {','.join(wanted)}",
            int(table.lines[0]),
        )
    return columns


def _scenario(source: Source) -> Iterator[Question | InputError]:
    """After the version and the map's name, a row has two cells, a length and a ratio."""
    rows = [
        (at, line.split()) for at, line in enumerate(source.text.split("\n"), 1) if line.strip()
    ]
    rows = rows[1:] if rows[1:] and rows[1][1][0].isdigit() and rows[1][1][6:] else rows[2:]
    if not rows:
        raise source.error("there are no queries; the file is cut off")
    for number, fields in rows:
        question = None
        with suppress(ValueError):
            if len(fields) in (7, 8) and 0 <= (length := float(fields[6])) < math.inf:
                numbers = tuple(map(parse_int, fields[:6]))
                question = Question(number, numbers[:3], numbers[3:], None, length)
        yield question or source.error(
            "a voxel scenario's row has a start x y z, a goal x y z and a length", number
        )
