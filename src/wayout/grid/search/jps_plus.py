"""JPS+ in full, as "auto" runs it for one goal (Harabor and Grastien, 2014; Rabin and Silva, 2015).

Its paths are as short as those of `jps.py`, but it does less work:

- Diagonal jumps are looked up in a table too, so it visits only the intermediate jump points.
- It looks for the goal once on each diagonal, not at every cell.
- It passes through a jump point that has only one way on, without pushing it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, lowest_bit, prefetch, record, unsigned
from wayout.grid.board import Board
from wayout.grid.cells import col_of, row_of
from wayout.grid.costs import bands
from wayout.grid.moves import COL_STEP, FIRST_DIAGONAL, ROUNDED_SQRT2, ROW_STEP
from wayout.grid.search.heuristics import OctileHeuristic
from wayout.grid.search.jps import JumpPointExpander, JumpPointMethod, steps_to
from wayout.grid.search.jps_rules import HORIZONTAL_PART, MASKS, VERTICAL_PART, forcing_moves
from wayout.grid.search.jump_distances import JumpDistances
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import Terrain
from wayout.search.kernels.paths import BestFirstPathSearch

LONGEST_CORRIDOR = 64  # The most jump points skipped in one jump, so that slices stay short.
LONGEST_TABLED_DIAGONAL = 127


@record
class JPSPlusExpander(JumpPointExpander):
    diagonals: NDArray[np.int8]  # Four for each node, signed as `JumpDistances` are.
    cuts_corners: bool  # If not, no diagonal move has a forced neighbour.

    @inline
    def jump_straight(
        self,
        search: BestFirstPathSearch,
        parent: int,
        state: int,
        node: int,
        move: int,
        cost: float,
    ) -> None:
        terrain, nodes, goal = self.terrain, search.nodes, search.goals.first
        # Skip along a corridor only if the frontier has room for its far end. Otherwise the
        # expansion would be repeated, and would stop at the first jump point, now closed.
        passes_left = LONGEST_CORRIDOR if search.frontier.has_room(1) else 0
        while True:
            distance = self.distances.get(node, move)
            steps = steps_to(goal, state, move, abs(distance)) or distance
            if steps <= 0:
                return
            state += steps * terrain.packed_steps[move]
            node, cost = unsigned(node + steps * terrain.node_steps[move]), cost + steps
            onward = self.successor_moves[MASKS * move + terrain.exits[node]]
            is_corridor = onward & (onward - 1) == 0 and 0 < onward < 1 << FIRST_DIAGONAL
            if not is_corridor or state == goal or passes_left == 0 or nodes.is_reached(node):
                self.relax_jump_point(search, parent, state, node, move, cost)
                return
            nodes.open(node, cost, parent, move)
            nodes.close(node)
            parent, move, passes_left = node, unsigned(lowest_bit(onward)), passes_left - 1

    @inline
    def jump_diagonally(
        self, search: BestFirstPathSearch, state: int, node: int, move: int, cost: float
    ) -> None:
        terrain, parent, goal = self.terrain, node, search.goals.first
        # After this many steps, if it is positive, the diagonal meets the goal's row or column.
        in_line = min(
            (row_of(goal) - row_of(state)) * ROW_STEP[move],
            (col_of(goal) - col_of(state)) * COL_STEP[move],
        )
        total = 0
        while True:
            steps = self.diagonals[FIRST_DIAGONAL * node + (move - FIRST_DIAGONAL)]
            if 0 < in_line - total <= abs(steps):
                steps = in_line - total
            if steps <= 0:
                return
            total += steps
            state += steps * terrain.packed_steps[move]
            node = unsigned(node + steps * terrain.node_steps[move])
            cost += steps * ROUNDED_SQRT2
            is_forced = self.cuts_corners and self.forcing_moves[terrain.exits[node]] >> move & 1
            if is_forced or total == in_line or total >= LONGEST_TABLED_DIAGONAL:
                self.relax_jump_point(search, parent, state, node, move, cost)
                return
            self.jump_straight_ignoring_goal(search, parent, state, node, VERTICAL_PART[move], cost)
            self.jump_straight_ignoring_goal(
                search, parent, state, node, HORIZONTAL_PART[move], cost
            )

    @inline
    def prefetch_expansion(self, node: int) -> None:
        prefetch(self.distances.table, FIRST_DIAGONAL * node)
        prefetch(self.diagonals, FIRST_DIAGONAL * node)
        prefetch(self.terrain.exits, node)

    @inline
    def jump_straight_ignoring_goal(
        self,
        search: BestFirstPathSearch,
        parent: int,
        state: int,
        node: int,
        move: int,
        cost: float,
    ) -> None:
        """A straight jump that cannot meet the goal."""
        steps = self.distances.get(node, move)
        if steps > 0:
            state += steps * self.terrain.packed_steps[move]
            node = unsigned(node + steps * self.terrain.node_steps[move])
            self.relax_jump_point(search, parent, state, node, move, cost + steps)


@record
class _ReopeningHeuristic(OctileHeuristic):
    """Enables reopening: a corridor's jump points are closed before their costs are final."""

    is_consistent = False


class JPSPlusMethod(JumpPointMethod):
    """It measures the diagonals when it is made, and is of no use after an edit."""

    most_goals = 1

    def __init__(self, distances: JumpDistances, board: Board) -> None:
        super().__init__(distances, board.corners)
        self._diagonals = _measure_diagonals(distances, board)

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        board, search = workspace.board, super().new_search(workspace, goals, heuristic)
        unwatched, cuts_corners = search.expander.first_parents, board.corners != "never"
        search.expander = JPSPlusExpander(
            board.quick, *self._tables, unwatched, self._diagonals, cuts_corners
        )
        search.heuristic = _ReopeningHeuristic(1.0)
        return search


def _measure_diagonals(distances: JumpDistances, board: Board) -> NDArray[np.int8]:
    diagonals, (rows, cols) = np.zeros(FIRST_DIAGONAL * board.costs.size, np.int8), board.shape
    forcing = forcing_moves(board.corners)
    for move in range(FIRST_DIAGONAL, 8):
        # A cell's distance follows from that of the next cell along, so that row comes first.
        in_order = np.arange(1, rows + 1)[:: -ROW_STEP[move]].copy()
        for band in bands(rows, cols):
            _measure_rows(board.exact, distances, forcing, move, in_order[band], diagonals)
    return diagonals


@kernel(steps=lambda terrain, rows: len(rows) * terrain.stride)
def _measure_rows(
    terrain: Terrain,
    distances: JumpDistances,
    forcing: NDArray[Any],
    move: int,
    rows: NDArray[Any],
    diagonals: NDArray[Any],
) -> None:
    """A diagonal stops where it has a forced neighbour, or a straight jump finds a jump point."""
    vertical, horizontal, slot = VERTICAL_PART[move], HORIZONTAL_PART[move], move & 3
    step = terrain.node_steps[move]
    for row in rows:
        for col in range(1, terrain.stride - 1):
            node = unsigned(row * terrain.stride + col)
            onward = unsigned(node + step)
            distance = diagonals[FIRST_DIAGONAL * onward + slot]
            is_stop = int(
                max(distances.get(onward, vertical), distances.get(onward, horizontal)) > 0
            )
            is_stop |= forcing[terrain.exits[onward]] >> move & 1
            is_stop |= int(abs(distance) == LONGEST_TABLED_DIAGONAL)
            distance = 1 if is_stop else distance + (1 if distance > 0 else -1)
            diagonals[FIRST_DIAGONAL * node + slot] = distance * (terrain.exits[node] >> move & 1)
