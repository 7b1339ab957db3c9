"""A contraction hierarchy over the subgoal graph (Uras and Koenig, 2018).

The hierarchy and its query are in `graph/ch`. This file joins a query's two cells to the subgoal
graph, and `walks` turns the path that is found back into cells.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, record
from wayout.graph.adjacency import NO_NODE
from wayout.graph.ch.contraction import contract
from wayout.graph.ch.hierarchy import (
    CORE_ENTRY_BYTES,
    LARGEST_CORE,
    Hierarchy,
    fill_core_table,
    pack_hierarchy,
    ranks_of,
)
from wayout.graph.ch.query import CHQuery, UpwardSearch
from wayout.graph.ch.unpacking import Unpacker
from wayout.grid.board import Board
from wayout.grid.index.subgoals import SubgoalGraph, SubgoalHeuristic, segment_length, steps_in
from wayout.grid.index.walks import CellWriter, store_walks
from wayout.grid.search.method import Method
from wayout.grid.search.path_buffer import new_path_buffer
from wayout.grid.search.segments import true_length, write_cell
from wayout.grid.search.workspace import Workspace
from wayout.search.kernels.best_first import NO_TRACE
from wayout.search.kernels.paths import find_path
from wayout.search.kernels.progress import EXHAUSTED, FOUND, NOT_STARTED, Progress

# The core's table gets what is left of `BYTES_PER_CELL` after the arcs, within these bounds.
BYTES_PER_CELL = 64
ARC_BYTES = 22
LEAST_TABLE_BYTES_PER_CELL, MOST_TABLE_BYTES_PER_CELL = 5, 40

# Past either of these, the subgoal graph is too dense for a hierarchy to pay.
ARCS_PER_CELL = 3.25
WORK_PER_CELL = 8000
FEWEST_CELLS = 1 << 14  # A smaller grid is allowed as much as one of this size.
MOST_ARCS = 1 << 29

TRIAL_WORK_PER_CELL = 150  # What is spent on a hierarchy that is not likely to beat its rival.


@record
class HierarchySearch:
    """A `PathSearch`. A query is never long, so it is done in one slice."""

    subgoals: SubgoalGraph
    query: CHQuery
    unpacker: Unpacker
    writer: CellWriter
    neighbours: NDArray[np.int32]
    common_cost: float
    progress: Progress
    start_cell: int = 0

    def make_room(self) -> bool:
        raise AssertionError("a query's arrays have room for every node")

    @inline
    def start(self, start: int, goal: int) -> None:
        self.progress.restart()
        self.start_cell, self.progress.state = start, goal

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        query, progress = self.query, self.progress
        start, goal = self.start_cell, progress.state
        if allowance == 0:
            return
        if self.subgoals.is_segment_open(start, goal):
            query.cost = segment_length(start, goal, self.subgoals.has_diagonals)
            query.forward_top = NO_NODE
            progress.outcome, progress.expanded, progress.peak_frontier = FOUND, 1, 1
            return
        self.connect(query.forward, start, goal)
        self.connect(query.backward, goal, start)
        query.run()
        progress.outcome = EXHAUSTED if query.forward_top == NO_NODE else FOUND
        progress.expanded = query.forward.reached_count + query.backward.reached_count
        progress.peak_frontier = max(query.forward.peak_frontier, query.backward.peak_frontier)

    @inline
    def connect(self, search: UpwardSearch, end: int, other_end: int) -> None:
        """Begin an upward search at each subgoal that is next to one end of the query."""
        subgoals, neighbours, count = self.subgoals, self.neighbours, 1
        search.clear()
        search.heuristic.target = other_end
        neighbours[0] = subgoals.subgoal_at[subgoals.node_of(end)]
        if neighbours[0] == NO_NODE:
            count = subgoals.list_neighbours(subgoals.node_of(end), neighbours)
        for position in range(count):
            subgoal = neighbours[position]
            length = segment_length(end, subgoals.packed_cells[subgoal], subgoals.has_diagonals)
            search.relax(subgoal, length, NO_NODE)

    @inline
    def path_length(self, end: int) -> int:
        return steps_in(self.query.cost)[0] + 1

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        if is_wanted:
            write_cell(path, 0, self.start_cell)
            self.writer.packed_cell, self.writer.position = self.start_cell, 0
            if self.query.forward_top != NO_NODE:
                self.unpacker.unpack(self.query, self.writer, path)
            self.writer.go_to(path, end)
        steps, diagonals = steps_in(self.query.cost)
        return self.common_cost * true_length(steps, diagonals)


class HierarchyMethod(Method):
    name = "hierarchy"
    skips_cells = True
    most_goals = 64  # It runs a query for each.

    def __init__(self, subgoals: SubgoalGraph, hierarchy: Hierarchy) -> None:
        self.subgoals, self.hierarchy = subgoals, hierarchy

    def new_search(self, workspace: Workspace, goals: Sequence[int], heuristic: str) -> Any:
        subgoals, hierarchy = self.subgoals, self.hierarchy
        return HierarchySearch(
            subgoals,
            CHQuery.over(hierarchy, SubgoalHeuristic(subgoals), SubgoalHeuristic(subgoals)),
            Unpacker.over(hierarchy),
            CellWriter.on(subgoals),
            subgoals.new_neighbour_buffer(),
            workspace.board.unit,
            Progress(),
        )

    def search_for(
        self, workspace: Workspace, start: int, goals: Sequence[int], heuristic: str | None
    ) -> tuple[Any, int]:
        """A query has one goal, so of several, the cost to each is found first."""
        search = self.reusable_search(workspace)

        def cost_to(goal: int) -> Any:
            search.progress.outcome = NOT_STARTED
            find_path(search, start, goal, 1, NO_TRACE, new_path_buffer(0))
            return search.query.cost

        return search, goals[0] if len(goals) == 1 else min(goals, key=cost_to)


def build_hierarchy(board: Board, to_beat: float = math.inf) -> HierarchyMethod | None:
    """The hierarchy of a plain board, or None if its subgoal graph is too dense.

    `to_beat` is the work of another method's query. If the hierarchy's is likely to be more, it is
    built only if that is quick, so that no long build is thrown away.
    """
    cells = max(board.costs.size, FEWEST_CELLS)
    most_arcs = min(int(ARCS_PER_CELL * cells), MOST_ARCS)
    subgoals = SubgoalGraph.of(board)
    graph = subgoals.arcs(most_arcs)
    if graph is None:
        return None
    bytes_left = BYTES_PER_CELL - ARC_BYTES * graph.used / board.costs.size
    per_cell = min(max(bytes_left, LEAST_TABLE_BYTES_PER_CELL), MOST_TABLE_BYTES_PER_CELL)
    entries = int(per_cell * board.costs.size) // CORE_ENTRY_BYTES
    core_size = min(graph.node_count, math.isqrt(entries), LARGEST_CORE)
    heuristic = SubgoalHeuristic(subgoals)
    is_promising = _likely_query_work(graph.node_count, graph.used) <= to_beat
    most_work = cells * (WORK_PER_CELL if is_promising else TRIAL_WORK_PER_CELL)
    order = contract(graph, heuristic, core_size, most_work, 3 * most_arcs)
    if order is None:
        return None
    hierarchy = pack_hierarchy(graph, order, core_size)
    del graph
    subgoals.renumber(order, ranks_of(order))
    store_walks(hierarchy, subgoals)
    fill_core_table(hierarchy)
    return HierarchyMethod(subgoals, hierarchy)


def _likely_query_work(nodes: int, arcs: int) -> float:
    """About how many arcs cross a straight cut of the map, not counting those of mere corridors.

    Among scattered obstacles a query reaches 0.7 to 1.8 times this many nodes. Where walls divide
    the map it reaches about a fifth as many, and then the hierarchy is also quick to build.
    """
    return (arcs - 2 * nodes) / math.sqrt(max(nodes, 1))
