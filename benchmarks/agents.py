"""Many agents, beside pymapf, w9-pathfinding and the recorded figures of LaCAM's C++."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyastar2d
import pymapf
from w9_pathfinding import envs, mapf

import wayout
from benchmarks.harness import Figure, data_folder, duration, overall, race, require, timed, versus
from benchmarks.memory import bytes_used

IMPROVE_SECONDS = 10
PEER_SECONDS = 10

_PARIS = """
grid = wayout.load({!r}, moves=4)
cells = np.argwhere(np.isfinite(wayout.distances(grid, grid.nearest_open((128, 128)))))
rng = np.random.default_rng(0)
pairs = np.stack([rng.permutation(cells)[:10_000] for _ in range(2)], 1)
"""


def instance(name: str, agents: int) -> tuple[wayout.Grid, list[Any]]:
    folder = data_folder() / "agents"
    rows = np.loadtxt(folder / f"{name}-random-1.scen", int, skiprows=1, usecols=(5, 4, 7, 6))
    pairs = [(tuple(row[:2]), tuple(row[2:])) for row in rows[:agents].tolist()]
    return wayout.load(folder / f"{name}.map", moves=4), pairs


def checked_cost(grid: wayout.Grid, pairs: list[Any], plan: wayout.Plan) -> int:
    require(plan.found, "no plan")
    cells = np.asarray(plan).astype(np.int64)
    places = cells @ (grid.shape[1], 1)
    edges = np.minimum(places[1:], places[:-1]) << 32 | np.maximum(places[1:], places[:-1])
    require(np.array_equal(cells[[0, -1]].swapaxes(0, 1), pairs), "the ends")
    require(abs(np.diff(cells, axis=0)).sum(axis=2).max() == 1, "a step")
    require(bool(np.isfinite(grid.costs.ravel()[places]).all()), "a wall")
    require(all(np.diff(np.sort(each)).all() for each in (places, edges)), "a collision")
    return sum(len(path) - 1 for path in plan.paths)


def first_plans(references: list[Any]) -> Iterator[Figure]:
    speeds, costs = [], []
    for known in references:
        grid, pairs = instance(known["map"], known["agents"])
        name = f"  {known['map']}, {len(pairs)}"
        cost = checked_cost(grid, pairs, wayout.solve_together(grid, pairs))
        (seconds,) = race(
            lambda grid=grid, pairs=pairs: wayout.solve_together(grid, pairs), rounds=3
        )
        speeds.append(versus(f"{name}, vs C++", seconds, known["lacam_first_ms"] / 1000))
        costs.append(Figure(name, cost / known["lacam_first_cost"]))
        yield speeds[-1]
        if len(pairs) <= 400:  # This keeps the run short.
            agents = [pymapf.Agent(str(at), *pair) for at, pair in enumerate(pairs)]
            problem = pymapf.MAPFProblem(pymapf.GridMap(np.isinf(grid.costs).tolist()), agents)
            solution, theirs = timed(lambda problem=problem: pymapf.solve(problem, "lacam"))
            if solution:
                yield versus(f"{name}, vs pymapf", seconds, theirs, at_least=30)
    yield overall("a first plan vs LaCAM's C++", speeds, at_least=1)
    yield overall("its cost over LaCAM's", costs, at_most=1.05)


def improved_plans(references: list[Any]) -> Iterator[Figure]:
    costs = []
    for known in references:
        grid, pairs = instance(known["map"], known["agents"])
        cost = checked_cost(
            grid, pairs, wayout.solve_together(grid, pairs, improve=IMPROVE_SECONDS)
        )
        costs.append(
            Figure(f"  {known['map']}, {len(pairs)}", cost / known["lacam3_cost_after_10s"])
        )
        yield costs[-1]
    yield overall("the cost after 10 s over LaCAM3's", costs, at_most=1)


def optimal_plans() -> Iterator[Figure]:
    grid, pairs = instance("random-32-32-20", 30)
    few = pairs[:20]
    require(checked_cost(grid, few, wayout.solve_together(grid, few, optimal=True)) == 413, "CBS")
    peer = mapf.CBS(envs.Grid(np.where(np.isinf(grid.costs), -1, 1), edge_collision=True))
    starts, goals = ([pair[end][::-1] for pair in few] for end in (0, 1))
    times = race(
        lambda: wayout.solve_together(grid, few, optimal=True),
        lambda: peer.mapf(starts, goals, max_time=6 * PEER_SECONDS),
        rounds=2,
    )
    yield versus("optimal, 20 agents, vs w9", *times, at_least=20)
    plan = wayout.solve_together(grid, pairs, optimal=True, timeout=6 * PEER_SECONDS)
    cost = checked_cost(grid, pairs, plan)
    yield Figure("optimal, 30 agents", plan.seconds, "s", detail=f"cost {cost}")


def crowd_step() -> Figure:
    grid, pairs = instance("warehouse-20-40-10-2-2", 1000)
    weights, steps, best = grid.costs.astype(np.float32), 50, [np.inf, np.inf]
    for _ in range(3):
        crowd = wayout.Crowd(grid, *zip(*pairs, strict=True))
        crowd.step()
        times = race(
            lambda crowd=crowd: [crowd.step() for _ in range(steps)],
            lambda: [pyastar2d.astar_path(weights, *pair) for pair in pairs[:steps]],
            rounds=1,
        )
        best = np.minimum(best, times)
    detail = f"{duration(best[0] / steps)} a step"
    return Figure(
        "a step of 1,000 in pyastar2d's queries", best[0] / best[1], "x", at_most=2, detail=detail
    )


def ten_thousand() -> Figure:
    set_up = _PARIS.format(str(data_folder() / "agents/Paris_1_256.map"))
    (_, peak), seconds = timed(
        lambda: bytes_used(set_up, "assert wayout.solve_together(grid, pairs)")
    )
    return Figure(
        "10,000 agents on Paris_1_256", peak / 1e9, "GB", at_most=2, detail=duration(seconds)
    )


def run() -> Iterator[Figure]:
    references = json.loads((data_folder() / "agents/reference.json").read_text())
    yield from optimal_plans()
    yield crowd_step()
    yield ten_thousand()
    yield from first_plans(references)
    yield from improved_plans(references)
