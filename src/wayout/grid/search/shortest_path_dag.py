"""The steps of a grid that lie on cheapest paths, for `shortest_paths`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.moves import Cell
from wayout.search.shortest_paths import ShortestPathDAG


def dag_of(
    board: Board,
    cost_to: NDArray[np.float64],
    cost: float,
    start: Cell,
    goals: Sequence[Cell],
    tolerance: float,
) -> ShortestPathDAG:
    """Find the steps that a cheapest path could take: those that add just their own cost.

    A step's cost must follow from its two cells alone.
    """
    terrain = board.exact
    padded = np.pad(cost_to, 1, constant_values=np.inf).ravel()
    nodes = np.flatnonzero(np.isfinite(padded))
    moves_back = np.zeros(
        len(padded), terrain.exits.dtype
    )  # A bit for each direction that leads back.
    for direction in range(len(terrain.node_steps)):
        here = nodes[terrain.exits[nodes] >> direction & 1 == 1]
        parents = here + terrain.node_steps[direction]
        paid = terrain.costs[here].astype(float)
        if terrain.mean_costs:
            paid = 0.5 * paid + 0.5 * terrain.costs[parents].astype(float)
        arriving = padded[parents] + terrain.lengths[direction] * paid
        is_tight = arriving <= padded[here] * (1 + tolerance)
        moves_back[here[is_tight]] |= 1 << direction

    steps, bits, stride = terrain.node_steps.tolist(), moves_back.data, board.costs.shape[-1]
    steps_back = {
        mask: [step for bit, step in enumerate(steps) if mask >> bit & 1]
        for mask in set(moves_back[nodes].tolist())
    }

    def cell_of(node: int) -> Cell:
        (row, col), height = divmod(node, stride), board.packing.height
        return (row // height - 1, row % height - 1, col - 1) if height else (row - 1, col - 1)

    return ShortestPathDAG(
        cost,
        start=terrain.node_of(board.packing.pack_cell(start)),
        goals=[terrain.node_of(board.packing.pack_cell(goal)) for goal in goals],
        predecessors=lambda node: [node + step for step in steps_back[bits[node]]],
        state_of=cell_of,
    )
