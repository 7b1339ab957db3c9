"""Prints a digest of each kind of answer that must be the same in every release.

It uses only what the first release had. answers.json is its output with that release installed.
"""

import hashlib
import json
import string
import subprocess
import sys

import numpy as np

import wayout
from wayout import rules

KINDS = "prim backtracker kruskal wilson empty no-exit obstacles caves terrain"
NAMED = ("bfs", "dfs", "dijkstra", "astar")


def mazes():
    for kind in KINDS.split():
        for seed, size in enumerate([9, (20, 31), (64, 45)]):
            grid = wayout.generate(kind, size, seed=seed)
            yield grid.costs.tolist(), grid.start, grid.goals
    yield wayout.generate("wilson", 31, seed=5, loops=0.4).costs.tolist()
    yield wayout.generate("caves", 31, seed=5, density=0.3).costs.tolist()


def samples():
    for name in ("santa", "strong", "pin", "voucher"):
        policy = rules.Policy.preset(name)
        for count, unique in (1, False), (5, True), (100, False), (100, True):
            yield policy.sample(count, length=policy.lengths[0], unique=unique, seed=3)
    blocklist = rules.Blocklist(rules.Policy("abcde", 4).sample(200, seed="words"))
    yield rules.Policy(string.hexdigits, 9, [blocklist, rules.MaxSequence(2)]).sample(50, seed=-1)
    yield rules.Policy.from_passwordrules("required: upper; required: [-_]").sample(
        9, length=20, seed=0
    )


def facts(result):
    cost = None if result.cost is None else round(result.cost, 6)
    return str(result.status), cost, list(result.path), result.expanded, result.peak_frontier


def grid_searches(moves, algorithms, kinds=("prim", "caves", "terrain", "no-exit")):
    for kind in kinds:
        made = wayout.generate(kind, (30, 41), seed=2)
        grid = wayout.Grid(np.array(made.costs), moves=moves, start=made.start, goals=made.goals)
        yield from (facts(wayout.solve(grid, algorithm=name)) for name in algorithms)


def jumps(n):
    yield (n + 3) % 211, 2
    yield n * 7 % 211, 5


def other_searches():
    for name in (*NAMED, "idastar"):
        yield facts(wayout.solve(jumps, 1, 100, algorithm=name, heuristic=lambda n: 0))
    for name in NAMED:
        yield facts(
            wayout.solve(wayout.compiled(jumps), 1, 100, algorithm=name, heuristic=lambda n: 0)
        )
        yield facts(
            wayout.solve(wayout.Lock(deadends=["0001", "0010"]), "0000", "0212", algorithm=name)
        )


def commands():
    for words in (
        "generate prim --size 9x15 --seed 4",
        "password generate --seed 1 --count 3",
        "password generate --seed 1 --rules required:digit",
    ):
        line = [sys.executable, "-m", "wayout", *words.split()]
        yield subprocess.run(line, capture_output=True, text=True, check=True).stdout


ANSWERS = {
    "seeded mazes": mazes,
    "seeded samples": samples,
    "seeded commands": commands,
    "grids with 4 moves": lambda: grid_searches(4, NAMED),
    "grids with 8 moves": lambda: grid_searches(8, NAMED),
    "jps and theta": lambda: grid_searches(8, ("jps", "theta"), ("prim", "caves", "no-exit")),
    "functions and locks": other_searches,
}


def digests(name):
    return [hashlib.sha256(json.dumps(each).encode()).hexdigest()[:8] for each in ANSWERS[name]()]


if __name__ == "__main__":
    print(json.dumps({name: " ".join(digests(name)) for name in ANSWERS}, indent=2))
