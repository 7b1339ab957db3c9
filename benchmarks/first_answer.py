"""Whole processes that import a library, make a grid and solve it once, beside pyastar2d."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import wayout
from benchmarks.harness import Figure, ratio, require

# Each program is given a file of costs, in which walls are infinity, and a number of moves.
OURS = """import sys, numpy, wayout
costs = numpy.load(sys.argv[1]); end = len(costs) - 2
print(wayout.solve(wayout.Grid(costs, moves=int(sys.argv[2])), (1, 1), (end, end)).found)
"""
THEIRS = """import sys, numpy, pyastar2d
costs = numpy.load(sys.argv[1]); end = len(costs) - 2
print(pyastar2d.astar_path(costs, (1, 1), (end, end), sys.argv[2] == "8") is not None)
"""


def launcher(*command: object, is_cold: bool = False, **settings: str) -> Callable[[], None]:
    def launch() -> None:
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | settings | ({"NUMBA_CACHE_DIR": empty} if is_cold else {})
            done = subprocess.run(list(map(str, command)), env=environment, capture_output=True)
        require(done.stdout.strip() == b"True", f"{command}: {done.stderr.decode()}")

    return launch


def run() -> Iterator[Figure]:
    # pip compiles a package's bytecode as it installs it, but not that of an editable one.
    compileall.compile_dir(Path(wayout.__file__).parent, quiet=1)
    maps = {
        "20x20 maze": (wayout.generate("prim", 20, seed=1).costs, 4),
        "512x512 maze": (wayout.generate("prim", 512, seed=1).costs, 4),
        "512x512 obstacles, 8-way": (wayout.generate("obstacles", 512, seed=1).costs, 8),
        "512x512 float costs": (np.random.default_rng(1).uniform(1, 3, (512, 512)), 4),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "costs.npy")
        for name, (costs, moves) in maps.items():
            np.save(file, costs.astype(np.float32))
            ours, theirs = ((sys.executable, "-c", code, file, moves) for code in (OURS, THEIRS))
            peer, is_small = launcher(*theirs), len(costs) == 20
            cold = launcher(*ours, is_cold=True)
            yield ratio(f"{name}, empty cache", cold, peer, at_most=2 if is_small else 10)
            if not is_small:
                yield ratio(f"{name}, warm cache", launcher(*ours), peer, at_most=2)
            bare = launcher(*ours, is_cold=True, WAYOUT_NO_PRECOMPILED="1")
            yield ratio(f"{name}, nothing precompiled", bare, peer, rounds=3)

        Path(folder, "game.py").write_text(OURS)
        build = [sys.executable, "-m", "PyInstaller", "game.py"]
        subprocess.run(build, cwd=folder, check=True, capture_output=True)
        frozen = launcher(Path(folder, "dist/game/game"), file, moves, XDG_CACHE_HOME=folder)
        yield ratio("frozen, second launch / unfrozen", frozen, launcher(*ours), at_most=1.5)
