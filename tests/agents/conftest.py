import random

import numpy as np
import pytest

import wayout
from wayout._jit import machine_code_only

KINDS = {
    "4 moves": {},
    "8 moves": {"moves": 8, "corners": "squeeze"},
    "16 moves": {"moves": 16},
    "hex": {"hex": "odd-q"},
    "staggered": {"staggered": "even-r", "moves": 8},
    "volume": {"moves": 26, "corners": "squeeze"},
    "cliffs": {"slope_cost": lambda slopes: np.where(slopes > 0.6, np.inf, 1)},
    "links": {},
    "graph": {"directed": False},
    "one-way graph": {"directed": True},
}


@pytest.fixture(autouse=True)
def machine_code():
    with machine_code_only():
        yield


@pytest.fixture(params=KINDS)
def scatter(request):
    """Makes a random space of each kind, of about `side` squared places, and some agents on it."""
    kind, options = request.param, KINDS[request.param]

    def make(seed, side, agents):
        rng, numbers = random.Random(seed), np.random.default_rng(seed)
        if kind.endswith("graph"):
            places = [f"n{number}" for number in range(max(side * side * 2 // 3, agents))]
            edges = [(at, rng.choice(places), rng.randint(0, 3)) for at in places * 2]
            space = wayout.Graph(edges, **options)
        else:
            shape = (2, side // 2 + 1, side * 2 // 3) if kind == "volume" else (side, side)
            costs = numbers.integers(1, 4, shape)
            costs.flat[rng.sample(range(costs.size), costs.size // 4)] = 0
            heights = {"elevation": numbers.random(shape)} if kind == "cliffs" else {}
            space = wayout.Grid(costs, **options, **heights)
            places = list(map(tuple, np.argwhere(costs).tolist()))
            if kind == "links":
                space.link(*rng.sample(places, 2), both_ways=seed % 2)
        return space, list(zip(*(rng.sample(places, agents) for _ in "sg"), strict=True))

    return make
