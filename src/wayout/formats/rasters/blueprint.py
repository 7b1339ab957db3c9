"""What every raster's values mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.formats.builder import Blueprint, MapBlueprint, Options
from wayout.grid.world import Frame


def cost_surface(
    costs: NDArray[Any], options: Options, frame: Frame | None, warnings: Sequence[str] = ()
) -> Blueprint:
    """The blueprint of a raster whose NODATA is already masked or infinite."""
    if "zero" not in options and (zeros := int(np.ma.filled(costs == 0, False).sum())):
        warnings = [
            *warnings,
            f"{zeros:,} cell(s) of cost 0 are walls; --zero free makes them free",
        ]
    reading = "values are costs, NODATA is a wall"
    return MapBlueprint(costs, reading=reading, warnings=warnings, frame=frame)
