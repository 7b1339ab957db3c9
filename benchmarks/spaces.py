"""Any space: both engines, beside the loops that puzzle solvers write by hand."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import wayout
from benchmarks.harness import Figure, duration, race, require, timed, versus

SIZE = 141
HEAT = np.random.default_rng(1).integers(1, 10, (SIZE, SIZE)).tolist()
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))

Cart = tuple[int, int, int, int]


def cart_moves(state: Cart) -> Iterator[tuple[Cart, int]]:
    """A cart that may not reverse, nor go more than three cells straight."""
    row, col, facing, run = state
    for turn in (-1, 0, 1):
        heading = (facing + turn) % 4
        next_run = run + 1 if turn == 0 else 1
        to_row, to_col = row + STEPS[heading][0], col + STEPS[heading][1]
        if next_run <= 3 and 0 <= to_row < SIZE and 0 <= to_col < SIZE:
            yield (to_row, to_col, heading, next_run), HEAT[to_row][to_col]


def is_at_far_corner(state: Cart) -> bool:
    return state[0] == SIZE - 1 and state[1] == SIZE - 1


def slides(board: int) -> Iterator[tuple[int, int]]:
    """The 2x5 sliding puzzle: four bits to a square, and above them the blank's square."""
    blank = board >> 40
    for to in (
        blank - 5,
        blank + 5,
        blank - 1 if blank % 5 else -1,
        blank + 1 if blank % 5 < 4 else -1,
    ):
        if 0 <= to < 10:
            tile = (board >> 4 * to) & 15
            yield board + (tile << 4 * blank) - (tile << 4 * to) + ((to - blank) << 40), 1


def is_never(board: int) -> bool:
    return board < 0


def heapq_loop(successors: Callable, start: Any, is_goal: Callable) -> float | None:
    best, heap = {start: 0}, [(0, start)]
    while heap:
        cost, state = heapq.heappop(heap)
        if cost > best[state]:
            continue
        if is_goal(state):
            return cost
        for next_state, step in successors(state):
            if cost + step < best.get(next_state, math.inf):
                best[next_state] = cost + step
                heapq.heappush(heap, (cost + step, next_state))
    return None


def deque_loop(successors: Callable, start: Any, is_goal: Callable) -> float | None:
    moves, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        if is_goal(state):
            return moves[state]
        for next_state, _ in successors(state):
            if next_state not in moves:
                moves[next_state] = moves[state] + 1
                queue.append(next_state)
    return None


def compare(
    name: str,
    algorithm: str,
    successors: Callable,
    start: Any,
    is_goal: Callable,
    speed_up: float,
    rounds: int,
) -> Iterator[Figure]:
    machine = wayout.compiled(successors)
    first, with_compiling = timed(
        lambda: wayout.solve(machine, start, is_goal, algorithm=algorithm)
    )
    require(first.cost == heapq_loop(successors, start, is_goal), name)
    require(first.cost == wayout.solve(successors, start, is_goal, algorithm=algorithm).cost, name)
    by_hand, plain, compiled, *by_deque = race(
        lambda: heapq_loop(successors, start, is_goal),
        lambda: wayout.solve(successors, start, is_goal, algorithm=algorithm),
        lambda: wayout.solve(machine, start, is_goal, algorithm=algorithm),
        *[lambda: deque_loop(successors, start, is_goal)] * (algorithm == "bfs"),
        rounds=rounds,
    )
    yield Figure(
        f"{name}: plain / heapq loop", plain / by_hand, at_most=1.5, detail=duration(plain)
    )
    figure = versus(f"{name}: compiled vs heapq loop", compiled, by_hand, at_least=speed_up)
    figure.detail += (
        f"; {first.expanded:,} states; compiling took {duration(with_compiling - first.seconds)}"
    )
    yield figure
    for seconds in by_deque:
        yield versus(f"{name}: compiled vs deque loop", compiled, seconds)


def run() -> Iterator[Figure]:
    yield from compare(
        "Dijkstra, cart on 141x141", "dijkstra", cart_moves, (0, 0, 0, 0), is_at_far_corner, 15, 5
    )
    yield from compare("BFS, all of the 2x5 puzzle", "bfs", slides, 0x9876543210, is_never, 10, 2)
