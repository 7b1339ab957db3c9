"""A rectangle of symbols, made from rows of characters or of tokens."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Options, check_size
from wayout.formats.drawn.numbers import plain_numbers
from wayout.grid.moves import Cell

NUMBER = re.compile(
    r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?|inf(inity)?|nan)", re.IGNORECASE | re.ASCII
)


class Table(NamedTuple):
    """A rectangle of symbols, each stored as its index in `symbols`.

    Attributes:
        counts: How often each symbol occurs. Symbols that never occur are omitted.
        lines: The line of the file that each row is on; empty if the file has no lines.
    """

    codes: NDArray[Any]
    symbols: Sequence[str]
    counts: dict[str, int]
    lines: Sequence[int]
    is_tabulated: bool = False  # Whether the cells were delimited by separators.
    warning: str = ""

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
        """The cells that hold any of these symbols, in row-major order."""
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
        """Map each cell's symbol through `values`, with 0 for a symbol that is not in it."""
        lookup: NDArray[Any] = np.array([values.get(symbol, 0) for symbol in self.symbols], dtype)
        if lookup.itemsize == self.codes.itemsize == 1:
            cells = self.codes.tobytes().translate(lookup.tobytes().ljust(256))
            return np.frombuffer(cells, dtype).reshape(self.codes.shape)
        return lookup[self.codes]  # type: ignore[no-any-return]


def by_character(
    source: Source, options: Options, rows: Sequence[str], lines: Sequence[int], width: int
) -> Table:
    """A table with one cell per character. Short rows are padded with spaces."""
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
    """Normalise a token, so that "1", "1.0" and "True" are the same symbol."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "\"'":
        token = token[1:-1].strip()
    token = {"true": "1", "false": "0"}.get(token.lower(), token).replace("\u2212", "-")
    if len(token) < 400 and NUMBER.fullmatch(token.replace(",", ".", 1)):
        return repr(float(token.replace(",", ".")) + 0.0).removesuffix(".0")
    return token or " "


def uneven_row(cells: int, usual: int, line: int, is_first: bool) -> str:
    """What is wrong with a row of another length, and the cure."""
    cure = f"if it is a header, pass --skip {line}" if is_first else "check that the file is whole"
    return (
        f"this row has {cells} cells and others have {usual}; make the rows one length, or {cure}"
    )


def by_token(
    source: Source,
    options: Options,
    rows: list[list[str]],
    lines: Sequence[int],
    separator: str = ",",
) -> Table:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for row, line in zip(rows, lines, strict=True):
        if len(row) != usual or not row:
            raise source.error(uneven_row(len(row), usual, line, line == lines[0]), line)
    check_size(source, options, len(rows), usual)
    symbols: dict[str, int] = {}
    tokens = dict.fromkeys(token for row in rows for token in row)
    numbers = {
        token: symbols.setdefault(canonical(plain), len(symbols))
        for token, plain in zip(
            tokens, plain_numbers(source, options, tokens, separator), strict=True
        )
    }
    codes = np.empty((len(rows), usual), np.uint8 if len(symbols) <= 256 else np.int32)
    for place, row in enumerate(rows):
        codes[place] = list(map(numbers.__getitem__, row))
    return Table.of(codes, list(symbols), lines)._replace(is_tabulated=True)
