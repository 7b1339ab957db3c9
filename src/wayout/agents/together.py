"""`solve_together`: checks its arguments, and runs the planners one after another."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError, brief
from wayout._jit import clock
from wayout.agents.distance_tables import DistanceTables
from wayout.agents.plan import Plan
from wayout.agents.problem import Problem, Schedule, cost_of
from wayout.agents.rng import Xorshift
from wayout.agents.sites import Sites, checked_end, require_distinct, sites_of
from wayout.search.budget import Budget
from wayout.search.engine import engine_of
from wayout.search.result import Status

MOST_AGENTS = 65_535  # A table of reservations holds an agent in 16 bits.

Report = Callable[[int, int], object]  # It is told the cost so far, and its lower bound.


def solve_together(
    space: object,
    pairs: Iterable[Any],
    *,
    improve: float = 0,
    optimal: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    max_memory: int | None = None,
) -> Plan:
    """Paths for many agents on a grid or a graph, on which no two share a place, swap or cross.

    In each step an agent moves or waits, and that takes one unit of time whatever the map's costs.
    Given time, it finds a plan or proves that there is none.

    Args:
        pairs: A `(start, goal)` for each agent.
        improve: Seconds to spend on a cheaper plan, on every core.
        optimal: Find the cheapest plan. This is for small teams.
        seed: Without `improve`, the same seed gives the same plan.
        timeout: Seconds after which to give up, or to stop improving.
        max_memory: The most bytes that the tables and the search may hold.

    >>> import wayout
    >>> siding = wayout.Grid([[1, 1, 1], [0, 1, 0]])
    >>> plan = solve_together(siding, [((0, 0), (0, 2)), ((0, 2), (0, 0))], optimal=True)
    >>> plan, plan.lower_bound, np.asarray(plan).shape
    (<Plan for 2 agents: found, cost 7, makespan 4>, 4, (5, 2, 2))
    """
    budget = Budget(None, timeout, max_memory)
    return plan_reporting(space, pairs, improve, optimal, seed, budget, lambda cost, bound: None)


def plan_reporting(
    space: object,
    pairs: Iterable[Any],
    improve: float,
    optimal: bool,
    seed: int,
    budget: Budget,
    report: Report,
) -> Plan:
    began, sites = clock(), sites_of(space)
    if not (isinstance(improve, Real) and 0 <= improve < math.inf):
        raise InputError(f"improve must be 0 or more seconds, not {brief(improve)}")
    if improve and optimal:
        raise InputError("an optimal plan cannot be improved; pass improve or optimal, not both")
    Xorshift.seeded(seed)
    listed = _listed(pairs)
    schedule: Schedule = np.zeros((0 if listed else 1, len(listed)), np.int32)
    status, bound, cut_off = Status.GAVE_UP if listed else Status.FOUND, None if listed else 0, ()
    problem = listed and engine_of(sites.space).lock.reading(_problem, sites, listed, seed, budget)
    if isinstance(problem, Problem):
        bound = least = int(problem.shortest.sum())
        status, schedule = problem.first_plan(budget)
        if status is Status.FOUND:
            report(cost_of(schedule), least)
        if status is Status.FOUND and improve:
            from wayout.agents.refiner import refined

            schedule = refined(problem, schedule, improve, budget, lambda cost: report(cost, least))
        if status is Status.FOUND and optimal:
            from wayout.agents.cbs import cheapest

            status, schedule = cheapest(problem, schedule, budget, report)
    elif problem:
        status, cut_off = Status.NO_PATH, problem
    return Plan(status, bound, cut_off, clock() - began, _sites=sites, _schedule=schedule)


def _listed(pairs: Any) -> list[tuple[Any, Any]]:
    listed = []
    try:
        for start, goal in pairs.tolist() if isinstance(pairs, np.ndarray) else pairs:
            listed.append((start, goal))
            if len(listed) > MOST_AGENTS:
                break
    except (TypeError, ValueError):
        raise InputError(
            f"pairs must have a (start, goal) for each agent, and has none for agent {len(listed)}"
        ) from None
    if len(listed) > MOST_AGENTS:
        raise LimitError(f"a plan has at most {MOST_AGENTS:,} agents; use a Crowd for more")
    return listed


def _problem(sites: Sites, pairs: list[Any], seed: int, budget: Budget) -> Any:
    """The `Problem`, or a tuple of agents that are cut off, or None if a budget ran out."""
    ends = []
    for side, role in enumerate(("start", "goal")):
        states = [checked_end(sites.space, pair[side], role, at) for at, pair in enumerate(pairs)]  # type: ignore[arg-type]
        require_distinct(states, role)  # type: ignore[arg-type]
        ends.append(states)
    if not budget.allows_memory(sites.bytes_to_build()):
        return None
    roadmap = sites.build(with_costs=False)
    starts, goals = map(sites.vertices_of, ends)
    labels, agents = roadmap.components(), np.arange(len(starts), dtype=np.int32)
    if cut_off := agents[labels[starts] != labels[goals]].tolist():
        return tuple(cut_off)
    if not budget.allows_memory(DistanceTables.bytes_for(roadmap, len(goals))):
        return None
    tables = DistanceTables.towards(roadmap, goals)
    if not tables.cover_all(agents, starts, budget):
        return None
    shortest = tables.steps[agents, starts].astype(np.int32) - 1
    return tuple(agents[shortest < 0].tolist()) or Problem(tables, starts, shortest, seed)
