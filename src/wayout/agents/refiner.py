"""Lowers a plan's cost for a given time, on every core.

Each thread runs large neighbourhood search on its own copy of the plan for a few milliseconds. The
thread that gained most then adopts what it can of the others' changes, and they copy its plan.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wayout import _jit as jit
from wayout._core.errors import warn_caller
from wayout.agents import lns
from wayout.agents.problem import Problem, Schedule, arrival_times, cost_of
from wayout.agents.rng import Xorshift
from wayout.agents.sipp import MOST_NODES
from wayout.search.batch.threads import on_pool, usable_cores
from wayout.search.budget import Budget
from wayout.search.result import Status

_NODES_IN_A_ROUND = 150_000
_SHARE_FOR_RESTARTS = 0.05
_MOST_RESTARTS = 30


def refined(
    problem: Problem,
    schedule: Schedule,
    seconds: float,
    budget: Budget,
    report: Callable[[int], object],
) -> Schedule:
    """A schedule that costs no more. `report` is told the cost after each round."""
    least = int(problem.shortest.sum())
    if cost_of(schedule) == least:
        return schedule
    # Compiling must not use up the time, and nothing is gained by interpreting.
    with jit.thread_settings(interpreting=bool(jit.thread_state.interpreting)):
        time = Budget(timeout=max(min(seconds, budget.seconds_left()), 0))
        schedule = _best_of_restarts(problem, schedule, _SHARE_FOR_RESTARTS * time.seconds_left())
        workers = _workers(problem, schedule, budget)
        if not workers:
            warn_caller("max_memory leaves no room to improve the plan")
            return schedule
        plan = workers[0].sipp.plan
        with ThreadPoolExecutor(len(workers), "wayout") as pool:
            while plan.lengths.sum() > least and (nodes := time.allowance(0, _NODES_IN_A_ROUND)):

                def work(worker: lns.Lns, stop: threading.Event | None, nodes: int = nodes) -> None:
                    lns.search(worker, nodes)

                list(on_pool(work, workers, len(workers), pool))
                _merge(workers)
                report(int(plan.lengths.sum()))
    times = np.minimum(np.arange(plan.lengths.max() + 1)[:, None], plan.lengths)
    return np.take_along_axis(plan.paths.T, times, 0)


def _best_of_restarts(problem: Problem, schedule: Schedule, seconds: float) -> Schedule:
    """On a crowded map, LaCAM's plans differ by more than SIPP can gain in the same time."""
    time = Budget(timeout=max(seconds, 0))
    for attempt in range(1, _MOST_RESTARTS):
        status, other = problem.first_plan(time, attempt)
        if status is not Status.FOUND:
            break
        schedule = min(schedule, other, key=cost_of)
    return schedule


def _workers(problem: Problem, schedule: Schedule, budget: Budget) -> list[lns.Lns]:
    """One for each core, or as many as there is memory for."""
    horizon = (len(schedule) + len(schedule) // 8) // 32 * 32 + 32
    vertices, agents = problem.tables.roadmap.forward.node_count, len(problem.starts)
    size = horizon * (3 * vertices + 4 * (agents + lns.LOG_ROWS))
    size += 44 * min(16 * vertices, MOST_NODES)
    paths, workers = np.ascontiguousarray(schedule.T), list[lns.Lns]()
    for core in range(usable_cores()):
        if budget.allows_memory(problem.nbytes() + (core + 1) * size):
            rng = Xorshift.seeded(problem.seed, _MOST_RESTARTS + core)
            workers.append(worker := lns.Lns.of(problem.tables, problem.shortest, horizon, rng))
            lns.copy_plan(worker.sipp.plan, paths, arrival_times(schedule))
            lns.search(worker, 0)  # Any compiling is done on this thread, whose clock then stops.
            lns.adopt(worker, 0)
    return workers


def _merge(workers: list[lns.Lns]) -> None:
    best, *others = sorted(workers, key=lambda worker: int(worker.sipp.plan.lengths.sum()))
    for other in others:
        end = other.logged
        best.log[:end], best.log_paths[:end] = other.log[:end], other.log_paths[:end]
        lns.adopt(best, end)
    for other in others:
        lns.copy_plan(other.sipp.plan, best.sipp.plan.paths, best.sipp.plan.lengths)
