"""A grid's moves and heuristics as Python functions, for searches that do not run as kernels."""

import math
from collections.abc import Iterator, Sequence
from operator import add, sub

import numpy as np

from wayout._core.errors import InputError
from wayout.grid.board import Board
from wayout.grid.moves import Cell
from wayout.grid.search.heuristics import check_heuristic, python_heuristic, tightest_for
from wayout.grid.search.method import least_cost_per_length
from wayout.grid.terrain import GeneralTerrain
from wayout.search.result import as_cost
from wayout.search.space import Heuristic


def successors_on(board: Board, cell: Cell) -> Iterator[tuple[Cell, float]]:
    _require_no_turns(board)
    return steps_from(board, cell)


def steps_from(board: Board, cell: Cell) -> Iterator[tuple[Cell, float]]:
    """Each step and link out of a cell, and its cost without that of any turn."""
    terrain, is_whole = board.exact, board.has_whole_steps
    node = terrain.node_of(board.packing.pack_cell(cell))
    exits, rate_at = terrain.exits.item(node), terrain.costs.item
    if isinstance(terrain, GeneralTerrain):  # A memoryview gives Python's own numbers.
        terrain = terrain.replace(
            costs=terrain.costs.data,
            elevation=terrain.elevation.data,
            slope_factors=terrain.slope_factors.data,
        )
    for move, offset in enumerate(board.stencil.offsets):
        if exits >> move & 1:
            if terrain.may_forbid:
                cost = float(terrain.step_cost(node, move))
            else:
                rate = rate_at(node + terrain.unrolled_steps[move])
                rate = 0.5 * rate_at(node) + 0.5 * rate if board.mean_costs else rate
                cost = rate * terrain.lengths.item(move)
            if cost < math.inf or not terrain.may_forbid:
                yield tuple(map(add, cell, offset)), as_cost(cost, is_whole)
    if board.links and board.cost_at(cell) < math.inf:
        for head, link_cost in board.links.out_of.get(cell, {}).items():
            if board.cost_at(head) < math.inf:
                yield head, as_cost(link_cost, is_whole)


def predecessors_on(board: Board, cell: Cell) -> Iterator[tuple[Cell, float]]:
    _require_no_turns(board)
    neighbours = [tuple(map(sub, cell, offset)) for offset in board.stencil.offsets]
    tails = [tail for tail, heads in board.links.out_of.items() if cell in heads]
    for tail in dict.fromkeys(neighbours + tails):
        if all(0 <= at < size for at, size in zip(tail, board.shape, strict=True)):
            yield from ((tail, cost) for head, cost in successors_on(board, tail) if head == cell)


def _require_no_turns(board: Board) -> None:
    if board.turn_costs is not None:
        raise InputError(
            "with a turn cost, what a step costs depends on the step before, so only the built-in "
            "searches can run; give the goals as cells, and use no heuristic function or IDA*"
        )


def heuristic_on(board: Board, goals: Sequence[Cell], name: str | None) -> Heuristic:
    if name is not None:
        check_heuristic(name, goals)
    name = name or tightest_for(board)
    if board.is_standard:
        return python_heuristic(goals, name, board.least_rate, board.links)
    from wayout.grid.search.norms import norm_heuristic

    pack_cell, scale = board.packing.pack_cell, least_cost_per_length(board)
    heuristic = norm_heuristic(board, list(map(pack_cell, goals)), name, scale, board.exact.lengths)
    return lambda cell: float(heuristic.estimate(pack_cell(cell), 0))


def nearness_on(board: Board, goals: Sequence[Cell]) -> Heuristic:
    """The distance in cells to the nearest goal, in a straight line."""
    if board.lattice.tiling == "square":
        return python_heuristic(goals, "euclidean", 1.0)
    ends = board.lattice.centres(goals)
    return lambda cell: round(np.linalg.norm(ends - board.lattice.centres(cell), axis=1).min(), 9)
