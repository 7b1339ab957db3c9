"""The size and the ends that a file states in numbers, above or below its maze."""

import re
from collections.abc import Sequence

import numpy as np

from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS
from wayout.formats.builder import Blueprint, Options, choice
from wayout.grid.moves import Cell


def labelled_ends(text: str) -> list[int]:
    """The coordinates from labels such as "start: 1 1" and "end = (3, 5)", if both are present."""
    pair = r"\w*[^\w\n]{1,9}(\d{1,9})[^\w\n]{1,3}(\d{1,9})"
    start, goal = (
        re.search(rf"(?i)\b(?:{name}){pair}", text[:2000] + "\n" + text[-2000:])
        for name in ("start", "end|goal|exit|finish|target")
    )
    if not (start and goal):
        return []
    return [int(number) for match in (start, goal) for number in match.groups()]


def apply_numbers(
    source: Source,
    options: Options,
    blueprint: Blueprint,
    numbers: list[int],
    lines: Sequence[int],
    route: str = "",
) -> None:
    """Check the size that the numbers state, and take the last four as the ends if there are four.

    `route` is a solution in the letters N, E, S and W, which tells x,y from row,col.
    """
    rows, cols = blueprint.costs.shape
    size, ends = (numbers[:-4], numbers[-4:]) if len(numbers) >= 4 else (numbers, [])
    # A size may count either cells or the rooms between walls. A single number may be the height or
    # the width.
    sizes = [sorted((rows, cols)), [rows], [cols], [1], []]
    if blueprint.costs[0, 0] in (0, np.inf):
        sizes.append(sorted((rows // 2, cols // 2)))
    if sorted(size) not in sizes:
        cure = f"pass --skip {lines[0] - 1}" if lines[0] > 1 else "remove them"
        raise source.error(
            f"the maze is {rows}x{cols}, but a line of numbers says {' '.join(map(str, numbers))}; "
            f"check that the file is whole, or if those are no size, {cure}",
            lines[-1],
        )
    is_marked = blueprint.start and blueprint.goals and BY_GAPS not in blueprint.reading
    if ends and not is_marked and not ("start" in options and "goals" in options):
        _apply_ends(source, choice(options, "header", "xy", "rc"), blueprint, ends, route)


def _apply_ends(
    source: Source, order: str | None, blueprint: Blueprint, ends: list[int], route: str
) -> None:
    costs, (a, b, c, d) = blueprint.costs, ends
    wall = 0 if costs.dtype == np.uint8 else np.inf
    readings: dict[str, tuple[Cell, Cell]] = {"rc": ((a, b), (c, d)), "xy": ((b, a), (d, c))}
    fitting = [
        name
        for name, cells in readings.items()
        if order in (None, name)
        and all(row < len(costs) and col < costs.shape[1] for row, col in cells)
        and all(costs[cell] != wall for cell in cells)
    ]
    travel = route.count("S") - route.count("N"), route.count("E") - route.count("W")
    by_route = [n for n in fitting if tuple(np.subtract(*readings[n][::-1])) == travel]
    fitting = by_route or fitting
    if len({readings[name] for name in fitting}) > 1:
        raise source.error(
            f"the ends {a} {b} and {c} {d} may be x,y or row,col; pass --header xy or --header rc",
            1,
        )
    if not fitting:
        raise source.error(
            f"the numbers {a} {b} and {c} {d} are neither a row nor two open cells "
            "counted from 0; mend that line, or pass --start and --goal",
            1,
        )
    start, goal = readings[fitting[0]]
    blueprint.start, blueprint.goals = start, [goal]
    blueprint.reading = (
        blueprint.reading.removesuffix(BY_GAPS)
        + f", ends from the header as {'x,y' if fitting[0] == 'xy' else 'row,col'}"
    )
