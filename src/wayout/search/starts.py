"""Reads a caller's `starts`: a collection of states, `{state: initial_cost}`, or a grid's mask."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Number, Real
from typing import Any, NamedTuple

from wayout._core.errors import InputError, brief
from wayout.search.engine import engine_of
from wayout.search.query import distinct_states
from wayout.search.space import Space, State


class Starts(NamedTuple):
    """The fields are those of `DistancesQuery`. A mask's states are the rows of an array."""

    states: Sequence[State]
    initial_costs: Sequence[float] | None = None
    positions: Sequence[int] | None = None


def checked_starts(space: Space, start: State, starts: Any, max_cost: float = math.inf) -> Starts:
    """Those whose initial cost is infinite, or above `max_cost`, are left out."""
    if starts is None:
        if isinstance(start, Mapping) or getattr(start, "ndim", 0) > 1:
            raise InputError("start is one state; pass several, or a mask, as starts=")
        start = space.check_state(space.default_start() if start is None else start, "start")
        return Starts((start,))
    if start is not None:
        raise InputError(
            "both start and starts were given; pass one state as start, or several as starts"
        )
    is_boolean = getattr(getattr(starts, "dtype", None), "kind", "") == "b"
    shape = getattr(starts, "shape", ())
    if is_boolean or (shape and shape == getattr(space, "shape", None) and shape[-1] != len(shape)):
        return Starts(engine_of(space).starts_in_mask(starts))
    listed = list(starts) if isinstance(starts, Iterable) and type(starts) is not str else starts
    distinct = distinct_states(space, listed, "start", "start")
    # A dict whose values are all something else, such as names, is only a collection of states.
    has_costs = isinstance(starts, Mapping) and any(
        isinstance(value, Number) and not isinstance(value, bool) for value in starts.values()
    )
    if len(distinct) == len(listed) and not has_costs:
        return Starts(distinct)

    best: dict[State, tuple[float, int]] = {}
    for position, given in enumerate(listed):
        cost = _initial_cost(given, starts[given]) if has_costs else 0
        if cost <= max_cost and cost < math.inf:
            state = space.check_state(given, "start")
            best[state] = min(best.get(state, (math.inf, 0)), (cost, position))
    costs, positions = ([each[part] for each in best.values()] for part in (0, 1))
    initial_costs = costs if any(costs) or not best else None
    return Starts(tuple(best), initial_costs, positions)  # type: ignore[arg-type]


def _initial_cost(state: State, cost: Any) -> float:
    if not (isinstance(cost, Real) and cost >= 0 and not sys.float_info.max < cost < math.inf):  # type: ignore[operator]
        raise InputError(
            f"the start {brief(state)} has the initial cost {brief(cost)}; it must be a number, 0 "
            "or more. To use only a dict's keys, pass list(starts)"
        )
    return int(cost) if isinstance(cost, Integral) else float(cost)
