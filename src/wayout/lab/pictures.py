"""A search as a PNG, an SVG or an animated GIF, with a caption and a legend."""

import base64
import io
import os
from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageDraw, ImageFont

from wayout._core.errors import InputError
from wayout._core.files import suffix_of, write_file
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.lab.canvas import COLOURS, Canvas
from wayout.lab.layers import frame_times
from wayout.lab.offset_canvas import OffsetCanvas, shows_shapes
from wayout.lab.summary import caption
from wayout.lab.trace import NEVER, Trace, TracingObserver
from wayout.lab.volume_canvas import VolumeCanvas
from wayout.lab.web import mazes, page
from wayout.search.events import Event, EventKind
from wayout.search.result import Result

if TYPE_CHECKING:
    from wayout.lab.graph_trace import GraphTrace

STILL_SIDE = 1100
SMALL_SIDE = 600
FRAMES = 60

_FRAME_MS, _LAST_FRAME_MS = 70, 2500
_MIN_WIDTH = 640
_MIN_ORIGINAL_SIDE, _MAX_ORIGINAL_SIDE = 200, 4200
_FONT_SIZE, _LINE_HEIGHT, _SWATCH = 15, 24, 14
_TEXT_COLOUR = "#22262e"


class PictureView(TracingObserver):
    """When a search of a grid ends, writes its picture: a .png, an .svg or an animated .gif.

    With .html, it writes a page that replays the search and opens offline. A search of a graph
    that has positions is drawn as a .png or an .svg.

    >>> import wayout
    >>> result = wayout.solve(wayout.generate("prim", 21), observers=[PictureView("search.svg")])
    >>> from pathlib import Path
    >>> Path("search.svg").read_text()[:4]
    '<svg'
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        suffix = suffix_of(path, ENCODERS)
        self._path, self._encode = path, ENCODERS[suffix]
        self._suffix, self._keeps_costs = suffix, suffix == ".html"
        self._graph_trace: GraphTrace | None = None

    def _should_record(self, grid: Grid) -> bool:
        if self._encode is page.of_trace:
            mazes.check_grid(grid)  # Fail early: searching a large map is slow.
        return True

    def _notify_other(self, event: Event) -> None:
        if event.kind == EventKind.EXPANDED:
            if self._graph_trace is not None:
                self._graph_trace.explored.append(event.state)
        elif event.kind == EventKind.STARTED:
            from wayout.lab.graph_trace import GraphTrace

            self._graph_trace = GraphTrace.starting_with(event, self._suffix)

    def _finished(self, result: Result) -> None:
        graph_trace, self._graph_trace = self._graph_trace, None
        if self._trace is None:
            if graph_trace is None:
                raise InputError(
                    "only a search of a Grid or a Graph has a picture; leave out the PictureView"
                )
            from wayout.lab.graph_pictures import route_picture  # Matplotlib is slow to load.

            write_file(self._path, route_picture(graph_trace, result, self._suffix[1:]))
            return
        write_file(self._path, self._encode(self._trace))


def canvas_for(trace: Trace, side: int, framed: bool = True) -> Canvas:
    lattice = access.lattice_of(trace.grid)
    if lattice.axes == 3:
        return VolumeCanvas(trace, side, framed)
    is_shaped = lattice.layout and shows_shapes(trace, side)
    return (OffsetCanvas if is_shaped else Canvas)(trace, side, framed)


def notebook_png(grid: Grid, path: Sequence[Cell] | None) -> bytes:
    """A PNG of the grid with `path`, or with its start and goals if there is no path."""
    return encoded(canvas_for(Trace.of_path(grid, path or ()), SMALL_SIDE).picture(), "PNG")


def _png(trace: Trace) -> bytes:
    info = access.info_of(trace.grid)
    if info.picture is not None and max(trace.grid.shape) <= _MAX_ORIGINAL_SIDE:
        # Draw only the path and its endpoints over the source image. Keep the image's size unless
        # it is very small.
        path_only = Trace(trace.grid, trace.start, trace.goals)
        path_only.path, side = trace.path, max(trace.grid.shape)
        if info.frame is not None:  # A ROS map's pixel size is arbitrary, so it may be enlarged.
            side = max(side, STILL_SIDE)
        canvas = canvas_for(
            path_only, SMALL_SIDE if side < _MIN_ORIGINAL_SIDE else side, framed=False
        )
        return encoded(canvas.picture(), "PNG")
    canvas = canvas_for(trace, STILL_SIDE)
    return encoded(captioned(canvas.picture(), caption(trace.result), canvas.legend()), "PNG")


def _gif(trace: Trace) -> bytes:
    canvas, reached_at = canvas_for(trace, SMALL_SIDE), trace.reached_at()
    legend, name = canvas.legend(with_frontier=True), caption(trace.result).partition(":")[0]
    frames = [
        captioned(canvas.picture(until, reached_at), f"{name}: {until} expanded", legend)
        for until in frame_times(trace, FRAMES)
    ]
    frames.append(captioned(canvas.picture(NEVER), caption(trace.result), legend))
    return animated_gif(frames)


def animated_gif(frames: list[Image.Image]) -> bytes:
    """All frames share one palette, from the first, middle and last, so colours do not flicker."""
    width, height = frames[0].size
    sample = Image.new("RGB", (width, 3 * height))
    for index, frame in enumerate((frames[0], frames[len(frames) // 2], frames[-1])):
        sample.paste(frame, (0, index * height))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    return encoded(first, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _svg(trace: Trace) -> bytes:
    """The background is an embedded PNG, to keep the file small. The rest is vector graphics."""
    canvas = canvas_for(trace, STILL_SIDE)
    margin, (map_width, map_height), radius = canvas.margin, canvas.size, canvas.end_radius
    width, top = max(map_width + 2 * margin, _MIN_WIDTH), map_height + 2 * margin
    height = top + 2 * _LINE_HEIGHT + 6
    background = canvas.background()
    bitmap = base64.b64encode(encoded(background, "PNG")).decode()
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="{_FONT_SIZE}">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<image x="{margin}" y="{margin}" width="{map_width}" height="{map_height}" '
        f'style="image-rendering:pixelated" xlink:href="data:image/png;base64,{bitmap}"/>',
    ]
    for name, lines, thickness in (
        ("link", canvas.link_lines(), 2),
        ("path", canvas.path_lines(), canvas.line_width),
    ):
        for line in lines:
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.tolist())
            parts.append(
                f'<polyline points="{points}" fill="none" stroke="rgb{COLOURS[name]}" '
                f'stroke-width="{thickness:.1f}" stroke-linejoin="round"/>'
            )
    for name, cell in canvas.ends():
        x, y = canvas.points(cell)[0] - radius
        parts.append(_svg_mark(name, x, y, 2 * radius, COLOURS[name]))
    text = escape("".join(filter(str.isprintable, caption(trace.result))))
    parts.append(f'<text x="{margin}" y="{top + _FONT_SIZE}" fill="{_TEXT_COLOUR}">{text}</text>')
    x = margin
    for name, colour in canvas.legend().items():
        parts.append(_svg_mark(name, x, top + _LINE_HEIGHT + 2, _SWATCH, colour))
        parts.append(
            f'<text x="{x + _SWATCH + 6}" y="{top + _LINE_HEIGHT + _SWATCH}" '
            f'fill="{_TEXT_COLOUR}">{name}</text>'
        )
        x += _SWATCH + 24 + 8 * len(name)
    return "\n".join([*parts, "</svg>\n"]).encode()


def _svg_mark(name: str, x: float, y: float, side: float, colour: tuple[int, ...]) -> str:
    rounding = side / 2 if name == "start" else 0
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{side:.1f}" height="{side:.1f}" rx="{rounding:.1f}" '
        f'fill="rgb{colour}" stroke="white" stroke-width="1.5"/>'
    )


def captioned(picture: Image.Image, text: str, legend: dict[str, tuple[int, ...]]) -> Image.Image:
    image = Image.new(
        "RGB", (max(picture.width, _MIN_WIDTH), picture.height + 2 * _LINE_HEIGHT + 6), "white"
    )
    image.paste(picture, ((image.width - picture.width) // 2, 0))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(_FONT_SIZE)
    x, y = 12.0, picture.height + _LINE_HEIGHT
    draw.text((x, picture.height), text, _TEXT_COLOUR, font)
    for name, colour in legend.items():
        shape = draw.ellipse if name == "start" else draw.rectangle
        shape((x, y + 2, x + _SWATCH, y + 2 + _SWATCH), colour)
        draw.text((x + _SWATCH + 6, y), name, _TEXT_COLOUR, font)
        x += _SWATCH + 22 + draw.textlength(name, font)
    return image


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


ENCODERS: dict[str, Callable[[Trace], bytes]] = {
    ".png": _png,
    ".svg": _svg,
    ".gif": _gif,
    ".html": page.of_trace,
}
