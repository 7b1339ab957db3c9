"""Files of queries: a Moving AI scenario, or a CSV of starts and goals."""

import csv
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from wayout._core.errors import InputError, brief
from wayout._core.source import Source

COLUMNS = ("start_row", "start_col", "goal_row", "goal_col")

_ENDS = {
    "start": "start|source|src|from|origin|begin|s|1",
    "goal": "goal|target|end|exit|destination|dest|dst|to|finish|g|t|e|2",
}
_AXES = {"row": "row|r|y|i", "col": "column|col|c|x|j"}
_GOAL_WORD = "goal|target|end|exit|dest|dst|finish"
_HEADER_WORD = re.compile(
    rf"({'|'.join(_ENDS.values())})_?(\w|row|col|column)|({'|'.join(_AXES.values())})_?(\d?|{'|'.join(_ENDS.values())})",
    re.IGNORECASE,
)
_SCENARIO_ROW = re.compile(r"\d+\s+.*?[^\d\s.,;].*?(\s+-?\d+){4,6}\s+[\d.e+]+", re.IGNORECASE)
# "#N/A" and the like are spreadsheet error values, not comments.
_COMMENT = re.compile(r"\s*(```|#(?![A-Z/0]+[!?,;\t]))")
_FORMAT_ADVICE = f"write {','.join(COLUMNS)}"
_SAMPLE_LINES = 200


class Question(NamedTuple):
    """One query. A scenario file also gives the map's shape and the published path length."""

    line: int
    start: Any  # A cell, or a node.
    goal: Any
    shape: tuple[int, int] | None = None
    length: float | None = None


def read_queries(source: Source) -> Iterator[Question | InputError]:
    """Yield each row's query or its error. An error that affects the whole file is raised."""
    lines = [
        (number, line)
        for number, line in enumerate(source.text.split("\n"), 1)
        if line.strip(" \t,;\xa0") and not _COMMENT.match(line)
    ]
    read: Callable[[int, str], Question]
    first = lines[0][1].strip()[:1000] if lines else ""
    if version := re.fullmatch(r"version\s+([\d.]+)", first, re.IGNORECASE):
        read, lines = partial(_scenario_row, bool(version[1].strip("0."))), lines[1:]
    elif _SCENARIO_ROW.fullmatch(first):
        read = partial(_scenario_row, bool(re.search(r"(\s+-?\d+){6}\s+\S+$", first)))
    else:
        read = _table_reader(source, lines)
    if not lines:
        raise source.error(f"there are no queries; {_FORMAT_ADVICE}, one query to a line")
    for number, line in lines:
        try:
            yield read(number, line)
        except InputError as error:
            yield source.error(str(error), number)


def _scenario_row(has_size: bool, number: int, line: str) -> Question:
    """In version 0 of the format, a row does not give the map's size."""
    fields, wanted = line.split(), 9 if has_size else 7
    if len(fields) < wanted:
        raise InputError(
            f"this row has {len(fields)} fields, and a scenario's has {wanted}: bucket, map, "
            f"{'width, height, ' * has_size}start x, start y, goal x, goal y and length"
        )
    *size, x0, y0, x1, y1 = map(parse_int, fields[2 - wanted : -1])
    with suppress(ValueError):
        if 0 <= (length := float(fields[-1])) < math.inf:
            return Question(
                number, (y0, x0), (y1, x1), (size[1], size[0]) if size else None, length
            )
    raise InputError(f"{brief(fields[-1])} is not a length")


def _table_reader(source: Source, lines: list[tuple[int, str]]) -> Callable[[int, str], Question]:
    """A function that parses one row. Any title and header are removed from `lines`."""
    if lines and re.fullmatch(r'"?sep=."?', lines[0][1].rstrip(" ")):  # Excel's separator hint.
        del lines[0]
    split = _splitter([line for _, line in lines[:_SAMPLE_LINES]])
    indices: list[int] | None = None
    width = 0
    with suppress(csv.Error):
        while len(lines) > 1 and _is_title(split(lines[0][1])) and _is_header(split(lines[1][1])):
            del lines[0]
        if lines and split(lines[0][1]) == ["", "0", "1", "2", "3"]:  # pandas wrote an index.
            indices, width = [1, 2, 3, 4], 5
            del lines[0]
        elif lines and _is_header(names := split(lines[0][1])):
            indices, width = _column_indices(source, lines[0][0], names), len(names)
            del lines[0]
        elif lines and (noted := _commented_header(source, lines[0][0], len(split(lines[0][1])))):
            indices, width = _column_indices(source, lines[0][0] - 1, noted), len(noted)
    # A program that writes 1 as 1.000 writes every number with decimals.
    has_bare_numbers = any(
        re.search(r"(?<![\d.,])\d+(?![\d.,])", field)
        for _, line in lines[:_SAMPLE_LINES]
        for field in _fields(split, line)
    )
    thousands = "" if not has_bare_numbers else "," if split("1,1") == ["1", "1"] else ",."

    def read(number: int, line: str) -> Question:
        try:
            fields = split(line)
        except csv.Error as error:
            raise InputError(f"this row cannot be read ({error}); {_FORMAT_ADVICE}") from None
        if indices is not None:
            if len(fields) <= max(indices) or any(fields[width:]):
                raise InputError(f"this row has {len(fields)} fields, and the header has {width}")
            fields = [fields[index] for index in indices]
        if len(fields) != len(COLUMNS):  # A cell may be one field, such as "(3, 4)".
            fields = re.findall(r"[^\s,;()\[\]]+", " ".join(fields))
        if len(fields) != len(COLUMNS):
            advice = (
                _FORMAT_ADVICE
                if len(fields) < len(COLUMNS)
                else f"name the columns in a header; {_FORMAT_ADVICE}"
            )
            raise InputError(f"this row has {len(fields)} numbers, and a query has 4; {advice}")
        start_row, start_col, goal_row, goal_col = (parse_int(field, thousands) for field in fields)
        return Question(number, (start_row, start_col), (goal_row, goal_col))

    return read


def _fields(split: Callable[[str], list[str]], line: str) -> list[str]:
    with suppress(csv.Error):
        return split(line)
    return []


def _commented_header(source: Source, first_line: int, columns: int) -> list[str] | None:
    """The columns' names in a comment above the queries, which is how NumPy writes a header."""
    for comment in source.text.split("\n", first_line - 1)[-2::-1]:
        listed = re.sub(r"^[#\s]*([\w ]+:)?|\(\w+\)\s*$|[\"']", "", comment).strip()
        parts = re.split(r"[,;|\t]", listed) if re.search(r"[,;|\t]", listed) else listed.split()
        names = ["_".join(part.split()) for part in parts]
        if len(names) == columns and sum(map(bool, map(_HEADER_WORD.fullmatch, names))) >= 4:
            return names
    return None


def _splitter(sample: list[str]) -> Callable[[str], list[str]]:
    """A function that splits a line at the sample's usual separator, or else at whitespace."""
    bare = [re.sub(r'"[^"]*"', "", line).strip() for line in sample]
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in bare))
    if 2 * sum(separator in line for line in bare) < len(bare):
        return str.split

    def split(line: str) -> list[str]:
        if '"' in line:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            fields = line.split(separator)
        return [field.strip(" \t\xa0()[]") for field in fields]

    return split


def _is_header(names: list[str]) -> bool:
    return not any(re.match(r"[-+(\[\s]*\d", name) for name in names)


def _is_title(fields: list[str]) -> bool:
    return sum(map(bool, fields)) == 1 and _is_header(fields)


def _column_indices(source: Source, line: int, names: list[str]) -> list[int] | None:
    """The header's columns for the four coordinates or the two cells, or None for the default."""
    plain = [re.sub(r"[\W_]", "", name).lower() for name in names]
    if not any(re.search(r"3|^.*[xyrcij]2$|(row|col)2$", name) for name in plain):
        plain = [re.sub("0$", "s", re.sub("1$", "g", name)) for name in plain]

    def find(*patterns: str) -> list[int]:
        found = [
            [index for index, name in enumerate(plain) if re.fullmatch(pattern, name)]
            for pattern in patterns
        ]
        return [indices[0] for indices in found] if all(len(each) == 1 for each in found) else []

    patterns = [
        f"({end})({axis})|({axis})({end})" for end in _ENDS.values() for axis in _AXES.values()
    ]
    if indices := find(*patterns) or find(*_ENDS.values()):
        return indices
    named = [name for name in plain if name]
    starts, goals = (
        [index for index, name in enumerate(plain) if re.fullmatch(f"({end}).?|.({end})", name)]
        for end in (re.sub(r"\|\w\b", "", words) for words in _ENDS.values())
    )
    hints_at_order = re.search(r"\b[xy]|[xy]\b|col|row|lat|lon", " ".join(named))
    if len(named) == len(COLUMNS) and not hints_at_order:
        if len(starts) == len(goals) == 2:
            return starts + goals
        if not re.match(_GOAL_WORD, named[0]):
            return None
    raise source.error(
        f"cannot tell the start and the goal from the header {brief(','.join(names))}; "
        f"{_FORMAT_ADVICE}",
        line,
    )


def parse_int(field: str, thousands: str = "") -> int:
    """`thousands` has the marks that group digits. A decimal mark may have only zeros after it."""
    if thousands and re.fullmatch(rf"[1-9]\d{{0,2}}([{thousands} \xa0']\d{{3}}){{1,5}}", field):
        return int(re.sub(r"\D", "", field))
    if re.fullmatch(r"[-+]?\d{1,18}([.,]\d{0,30})?(e[-+]?\d\d?)?", field, re.ASCII | re.IGNORECASE):
        number = int(field) if field.isdigit() else Decimal(field.replace(",", "."))
        if number == int(number):
            return int(number)
    what = f"{brief(field)} is not a whole number" if field else "a number is missing"
    raise InputError(f"{what}; a cell is a row and a column, counted from 0")
