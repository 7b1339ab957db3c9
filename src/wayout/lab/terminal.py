"""Drawing a maze in characters, with colour where the terminal has it."""

import os
import shutil
from itertools import groupby, zip_longest
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from wayout.grid import access
from wayout.grid.model import Grid
from wayout.lab.layers import Layer
from wayout.lab.thin_walls import wall_marks

SYMBOLS = {
    Layer.FLOOR: " ",
    Layer.WALL: "#",
    Layer.EXPLORED: ".",
    Layer.FRONTIER: "+",
    Layer.PATH: "*",
    Layer.GOAL: "E",
    Layer.START: "S",
}

# Background and foreground, from the 256-colour palette. Blue and orange are distinguishable with
# colour blindness. Setting both colours gives the same drawing on light and dark terminals.
COLOURS = {
    Layer.FLOOR: (255, 240),
    Layer.WALL: (238, 238),
    Layer.EXPLORED: (153, 25),
    Layer.FRONTIER: (32, 231),
    Layer.PATH: (214, 16),
    Layer.GOAL: (125, 231),
    Layer.START: (29, 231),
}
_UPPER_HALF = "\u2580"
_RESET = "\x1b[0m"

# A maze somewhat taller than the window can be scrolled, but a wider one wraps and is unreadable.
_MAX_SCREENS_TALL = 2


def has_colour(file: TextIO) -> bool:
    """Whether `file` is a terminal that shows colour, and the user has not turned colour off."""
    return can_move_cursor(file) and not os.environ.get("NO_COLOR")


def can_move_cursor(file: TextIO) -> bool:
    return hasattr(file, "isatty") and file.isatty() and os.environ.get("TERM") != "dumb"


def cost_symbol(cost: float) -> str:
    return " " if cost == 1 else str(int(cost)) if cost in range(10) else "~"


def fits(grid: Grid) -> bool:
    """Whether a drawing of `grid` fits the terminal."""
    if len(grid.shape) == 3:
        return False
    columns, lines = shutil.get_terminal_size()
    height, width = size_of(grid)
    return width <= columns and height <= _MAX_SCREENS_TALL * lines


def size_of(grid: Grid) -> tuple[int, int]:
    """The minimum number of lines and columns needed to draw the grid."""
    rows, cols = grid.shape
    if (axis := access.lattice_of(grid).doubled_axis) is not None:
        return (rows, 2 * cols + 1) if axis else (2 * rows + 1, 2 * cols)
    return (rows, cols) if access.thin_walls_of(grid) is None else (2 * rows + 1, 4 * cols + 1)


def _draw_thin(thin_walls: NDArray[np.uint8], layers: NDArray[np.uint8], colour: bool) -> list[str]:
    lines = wall_marks(thin_walls).tolist()
    for line, row in zip(lines[1::2], layers.tolist(), strict=True):
        for col, layer in enumerate(row):
            line[2 * col + 1] = (
                _paint(layer, SYMBOLS[layer], colour and layer != Layer.FLOOR)
            ) + " "
    return ["".join(line).rstrip() for line in lines]


def _draw_shifted(grid: Grid, layers: NDArray[np.uint8], colour: bool) -> list[str]:
    """Each cell is at its doubled coordinates. In colour it fills the place after that too."""
    lattice, (height, width) = access.lattice_of(grid), size_of(grid)
    is_by_row, costs = lattice.doubled_axis == 1, grid.costs
    lines = [
        [" " if is_by_row else "  "] * (width if is_by_row else width // 2) for _ in range(height)
    ]
    cells = np.argwhere(np.ones(grid.shape))
    for cell, (y, x) in zip(map(tuple, cells), lattice.coordinates(cells).tolist(), strict=True):
        layer = Layer(layers[cell])
        text = _symbol(layer, costs[cell], colour).ljust(2)
        lines[y][x] = _paint(layer, text, colour)
        if is_by_row:
            lines[y][x + 1] = ""
        else:
            lines[y + 1][x] = _paint(layer, "  ", colour)
    return ["".join(line).rstrip(" ") for line in lines]


def draw(grid: Grid, layers: NDArray[np.uint8], colour: bool) -> list[str]:
    """The lines of a drawing. In colour, cells are two columns wide (square) if there is room."""
    thin_walls = access.thin_walls_of(grid)
    if thin_walls is not None:
        return _draw_thin(thin_walls, layers, colour)
    if access.lattice_of(grid).layout:
        return _draw_shifted(grid, layers, colour)
    width = 2 if colour and 2 * grid.shape[1] <= shutil.get_terminal_size().columns else 1
    lines = []
    for layer_row, cost_row in zip(layers.tolist(), grid.costs.tolist(), strict=True):
        cells = [
            (layer, _symbol(layer, cost, colour).ljust(width))
            for layer, cost in zip(layer_row, cost_row, strict=True)
        ]
        runs = groupby(cells, key=lambda cell: cell[0])
        lines.append(
            "".join(_paint(layer, "".join(text for _, text in run), colour) for layer, run in runs)
        )
    return lines


def legend(colour: bool, has_wall_cells: bool) -> str:
    """One line that says what the symbols mean."""
    names = {
        Layer.START: "start",
        Layer.GOAL: "exit",
        Layer.PATH: "path",
        Layer.EXPLORED: "explored",
        Layer.WALL: "wall",
    }
    return "  ".join(
        f"{_paint(layer, _symbol(layer, 1, colour).ljust(1 + colour), colour)} {name}"
        for layer, name in names.items()
        if has_wall_cells or layer != Layer.WALL
    )


def _symbol(layer: Layer, cost: float, colour: bool) -> str:
    """A cell's character: its cost if it is not 1, unless the layer needs its own symbol."""
    if layer == Layer.FLOOR or (colour and layer in (Layer.EXPLORED, Layer.PATH)):
        if cost != 1:
            return cost_symbol(cost)
        if layer != Layer.PATH:
            return " "
    return " " if colour and layer == Layer.WALL else SYMBOLS[layer]


def _paint(layer: Layer, text: str, colour: bool) -> str:
    background, foreground = COLOURS[layer]
    return f"\x1b[48;5;{background};38;5;{foreground}m{text}{_RESET}" if colour else text


def draw_layers(layers: NDArray[np.uint8], colour: bool) -> list[str]:
    """Draw the layers without costs, using one column per cell."""
    return [
        "".join(_paint(layer, _symbol(layer, 1, colour), colour) for layer in row)
        for row in layers.tolist()
    ]


def draw_half_blocks(layers: NDArray[np.uint8]) -> list[str]:
    """Draw in colour with half-block characters, each showing two vertically adjacent cells."""
    shades = [[COLOURS[layer][0] for layer in row] for row in layers.tolist()]
    lines = []
    for upper, lower in zip_longest(shades[::2], shades[1::2]):
        backgrounds = [f"48;5;{shade}" for shade in lower] if lower else ["49"] * len(upper)
        runs = groupby(zip(upper, backgrounds, strict=True))
        lines.append(
            "".join(
                f"\x1b[38;5;{foreground};{background}m{_UPPER_HALF * len(list(run))}"
                for (foreground, background), run in runs
            )
            + _RESET
        )
    return lines


def has_half_blocks(file: TextIO) -> bool:
    return _UPPER_HALF.encode(getattr(file, "encoding", None) or "utf-8", "ignore") != b""
