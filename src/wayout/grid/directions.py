"""A path in words, such as "right 4, down 2"."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.moves import DIRECTIONS, STEPS, Cell

_NAME_OF = dict(zip(STEPS, DIRECTIONS, strict=True))


class Leg(NamedTuple):
    """Some steps in one of `MoveCommand`'s directions, or one longer move "to" its end."""

    direction: str
    steps: int
    end: Cell

    def __str__(self) -> str:
        return f"{self.direction} {self.end if self.direction == 'to' else self.steps}"


class Directions(tuple[Leg, ...]):
    """Legs that print as a sentence."""

    __slots__ = ()

    def __str__(self) -> str:
        return ", ".join(map(str, self))


def are_long(cells: Any) -> NDArray[np.bool_]:
    """Which moves of a path go past a neighbour: by a link, or to the next waypoint."""
    return (abs(np.diff(cells, axis=0)) > 1).any(axis=1)  # type: ignore[no-any-return]


def turns_of(cells: NDArray[Any]) -> NDArray[np.intp]:
    """The places in a path at which a leg begins or ends."""
    moves, is_turn = np.diff(cells, axis=0), np.ones(len(cells), bool)
    is_turn[1:-1] = (moves[1:] != moves[:-1]).any(axis=1) | are_long(cells)[1:]
    return np.flatnonzero(is_turn)


def directions_along(cells: NDArray[Any]) -> Directions:
    turns = turns_of(cells)
    last_moves = (cells[turns[1:]] - cells[turns[1:] - 1]).tolist()
    return Directions(
        Leg(_NAME_OF.get((rows, cols), "to"), steps, (row, col))
        for (rows, cols), steps, (row, col) in zip(
            last_moves, np.diff(turns).tolist(), cells[turns[1:]].tolist(), strict=True
        )
    )
