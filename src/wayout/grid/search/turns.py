"""Turn costs. A state is then a cell and the heading in which it was entered.

Each heading is a *layer* of the node store, and the layer is kept in a state's highest bits.

- Layer `move + 1` has the cells that were entered by that move.
- Layer 0 has each cell's cheapest arrival in any heading. Its states are plain packed cells, so
  goals and fields need know nothing of headings. Only a start is expanded from there, turning free.
- The last layer is for a start that has an initial cost, since a path from another start may take
  its place in layer 0.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, record, unsigned
from wayout.grid.cells import parity_of
from wayout.grid.search.segments import write_cell
from wayout.grid.terrain import Terrain
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.heuristics import KernelHeuristic
from wayout.search.kernels.nodes import START, NodeStore
from wayout.search.tolerances import REOPEN_TOLERANCE

LAYER_SHIFT = 58
CELL_BITS = (1 << LAYER_SHIFT) - 1


def with_last_layer(starts: NDArray[np.int64], layers: int) -> NDArray[np.int64]:
    """The states for some starts that have initial costs: all in layer 0, then all in the last."""
    return np.concatenate([starts, starts + (layers - 1 << LAYER_SHIFT)])


@record
class TurnExpander:
    """A node's mark has the layer of its parent, or in layer 0 the move that entered the cell."""

    terrain: Terrain
    turn_costs: NDArray[np.float64]  # By parity, by the move into a cell and by the move out.
    by_row: int  # See `Stencil.parity_bits`.
    by_col: int
    enters_once: bool = False  # For BFS and DFS, which keep the first path to each cell.

    @inline
    def node_of(self, state: Any) -> Any:
        layer_start = (state >> LAYER_SHIFT) * len(self.terrain.exits)
        return unsigned(layer_start + self.terrain.node_of(state & CELL_BITS))

    @inline
    def state_of(self, node: int) -> Any:
        layer = unsigned(node) // unsigned(len(self.terrain.exits))
        cell = self.terrain.packed_cell_of(node - layer * len(self.terrain.exits))
        return cell + (layer << LAYER_SHIFT)

    @inline
    def prefetch_around(self, nodes: NodeStore, node: int) -> None:
        pass

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        terrain, nodes, layer = self.terrain, search.nodes, state >> LAYER_SHIFT
        is_start, state = nodes.move_into(node) == START, state & CELL_BITS
        if layer == 0 and not is_start:
            return
        cell, parity = terrain.node_of(state), parity_of(state, self.by_row, self.by_col)
        exits = terrain.exits[cell]
        while exits:
            move = unsigned(lowest_bit(exits))
            exits &= exits - 1
            turn = 0.0 if is_start else self.turn_costs[parity, layer - 1, move]
            step = terrain.step_cost(cell, move)
            cost = nodes.costs[node] + (step + turn)
            successor, neighbour = state + terrain.packed_steps[move], terrain.neighbour(cell, move)
            is_forbidden = terrain.may_forbid and step == math.inf
            if not (is_forbidden or self.is_dominated(nodes, successor, neighbour, move, cost)):
                heading = successor + (move + 1 << LAYER_SHIFT)
                if search.is_suboptimal and nodes.is_reached_and_closed(self.node_of(heading)):
                    continue  # It is not reopened, and layer 0 must not have a cost that it lacks.
                search.relax(node, heading, self.node_of(heading), cost, layer)
                search.relax(node, successor, neighbour, cost, move)

    @inline
    def is_dominated(self, nodes: NodeStore, state: int, node: int, move: int, cost: float) -> bool:
        """Whether it is cheaper to enter the cell in its best heading and then turn on the spot."""
        if not nodes.is_reached(node):
            return False
        best_move, turn = nodes.move_into(node), 0.0
        if best_move != START:  # The turn is half a circle, less the turn to go back the new way.
            parity = parity_of(state, self.by_row, self.by_col)
            half_circle = self.turn_costs[parity, move, move ^ 1]
            turn = half_circle - self.turn_costs[parity, best_move, move ^ 1]
        return self.enters_once or bool(cost > (nodes.costs[node] + turn) * (1 + REOPEN_TOLERANCE))

    @inline
    def parent_of(self, nodes: NodeStore, state: int) -> Any:
        layer, mark = state >> LAYER_SHIFT, nodes.move_into(self.node_of(state))
        if layer == 0:
            return state + (mark + 1 << LAYER_SHIFT)
        return (state & CELL_BITS) - self.terrain.packed_steps[layer - 1] + (mark << LAYER_SHIFT)

    @inline
    def path_length(self, nodes: NodeStore, end: int) -> int:
        length = 1
        while nodes.move_into(self.node_of(end)) != START:
            length, end = length + int(end > CELL_BITS), self.parent_of(nodes, end)
        return length

    @inline
    def write_path(self, nodes: NodeStore, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        cost: float = nodes.costs[self.node_of(end)]
        if len(path) > 1:
            end = self.parent_of(nodes, end)
        for position in range(len(path) - 1, 0, -1):
            write_cell(path, position, end & CELL_BITS)
            end = self.parent_of(nodes, end)
        write_cell(path, 0, end & CELL_BITS)
        return cost


@record
class AnyHeadingHeuristic(KernelHeuristic):
    """A heuristic for cells, given states that have a heading. Turns only add to the true cost."""

    of_cells: Any
    cell_count: int
    is_consistent: bool

    @inline
    def aim_at(self, state: int, node: int) -> None:
        self.of_cells.aim_at(state, node)

    @inline
    def estimate(self, state: int, node: int) -> Any:
        cell = unsigned(node - (state >> LAYER_SHIFT) * self.cell_count)
        return self.of_cells.estimate(state & CELL_BITS, cell)
