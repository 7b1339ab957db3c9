"""A checker and a brute-force solver for many agents. They share no code with the planners."""

import heapq
import itertools

import wayout


def moves_from(space, place):
    return {place} | {onward for onward, _ in space.successors(place)}


def midpoint(space, a, b):
    """The same for two moves that swap or cross."""
    is_link = isinstance(space, wayout.Graph) or any({a, b} == {*link[:2]} for link in space.links)
    if is_link:
        return frozenset((a, b))
    layout = space.hex or space.staggered

    def point(cell):
        if not layout:
            return cell
        row, col = cell
        shift = ((row if layout.endswith("r") else col) + layout.startswith("even")) % 2
        return (row, 2 * col + shift) if layout.endswith("r") else (2 * row + shift, col)

    return tuple(x + y for x, y in zip(point(a), point(b), strict=True))


def is_free_of_collisions(space, before, after):
    middles = [midpoint(space, a, b) for a, b in zip(before, after, strict=True) if a != b]
    return len(set(after)) == len(after) and len(set(middles)) == len(middles)


def check_step(space, before, after):
    assert all(a == b or b in moves_from(space, a) for a, b in zip(before, after, strict=True))
    assert is_free_of_collisions(space, before, after)


def check_plan(space, pairs, plan):
    paths = [list(path) for path in plan.paths]
    assert [(path[0], path[-1]) for path in paths] == list(pairs)
    assert all(len(path) == 1 or path[-2] != path[-1] for path in paths)
    assert plan.cost == sum(len(path) - 1 for path in paths) >= plan.lower_bound
    assert plan.makespan == max(map(len, paths)) - 1
    times = [
        [path[min(time, len(path) - 1)] for path in paths] for time in range(plan.makespan + 1)
    ]
    for before, after in itertools.pairwise(times):
        check_step(space, before, after)


def least_cost(space, pairs):
    """Dijkstra's algorithm over every agent's place, and which have stopped for good."""
    starts, goals = zip(*pairs, strict=True)
    frontier, seen, serials = [(0, 0, starts, frozenset())], set(), itertools.count(1)
    while frontier:
        cost, _, places, stopped = heapq.heappop(frontier)
        if places == goals:
            return cost
        if (places, stopped) in seen:
            continue
        seen.add((places, stopped))
        for agent in range(len(goals)):
            if places[agent] == goals[agent]:
                heapq.heappush(frontier, (cost, next(serials), places, stopped | {agent}))
        choices = [[at] if i in stopped else moves_from(space, at) for i, at in enumerate(places)]
        for after in itertools.product(*choices):
            if (after, stopped) not in seen and is_free_of_collisions(space, places, after):
                entry = cost + len(goals) - len(stopped), next(serials), after, stopped
                heapq.heappush(frontier, entry)
    return None
