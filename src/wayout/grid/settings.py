"""The options of a `Grid`, as attributes that can be read back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.map_info import MapInfo


class GridSettings:
    _board: Board
    _info: MapInfo

    @property
    def moves(self) -> int:
        """How many moves lead out of a cell on open ground."""
        return self._board.moves

    @property
    def corners(self) -> str:
        """The corner rule: "never", "cut" or "squeeze"."""
        return self._board.corners

    @property
    def edge_cost(self) -> str:
        """What a step pays for: "enter" or "mean"."""
        return "mean" if self._board.mean_costs else "enter"

    @property
    def zero(self) -> str:
        """What a cost of 0 means: "wall" or "free"."""
        return "free" if self._board.movement.zero_is_free else "wall"

    @property
    def cell_size(self) -> tuple[float, ...]:
        """The length of a step along each axis. On a map in degrees, it is that in the middle."""
        return self._board.cell_size

    @property
    def hex(self) -> str | None:
        """The layout of a hex grid, or else None."""
        return self._board.lattice.layout if self._board.lattice.tiling == "hex" else None

    @property
    def staggered(self) -> str | None:
        """The layout of a staggered grid, or else None."""
        return self._board.lattice.layout if self._board.lattice.tiling == "staggered" else None

    @property
    def elevation(self) -> NDArray[Any] | None:
        """Each cell's height in a read-only array, with NaN where it is unknown, or None."""
        slopes = self._board.movement.slopes
        return (
            None if slopes is None else np.broadcast_to(inner(slopes.elevation), self._board.shape)
        )

    @property
    def slope_cost(self) -> str | None:
        """None, "tobler", or "table" for a function, of which the grid keeps only the values."""
        slopes = self._board.movement.slopes
        return None if slopes is None else "tobler" if slopes.is_tobler else "table"

    @property
    def turn_cost(self) -> float:
        """What each 90 degrees of turning costs."""
        return self._board.movement.turn_cost

    @property
    def transform(self) -> tuple[float, ...] | None:
        """The six numbers that place the grid in the world, in rasterio's order, or None."""
        return self._info.frame and tuple(map(float, self._info.frame[:6]))

    @property
    def crs(self) -> str | None:
        """The coordinate system of the transform, if it is known."""
        return (self._info.frame and self._info.frame.crs) or None
