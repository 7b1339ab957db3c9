"""A plan for many agents as an animated GIF, or as a page with a timeline that opens offline."""

import base64
import colorsys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from wayout._core.errors import InputError
from wayout.agents.plan import Plan
from wayout.graph import access as graphs
from wayout.graph.model import Graph
from wayout.grid.model import Grid
from wayout.lab import pictures
from wayout.lab.canvas import COLOURS
from wayout.lab.trace import Trace
from wayout.lab.web import page

_SIDE = 800
_FRAMES = 160  # A short plan gets frames between its steps, and a long one skips some steps.
_MOST_FRAMES_IN_A_STEP = 4
_HUES = 12
_MARGIN = 16


class Scene(NamedTuple):
    """`points` has x and y in pixels, by time and dot. In a volume, an agent has three dots."""

    background: Image.Image
    points: NDArray[np.float64]
    radius: float
    agents: int


def require_drawable(space: Grid | Graph) -> None:
    if isinstance(space, Graph):
        positions = graphs.positions_of(space)
        if positions is None or np.isnan(positions).any():
            raise InputError("a picture of a plan needs every node's position; pass --positions")


def _scene_of(space: Grid | Graph, plan: Plan) -> Scene:
    if isinstance(space, Graph):
        return _graph_scene(space, plan)
    canvas, cells = pictures.canvas_for(Trace(space, None, ()), _SIDE), np.asarray(plan)
    flat = cells.reshape(-1, cells.shape[-1])
    views = [flat] if len(space.shape) == 2 else [np.insert(flat, 0, axis, 1) for axis in range(3)]
    points = np.concatenate([canvas.points(view).reshape(len(cells), -1, 2) for view in views], 1)
    return Scene(canvas.picture(), points, max(0.42 * canvas.scale, 1.8), cells.shape[1])


def _graph_scene(graph: Graph, plan: Plan) -> Scene:
    positions, arcs = graphs.positions_of(graph), graphs.arcs_of(graph)
    assert positions is not None
    latitude = positions[:, 1].mean() if graphs.info_of(graph).is_in_degrees else 0
    pixels = positions * (np.cos(np.radians(latitude)), -1)
    pixels = (pixels - pixels.min(axis=0)) * _SIDE / (np.ptp(pixels, axis=0).max() or 1) + _MARGIN
    width, height = (pixels.max(axis=0) + _MARGIN).astype(int).tolist()
    image = Image.new("RGB", (width, height), "white")
    draw = ImageDraw.Draw(image)
    for line in np.hstack([pixels[arcs.tails()], pixels[arcs.heads]]).tolist():
        draw.line(line, "#b8bcc4")
    times = np.arange((plan.makespan or 0) + 1)
    tracks = [
        np.take(list(map(graph.nodes.index, path)), times, mode="clip") for path in plan.paths
    ]
    radius = float(np.clip(0.25 * _SIDE / np.sqrt(len(pixels)), 4, 12))
    return Scene(image, pixels[np.array(tracks).T], radius, len(tracks))


def _colours() -> list[tuple[int, ...]]:
    """Neighbours in the list are far apart in hue."""
    shades = (colorsys.hsv_to_rgb(5 * at % _HUES / _HUES, 0.9, 0.78) for at in range(_HUES))
    return [tuple(round(255 * part) for part in shade) for shade in shades]


def _caption(plan: Plan) -> str:
    return f"{len(plan.paths):,} agents, cost {plan.cost:,} (at least {plan.lower_bound:,})"


def as_gif(space: Grid | Graph, plan: Plan) -> bytes:
    """An agent is a disc, and its goal is the outline of a square in the same colour."""
    (background, points, radius, agents), palette = _scene_of(space, plan), _colours()
    colours = [palette[dot % agents % _HUES] for dot in range(points.shape[1])]
    draw, last = ImageDraw.Draw(background), len(points) - 1
    for (x, y), colour in zip(points[-1].tolist(), colours, strict=True):
        draw.rectangle((x - radius, y - radius, x + radius - 1, y + radius - 1), outline=colour)
    in_a_step = min(_FRAMES // max(last, 1), _MOST_FRAMES_IN_A_STEP)
    moments: Any = np.linspace(0, last, (in_a_step * last or min(last, _FRAMES)) + 1)
    frames = []
    for moment in (moments if in_a_step else moments.round()).tolist():
        time, frame = int(moment), background.copy()
        draw = ImageDraw.Draw(frame)
        here = points[time] + (moment - time) * (points[min(time + 1, last)] - points[time])
        for (x, y), colour in zip(here.tolist(), colours, strict=True):
            draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), colour)
        words = f"{_caption(plan)}: time {time} of {last}. Squares are goals."
        frames.append(pictures.captioned(frame, words, {}))
    return pictures.animated_gif(frames)


def as_page(space: Grid | Graph, plan: Plan, title: str) -> bytes:
    background, points, radius, agents = _scene_of(space, plan)
    scene = {
        "title": title,
        "caption": _caption(plan),
        "background": base64.b64encode(pictures.encoded(background, "PNG")).decode(),
        "points": points.astype(np.float32),
        "dots": points.shape[1],
        "agents": agents,
        "arrivals": np.array([len(path) - 1 for path in plan.paths], np.int32),
        "radius": radius,
        "colours": [f"rgb{colour}" for colour in _colours()],
        "ink": f"rgb{COLOURS['wall']}",
    }
    return page.self_contained([scene], title, "plan.js")
