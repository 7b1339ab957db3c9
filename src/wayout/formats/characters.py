"""Turning rows of characters into costs, for the formats that draw a cell as one character."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError
from wayout._core.source import Source
from wayout.grid.moves import Cell

# A cell on its way to or from a file is a code: a wall, a cost from 1 to 9, or an end.
WALL, START_CODE, GOAL_CODE = 0, 10, 11
_UNKNOWN = 255

# Short rows are filled out, so a small file could otherwise claim a vast grid.
_CELLS_PER_CHARACTER = 16
_CELLS_ALWAYS_ALLOWED = 1 << 26


class Characters:
    """Rows of a file as a rectangle of code points, with short rows filled out by spaces."""

    def __init__(self, source: Source, rows: Sequence[str], first_line: int, width: int) -> None:
        self._source = source
        self._first_line = first_line
        if len(rows) * width > max(_CELLS_ALWAYS_ALLOWED, _CELLS_PER_CHARACTER * len(source.data)):
            raise LimitError(
                f"{source.name}: its rows differ so much in length that they would fill out to "
                f"{len(rows)}x{width} cells; make them one length"
            )
        text = "".join([row.ljust(width) for row in rows])
        codes: NDArray[Any] = (
            np.frombuffer(text.encode("ascii"), np.uint8)
            if text.isascii()
            else np.frombuffer(text.encode("utf-32-le"), "<u4")
        )
        self._codes = codes.reshape(len(rows), width)

    def line_of(self, cell: Cell) -> int:
        """The line of the file that holds `cell`."""
        return self._first_line + cell[0]

    def find(self, symbol: str) -> list[Cell]:
        """The cells that hold `symbol`, in reading order."""
        places = np.flatnonzero(self._codes == ord(symbol)).tolist()
        return [divmod(place, self._codes.shape[1]) for place in places]

    def costs(self, legend: Mapping[str, int], expected: str) -> NDArray[np.uint8]:
        """Each cell's cost by `legend`. Another character is an error that ends in `expected`."""
        table = bytearray([_UNKNOWN]) * 256
        for symbol, cost in legend.items():
            table[ord(symbol)] = cost
        narrow = (
            self._codes
            if self._codes.itemsize == 1
            else np.minimum(self._codes, _UNKNOWN).astype(np.uint8)
        )
        costs = narrow.tobytes().translate(table)
        if (place := costs.find(_UNKNOWN)) >= 0:
            row, col = cell = divmod(place, self._codes.shape[1])
            raise self._source.error(
                f"unknown character {chr(self._codes[row, col])!r} in column {col + 1}; {expected}",
                self.line_of(cell),
            )
        return np.frombuffer(costs, np.uint8).reshape(self._codes.shape)


def lines_of(codes: NDArray[np.uint8], symbols: str) -> bytes:
    """Rows of codes as lines of text, where `symbols` has the character for each code."""
    ended = np.pad(codes, ((0, 0), (0, 1)), constant_values=len(symbols))
    return ended.tobytes().translate(f"{symbols}\n".encode().ljust(256))
