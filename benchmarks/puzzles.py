"""Puzzles in everyday Python, with only `wayout.compiled` added, beside the plain engine."""

import importlib.util
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import wayout
from benchmarks.harness import Figure, data_folder, duration, overall, race, require, timed, versus

LONG_SEARCH_SECONDS = 3


def imported(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run() -> Iterator[Figure]:
    wayout.warm_up(wayout.compiled(lambda n: [(n + 1, 1)]), start=0)
    speeds = []
    for path in sorted((data_folder() / "puzzles/natural").glob("*.py")):
        puzzle = imported(path)
        solve = partial(wayout.solve, start=puzzle.START, goal=puzzle.is_goal)
        machine = wayout.compiled(puzzle.successors)
        first, with_compiling = timed(partial(solve, machine))
        require(first.cost == puzzle.EXPECTED, path.stem)
        warm, plain = race(partial(solve, machine), partial(solve, puzzle.successors), rounds=2)
        speeds.append(versus(f"{path.stem}: compiled vs plain", warm, plain, at_least=2))
        yield speeds[-1]
        compiling = with_compiling - warm
        target = {"at_most": 1.0} if plain >= LONG_SEARCH_SECONDS else {}
        work = f"{path.stem}: compiling / plain search"
        yield Figure(work, compiling / plain, detail=duration(compiling), **target)
    yield overall("All: compiled vs plain", speeds, at_least=8)
