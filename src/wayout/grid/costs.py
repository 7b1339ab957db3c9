"""From a caller's array to the grid's own costs: checked, padded and in the smallest exact type."""

import math
from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout.grid.cells import inner

MAX_CELLS = 2**31  # With the border. Kernels hold a cell in 32 bits.
BYTE_WALL = 255  # Among bytes this marks a wall, as infinity does among floats.

# Large grids are worked on in bands of about this many cells, so that temporaries stay small.
BAND_CELLS = 1 << 18

_SAMPLE_POSITIONS = np.arange(512) * (math.sqrt(5) - 1) / 2 % 1


def as_table(values: object, what: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """`values` as a 2-D or 3-D array of numbers, not copied if it is one, and any mask."""
    has_masked_rows = isinstance(values, list | tuple) and any(
        hasattr(row, "recordmask") for row in values
    )
    try:
        table: Any = np.ma.array(values) if has_masked_rows else np.asanyarray(values)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be a 2-D array, with rows all of one length") from None
    if table.dtype.kind in "SUT":
        raise InputError(
            f"{what} must be numbers, not text; read a maze of characters with wayout.load"
        )
    if table.size == 0:
        raise InputError(
            f"{what} is empty (its shape is {table.shape}); a grid needs at least one cell"
        )
    if table.ndim not in (2, 3):
        raise InputError(
            f"{what} must be a 2-D array of rows and columns, or a 3-D one for a volume, "
            f"not one of shape {table.shape}"
        )
    if math.prod(size + 2 for size in table.shape) > MAX_CELLS:
        raise LimitError(
            f"a grid of {size_in_words(table.shape)} is past the limit of {MAX_CELLS:,} cells; "
            "crop it or lower its resolution"
        )
    mask = np.broadcast_to(table.mask, table.shape) if hasattr(table, "mask") else None
    table = np.asarray(table)
    if table.dtype.kind == "O":
        table = _objects_as_floats(table, mask)
    if table.dtype.kind not in "biuf":
        raise InputError(f"{what} must be real numbers, not {table.dtype}")
    return table, mask


def walls_as_costs(mask: object) -> NDArray[np.bool_]:
    """Costs of 1, with a wall wherever `mask` is true, not zero or masked."""
    walls, masked = as_table(mask, "mask")
    return walls == 0 if masked is None else (walls == 0) & ~masked  # type: ignore[no-any-return]


def _objects_as_floats(table: NDArray[Any], mask: NDArray[np.bool_] | None) -> NDArray[np.float64]:
    floats: NDArray[Any] = np.zeros(table.shape)
    for cell, value in np.ndenumerate(table):
        if mask is not None and mask[cell]:
            continue
        if isinstance(value, complex) or not isinstance(value, Number | np.bool_):
            raise InputError(f"cell {cell} holds {brief(value)}; use a number, or inf for a wall")
        try:
            floats[cell] = value
        except OverflowError:
            raise LimitError(
                f"cell {cell} holds a number too large for a float; scale the costs down"
            ) from None
    return floats


def size_in_words(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))


def bands(rows: int, *others: int) -> Iterator[slice]:
    """Slices that together cover the first axis of an array of this shape."""
    height = max(BAND_CELLS // math.prod(others), 1)
    return (slice(top, min(top + height, rows)) for top in range(0, rows, height))


def wall_of(stored: NDArray[Any]) -> float:
    """What marks a wall among the grid's own costs."""
    return float(BYTE_WALL) if stored.itemsize == 1 else math.inf


def is_open(stored: NDArray[Any]) -> NDArray[np.bool_]:
    """Which of the grid's own costs are not walls."""
    return np.less(stored, BYTE_WALL if stored.dtype == np.uint8 else np.inf)  # type: ignore[no-any-return]


def as_floats(stored: NDArray[Any]) -> NDArray[np.float64]:
    """Some of the grid's own costs as a caller sees them: a copy, with infinity for a wall."""
    costs = stored.astype(np.float64)
    costs[~is_open(stored)] = np.inf
    return costs


def sample_of(stored: NDArray[Any]) -> NDArray[np.float64]:
    """The open ones among some cells that are evenly spread, with no period, in ascending order."""
    sample = np.sort(stored.ravel()[(_SAMPLE_POSITIONS * stored.size).astype(np.intp)])
    return sample[is_open(sample)].astype(np.float64)


def open_cells_of(
    values: NDArray[Any], mask: NDArray[np.bool_] | None, zero_is_free: bool
) -> NDArray[np.bool_]:
    """Which of a caller's costs are not walls: not False, 0, infinity, NaN or masked."""
    opens = values >= 0 if zero_is_free and values.dtype != np.bool_ else values > 0
    if values.dtype.kind == "f":
        opens &= values < np.inf
    return opens if mask is None else opens & ~mask


def find_negative(values: NDArray[Any], mask: NDArray[np.bool_] | None) -> tuple[int, ...] | None:
    """The index of the first negative cost that is not masked."""
    if values.dtype.kind not in "if":
        return None
    is_negative = values < 0 if mask is None else (values < 0) & ~mask
    return tuple(np.argwhere(is_negative)[0].tolist()) if is_negative.any() else None


def negative_cost_error(cell: tuple[int, ...], verb: str, cost: object) -> InputError:
    return InputError(
        f"cell {cell} {verb} the negative cost {cost}; "
        "costs must be 0 or more, so mark a wall with inf"
    )


def smallest_type_for(open_costs: NDArray[Any]) -> type:
    """The smallest of a board's three types that holds these costs exactly."""
    with np.errstate(over="ignore", under="ignore"):
        most = float(open_costs.max(initial=0))
        if most == math.inf:
            raise LimitError("a cost is too large for a 64-bit float; scale the costs down")
        if most < BYTE_WALL and (
            open_costs.dtype.kind != "f" or (open_costs == np.floor(open_costs)).all()
        ):
            return np.uint8
        is_single = open_costs.itemsize <= 2 or (open_costs.astype(np.float32) == open_costs).all()
    return np.float32 if is_single else np.float64


def store(values: object, zero_is_free: bool) -> NDArray[Any]:
    """A copy of a caller's costs inside a border of walls."""
    table, mask = as_table(values, "costs")

    def open_cells(band: slice) -> NDArray[np.bool_]:
        return open_cells_of(table[band], None if mask is None else mask[band], zero_is_free)

    dtype: Any = np.uint8
    for band in bands(*table.shape):
        if (
            position := find_negative(table[band], None if mask is None else mask[band])
        ) is not None:
            cell = band.start + position[0], *position[1:]
            raise negative_cost_error(cell, "has", table[band][position])
        dtype = np.promote_types(dtype, smallest_type_for(table[band][open_cells(band)]))

    stored = np.full(np.add(table.shape, 2), BYTE_WALL if dtype == np.uint8 else np.inf, dtype)
    for band in bands(*table.shape):
        np.copyto(inner(stored)[band], table[band], "unsafe", where=open_cells(band))
    return stored
