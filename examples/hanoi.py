"""The Towers of Hanoi on four pegs, as machine code: the state is an int, two bits to a disc."""

from collections.abc import Iterator

import wayout

DISCS = 8
PEGS = 4


@wayout.compiled
def moves(state: int) -> Iterator[tuple[int, int]]:
    covered = 0  # A bit for each peg that holds a smaller disc than this one.
    for disc in range(DISCS):
        peg = (state >> 2 * disc) & 3
        if not (covered >> peg) & 1:
            covered |= 1 << peg
            for to in range(PEGS):
                if not (covered >> to) & 1:
                    yield state + ((to - peg) << 2 * disc), 1


all_on_last_peg = 4**DISCS - 1
best = wayout.shortest_paths(moves, 0, all_on_last_peg)
print(f"{DISCS} discs take {best.cost} moves, in any of {best.count} ways")
print("states at each distance:", wayout.level_sizes(moves, 0))
