"""Questions about a whole space, or about all the best ways through it.

Half an answer to these is no use, so past a budget they raise `LimitError`.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Integral, Number, Real
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.budget import Budget
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.engine import engine_of
from wayout.search.query import Query, distinct_states
from wayout.search.restrictions import restricted_field
from wayout.search.shortest_paths import ShortestPaths
from wayout.search.space import State, as_space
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
    space = query.space
    if starts is None:
        if isinstance(start, Mapping) or getattr(start, "ndim", 0) > 1:
            raise InputError("start is one state; pass several, or a mask, as starts=")
        start = space.check_state(space.default_start() if start is None else start, "start")
        return query._replace(starts=(start,))
    if start is not None:
        raise InputError(
            "both start and starts were given; pass one state as start, or several as starts"
        )
    is_boolean = getattr(getattr(starts, "dtype", None), "kind", "") == "b"
    shape = getattr(starts, "shape", ())
    if is_boolean or (shape and shape == getattr(space, "shape", None) and shape[-1] != len(shape)):
        return query._replace(starts=engine_of(space).starts_in_mask(starts))
    listed = list(starts) if isinstance(starts, Iterable) and type(starts) is not str else starts
    distinct = distinct_states(space, listed, "start", "start")
    # A dict whose values are all something else, such as names, is only a collection of states.
    has_costs = isinstance(starts, Mapping) and any(
        isinstance(value, Number) and not isinstance(value, bool) for value in starts.values()
    )
    if len(distinct) == len(listed) and not has_costs:
        return query._replace(starts=distinct)

    best: dict[State, tuple[float, int]] = {}
    for position, given in enumerate(listed):
        cost = _initial_cost(given, starts[given]) if has_costs else 0
        if cost <= query.max_cost and cost < math.inf:
            state = space.check_state(given, "start")
            best[state] = min(best.get(state, (math.inf, 0)), (cost, position))
    costs, positions = ([each[part] for each in best.values()] for part in (0, 1))
    initial_costs = costs if any(costs) or not best else None
    return query._replace(starts=tuple(best), initial_costs=initial_costs, positions=positions)  # type: ignore[arg-type]


def _initial_cost(state: State, cost: Any) -> float:
    if not (isinstance(cost, Real) and cost >= 0 and not sys.float_info.max < cost < math.inf):  # type: ignore[operator]
        raise InputError(
            f"the start {brief(state)} has the initial cost {brief(cost)}; it must be a number, 0 "
            "or more. To use only a dict's keys, pass list(starts)"
        )
    return int(cost) if isinstance(cost, Integral) else float(cost)
