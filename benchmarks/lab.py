"""Generators beside mazelib, and the experiment's searches beside plain Python."""

import heapq
import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from mazelib.generate.Prims import Prims

import wayout
from benchmarks.harness import Figure, race, require, versus
from wayout.lab.experiment.trials import standard_mazes

Cell = tuple[int, int]
LOOPS = 50


def path_to(cell: Cell | None, parents: dict[Cell, Cell | None]) -> list[Cell]:
    path = []
    while cell is not None:
        path.append(cell)
        cell = parents[cell]
    return path[::-1]


def neighbours(is_open: list[list[bool]], cell: Cell) -> Iterator[Cell]:
    for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        row, col = cell[0] + down, cell[1] + right
        if 0 <= row < len(is_open) and 0 <= col < len(is_open[0]) and is_open[row][col]:
            yield row, col


def plain_bfs(is_open: list[list[bool]], start: Cell, goal: Cell) -> list[Cell]:
    parents, queue = {start: None}, deque([start])
    while (cell := queue.popleft()) != goal:
        for other in neighbours(is_open, cell):
            if other not in parents:
                parents[other] = cell
                queue.append(other)
    return path_to(goal, parents)


def plain_astar(is_open: list[list[bool]], start: Cell, goal: Cell) -> list[Cell]:
    parents, cost_to, heap = {start: None}, {start: 0}, [(0, start)]
    while (cell := heapq.heappop(heap)[1]) != goal:
        cost = cost_to[cell] + 1
        for other in neighbours(is_open, cell):
            if cost < cost_to.get(other, math.inf):
                parents[other], cost_to[other] = cell, cost
                heapq.heappush(
                    heap, (cost + abs(other[0] - goal[0]) + abs(other[1] - goal[1]), other)
                )
    return path_to(goal, parents)


def searches() -> Iterator[Figure]:
    maze = standard_mazes()["tangled 100x100"]
    query = np.isfinite(maze.costs).tolist(), maze.start, maze.goals[0]
    for algorithm, plain in (("bfs", plain_bfs), ("astar", plain_astar)):
        require(wayout.solve(maze, algorithm=algorithm).path == plain(*query), algorithm)
        ours, theirs = race(
            lambda name=algorithm: [wayout.solve(maze, algorithm=name) for _ in range(LOOPS)],
            lambda plain=plain: plain(*query),
            rounds=20,
        )
        yield versus(
            f"{algorithm} on the 100x100 vs plain Python", ours / LOOPS, theirs, at_least=50
        )


def run() -> Iterator[Figure]:
    ours, theirs = wayout.generate("prim", 201, seed=1), Prims(100, 100).generate()
    require(np.isinf(ours.costs).sum() == theirs.sum() and ours.shape == theirs.shape, "Prim")
    times = race(lambda: wayout.generate("prim", 201), Prims(100, 100).generate, rounds=9)
    yield versus("Prim, 201x201, vs mazelib", *times, at_least=50)
    for kind in ("prim", "backtracker", "kruskal", "wilson"):
        (seconds,) = race(lambda kind=kind: wayout.generate(kind, 4001, seed=1), rounds=2)
        yield Figure(f"{kind}, 4001x4001", seconds, "s", at_most=2 if kind == "prim" else math.inf)
    yield from searches()
