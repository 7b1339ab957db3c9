"""Draws a volume as three projections side by side, each looking along one axis."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from wayout.grid import access
from wayout.grid.costs import is_open
from wayout.grid.moves import Cell
from wayout.lab.canvas import COLOURS, EXPLORED_OPACITY, MAX_CELL_PIXELS, Canvas, blend
from wayout.lab.layers import pooled
from wayout.lab.trace import NEVER, Trace

_GAP, _TITLE = 24, 32  # In pixels.
_LEAST_PANEL = 170  # Room for a title.
_LEAST_WALL_OPACITY, _MOST_WALL_OPACITY = 0.18, 0.8


class VolumeCanvas(Canvas):
    """A wall is drawn darker the more of it the line of sight passes through.

    To the base class, a "cell" is the number of a panel and then a voxel.
    """

    def __init__(self, trace: Trace, side: int, framed: bool = True) -> None:
        self._trace, self.has_terrain = trace, False
        shapes = [np.delete(trace.grid.shape, axis) for axis in range(3)]
        longest = max(sum(cols for _, cols in shapes) / 1.3, *(rows for rows, _ in shapes))
        self._block = math.ceil(longest / side)
        self._zoom = min(max(int(side // longest), 1), MAX_CELL_PIXELS)
        sizes = [-(-shape // self._block) * self._zoom for shape in shapes]
        self._lefts = np.cumsum([0, *(max(cols, _LEAST_PANEL) + _GAP for _, cols in sizes)])
        size = int(self._lefts[-1]) - _GAP, int(max(rows for rows, _ in sizes)) + _TITLE
        self._set_scale(self._zoom / self._block, size, framed)
        is_wall = ~is_open(access.stored_costs_of(trace.grid))
        depths = [pooled(is_wall.sum(axis), self._block, np.maximum) for axis in range(3)]
        spread = _MOST_WALL_OPACITY - _LEAST_WALL_OPACITY
        self._wall_opacities = [
            (depth > 0) * (_LEAST_WALL_OPACITY + spread * depth / max(depth.max(), 1))
            for depth in depths
        ]

    def background(
        self, until: int = NEVER, reached_at: NDArray[np.int32] | None = None
    ) -> Image.Image:
        image, font = Image.new("RGB", self.size, "white"), ImageFont.load_default(13)
        is_explored = self._trace.expanded_at < until
        for axis, left in enumerate(self._lefts[:3].tolist()):
            floor = np.array(COLOURS["floor"], np.float32)
            colours = blend(floor, "wall", self._wall_opacities[axis])
            explored = pooled(is_explored.max(axis), self._block, np.maximum)
            colours = blend(colours, "explored", EXPLORED_OPACITY * explored)
            pixels = colours.round().astype(np.uint8).repeat(self._zoom, 0).repeat(self._zoom, 1)
            image.paste(Image.fromarray(pixels), (left, _TITLE))
            draw, (down, across) = ImageDraw.Draw(image), np.delete(range(3), axis)
            corner = left + pixels.shape[1] - 1, _TITLE + pixels.shape[0] - 1
            draw.rectangle((left, _TITLE, *corner), outline="#b8bcc4")
            draw.text((left, 2), f"axis {down} down, axis {across} across", COLOURS["wall"], font)
        return image

    def points(self, cells: Any) -> NDArray[np.float64]:
        cells = np.reshape(cells, (-1, 4))
        axis = int(cells[0, 0])
        shown = np.delete(cells[:, 1:], axis, axis=1)[:, ::-1]
        return (shown + 0.5) * self.scale + (self._lefts[axis], _TITLE) + self.margin  # type: ignore[no-any-return]

    def _in_each_panel(self, lines: list[Any]) -> list[NDArray[np.float64]]:
        return [self.points(np.insert(line, 0, axis, 1)) for axis in range(3) for line in lines]

    def path_lines(self) -> list[NDArray[np.float64]]:
        return self._in_each_panel(self._stretches())

    def link_lines(self) -> list[NDArray[np.float64]]:
        return self._in_each_panel(self._linked_pairs())

    def ends(self) -> list[tuple[str, Cell]]:
        return [(name, (axis, *cell)) for name, cell in super().ends() for axis in range(3)]
