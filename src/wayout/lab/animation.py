"""Plays a recorded search in the terminal."""

import math
import shutil
import time
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from wayout.lab import terminal
from wayout.lab.layers import Layer, frame_times, layers_of, pooled
from wayout.lab.trace import NEVER, Trace

FRAMES = 90
FRAME_SECONDS = 1 / 30

_LINES_BELOW = 8  # For the legend, the statistics and the prompt.
_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


def play(trace: Trace, file: TextIO) -> None:
    """Draw each frame over the previous one, and leave the final frame on the screen."""
    reached_at, lines_drawn = trace.reached_at(), 0
    file.write(_HIDE_CURSOR)
    try:
        for until in [*frame_times(trace, FRAMES), NEVER]:
            due = time.perf_counter() + FRAME_SECONDS
            lines = _frame(
                trace, layers_of(trace, until, None if until == NEVER else reached_at), file
            )
            file.write((f"\x1b[{lines_drawn}F" if lines_drawn else "") + "\n".join(lines) + "\n")
            file.flush()
            lines_drawn = len(lines)
            time.sleep(max(due - time.perf_counter(), 0))
    finally:
        file.write(_SHOW_CURSOR)
        file.flush()


def _frame(trace: Trace, layers: NDArray[np.uint8], file: TextIO) -> list[str]:
    """One frame, scaled to fit the screen because the cursor cannot move above the top line."""
    columns, lines = shutil.get_terminal_size()
    (rows, cols), lines, colour = (
        layers.shape,
        max(lines - _LINES_BELOW, lines // 2, 1),
        terminal.has_colour(file),
    )
    height, width = terminal.size_of(trace.grid)
    if height <= lines and width <= columns:
        return terminal.draw(trace.grid, layers, colour)
    use_half_blocks = colour and terminal.has_half_blocks(file)
    block = math.ceil(max(rows / (2 * lines if use_half_blocks else lines), cols / columns))
    # A block of cells shows its highest layer, but is drawn as wall only if at least half is wall.
    small = pooled(layers, block, np.maximum)
    walls = pooled(layers == Layer.WALL, block, np.add, np.int32)
    small[(small == Layer.WALL) & (2 * walls < block * block)] = Layer.FLOOR
    return (
        terminal.draw_half_blocks(small) if use_half_blocks else terminal.draw_layers(small, colour)
    )
