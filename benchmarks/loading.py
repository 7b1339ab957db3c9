"""Reading a large text maze, beside reading its bytes into an array and making a grid of that."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wayout
from benchmarks.harness import Figure, duration, race, require


def from_bytes(path: Path, size: int) -> wayout.Grid:
    return wayout.Grid(np.fromfile(path, np.uint8).reshape(size, -1)[:, :size] != ord("#"))


def run() -> Iterator[Figure]:
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in (1024, 4096):
            path = Path(folder, f"{size}.txt")
            wayout.save(wayout.generate("prim", size, seed=1), path)
            require(np.array_equal(wayout.load(path).costs, from_bytes(path, size).costs), "load")
            seconds[size], bare = race(
                lambda path=path: wayout.load(path),
                lambda path=path, size=size: from_bytes(path, size),
            )
    detail = f"{duration(seconds[4096])} vs {duration(bare)}"
    yield Figure("load 4096x4096 / bytes to Grid", seconds[4096] / bare, at_most=5, detail=detail)
    yield Figure(
        "load: time a cell, 4096x4096 / 1024x1024", seconds[4096] / seconds[1024] / 16, at_most=2
    )
