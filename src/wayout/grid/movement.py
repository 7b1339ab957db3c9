"""`Movement`: all that decides what a step costs, apart from the cells' own costs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.lattice import Lattice
from wayout.grid.slopes import Slopes


class Movement(NamedTuple):
    """It never changes, so the copies of a grid share it.

    Attributes:
        mean_costs: A step pays the mean of its cells, and not only for those that it enters.
        zero_is_free: A cost of 0 is no wall. "auto" then breaks ties towards fewer steps.
        turn_cost: What each 90 degrees of turning costs.
        row_lengths: On a map in degrees, the length of each move out of each padded row.
    """

    lattice: Lattice = Lattice()
    cell_size: tuple[float, ...] = (1.0, 1.0)
    mean_costs: bool = False
    zero_is_free: bool = False
    turn_cost: float = 0.0
    slopes: Slopes | None = None
    row_lengths: NDArray[np.float64] | None = None

    @property
    def lengths_alone_count(self) -> bool:
        """Whether, among cells of one cost, each move costs the same everywhere."""
        return not self.turn_cost and self.slopes is None and self.row_lengths is None

    def why_not_standard(self) -> str | None:
        """Why the methods that are made for square cells with 4 or 8 moves do not apply."""
        if reason := self.why_not_flat():
            return reason
        return "it needs 4 or 8 moves" if self.lattice.moves > 8 else None

    def why_not_flat(self) -> str | None:
        """Why a straight line between two cells has no cost."""
        if self.lattice.tiling != "square":
            return "it needs a 2-D grid of square cells"
        if self.turn_cost:
            return "it needs a grid with no turn cost"
        if self.slopes is not None:
            return "it needs a grid with no elevation"
        return None if self.row_lengths is None else "it needs a map that is not in degrees"
