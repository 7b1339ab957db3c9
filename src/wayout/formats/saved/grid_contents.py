"""What a `.wayout` file holds of a grid. `grids.py` reads it back."""

from typing import Any

import numpy as np

from wayout.formats.builder import Options
from wayout.formats.saved.manifest import Contents
from wayout.grid import access
from wayout.grid.cells import inner
from wayout.grid.costs import store
from wayout.grid.lattice import LAYOUTS
from wayout.grid.model import Grid
from wayout.grid.moves import CORNER_RULES, FIRST_DIAGONAL

CHOICES: dict[str, tuple[Any, ...]] = {
    "moves": (4, 6, 8, 16, 18, 26),
    "corners": CORNER_RULES,
    "edge_cost": ("enter", "mean"),
    "zero": ("wall", "free"),
}
RARE_CHOICES = {"hex": LAYOUTS, "staggered": LAYOUTS, "slope_cost": ("tobler", "table")}
RARE_SETTINGS = (*RARE_CHOICES, "turn_cost")  # They are written only if they are in use.
SETTINGS = (*CHOICES, "cell_size", *RARE_SETTINGS)
TILINGS = ("hex", "staggered")
FRAMES = ("frame", "pixel_frame")
FIELDS = ("shape", *SETTINGS, "start", *FRAMES)
ARRAYS: tuple[str, ...] = ("costs", "goals", "thin_walls", "link_cells", "link_costs")
ARRAYS += ("elevation", "slope_factors")
PICTURE, REAL_WALLS = "notes/picture.npy", "notes/real_walls.npy"
BASE_COSTS = "notes/base_costs.npy"
COST_TYPES = np.uint8, np.float32, np.float64
SIDES = (1 << FIRST_DIAGONAL) - 1


def contents_of(grid: Grid) -> Contents:
    """The caller must hold off edits until the contents are written."""
    info, costs = access.info_of(grid), access.stored_costs_of(grid)
    fields: dict[str, Any] = {"shape": grid.shape, **_settings_of(grid)}
    if grid.start is not None:
        fields["start"] = grid.start
    for name in FRAMES:
        if (frame := getattr(info, name)) is not None:
            fields[name] = {"transform": list(map(float, frame[:6])), "crs": frame.crs}
    if info.clearance:
        fields["notes"] = {"clearance": info.clearance}
    if (inflation := info.inflation) is not None:
        sizes = {"radius": inflation.radius, "cell_size": inflation.cell_size}
        fade = {} if inflation.fade_to is None else {"fade_to": inflation.fade_to}
        fields["notes"]["inflation"] = sizes | fade

    if costs.dtype != np.uint8:  # An edit may have left them in a wider type than they need.
        costs = inner(store(costs, zero_is_free=True))
    arrays = {"costs": costs}
    if grid.goals:
        arrays["goals"] = np.array(grid.goals, np.int32)
    if (thin_walls := access.thin_walls_of(grid)) is not None:
        arrays["thin_walls"] = thin_walls & SIDES
    if links := grid.links:
        arrays["link_cells"] = np.array([link[:2] for link in links], np.int32)
        arrays["link_costs"] = np.array([link[2] for link in links], np.float64)
    if (slopes := access.board_of(grid).movement.slopes) is not None:
        arrays["elevation"] = inner(slopes.elevation)
        if not slopes.is_tobler:
            arrays["slope_factors"] = slopes.factors.reshape(*slopes.elevation.shape, -1)[
                1:-1, 1:-1
            ]

    extras = {}
    if inflation is not None and inflation.base_costs is not None:
        extras[BASE_COSTS] = inner(inflation.base_costs)
    if info.picture is not None:
        extras[PICTURE] = info.picture
    if info.real_walls is not None:
        extras[REAL_WALLS] = info.unpacked_real_walls(grid.shape)
    index = access.index_of(grid)
    prepared = None
    if index.is_prepared:
        from wayout.grid.index.stored import index_arrays

        prepared = index_arrays(index)
    return Contents("grid", fields, arrays, extras, movement_of(grid), prepared)


def movement_of(grid: Grid) -> Options:
    """The settings that an index depends on."""
    return {name: value for name, value in _settings_of(grid).items() if name != "zero"}


def _settings_of(grid: Grid) -> Options:
    settings = {name: getattr(grid, name) for name in SETTINGS}
    if access.board_of(grid).movement.row_lengths is not None:
        settings["cell_size"] = "map"
    return {name: value for name, value in settings.items() if value or name not in RARE_SETTINGS}
