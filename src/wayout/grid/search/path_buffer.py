"""What every search of a grid needs in order to hand back a path."""

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError

PATH_BUFFER_CELLS = 1 << 14


def new_path_buffer(cells: int = PATH_BUFFER_CELLS) -> NDArray[np.int32]:
    """Room for a kernel to write paths in, as rows and columns."""
    return np.empty((cells, 2), np.int32)


def cost_overflow() -> LimitError:
    return LimitError("the path's cost is too large for a 64-bit float; scale the costs down")


NO_CELLS = new_path_buffer(0)
