"""Checks the options of `Grid` and of `inflate` against each other."""

from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError, brief, warn_caller
from wayout.grid.arguments import amount, cell_size_of, one_of
from wayout.grid.edit.clearance import ROUNDING
from wayout.grid.edit.inflation import Inflation, checked_fade
from wayout.grid.lattice import LAYOUTS, MOVES, Lattice, Tiling
from wayout.grid.movement import Movement
from wayout.grid.moves import CORNER_RULES, LEFT, UP
from wayout.grid.slopes import Slopes, SlopeTable, factor_table, padded_elevation
from wayout.grid.world import Frame, cell_size_on

MOST_TURN_NODES = 2**32  # Kernels hold a node in 32 bits.
MOST_TURN_ROWS = 2**26  # A state's heading is kept in the bits above its row.

_NAMES = {"cubic": "a 3-D grid", "hex": "a hex grid", "staggered": "a staggered grid"}


def lattice_of(axes: int, moves: Any, corners: Any, hex: Any, staggered: Any) -> Lattice:
    tiling: Tiling = "cubic" if axes == 3 else "square"
    layout = ""
    if hex is not None and staggered is not None:
        raise InputError("a grid is hex or staggered, not both; leave one out")
    if hex is not None or staggered is not None:
        tiling = "staggered" if hex is None else "hex"
        layout = one_of(tiling, staggered if hex is None else hex, LAYOUTS)
        if axes == 3:
            raise InputError(f"{tiling} is for a 2-D array of costs, and this one is 3-D")
    where = f"on {_NAMES[tiling]}, " if tiling in _NAMES else ""
    moves = MOVES[tiling][0] if moves is None else one_of(where + "moves", moves, MOVES[tiling])
    corners = one_of("corners", corners, CORNER_RULES)
    if corners == "cut" and tiling in ("cubic", "staggered"):
        raise InputError(f"{where}corners must be 'never' or 'squeeze', not 'cut'")
    return Lattice(tiling, moves, corners, layout)


def checked_frame(transform: Any, crs: Any, shape: tuple[int, ...]) -> Frame | None:
    if transform is None and crs is None:
        return None
    if len(shape) == 3:
        raise InputError("transform and crs are for a 2-D grid, and this one is 3-D")
    if isinstance(transform, Frame):
        return transform
    from wayout.grid.coordinate_systems import frame_of

    return frame_of(transform, crs)


def inflation_of(
    movement: Movement, frame: Frame | None, radius: Any, units: Any, fade_to: Any
) -> Inflation:
    radius = amount("radius", radius)
    fade_to = None if fade_to is None else checked_fade(radius, amount("fade_to", fade_to))
    is_in_cells = one_of("units", units, ("cells", "map")) == "cells"
    sides = (1.0,) * movement.lattice.axes
    if not is_in_cells:
        sides = sides_in_map_units(movement, frame)
    has_units = frame is not None or set(movement.cell_size) != {1}
    if has_units and 0 < radius * ROUNDING < min(sides):
        cure = 'pass units="map" if it is in map units' if is_in_cells else "it needs finer cells"
        warn_caller(
            f"the radius {radius:g} is less than a cell, which is {min(sides):g}, so it adds "
            f"no wall; {cure}"
        )
    return Inflation(radius, fade_to, sides)


def sides_in_map_units(movement: Movement, frame: Frame | None) -> tuple[float, ...]:
    """A cell's size for `inflate`. It is the frame's, unless that gives no lengths."""
    has_own_size = set(movement.cell_size) != {1}
    if frame is None and not has_own_size:
        raise InputError(
            'units="map" needs a map that has units; give the grid a cell_size, or count in cells'
        )
    if movement.row_lengths is not None:  # The narrowest cells are the ones that need most room.
        return tuple(movement.row_lengths[:, [UP, LEFT]].min(axis=0).tolist())
    is_unfit = frame is None or frame.is_in_degrees or frame.is_sheared or movement.lattice.layout
    return movement.cell_size if has_own_size and is_unfit else cell_size_on(frame)


def with_cell_size(
    movement: Movement, cell_size: Any, frame: Frame | None, shape: tuple[int, ...]
) -> Movement:
    """`cell_size` is a number, one for each axis, or "map" for the frame's own."""
    lattice = movement.lattice
    if isinstance(cell_size, str) and cell_size == "map":
        if lattice.layout:
            raise InputError(f"on {_NAMES[lattice.tiling]}, give cell_size as a number")
        if frame is not None and frame.is_in_degrees:
            from wayout.grid import geodesy

            lengths = geodesy.row_lengths(frame, shape[0], lattice.stencil)
            middle = geodesy.cell_sizes(frame, np.array((shape[0] - 1) / 2))
            return movement._replace(cell_size=tuple(middle.tolist()), row_lengths=lengths)
        cell_size = cell_size_on(frame, lattice.moves)
    sides = cell_size_of(cell_size, lattice.axes)
    if lattice.layout and sides[0] != sides[1]:
        raise InputError(
            f"on {_NAMES[lattice.tiling]}, cell_size is one number, the distance between "
            f"neighbouring centres, not {brief(cell_size)}"
        )
    return movement._replace(cell_size=sides)


def with_turn_cost(movement: Movement, turn_cost: Any, shape: tuple[int, ...]) -> Movement:
    cost = amount("turn_cost", turn_cost)
    if cost > 1e100:
        raise LimitError(f"turn_cost is at most 1e100, not {cost:g}")
    padded, layers = np.add(shape, 2), len(movement.lattice.stencil.offsets) + 2
    if cost and (layers * padded.prod() > MOST_TURN_NODES or padded[:-1].prod() > MOST_TURN_ROWS):
        raise LimitError(
            f"with a turn cost each cell is {layers} states, so the limit is "
            f"{MOST_TURN_NODES // layers:,} cells in {MOST_TURN_ROWS:,} rows; crop the grid"
        )
    return movement._replace(turn_cost=cost)


def with_slopes(
    movement: Movement, elevation: Any, slope_cost: Any, shape: tuple[int, ...]
) -> Movement:
    """The cell size must have been set."""
    if elevation is None:
        if slope_cost is not None:
            raise InputError("slope_cost needs the height of each cell; pass elevation too")
        return movement
    if len(shape) == 3:
        raise InputError("elevation is for a 2-D grid, and this one is 3-D")
    heights, lattice = padded_elevation(elevation, shape), movement.lattice
    lengths = movement.row_lengths
    if lengths is None:
        lengths = np.tile(lattice.lengths(movement.cell_size), (len(heights), 1))
    if isinstance(slope_cost, SlopeTable):
        return movement._replace(
            slopes=Slopes.by_table(heights, slope_cost.padded(lattice.stencil))
        )
    if callable(slope_cost):
        factors = factor_table(slope_cost, heights, lattice.stencil, lengths)
        return movement._replace(slopes=Slopes.by_table(heights, factors))
    if not (slope_cost is None or (isinstance(slope_cost, str) and slope_cost == "tobler")):
        raise InputError(
            f"slope_cost must be 'tobler' or a function of an array of slopes, "
            f"not {brief(slope_cost)}"
        )
    return movement._replace(slopes=Slopes.by_tobler(heights, float(lengths.min())))
