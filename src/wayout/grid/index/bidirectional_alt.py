"""Bidirectional A* with the landmarks' bounds (Goldberg and Harrelson, 2005).

It is the algorithm of `search/kernels/bidirectional.py` in a loop of its own. Landmarks keep a
search so narrow that it pushes up to three cells for each that it expands, and reads a cache line
for each. So the two sides take strict turns, and while one expands a cell, the memory for the
other's next cell is on its way.

A side's priority for a cell is its cost, plus half of (the bound from it to the side's far end,
less the bound between it and the side's own end). Rounded bounds can be inconsistent by one unit of
the table, so cells are reopened, and the proof that a path is the cheapest allows for that unit.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, lowest_bit, max_difference, prefetch, record, unlikely, unsigned
from wayout.graph.landmarks import LANDMARK_COUNT, Landmarks
from wayout.grid.board import Board
from wayout.grid.search.bidirectional import MOST_CELLS, WIDEST_RANGE
from wayout.grid.search.expander import GridExpander
from wayout.grid.search.workspace import Workspace
from wayout.grid.terrain import WholeTerrain
from wayout.search.kernels.growth import doubled
from wayout.search.kernels.nodes import START, NodeStore
from wayout.search.kernels.progress import EXHAUSTED, FOUND, NEEDS_ROOM, RUNNING, Progress

BUCKETS_PER_UNIT = 2  # In wider buckets, cells of nearly equal cost are reopened again and again.
MOST_BUCKETS = 1 << 14
FIRST_ENTRIES = 1 << 12
MOST_MOVES = 8
END = 0  # No entry is in slot 0, so it can end a list.

# A cell is reached again only by a path that is cheaper by more than the rounding of a sum.
CLEARLY = 1 + 1e-14


class Ring(NamedTuple):
    size: int  # A power of two.
    buckets_per_cost: float


@record
class Side:
    """The cells that one side has reached, and its ring of buckets. Each bucket is a linked list.

    The first `MOST_BUCKETS` slots are the lists' heads. The rest hold one entry each and are not
    reused, so they also say which costs `clear` must set back to infinity.
    """

    nodes: NodeStore  # Its stamps are not used.
    entries: NDArray[np.uint32]
    next_slot: NDArray[np.uint32]
    last_slot: NDArray[np.uint32]  # For each bucket. It is the head, if the bucket is empty.
    used: int = MOST_BUCKETS
    mask: int = MOST_BUCKETS - 1  # The ring's size, less one.
    current: int = 0  # The number of the bucket that is being emptied,
    cursor: int = 0  # and the slot that was last taken from it.
    waiting: int = 0

    @classmethod
    def empty(cls, size: int) -> "Side":
        nodes = NodeStore(np.zeros(size, np.uint16), np.full(size, math.inf), 0)
        entries, next_slot = np.zeros((2, MOST_BUCKETS + FIRST_ENTRIES), np.uint32)
        return cls(nodes, entries, next_slot, np.zeros(MOST_BUCKETS, np.uint32))

    @inline
    def has_room(self) -> bool:
        return self.used + MOST_MOVES <= len(self.entries)

    @inline
    def clear(self, mask: int, first_bucket: int) -> None:
        for slot in range(MOST_BUCKETS, self.used):
            self.nodes.costs[unsigned(self.entries[unsigned(slot)])] = math.inf
        for bucket in range(mask + 1):
            self.next_slot[bucket], self.last_slot[bucket] = END, bucket
        self.used, self.waiting, self.mask = MOST_BUCKETS, 0, mask
        self.current, self.cursor = first_bucket, first_bucket & mask

    @inline
    def push(self, node: int, bucket_number: int, newest_first: bool) -> None:
        slot, bucket = unsigned(self.used), unsigned(max(bucket_number, self.current) & self.mask)
        self.entries[slot] = node
        self.used, self.waiting = slot + 1, self.waiting + 1
        if newest_first:
            before = unsigned(self.cursor if bucket_number <= self.current else bucket)
            self.next_slot[slot], self.next_slot[before] = self.next_slot[before], slot
        else:
            self.next_slot[slot] = END
            self.next_slot[unsigned(self.last_slot[bucket])], self.last_slot[bucket] = slot, slot

    @inline
    def pop(self) -> bool:
        """Move the cursor to the next entry that is not stale. Return False if there is none."""
        while self.waiting > 0:
            slot = self.next_slot[unsigned(self.cursor)]
            if slot == END:
                bucket = unsigned(self.current & self.mask)
                self.next_slot[bucket], self.last_slot[bucket] = END, bucket
                while slot == END:
                    self.current += 1
                    slot = self.next_slot[unsigned(self.current & self.mask)]
            self.cursor, self.waiting = slot, self.waiting - 1
            if not self.nodes.is_closed(self.node()):
                return True
        return False

    @inline
    def node(self) -> int:
        return unsigned(self.entries[unsigned(self.cursor)])


@record
class StepCosts:
    """The costs of the steps out of one cell.

    The grid's costs are in whichever of the three arrays is not empty. One test of their type for
    all of a cell's neighbours is quicker than a `MixedArray`'s test for each.
    """

    bytes: NDArray[np.uint8]
    singles: NDArray[np.float32]
    doubles: NDArray[np.float64]
    by_move: NDArray[np.float64]

    @classmethod
    def of(cls, costs: NDArray[Any]) -> "StepCosts":
        arrays: list[Any] = [
            costs if costs.dtype == kind else np.zeros(0, kind)
            for kind in (np.uint8, np.float32, np.float64)
        ]
        return cls(arrays[0], arrays[1], arrays[2], np.zeros(MOST_MOVES))

    @inline
    def improving_moves(self, terrain: Any, labels: Any, node: int, backwards: bool) -> int:
        """Fill in `by_move`, and give the moves that lead to a cell more cheaply than before."""
        if terrain.unit_costs or (backwards and not terrain.mean_costs):
            rate = 1.0 if terrain.unit_costs else terrain.costs[node]
            return self.compare(terrain, labels, node, rate, 0.0, self.bytes)
        share = 0.5 if terrain.mean_costs else 1.0
        rate = (1 - share) * terrain.costs[node]
        if len(self.bytes):
            return self.compare(terrain, labels, node, rate, share, self.bytes)
        if len(self.doubles):
            return self.compare(terrain, labels, node, rate, share, self.doubles)
        return self.compare(terrain, labels, node, rate, share, self.singles)

    @inline
    def compare(
        self, terrain: Any, labels: Any, node: int, rate: float, share: float, costs: Any
    ) -> int:
        """A step pays `rate`, and `share` of the neighbour's cost. There are no branches."""
        steps, cost, moves = terrain.unrolled_steps, labels[node] * CLEARLY, 0
        for move in range(len(steps)):
            neighbour = unsigned(node + steps[move])
            step = terrain.lengths[move] * (rate + share * costs[neighbour] if share else rate)
            self.by_move[move] = step
            moves |= int(cost + step < labels[neighbour]) << move
        return moves & int(terrain.exits[node])


@record
class BidirectionalALT:
    """A `PathSearch`. Between rounds, each side's cursor is at the cell that it expands next."""

    expander: GridExpander
    steps: StepCosts
    distances: NDArray[np.uint16]
    unit: float
    rounding: int  # By how many units a bound can be too high.
    newest_first: bool  # Only where all of a bucket's entries tie exactly.
    mask: int
    buckets_per_cost: float
    forward: Side
    backward: Side
    progress: Progress
    start_node: int = 0
    goal_node: int = 0
    least_cost: float = math.inf  # Of the paths found so far,
    meeting: int = 0  # and the node where its halves meet.

    @classmethod
    def over(cls, workspace: Workspace, landmarks: Landmarks, ring: Ring) -> "BidirectionalALT":
        board = workspace.board
        return cls(
            GridExpander(board.quick.as_real(), board.exact.lengths),
            StepCosts.of(board.quick.costs),
            landmarks.distances,
            float(landmarks.unit),
            int(not landmarks.is_exact),
            _has_exact_ties(board, landmarks),
            ring.size - 1,
            ring.buckets_per_cost,
            workspace.frontier(Side, board.costs.size, side=False),
            workspace.frontier(Side, board.costs.size, side=True),
            Progress(),
        )

    def make_room(self) -> bool:
        for side in (self.forward, self.backward):
            if not side.has_room():
                side.entries, side.next_slot = doubled(side.entries), doubled(side.next_slot)
        return True

    @inline
    def rise(self, tail: int, head: int) -> int:
        """The landmarks' bound on the cost from one node to another, in their unit."""
        rows = self.distances
        return max_difference(rows, LANDMARK_COUNT * head, rows, LANDMARK_COUNT * tail)

    @inline
    def bound(self, tail: int, head: int) -> float:
        return (self.rise(tail, head) - self.rounding) * self.unit

    @inline
    def bucket_of(self, node: int, cost: float, backwards: bool) -> int:
        lead = self.rise(node, self.goal_node) - self.rise(self.start_node, node)
        return int((cost + (-0.5 if backwards else 0.5) * self.unit * lead) * self.buckets_per_cost)

    @inline
    def start(self, start: int, goal: int) -> None:
        self.start_node, self.goal_node = self.expander.node_of(start), self.expander.node_of(goal)
        self.begin(self.forward, self.start_node, False)
        self.begin(self.backward, self.goal_node, True)
        self.progress.restart()
        self.progress.state, self.least_cost = goal, math.inf

    @inline
    def begin(self, side: Side, node: int, backwards: bool) -> None:
        bucket = self.bucket_of(node, 0.0, backwards)
        side.clear(self.mask, bucket)
        side.nodes.open(node, 0.0, node, START)
        side.push(node, bucket, self.newest_first)
        side.pop()

    @inline
    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        forward, backward, progress = self.forward, self.backward, self.progress
        slack = self.rounding * self.unit
        last, progress.outcome = progress.expanded + allowance, RUNNING
        while progress.expanded < last:
            if not (forward.has_room() and backward.has_room()):
                progress.outcome = NEEDS_ROOM
                return
            progress.expanded += 2
            entries = forward.waiting + backward.waiting + 2
            progress.peak_frontier = max(progress.peak_frontier, entries)
            if not (
                self.expand(forward, backward, False)
                and self.expand(backward, forward, True)
                and forward.current + backward.current
                < (self.least_cost + slack) * self.buckets_per_cost
            ):
                progress.outcome = EXHAUSTED if self.least_cost == math.inf else FOUND
                break
        if progress.outcome == FOUND:
            self.join_halves()

    @inline
    def expand(self, side: Side, other: Side, backwards: bool) -> bool:
        """Expand the side's next cell. Return whether it has another."""
        terrain, nodes, node = self.expander.terrain, side.nodes, side.node()
        cost = nodes.costs[node]
        nodes.close(node)
        if unlikely(cost + other.nodes.costs[node] < self.least_cost):
            self.least_cost, self.meeting = cost + other.nodes.costs[node], node
        # Once a path is known, a cell is not expanded unless it could be on a cheaper one.
        tail, head = (self.start_node, node) if backwards else (node, self.goal_node)
        if self.least_cost == math.inf or cost + self.bound(tail, head) < self.least_cost:
            moves = self.steps.improving_moves(terrain, nodes.costs, node, backwards)
            while moves:
                move = unsigned(lowest_bit(moves))
                moves &= moves - 1
                neighbour, total = terrain.neighbour(node, move), cost + self.steps.by_move[move]
                nodes.open(neighbour, total, node, move)
                side.push(neighbour, self.bucket_of(neighbour, total, backwards), self.newest_first)
        if not side.pop():
            return False
        self.prefetch_around(side, other, side.node())
        return True

    @inline
    def prefetch_around(self, side: Side, other: Side, node: int) -> None:
        terrain = self.expander.terrain
        for move in range(len(terrain.unrolled_steps)):
            prefetch(self.distances, LANDMARK_COUNT * (node + terrain.unrolled_steps[move]))
        prefetch(other.nodes.costs, node)
        prefetch(terrain.exits, node)
        for neighbour in (node - terrain.stride, node + terrain.stride):
            prefetch(side.nodes.costs, neighbour)
            prefetch(terrain.costs, neighbour)

    @inline
    def join_halves(self) -> None:
        """Copy the backward half's moves into the forward side, which can then retrace the path."""
        node, backward = unsigned(self.meeting), self.backward.nodes
        while backward.move_into(node) != START:
            move = backward.move_into(node) ^ 1
            node = self.expander.terrain.neighbour(node, move)
            self.forward.nodes.marks[node] = move

    @inline
    def path_length(self, end: int) -> Any:
        return self.expander.path_length(self.forward.nodes, end)

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> Any:
        return self.expander.write_path(self.forward.nodes, end, path, is_wanted)


def ring_for(board: Board, landmarks: Landmarks) -> Ring | None:
    """The buckets for a board, unless it has links, too many cells or too wide a range of costs."""
    least, most = (1.0, 1.0) if board.is_uniform else board.step_range[:2]
    if board.links or board.costs.size > MOST_CELLS:
        return None
    if not (least > 1e-290 and most < 1e290 and most <= WIDEST_RANGE * least):
        return None
    # A step, even a diagonal one, raises a priority by its cost and by at most that of a step back.
    largest_rise = 3 * most + 2 * landmarks.unit
    if _has_exact_ties(board, landmarks):
        width = 0.5
    else:
        width = min(landmarks.unit, least) / BUCKETS_PER_UNIT
        width = max(width, largest_rise / (MOST_BUCKETS - 2))
        if width > least:
            return None
    return Ring(min(1 << int(largest_rise / width + 1).bit_length(), MOST_BUCKETS), 1 / width)


def _has_exact_ties(board: Board, landmarks: Landmarks) -> bool:
    return type(board.quick) is WholeTerrain and landmarks.is_exact
