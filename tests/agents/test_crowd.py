"""`Crowd`, against an independent checker."""

import copy
import math
import pickle
import random

import numpy as np
import pytest
from collisions import check_step

import wayout
from wayout._jit import interpreted


def run(crowd, space, steps):
    for _ in range(steps):
        before = [place for place in crowd.positions if place is not None]
        check_step(space, before, [place for place in crowd.step() if place is not None])
    return list(crowd.positions)


@pytest.mark.slow
def test_nobody_collides_while_everything_changes(scatter):
    space, pairs = scatter(1, 9, 30)
    rng, places = random.Random(1), [place for pair in pairs for place in pair]
    crowd = wayout.Crowd(space, *zip(*pairs[:3], strict=True))
    for _ in range(150):
        agents = [agent for agent, place in enumerate(crowd.positions) if place is not None]
        if (place := rng.choice(places)) not in crowd.positions:
            added = crowd.add(place, rng.choice(places))
            assert crowd.positions[added] == place
        crowd.set_goal(rng.choice(agents), rng.choice(places))
        if len(agents) > 20:
            crowd.remove(rng.choice(agents))
        if isinstance(space, wayout.Grid) and (door := rng.choice(places)) not in crowd.positions:
            space[door] = 0
            run(crowd, space, 1)
            space[door] = 2
        run(crowd, space, 1)


@pytest.mark.slow
def test_one_agent_takes_a_cheapest_path(scatter):
    for seed in range(5):
        space, [(start, goal)] = scatter(seed, 12, 1)
        crowd, cost, result = (
            wayout.Crowd(space, [start], [goal]),
            0,
            wayout.solve(space, start, goal),
        )
        for _ in range(100):
            if (here := crowd.positions[0]) != (there := crowd.step()[0]):
                cost += min(step for place, step in space.successors(here) if place == there)
        assert (there, cost) == ((goal, pytest.approx(result.cost)) if result else (start, 0))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_nobody_starves_in_a_maze_of_dead_ends(seed):
    maze, rng = wayout.generate("prim", 15, seed=seed), random.Random(seed)
    cells = list(map(tuple, np.argwhere(np.isfinite(maze.costs)).tolist()))
    crowd = wayout.Crowd(maze, rng.sample(cells, 10), rng.sample(cells, 10), seed)
    arrivals = [0] * 10
    for _ in range(2500):
        for agent, place in enumerate(run(crowd, maze, 1)):
            if place == crowd.goals[agent]:
                arrivals[agent] += 1
                crowd.set_goal(agent, rng.choice(cells))
    assert min(arrivals) >= 10


def test_two_agents_pass_in_a_corridor():
    grid, ends = wayout.Grid([[1] * 30, [0, 1] + [0] * 28]), [(0, 20), (0, 29)]
    assert run(wayout.Crowd(grid, ends, ends[::-1]), grid, 120) == ends[::-1]


@pytest.mark.parametrize("moves", [4, 8])
def test_agents_gather_round_a_shared_goal_and_come_to_rest(moves):
    grid = wayout.Grid(np.ones((41, 60)), moves=moves)
    crowd = wayout.Crowd(grid, list(np.ndindex(40, 5)), [(20, 40)] * 200)
    places = run(crowd, grid, 250)
    assert (20, 40) in places and max(math.dist(place, (20, 40)) for place in places) <= 12
    assert run(crowd, grid, 3) == places


def test_an_agent_steps_out_of_a_closed_door_and_waits_for_a_closed_goal():
    grid = wayout.Grid([[1, 1, 1, 1]])
    with interpreted():
        crowd = wayout.Crowd(grid, [(0, 0)], [(0, 3)])
        grid[0, 0] = 0
        assert crowd.step() == [(0, 1)]
        grid[0, 3] = 0
        assert crowd.step() == [(0, 1)]
        grid[0, 3] = 1
        assert crowd.step() == [(0, 2)]


def test_a_step_with_no_time_makes_one_table():
    crowd = wayout.Crowd(wayout.Grid(np.ones((2, 9))), [(0, 0), (1, 0)], [(0, 8), (1, 8)])
    assert crowd.step(timeout=0) == [(0, 1), (1, 0)]
    assert crowd.step(timeout=0) == [(0, 2), (1, 1)]


def test_agents_on_a_ring_do_not_push_each_other_off_their_goals_for_ever():
    ring, goals = wayout.Grid([[1, 1, 1], [1, 0, 1], [1, 1, 1]]), [(0, 2), (0, 1)]
    crowd = wayout.Crowd(ring, [(0, 0), (0, 2)], goals)
    assert run(crowd, ring, 100) == run(crowd, ring, 1) == goals


@pytest.mark.parametrize("duplicate", [copy.copy, lambda crowd: pickle.loads(pickle.dumps(crowd))])
def test_a_copy_moves_alone(duplicate):
    crowd = wayout.Crowd(wayout.Grid([[1, 1, 1]]), [(0, 0), (0, 1)], [(0, 0), (0, 2)])
    crowd.remove(0)
    assert (duplicate(crowd).step(), crowd.positions) == ([None, (0, 2)], [None, (0, 1)])


def test_numbers_last_and_errors_name_agents():
    crowd = wayout.Crowd(wayout.Grid([[1, 1, 1, 0]]), [(0, 0), (0, 1)], [(0, 2)] * 2)
    crowd.remove(0)
    assert (len(crowd), np.asarray(crowd.positions).tolist()) == (1, [[-1, -1], [0, 1]])
    with pytest.raises(wayout.InputError, match="no agent 0"):
        crowd.set_goal(0, (0, 0))
    with pytest.raises(wayout.InputError, match="agent 1 is at"):
        crowd.add((0, 1), (0, 0))
    with pytest.raises(wayout.InputError, match=r"agent 1: the goal .* wall"):
        crowd.set_goal(1, (0, 3))
    assert crowd.add((0, 0), (0, 0)) == 0
    with pytest.raises(wayout.LimitError, match="max_memory"):
        wayout.Crowd(wayout.Grid([[1, 1]]), [(0, 0)], [(0, 1)], max_memory=10)
