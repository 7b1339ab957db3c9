"""Obstacle inflation for a round robot, with a cost that fades away from the walls."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout.grid.cells import inner
from wayout.grid.costs import BYTE_WALL, as_floats, is_open, store
from wayout.grid.edit import clearance
from wayout.grid.lattice import Lattice

PEAK_FACTOR = 10  # Of a cell's cost, where the robot just clears a wall.
FACTOR_STEPS = 256  # Factors are rounded up to this fraction, so whole costs stay in 32-bit floats.
TILE = 128  # New obstacles are inflated in windows round tiles of this side.


class Inflation(NamedTuple):
    """How a grid was inflated, so that new obstacles can be given the same.

    Attributes:
        cell_size: In the units of the two distances.
        base_costs: If there is a fade, the padded costs before it.
    """

    radius: float
    fade_to: float | None
    cell_size: tuple[float, ...]
    base_costs: NDArray[Any] | None = None

    def applied_to(self, stored: NDArray[Any], lattice: Lattice) -> NDArray[Any]:
        """New padded costs."""
        if self.fade_to is None and lattice.tiling == "square":
            return clearance.inflated(stored, self.radius, self.cell_size)
        costs = as_floats(inner(stored))
        factors = self._factors(np.isinf(costs), lattice)
        return store(_scaled(costs, factors), zero_is_free=True)

    def rebased(self, old: NDArray[Any], new: NDArray[Any]) -> "Inflation":
        """For new padded costs, which are taken to have the same fade in them as the old."""
        if self.base_costs is None:
            return self
        base, faded = as_floats(inner(self.base_costs)), as_floats(inner(old))
        is_faded = (base > 0) & (base < faded) & (faded < math.inf)
        factors = np.divide(faded, base, out=np.ones(base.shape), where=is_faded)
        return self._replace(base_costs=store(as_floats(inner(new)) / factors, zero_is_free=True))

    def _factors(self, is_wall: NDArray[np.bool_], lattice: Lattice) -> NDArray[np.float64]:
        """What each cell's cost is multiplied by. It falls as a parabola, to 1 at `fade_to`."""
        if self.fade_to is None and lattice.tiling == "square":
            stored = np.pad(is_wall * np.uint8(BYTE_WALL), 1, constant_values=BYTE_WALL)
            return np.where(is_open(inner(self.applied_to(stored, lattice))), 1.0, math.inf)
        from wayout.grid.edit.distance_transform import distances_to

        distances, factors = distances_to(is_wall, lattice, self.cell_size), 1.0
        if self.fade_to is not None:
            nearness = ((self.fade_to - distances) / (self.fade_to - self.radius)).clip(0, 1)
            factors += np.ceil((PEAK_FACTOR - 1) * FACTOR_STEPS * nearness**2) / FACTOR_STEPS
        return np.where(distances <= self.radius * clearance.ROUNDING, math.inf, factors)

    def around(
        self, obstacles: NDArray[np.int64], stored: NDArray[Any], lattice: Lattice
    ) -> tuple[tuple[Any, ...], NDArray[np.float64]]:
        """The cells that new obstacles make dearer, as a key, and their new costs."""
        shape, reach = inner(stored).shape, self.fade_to or self.radius
        margin = np.minimum(reach / np.multiply(self.cell_size, lattice.spacing) + 1, shape)
        base = inner(stored if self.base_costs is None else self.base_costs)
        tiles = np.ravel_multi_index(tuple(obstacles.T // TILE), shape)
        order = np.argsort(tiles)
        found_cells, found_costs = [], []
        for cells in np.split(obstacles[order], np.flatnonzero(np.diff(tiles[order])) + 1):
            # A window begins at even numbers, so that its rows are shifted as the grid's are.
            first = np.maximum(cells.min(axis=0) - margin.astype(int), 0) & ~1
            window = tuple(map(slice, first, cells.max(axis=0) + margin.astype(int) + 1))
            is_wall = np.zeros(base[window].shape, bool)
            is_wall[tuple((cells - first).T)] = True
            factors = self._factors(is_wall, lattice)
            costs = _scaled(as_floats(base[window]), factors)
            is_dearer = (factors > 1) & (costs > as_floats(inner(stored)[window]))
            found_cells.append(np.argwhere(is_dearer) + first)
            found_costs.append(costs[is_dearer])
        cells, costs = np.concatenate(found_cells), np.concatenate(found_costs)
        dearest_first = np.argsort(-costs)
        numbers = np.ravel_multi_index(tuple(cells[dearest_first].T), shape)
        chosen = dearest_first[np.unique(numbers, return_index=True)[1]]
        return tuple(cells[chosen].T), costs[chosen]


def checked_fade(radius: float, fade_to: float) -> float:
    if fade_to <= radius:
        raise InputError(
            f"fade_to is a distance from the walls, as the radius is, so it must be more than "
            f"{radius:g}, not {fade_to:g}"
        )
    return fade_to


def _scaled(costs: NDArray[np.float64], factors: NDArray[np.float64]) -> NDArray[np.float64]:
    """A free cell stays free, unless it becomes a wall."""
    return np.multiply(costs, factors, out=factors.copy(), where=factors < math.inf)
