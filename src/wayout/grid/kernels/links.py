"""Portals and stairs as a kernel sees them, and an estimate that allows for them."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, unsigned
from wayout.grid.kernels.goals import Goals, with_usual_answers
from wayout.grid.kernels.terrain import Terrain


class Links(NamedTuple):
    """Moves from a *tail* to a *head*, numbered in the order of their tails."""

    tail_bits: NDArray[Any]  # A bit for each cell, so that most need no look at `tails`.
    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any]
    most_from_a_cell: int
    wall: float
    taken: NDArray[Any]  # One search's own: for each cell that it entered by a link, which one.

    @inline
    def widest(self) -> int:
        return self.most_from_a_cell

    @inline
    def out_of(self, cell: int, spot: int) -> tuple[int, int]:
        """The first link from a cell, and one past the last."""
        if not self.tail_bits[cell >> 3] >> (cell & 7) & 1:
            return 0, 0
        return self.first_from(spot), self.first_from(spot + 1)

    @inline
    def first_from(self, spot: int) -> int:
        low, high = 0, len(self.tails)
        while low < high:
            middle = (low + high) >> 1
            if self.tails[middle] < spot:
                low = middle + 1
            else:
                high = middle
        return low

    @inline
    def follow(self, link: int, terrain: Terrain) -> tuple[int, float]:
        """Where a link leads and what it costs, which is infinity if a wall stands there now."""
        head = self.heads[link]
        is_open = terrain.costs[terrain.cell_at(head)] < self.wall
        return head, self.costs[link] if is_open else math.inf

    @inline
    def take(self, link: int, cell: int) -> None:
        self.taken[cell] = link

    @inline
    def way_into(self, cell: int) -> tuple[int, float]:
        """The tail and the cost of the link by which the search entered a cell."""
        link = unsigned(self.taken[cell])
        return self.tails[link], self.costs[link]


class NoLinks(NamedTuple):
    """What most grids have. The compiler sees through it, and leaves out all that follows links."""

    none: int = 0

    @inline
    def widest(self) -> int:
        return 0

    @inline
    def out_of(self, cell: int, spot: int) -> tuple[int, int]:
        return 0, 0

    @inline
    def follow(self, link: int, terrain: Terrain) -> tuple[int, float]:
        return 0, math.inf

    @inline
    def take(self, link: int, cell: int) -> None:
        pass

    @inline
    def way_into(self, cell: int) -> tuple[int, float]:
        return 0, 0.0


NO_LINKS = NoLinks()


class Hubs(NamedTuple):
    """The links in a few groups, each with a box round its tails."""

    boxes: NDArray[Any]
    hub_of: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any]


@with_usual_answers
class ViaHubs(NamedTuple):
    """Goals whose estimate is the least of going straight there and of going by way of each hub.

    No link's tail gets an estimate above the link's cost plus its head's, so it is consistent.
    """

    goals: Goals
    hubs: Hubs
    onward: NDArray[Any]  # For each hub, a lower bound on the way on by one of its links.

    @inline
    def moved_to(self, goal: NDArray[Any]) -> "ViaHubs":
        moved = ViaHubs(self.goals.moved_to(goal), self.hubs, self.onward)
        bound_the_hubs(moved)
        return moved

    @inline
    def includes(self, spot: int) -> Any:
        return self.goals.includes(spot)

    @inline
    def estimate(self, spot: int) -> Any:
        goals, boxes = self.goals, self.hubs.boxes
        least = goals.estimate(spot)
        for hub in range(len(self.onward)):
            if self.onward[hub] < least:
                box = boxes[hub, 0], boxes[hub, 1], boxes[hub, 2], boxes[hub, 3]
                least = min(least, goals.scale * goals.distance(spot, box) + self.onward[hub])
        return least


@kernel
def bound_the_hubs(via: ViaHubs) -> None:
    """Fill `via.onward` by Bellman and Ford's method. It takes at most a round for each hub."""
    hubs, onward = via.hubs, via.onward
    for hub in range(len(onward)):
        onward[hub] = math.inf
    has_fallen = True
    while has_fallen:
        has_fallen = False
        for link in range(len(hubs.heads)):
            bound = hubs.costs[link] + via.estimate(hubs.heads[link])
            if bound < onward[hubs.hub_of[link]]:
                onward[hubs.hub_of[link]], has_fallen = bound, True
