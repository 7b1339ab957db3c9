"""An oracle that shares no code with the library, and other things that tests have in common."""

import io
import itertools
import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csgraph

import wayout

ROOT = Path(__file__).parent.parent
ALGORITHMS = ["auto", "bfs", "dfs", "dijkstra", "astar"]
CHEAPEST = ["auto", "dijkstra", "astar"]
RULES = [(4, "never"), (8, "never"), (8, "cut"), (8, "squeeze")]
PALETTES = {
    "unit": [1],
    "uniform": [0.3],
    "small": [1, 2, 3],
    "byte": [1, 7, 254],
    "large": [3, 255, 70_000, 2**40],
    "single": [0.25, 1.5, 9.0],
    "double": [0.1, 0.7, 1e-3, 12.3],
    "free": [0, 0, 1, 5],
}


def maze(text, **options):
    return wayout.load(io.StringIO(text.replace("/", "\n")), **options)


class Oracle:
    """A grid as an explicit graph, searched by SciPy. Walls are inf."""

    def __init__(
        self, costs, moves=4, corners="never", edge_cost="enter", cell_size=(1, 1), links=()
    ):
        self.costs = np.array(costs, float)
        self.options = {
            "moves": moves,
            "corners": corners,
            "edge_cost": edge_cost,
            "cell_size": cell_size,
        }
        self.links = links
        self.cells = [cell for cell, cost in np.ndenumerate(self.costs) if cost < math.inf]
        self.number = {cell: i for i, cell in enumerate(self.cells)}
        self.weights = np.full((len(self.cells),) * 2, math.inf)
        for (r, c), dr, dc in itertools.product(self.cells, (-1, 0, 1), (-1, 0, 1)):
            to = (r + dr, c + dc)
            if to == (r, c) or to not in self.number:
                continue
            sides = ((r + dr, c) in self.number) + ((r, c + dc) in self.number)
            if dr and dc and (moves == 4 or sides < ["squeeze", "cut", "never"].index(corners)):
                continue
            cost = (
                self.costs[to] if edge_cost == "enter" else (self.costs[to] + self.costs[r, c]) / 2
            )
            self.weights[self.number[r, c], self.number[to]] = cost * math.hypot(
                dr * cell_size[0], dc * cell_size[1]
            )
        for (a, b), cost in dict(links).items():
            if a in self.number and b in self.number:
                pair = self.number[a], self.number[b]
                self.weights[pair] = min(self.weights[pair], cost)
        self.graph = csgraph.csgraph_from_dense(self.weights, null_value=math.inf)

    def grid(self, zero="free"):
        grid = wayout.Grid(self.costs, zero=zero, **self.options)
        for (a, b), cost in self.links:
            grid.link(a, b, cost, both_ways=False)
        return grid

    def costs_from(self, start, unweighted=False, reverse=False):
        graph = self.graph.T if reverse else self.graph
        found = csgraph.dijkstra(graph, indices=self.number[start], unweighted=unweighted)
        return dict(zip(self.cells, found.tolist(), strict=True))

    def cost_of(self, path):
        """The sum of a path's steps: inf if one of them is not allowed."""
        return sum(
            self.weights[self.number[a], self.number[b]] for a, b in itertools.pairwise(path)
        )


@st.composite
def oracles(draw, palette=None, rule=None, longest=12):
    """A random grid with at least one open cell."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = rng.integers(1, longest + 1, 2)
    costs = rng.choice(PALETTES[palette or draw(st.sampled_from(list(PALETTES)))], shape).astype(
        float
    )
    walls = rng.random(shape) < rng.choice([0, 0.15, 0.3, 0.45])
    walls.flat[rng.integers(walls.size)] = False
    costs[walls] = math.inf
    return Oracle(
        costs, *(rule or draw(st.sampled_from(RULES))), draw(st.sampled_from(["enter", "mean"]))
    )


def close(a, b):
    return math.isclose(a, b, rel_tol=1e-9)


def check(oracle, result, start, goals, algorithm):
    cheapest = oracle.costs_from(start)
    best = min(cheapest[goal] for goal in goals)
    if best == math.inf:
        assert (result.status, len(result.path), result.cost) == ("no_path", 0, None)
        if result.algorithm in ALGORITHMS:
            assert result.expanded == sum(cost < math.inf for cost in cheapest.values())
        return
    assert result.found and result.path[0] == start and result.path[-1] in goals
    assert len(set(result.path)) == len(result.path)
    assert close(result.cost, oracle.cost_of(result.path))
    if algorithm in CHEAPEST:
        assert close(result.cost, best)
    if algorithm == "bfs":
        moves = oracle.costs_from(start, unweighted=True)
        assert result.steps == min(moves[goal] for goal in goals)


class Recorder:
    def __init__(self):
        self.events = []

    def notify(self, event):
        self.events.append(event)

    @property
    def expanded(self):
        return [event.state for event in self.events if event.kind == "expanded"]


def python(*arguments, env=None, **options):
    """Run a new interpreter to its end."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=300, **options
    )


def seconds_to_interrupt(setup, endless):
    """How long `endless` goes on after Ctrl-C. It must be a call that takes several seconds."""
    code = f"import wayout, numpy as np\n{setup}\ntry:\n print(flush=True)\n {endless}\n"
    code += "except KeyboardInterrupt:\n print('stopped', flush=True)"
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + code
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            child.stdout.readline()
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            sent = time.perf_counter()
            assert child.stdout.readline() == "stopped\n"
            return time.perf_counter() - sent
        finally:
            child.kill()
