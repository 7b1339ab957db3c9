"""The fifteen-puzzle, solved optimally by IDA* with additive pattern databases.

    python examples/fifteen_puzzle.py [PUZZLES.json [HOW_MANY]]

The file is a list of {"tiles": [...], "optimal": moves}, where 0 is the blank and the goal is 0-15.
The heuristic is Korf and Felner's (2002): split the tiles into three groups, and add up the moves
that each group would need if the other tiles moved for free.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wayout

GROUPS = [(1, 2, 3, 6, 7), (4, 5, 8, 9, 12), (10, 11, 13, 14, 15)]
TILES = [tile for group in GROUPS for tile in group]
GROUP_BITS = 20
EXAMPLE = [{"tiles": [14, 12, 0, 2, 1, 6, 4, 9, 7, 5, 11, 3, 15, 10, 13, 8]}]

State = tuple[int, int]  # The squares of some tiles, in four bits each, and the blank's square.


def pack(squares: list[int] | tuple[int, ...]) -> int:
    return sum(square << 4 * place for place, square in enumerate(squares))


def puzzle_of(tiles: int) -> object:
    """The puzzle in which only this many tiles are told apart, and only their moves count."""

    @wayout.compiled
    def slides(state: State) -> Iterator[tuple[State, int]]:
        squares, blank = state
        row, col = divmod(blank, 4)
        for step, stays_inside in ((-4, row > 0), (4, row < 3), (-1, col > 0), (1, col < 3)):
            if stays_inside:
                tile = 0  # The lowest of the four bits of the tile on that square, if there is one.
                for shift in range(0, 4 * tiles, 4):
                    tile |= int((squares >> shift) & 15 == blank + step) << shift
                yield (squares - step * tile, blank + step), int(tile != 0)

    return slides


def pattern_databases() -> np.ndarray:
    """For each group and each placing of its tiles, the fewest moves that bring them home."""
    tables = np.full((len(GROUPS), 1 << GROUP_BITS), 255, np.uint8)
    five_tiles = puzzle_of(5)
    for table, group in zip(tables, GROUPS, strict=True):
        states, costs = wayout.distances(five_tiles, (pack(group), 0)).arrays()
        np.minimum.at(table, states[:, 0], costs.astype(np.uint8))
    return tables


def main(puzzles: list[dict]) -> None:
    began = time.perf_counter()
    tables, puzzle, mask = pattern_databases(), puzzle_of(15), (1 << GROUP_BITS) - 1
    print(f"tables built in {time.perf_counter() - began:.0f} s")

    def moves_left(state: State) -> int:
        total = 0
        for group in range(3):
            total += tables[group, (state[0] >> GROUP_BITS * group) & mask]
        return total

    for number, given in enumerate(puzzles, 1):
        start = pack([given["tiles"].index(tile) for tile in TILES]), given["tiles"].index(0)
        result = wayout.solve(
            puzzle, start, (pack(TILES), 0), algorithm="idastar", heuristic=moves_left
        )
        print(f"puzzle {number}: {result.steps} moves, {result.expanded:,} expanded", flush=True)
        if result.steps != given.get("optimal", result.steps):
            sys.exit(f"but the file says {given['optimal']}")
    print(f"{len(puzzles)} solved in {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    puzzles = json.loads(Path(sys.argv[1]).read_text()) if sys.argv[1:] else EXAMPLE
    main(puzzles[: int(sys.argv[2]) if sys.argv[2:] else None])
