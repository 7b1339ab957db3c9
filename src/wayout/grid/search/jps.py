"""Jump point search (JPS), for 8 moves and one cost (Harabor and Grastien, 2011).

It is A* over *jump points*: the cells at which a wall may force a shortest path to turn. Straight
jumps are looked up in a table, as in JPS+ (Harabor and Grastien, 2014). `jps_rules` has the pruning
rules, and `jump_distances` the table. `jps_plus` is the faster variant that "auto" runs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, prefetch, record, unsigned
from wayout.grid.cells import col_of, row_of
from wayout.grid.moves import COL_STEP, FIRST_DIAGONAL, ROUNDED_SQRT2, ROW_STEP, Corners
from wayout.grid.search.heuristics import kernel_heuristic
from wayout.grid.search.jps_rules import (
    HORIZONTAL_PART,
    MASKS,
    VERTICAL_PART,
    forcing_moves,
    successor_moves,
)
from wayout.grid.search.jump_distances import JumpDistances
from wayout.grid.search.method import Method
from wayout.grid.search.segments import segment_steps, true_length, write_cell, write_segment
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import Terrain
from wayout.search.kernels.frontiers.heap import Heap
from wayout.search.kernels.goals import Goals
from wayout.search.kernels.nodes import START, ParentNodeStore
from wayout.search.kernels.paths import BestFirstPathSearch
from wayout.search.kernels.progress import Progress

# A diagonal jump stops after this many steps, and the cell there is pushed. Otherwise a short
# search would scan the whole of an open map (Sturtevant and Rabin, 2016).
LONGEST_DIAGONAL = 32

_UNWATCHED = np.zeros(0, np.uint32)


@record
class JumpPointExpander:
    """A move is any number of diagonal steps, and then a straight jump.

    The cell between the two parts is an *intermediate* jump point, and is not pushed.
    """

    terrain: Terrain
    distances: JumpDistances
    forcing_moves: NDArray[np.uint8]
    successor_moves: NDArray[np.uint8]
    first_parents: NDArray[np.uint32]  # Empty, unless an observer is to draw the jumps.

    @inline
    def node_of(self, state: int) -> Any:
        return self.terrain.node_of(state)

    @inline
    def expand(self, search: BestFirstPathSearch, state: int, node: int) -> None:
        cost, arrival = search.nodes.costs[node], search.nodes.move_into(node)
        moves = self.successor_moves[MASKS * arrival + self.terrain.exits[node]]
        while moves:
            move = unsigned(lowest_bit(moves))
            moves &= moves - 1
            if move < FIRST_DIAGONAL:
                self.jump_straight(search, node, state, node, move, cost)
            else:
                self.jump_diagonally(search, state, node, move, cost)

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
        """Go to the next jump point or goal in this direction, if one comes before a wall."""
        distance = self.distances.get(node, move)
        steps = steps_to_a_goal(search.goals, state, move, abs(distance)) or distance
        if steps > 0:
            state += steps * self.terrain.packed_steps[move]
            node = unsigned(node + steps * self.terrain.node_steps[move])
            self.relax_jump_point(search, parent, state, node, move, cost + steps)

    @inline
    def jump_diagonally(
        self, search: BestFirstPathSearch, state: int, node: int, move: int, cost: float
    ) -> None:
        """Follow a diagonal, and from each cell of it jump straight in both of its directions."""
        terrain, parent, steps = self.terrain, node, 0
        vertical, horizontal = VERTICAL_PART[move], HORIZONTAL_PART[move]
        while terrain.exits[node] >> move & 1:
            node = terrain.neighbour(node, move)
            state += terrain.packed_steps[move]
            cost += ROUNDED_SQRT2
            steps += 1
            is_forced = self.forcing_moves[terrain.exits[node]] >> move & 1
            if is_forced or steps == LONGEST_DIAGONAL or search.goals.contains(state):
                self.relax_jump_point(search, parent, state, node, move, cost)
                return
            self.jump_straight(search, parent, state, node, vertical, cost)
            self.jump_straight(search, parent, state, node, horizontal, cost)

    @inline
    def relax_jump_point(
        self,
        search: BestFirstPathSearch,
        parent: int,
        state: int,
        node: int,
        move: int,
        cost: float,
    ) -> None:
        if search.relax(parent, state, node, cost, move):
            if len(self.first_parents) and not self.first_parents[node]:
                self.first_parents[node] = parent
            self.prefetch_expansion(node)

    @inline
    def prefetch_expansion(self, node: int) -> None:
        """What a jump point's expansion will read is far away in memory, so begin to fetch it."""
        prefetch(self.distances.table, FIRST_DIAGONAL * node)
        prefetch(self.terrain.exits, node)

    @inline
    def path_length(self, nodes: ParentNodeStore, end: int) -> int:
        length, node = 1, self.node_of(end)
        while nodes.move_into(node) != START:
            node = nodes.parents[node]
            begin = self.terrain.packed_cell_of(node)
            length, end = length + segment_steps(begin, end, True)[0], begin
        return length

    @inline
    def write_path(
        self, nodes: ParentNodeStore, end: int, path: NDArray[Any], is_wanted: bool
    ) -> float:
        position, all_diagonals, node = len(path) - 1, 0, self.node_of(end)
        while position > 0:
            node = nodes.parents[node]
            begin = self.terrain.packed_cell_of(node)
            steps, diagonals = segment_steps(begin, end, True)
            position, all_diagonals = position - steps, all_diagonals + diagonals
            if is_wanted:
                write_segment(path, position, begin, end, True)
            end = begin
        write_cell(path, 0, end)
        return self.terrain.common_cost * true_length(len(path) - 1, all_diagonals)


@inline
def steps_to_a_goal(goals: Goals, state: int, move: int, most: int) -> int:
    """How far the first goal in a straight direction is, or 0 if none is within `most` steps."""
    steps = steps_to(goals.first, state, move, most)
    for other in range(len(goals.others)):
        steps = steps_to(goals.others[other], state, move, steps or most) or steps
    return steps


@inline
def steps_to(goal: int, state: int, move: int, most: int) -> int:
    rows, cols = row_of(goal) - row_of(state), col_of(goal) - col_of(state)
    if rows != 0 and cols != 0:
        return 0
    steps: int = rows * ROW_STEP[move] + cols * COL_STEP[move]
    return steps if 0 < steps <= most else 0


class JumpPointMethod(Method):
    """The table must be up to date whenever this is used."""

    name = "jps"
    skips_cells = True
    most_goals = 8  # Each jump looks at every goal.

    def __init__(self, distances: JumpDistances, corners: Corners) -> None:
        self._tables = distances, forcing_moves(corners), successor_moves(corners)

    def new_search(
        self, workspace: Workspace, goals: Sequence[int], heuristic: str
    ) -> BestFirstPathSearch:
        board = workspace.board
        return BestFirstPathSearch(
            JumpPointExpander(board.quick, *self._tables, _UNWATCHED),
            kernel_heuristic(goals, heuristic, 1.0, False, board.links),
            Goals.of(goals),
            workspace.frontier(Heap),
            workspace.nodes_with_parents,
            Progress(),
        )
