"""The Strategy pattern: interchangeable algorithms."""

from abc import ABC, abstractmethod
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, Algorithm
from wayout.search.engine import engine_of
from wayout.search.query import Query
from wayout.search.result import Result


class PathFindingStrategy(ABC):
    """An algorithm. Subclass it and write `search` to add one.

    >>> import wayout
    >>> class OneMove(PathFindingStrategy):
    ...     def search(self, query):
    ...         for state, cost in query.space.successors(query.start):
    ...             if query.goal_test()(state):
    ...                 return query.result("one move", "found", [query.start, state], cost)
    ...         return query.result("one move", "gave_up")
    >>> wayout.solve(wayout.Grid([[1, 5]]), (0, 0), (0, 1), algorithm=OneMove()).cost
    5
    """

    @abstractmethod
    def search(self, query: Query) -> Result:
        """Answer `query`, ending with `query.result(...)`."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _BestFirstStrategy(PathFindingStrategy):
    """Runs on the space's own kernels where it has them, and in plain Python where not."""

    _algorithm: Algorithm

    def search(self, query: Query) -> Result:
        return engine_of(query.space).best_first(self._algorithm, query)


class BFSStrategy(_BestFirstStrategy):
    """Breadth-first search: a path of fewest moves, whatever they cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=BFSStrategy()).cost
    10
    """

    name = "bfs"
    _algorithm = BFS


class DFSStrategy(_BestFirstStrategy):
    """Depth-first search: any path. It marks a state when it pushes it.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=DFSStrategy()).cost
    10
    """

    name = "dfs"
    _algorithm = DFS


class DijkstraStrategy(_BestFirstStrategy):
    """Dijkstra's algorithm: a cheapest path, found by expanding states in order of cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=DijkstraStrategy()).cost
    4
    """

    name = "dijkstra"
    _algorithm = DIJKSTRA


class AStarStrategy(_BestFirstStrategy):
    """A*: a cheapest path, found sooner by a heuristic that never overestimates.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=AStarStrategy()).cost
    4
    """

    name = "astar"
    _algorithm = ASTAR


class IDAStarStrategy(PathFindingStrategy):
    """Iterative-deepening A*: a cheapest path, in little memory.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=IDAStarStrategy()).cost
    4
    """

    name = "idastar"

    def search(self, query: Query) -> Result:
        return engine_of(query.space).ida_star(query)


class JumpPointStrategy(PathFindingStrategy):
    """Jump point search: A* that jumps over open ground, on an 8-way grid of one cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1] * 9], moves=8)
    >>> result = wayout.solve(grid, (0, 0), (0, 8), algorithm=JumpPointStrategy())
    >>> result.steps, result.expanded
    (8, 2)
    """

    name = "jps"

    def search(self, query: Query) -> Result:
        return engine_of(query.space).jump_point_search(query)


class ThetaStarStrategy(PathFindingStrategy):
    """Theta*: a near-shortest path at any angle, as waypoints, on a grid of one cost.

    >>> import wayout
    >>> wayout.solve(wayout.Grid([[1] * 5] * 4), (0, 0), (3, 4), algorithm=ThetaStarStrategy()).path
    GridPath([(0, 0), (3, 4)])
    """

    name = "theta"

    def search(self, query: Query) -> Result:
        return engine_of(query.space).theta_star(query)


class _AutoStrategy(PathFindingStrategy):
    """A cheapest path, by the fastest exact means that the space has."""

    name = "auto"

    def search(self, query: Query) -> Result:
        return engine_of(query.space).auto(query)


_BUILT_IN: tuple[Any, ...] = (
    _AutoStrategy,
    BFSStrategy,
    DFSStrategy,
    DijkstraStrategy,
    AStarStrategy,
    JumpPointStrategy,
    IDAStarStrategy,
    ThetaStarStrategy,
)
STRATEGIES: dict[str, PathFindingStrategy] = {strategy.name: strategy() for strategy in _BUILT_IN}


def as_strategy(algorithm: PathFindingStrategy | str) -> PathFindingStrategy:
    """Accept a strategy or the name of one."""
    if isinstance(algorithm, str):
        if algorithm in STRATEGIES:
            return STRATEGIES[algorithm]
    elif isinstance(algorithm, PathFindingStrategy):
        return algorithm
    elif isinstance(algorithm, type) and issubclass(algorithm, PathFindingStrategy):
        raise InputError(
            f"{algorithm.__name__} is a class; pass an instance, {algorithm.__name__}()"
        )
    raise InputError(
        f"there is no algorithm {brief(algorithm)}; choose from {', '.join(STRATEGIES)}"
    )
