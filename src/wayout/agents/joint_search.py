"""A* over the joint states of all agents, with operator decomposition (Standley, 2010).

On a tiny crowded map, such as a sliding puzzle, the tree of conflict-based search grows
exponentially while the joint states are few. Here the agents choose their moves one at a time.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wayout.agents.problem import Problem, Schedule
from wayout.agents.roadmap import Roadmap
from wayout.search.budget import Budget
from wayout.search.solver import solve

_MOST_CONFIGURATIONS = 400_000
_BYTES_PER_STATE = 600


class JointState(NamedTuple):
    now: tuple[int, ...]
    chosen: tuple[int, ...]  # The next vertices of the first few agents.
    finished: int  # A bit for each agent that will never move again.


def is_small(problem: Problem) -> bool:
    vertices = problem.tables.roadmap.forward.node_count
    return math.perm(vertices, min(len(problem.starts), 20)) <= _MOST_CONFIGURATIONS


def _midpoints(roadmap: Roadmap) -> dict[tuple[int, int], frozenset[int]]:
    """For each move, the ends of all the moves that swap with it or cross it."""
    moves = list(zip(roadmap.tails.tolist(), roadmap.forward.heads.tolist(), strict=True))
    rivals, midpoints = roadmap.next_crossing.tolist() or range(len(moves)), {}
    for arc, move in enumerate(moves):
        ends, rival = set(move), rivals[arc]
        while rival != arc:
            ends.update(moves[rival])
            rival = rivals[rival]
        midpoints[move] = frozenset(ends)
    return midpoints


def cheapest(problem: Problem, budget: Budget) -> Schedule | None:
    """None if a budget ran out."""
    tables, roadmap = problem.tables, problem.tables.roadmap
    goals, vertices = tables.goals.tolist(), range(roadmap.forward.node_count)
    choices, midpoints = [[at] for at in vertices], _midpoints(roadmap)
    for tail, head in midpoints:
        choices[tail].append(head)
    steps = [[float(tables.distance(agent, at)) for at in vertices] for agent in range(len(goals))]

    def successors(state: JointState) -> Iterator[tuple[JointState, int]]:
        now, chosen, finished = state
        agent, here = len(chosen), now[len(chosen)]
        taken = [midpoints.get(move) for move in zip(now, chosen, strict=False)]
        options = [] if finished >> agent & 1 else [(there, 1) for there in choices[here]]
        for there, cost in options + [(here, 0)] * (here == goals[agent]):
            collides = there in chosen or midpoints.get((here, there), ()) in taken
            if not collides and steps[agent][there] < math.inf:
                after, done = (*chosen, there), finished | (1 - cost) << agent
                is_whole = len(after) == len(now)
                yield (
                    JointState(after, (), done) if is_whole else JointState(now, after, done),
                    cost,
                )

    def estimate(state: JointState) -> float:
        places = state.chosen + state.now[len(state.chosen) :]
        return sum(row[vertex] for row, vertex in zip(steps, places, strict=True))

    most_states = 1 << 26
    while most_states and not budget.allows_memory(most_states * _BYTES_PER_STATE):
        most_states //= 2
    result = solve(
        successors,
        JointState(tuple(problem.starts.tolist()), (), 0),
        lambda state: not state.chosen and list(state.now) == goals,
        heuristic=estimate,
        max_expanded=most_states // 4,
        timeout=max(budget.seconds_left(), 0),
    )
    rows = [state.now for state in result.path if not state.chosen]
    return np.array(rows, np.int32) if result else None
