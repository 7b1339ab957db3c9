"""One small example of each kind of space, and each job that can be asked of one."""

import numpy as np

import wayout

COSTS = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [1, 1, 1, 1]])
EDGES = [(a, b, 1) for a in range(6) for b in range(6) if abs(a - b) in (1, 3)]


def ring(n):
    return [((n + 1) % 9, 1), ((n - 1) % 9, 1)]


def no_estimate(state):
    return 0


def grid(costs=COSTS, **options):
    return (
        wayout.Grid(costs, **options),
        (0,) * costs.ndim,
        tuple(np.subtract(costs.shape, 1).tolist()),
    )


# Each gives a space, a start and a goal.
SPACES = {
    "Square grid": lambda: grid(moves=8),
    "Hex grid": lambda: grid(hex="odd-r"),
    "3-D grid": lambda: grid(np.stack([COSTS, COSTS])),
    "Turn costs": lambda: grid(turn_cost=1),
    "Graph": lambda: (wayout.Graph(EDGES, positions={n: (n % 3, n // 3) for n in range(6)}), 0, 5),
    "Lock": lambda: (wayout.Lock(2, "0123"), "00", "21"),
    "Function": lambda: (ring, 0, 4),
    "Compiled": lambda: (wayout.compiled(ring), 0, 4),
}


def search(algorithm):
    def job(space, start, goal, folder):
        options = {"heuristic": no_estimate, "predecessors": ring} if callable(space) else {}
        return wayout.solve(space, start, goal, algorithm=algorithm, **options).cost

    return job


def prepared(space, start, goal, folder):
    space.prepare()
    return wayout.solve(space, start, goal).cost


def planned(space, start, goal, folder):
    (path,) = wayout.solve_together(space, [(start, goal)]).paths
    assert (path[0], path[-1]) == (start, goal)


def crowded(space, start, goal, folder):
    crowd = wayout.Crowd(space, [start], [goal])
    assert any(np.array_equal(crowd.step()[0], goal) for _ in range(9))


def pictured(space, start, goal, folder):
    result = wayout.solve(space, start, goal, observers=[wayout.PictureView(folder / "a.png")])
    assert (folder / "a.png").read_bytes().startswith(b"\x89PNG")
    return result.cost


def saved(space, start, goal, folder):
    wayout.save(space, folder / "a.wayout")
    load = wayout.load_graph if isinstance(space, wayout.Graph) else wayout.load
    return wayout.solve(load(folder / "a.wayout"), start, goal).cost


def warmed_up(space, start, goal, folder):
    wayout.warm_up(space)
    return wayout.solve(space, start, goal).cost


EXACT = ("auto", "dijkstra", "astar", "idastar", "bidirectional", "jps")
INEXACT = {f'"{name}"': name for name in ("bfs", "dfs", "greedy", "theta")}
INEXACT |= {
    "AStarStrategy(weight)": wayout.AStarStrategy(2),
    "BeamStrategy": wayout.BeamStrategy(9),
}

# Each gives the cost of the path that it finds, or checks its result itself and gives None.
JOBS = {
    **{f'"{name}"': search(name) for name in EXACT},
    **{name: search(algorithm) for name, algorithm in INEXACT.items()},
    "distances": lambda space, start, goal, _: wayout.distances(space, start)[goal],
    "distances(reverse=True)": lambda space, start, goal, _: wayout.distances(
        space, goal, reverse=True
    )[start],
    "shortest_paths": lambda space, start, goal, _: wayout.shortest_paths(space, start, goal).cost,
    "solve_many": lambda space, start, goal, _: wayout.solve_many(space, [(start, goal)])[0].cost,
    "cost_matrix": lambda space, start, goal, _: wayout.cost_matrix(space, [start], [goal])[0, 0],
    "prepare": prepared,
    "solve_together": planned,
    "Crowd": crowded,
    "PictureView": pictured,
    "save": saved,
    "warm_up": warmed_up,
}
