"""Tells a small-world graph, such as a random or a social one, from one that is laid out in space.

In a small world the nodes near any node multiply with each step, so no few nodes lie on most long
paths. Contracting such a graph only makes it denser.
"""

import numpy as np

from wayout.graph.adjacency import Adjacency
from wayout.graph.expander import graph_search
from wayout.search.budget import Budget
from wayout.search.result import Status

SAMPLES = 7
LARGEST_BALL = 2000

# On road networks the frontier is up to 0.25 of the ball, and a ball of eight times the nodes has
# twice the radius or more. On random graphs these figures are 0.9 or more, and about 1.4.
LARGE_FRONTIER = 0.4
HUGE_FRONTIER = 3
SMALL_RADIUS_RATIO = 1.7


def is_small_world(graph: Adjacency) -> bool:
    """It grows a *ball* of the nearest nodes round each of a few nodes, and takes a vote."""
    search, size = graph_search(graph), min(graph.node_count // 8, LARGEST_BALL)
    votes = 0
    for start in np.random.default_rng(0).integers(graph.node_count, size=SAMPLES).tolist():
        search.start_from_all(np.array([start]))
        if search.run(Budget(max_expanded=size)) is Status.GAVE_UP:
            costs = np.sort(search.nodes.costs[search.nodes.reached()])
            frontier = len(costs) / size - 1
            is_compact = costs[size - 1] < SMALL_RADIUS_RATIO * costs[size // 8]
            votes += 1 if frontier > (LARGE_FRONTIER if is_compact else HUGE_FRONTIER) else -1
    return votes > 0
