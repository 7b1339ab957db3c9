"""Small jobs on the command line, each run with an empty kernel cache, beside importing NumPy."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wayout
from benchmarks.harness import Figure, duration, race, require

WAYOUT = str(Path(sys.executable).with_name("wayout"))


def first_run(*command: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache, "COLUMNS": "200", "LINES": "100"}
        done = subprocess.run(command, env=environment, capture_output=True)
    require(done.returncode == 0, " ".join(command))


def start_up(work: str, *words: str) -> Figure:
    ours, numpy = race(
        lambda: first_run(WAYOUT, *words),
        lambda: first_run(sys.executable, "-c", "import numpy"),
        rounds=9,
    )
    return Figure(
        f"{work} / import numpy",
        ours / numpy,
        at_most=4,
        detail=f"{duration(ours)} vs {duration(numpy)}",
    )


def run() -> Iterator[Figure]:
    # pip compiles a package's bytecode as it installs it, but not that of an editable one.
    compileall.compile_dir(Path(wayout.__file__).parent, quiet=1)
    # Open terrain is the worst case: A* expands nearly every cell, and all are drawn.
    cells = np.random.default_rng(1).choice(list("123456789"), (100, 100))
    cells[0, 0], cells[-1, -1] = "S", "E"
    with tempfile.TemporaryDirectory() as folder:
        maze = Path(folder, "maze.txt")
        maze.write_text("\n".join(map("".join, cells)))
        yield start_up("wayout solve, 100x100", "solve", str(maze))
        yield start_up("wayout solve --moves 8, 100x100", "solve", str(maze), "--moves", "8")
    yield start_up("wayout lock", "lock", "0202", "--dead", "0201,0101,0102,1212,2002")
    yield start_up("wayout password next", "password", "next", "hxbxxyzz")
