"""Mazes in which each cell is a number with a bit for each of its four sides.

Programs differ in which bit is which side, and in whether a 1 is a wall or a door. Neighbours must
agree about the wall between them, which tells the order, and the border is nearly all wall, which
tells the meaning. A table of costs hardly ever passes those tests.
"""

import re
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS
from wayout.formats.builder import Blueprint, Options
from wayout.formats.wall_lists import thin_blueprint

START_BIT, GOAL_BIT = 16, 32

_ORDERS = ["".join(order) for order in permutations("NESW")]
_OPTIONS_OF_COSTS = ("wall", "floor", "legend", "zero", "start_symbol", "goal_symbol")
_FEWEST_CELLS, _FEWEST_CELLS_WITH_GAPS = 6, 9  # A smaller table of costs can pass by chance.
_SAMPLE = np.s_[:8, :8]

Walls = tuple[NDArray[np.bool_], NDArray[np.bool_]]  # As `thin_blueprint` takes them.


def may_be_masks(options: Options) -> bool:
    if "bits" in options:
        return bool(options["bits"] != "none")
    return not any(name in options for name in _OPTIONS_OF_COSTS)


def read_masks(
    source: Source, options: Options, masks: NDArray[Any], is_certain: bool = False
) -> Blueprint | None:
    """The maze of an array of integers, or None if they are not wall masks.

    With `is_certain` or the option `bits`, masks that make no maze are an error.
    """
    if "bits" in options:
        readings = _as_named(options["bits"], masks)
    else:
        readings = {
            name: walls
            for order in _ORDERS
            if _walls(masks[_SAMPLE], order) and (found := _walls(masks, order))
            for name, walls in [_mostly_closed(order, found)]
            if is_certain or _is_a_maze(walls)
        }
    if not readings:
        if not (is_certain or "bits" in options):
            return None
        raise source.error(
            "neighbouring cells disagree about the walls between them; "
            + ("check --bits, or leave it out" if "bits" in options else "the file is damaged")
        )
    (name, walls), *others = readings.items()
    for other, other_walls in others if not is_certain else ():
        if not all(map(np.array_equal, walls, other_walls)):
            raise source.error(
                f"its wall masks fit two orders of bits; pass --bits {name} or --bits {other}"
            )
    starts, goals = (
        [(row, col) for row, col in np.argwhere(masks & bit)[:5].tolist()]
        for bit in (START_BIT, GOAL_BIT)
    )
    has_ends = len(starts) == 1 and 0 < len(goals) <= 4
    blueprint = thin_blueprint(*walls, gaps_are_ends=not has_ends)
    by_gaps = BY_GAPS if BY_GAPS in blueprint.reading else ""
    blueprint.reading = f"wall masks with the bits {name}{by_gaps}"
    if has_ends:
        blueprint.start, blueprint.goals = starts[0], goals
        blueprint.reading += f", start {START_BIT}, goal {GOAL_BIT}"
    return blueprint


def _as_named(bits: object, masks: NDArray[Any]) -> dict[str, Walls]:
    match = re.fullmatch(r"(open:)?(\w{4})", str(bits))
    if not (match and match[2].upper() in _ORDERS):
        raise InputError(
            "bits must list the sides from the lowest bit up, as in NESW, or open:NESW if a 1 is "
            f"a door, or be none; not {brief(bits)}"
        )
    walls = _walls(~masks if match[1] else masks, match[2].upper())
    return {match[0]: walls} if walls else {}


def _walls(masks: NDArray[Any], order: str) -> Walls | None:
    """The walls if the bits are in this order, or None if some neighbours then disagree."""
    north, east, south, west = (masks >> order.index(side) & 1 == 1 for side in "NESW")
    if (south[:-1] != north[1:]).any() or (east[:, :-1] != west[:, 1:]).any():
        return None
    return np.vstack([north, south[-1:]]), np.hstack([west, east[:, -1:]])


def _border(walls: Walls) -> NDArray[np.bool_]:
    return np.concatenate([walls[0][0], walls[0][-1], walls[1][:, 0], walls[1][:, -1]])


def _mostly_closed(order: str, walls: Walls) -> tuple[str, Walls]:
    if _border(walls).mean() >= 0.5:
        return order, walls
    return f"open:{order}", (~walls[0], ~walls[1])


def _is_a_maze(walls: Walls) -> bool:
    """Whether the border has few gaps, and there are about enough doors to join all the cells."""
    border, cells = _border(walls), walls[1][:, 1:].size
    most_gaps = max(2, len(border) // 8) if cells >= _FEWEST_CELLS_WITH_GAPS else 0
    doors = (~walls[0][1:-1]).sum() + (~walls[1][:, 1:-1]).sum()
    return bool(cells >= _FEWEST_CELLS and (~border).sum() <= most_gaps and doors >= 0.7 * cells)
