"""How a grid's cells lie: as squares, cubes, hexagons, or the diamonds of a staggered map.

Hexagons and diamonds are kept in *offset coordinates*, as a plain array in which every other row
(or column) is shifted by half a cell. Geometry is simpler in *doubled coordinates*, which count
half cells along that direction, so a move has the same vector everywhere.
"""

import math
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import STEPS, Corners
from wayout.grid.stencil import Offset, Passes, Stencil

Tiling = Literal["square", "cubic", "hex", "staggered"]

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")  # Which rows (r) or columns (q) are shifted.
MOVES = {"square": (4, 8, 16), "cubic": (6, 18, 26), "hex": (6,), "staggered": (4, 8)}
FIRST_KNIGHT = 8

_KNIGHTS = [(-2, -1), (2, 1), (-2, 1), (2, -1), (-1, -2), (1, 2), (-1, 2), (1, -2)]
_SLANTED = [(-1, -1), (1, 1), (-1, 1), (1, -1)]  # In doubled coordinates.


class Lattice(NamedTuple):
    """A tiling, and the moves that are allowed on it. `layout` is for hexagons and diamonds."""

    tiling: Tiling = "square"
    moves: int = 4
    corners: Corners = "never"
    layout: str = ""

    @property
    def axes(self) -> int:
        return 3 if self.tiling == "cubic" else 2

    @property
    def doubled_axis(self) -> int | None:
        """The axis along which cells are shifted."""
        return int(self.layout.endswith("r")) if self.layout else None

    @property
    def spacing(self) -> tuple[float, ...]:
        """The length of one unit of each of `coordinates`, if neighbouring cells are 1 apart."""
        if self.tiling == "hex":
            return (math.sqrt(3) / 2, 0.5) if self.doubled_axis else (0.5, math.sqrt(3) / 2)
        return (math.sqrt(0.5) if self.layout else 1.0,) * self.axes

    @property
    def stencil(self) -> Stencil:
        return _stencil(self)

    def shift_of(self, line: Any) -> Any:
        """1 for a row or a column that is shifted, and 0 for one that is not."""
        return (line + self.layout.startswith("even")) & 1

    def coordinates(self, cells: Any) -> NDArray[np.int64]:
        """Whole numbers in which a move is the same everywhere. The last axis has one cell's."""
        points = np.array(cells, np.int64)
        if (axis := self.doubled_axis) is not None:
            points[..., axis] = 2 * points[..., axis] + self.shift_of(points[..., 1 - axis])
        return points

    def centres(self, cells: Any) -> NDArray[np.float64]:
        """Where the cells lie, if neighbouring cells are 1 apart."""
        return np.asarray(self.coordinates(cells) * np.array(self.spacing))

    def vectors(self) -> NDArray[np.int64]:
        """For each parity of a cell, what each of the stencil's moves adds to `coordinates`."""
        cells = np.array([[[0] * self.axes], [[1] * self.axes]])
        return self.coordinates(cells + self.stencil.offsets) - self.coordinates(cells)

    def allowed_vectors(self) -> NDArray[np.int64]:
        """The same, for whichever parity has the move. The other's has the same length."""
        stencil = self.stencil
        return self.vectors()[(~stencil.is_allowed[0]).astype(int), range(len(stencil.offsets))]

    def lengths(self, cell_size: tuple[float, ...]) -> NDArray[np.float64]:
        """How long each of the stencil's moves is."""
        if not self.layout:
            return self.stencil.lengths(cell_size)
        squares = ((self.allowed_vectors() * self.spacing) ** 2).sum(axis=1).round()
        return np.sqrt(squares) * cell_size[0]  # type: ignore[no-any-return]

    def quarter_turns(self, cell_size: tuple[float, ...]) -> NDArray[np.float64]:
        """The angle between one move and the next, in units of 90 degrees.

        It is indexed by the parity of the cell between them, the first move and the second.
        """
        leaving = self.vectors() * np.multiply(self.spacing, cell_size) / max(cell_size)
        leaving /= np.linalg.norm(leaving, axis=-1, keepdims=True)
        arriving = -leaving[:, np.arange(leaving.shape[1]) ^ 1, None]
        apart, together = (
            np.linalg.norm(arriving + sign * leaving[:, None], axis=-1) for sign in (-1, 1)
        )
        turns = 4 * np.arctan2(apart, together) / math.pi
        halves = (2 * turns).round() / 2
        return np.ascontiguousarray(np.where(abs(turns - halves) < 1e-14, halves, turns))

    def in_words(self) -> str:
        if self.layout:
            return f"{self.tiling} {self.layout}" + f", {self.moves}-way" * (self.tiling != "hex")
        return f"{self.moves}-way"


def passed_by_knight(move: Offset) -> list[Offset]:
    """The two cells that a knight's move crosses on its way."""
    row, col = move
    return [(row // 2, 0), (row // 2, col)] if abs(row) == 2 else [(0, col // 2), (row, col // 2)]


@cache
def _stencil(lattice: Lattice) -> Stencil:
    """Every stencil begins with up, down, left and right."""
    if lattice.layout:
        even, odd = (_offset_passes(lattice, parity) for parity in (0, 1))
        return Stencil.of(even, odd, parity_axis=0 if lattice.doubled_axis else 1)
    if lattice.tiling == "cubic":
        return Stencil.of(_cubic_passes(lattice.moves, lattice.corners))
    passes: Passes = {
        step: _square_passes(step, lattice.corners) for step in STEPS[: lattice.moves]
    }
    if lattice.moves == 16:
        passes |= {move: [passed_by_knight(move)] for move in _KNIGHTS}
    return Stencil.of(passes)


def _square_passes(move: Offset, corners: Corners) -> list[list[Offset]]:
    row, col = move
    sides: list[Offset] = [(row, 0), (0, col)]
    if corners == "squeeze" or not (row and col):
        return [[]]
    return [sides] if corners == "never" else [[side] for side in sides]


def _cubic_passes(moves: int, corners: Corners) -> Passes:
    """Under the rule "never", a move needs every cell of its bounding box."""
    offsets: list[Offset] = [(0, *step) for step in STEPS[:4]]
    for offset in sorted(product((-1, 0, 1), repeat=3), key=np.count_nonzero)[1:]:
        if offset not in offsets:
            offsets += [offset, tuple(-step for step in offset)]

    def box_of(offset: Offset) -> list[Offset]:
        return [cell for cell in product(*({0, step} for step in offset)) if any(cell)]

    return {move: [box_of(move) if corners == "never" else []] for move in offsets[:moves]}


def _offset_passes(lattice: Lattice, parity: int) -> Passes:
    """The moves out of the even or the odd rows. For shifted columns, the axes are swapped."""

    def offset_of(across: int, along: int) -> Offset:
        step = (lattice.shift_of(parity) + along - lattice.shift_of(parity + across)) // 2
        return (across, step) if lattice.doubled_axis else (step, across)

    found: Passes = {offset_of(*vector): [[]] for vector in _SLANTED}
    if lattice.tiling == "hex":
        found |= {offset_of(0, along): [[]] for along in (-2, 2)}
    elif lattice.moves == 8:  # These go through a diamond's corner, between two others.
        for across, along in ((0, -2), (0, 2), (-2, 0), (2, 0)):
            sides = [side for side in _SLANTED if side[0] * across + side[1] * along > 0]
            cells = [offset_of(*side) for side in sides if lattice.corners == "never"]
            found[offset_of(across, along)] = [cells]
    return {offset: [] for offset in STEPS} | found
