"""SVG line mazes: strokes on a square lattice are the thin walls between cells."""

import math
import re

import numpy as np

from wayout._core.errors import brief
from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS
from wayout.formats.builder import Blueprint, MazeBuilder, Options, only_start
from wayout.formats.images.marks import Mark, colour_name, end_colours
from wayout.formats.images.regions import Mask
from wayout.formats.images.svg_drawing import CURE, Drawing, Paint, hue_of, read_drawing, span
from wayout.formats.images.svg_lattice import (
    MAX_COLOURS,
    MIN_BORDER,
    Lattice,
    border_edges,
    find_lattice,
    inner_edges,
)
from wayout.formats.wall_lists import thin_blueprint
from wayout.grid.moves import Cell


class SvgMazeBuilder(MazeBuilder):
    """Reads an SVG whose walls are horizontal and vertical lines. Costs are in cells."""

    name = "svg"
    suffixes = (".svg",)
    options = ("wall", "start_symbol", "goal_symbol")

    def recognises(self, source: Source) -> bool:
        head = re.sub(r"(?s)<!--.*?(-->|$)", "", source.text[:16384]).lstrip()
        root = re.search(r"<(?:\w+:)?(\w+)", head)
        return head.startswith("<") and root is not None and root[1] == "svg"

    def read(self, source: Source, options: Options) -> Blueprint:
        drawing = read_drawing(source)
        lattice = find_lattice(source, options, drawing)
        walls, colours = _walls(source, options, drawing, lattice)
        _refuse_other_walls(source, drawing, lattice, colours)
        blueprint = thin_blueprint(walls[::2, 1::2], walls[1::2, ::2], gaps_are_ends=True)
        gaps = [blueprint.start, *blueprint.goals] if blueprint.start else []
        marks = _marks(drawing, lattice, colours, gaps)
        start, goal = end_colours(source, options, marks)
        if start or goal:
            starts, goals = (marks[name].cells if name else [] for name in (start, goal))
            # If only one end is marked, and it is at a gap, the other gap is the other end.
            others = [gap for gap in gaps if gap not in starts + goals]
            others = others if len(others) == 1 else []
            blueprint.start = only_start(source, options, starts or others, start or "")
            blueprint.goals = goals or others
            blueprint.reading = blueprint.reading.removesuffix(BY_GAPS) + ", ends at the marks"
        return blueprint


def _walls(
    source: Source, options: Options, drawing: Drawing, lattice: Lattice
) -> tuple[Mask, set[str]]:
    """The mask of the walls, and their colours."""
    pages = [
        area for area in drawing.areas if span(area) > 0.9 * (lattice.pitch * lattice.counts).max()
    ]
    paper = pages[-1].colour if pages else "#ffffff"
    lines = lattice.lines
    is_rainbow = len({line.colour for line in lines}) > MAX_COLOURS
    is_eraser = lines[0].colour != paper  # The paper's colour rubs out what is under it.
    erasers = [paint for paint in lines + drawing.areas if is_eraser and paint.colour == paper]
    styles: dict[tuple[str, bool], list[Paint]] = {}
    thinnest = min(line.width for line in lines)
    for line in lines:
        if not (is_eraser and line.colour == paper):
            style = "" if is_rainbow else line.colour, line.width > 1.2 * thinnest
            styles.setdefault(style, []).append(line)

    by_colour: dict[str, Mask] = {}
    for (colour, _), strokes in styles.items():
        mask = _painted(lattice, strokes, erasers)
        if not (inner_edges(mask).all() and len(inner_edges(mask)) > 1):  # Those are grid lines.
            by_colour[colour] = by_colour.get(colour, False) | mask
    if "wall" in options and not is_rainbow:
        by_colour = _named(source, options["wall"], by_colour)
    walls = np.any([lattice.blank(), *by_colour.values()], axis=0)
    if not inner_edges(walls).any():
        raise source.error(f"its lines part every cell from the next, so they are no walls; {CURE}")

    # One colour may draw the outer wall and another the rest. Any more may be marks or doors.
    edges = {
        colour: np.append(inner_edges(mask), border_edges(mask))
        for colour, mask in by_colour.items()
    }
    main = max(edges, key=lambda colour: inner_edges(by_colour[colour]).sum())
    for colour, mask in by_colour.items():
        is_frame = border_edges(mask).mean() >= MIN_BORDER and not inner_edges(mask).any()
        if "wall" not in options and not is_frame and (edges[colour] & ~edges[main]).any():
            raise source.error(
                f"lines of several colours lie between its cells; name those that are walls, "
                f"as in --wall '{','.join(by_colour)}' or --wall '{main}'"
            )
    return walls, {line.colour for line in lines if is_rainbow or line.colour in by_colour}


def _painted(lattice: Lattice, strokes: list[Paint], erasers: list[Paint]) -> Mask:
    """Draw the strokes in order. An eraser removes each wall whose middle it covers."""
    mask, pending = lattice.blank(), []
    for paint in sorted(erasers + strokes, key=lambda paint: paint.order):
        if not erasers or paint.colour != erasers[0].colour:
            pending.append(paint)
            continue
        if pending:
            lattice.draw(mask, pending)
            pending = []
        # A stroke is on a line of the lattice. An area must reach across one.
        first, last = 2 * lattice.place(paint.box)[0] + np.array([[-0.5], [0.5]]) * bool(
            paint.width
        )
        (left, top), (right, bottom) = (
            np.ceil([first + 0.01, last - 0.01]).clip(0, max(mask.shape)).astype(int)
        )
        mask[top:bottom, left:right] = False
    return lattice.draw(mask, pending)


def _named(source: Source, given: object, by_colour: dict[str, Mask]) -> dict[str, Mask]:
    from PIL import ImageColor

    try:
        colours = (ImageColor.getrgb(name.strip())[:3] for name in str(given).split(","))
        return {name: by_colour[name] for name in ("#" + bytes(rgb).hex() for rgb in colours)}
    except (ValueError, KeyError):
        raise source.error(
            f"--wall must name colours of its lines, {', '.join(by_colour)}, not {brief(given)}"
        ) from None


def _refuse_other_walls(
    source: Source, drawing: Drawing, lattice: Lattice, colours: set[str]
) -> None:
    """Refuse what has the walls' colour, lies in the maze and is too large for a mark or arrow."""
    first = lattice.lines[0].order
    for paint in drawing.curves + drawing.areas:
        if paint.colour in colours:
            corners = lattice.place(paint.box)[0].clip(0, lattice.counts)
            size = np.ptp(corners, axis=0)
            is_page = paint.order <= first and (size > 0.9 * lattice.counts).all()
            if size.min() > 0.05 and size.max() > 0.9 and not is_page:
                col, row = corners[0].astype(int).tolist()
                raise source.error(
                    f"a wall at {row, col} is curved, slanting or filled, "
                    f"not a line between cells; {CURE}"
                )


def _marks(
    drawing: Drawing, lattice: Lattice, walls: set[str], gaps: list[Cell]
) -> dict[str, Mark]:
    """The labels, or else the coloured areas that fit in a cell, by the name of their colour."""
    found = [(120.0 * (label.colour == "green"), label) for label in drawing.labels] or [
        (hue, area)
        for area in drawing.areas
        if area.colour not in walls
        and span(area) < 1.2 * lattice.pitch.max()
        and (hue := hue_of(area.colour)) is not None
    ]
    marks: dict[str, Mark] = {}
    for hue, paint in found:
        middle = lattice.place(paint.box)[0].mean(axis=0)
        col, row = middle.clip(0, lattice.counts - 1).astype(int).tolist()
        cell: Cell = row, col
        if (middle < 0).any() or (middle > lattice.counts).any():  # It refers to the nearest gap.
            cell = min(gaps, key=lambda gap: math.hypot(gap[0] - row, gap[1] - col), default=cell)
        marks.setdefault(colour_name(hue), Mark(hue, [])).cells.append(cell)
    # A colour that fills many cells is the floor's, or a solution's.
    return {
        name: mark._replace(cells=sorted(set(mark.cells)))
        for name, mark in marks.items()
        if len(set(mark.cells)) <= 3
    }
