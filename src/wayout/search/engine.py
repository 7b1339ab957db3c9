"""`Engine`: the jobs that can be done on a space, and how they are done if it has no kernels."""

from collections.abc import Sequence
from typing import Any

from wayout._core.errors import InputError
from wayout._core.read_write_lock import NoLock
from wayout.search import plain
from wayout.search.algorithms import GREEDY, IDA_STAR, Algorithm
from wayout.search.budget import Budget
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.query import Query
from wayout.search.result import Labels, Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.space import Space, State, Successors


class Engine:
    """Does each job in plain Python. A kind of space overrides the jobs that it can do faster.

    Attributes:
        lock: Each call on the space holds this for reading, so it sees one version of the space.
        knows_its_moves: Whether the moves are the library's own, and not from a user's function.
        labels: If so, what names the steps of a path, unless the path does that itself.
    """

    lock = NoLock()
    knows_its_moves = False
    labels: Labels | None = None

    def auto(self, query: Query) -> Result:
        """A cheapest path, by the fastest exact method."""
        if self.prefers_both_ends(query):
            return self.bidirectional(query)
        return self.best_first(plain.cheapest_algorithm(query), query)

    def best_first(self, algorithm: Algorithm, query: Query) -> Result:
        """BFS, DFS, Dijkstra's algorithm, A* of any weight, greedy search or beam search."""
        require_heuristic(algorithm, query)
        return plain.search(algorithm, query)

    def bidirectional(self, query: Query) -> Result:
        """The query has goal states, and is not partial."""
        return plain.search_both_ways(query, self.predecessors_for(query))

    def prefers_both_ends(self, query: Query) -> bool:
        """Whether the caller's `predecessors` can serve "auto"."""
        is_given = query.predecessors is not None and not self.knows_its_moves
        return is_given and bool(query.goals) and not query.partial

    def predecessors_for(self, query: Query) -> Successors:
        """The caller's function, or else the space's own method."""
        given = None if self.knows_its_moves else query.predecessors
        predecessors = getattr(query.space, "predecessors", None) if given is None else given
        if not callable(predecessors):
            raise does_not_fit(
                "bidirectional",
                "it needs predecessors=, a function that yields (previous_state, cost); if every "
                "move can be undone at the same cost, that is the successor function",
            )
        return predecessors

    def ida_star(self, query: Query) -> Result:
        return plain.search(IDA_STAR, query)

    def jump_point_search(self, query: Query) -> Result:
        raise does_not_fit("jps", "it needs a grid")

    def theta_star(self, query: Query) -> Result:
        raise does_not_fit("theta", "it needs a grid")

    def distances(self, query: DistancesQuery) -> Distances:
        """The cost of each state within reach. Past the budget, raise `LimitError`."""
        return plain.distances(query)

    def starts_in_mask(self, mask: Any) -> Any:
        """The states at which an array of booleans is true."""
        raise InputError("a mask of starts is for grids; pass the states themselves")

    def costs_to(self, space: Space, start: State, goals: Sequence[State]) -> dict[State, float]:
        """The cost of each of some distinct goals that can be reached, or `LimitError`."""
        if len(goals) == 1:
            return self.costs_one_by_one(space, start, goals)
        return plain.costs_to(space, start, goals)

    def costs_one_by_one(
        self, space: Space, start: State, goals: Sequence[State]
    ) -> dict[State, float]:
        """The same, by a search for each goal, which can use the space's heuristic."""
        costs = {}
        for goal in goals:
            budget = Budget()
            result = self.auto(Query(space, start, None, [goal], None, budget))
            if result.status is Status.GAVE_UP:
                raise budget.error()
            if result.cost is not None:
                costs[goal] = result.cost
        return costs

    def level_sizes(self, query: DistancesQuery) -> list[int]:
        """How many states lie at each number of moves. Past the budget, raise `LimitError`."""
        return plain.level_sizes(query)

    def shortest_path_dag(self, query: Query) -> ShortestPathDAG | None:
        """All the cheapest paths, or None if there is no path."""
        return plain.shortest_path_dag(query)


_PLAIN = Engine()


def engine_of(space: Space) -> Engine:
    return space._engine or _PLAIN  # noqa: SLF001


def require_heuristic(algorithm: Algorithm, query: Query) -> None:
    """Greedy search has nothing else to go by."""
    if algorithm is GREEDY and query.estimator() is None:
        raise does_not_fit("greedy", "it needs a heuristic, or a graph whose positions give one")


class UnsuitableAlgorithmError(InputError):
    """An algorithm was named for a query that it cannot answer."""

    reason: str


def does_not_fit(
    algorithm: str, reason: str, others: Sequence[str] = ()
) -> UnsuitableAlgorithmError:
    """The error for an algorithm that cannot answer a query. It names some that can."""
    fitting = ", ".join(["auto", "bfs", "dfs", "dijkstra", "astar", *others])
    error = UnsuitableAlgorithmError(
        f"{algorithm} does not fit this search: {reason}; choose from {fitting}"
    )
    error.reason = reason
    return error
