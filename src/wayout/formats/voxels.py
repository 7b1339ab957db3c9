"""Moving AI's voxel maps (`.3dmap`), and files of queries or places in a volume."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from wayout._core.column_names import END, plain_name
from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size
from wayout.formats.queries import Question, parse_int
from wayout.formats.records.delimited import read_table
from wayout.formats.records.table import Table
from wayout.formats.records.values import looks_numeric

AXES = ("layer", "row", "col")
COLUMNS = tuple(f"{end}_{axis}" for end in ("start", "goal") for axis in AXES)

_HEADER = re.compile(r"\s*(voxel|rev_voxel)[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)[ \t]*(\n|$)", re.I)
_VOXEL = re.compile(r"\s*(\d{1,9}\s+\d{1,9}\s+\d{1,9}\s*)?", re.ASCII)
_AXIS_NAMES = ("layer|l|i|x|0", "row|r|j|y|1", "col|column|c|k|z|2")


class VoxelMazeBuilder(MazeBuilder):
    r"""Reads `voxel X Y Z`, and then a blocked x y z on each line. A cell is `(x, y, z)`.

    After `rev_voxel` the lines are the open cells.

    >>> import io
    >>> VoxelMazeBuilder().build(io.StringIO("voxel 1 1 2\n0 0 1\n")).costs
    array([[[ 1., inf]]])
    """

    name = "3dmap"
    suffixes = (".3dmap",)

    def recognises(self, source: Source) -> bool:
        return bool(_HEADER.match(source.text[:4096]))

    def read(self, source: Source, options: Options) -> Blueprint:
        header = _HEADER.match(source.text)
        if not header or not all(re.fullmatch(r"0*[1-9]\d{0,8}", n) for n in header.group(2, 3, 4)):
            raise source.error('expected "voxel" and then three sizes, each from 1 up', 1)
        shape = tuple(map(int, header.group(2, 3, 4)))
        check_size(source, options, *shape)
        lines, top = source.text[header.end() :].split("\n"), header[0].count("\n") + 1
        for number, line in enumerate(lines, top):
            if not _VOXEL.fullmatch(line):
                raise source.error(
                    f"expected x y z, not {brief(line)}; the file is damaged or cut off", number
                )
        cells = np.array(" ".join(lines).split(), np.int64).reshape(-1, 3)
        for row in np.flatnonzero((cells >= shape).any(axis=1))[:1].tolist():
            number = [at for at, line in enumerate(lines, top) if line.strip()][row]
            raise source.error(f"this voxel is outside the size {shape}; mend the header", number)
        lists_walls = header[1].lower() == "voxel"
        is_open = np.full(shape, lists_walls)
        is_open[tuple(cells.T)] = not lists_walls
        return Blueprint(is_open, moves=26, reading="a cell is (x, y, z)")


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
