"""Renders a search as a bitmap of a readable size, whatever the size of the map."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from wayout.grid import access
from wayout.grid.directions import are_links
from wayout.grid.moves import Cell
from wayout.lab.layers import pooled
from wayout.lab.thin_walls import walls_between
from wayout.lab.trace import NEVER, Trace

# Based on the Okabe-Ito colour-blind-safe palette. The start and the exits also differ in shape.
COLOURS = {
    "wall": (43, 47, 58),
    "floor": (250, 250, 247),
    "costly ground": (150, 112, 58),
    "explored": (86, 180, 233),
    "frontier": (0, 90, 160),
    "path": (213, 94, 0),
    "link": (110, 84, 190),
    "start": (0, 158, 115),
    "exit": (176, 58, 126),
}
EXPLORED_OPACITY = 0.42
CLEARANCE_OPACITY = 0.2

MAX_CELL_PIXELS = 40
_SUPERSAMPLING = 2


class Canvas:
    """Scales a map up or down by an integer factor, to about `side` pixels on its longer side."""

    def __init__(self, trace: Trace, side: int, framed: bool = True) -> None:
        self._trace = trace
        self._info = info = access.info_of(trace.grid)
        cost_range = access.cost_range_of(trace.grid)
        rows, cols = trace.grid.shape
        self._block = math.ceil(max(rows, cols) / side)  # Cells per pixel, along each axis.
        self._zoom = min(max(side // max(rows, cols), 1), MAX_CELL_PIXELS)  # Pixels per cell.
        size = (
            math.ceil(cols / self._block) * self._zoom,
            math.ceil(rows / self._block) * self._zoom,
        )
        self._set_scale(self._zoom / self._block, size, framed)

        costs = trace.grid.costs
        self._cells = self._pooled(np.ones(costs.shape, bool))
        is_open = np.isfinite(costs)
        self._open = self._pooled(is_open) / self._cells
        self._wall_opacity = 1 - self._open
        if info.real_walls is not None:
            real = self._pooled(info.unpacked_real_walls(costs.shape)) / self._cells
            self._wall_opacity = real + CLEARANCE_OPACITY * (self._wall_opacity - real)
        self.has_terrain = not cost_range.uniform
        self._base_colours = np.broadcast_to(
            np.array(COLOURS["floor"], np.float32), (*self._open.shape, 3)
        )
        if info.picture is not None:  # The source image already shows the walls.
            self._base_colours = self._pooled(info.picture) / self._cells[..., None]
            if info.clearance:
                self._base_colours = blend(
                    self._base_colours, "wall", CLEARANCE_OPACITY * (1 - self._open)
                )
        if self.has_terrain and (info.picture is None or info.inflation is not None):
            least, most, _ = cost_range
            relative_cost = self._pooled(np.where(is_open, (costs - least) / (most - least), 0))
            share = relative_cost / np.maximum(self._open * self._cells, 1)
            self._base_colours = blend(self._base_colours, "costly ground", 0.75 * share**0.9)
        if (elevation := trace.grid.elevation) is not None:
            light = self._pooled(_hillshade(elevation, trace.grid.cell_size)) / self._cells
            self._base_colours = self._base_colours * light[..., None]

    def _set_scale(self, scale: float, size: tuple[int, int], framed: bool) -> None:
        """`scale` is a cell's side in pixels, and `size` the map's width and height."""
        self.scale, self.size = scale, size
        self.line_width = max(scale * 0.36, 2.5)
        self.end_radius = max(scale * 0.42, 7)
        # The margin prevents markers at the map's edge from being clipped.
        self.margin = math.ceil(self.end_radius) + 3 if framed else 0

    def _pooled(self, values: NDArray[Any]) -> NDArray[np.float32]:
        return pooled(values, self._block, np.add, np.float32)

    def background(
        self, until: int = NEVER, reached_at: NDArray[np.int32] | None = None
    ) -> Image.Image:
        """The walls, the terrain and the cells explored in the first `until` expansions."""
        is_explored = self._trace.expanded_at < until
        explored = self._pooled(is_explored) / np.maximum(self._open * self._cells, 1)
        colours = blend(self._base_colours, "explored", EXPLORED_OPACITY * explored)
        if self._info.picture is None:
            colours = blend(colours, "wall", self._wall_opacity)
        if reached_at is not None:
            colours = blend(
                colours, "frontier", 0.8 * (self._pooled((reached_at < until) & ~is_explored) > 0)
            )
        return Image.fromarray(self._pixels(colours.round().astype(np.uint8)))

    def _pixels(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        pixels = colours.repeat(self._zoom, 0).repeat(self._zoom, 1)
        thin_walls = access.thin_walls_of(self._trace.grid)
        if thin_walls is not None and self._zoom > 1:
            self._add_thin_walls(pixels, *walls_between(thin_walls))
        return pixels

    def _add_thin_walls(
        self, pixels: NDArray[np.uint8], horizontal: NDArray[np.bool_], vertical: NDArray[np.bool_]
    ) -> None:
        """Paint a strip along each walled side of each cell."""
        zoom, thickness = self._zoom, max(self._zoom // 16, 1)
        for view, walls in ((pixels, horizontal), (pixels.transpose(1, 0, 2), vertical.T)):
            along = walls.repeat(zoom, 1)
            for depth in range(thickness):
                view[depth::zoom][along[:-1]] = COLOURS["wall"]
                view[zoom - 1 - depth :: zoom][along[1:]] = COLOURS["wall"]

    def points(self, cells: Any) -> NDArray[np.float64]:
        """The (x, y) pixel coordinates of the cells' centres, including the margin."""
        return (np.asarray(cells, float).reshape(-1, 2)[:, ::-1] + 0.5) * self.scale + self.margin  # type: ignore[no-any-return]

    def path_lines(self) -> list[NDArray[np.float64]]:
        """The path as polylines, split wherever it takes a link."""
        return list(map(self._corners, self._stretches()))

    def _stretches(self) -> list[NDArray[Any]]:
        grid = self._trace.grid
        cells = np.asarray(self._trace.path).reshape(-1, len(grid.shape))
        parts = np.split(cells, np.flatnonzero(are_links(cells, grid.links)) + 1)
        return [part for part in parts if len(part) > 1]

    def link_lines(self) -> list[NDArray[np.float64]]:
        return list(map(self.points, self._linked_pairs()))

    def _linked_pairs(self) -> list[Any]:
        return sorted({tuple(sorted(link[:2])) for link in self._trace.grid.links})

    def _corners(self, cells: NDArray[Any]) -> NDArray[np.float64]:
        """The pixel coordinates of the path's ends and turning points, at most one per pixel."""
        if self._block > 1:
            blocks = cells // self._block
            is_new = np.append(True, np.diff(blocks, axis=0).any(axis=1))[: len(cells)]
            cells = blocks[is_new] * self._block + (self._block - 1) / 2
        is_corner = np.ones(len(cells), bool)
        is_corner[1:-1] = np.diff(cells, 2, axis=0).any(axis=1)
        return self.points(cells[is_corner])

    def picture(
        self, until: int = NEVER, reached_at: NDArray[np.int32] | None = None
    ) -> Image.Image:
        """The background with the links, start and exits, and the path if the search is over."""
        image = Image.new(
            "RGB", (self.size[0] + 2 * self.margin, self.size[1] + 2 * self.margin), "white"
        )
        image.paste(self.background(until, reached_at), (self.margin,) * 2)
        # Markers are anti-aliased by drawing them at a larger scale and then downsampling.
        marks = Image.new("RGBA", (image.width * _SUPERSAMPLING, image.height * _SUPERSAMPLING))
        draw = ImageDraw.Draw(marks)
        for ends in self.link_lines():
            ends, radius = ends * _SUPERSAMPLING - 0.5, self.end_radius * _SUPERSAMPLING * 0.8
            draw.line(ends.ravel().tolist(), COLOURS["link"], 2 * _SUPERSAMPLING)
            for x, y in ends:
                draw.regular_polygon((x, y, radius), 4, 45, COLOURS["link"])
        for points in self.path_lines() if until == NEVER else ():
            line = (points * _SUPERSAMPLING - 0.5).ravel().tolist()
            joint = "curve" if self.scale > 6 else None
            draw.line(line, COLOURS["path"], round(self.line_width * _SUPERSAMPLING), joint)
        for name, cell in self.ends():
            x, y = self.points(cell)[0] * _SUPERSAMPLING - 0.5
            radius = self.end_radius * _SUPERSAMPLING
            shape = draw.ellipse if name == "start" else draw.rectangle
            shape((x - radius, y - radius, x + radius, y + radius), COLOURS[name], "white", 3)
        marks = marks.reduce(_SUPERSAMPLING)
        image.paste(marks, mask=marks)
        return image

    def ends(self) -> list[tuple[str, Cell]]:
        start = self._trace.start
        return [("exit", goal) for goal in self._trace.goals] + (
            [] if start is None else [("start", start)]
        )

    def legend(self, with_frontier: bool = False) -> dict[str, tuple[int, ...]]:
        """The name and colour of each legend entry that applies to this picture."""
        trace = self._trace
        shown = {
            "start": trace.start is not None,
            "exit": bool(trace.goals),
            "path": len(trace.path) > 1,
            "link": bool(trace.grid.links),
            "explored": trace.expanded > 0,
            "frontier": with_frontier,
            "costly ground": self.has_terrain,
        }
        opacity = {"explored": EXPLORED_OPACITY, "costly ground": 0.75, "frontier": 0.8}
        floor = np.array(COLOURS["floor"], np.float32)
        colours = {name: blend(floor, name, opacity.get(name, 1)) for name in shown if shown[name]}
        if self.has_terrain and trace.expanded:
            colours["both"] = blend(colours["costly ground"], "explored", EXPLORED_OPACITY)
        order = [
            *(name for name in colours if name not in ("explored", "costly ground", "both")),
            "explored",
            "costly ground",
            "both",
        ]
        return {
            name: tuple(colours[name].round().astype(int).tolist())
            for name in order
            if name in colours
        }


def _hillshade(elevation: NDArray[Any], cell_size: tuple[float, ...]) -> NDArray[Any]:
    """How bright each cell is, from 0.5 to 1, in a light from the top left."""
    if min(elevation.shape) < 2:
        return np.ones(elevation.shape)
    rise = np.nan_to_num(sum(np.gradient(elevation, *cell_size)))
    return 0.8 + np.tanh(rise / (2 * rise.std() or 1)) * np.where(rise > 0, 0.2, 0.3)  # type: ignore[no-any-return]


def blend(colours: Any, name: str, share: Any) -> Any:
    return (
        colours
        + (np.array(COLOURS[name], np.float32) - colours) * np.asarray(share, np.float32)[..., None]
    )
