"""A path in words, such as "right 4, down 2"."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.grid.lattice import Lattice
from wayout.grid.moves import Cell

# For each of a volume's axes, the words for no step, a step up in number and a step down.
_WORDS = ("", "in", "out"), ("", "down", "up"), ("", "right", "left")


class Leg(NamedTuple):
    """Some steps in a direction of `MoveCommand`, a "wait", or one longer move "to" its end."""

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


def are_links(cells: Any, links: Sequence[tuple[Cell, Cell, float]]) -> NDArray[np.bool_]:
    """Which moves of a path take one of these links to a cell that is no neighbour."""
    ways, cells = {link[:2] for link in links}, np.asarray(cells)
    is_link = (abs(np.diff(cells, axis=0)) > 1).any(axis=1) & bool(ways)
    for move in np.flatnonzero(is_link).tolist():
        is_link[move] = tuple(map(tuple, cells[move : move + 2].tolist())) in ways
    return is_link  # type: ignore[no-any-return]


@cache
def _names_on(lattice: Lattice) -> dict[tuple[int, ...], str]:
    """The name of each move to a neighbour, by what it adds to the lattice's coordinates."""
    if not lattice.layout:
        lattice = lattice._replace(moves=3**lattice.axes - 1)
    return {
        tuple(vector.tolist()): "-".join(
            words[sign]
            for words, sign in zip(_WORDS[-len(vector) :], np.sign(vector), strict=True)
            if sign
        )
        for vector in lattice.allowed_vectors()
    }


def _are_steps(moves: NDArray[Any], lattice: Lattice) -> NDArray[np.bool_]:
    if not lattice.layout:
        return np.asarray((abs(moves) <= 1).all(axis=1))
    return np.asarray((moves[:, None] == lattice.allowed_vectors()).all(axis=2).any(axis=1))


def turns_of(cells: NDArray[Any], lattice: Lattice) -> NDArray[np.intp]:
    """The places in a path at which a leg begins or ends."""
    moves, is_turn = np.diff(lattice.coordinates(cells), axis=0), np.ones(len(cells), bool)
    is_turn[1:-1] = (moves[1:] != moves[:-1]).any(axis=1) | ~_are_steps(moves[1:], lattice)
    return np.flatnonzero(is_turn)


def directions_along(cells: NDArray[Any], lattice: Lattice) -> Directions:
    turns, points, names = turns_of(cells, lattice), lattice.coordinates(cells), _names_on(lattice)
    last_moves = (points[turns[1:]] - points[turns[1:] - 1]).tolist()
    return Directions(
        Leg(names.get(tuple(move), "to" if any(move) else "wait"), steps, tuple(end))
        for move, steps, end in zip(
            last_moves, np.diff(turns).tolist(), cells[turns[1:]].tolist(), strict=True
        )
    )
