"""Searching the hierarchy: climb from both ends, meet or cross the core, and unpack the way."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import inline, unsigned
from wayout.grid.index.contraction import FAR
from wayout.grid.index.hierarchy import LEG, Hierarchy
from wayout.grid.index.subgoals import NONE, leg_length, steps_in
from wayout.grid.kernels.expansion import AT_GOAL, EXHAUSTED, Progress
from wayout.grid.kernels.legs import draw_cell, draw_leg, true_length
from wayout.grid.kernels.terrain import spot_at
from wayout.search.frontiers import Heap

FEW_PAIRS = 100  # Of entrances to the core. So few are sooner tried than thinned out.

# Slots of a climb's `counts`.
REACHED = 0
AT_CORE = 1

# Slots of a climber's `found`: the path's length and ends, and the top of each climb on it.
LENGTH, START, GOAL, TOP_FROM_START, TOP_FROM_GOAL = range(5)


class Climb(NamedTuple):
    """What the search up from one end has reached."""

    length_to: NDArray[Any]
    came_from: NDArray[Any]
    reached: NDArray[Any]
    entrances: NDArray[Any]  # Those of the reached nodes that are in the core.
    counts: NDArray[Any]

    @classmethod
    def over(cls, nodes: int) -> "Climb":
        lists = (np.empty(nodes, np.int32) for _ in range(3))
        return cls(np.full(nodes, FAR), *lists, np.zeros(2, np.int64))  # type: ignore[call-arg]

    @inline
    def forget(self) -> None:
        for place in range(self.counts[REACHED]):
            self.length_to[unsigned(self.reached[place])] = FAR
        self.counts[REACHED] = self.counts[AT_CORE] = 0


class Climber(NamedTuple):
    """The finder for a hierarchy. Some shortest path goes up and then down, so both ends climb."""

    hierarchy: Hierarchy
    common_cost: float
    from_start: Climb
    from_goal: Climb
    frontier: Heap
    way: NDArray[Any]
    stack: NDArray[Any]
    found: NDArray[Any]

    @classmethod
    def over(cls, hierarchy: Hierarchy, common_cost: float) -> "Climber":
        nodes = len(hierarchy.sights.spots)
        return cls(
            hierarchy,
            common_cost,
            Climb.over(nodes),
            Climb.over(nodes),
            Heap.empty(room=nodes),
            np.empty(nodes + hierarchy.sights.most_seen, np.int32),
            np.empty(nodes, np.int32),
            np.zeros(5, np.int64),
        )

    @inline
    def aimed_at(self, goal: NDArray[Any], searches: int) -> "Climber":
        self.found[GOAL] = goal[0]
        return self

    @inline
    def advance(self, progress: Progress, allowance: int, trace: NDArray[Any]) -> Progress:
        """The whole search, which is never long."""
        found, sights = self.found, self.hierarchy.sights
        start, goal = progress[1], found[GOAL]
        if allowance == 0:
            return progress
        found[START], found[TOP_FROM_START] = start, NONE
        if sights.is_one_leg(start, goal):
            found[LENGTH] = leg_length(start, goal, sights.has_diagonals)
            return AT_GOAL, goal, 1, 0, 1
        peak = 0
        for climb, spot in ((self.from_start, start), (self.from_goal, goal)):
            peak = max(peak, self.ascend(climb, spot))
        self.meet()
        expanded = self.from_start.counts[REACHED] + self.from_goal.counts[REACHED]
        return AT_GOAL if found[LENGTH] < FAR else EXHAUSTED, goal, expanded, 0, peak

    @inline
    def ascend(self, climb: Climb, spot: int) -> int:
        """Reach all that lies above `spot`, as far as the core. Return the largest frontier.

        Arcs lead only to higher numbers, so in that order each node is final when it comes up.
        """
        sights, graph, frontier = self.hierarchy.sights, self.hierarchy, self.frontier
        climb.forget()
        frontier.clear(-1.0)
        seen, count = self.way, 1
        seen[0] = sights.node_at[sights.cell_at(spot)]
        if seen[0] == NONE:
            count = sights.look_round(sights.cell_at(spot), seen)
        waiting = 0
        for place in range(count):
            node = seen[place]
            waiting += self.offer(
                climb, node, leg_length(spot, sights.spots[node], sights.has_diagonals), NONE
            )
        peak = waiting
        while waiting > 0:
            node = unsigned(frontier.pop())
            waiting -= 1
            if not self.is_stalled(climb, node):
                for arc in graph.arcs(node):
                    length = climb.length_to[node] + graph.length[unsigned(arc)]
                    waiting += self.offer(climb, graph.to[unsigned(arc)], length, node)
                peak = max(peak, waiting)
        return peak

    @inline
    def good_crossing(self) -> int:
        """The length of a way across the core, found by choosing the best for each side in turn."""
        node, least = self.from_goal.entrances[0], FAR
        for climb, other in (
            (self.from_start, self.from_goal),
            (self.from_goal, self.from_start),
            (self.from_start, self.from_goal),
        ):
            fixed = node
            node, least = climb.entrances[0], FAR
            for place in range(climb.counts[AT_CORE]):
                entrance = unsigned(climb.entrances[place])
                length = climb.length_to[entrance] + self.hierarchy.across(fixed, entrance)
                if length + other.length_to[fixed] < least:
                    node, least = entrance, length + other.length_to[fixed]
        return least

    @inline
    def drop_entrances_astray(self, climb: Climb, far_end: int, bound: int) -> None:
        """An entrance is astray if even over open ground the way through it is past the bound."""
        sights, kept = self.hierarchy.sights, 0
        for place in range(climb.counts[AT_CORE]):
            climb.entrances[unsigned(kept)] = entrance = unsigned(climb.entrances[place])
            onward = leg_length(sights.spots[entrance], far_end, sights.has_diagonals)
            kept += climb.length_to[entrance] + onward <= bound
        climb.counts[AT_CORE] = kept

    @inline
    def drop_needless_entrances(self, climb: Climb) -> None:
        """An entrance is needless if it is as near by way of another."""
        entrances, length_to, count = climb.entrances, climb.length_to, climb.counts[AT_CORE]
        kept = 0
        while kept < count:
            nearest = kept
            for place in range(kept + 1, count):
                if length_to[unsigned(entrances[place])] < length_to[unsigned(entrances[nearest])]:
                    nearest = place
            keeper = unsigned(entrances[nearest])
            entrances[nearest], entrances[kept] = entrances[kept], keeper
            kept += 1
            left = kept
            for place in range(kept, count):
                entrances[unsigned(left)] = other = unsigned(entrances[place])
                left += length_to[keeper] + self.hierarchy.across(keeper, other) > length_to[other]
            count = left
        climb.counts[AT_CORE] = count

    @inline
    def is_stalled(self, climb: Climb, node: int) -> bool:
        """Whether a way down from a higher node is as short. Then no path need climb here."""
        graph, least = self.hierarchy, FAR
        for arc in graph.arcs(node):
            higher = unsigned(graph.to[unsigned(arc)])
            least = min(least, climb.length_to[higher] + graph.length[unsigned(arc)])
        return bool(least <= climb.length_to[node])

    @inline
    def offer(self, climb: Climb, node: int, length: int, came_from: int) -> int:
        """Note a way to `node` if it is the shortest yet. Return 1 if it joins the frontier."""
        node = unsigned(node)
        before = climb.length_to[node]
        if length >= before:
            return 0
        if before == FAR:
            climb.reached[unsigned(climb.counts[REACHED])] = node
            climb.counts[REACHED] += 1
        climb.length_to[node], climb.came_from[node] = length, came_from
        if before != FAR:
            return 0
        if node < self.hierarchy.first_core:
            self.frontier.push(node, float(node))
            return 1
        climb.entrances[unsigned(climb.counts[AT_CORE])] = node
        climb.counts[AT_CORE] += 1
        return 0

    @inline
    def meet(self) -> None:
        """Find the best pair of tops: one node that both climbs reached, or two of the core."""
        up, down = self.from_start, self.from_goal
        best, top_up, top_down = FAR, NONE, NONE
        for place in range(down.counts[REACHED]):
            node = unsigned(down.reached[place])
            if up.length_to[node] + down.length_to[node] < best:
                best, top_up, top_down = up.length_to[node] + down.length_to[node], node, node
        if up.counts[AT_CORE] * down.counts[AT_CORE] > FEW_PAIRS:
            bound = min(best, self.good_crossing())
            for climb, far_end in ((up, self.found[GOAL]), (down, self.found[START])):
                self.drop_entrances_astray(climb, far_end, bound)
                self.drop_needless_entrances(climb)
        for place in range(up.counts[AT_CORE]):
            entrance = unsigned(up.entrances[place])
            for other in range(down.counts[AT_CORE]):
                way_out = unsigned(down.entrances[other])
                length = up.length_to[entrance] + down.length_to[way_out]
                length += self.hierarchy.across(entrance, way_out)
                if length < best:
                    best, top_up, top_down = length, entrance, way_out
        self.found[LENGTH] = best
        self.found[TOP_FROM_START], self.found[TOP_FROM_GOAL] = top_up, top_down

    @inline
    def count_cells(self, end: int) -> int:
        return steps_in(self.found[LENGTH])[0] + 1

    @inline
    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        if is_wanted:
            self.unpack(path)
        steps, diagonals = steps_in(self.found[LENGTH])
        return self.common_cost * true_length(steps, diagonals)

    @inline
    def unpack(self, path: NDArray[Any]) -> None:
        """Draw the legs to the first node, from each to the next, and from the last."""
        hierarchy, way = self.hierarchy, self.way
        has_diagonals, spots = hierarchy.sights.has_diagonals, hierarchy.sights.spots
        spot, place = self.found[START], 0
        draw_cell(path, place, spot)
        count = self.list_the_way()
        if count > 0:
            place = draw_leg(path, place, spot, spots[way[count - 1]], has_diagonals)
            for at in range(count - 1, 0, -1):
                here, there = way[at], way[at - 1]
                arc = hierarchy.find(min(here, there), max(here, there))
                place = self.draw_arc(path, place, spots[here], arc if here < there else ~arc)
            spot = spots[way[0]]
        draw_leg(path, place, spot, self.found[GOAL], has_diagonals)

    @inline
    def draw_arc(self, path: NDArray[Any], place: int, spot: int, arc: int) -> int:
        """Split an arc until its parts are legs. One that is taken downwards is written `~arc`."""
        halves, stack, height = self.hierarchy.halves, self.stack, 0
        while True:
            is_down = arc < 0
            number = unsigned(~arc if is_down else arc)
            near, far = halves[number, 0], halves[number, 1]
            if near >= 0:  # Down to the node that it passes, and later up from there.
                arc, stack[unsigned(height)] = (~far, near) if is_down else (~near, far)
                height += 1
                continue
            leg = spot_at(near - LEG, far)
            end = spot - leg if is_down else spot + leg
            place = draw_leg(path, place, spot, end, self.hierarchy.sights.has_diagonals)
            if height == 0:
                return place
            spot, height = end, height - 1
            arc = stack[unsigned(height)]

    @inline
    def list_the_way(self) -> int:
        """Put the nodes that the search found in `way`, the last first. Return how many."""
        way, top, node = self.way, self.found[TOP_FROM_START], self.found[TOP_FROM_GOAL]
        if top == NONE:
            return 0
        count, below = 0, node
        while self.from_goal.came_from[below] != NONE:
            count, below = count + 1, self.from_goal.came_from[below]
        below = node
        for place in range(count - 1, -1, -1):
            way[place] = below = self.from_goal.came_from[below]
        while node != top:
            way[count] = node
            count, node = count + 1, self.hierarchy.before(top, node)
        while node != NONE:
            way[count] = node
            count, node = count + 1, self.from_start.came_from[node]
        return count
