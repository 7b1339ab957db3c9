"""What an engine needs to know about each general algorithm in order to run it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from wayout.search.textbook.astar import astar
from wayout.search.textbook.beam import beam
from wayout.search.textbook.bfs import bfs
from wayout.search.textbook.dfs import dfs
from wayout.search.textbook.dijkstra import dijkstra
from wayout.search.textbook.greedy import greedy
from wayout.search.textbook.ida_star import ida_star
from wayout.search.textbook.nodes import Expansions, Node, Problem
from wayout.search.textbook.weighted_astar import weighted_astar


class Order(Enum):
    """Which state of the frontier is expanded next."""

    OLDEST = auto()
    NEWEST = auto()
    CHEAPEST = auto()


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str
    textbook: Callable[[Problem, list[Node]], Expansions]
    order: Order
    uses_heuristic: bool
    weight: float = 1.0  # That of the estimate in a priority. With infinity, cost does not count.
    width: int = 0  # That of a beam, or 0.

    @property
    def is_suboptimal(self) -> bool:
        """Whether it is greedy search, weighted A* or beam search."""
        return self.weight != 1 or self.width > 0


BFS = Algorithm("bfs", bfs, Order.OLDEST, uses_heuristic=False)
DFS = Algorithm("dfs", dfs, Order.NEWEST, uses_heuristic=False)
DIJKSTRA = Algorithm("dijkstra", dijkstra, Order.CHEAPEST, uses_heuristic=False)
ASTAR = Algorithm("astar", astar, Order.CHEAPEST, uses_heuristic=True)
IDA_STAR = Algorithm("idastar", ida_star, Order.NEWEST, uses_heuristic=True)
GREEDY = Algorithm("greedy", greedy, Order.CHEAPEST, uses_heuristic=True, weight=math.inf)


def weighted(weight: float) -> Algorithm:
    textbook = partial(weighted_astar, weight=weight)
    return Algorithm("weighted-astar", textbook, Order.CHEAPEST, uses_heuristic=True, weight=weight)


def beam_of(width: int) -> Algorithm:
    textbook = partial(beam, width=width)
    return Algorithm("beam", textbook, Order.CHEAPEST, uses_heuristic=True, width=width)
