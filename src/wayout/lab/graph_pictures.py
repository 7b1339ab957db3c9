"""Draws a graph that has positions, with a route on it or coloured by a field of costs."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from wayout.formats.graphs.routes import line_of, require_positions
from wayout.graph import access
from wayout.graph.model import Graph
from wayout.graph.shapes import key_of
from wayout.lab.canvas import COLOURS
from wayout.lab.graph_trace import GraphTrace
from wayout.lab.segments import Segments, View, draw_segments, segments_of
from wayout.lab.summary import caption
from wayout.search.result import Result

_INCHES, _DOTS_PER_INCH = 9, 120
_BITMAP_SIDE = 1800
_MOST_VECTOR_SEGMENTS = 30_000  # More are drawn as a bitmap, even in an SVG.
_MOST_DOTTED_NODES, _MOST_LABELLED_NODES = 400, 60
_MOST_ARROWS = 200
_FEWEST_NODES_IN_VIEW = 1500
_EDGE_COLOUR = (0.6, 0.62, 0.67)
_PLAIN = 1  # The shade of an edge that the search did not reach. 0 is the background.


def route_picture(trace: GraphTrace, result: Result, format: str) -> bytes:
    """The encoded image of a route, and of what the search explored if that was recorded."""
    graph = trace.graph
    shades = np.full(len(graph.nodes), _PLAIN, np.uint8)
    shades[np.fromiter(map(graph.nodes.index, trace.explored), np.int64)] = _PLAIN + 1
    picture = _Picture(graph, result.path, trace.ends, shades > _PLAIN)
    picture.draw_graph(shades, np.array([(1, 1, 1), _EDGE_COLOUR, _colour("explored")]))
    if trace.explored:
        picture.axes.plot([], [], color=_colour("explored"), linewidth=2, label="explored")
    picture.draw_route()
    picture.axes.set_title(caption(result), loc="left", parse_math=False)
    return picture.encoded(format)


def field_picture(graph: Graph, costs: NDArray[Any], path: Sequence[Any], format: str) -> bytes:
    """The encoded image of a field, in which each edge has the colour of its cheaper end."""
    is_reached = np.isfinite(costs)
    highest = float(costs.max(where=is_reached, initial=0)) or 1.0
    shades = np.where(is_reached, _PLAIN + 1 + costs / highest * 253, _PLAIN).astype(np.uint8)
    viridis = colormaps["viridis"]
    palette = np.vstack([(1, 1, 1), (0.82, 0.83, 0.86), viridis(np.linspace(0, 1, 254))[:, :3]])
    picture = _Picture(graph, path, [*path[:1], *path[-1:]], is_reached)
    picture.draw_graph(shades, palette)
    picture.draw_sources(costs == 0)
    picture.draw_route()
    picture.figure.colorbar(
        ScalarMappable(Normalize(0, highest), viridis),
        ax=picture.axes,
        label="Accumulated cost (grey is out of reach)",
    )
    return picture.encoded(format)


def _colour(name: str) -> tuple[float, ...]:
    return tuple(part / 255 for part in COLOURS[name])


class _Picture:
    """Axes in map units, which show all of a small graph or the searched part of a large one."""

    def __init__(
        self, graph: Graph, path: Sequence[Any], ends: Sequence[Any], is_reached: NDArray[np.bool_]
    ) -> None:
        self._graph, self._positions = graph, require_positions(graph, "a picture")
        self._route = line_of(graph, path)
        self._ends = self._positions[np.array(list(map(graph.nodes.index, ends)), np.int64)]
        self._segments = segments_of(graph, self._positions)
        is_in_degrees = access.info_of(graph).is_in_degrees
        wanted = np.concatenate([self._route, self._ends, self._positions[is_reached]])
        everything = np.concatenate([self._positions, self._segments.ends])
        self._view = low, high = _view_of(wanted, self._positions, everything)
        # A degree of longitude is shorter than one of latitude.
        latitude = min(abs(low[1] + high[1]) / 2, 85) if is_in_degrees else 0
        stretch = 1 / math.cos(math.radians(latitude))
        sides = (high - low) * (1, stretch)
        self._sides = width, height = sides / sides.max()

        self.figure = Figure((_INCHES * width + 2, _INCHES * height + 1.2), layout="compressed")
        self.axes = axes = self.figure.subplots()
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=stretch)
        axes.set_xlabel("longitude" if is_in_degrees else "x")
        axes.set_ylabel("latitude" if is_in_degrees else "y")
        axes.ticklabel_format(style="plain", useOffset=False)
        axes.locator_params(nbins=6)

    def draw_graph(self, shades: NDArray[np.uint8], palette: NDArray[np.float64]) -> None:
        """`shades` has each node's index in `palette`. An edge has the lower of its two nodes'."""
        view, axes = self._view, self.axes
        segments = self._segments.where(view.overlaps(*self._segments[:2]))
        edge_shades = np.minimum(shades[segments.tails], shades[segments.heads])
        if len(edge_shades) > _MOST_VECTOR_SEGMENTS:
            width, height = np.ceil(self._sides * _BITMAP_SIDE).astype(int).tolist()
            bitmap = np.asarray(draw_segments(segments, edge_shades, view, (width, height)))
            if np.count_nonzero(bitmap) < bitmap.size / 4:  # There is room for thicker lines.
                bitmap = np.maximum(bitmap, np.pad(bitmap, ((1, 0), (0, 0)))[:-1])
                bitmap = np.maximum(bitmap, np.pad(bitmap, ((0, 0), (1, 0)))[:, :-1])
            extent = view.low[0], view.high[0], view.low[1], view.high[1]
            colours = (palette * 255).astype(np.uint8)[bitmap]
            axes.imshow(colours, extent=extent, origin="lower", aspect=axes.get_aspect())
            return
        order = np.argsort(edge_shades, kind="stable")
        lines: Any = np.stack(segments[:2], axis=1)[order]
        thickness = 1.8 if len(lines) < 2000 else 0.9
        axes.add_collection(
            LineCollection(lines, colors=palette[edge_shades[order]], linewidths=thickness),
            autolim=False,
        )
        shown = np.flatnonzero(view.overlaps(self._positions, self._positions))
        if len(shown) <= _MOST_DOTTED_NODES:
            x, y = self._positions[shown].T
            axes.scatter(x, y, 22, palette[shades[shown]] * 0.85, zorder=2.5)
        if len(shown) <= _MOST_LABELLED_NODES:
            self._label(shown.tolist())
            self._mark_one_way(segments)

    def _label(self, numbers: list[int]) -> None:
        """A name is on the side of its node that faces the middle, so that it stays in view."""
        middle = (self._view.low[0] + self._view.high[0]) / 2
        for number in numbers:
            name = "".join(filter(str.isprintable, str(self._graph.nodes[number])))[:30]
            x, y = self._positions[number]
            self.axes.annotate(
                name,
                (x, y),
                (4 if x < middle else -4, 9),
                textcoords="offset points",
                horizontalalignment="left" if x < middle else "right",
                bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0.5},
                parse_math=False,
            )

    def _mark_one_way(self, segments: Segments) -> None:
        """Put an arrowhead on each edge that has no way back, unless there are too many to read."""
        if not self._graph.directed:
            return
        keys = key_of(segments.tails, segments.heads)
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        middles = segments.where(firsts + counts // 2)  # An edge's segments are consecutive.
        one_way = middles.where(~np.isin(key_of(middles.heads, middles.tails), keys))
        style = {"arrowstyle": "-|>", "color": "0.25", "linewidth": 0, "mutation_scale": 18}
        if len(one_way.tails) <= _MOST_ARROWS:
            for begin, end in zip(one_way.begins, one_way.ends, strict=True):
                tip = begin + 0.55 * (end - begin)
                self.axes.annotate("", tip, begin, arrowprops=style)

    def draw_sources(self, is_source: NDArray[np.bool_]) -> None:
        style: Any = {"color": "white", "mec": "black", "ms": 8, "zorder": 2.7}
        if is_source.any():
            self.axes.plot(*self._positions[is_source].T, "D", label="cost 0", **style)

    def draw_route(self) -> None:
        axes = self.axes
        if len(self._route):
            axes.plot(*self._route.T, color="white", linewidth=4.6)
            axes.plot(*self._route.T, color=_colour("path"), linewidth=2.8, label="path")
        for points, label, colour, marker in (
            (self._ends[:1], "start", "start", "o"),
            (self._ends[1:], "goal", "exit", "s"),
        ):
            if len(points):
                style: Any = {"color": _colour(colour), "mec": "white", "ms": 11, "zorder": 2.8}
                axes.plot(*points.T, marker, label=label, **style)
        if axes.get_legend_handles_labels()[0]:
            self.figure.legend(loc="outside lower center", ncols=4, frameon=False)

    def encoded(self, format: str) -> bytes:
        file = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            self.figure.savefig(file, format=format, dpi=_DOTS_PER_INCH, bbox_inches="tight")
        return file.getvalue()


def _view_of(wanted: NDArray[Any], positions: NDArray[Any], everything: NDArray[Any]) -> View:
    """A box round `wanted` that has room for its surroundings, and little beyond the graph."""
    low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
    wanted, positions = (each[~np.isnan(each).any(axis=1)] for each in (wanted, positions))
    if len(wanted) and len(positions) > _FEWEST_NODES_IN_VIEW:
        centre = (wanted.min(axis=0) + wanted.max(axis=0)) / 2
        gaps = np.abs(positions - centre).max(axis=1)
        nearby = np.partition(gaps, _FEWEST_NODES_IN_VIEW)[_FEWEST_NODES_IN_VIEW]
        radius = max(np.ptp(wanted, axis=0).max(), nearby)
        low, high = np.maximum(low, centre - radius), np.minimum(high, centre + radius)
    longer = (high - low).max() or max(np.abs(high).max() * 1e-6, 1e-3)
    half = np.maximum(high - low, longer / 4) / 2 + longer * 0.05
    return View((low + high) / 2 - half, (low + high) / 2 + half)
