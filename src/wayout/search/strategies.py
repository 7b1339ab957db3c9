"""The Strategy pattern: interchangeable algorithms."""

import sys
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, GREEDY, Algorithm, beam_of, weighted
from wayout.search.engine import does_not_fit, engine_of
from wayout.search.query import Query
from wayout.search.result import Result


class PathFindingStrategy(ABC):
    """An algorithm. Subclass it and write `search` to add one.

    >>> import wayout
    >>> class OneMove(PathFindingStrategy):
    ...     def search(self, query):
    ...         for state, cost, *label in query.space.successors(query.start):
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

    Args:
        weight: What the heuristic is multiplied by. Above 1 the search is usually quicker, and its
            path costs at most this many times as much as a cheapest one.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=AStarStrategy()).cost
    4
    >>> wayout.solve(grid, (0, 0), (0, 2), algorithm=AStarStrategy(weight=5)).cost
    10
    """

    name = "astar"
    _algorithm = ASTAR

    def __init__(self, weight: float = 1) -> None:
        if not (isinstance(weight, Real) and 1 <= weight <= sys.float_info.max):
            raise InputError(
                f"weight must be a finite number, 1 or more, not {brief(weight)}; "
                'to follow the heuristic alone, use "greedy"'
            )
        self._algorithm = ASTAR if weight == 1 else weighted(float(weight))

    def __repr__(self) -> str:
        weight = self._algorithm.weight
        return super().__repr__() if weight == 1 else f"{type(self).__name__}(weight={weight})"


class GreedyStrategy(_BestFirstStrategy):
    """Greedy best-first search: any path, found by expanding the state that looks nearest.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 9, 1], [1, 1, 1]])
    >>> result = wayout.solve(grid, (0, 0), (0, 2), algorithm=GreedyStrategy())
    >>> result.cost, result.expanded
    (10, 3)
    """

    name = "greedy"
    _algorithm = GREEDY


class BeamStrategy(_BestFirstStrategy):
    """Beam search: breadth first, but keeping only the best few states of each level.

    It can miss every path. If it finds none after dropping a state, it has given up.

    Args:
        width: How many states to keep: those whose cost plus estimate is least.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 1, 0, 1], [1, 0, 0, 1], [1, 1, 1, 1]])
    >>> wayout.solve(grid, (0, 0), (0, 3), algorithm=BeamStrategy(2)).cost
    7
    >>> result = wayout.solve(grid, (0, 0), (0, 3), algorithm=BeamStrategy(1))
    >>> result.status, result.limit
    ('gave_up', 'width')
    """

    name = "beam"

    def __init__(self, width: int) -> None:
        if not (isinstance(width, Real) and width >= 1 and width % 1 == 0):
            raise InputError(f"width must be a whole number, 1 or more, not {brief(width)}")
        self._algorithm = beam_of(min(int(width), sys.maxsize))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._algorithm.width})"


class BidirectionalStrategy(PathFindingStrategy):
    """Bidirectional search: a cheapest path, by two searches that meet in the middle.

    It needs goal states, and in a space of your own `predecessors`.

    >>> import wayout
    >>> def forwards(n):
    ...     return [(n + 1, 1), (2 * n, 1)]
    >>> def backwards(n):
    ...     return [(n - 1, 1)] if n % 2 else [(n - 1, 1), (n // 2, 1)]
    >>> solver = wayout.Solver(forwards, BidirectionalStrategy())
    >>> solver.solve(1, 22, predecessors=backwards).path
    (1, 2, 4, 5, 10, 11, 22)
    """

    name = "bidirectional"

    def search(self, query: Query) -> Result:
        if query.predicate is not None:
            raise does_not_fit(self.name, "it searches back from goal states, not from a predicate")
        if query.partial:
            raise does_not_fit(self.name, "a partial search must go forwards only")
        return engine_of(query.space).bidirectional(query)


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
    """Theta*: a near-shortest path at any angle, as waypoints, on a grid of squares.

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
    BidirectionalStrategy,
    GreedyStrategy,
)
STRATEGIES: dict[str, PathFindingStrategy] = {strategy.name: strategy() for strategy in _BUILT_IN}


def algorithm_of(strategy: PathFindingStrategy) -> Algorithm | None:
    """What a built-in best-first strategy runs. It is None for any other, and for a subclass."""
    if isinstance(strategy, _BestFirstStrategy) and type(strategy).__module__ == __name__:
        return strategy._algorithm  # noqa: SLF001
    return None


def as_strategy(algorithm: PathFindingStrategy | str) -> PathFindingStrategy:
    """Accept a strategy or the name of one."""
    if isinstance(algorithm, str):
        if algorithm in STRATEGIES:
            return STRATEGIES[algorithm]
        if algorithm == BeamStrategy.name:
            raise InputError("a beam needs a width; pass a strategy, such as BeamStrategy(100)")
    elif isinstance(algorithm, PathFindingStrategy):
        return algorithm
    elif isinstance(algorithm, type) and issubclass(algorithm, PathFindingStrategy):
        raise InputError(
            f"{algorithm.__name__} is a class; pass an instance, {algorithm.__name__}()"
        )
    raise InputError(
        f"there is no algorithm {brief(algorithm)}; choose from {', '.join(STRATEGIES)}"
    )
