import io

import numpy as np
import pytest

import wayout
from wayout.formats.svg import SvgMazeBuilder

BLOCKS = wayout.generate("backtracker", 13, seed=5)
IS_WALL = np.isinf(BLOCKS.costs)
IS_WALL[0, 1] = IS_WALL[-1, -2] = False
# Each wall as x1, y1, x2, y2, with 10 units to a cell.
WALLS = [
    (col // 2 * 10, row // 2 * 10, (col + 1) // 2 * 10, (row + 1) // 2 * 10)
    for row, col in np.argwhere(IS_WALL).tolist()
    if (row + col) % 2
]
GRID = [(0, n, 60, n) for n in range(0, 61, 10)] + [(n, 0, n, 60) for n in range(0, 61, 10)]
DOORS = [
    (col // 2 * 10, row // 2 * 10, (col + 1) // 2 * 10, (row + 1) // 2 * 10)
    for row, col in np.argwhere(~IS_WALL).tolist()
    if (row + col) % 2
]
PATH = [(row // 2, col // 2) for row, col in wayout.solve(BLOCKS, (1, 1), (11, 11)).path[::2]]
POINTS = "5,-3 " + " ".join(f"{10 * col + 5},{10 * row + 5}" for row, col in PATH) + " 55,60"


def each(template, walls=WALLS):
    return "".join(
        template.format(a, b, c, d, x=a - 1, y=b - 1, w=c - a + 2, h=d - b + 2)
        for a, b, c, d in walls
    )


def lines(paint='stroke="black"', walls=WALLS):
    return f"<g {paint}>" + each('<line x1="{}" y1="{}" x2="{}" y2="{}"/>', walls) + "</g>"


def load(body, head="", **options):
    text = f'{head}<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 78 78">{body}</svg>'
    source = wayout.Source(text.encode(), "maze")
    assert SvgMazeBuilder().recognises(source)
    return SvgMazeBuilder().build(source, **options)


DRAWINGS = {
    "lines": lines(),
    "one path": f'<path stroke="#123" d="{each("M{} {}L{} {}")}"/>',
    "polylines": each('<polyline stroke="navy" points="{},{} {},{}"/>'),
    "bars": each('<rect x="{x}" y="{y}" width="{w}" height="{h}"/>'),
    "late style": lines("") + "<style>line { stroke: #000; stroke-width: 2 }</style>",
    "scaled": f'<g transform="translate(3 7) scale(3.333 2.1)">{lines()}</g>',
    "turned": '<g transform="rotate(90)">'
    + lines(walls=[(b, -a, d, -c) for a, b, c, d in WALLS])
    + "</g>",
    "used": f'<symbol id="m">{lines()}</symbol><use href="#m" x="4"/>',
    "red solution": lines() + f'<polyline fill="none" stroke="red" points="{POINTS}"/>',
    "black solution": lines() + f'<polyline fill="none" stroke="black" points="{POINTS}"/>',
    "curved solution": lines() + '<path fill="none" stroke="red" d="M5 0Q9 50 55 60"/>',
    "arrow": lines() + '<path fill="none" stroke="black" d="M5 -8v6l-2 -2m2 2l2 -2"/>',
    "grid lines": lines('stroke="#ddd"', GRID) + lines(),
    "thin grid lines": lines('stroke="black" stroke-width=".2"', GRID) + lines(),
    "doors rubbed out": lines(walls=GRID) + lines('stroke="white"', DOORS),
    "on black": '<rect x="-9" y="-9" width="78" height="78"/>' + lines('stroke="white"'),
    "page frame": '<rect x="-10" y="-10" width="80" height="80" fill="none" stroke="black"/>'
    + lines(),
    "hidden": lines() + lines('stroke="black" visibility="hidden"', DOORS),
    "white cells": each('<rect x="{}" y="{}" width="10" height="10" fill="white"/>') + lines(),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_same_maze_however_it_is_drawn(name):
    grid = load(DRAWINGS[name], '<?xml version="1.0"?>\n<!-- <map> -->\n')
    assert grid.shape == (6, 6) and list(wayout.solve(grid).path) == PATH


def test_marks_and_labels_are_the_ends():
    dots = '<circle cx="55" cy="55" r="3" fill="{}"/><circle cx="15" cy="5" r="3" fill="{}"/>'
    for grid in (
        load(lines() + dots.format("lime", "red")),
        load(lines() + dots.format("gold", "green"), start_symbol="yellow"),
        load(lines() + '<text x="50" y="68">Start</text><text x="13" y="8">E</text>'),
    ):
        assert (grid.start, list(grid.goals)) == ((5, 5), [(0, 1)])
    with pytest.raises(wayout.InputError, match="--start-symbol"):
        load(lines() + dots.format("gold", "green"))


def test_a_second_colour_between_cells_is_asked_about():
    body = lines() + lines('stroke="blue"', DOORS[3:30])
    with pytest.raises(wayout.InputError, match="--wall '#000000,#0000ff'"):
        load(body)
    assert list(wayout.solve(load(body, wall="black")).path) == PATH
    assert not wayout.solve(load(body, wall="#000000,blue"), (0, 0), (5, 5))


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<circle r="30" stroke="black" fill="none"/>',
        lines(walls=GRID),
        lines() + lines(walls=[(10, 10, 20, 20)]),
        lines() + lines(walls=[(10, 13.3, 20, 13.3)]),
        lines() + '<rect x="20" y="20" width="10" height="10"/>',
        f'<g transform="rotate(30)">{lines()}</g>',
        each('<rect x="{}" y="{}" width="10" height="10"/>'),
        lines() + '<line x2="1e999" stroke="black"/>',
    ],
    ids=range(9),
)
def test_other_drawings_are_refused_with_the_cure(body):
    with pytest.raises(wayout.InputError, match="export it as a PNG"):
        load(body)


def test_limits():
    with pytest.raises(wayout.LimitError, match="6x6"):
        load(lines(), max_cells=35)
    with pytest.raises(wayout.InputError, match="entities"):
        load(lines(), '<!DOCTYPE svg [<!ENTITY a "b">]>')
    doubling = "".join(
        f'<g id="a{n + 1}">' + 2 * f'<use href="#a{n}"/>' + "</g>" for n in range(40)
    )
    for body in ('<g id="a0"/>' + doubling, '<g id="a"><use href="#a"/></g>'):
        with pytest.raises(wayout.LimitError, match="<use>"):
            load(body)
    with pytest.raises(wayout.InputError, match="cut off"):
        SvgMazeBuilder().build(io.StringIO("<svg><line"))
