"""Path smoothing (string pulling): turns a path of steps into a few straight lines."""

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._jit import clock, kernel
from wayout.grid.board import Board
from wayout.grid.cells import pack_cells, unpack_cells
from wayout.grid.path import GridPath
from wayout.grid.search.line_of_sight import line_of_sight
from wayout.grid.search.path_buffer import cost_overflow
from wayout.grid.search.weighted_lines import WeightedLines
from wayout.grid.terrain import Terrain
from wayout.search.result import Result
from wayout.search.tolerances import REOPEN_TOLERANCE, is_tie


def smoothed(board: Board, result: Result) -> Result:
    """The result with only those cells of its path that are needed as waypoints."""
    began = clock()
    if not (isinstance(result, Result) and isinstance(result.path, GridPath)):
        raise InputError(f"smooth takes the Result of a search of this grid, not {brief(result)}")
    if reason := board.why_not_any_angle():
        raise InputError(f"cannot smooth this path: {reason}; path.corners() works on any grid")
    if not result.path:
        return result

    cells = np.asarray(result.path)
    is_inside = cells.shape[1] == 2 and (cells < board.shape).all()
    packed_cells = pack_cells(cells if is_inside else ())
    blocked = _first_blocked(board.exact, packed_cells) if is_inside else 0
    if not is_inside or blocked < len(packed_cells) - 1:
        raise InputError(
            f"the path cannot go on from {result.path[blocked]} on this grid; "
            "it is from another, or from before an edit, so solve again"
        )
    lines = WeightedLines(board.exact, *board.cell_size)
    totals = np.zeros(0 if board.is_uniform else len(packed_cells))
    while (kept := _skip_waypoints(lines, packed_cells, totals)) < len(packed_cells):
        packed_cells = packed_cells[:kept]
    path = GridPath(unpack_cells(packed_cells))
    if board.is_uniform:
        cost = board.unit * math.fsum(np.hypot(*np.diff(np.asarray(path), axis=0).T))
    else:
        cost = totals.item(kept - 1)
    if cost == math.inf:
        raise cost_overflow()
    if not board.is_uniform and result.cost is not None and cost > result.cost:
        # With `edge_cost="enter"` the steps pay nothing for the start, and a line pays for half.
        path, cost = path if is_tie(cost, result.cost) else result.path, float(result.cost)
    return dataclasses.replace(
        result,
        path=path,
        cost=cost,
        seconds=result.seconds + clock() - began,
        algorithm=result.algorithm.removesuffix("+smooth") + "+smooth",
    )


@kernel(steps=lambda waypoints: 2 * len(waypoints))
def _first_blocked(terrain: Terrain, waypoints: NDArray[np.int64]) -> int:
    """The position of the first waypoint with no line of sight to the next, or else of the last."""
    position = 0
    while position + 1 < len(waypoints):
        if not line_of_sight(terrain, waypoints[position], waypoints[position + 1]):
            break
        position += 1
    return position


@kernel(steps=lambda waypoints: 10 * len(waypoints))
def _skip_waypoints(
    lines: WeightedLines, waypoints: NDArray[np.int64], totals: NDArray[Any]
) -> int:
    """From each waypoint, skip to a far one in sight. Move those kept to the front, and count them.

    It doubles the skip and then bisects, which needs few tests of long lines. Where costs vary, a
    line must be no dearer than the stretch that it replaces, and `totals` gets the cost of the path
    up to each of the waypoints that were given. Otherwise it is empty.
    """
    for position in range(1, len(waypoints) if len(totals) else 0):
        line = lines.cost(waypoints[position - 1], waypoints[position])
        totals[position] = totals[position - 1] + line
    kept, here, last = 1, 0, len(waypoints) - 1
    while here < last:
        seen, hidden = here + 1, last + 1
        while hidden - seen > 1:
            tried = min(2 * seen - here, last) if hidden > last else (seen + hidden) // 2
            is_better = line_of_sight(lines.terrain, waypoints[here], waypoints[tried])
            if is_better and len(totals):
                direct = totals[here] + lines.cost(waypoints[here], waypoints[tried])
                is_better = direct <= totals[tried] * (1 + REOPEN_TOLERANCE)
            if is_better:
                seen = tried
            else:
                hidden = tried
        waypoints[kept] = waypoints[seen]
        kept, here = kept + 1, seen
    return kept
