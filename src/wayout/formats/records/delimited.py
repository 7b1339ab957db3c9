"""Reads delimited text as a `Table`: finds its separator, title, header and comments.

`drawn/separators.py` does this for grids, whose cells are numbers or single characters. Here a cell
may be any name, so the separator is the one that gives most rows the same length.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from wayout._core.errors import InputError, warn_caller
from wayout._core.garbage import CollectionPaused
from wayout._core.source import Source
from wayout.formats.drawn.numbers import WRITTEN_NUMBER
from wayout.formats.drawn.separators import WHITESPACE
from wayout.formats.records.table import SAMPLE_ROWS, Table, as_column

NO_SEPARATOR = "\n"  # Each line is one cell.

_BLOCK_CHARACTERS = 1 << 20
_MOST_TITLE_LINES = 12
_MOST_PROBLEMS = 1000
_PANDAS_INDEX = "\n"  # No heading can have this name.
# "#N/A" and the like are spreadsheet error values, not comments.
_COMMENT = re.compile(r"\s*(#(?!(N/A|[A-Z/0]+[!?])([\s,;]|$))|%|//)")
_NOT_A_ROW = re.compile(r'[\s,;|"]*|[\s|:+=-]*[=-]{3}[\s|:+=-]*|\s*```\w*\s*|"?sep=."?\s*')
_GROUP = r'"(?:[^"]|"")*"|\([^()]*\)'  # A quoted name, or a tuple as networkx writes one.
_WORD = re.compile(rf"(?:{_GROUP})(?!\S)|\S+")

IsHeader = Callable[[list[str]], bool]


def read_table(source: Source, is_header: IsHeader, separator: str | None = None) -> Table:
    """`is_header` knows the usual names. Words above a column of numbers are a header too."""
    text = source.text
    head = list(islice(_numbered_lines(text), 5 * SAMPLE_ROWS))
    # A "#" begins names, not comments, if cells inside the rows begin with it too.
    firsts = {re.split(r"[,;\t|]", line[:2000])[0] for _, _, line in head}
    has_hash_names = any(
        name[1].isalpha() or name in firsts
        for _, _, line in head
        for name in re.findall(r"(?<=\w[,;\t|])#\w[^,;\t|]*", line[:2000])
    )

    def is_comment(line: str) -> bool:
        return bool(_COMMENT.match(line)) and not (has_hash_names and re.match(r"#\w", line))

    top = [each for each in head if not is_comment(each[2])][:SAMPLE_ROWS]
    if not top:
        return Table(source, [], [], np.empty(0, np.int64))
    separator = separator or _separator_of([line[:2000] for _, _, line in top])
    rows = [_split(line, separator) for _, _, line in top]
    first, names = _first_row_and_names(rows, is_header)
    number, offset = top[first][:2] if first < len(top) else (0, len(text))
    comments = [line for at, _, line in head if at < number and is_comment(line)]
    if names and first < len(top):  # Comments below a header are looked at as if they were rows.
        number, offset = next(each[:2] for each in head if each[0] > top[first - 1][0])
    width = _usual_length(rows[first:] or rows)
    names = names or _commented_header(comments, width, is_header) or [""] * width
    is_numbered = all(row[:1] == [str(at)] for at, row in enumerate(rows[first:], 1))
    if any(names) and width == len(names) + 1 and is_numbered and separator != ",":
        names = ["", *names]  # R gives the column of row numbers no heading.

    table = Table(source, names, [], np.empty(0, np.int64), separator, comments)
    with CollectionPaused():
        _read_rows(table, offset, number, is_comment)
    kept = [at for at, name in enumerate(names) if name or table.columns[at].strip("\n")]
    kept = kept[names[0] == _PANDAS_INDEX :]
    table.names, table.columns = [names[at] for at in kept], [table.columns[at] for at in kept]
    return table


def _numbered_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """The number, offset and text of each line that is not blank or a rule."""
    number, counted = 1, 0
    for match in re.finditer(r".+", text):
        number += text.count("\n", counted, match.start())
        counted = match.start()
        if not _NOT_A_ROW.fullmatch(match[0][:200]):
            yield number, counted, match[0]


def _separator_of(sample: Sequence[str]) -> str:
    bare = [re.sub(_GROUP, "q", line).strip(" ") for line in sample]
    words = [line.split() for line in bare]
    are_words_even = len(set(map(len, words))) == 1
    for mark in "\t;|,":
        counts = [line.rstrip().count(mark) for line in bare]
        if 2 * sum(mark in line for line in bare) < len(bare) + (len(bare) > 2):
            continue
        if mark == "\t":
            if all(re.search(r"[,;]\t", line) for line in bare):
                continue
            is_numeric = all(WRITTEN_NUMBER.fullmatch(word) for row in words for word in row)
            if are_words_even and (len(set(counts)) > 1 or (is_numeric and counts[0] == 1)):
                return WHITESPACE  # Tabs and spaces line the columns up.
        if mark == "," and all(_has_only_decimal_commas(row) for row in words):
            return WHITESPACE
        return mark
    return WHITESPACE


def _has_only_decimal_commas(words: Sequence[str]) -> bool:
    return all(
        "," not in word or (at > 0 and len(words) > 2 and WRITTEN_NUMBER.fullmatch(word))
        for at, word in enumerate(words)
    )


def _split(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        line = line.partition(" # ")[0]
        return [_unquoted(word) for word in _WORD.findall(line)] if line else []
    if separator == NO_SEPARATOR:
        return [_unquoted(line.strip())]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = _long_cells(line, separator)
    return [cell.strip() for cell in cells]


def _long_cells(line: str, separator: str) -> list[str]:
    """For a cell past the csv module's limit on size, which only the whole process can raise."""
    cell = rf' *("[^"]*(?:""[^"]*)*"|[^{separator}]*)[{separator}]'
    return [_unquoted(each) for each in re.findall(cell, line + separator)]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _usual_length(rows: Sequence[Sequence[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda length: (counts[length], length))


def _first_row_and_names(rows: list[list[str]], is_header: IsHeader) -> tuple[int, list[str]]:
    """The index of the first row of data, and the header above it if there is one."""
    width = _usual_length(rows)
    for at, row in enumerate(rows[:_MOST_TITLE_LINES]):
        if _is_pandas_header(row, rows[at + 1 :]):
            return at + 1, [_PANDAS_INDEX, *[""] * (len(row) - 1)]
        if len(row) >= width - 1 and not _has_numbers(row) and is_header(row):
            # Names such as u and v may be those of nodes, which other rows would have too.
            is_doubtful = at > 0 or max(map(len, row)) == 1
            others = {cell for other in rows if other != row for cell in other}
            if not (is_doubtful and others & set(filter(None, row[:2]))):
                return at + 1, row
    for at, row in enumerate(rows[:_MOST_TITLE_LINES]):
        if _has_numbers(row) and (len(row) <= width + 1 or WRITTEN_NUMBER.fullmatch(row[0])):
            return at, []
        if len(row) == width and sum(map(bool, row)) >= min(width, 2):
            return (at + 1, row) if _heads_numbers(row, rows[at + 1 :]) else (at, [])
        if len(row) > 1 and all(row) and not _is_prose(row, rows[at + 1 :]):
            return at, []
    return 0, []


def _is_pandas_header(row: list[str], below: Sequence[Sequence[str]]) -> bool:
    """pandas numbers the columns that have no names, and gives its index no heading."""
    if row == ["", "0"]:  # This alone could be a row that lacks its first cell.
        return all(other[0] == str(at) for at, other in enumerate(below))
    return len(row) > 2 and row == ["", *map(str, range(len(row) - 1))]


def _has_numbers(row: Sequence[str]) -> bool:
    return any(map(WRITTEN_NUMBER.fullmatch, row))


def _is_prose(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row of the wrong length is a title: none of its words is a cell further down."""
    return not set(row) & {cell for other in below for cell in other}


def _heads_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether some word of the row has nothing but numbers under it."""
    below = [other for other in below if len(other) == len(row)]
    return len(row) > 1 and any(
        re.match(r"[^\W\d]", cell)
        and cell.lower() not in ("inf", "infinity", "nan", "na", "null", "none")
        and below
        and all(WRITTEN_NUMBER.fullmatch(other[at]) for other in below)
        and not any(cell in other for other in below)
        for at, cell in enumerate(row)
    )


def _commented_header(comments: Sequence[str], width: int, is_header: IsHeader) -> list[str]:
    """The columns' names in a comment, which is how NumPy and SNAP write a header."""
    for comment in reversed(comments):
        listed = re.sub(r"^[#%/\s]*([\w ]+:)?", "", comment[:2000])
        names = _split(listed, _separator_of([listed]))
        if len(names) == width and is_header(names):
            return names
    return []


def _read_rows(table: Table, offset: int, number: int, is_comment: Callable[[str], bool]) -> None:
    """Fill the table from the text after `offset`, a block of lines at a time."""
    text, width = table.source.text, len(table.names)
    parts: list[list[str]] = [[] for _ in range(width)]
    lines = [table.lines]
    while offset < len(text) and len(table.problems) < _MOST_PROBLEMS:
        block = _block_at(text, offset)
        count = block.count("\n")
        if columns := _plain_columns(block, table.separator, width):
            lines.append(np.arange(number, number + count))
        else:
            rows = dict(_rows_of(table, block, number, is_comment))
            columns = list(zip(*rows.values(), strict=True))
            lines.append(np.fromiter(rows, np.int64))
        for part, cells in zip(parts, columns, strict=False):
            part.append(as_column(cells))
        offset, number = offset + len(block), number + count
    table.columns, table.lines = list(map("".join, parts)), np.concatenate(lines)


def _block_at(text: str, offset: int) -> str:
    """Whole lines, each with its newline. It does not end inside a quoted cell of a few lines."""
    end = text.find("\n", offset + _BLOCK_CHARACTERS) + 1 or len(text)
    quotes = text.count('"', offset, end)
    for _ in range(100):
        if quotes % 2:
            start, end = end, text.find("\n", end) + 1 or len(text)
            quotes += text.count('"', start, end)
    return text[offset:end].removesuffix("\n") + "\n"


def _plain_columns(block: str, separator: str, width: int) -> list[Sequence[str]]:
    """The block's columns, if every line is a full row and nothing is quoted. This is fast."""
    if separator == NO_SEPARATOR or any(mark in block for mark in '"#%`(\0'):
        return []
    if "//" in block or "---" in block or "===" in block:
        return []
    marked = block.replace("\n", f"{separator}\0{separator}")
    cells = marked.split() if separator == WHITESPACE else marked.split(separator)[:-1]
    count = block.count("\n")
    if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\0") != count:
        return []
    columns: list[Sequence[str]] = [cells[at :: width + 1] for at in range(width)]
    return columns if any(all(map(str.strip, column)) for column in columns) else []


def _rows_of(
    table: Table, block: str, number: int, is_comment: Callable[[str], bool]
) -> Iterator[tuple[int, list[str]]]:
    """Each row of the block, with its line's number. Those that do not fit go in `problems`."""
    width, separator = len(table.names), table.separator
    lines = enumerate(block.split("\n")[:-1], number)
    for at, line in lines:
        if _NOT_A_ROW.fullmatch(line[:200]):
            continue
        if is_comment(line):
            if re.match(r"#\w", line) and len(_split(line, separator)) == width:
                problem = "this is left out as a comment; if it is a row, put its name in quotes"
                warn_caller(str(table.source.error(problem, at)))
            continue
        while _ends_inside_quotes(line, separator):
            if (following := next(lines, None)) is None or following[0] > at + 100:
                raise table.source.error("a quotation mark is never closed; close or remove it", at)
            line += " " + following[1]
        cells = _split(line, separator)
        if len(cells) == width or (len(cells) > width and not any(cells[width:])):
            yield at, cells[:width]
        elif len(cells) < width and any(table.names) and separator != WHITESPACE:
            yield at, cells + [""] * (width - len(cells))
        elif len(table.problems) < _MOST_PROBLEMS:
            table.problems.append(_wrong_length(table, len(cells), at))


def _ends_inside_quotes(line: str, separator: str) -> bool:
    if line.count('"') % 2 == 0 or separator in (WHITESPACE, NO_SEPARATOR):
        return False
    return bool(re.search(rf'(^|[{separator}]) *"[^"]*$', line.replace('""', "")))


def _wrong_length(table: Table, length: int, line: int) -> InputError:
    width = len(table.names)
    others = "the header has" if any(table.names) else "the others have"
    cure = "complete it or remove it"
    if length > width:
        cure = f"put quotes around a name or number that contains {table.separator!r}"
    return table.source.error(f"this row has {length} fields, and {others} {width}; {cure}", line)
