"""Files of queries or places in a volume: Moving AI's `.3dscen`, and tables of indexes."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from wayout._core.column_names import END, plain_name
from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.queries import Question, parse_int
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table
from wayout.formats.records.values import looks_numeric

AXES = ("layer", "row", "col")
COLUMNS = tuple(f"{end}_{axis}" for end in ("start", "goal") for axis in AXES)

_AXIS_NAMES = ("layer|l|i|x|0", "row|r|j|y|1", "col|column|c|k|z|2")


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
    """The columns of one cell or of two. Names, if there are any, must be in the array's order."""
    if not len(table):
        raise table.source.error(f"there are no rows; write {','.join(wanted)} on each line")
    if set(wanted) <= set(table.names):
        return list(map(table.names.index, wanted))
    columns = [
        column
        for column in table.columns_without_index()
        if looks_numeric(table, column) or table.sample(column)[0].strip("()[] ").isdigit()
    ]
    names = [plain_name(table.names[column]) for column in columns]
    is_in_order = not any(names) or (
        all(
            re.search(f"({_AXIS_NAMES[at % 3]})$|^({_AXIS_NAMES[at % 3]})", name)
            for at, name in enumerate(names)
        )
        and not re.match(f"{END}|g", names[0])
    )
    if len(columns) != len(wanted) or not is_in_order:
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
