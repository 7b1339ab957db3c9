"""Lists the strokes, filled areas and labels that an SVG shows."""

import colorsys
import io
import math
import re
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from wayout._core.errors import InputError, LimitError
from wayout._core.source import Source
from wayout.formats.documents import parse_xml
from wayout.formats.images.marks import MIN_CHROMA

_MAX_COPIED = 200_000  # How many elements and path segments `<use>` may add.
_LABELS = dict.fromkeys(("s", "start"), "green")
_LABELS |= dict.fromkeys(("e", "g", "f", "end", "exit", "goal", "finish"), "red")
CURE = "export it as a PNG, in which each pixel is a cell"
_Box = tuple[float, float, float, float]  # Left, top, right and bottom.


class Paint(NamedTuple):
    """A straight stroke, a curve or a filled area, with its bounding box and place in the order."""

    box: _Box
    colour: str
    width: float
    order: int


class Drawing(NamedTuple):
    """What an SVG shows. `lines` are horizontal or vertical, and `curves` are all other strokes."""

    lines: list[Paint]
    curves: list[Paint]
    areas: list[Paint]
    labels: list[Paint]


def _document(source: Source) -> str:
    """The SVG, checked and rearranged for svgelements."""
    try:
        root = parse_xml(source, entity_advice="save it as plain SVG")
    except ElementTree.ParseError as error:
        raise source.error(f"the SVG is damaged or cut off ({error})") from None
    elements = list(root.iter())
    by_id = {f"#{element.get('id')}": element for element in elements}
    sizes: dict[Any, float] = {}

    def own_size(element: Any) -> int:
        return 1 + sum(map(len, element.attrib.values())) // 64

    def size(element: Any) -> float:
        if element not in sizes:
            sizes[element] = math.inf  # This is the size of an element that uses itself.
            links = (url for key, url in element.items() if key.endswith("href"))
            used = [by_id[f"#{url[1:]}"] for url in links if f"#{url[1:]}" in by_id]
            parts = [*element, *(used if element.tag.endswith("use") else ())]
            sizes[element] = own_size(element) + sum(map(size, parts))
        return sizes[element]

    if size(root) > 4 * sum(map(own_size, elements)) + _MAX_COPIED:
        raise LimitError(f"{source.name}: its <use> elements copy too much; unlink the clones")
    for element in elements:
        element.tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
    # svgelements would draw these definitions, and applies a style sheet only to what follows it.
    for parent in elements:
        for index, child in enumerate(parent):
            if child.tag in ("marker", "mask", "symbol"):
                parent[index] = ElementTree.Element("defs")
                parent[index].append(child)
    root[:0] = list(root.iter("style"))
    return ElementTree.tostring(root, "unicode")


def read_drawing(source: Source) -> Drawing:
    import svgelements

    drawing = Drawing([], [], [], [])
    try:
        svg = svgelements.SVG.parse(io.StringIO(_document(source)), reify=False, on_error="raise")
        for order, element in enumerate(svg.elements()):
            if element.values.get("visibility") in ("hidden", "collapse"):
                continue
            if isinstance(element, svgelements.Shape):
                is_page = not any(drawing) and _is_page(element, svg)
                _add_shape(drawing, element, order, is_page)
            elif isinstance(element, svgelements.Text) and (
                colour := _LABELS.get((element.text or "").strip().lower())
            ):
                x, y = svgelements.Point(element.x, element.y) * element.transform
                drawing.labels.append(Paint((x, y, x, y), colour, 0, order))
        if not np.isfinite([paint.box for paints in drawing for paint in paints]).all():
            raise ValueError("a coordinate is infinite")
    except (InputError, LimitError):
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RuntimeError,
    ) as error:
        raise source.error(f"the SVG cannot be read ({str(error)[:80]}); {CURE}") from None
    return drawing


def _is_page(shape: Any, svg: Any) -> bool:
    """Whether a shape is behind the whole drawing."""
    box = shape.bbox()
    return box is not None and bool(np.allclose(box, svg.bbox()))


def _add_shape(drawing: Drawing, shape: Any, order: int, is_page: bool) -> None:
    import svgelements

    if re.fullmatch(r"0*\.?0+%?", str(shape.values.get("opacity", 1))):
        return
    stroke, fill = (
        paint.hexrgb if paint is not None and paint.value is not None and paint.alpha else None
        for paint in (shape.stroke, shape.fill)
    )
    segments = [part for part in shape.segments() if not isinstance(part, svgelements.Move)]
    is_closed = any(isinstance(part, svgelements.Close) for part in segments)
    if (
        fill
        and segments
        and (is_closed or not stroke)
        and not isinstance(shape, svgelements.SimpleLine)
    ):
        left, top, right, bottom = box = shape.bbox()
        thickness, length = sorted((right - left, bottom - top))
        is_bar = 0 < 3 * thickness <= length and len(segments) <= 8 and not is_page
        if is_bar and shape.fill.alpha == 255:
            inset = thickness / 2  # A thin bar stands for the line along its middle.
            middle = left + inset, top + inset, right - inset, bottom - inset
            drawing.lines.append(Paint(middle, fill, thickness, order))
            return
        drawing.areas.append(Paint(box, fill, 0, order))
    width = shape.implicit_stroke_width
    for part in segments if stroke and width else ():
        is_straight = isinstance(part, svgelements.Linear)
        (left, right), (top, bottom) = map(sorted, zip(part.start, part.end, strict=True))
        across, along = sorted((right - left, bottom - top))
        box = (left, top, right, bottom) if is_straight else part.bbox()
        if along or not is_straight:
            paints = drawing.lines if is_straight and across <= along / 100 else drawing.curves
            paints.append(Paint(box, stroke or "", width, order))


def span(paint: Paint) -> float:
    left, top, right, bottom = paint.box
    return max(right - left, bottom - top)


def hue_of(colour: str) -> float | None:
    rgb = bytes.fromhex(colour[1:])
    return 360 * colorsys.rgb_to_hsv(*rgb)[0] if max(rgb) - min(rgb) >= MIN_CHROMA else None
