"""A maze with keys (a-d) and doors (A-D): the state is a cell and the keys that you hold."""

from collections.abc import Iterator

import wayout

MAZE = """\
###############
#b..A...S...#E#
#####.#####.#C#
#c.B..#a....#.#
#####.#######.#
#.............#
###############""".splitlines()

State = tuple[int, int, frozenset[str]]


def moves(state: State) -> Iterator[tuple[State, int]]:
    row, col, keys = state
    for to_row, to_col in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
        mark = MAZE[to_row][to_col]
        if mark != "#" and (mark not in "ABCD" or mark.lower() in keys):
            yield (to_row, to_col, keys | {mark} if mark in "abcd" else keys), 1


result = wayout.solve(moves, (1, 8, frozenset()), lambda state: MAZE[state[0]][state[1]] == "E")
passed = [MAZE[row][col] for row, col, _ in result.path]
print(f"{result.steps} steps, by way of", " ".join(dict.fromkeys(filter(str.isalpha, passed))))
