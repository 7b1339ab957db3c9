"""A grid's index, to and from a file's arrays. `graph/stored` says what is stored, and why.

The components, the subgoals and the JPS+ table take only a pass or two over the grid, so they are
built again. A prepared grid that has no arrays at all is one that uses JPS+.
"""

import dataclasses
from typing import Any

import numpy as np

from wayout._jit import inline, lowest_bit, record, unsigned
from wayout.graph.adjacency import NO_NODE
from wayout.graph.ch.hierarchy import ranks_of
from wayout.graph.stored import Arrays, StoredArrays, require
from wayout.graph.stored.hierarchy import (
    NO_COST,
    has_hierarchy,
    hierarchy_arrays,
    read_hierarchy,
    read_order,
)
from wayout.graph.stored.landmarks import (
    TriangleCheck,
    check_arcs,
    has_landmarks,
    landmark_arrays,
    read_landmarks,
)
from wayout.grid.board import Board
from wayout.grid.costs import is_open
from wayout.grid.index.components import find_components
from wayout.grid.index.hierarchy import HierarchyMethod
from wayout.grid.index.index import Index
from wayout.grid.index.landmarks import LandmarkMethod
from wayout.grid.index.subgoals import SubgoalGraph, segment_length
from wayout.grid.index.walks import halves_without_walks, store_walks
from wayout.grid.search.method import Method
from wayout.grid.search.segments import segment_steps
from wayout.grid.terrain import Terrain
from wayout.search.budget import NO_LIMITS


def index_arrays(index: Index) -> Arrays:
    """The arrays of a prepared grid's index."""
    method = index.prepared
    if isinstance(method, HierarchyMethod):
        subgoal_at = method.subgoals.subgoal_at
        halves = halves_without_walks(method.hierarchy, method.subgoals)
        hierarchy = dataclasses.replace(method.hierarchy, halves=halves)
        return hierarchy_arrays(hierarchy, subgoal_at[subgoal_at != NO_NODE])
    if isinstance(method, LandmarkMethod):
        return landmark_arrays(method.landmarks)
    return {}


def restore_index(board: Board, index: Index, stored: StoredArrays) -> None:
    method: Method | None = None
    if has_hierarchy(stored):
        method = _subgoal_hierarchy(board, stored)
    elif has_landmarks(stored):
        method = _landmarks(board, stored)
    else:
        require(board.is_plain and board.moves == 8, "jump points do not suit this grid")
        index.jump_table.complete(NO_LIMITS)
    index.set_prepared(method, find_components(board))


def _subgoal_hierarchy(board: Board, stored: StoredArrays) -> HierarchyMethod:
    require(board.is_plain, "subgoals do not suit this grid")
    subgoals = SubgoalGraph.of(board)
    order = read_order(stored, len(subgoals.packed_cells))
    subgoals.renumber(order, ranks_of(order))
    hierarchy = read_hierarchy(stored, Segments(subgoals), len(order), np.int64, is_symmetric=True)
    store_walks(hierarchy, subgoals)
    return HierarchyMethod(subgoals, hierarchy)


def _landmarks(board: Board, stored: StoredArrays) -> LandmarkMethod:
    terrain = board.exact.replace(lengths=board.quick.lengths, unit_costs=board.quick.unit_costs)
    landmarks = read_landmarks(stored, GridSteps(terrain), board.costs.size)
    if board.links:
        links = board.links.for_kernels(board.costs.shape, backwards=False)
        tails, heads = terrain.node_of(links.tails), terrain.node_of(links.heads)
        is_usable = is_open(terrain.costs[tails]) & is_open(terrain.costs[heads])
        check_arcs(landmarks, tails[is_usable], heads[is_usable], links.costs[is_usable])
    return LandmarkMethod(landmarks, board)


@record
class Segments:
    """`OriginalArcs` of the subgoal graph. An arc may be unpacked from either end."""

    subgoals: SubgoalGraph

    @inline
    def cost(self, tail: int, head: int) -> Any:
        subgoals = self.subgoals
        begin, end = subgoals.packed_cells[tail], subgoals.packed_cells[head]
        steps, diagonals = segment_steps(begin, end, True)
        is_straight = diagonals == 0 or (diagonals == steps and subgoals.has_diagonals)
        if subgoals.is_segment_open(begin, end) and (
            is_straight or subgoals.is_segment_open(end, begin)
        ):
            return segment_length(begin, end, subgoals.has_diagonals)
        return NO_COST


@record
class GridSteps:
    """`MapArcs`: the steps between neighbouring cells, at the costs that landmarks measure."""

    terrain: Terrain

    @inline
    def all_satisfy(self, check: TriangleCheck, node: int) -> bool:
        terrain, node, holds = self.terrain, unsigned(node), True
        exits = terrain.exits[node]
        while exits:
            move = unsigned(lowest_bit(exits))
            exits &= exits - 1
            cost = terrain.lengths[move] if terrain.unit_costs else terrain.step_cost(node, move)
            holds &= check.holds(node, terrain.neighbour(node, move), cost)
        return holds
