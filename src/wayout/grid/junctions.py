"""The steps of a grid that lie on cheapest paths, for `shortest_paths`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wayout.grid.board import Board
from wayout.grid.heuristics import spot_of
from wayout.grid.moves import Cell
from wayout.search.cheapest import Junctions


def junctions_of(
    board: Board,
    cost_to: NDArray[np.float64],
    cost: float,
    start: Cell,
    goals: Sequence[Cell],
    tolerance: float,
) -> Junctions:
    """Find the steps that a cheapest path could take: those that add just their own cost."""
    terrain = board.exact
    padded = np.pad(cost_to, 1, constant_values=np.inf).ravel()
    cells = np.flatnonzero(np.isfinite(padded))
    ways_in = np.zeros(len(padded), np.uint8)  # A bit for each direction that leads back.
    for direction in range(board.moves):
        here = cells[terrain.exits[cells] >> direction & 1 == 1]
        came = here + terrain.cell_steps[direction]
        paid = terrain.costs[here].astype(float)
        if terrain.mean_costs:
            paid = 0.5 * paid + 0.5 * terrain.costs[came].astype(float)
        arriving = padded[came] + terrain.lengths[direction] * paid
        is_tight = arriving <= padded[here] * (1 + tolerance)
        ways_in[here[is_tight]] |= 1 << direction

    steps, bits, stride = terrain.cell_steps.tolist(), ways_in.tobytes(), terrain.stride
    steps_back = {
        mask: [step for bit, step in enumerate(steps) if mask >> bit & 1]
        for mask in set(ways_in[cells].tolist())
    }
    return Junctions(
        cost,
        start=terrain.cell_at(spot_of(start)),
        goals=[terrain.cell_at(spot_of(goal)) for goal in goals],
        before=lambda cell: [cell + step for step in steps_back[bits[cell]]],
        state_of=lambda cell: (cell // stride - 1, cell % stride - 1),
    )
