"""The Strategy pattern: interchangeable algorithms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from wayout._core.errors import InputError, brief
from wayout.search.engines.plain import engine_of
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


class _BuiltInStrategy(PathFindingStrategy):
    """Runs on the space's own kernels where it has them, and in plain Python where not."""

    name: str

    def search(self, query: Query) -> Result:
        return engine_of(query.space).search(self.name, query)


class BFSStrategy(_BuiltInStrategy):
    """Breadth-first search: a path of fewest moves, whatever they cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=BFSStrategy()).cost
    10
    """

    name = "bfs"


class DFSStrategy(_BuiltInStrategy):
    """Depth-first search: any path. It marks a state when it pushes it.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=DFSStrategy()).cost
    10
    """

    name = "dfs"


class DijkstraStrategy(_BuiltInStrategy):
    """Dijkstra's algorithm: a cheapest path, found by expanding states in order of cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=DijkstraStrategy()).cost
    4
    """

    name = "dijkstra"


class AStarStrategy(_BuiltInStrategy):
    """A*: a cheapest path, found sooner by a heuristic that never overestimates.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=AStarStrategy()).cost
    4
    """

    name = "astar"


class IDAStarStrategy(_BuiltInStrategy):
    """Iterative-deepening A*: a cheapest path, in little memory.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=IDAStarStrategy()).cost
    4
    """

    name = "idastar"


class _GridStrategy(_BuiltInStrategy):
    def search(self, query: Query) -> Result:
        engine = engine_of(query.space)
        if self.name not in engine.own_algorithms:
            raise does_not_fit(self.name, "it needs a grid")
        return engine.search(self.name, query)


class JumpPointStrategy(_GridStrategy):
    """Jump point search: A* that leaps over open ground, on an 8-way grid of one cost.

    >>> import wayout
    >>> grid = wayout.Grid([[1] * 9], moves=8)
    >>> result = wayout.solve(grid, (0, 0), (0, 8), algorithm=JumpPointStrategy())
    >>> result.steps, result.expanded
    (8, 2)
    """

    name = "jps"


class ThetaStarStrategy(_GridStrategy):
    """Theta*: a near-shortest path at any angle, as waypoints, on a grid of one cost.

    >>> import wayout
    >>> wayout.solve(wayout.Grid([[1] * 5] * 4), (0, 0), (3, 4), algorithm=ThetaStarStrategy()).path
    GridPath([(0, 0), (3, 4)])
    """

    name = "theta"


class _AutoStrategy(_BuiltInStrategy):
    """A cheapest path, by the fastest exact means that the space has."""

    name = "auto"


STRATEGIES: dict[str, PathFindingStrategy] = {
    strategy.name: strategy()
    for strategy in (
        _AutoStrategy,
        BFSStrategy,
        DFSStrategy,
        DijkstraStrategy,
        AStarStrategy,
        JumpPointStrategy,
        IDAStarStrategy,
        ThetaStarStrategy,
    )
}


class Misfit(InputError):
    reason: str


def does_not_fit(algorithm: str, reason: str, others: Sequence[str] = ()) -> Misfit:
    """The error for an algorithm that cannot answer a query. It names those that can."""
    fitting = ", ".join(["auto", "bfs", "dfs", "dijkstra", "astar", "idastar", *others])
    error = Misfit(f"{algorithm} does not fit this search: {reason}; choose from {fitting}")
    error.reason = reason
    return error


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
