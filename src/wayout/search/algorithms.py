"""What an engine needs to know about each general algorithm in order to run it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from wayout.search.textbook.astar import astar
from wayout.search.textbook.bfs import bfs
from wayout.search.textbook.dfs import dfs
from wayout.search.textbook.dijkstra import dijkstra
from wayout.search.textbook.ida_star import ida_star
from wayout.search.textbook.nodes import Expansions, Node, Problem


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


BFS = Algorithm("bfs", bfs, Order.OLDEST, uses_heuristic=False)
DFS = Algorithm("dfs", dfs, Order.NEWEST, uses_heuristic=False)
DIJKSTRA = Algorithm("dijkstra", dijkstra, Order.CHEAPEST, uses_heuristic=False)
ASTAR = Algorithm("astar", astar, Order.CHEAPEST, uses_heuristic=True)
IDA_STAR = Algorithm("idastar", ida_star, Order.NEWEST, uses_heuristic=True)
