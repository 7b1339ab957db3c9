"""A maze in which turning costs extra: the state is a cell and the way that you face."""

from collections.abc import Iterator

import wayout

MAZE = """\
###########
#.....#..E#
#.###.#.#.#
#.#.....#.#
#.#.###.#.#
#S........#
###########""".splitlines()
TURN = 1000

State = tuple[complex, complex]  # A place (row + column * 1j) and a heading.
PLACES = {row + col * 1j: mark for row, line in enumerate(MAZE) for col, mark in enumerate(line)}


def moves(state: State) -> Iterator[tuple[State, int]]:
    place, heading = state
    if PLACES[place + heading] != "#":
        yield (place + heading, heading), 1
    yield (place, heading * 1j), TURN
    yield (place, heading * -1j), TURN


start = next(place for place, mark in PLACES.items() if mark == "S")
best = wayout.shortest_paths(moves, (start, 1j), lambda state: PLACES[state[0]] == "E")
on_a_best_path = {place for place, _ in best.states}

for row, line in enumerate(MAZE):
    print(
        "".join("*" if row + col * 1j in on_a_best_path else mark for col, mark in enumerate(line))
    )
print(f"cost {best.cost}, by {best.count} path(s)")
