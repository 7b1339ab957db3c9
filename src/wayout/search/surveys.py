"""Questions about a whole space, or about all the best ways through it.

Half an answer to these is no use, so past a budget they raise `LimitError`.
"""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Real
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.budget import Budget
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import engine_of
from wayout.search.query import Query
from wayout.search.restrictions import restricted_field
from wayout.search.shortest_paths import ShortestPaths
from wayout.search.space import State, as_space
from wayout.search.starts import checked_starts
from wayout.search.tolerances import TIE_TOLERANCE


def distances(
    space: object,
    start: State = None,
    *,
    starts: Iterable[State] | Mapping[State, float] | None = None,
    reverse: bool = False,
    max_cost: float | None = None,
    max_expanded: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    avoid: Any = None,
) -> Distances:
    """The cost of a cheapest path to each state from `start`, or from the nearest of `starts`.

    `starts` may be `{state: initial_cost}`, or on a grid a mask. States that cost more than
    `max_cost` are left out. On a grid or a graph, `reverse=True` gives each state's cost *to* the
    starts. The space, the budgets and `avoid` are as for `solve`.

    >>> doubling = distances(lambda n: [(n + 1, 1), (2 * n, 1)], 1, max_cost=4)
    >>> doubling[12], doubling.path(12), doubling[13]
    (4, (1, 2, 3, 6, 12), inf)
    """
    space = as_space(space)
    engine = engine_of(space)
    if max_cost is not None and not (isinstance(max_cost, Real) and max_cost >= 0):
        raise InputError(f"max_cost must be a number, 0 or more, not {brief(max_cost)}")
    budget = Budget(max_expanded, timeout, max_memory)
    limit = math.inf if max_cost is None else _with_ties(max_cost)
    query = DistancesQuery(space, (), budget, limit, bool(reverse))
    search = engine.distances if avoid is None else partial(restricted_field, space, avoid=avoid)
    return engine.lock.reading(lambda: search(_with_starts(query, start, starts)))


def level_sizes(
    space: object,
    start: State = None,
    *,
    max_expanded: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
) -> list[int]:
    """How many states are 0, 1, 2, ... moves from `start`, whatever the moves cost.

    >>> level_sizes(lambda n: [((n + 1) % 6, 1), ((n - 1) % 6, 1)], 0)
    [1, 2, 2, 1]
    """
    space = as_space(space)
    engine = engine_of(space)
    budget = Budget(max_expanded, timeout, max_memory)
    return engine.lock.reading(
        lambda: engine.level_sizes(_with_starts(DistancesQuery(space, (), budget), start, None))
    )


def shortest_paths(
    space: object,
    start: State = None,
    goal: State = None,
    *,
    goals: Iterable[State] | None = None,
    max_expanded: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
) -> ShortestPaths:
    """Every cheapest path from `start` to a goal. The arguments are as for `solve`.

    >>> import wayout
    >>> paths = shortest_paths(wayout.Grid([[1] * 40] * 40), (0, 0), (39, 39))
    >>> paths.cost, paths.count, len(paths.states), len(next(iter(paths)))
    (78, 27217014869199032015600, 1600, 79)
    """
    space = as_space(space)
    engine = engine_of(space)
    budget = Budget(max_expanded, timeout, max_memory)

    def collect() -> ShortestPaths:
        dag = engine.shortest_path_dag(Query(space, start, goal, goals, None, budget))
        return ShortestPaths(space, dag, budget)

    return engine.lock.reading(collect)


def _with_ties(max_cost: float) -> float:
    """The limit, raised enough to admit a float sum that ties with it, but no larger integer."""
    if max_cost >= 2**53:
        return max_cost
    return min(max_cost * (1 + TIE_TOLERANCE), math.nextafter(math.floor(max_cost) + 1, 0))


def _with_starts(query: DistancesQuery, start: State, starts: Any) -> DistancesQuery:
    states, initial_costs, positions = checked_starts(query.space, start, starts, query.max_cost)
    return query._replace(starts=states, initial_costs=initial_costs, positions=positions)
