"""Draws a distance field as a heat map, with contours and a colour bar."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from wayout.grid import access
from wayout.grid.directions import are_links
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.world import Frame
from wayout.lab.canvas import COLOURS
from wayout.lab.offset_canvas import SMALLEST_CELL, cell_numbers, frame_for, scale_for

_MAX_PIXELS = 1200
_INCHES = 7.5


_LABELS = {
    "field": "Accumulated cost (grey is out of reach)",
    "values": "Value (grey is none)",
    "labels": "Index (grey is none)",
}


def surface_picture(
    costs: NDArray[Any], grid: Grid, route: Sequence[Cell], kind: str, format: str
) -> bytes:
    """The encoded image. Its axes are in map units if the map is not rotated, or else in cells.

    `kind` is "field", "values" or "labels".
    """
    frame, lattice = access.info_of(grid).frame, access.lattice_of(grid)
    is_shaped = bool(lattice.layout) and max(costs.shape) * SMALLEST_CELL <= _MAX_PIXELS
    if is_shaped:  # The cells are resampled to pixels, which then take their place.
        cell_frame, width, height = frame_for(
            lattice, costs.shape, scale_for(lattice, costs.shape, _MAX_PIXELS - 2)
        )
        costs = np.append(costs, np.inf)[
            cell_numbers(lattice, costs.shape, cell_frame, width, height)
        ]
        frame = None
    rows, cols = costs.shape
    stride = math.ceil(max(rows, cols) / _MAX_PIXELS)
    shown = np.ma.masked_invalid(
        costs[stride // 2 :: stride, stride // 2 :: stride] if min(rows, cols) > stride else costs
    )
    in_map_units = frame is not None and not (frame.b or frame.d)
    frame = frame if frame and in_map_units else Frame(1, 0, -0.5, 0, 1, -0.5)
    extent = frame.c, frame.c + cols * frame.a, frame.f + rows * frame.e, frame.f

    # A degree of longitude is shorter than one of latitude.
    latitude = math.radians(frame.f + rows * frame.e / 2) if frame.is_in_degrees else 0
    stretch = 1 / max(math.cos(latitude), 0.05)
    aspect = min(max(abs(stretch * rows * frame.e / (cols * frame.a)), 0.25), 1.3)
    figure = Figure((_INCHES + 1.5, _INCHES * aspect + 0.6), layout="compressed")
    axes = figure.subplots()
    shades = colormaps["viridis"].with_extremes(bad="#d9dbe0")
    image = axes.imshow(shown, shades, extent=extent, aspect=stretch, interpolation="nearest")
    is_smooth = kind != "labels" and not is_shaped and min(shown.shape) > 1
    if is_smooth and shown.count() and shown.max() > shown.min():
        axes.contour(
            shown, 12, colors="white", linewidths=0.5, alpha=0.5, extent=extent, origin="upper"
        )
    figure.colorbar(
        image, label=_LABELS[kind], ticks=MaxNLocator(integer=True) if kind == "labels" else None
    )
    if len(route):
        points = (cell_frame if is_shaped else frame).centres(np.asarray(route), lattice)
        is_link = are_links(route, grid.links)
        axes.plot(*points.T, color="white", linewidth=1, linestyle="dashed")
        xs, ys = np.insert(points, np.flatnonzero(is_link) + 1, np.nan, axis=0).T
        axes.plot(xs, ys, color="white", linewidth=4)
        axes.plot(xs, ys, color=np.divide(COLOURS["path"], 255), linewidth=2.2)
        for place, name, marker in ((0, "start", "o"), (-1, "exit", "s")):
            colour = np.divide(COLOURS[name], 255)
            axes.plot(xs[place], ys[place], marker, color=colour, mec="white", ms=10, clip_on=False)
    axes.set(xlabel="x" if in_map_units else "column", ylabel="y" if in_map_units else "row")
    axes.ticklabel_format(style="plain", useOffset=False)
    axes.locator_params(nbins=6, integer=not in_map_units)
    if is_shaped:
        axes.set_axis_off()
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=110, bbox_inches="tight")
    return file.getvalue()
