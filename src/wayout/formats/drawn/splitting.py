"""Cutting a maze's lines into cells: by character, by separator, or as a pasted list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.drawn.body import Body
from wayout.formats.drawn.rows import rectangle_of
from wayout.grid.moves import Cell

NUMBER = re.compile(
    r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?|inf(inity)?|nan)", re.IGNORECASE | re.ASCII
)

_LIST_OPENING = re.compile(
    r"""[\[({]\s*(?:\#[^\n]*\s*)?(?:[\[({]\s*[-+\w"'.]|["'][^\n:]*?["']\s*[,\])])|^\s*\[\s*[-\d"']""",
    re.MULTILINE,
)
_LIST_PART = re.compile(
    r"""("[^"\n]*"|'[^'\n]*')|(?:\#|//)[^\n]*|([\[({])|([\])}])|([^\s,\[\](){}"']+)"""
)
_SAMPLE_ROWS = 12


class Table(NamedTuple):
    """A rectangle of symbols, each held as its place in `symbols`.

    Attributes:
        counts: How often each symbol occurs. Those that do not are left out.
        lines: The line of the file that each row is on; empty if the file has no lines.
    """

    codes: NDArray[Any]
    symbols: Sequence[str]
    counts: dict[str, int]
    lines: Sequence[int]
    is_tabulated: bool = False  # Its cells had separators between them.

    @classmethod
    def of(cls, codes: NDArray[Any], symbols: Sequence[str], lines: Sequence[int]) -> "Table":
        step = max((1 << 18) // codes.shape[1], 1) if len(symbols) <= 256 else len(codes)
        tally = sum(
            np.bincount(codes[top : top + step].ravel(), minlength=len(symbols))
            for top in range(0, len(codes), step)
        )
        return cls(
            codes,
            symbols,
            {
                symbols[code]: int(np.asarray(tally)[code])
                for code in np.flatnonzero(tally).tolist()
            },
            lines,
        )

    def find(self, symbols: Sequence[str]) -> list[Cell]:
        """The cells that hold any of these symbols, in reading order."""
        places = (
            np.flatnonzero(self.codes == self.symbols.index(symbol)).tolist()
            for symbol in symbols
            if symbol in self.counts
        )
        return [
            divmod(place, self.codes.shape[1])
            for place in sorted(place for some in places for place in some)
        ]

    def look_up(self, values: dict[str, Any], dtype: type) -> NDArray[Any]:
        """Each cell's value, by its symbol."""
        lookup: NDArray[Any] = np.array([values.get(symbol, 0) for symbol in self.symbols], dtype)
        if lookup.itemsize == self.codes.itemsize == 1:
            cells = self.codes.tobytes().translate(lookup.tobytes().ljust(256))
            return np.frombuffer(cells, dtype).reshape(self.codes.shape)
        return lookup[self.codes]  # type: ignore[no-any-return]


def by_character(
    source: Source, options: Options, rows: Sequence[str], lines: Sequence[int], width: int
) -> Table:
    """Short rows are filled out with spaces."""
    check_size(source, options, len(rows), width)
    text = "".join([row.ljust(width) for row in rows])
    if text.isascii():
        codes = np.frombuffer(text.encode(), np.uint8)
        return Table.of(codes.reshape(-1, width), list(map(chr, range(128))), lines)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    used = np.zeros(points.max() + 1, bool)
    used[points] = True
    numbers = (np.cumsum(used) - 1).astype(np.uint8 if used.sum() <= 256 else np.int32)
    return Table.of(numbers[points].reshape(-1, width), list(map(chr, np.flatnonzero(used))), lines)


def canonical(token: str) -> str:
    """One spelling for each value, so that "1", "1.0" and "True" are one symbol."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "\"'":
        token = token[1:-1].strip()
    token = {"true": "1", "false": "0"}.get(token.lower(), token).replace("\u2212", "-")
    if len(token) < 400 and NUMBER.fullmatch(token.replace(",", ".", 1)):
        return repr(float(token.replace(",", ".")) + 0.0).removesuffix(".0")
    return token or " "


def _by_token(
    source: Source, options: Options, rows: list[list[str]], lines: Sequence[int]
) -> Table:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for row, line in zip(rows, lines, strict=True):
        if len(row) != usual or not row:
            raise source.error(
                f"this row has {len(row)} cells and others have {usual}; "
                "make the rows one length, or check that the file is whole",
                line,
            )
    check_size(source, options, len(rows), usual)
    symbols: dict[str, int] = {}
    numbers = {
        token: symbols.setdefault(canonical(token), len(symbols))
        for token in dict.fromkeys(token for row in rows for token in row)
    }
    codes = np.empty((len(rows), usual), np.uint8 if len(symbols) <= 256 else np.int32)
    for place, row in enumerate(rows):
        codes[place] = list(map(numbers.__getitem__, row))
    return Table.of(codes, list(symbols), lines)._replace(is_tabulated=True)


def pasted_list(source: Source, options: Options) -> Table | None:
    """The table in Python, JSON, NumPy or C brackets, if the file has one. Nothing is evaluated."""
    text = source.text
    opening = _LIST_OPENING.search(text, 0, 4096)
    if opening is None:
        return None
    rows: list[list[str]] = []
    lines: list[int] = []
    depth, row, line, counted = 0, [], 1, 0
    for part in _LIST_PART.finditer(text, opening.start()):
        quoted, opens, closes, bare = part.groups()
        if quoted or bare:
            if depth == 0:
                break
            row.append(quoted or bare)
        elif opens or closes:
            depth += 1 if opens else -1
            line, counted = line + text.count("\n", counted, part.start()), part.start()
            if closes and row:
                rows.append(row)
                lines.append(line)
            row = []
            if depth < 0 or (depth == 0 and not rows[-1:] and closes):
                break
    if depth > 0 or not rows:
        raise source.error(
            "a bracket is never closed; the list is damaged or cut off",
            text.rstrip().count("\n") + 1,
        )
    if len(rows) == 1 and any(
        ";" in item and item[0] not in "\"'" for item in rows[0]
    ):  # MATLAB's rows.
        rows = [row.split() for row in " ".join(rows[0]).strip("; ").split(";")]
        return _by_token(source, options, rows, lines * len(rows))
    if len(rows) == 1 and all(
        item[0] in "\"'" and len(item) > 3 for item in rows[0]
    ):  # A string for each row.
        return _by_token(
            source, options, [list(item[1:-1]) for item in rows[0]], lines * len(rows[0])
        )
    return _by_token(source, options, rows, lines)


def table_of(source: Source, options: Options, body: Body) -> Table:
    """Cut the rows by whatever separates their cells."""
    drawn = [row for row in body.rows if row.strip()]
    sample = [row[:400].rstrip() for row in drawn[:: len(drawn) // _SAMPLE_ROWS + 1]]
    separator = _separator(sample)
    if separator is not None:
        # A row of empty cells is only a spacer, unless other rows have empty cells inside them too.
        has_blanks = separator != " " and any(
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
            return _by_token(
                source,
                options,
                *_without_labels([_split(row, separator) for row in rows], list(lines)),
            )
    if _is_spaced(drawn, sample):
        indent = min(len(row) - len(row.lstrip()) for row in drawn)
        body = body._replace(rows=[row.rstrip()[indent::2] for row in body.rows])
    return by_character(source, options, *rectangle_of(source, body))


def _split(row: str, separator: str) -> list[str]:
    if separator == " ":
        return row.split()
    if '"' in row and separator == ",":  # A quoted cell may hold a decimal comma.
        return re.split(r',(?!\d*"\s*(?:,|$))', row.rstrip())
    return row.rstrip(" ").split(separator) if separator == "\t" else row.rstrip().split(separator)


def _separator(sample: list[str]) -> str | None:
    def most(test: Any) -> bool:
        return 2 * sum(map(bool, map(test, sample))) > len(sample)

    def are_cells(tokens: list[str]) -> bool:
        return len(tokens) > 1 and all(
            len(symbol) == 1 or NUMBER.fullmatch(symbol) for symbol in map(canonical, tokens[:-1])
        )

    if most(lambda row: ";" in row and are_cells(row.split(";"))):
        return ";"
    if most(lambda row: "\t" in row and are_cells(row.split("\t"))):
        return "\t"
    # Spaces go first where numbers have decimal commas, and commas where they end each cell.
    if most(
        lambda row: (
            re.search(r"\d", row)
            and are_cells(row.split())
            and not re.search(r",\s|\s,|,\d*,", row)
        )
    ):
        is_drawn = any("#" in token and len(token) > 1 for row in sample for token in row.split())
        if not is_drawn and most(lambda row: len(row.split()) == len(sample[0].split())):
            return " "
    return "," if most(lambda row: "," in row and are_cells(_split(row, ","))) else None


def _is_spaced(drawn: list[str], sample: list[str]) -> bool:
    """Whether every other column is blank, because a space follows each cell."""
    indent = min(len(row) - len(row.lstrip()) for row in sample)
    if len(drawn) < 2 or len(sample[0]) - indent < 3:
        return False
    top = sample[0].strip()[::2]
    if top.count(" ") > (len(top) // 3 if len(drawn) > 2 else 0):
        return False
    return all(not row[indent + 1 :: 2].strip() for row in drawn)


def _without_labels(rows: list[list[str]], lines: list[int]) -> tuple[list[list[str]], list[int]]:
    """Drop the empty columns that spreadsheets leave, and the numbering that pandas adds."""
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
