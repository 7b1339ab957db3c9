"""Turns a path of steps into a few straight lines."""

import dataclasses
import math

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._jit import clock
from wayout.grid.board import Board
from wayout.grid.finders import too_dear
from wayout.grid.kernels.sighting import first_blocked, pull_taut
from wayout.grid.kernels.terrain import col_of, row_of, spot_at
from wayout.grid.path import GridPath
from wayout.search.result import Result


def smoothed(board: Board, result: Result) -> Result:
    """The result with those cells of its path that it cannot do without."""
    began = clock()
    if not (isinstance(result, Result) and isinstance(result.path, GridPath)):
        raise InputError(f"smooth takes the Result of a search of this grid, not {brief(result)}")
    if reason := board.why_not_level():
        raise InputError(f"cannot smooth this path: {reason}; path.corners() works on any grid")
    if not result.path:
        return result

    cells = np.asarray(result.path).astype(np.int64) + 1
    spots = spot_at(*cells.T)
    is_inside = (cells + 1 < board.costs.shape).all()
    blocked = first_blocked(board.exact, spots) if is_inside else 0
    if not is_inside or blocked < len(spots) - 1:
        raise InputError(
            f"the path cannot go on from {result.path[blocked]} on this grid; "
            "it is from another, or from before an edit, so solve again"
        )
    while (kept := pull_taut(board.exact, spots)) < len(spots):
        spots = spots[:kept]
    waypoints = np.stack([row_of(spots), col_of(spots)], 1).astype(np.int32) - 1
    cost = board.unit * math.fsum(np.hypot(*np.diff(waypoints, axis=0).T))
    if cost == math.inf:
        raise too_dear()
    return dataclasses.replace(
        result,
        path=GridPath(waypoints),
        cost=cost,
        seconds=result.seconds + clock() - began,
        algorithm=result.algorithm.removesuffix("+smooth") + "+smooth",
    )
