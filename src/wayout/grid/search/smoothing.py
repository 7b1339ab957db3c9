"""Path smoothing (string pulling): turns a path of steps into a few straight lines."""

import dataclasses
import math

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._jit import clock, kernel
from wayout.grid.board import Board
from wayout.grid.cells import pack_cells, unpack_cells
from wayout.grid.path import GridPath
from wayout.grid.search.line_of_sight import line_of_sight
from wayout.grid.search.path_buffer import cost_overflow
from wayout.grid.terrain import Terrain
from wayout.search.result import Result


def smoothed(board: Board, result: Result) -> Result:
    """The result with only those cells of its path that are needed as waypoints."""
    began = clock()
    if not (isinstance(result, Result) and isinstance(result.path, GridPath)):
        raise InputError(f"smooth takes the Result of a search of this grid, not {brief(result)}")
    if reason := board.why_not_uniform():
        raise InputError(f"cannot smooth this path: {reason}; path.corners() works on any grid")
    if not result.path:
        return result

    packed_cells = pack_cells(result.path)
    is_inside = (np.asarray(result.path) < board.shape).all()
    blocked = _first_blocked(board.exact, packed_cells) if is_inside else 0
    if not is_inside or blocked < len(packed_cells) - 1:
        raise InputError(
            f"the path cannot go on from {result.path[blocked]} on this grid; "
            "it is from another, or from before an edit, so solve again"
        )
    while (kept := _skip_waypoints(board.exact, packed_cells)) < len(packed_cells):
        packed_cells = packed_cells[:kept]
    waypoints = unpack_cells(packed_cells)
    cost = board.unit * math.fsum(np.hypot(*np.diff(waypoints, axis=0).T))
    if cost == math.inf:
        raise cost_overflow()
    return dataclasses.replace(
        result,
        path=GridPath(waypoints),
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
def _skip_waypoints(terrain: Terrain, waypoints: NDArray[np.int64]) -> int:
    """From each waypoint, skip to a far one in sight. Move those kept to the front, and count them.

    It doubles the skip and then bisects, which needs few tests of long lines.
    """
    kept, here, last = 1, 0, len(waypoints) - 1
    while here < last:
        seen, hidden = here + 1, last + 1
        while hidden - seen > 1:
            tried = min(2 * seen - here, last) if hidden > last else (seen + hidden) // 2
            if line_of_sight(terrain, waypoints[here], waypoints[tried]):
                seen = tried
            else:
                hidden = tried
        waypoints[kept] = waypoints[seen]
        kept, here = kept + 1, seen
    return kept
