"""After `warm_up` of any graph, no job on another compiles, loads or is interpreted."""

import pytest
from support import python

pytestmark = pytest.mark.slow

JOBS = """
import sys, numpy as np, wayout
from wayout._jit.tiering import Tiering
from wayout.graph import prepare

wayout.warm_up(wayout.Graph([]))
Tiering.machine_code_for = None
rng, engines, build_hierarchy = np.random.default_rng(0), set(), prepare.build_hierarchy
nodes = np.arange(900).reshape(30, 30)
tails = np.r_[nodes[:, :-1].ravel(), nodes[:-1].ravel()]
heads = np.r_[nodes[:, 1:].ravel(), nodes[1:].ravel()]
points = np.c_[np.divmod(nodes.ravel(), 30)]
suboptimal = wayout.AStarStrategy(2), wayout.BeamStrategy(9)
for turn, costs in enumerate(4 * [[1], [0, 0.5, 3], [1e-3, 1e12], [1, 10**15], [0]]):
    edges = zip(tails.tolist(), heads.tolist(), rng.choice(costs, len(tails)).tolist())
    graph = wayout.Graph(edges, directed=turn % 2 == 0, positions=points if turn % 3 else None)
    prepare.build_hierarchy = build_hierarchy if turn < 10 else lambda network: None
    for is_prepared in (False, True):
        if is_prepared:
            graph.prepare()
            wayout.save(graph, sys.argv[1])
            graph = wayout.load_graph(sys.argv[1])
        for algorithm in ("auto", "bfs", "dfs", "dijkstra", "astar"):
            engines.add(wayout.solve(graph, 0, 899, algorithm=algorithm).algorithm)
            wayout.solve(graph, 0, goals=[9, 99], algorithm=algorithm)
            wayout.solve(graph, 0, 99, algorithm=algorithm, partial=turn % 3 > 0, max_expanded=5)
        for algorithm in ("bfs", "auto", "bidirectional", *suboptimal):
            for starts in ([0], {0: 1.5, 5: 0}):
                result = wayout.solve(graph, starts=starts, goal=99, algorithm=algorithm)
                engines.add(result.algorithm)
        wayout.distances(graph, 450, reverse=is_prepared).path(451)
        wayout.distances(graph, 450, max_expanded=10**6)
        wayout.level_sizes(graph, 0)
        wayout.shortest_paths(graph, 0, 31)
        wayout.solve_many(graph, rng.integers(900, size=(50, 2)))
        wayout.solve_many(graph, [(start, 899) for start in range(900)])
        wayout.cost_matrix(graph, range(0, 900, 9))
        wayout.cost_matrix(graph, range(0, 900, 9), [5])
print(*sorted(engines))
"""


def test_one_graph_covers_all(tmp_path):
    done = python("-c", JOBS, tmp_path / "x.wayout")
    engines = "astar beam bfs bidirectional dfs dijkstra hierarchy landmarks weighted-astar"
    assert done.stdout.strip() == engines, done.stderr
