"""The cell codes that the encoders take: a wall, a cost from 1 to 9, the start or a goal."""

import numpy as np
from numpy.typing import NDArray

WALL, START_CODE, GOAL_CODE = 0, 10, 11


def lines_of(codes: NDArray[np.uint8], symbols: str) -> bytes:
    """Rows of codes as lines of text, where `symbols` has the character for each code."""
    ended = np.pad(codes, ((0, 0), (0, 1)), constant_values=len(symbols))
    return ended.tobytes().translate(f"{symbols}\n".encode().ljust(256))
