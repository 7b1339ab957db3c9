"""`generate`, and the kinds of maze that it knows."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError, brief
from wayout.grid.generators import landscapes
from wayout.grid.generators.mazes import carve
from wayout.grid.generators.rng import StableRNG
from wayout.grid.model import Grid

MAZES = ("prim", "backtracker", "kruskal", "wilson")
# Each one's function, and its share of walls if that can be chosen.
LANDSCAPES = {
    "empty": (landscapes.empty, None),
    "no-exit": (landscapes.no_exit, None),
    "obstacles": (landscapes.obstacles, 0.25),
    "caves": (landscapes.caves, 0.46),
    "terrain": (landscapes.terrain, 0.08),
}
KINDS = (*MAZES, *LANDSCAPES)

MAX_CELLS = 1 << 29
_LEAST_WITH_BORDER = 5


def generate(
    kind: str,
    size: int | tuple[int, int],
    *,
    seed: int | None = None,
    loops: float = 0.0,
    density: float | None = None,
    **options: Any,
) -> Grid:
    """Make a maze with its start at the top left and its goal at the bottom right.

    Args:
        kind: "prim", "backtracker", "kruskal" or "wilson", which have one way between any two
            cells; or "empty", "no-exit", "obstacles", "caves" or "terrain". All but "no-exit" can
            be solved.
        size: `(rows, cols)`, or one number for both. It includes the border of walls.
        seed: The same seed and arguments always give the same maze.
        loops: For the first four kinds, the share of dead ends to open into loops, from 0 to 1.
        density: For the last three, the share of cells that begin as walls, from 0 to 1.
        **options: Those of `Grid`, such as `moves`.

    >>> generate("prim", (7, 10), seed=1)
    <Grid 7x10, 4-way, start (1, 1), goals [(5, 8)]>
    """
    if not (isinstance(kind, str) and kind in KINDS):
        raise InputError(f"there is no kind of maze {brief(kind)}; choose from {', '.join(KINDS)}")
    rows, cols = _checked_size(size)
    if not (seed is None or (isinstance(seed, Integral) and seed >= 0)):
        raise InputError(f"seed must be a whole number, 0 or more, not {brief(seed)}")
    make, usual_density = LANDSCAPES.get(kind, (None, None))
    if _share("loops", loops) and make:
        raise InputError(f"{kind} has no dead ends to open; loops is for {', '.join(MAZES)}")
    if density is not None and usual_density is None:
        raise InputError(f"{kind} has no density; that is for obstacles, caves and terrain")

    border = int(min(rows, cols) >= _LEAST_WITH_BORDER)
    inner, rng = (rows - 2 * border, cols - 2 * border), StableRNG(seed)
    if make is None:
        costs: Any = carve(kind, *inner, loops, rng)
    else:
        costs = make(
            *inner, _share("density", (usual_density or 0) if density is None else density), rng
        )
    ends = {"start": (border, border), "goals": [(rows - 1 - border, cols - 1 - border)]}
    return Grid(
        np.pad(costs, border) != 0 if kind != "terrain" else _walled(np.pad(costs, border)),
        **{**ends, **options},
    )


def _walled(costs: Any) -> Any:
    """Walls that stay walls whatever the grid's `zero` option."""
    return np.where(costs == 0, np.float32(np.inf), costs)


def _checked_size(size: Any) -> tuple[int, int]:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(isinstance(side, Integral) and int(side) > 0 for side in sides):
        raise InputError(
            f"size must be (rows, cols) or one number, each 1 or more, not {brief(size)}"
        )
    rows, cols = map(int, sides)
    if max(rows, cols) < 3:
        raise InputError(
            f"{rows}x{cols} is too small for a start, a wall and an exit; make a side 3 or more"
        )
    if rows * cols > MAX_CELLS:
        raise LimitError(
            f"{rows}x{cols} is past the limit of {MAX_CELLS:,} cells; choose a smaller size"
        )
    return rows, cols


def _share(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise InputError(f"{name} must be a share from 0 to 1, not {brief(value)}")
    return float(value)
