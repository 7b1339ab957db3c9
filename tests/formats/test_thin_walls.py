"""Generated mazes, written in each notation for walls between cells, load with the same walls."""

import io
import json
import unicodedata
from itertools import permutations

import numpy as np
import pytest
from samples import npy

import wayout
from wayout.grid import access

SHAPES = [(2, 3), (3, 3), (4, 9), (11, 6), (15, 15)]
SIDES = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}  # In the order of a grid's bits.


def blocks_of(rows, cols, seed):
    """Which cells of a perfect maze are walls, with posts at even rows and columns."""
    return np.isinf(wayout.generate("kruskal", (2 * rows + 1, 2 * cols + 1), seed=seed).costs)


def masks_of(blocks, order="NSWE"):
    rows, cols = blocks.shape
    return sum(
        blocks[1 + dr : rows - 1 + dr : 2, 1 + dc : cols - 1 + dc : 2].astype(int) << bit
        for bit, (dr, dc) in enumerate(map(SIDES.get, order))
    )


def check(text, blocks, **options):
    grid = wayout.load(io.StringIO(text) if isinstance(text, str) else text, **options)
    assert np.array_equal(access.thin_walls_of(grid), masks_of(blocks)), text
    return grid


def every_maze():
    return [blocks_of(*shape, seed) for shape in SHAPES for seed in range(4)]


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("trimmed", [False, True])
def test_posts_that_are_spaces(width, trimmed):
    for blocks in every_maze():
        lines = [
            "".join(
                ("|" if wall and y % 2 else " ") if x % 2 == 0 else "- "[not wall] * width
                for x, wall in enumerate(row)
            )
            for y, row in enumerate(blocks)
        ]
        check("\n".join(map(str.rstrip, lines) if trimmed else lines), blocks)


def box_character(up, down, left, right):
    words = ["VERTICAL"] if up and down else ["UP"] * up + ["DOWN"] * down
    words += ["HORIZONTAL"] if left and right else ["LEFT"] * left + ["RIGHT"] * right
    return unicodedata.lookup("BOX DRAWINGS LIGHT " + " AND ".join(words)) if words else " "


@pytest.mark.parametrize("width", [0, 1, 3])
def test_compact_box_drawing(width):
    for blocks in every_maze():
        padded = np.pad(blocks, 1).tolist()
        lines = [
            "".join(
                box_character(*(padded[y + dr][x + dc] for dr, dc in SIDES.values()))
                if x % 2
                else " \u2500"[padded[y][x]] * width
                for x in range(1, len(padded[0]) - 1)
            )
            for y in range(1, len(padded), 2)
        ]
        check("A maze\n" + "\n".join(lines), blocks)


@pytest.mark.parametrize(
    "write",
    [
        lambda masks: "\n".join("".join(f"{mask:X}" for mask in row) for row in masks),
        lambda masks: "\n".join(" ".join(f"{mask:x}" for mask in row) for row in masks),
        lambda masks: "\n".join(",".join(f"{mask:#x}" for mask in row) for row in masks),
        lambda masks: "\n".join(" ".join(f"{mask:2}" for mask in row) for row in masks),
        lambda masks: json.dumps(masks.tolist()),
        lambda masks: io.BytesIO(npy(masks)),
    ],
    ids=["hex", "spaced hex", "0x", "decimal", "list", "npy"],
)
def test_wall_masks(write):
    orders = list(permutations("NESW"))
    for number, blocks in enumerate(blocks_of(*SHAPES[2 + n % 3], n) for n in range(48)):
        masks = masks_of(blocks, orders[number // 2])
        check(write(masks if number % 2 else 15 - masks), blocks)


def test_the_ends_of_wall_masks():
    blocks = blocks_of(5, 5, 1)
    masks = masks_of(blocks, "NESW")
    text = "\n".join("".join(f"{mask:X}" for mask in row) for row in masks) + "\n\n1,0\n4,2\n"
    with pytest.raises(wayout.InputError, match="--header"):
        check(text, blocks)
    grid = check(text + "ESEES\n", blocks)
    assert (grid.start, grid.goals) == ((0, 1), ((2, 4),))
    masks[1, 2] += 16
    masks[4, 0] += 32
    grid = check(json.dumps(masks.tolist()), blocks)
    assert (grid.start, grid.goals) == ((1, 2), ((4, 0),))


def test_the_bits_option():
    blocks = blocks_of(4, 4, 1)
    text = json.dumps((16 + masks_of(blocks, "WNES")).tolist())
    assert "WNES" in check(text, blocks, bits="WNES").reading
    assert wayout.load(io.StringIO(text), bits="none")[0, 0] > 16
    for bits, words in (("NESW", "disagree"), ("NNEE", "bits must")):
        with pytest.raises(wayout.InputError, match=words):
            wayout.load(io.StringIO(text), bits=bits)


def test_costs_are_not_taken_for_masks():
    rng = np.random.default_rng(0)
    for _ in range(300):
        costs = rng.integers(1, rng.choice([2, 3, 4, 10, 16]), rng.integers(1, 6, 2))
        assert np.array_equal(wayout.load(io.StringIO(json.dumps(costs.tolist()))).costs, costs)


@pytest.mark.parametrize(
    "cell",
    [
        lambda y, x, n, e, s, w: {"north": n, "east": e, "south": s, "west": w},
        lambda y, x, n, e, s, w: {"x": x, "y": y, "walls": [n, e, s, w], "visited": True},
        lambda y, x, n, e, s, w: {"walls": {"top": n, "right": e, "bottom": s, "left": w}},
        lambda y, x, n, e, s, w: {"N": not n, "E": not e, "S": not s, "W": not w},
        lambda y, x, n, e, s, w: {"topWall": n, "rightWall": e, "bottomWall": s, "leftWall": w},
        lambda y, x, *walls: {
            "walls": [side for side, on in zip("NESW", walls, strict=True) if on]
        },
    ],
)
def test_json_cells_with_four_sides(cell):
    for blocks in every_maze():
        cells = [
            [cell(y, x, *(bool(mask >> bit & 1) for bit in range(4))) for x, mask in enumerate(row)]
            for y, row in enumerate(masks_of(blocks, "NESW").tolist())
        ]
        ends = {"start": {"x": 1, "y": 0}, "end": {"x": 0, "y": 1}}
        grid = check(json.dumps({"maze": cells} | ends), blocks)
        assert (grid.start, grid.goals) == ((0, 1), ((1, 0),))


def test_marks_in_a_thin_drawing():
    for marks in ("pg", "@E"):
        grid = wayout.load(io.StringIO("+--+--+\n|{}   {}|\n+--+--+".format(*marks)))
        assert (grid.start, grid.goals) == ((0, 0), ((0, 1),))
