"""A grid as `best_first` takes it. A state is a packed cell, and its moves are the stencil's."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, prefetch, record, unsigned
from wayout.grid.board import Board
from wayout.grid.cells import pack
from wayout.grid.links import Links
from wayout.grid.moves import FIRST_DIAGONAL
from wayout.grid.search.segments import true_length, write_cell
from wayout.grid.search.turns import TurnExpander
from wayout.grid.terrain import MIXED, Terrain
from wayout.search.kernels.best_first import BestFirstSearch
from wayout.search.kernels.nodes import CLOSED, START, UNNUMBERED, NodeStore


@record
class GridExpander:
    """Steps from a cell to its neighbours. It also retraces the paths that a search has found."""

    terrain: Terrain
    true_lengths: NDArray[np.float64]  # The terrain's own may be rounded.

    @inline
    def node_of(self, state: int) -> Any:
        return self.terrain.node_of(state)

    @inline
    def state_of(self, node: int) -> Any:
        return self.terrain.packed_cell_of(node)

    @inline
    def prefetch_around(self, nodes: NodeStore, node: int) -> None:
        """Begin to fetch what the expansion of this node will read."""
        prefetch(self.terrain.exits, node)
        for step in self.terrain.line_steps:
            prefetch(nodes.marks, node + step)

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        self.relax_steps(search, state, node)

    @inline
    def relax_steps(self, search: BestFirstSearch, state: int, node: int) -> None:
        # Passing `is_unit` as a literal lets the compiler make a unit-cost loop that reads no
        # cell costs.
        if self.terrain.unit_costs:
            self.relax_each_step(search, state, node, True)
        else:
            self.relax_each_step(search, state, node, False)

    @inline
    def relax_each_step(
        self, search: BestFirstSearch, state: int, node: int, is_unit: bool
    ) -> None:
        terrain, cost = self.terrain, search.nodes.costs[node]
        exits, steps = unsigned(terrain.exits[node]), terrain.unrolled_steps
        if search.never_reopens():
            # `relax` would reject these too, but by a branch that cannot be predicted.
            for move in range(len(steps)):
                neighbour = terrain.node_to_peek_at(node, steps[move], exits >> move & 1)
                exits &= ~(int(self.cannot_improve(search, neighbour, move)) << move)
        # With four moves, `onward_moves` removes only the move back to the parent. If the loop
        # above ran, it has removed that already.
        if len(steps) > FIRST_DIAGONAL or not search.never_reopens():
            exits &= terrain.onward_moves[search.nodes.move_into(node)]
        while exits:
            move = unsigned(lowest_bit(exits))
            exits &= exits - 1
            successor, neighbour = state + terrain.packed_steps[move], terrain.neighbour(node, move)
            step = terrain.step_length(move) if is_unit else terrain.step_cost(node, move)
            if not (terrain.may_forbid and step == math.inf):
                search.relax(node, successor, neighbour, cost + step, move)

    @inline
    def cannot_improve(self, search: BestFirstSearch, neighbour: int, move: int) -> Any:
        return search.is_final(neighbour)

    @inline
    def parent_of(self, nodes: NodeStore, state: int) -> Any:
        return state - self.terrain.packed_steps[nodes.move_into(self.node_of(state))]

    @inline
    def cost_of_move(self, nodes: NodeStore, parent: int, node: int) -> Any:
        move = nodes.move_into(node)
        return self.terrain.cost_at_length(parent, move, self.true_lengths[move])

    @inline
    def path_length(self, nodes: NodeStore, end: int) -> int:
        length = 1
        while nodes.move_into(self.node_of(end)) != START:
            length, end = length + 1, self.parent_of(nodes, end)
        return length

    @inline
    def write_path(self, nodes: NodeStore, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        diagonals = 0
        for position in range(len(path) - 1, 0, -1):
            write_cell(path, position, end)
            diagonals += int(nodes.move_into(self.node_of(end)) >= FIRST_DIAGONAL)
            end = self.parent_of(nodes, end)
        write_cell(path, 0, end)
        if self.terrain.common_cost != MIXED:
            return self.terrain.common_cost * true_length(len(path) - 1, diagonals)

        # The costs are added from the start, so they round as they would for a caller's own sum.
        cost, parent = 0.0, self.node_of(end)
        for position in range(1, len(path)):
            node = self.node_of(pack(path[position, 0] + 1, path[position, 1] + 1))
            cost, parent = cost + self.cost_of_move(nodes, parent, node), node
        return cost


@record
class InOrderGridExpander(GridExpander):
    """For Dijkstra's algorithm in exact order, where a step pays for the cell that it enters.

    Whatever has reached a cell already came from a cell that was no dearer than this one. So only a
    shorter move can improve on it, and the cell's mark alone rules out most of the 26.
    """

    first_longer: tuple[int, ...]  # For each move, the number of the first that is longer.

    @classmethod
    def over(cls, terrain: Terrain) -> "InOrderGridExpander":
        is_longer = np.c_[terrain.lengths > terrain.lengths[:, None], terrain.lengths > 0]
        return cls(terrain, terrain.lengths, tuple(is_longer.argmax(axis=1).tolist()))

    @inline
    def cannot_improve(self, search: BestFirstSearch, neighbour: int, move: int) -> Any:
        mark = search.nodes.marks[neighbour] - search.nodes.stamp  # Negative if it is unreached.
        return (mark >= CLOSED) | (unsigned(mark) < self.first_longer[move])


@record
class LinkedGridExpander(GridExpander):
    """Also follows portals and stairs."""

    links: Links
    wall: float
    link_into: NDArray[np.uint32]  # For each node that was reached by a link, that link's number.

    @inline
    def expand(self, search: BestFirstSearch, state: int, node: int) -> None:
        self.relax_steps(search, state, node)
        first, end = self.links.out_of(state, node)
        for link in range(first, end):
            head, cost = self.links.heads[link], search.nodes.costs[node] + self.links.costs[link]
            is_open = self.terrain.costs[self.node_of(head)] < self.wall
            if is_open and search.relax(node, head, self.node_of(head), cost, UNNUMBERED):
                self.link_into[self.node_of(head)] = link

    @inline
    def parent_of(self, nodes: NodeStore, state: int) -> Any:
        node = self.node_of(state)
        if nodes.move_into(node) == UNNUMBERED:
            return self.links.tails[self.link_into[node]]
        return state - self.terrain.packed_steps[nodes.move_into(node)]

    @inline
    def cost_of_move(self, nodes: NodeStore, parent: int, node: int) -> Any:
        move = nodes.move_into(node)
        if move == UNNUMBERED:
            return self.links.costs[self.link_into[node]]
        return self.terrain.cost_at_length(parent, move, self.true_lengths[move])


def expander_for(
    board: Board,
    terrain: Terrain,
    link_into: NDArray[np.uint32] | None = None,
    with_turns: bool = True,
) -> Any:
    """The expander for one of the board's terrains. `link_into` is scratch space to reuse."""
    if board.turn_costs is not None and with_turns:
        return TurnExpander(terrain, board.turn_costs, *board.stencil.parity_bits)
    if not board.links:
        return GridExpander(terrain, board.exact.lengths)
    links = board.links.for_kernels(board.costs.shape, terrain.backwards)
    if link_into is None:
        link_into = np.zeros(board.costs.size, np.uint32)
    return LinkedGridExpander(terrain, board.exact.lengths, links, board.wall, link_into)
