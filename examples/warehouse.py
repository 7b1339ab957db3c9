"""Robots that carry goods from shelves to packing stations, for ever or for a number of steps.

python examples/warehouse.py [STEPS]
"""

import itertools
import random
import sys

import numpy as np

import wayout

ROBOTS = 120
STEPS_BETWEEN_REPORTS = 200

floor = np.ones((31, 64), bool)
for left in range(8, 56, 12):
    floor[2:-1:2, left : left + 10] = False  # Shelves, with aisles one robot wide.
warehouse = wayout.Grid(floor)
shelves = [(row, col) for row in range(1, 30, 2) for col in range(8, 54)]
stations = [(row, col) for row in range(2, 30, 3) for col in (0, 63)]
side_door = (15, 6)

rng = random.Random(0)
crowd = wayout.Crowd(warehouse, rng.sample(shelves, ROBOTS), rng.choices(shelves, k=ROBOTS))
deliveries = [0] * ROBOTS

for time in range(1, int(sys.argv[1]) + 1) if sys.argv[1:] else itertools.count(1):
    for robot, (cell, goal) in enumerate(zip(crowd.step(), crowd.goals, strict=True)):
        if cell == goal and goal in stations:
            deliveries[robot] += 1
            crowd.set_goal(robot, rng.choice(shelves))
        elif cell == goal:
            crowd.set_goal(robot, rng.choice(stations))
    if time % STEPS_BETWEEN_REPORTS == 0:
        warehouse[side_door] = 0 if warehouse[side_door] == 1 else 1  # The robots follow edits.
        print(
            f"step {time}: {sum(deliveries)} deliveries, and no robot has under {min(deliveries)}"
        )
