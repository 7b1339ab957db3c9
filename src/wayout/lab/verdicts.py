"""Checks the answer that a strategy gives on a grid, and says in words what is wrong with it."""

import math
import sysconfig
import traceback
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from wayout._core.errors import WayoutError, brief
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.search.line_of_sight import line_of_sight
from wayout.grid.search.weighted_lines import WeightedLines
from wayout.grid.stepping import steps_from
from wayout.lab.summary import format_cost, printable
from wayout.search.result import Result, Status
from wayout.search.solver import solve

_COST_TOLERANCE = 1e-6  # A strategy may add the steps in any order, or in single precision.
_MAX_MESSAGE_LENGTH = 300
_LIBRARIES = (
    str(Path(__file__).parent.parent),
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    "<frozen",
)


class _WrongAnswerError(Exception):
    pass


def fault_of(grid: Grid, result: Result) -> str | None:
    """What is wrong with an answer for the grid's own start and goals, or None.

    A dear path is not wrong, and nor is giving up. A path may be made of straight lines at any
    angle if the result's algorithm begins with "theta" or ends with "+smooth".
    """
    try:
        _check_form(result)
        if result.status == Status.FOUND:
            cells = _cells_of(grid, result.path)
            _check_ends(grid, cells)
            _check_cost(result.cost, _fair_costs(grid, cells, _is_any_angle(result)))
        elif result.status == Status.NO_PATH and (cost := solve(grid).cost) is not None:
            return f"it says that there is no path, but there is one of cost {format_cost(cost)}"
    except _WrongAnswerError as fault:
        return str(fault)
    return None


def failure_of(error: BaseException) -> str:
    """An exception from a user's code in one line, with the last line of theirs that ran."""
    words = str(error)
    if not isinstance(error, WayoutError):
        words = f"it raised {type(error).__name__}" + (words and f": {words}")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return printable(" ".join(words.split())[:_MAX_MESSAGE_LENGTH] + where)


def _check_form(result: Any) -> None:
    if not isinstance(result, Result):
        raise _WrongAnswerError(f"it returned {brief(result)}, not query.result(...)")
    if not isinstance(result.status, Status):
        raise _WrongAnswerError(
            f"its status, {brief(result.status)}, is not a wayout.Status; use query.result(...)"
        )
    for name in ("expanded", "peak_frontier"):
        count = getattr(result, name)
        if not (isinstance(count, Integral) and 0 <= int(count) < 2**63):
            raise _WrongAnswerError(f"its {name} is {brief(count)}, which is not a count of cells")


def _is_any_angle(result: Result) -> bool:
    name = str(result.algorithm).lower()
    return name.startswith("theta") or name.endswith("+smooth")


def _cells_of(grid: Grid, path: Any) -> list[Cell]:
    if not isinstance(path, Sequence | np.ndarray) or isinstance(path, str):
        raise _WrongAnswerError(f"its path is {brief(path)}, not a list of cells")
    if not len(path):
        raise _WrongAnswerError("it says that it found a path, but the path is empty")
    cells = []
    for index, item in enumerate(path):
        is_cell = isinstance(item, tuple | list | np.ndarray) and len(item) == len(grid.shape)
        if not (is_cell and all(isinstance(number, Integral) for number in item)):
            raise _WrongAnswerError(f"path[{index}] is {brief(item)}, which is not a cell")
        cells.append(tuple(map(int, item)))
    return cells


def _check_ends(grid: Grid, cells: Sequence[Cell]) -> None:
    first, last = cells[0], cells[-1]
    if grid.start is not None and first != grid.start:
        if last == grid.start and first in grid.goals:
            raise _WrongAnswerError("the path runs from the goal to the start; reverse it")
        raise _WrongAnswerError(f"the path begins at {first}, not at the start, {grid.start}")
    if grid.goals and last not in grid.goals:
        goal = f"the goal, {grid.goals[0]}" if len(grid.goals) == 1 else "a goal"
        raise _WrongAnswerError(f"the path ends at {last}, not at {goal}")
    if not _is_inside(grid, first) or grid[first] == math.inf:
        raise _WrongAnswerError(f"the path begins at {first}, which is not an open cell")


def _is_inside(grid: Grid, cell: Cell) -> bool:
    return all(0 <= at < size for at, size in zip(cell, grid.shape, strict=True))


def _fair_costs(grid: Grid, cells: Sequence[Cell], is_any_angle: bool) -> list[float]:
    """What the path may be said to cost. Where costs vary, lines and steps are charged apart."""
    if not is_any_angle or access.board_of(grid).why_not_any_angle():
        return _costs_by_steps(grid, cells)
    by_lines = _cost_by_lines(grid, cells)
    try:
        return [by_lines, *_costs_by_steps(grid, cells)]
    except _WrongAnswerError:
        return [by_lines]


def _costs_by_steps(grid: Grid, cells: Sequence[Cell]) -> list[float]:
    """The least cost and the greatest. They differ where a link joins two neighbours."""
    board = access.board_of(grid)
    least = most = grid.turn_cost * _quarter_turns(grid, cells) if grid.turn_cost else 0
    for number, (tail, head) in enumerate(pairwise(cells), 1):
        costs = [cost for cell, cost in steps_from(board, tail) if cell == head]
        if not costs:
            _refuse_step(number, tail, head, _why_no_step(grid, tail, head))
        least, most = least + min(costs), most + max(costs)
    return [least, most]


def _cost_by_lines(grid: Grid, cells: Sequence[Cell]) -> float:
    board, total = access.board_of(grid), 0.0
    lines = WeightedLines(board.exact, *board.cell_size)
    for number, (tail, head) in enumerate(pairwise(cells), 1):
        if not _is_inside(grid, head):
            _refuse_step(number, tail, head, "leaves the maze")
        begin, end = map(board.packing.pack_cell, (tail, head))
        if not line_of_sight(board.exact, begin, end):
            _refuse_step(number, tail, head, "is a line that crosses a wall")
        total += lines.cost(begin, end)
    return float(total)


def _refuse_step(number: int, tail: Cell, head: Cell, reason: str) -> None:
    raise _WrongAnswerError(f"step {number}, from {tail} to {head}, {reason}")


def _why_no_step(grid: Grid, tail: Cell, head: Cell) -> str:
    if not _is_inside(grid, head):
        return "leaves the maze"
    if grid[head] == math.inf:
        return "goes into a wall"
    if head == tail:
        return "stays on the same cell"
    lattice = access.lattice_of(grid)
    vector = lattice.coordinates(head) - lattice.coordinates(tail)
    parity = 0 if lattice.doubled_axis is None else tail[1 - lattice.doubled_axis] & 1
    matches = (lattice.vectors()[parity] == vector).all(axis=1) & lattice.stencil.is_allowed[parity]
    if not matches.any():
        return f"is not one of this maze's {grid.moves} moves"
    if access.exits_of(grid)[tail] >> int(matches.argmax()) & 1:
        return "is too steep"
    return "crosses a wall" if np.abs(vector).sum() == 1 else "cuts the corner of a wall"


def _quarter_turns(grid: Grid, cells: Sequence[Cell]) -> float:
    """How far the path turns in all, in units of 90 degrees."""
    steps = np.diff(access.lattice_of(grid).centres(cells) * grid.cell_size, axis=0)
    with np.errstate(invalid="ignore"):  # A step of no length is refused by the caller.
        steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    apart, together = (np.linalg.norm(steps[1:] + sign * steps[:-1], axis=1) for sign in (-1, 1))
    return float(4 * np.arctan2(apart, together).sum() / math.pi)


def _check_cost(stated: Any, fair: Sequence[float]) -> None:
    total = format_cost(fair[0])
    if not isinstance(stated, Real):
        raise _WrongAnswerError(f"its cost is {brief(stated)}, but its steps add up to {total}")
    least, most = min(fair) * (1 - _COST_TOLERANCE), max(fair) * (1 + _COST_TOLERANCE)
    cost: Any = stated
    if not least <= cost <= most:
        raise _WrongAnswerError(
            f"it gives a cost of {format_cost(cost)}, but its steps add up to {total}"
        )
