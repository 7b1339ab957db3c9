"""Runs the IDA* kernel for a query."""

import numpy as np
from numpy.typing import NDArray

from wayout.search.engines.orders import REMEMBERED
from wayout.search.growth import enlarged
from wayout.search.machine.deepening import Memory, Path, Progress, Stack, deepen, rechain
from wayout.search.machine.exploring import appraise
from wayout.search.machine.problem import AT_GOAL, EXHAUSTED, NEEDS_ROOM, SLICE_SPENT, USER_ERROR
from wayout.search.machine.program import Program
from wayout.search.machine.store import SLICE
from wayout.search.machine.table import Table, add_states
from wayout.search.query import Query
from wayout.search.result import Result, Status

_FIRST_DEPTH = 256
_CHAINS = 1 << 12


def search_in_rounds(program: Program, query: Query) -> Result:
    problem, width = program.problem, program.layout.width
    start = program.layout.checked_words([query.start], "start")
    states = REMEMBERED + problem.goal_count
    memory = Memory(
        Table.empty(width, 1 << (2 * states - 1).bit_length()),
        np.full(states, np.inf),
        np.zeros(states),
    )
    add_states(memory.table, program.goal_words)
    depth = _FIRST_DEPTH
    stack = Stack(np.zeros(depth * width, np.int64), np.zeros(depth), np.zeros(depth, np.int64))
    path = Path(
        enlarged(start, depth * width),
        np.zeros(depth, np.int64),
        np.zeros(_CHAINS, np.int64),
        np.zeros(depth, np.int64),
        width,
    )

    progress: Progress = (SLICE_SPENT, 0, 0, 0, 0, 0, 0.0, _first_bound(program, start))
    while True:
        allowance = query.budget.allowance(progress[4], SLICE, paced=True)
        progress = deepen(problem, stack, path, memory, progress, allowance)
        outcome, height, length, moves, expanded, peak, _, _ = progress
        rows = path.words.reshape(-1, width)[:length]
        if outcome == USER_ERROR:
            program.raise_user_error(rows[-1])
        if outcome == AT_GOAL:
            cost = program.as_cost(stack.costs[height])
            return query.result(
                "idastar", Status.FOUND, program.layout.states_of(rows), cost, expanded, peak
            )
        if outcome == EXHAUSTED:
            return query.result("idastar", Status.NO_PATH, (), None, expanded, peak)
        if outcome == NEEDS_ROOM:
            depth = max(depth, 2 * (height + moves), 2 * length)
            if not query.budget.allows_memory(depth * (4 * width + 8) * 8):
                break
            problem = problem.with_room_for(max(len(problem.costs), 2 * moves))
            stack = Stack(
                enlarged(stack.words, depth * width),
                enlarged(stack.costs, depth),
                enlarged(stack.depths, depth),
            )
            path = _deeper(path, depth, length)
        elif allowance == 0:
            break
    return query.result("idastar", Status.GAVE_UP, (), None, expanded, peak)


def _first_bound(program: Program, start: NDArray[np.int64]) -> float:
    if not program.problem.heuristic:
        return 0.0
    estimate = np.zeros(1)
    lone = Table.empty(program.layout.width, 4)._replace(words=start)
    appraise(program.problem, lone, np.zeros(1, np.int64), estimate)
    if estimate[0] < 0:
        program.raise_user_error(start)
    return float(estimate[0])


def _deeper(path: Path, depth: int, length: int) -> Path:
    """The path with room for `depth` states, and with chains enough to stay short."""
    deeper = Path(
        enlarged(path.words, depth * path.width),
        enlarged(path.hashes, depth),
        np.zeros(max(_CHAINS, 1 << depth.bit_length()), np.int64),
        np.zeros(depth, np.int64),
        path.width,
    )
    rechain(deeper, length)
    return deeper
