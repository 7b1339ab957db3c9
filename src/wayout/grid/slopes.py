"""What a slope does to the cost of a step: Tobler's hiking function (1993), or the caller's own."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout._core.memory import machine_memory
from wayout._jit import inline, unsigned
from wayout.grid.costs import as_table, bands, wall_of
from wayout.grid.stencil import Stencil

SlopeFunction = Callable[[NDArray[np.float64]], Any]

FASTEST_SLOPE = -0.05  # A walker is fastest going gently downhill.
LARGEST_EXPONENT = 700  # Soon after this, a float overflows.
POWERS_PER_UNIT = 32
NO_FACTORS = np.zeros(0)


@cache
def powers_of_e() -> NDArray[np.float64]:
    """The table for `tobler`: e to each multiple of 1 / `POWERS_PER_UNIT` from -1, and infinity."""
    exponents = np.arange(-POWERS_PER_UNIT, LARGEST_EXPONENT * POWERS_PER_UNIT) / POWERS_PER_UNIT
    return np.append(np.exp(exponents), math.inf)


@inline
def tobler(slope: float, powers: NDArray[np.float64]) -> Any:
    """How many times as long a step takes as on the level: exp(3.5 (|slope + 0.05| - 0.05)).

    A table and a Taylor series give the exponential to within rounding, in a third of the time
    that a call of `math.exp` takes from inside a kernel.
    """
    exponent = 3.5 * (abs(slope - FASTEST_SLOPE) + FASTEST_SLOPE)
    exponent = exponent if exponent < LARGEST_EXPONENT else float(LARGEST_EXPONENT)
    index = unsigned(int((exponent + 1) * POWERS_PER_UNIT))
    rest = exponent - (index - POWERS_PER_UNIT) * (1 / POWERS_PER_UNIT)
    square = rest * rest
    high_terms = (1 / 24 + rest * (1 / 120)) + square * (1 / 720 + rest * (1 / 5040))
    series = (1 + rest) + square * ((1 / 2 + rest * (1 / 6)) + square * high_terms)
    return powers[index] * series


class Slopes(NamedTuple):
    """Kernels work out Tobler's function as they go. Any other is called beforehand, for a table.

    Attributes:
        elevation: Padded. It is NaN where it is not known, and no step may use such a cell.
        factors: For each node and each move out of it, the factor. Empty for Tobler's function.
        least: No step has a smaller factor,
        most: and none that is allowed has a larger one.
    """

    elevation: NDArray[Any]
    factors: NDArray[np.float64]
    least: float
    most: float

    @classmethod
    def by_tobler(cls, elevation: NDArray[Any], shortest_step: float) -> "Slopes":
        rises = (np.fmax.reduce(abs(np.diff(elevation, axis=n)), None, initial=0) for n in (0, 1))
        rise = sum(map(float, rises))
        least, most = (
            tobler(each, powers_of_e()) for each in (FASTEST_SLOPE, rise / shortest_step)
        )
        return cls(elevation, NO_FACTORS, float(least), float(most))

    @classmethod
    def by_table(cls, elevation: NDArray[Any], factors: NDArray[np.float64]) -> "Slopes":
        most = float(factors.max(initial=0, where=factors < math.inf))
        return cls(elevation, factors.ravel(), min(float(factors.min()), most), most)

    @property
    def is_tobler(self) -> bool:
        return not len(self.factors)

    @property
    def table(self) -> NDArray[np.float64]:
        """What a kernel looks its factors up in."""
        return powers_of_e() if self.is_tobler else self.factors


class SlopeTable(NamedTuple):
    """A saved table, as `slope_cost`. It has a factor for each cell and each move out of it."""

    factors: NDArray[np.float64]

    def padded(self, stencil: Stencil) -> NDArray[np.float64]:
        if self.factors.shape[-1] != len(stencil.offsets):
            raise InputError("its table of slope factors is for other moves")
        return np.pad(self.factors, [(1, 1), (1, 1), (0, 0)], constant_values=math.inf)


def padded_elevation(given: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """A copy in the smaller float type that holds it, with NaN for the border and for no data."""
    table, mask = as_table(given, "elevation")
    if table.shape != shape:
        raise InputError(
            f"elevation has the shape {table.shape}, and the costs {shape}; "
            "resample one onto the other's cells, as gdalwarp does"
        )
    dtype = np.float32 if np.can_cast(table.dtype, np.float32) else np.float64
    padded = np.full((shape[0] + 2, shape[1] + 2), np.nan, dtype)
    is_known = np.isfinite(table) if mask is None else np.isfinite(table) & ~mask
    np.copyto(padded[1:-1, 1:-1], table, "unsafe", where=is_known)
    return padded


def with_unknown_as_walls(stored: NDArray[Any], slopes: Slopes | None) -> NDArray[Any]:
    """Change some new padded costs, so that a cell of unknown height is a wall."""
    if slopes is not None:
        stored[np.isnan(slopes.elevation)] = wall_of(stored)
    return stored


def factor_table(
    function: SlopeFunction, elevation: NDArray[Any], stencil: Stencil, lengths: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Call the function on the slope of every step. `lengths` has a row for each padded row."""
    moves, (rows, cols) = len(stencil.offsets), elevation.shape
    if 8 * moves * elevation.size > machine_memory() // 2:
        raise LimitError(
            f"a slope_cost function needs a table of {8 * moves} bytes a cell, which is over half "
            'of this machine\'s memory; use "tobler", which needs none, or crop the map'
        )
    factors, reach = np.full((rows, cols, moves), math.inf), stencil.padding
    heights = np.pad(elevation, reach, constant_values=np.nan)
    for band in bands(rows, cols):
        here = elevation[band].astype(np.float64)
        for move, (down, across) in enumerate(stencil.offsets):
            there = heights[reach + down :, reach + across :][band, :cols]
            slopes = (there - here) / lengths[band, move, None]
            if (is_known := np.isfinite(slopes)).any():
                factors[band, :, move][is_known] = _checked(function, slopes[is_known])
    return factors


def _checked(function: SlopeFunction, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
    try:
        factors = np.broadcast_to(np.asarray(function(slopes.copy()), np.float64), slopes.shape)
    except (TypeError, ValueError) as error:
        raise InputError(
            "slope_cost is given a NumPy array of slopes, and must return a factor for each, as "
            f"lambda s: np.where(s > 0.3, np.inf, 1 + s * s) does; it failed with {brief(error)}"
        ) from error
    for bad in np.flatnonzero(~(factors >= 0))[:1]:
        raise InputError(
            f"slope_cost gives {factors[bad]:g} for the slope {slopes[bad]:g}; "
            "a factor must be 0 or more, or inf to forbid the step"
        )
    return factors
