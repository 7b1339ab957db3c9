"""Goes over a finished path with the user's functions, to name its steps or to price them."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, NoReturn

from wayout._core.errors import InputError, brief
from wayout.search.checks import checked_move
from wayout.search.space import Move, State, Successors
from wayout.search.tolerances import is_tie


def has_labels(successors: Successors, state: State) -> bool:
    """Whether any move out of this state has a label."""
    return any(isinstance(move, tuple | list) and len(move) == 3 for move in successors(state))


def labels_along(
    successors: Successors, path: Sequence[State], takes_first: bool
) -> tuple[Any, ...]:
    """Each step's label, or None. Of several moves to one state, BFS and DFS take the first."""
    moves = (_move_between(successors, *step, takes_first) for step in pairwise(path))
    return tuple(move[-1] if len(move) == 3 else None for move in moves)


def step_costs(successors: Successors, path: Sequence[State]) -> Iterator[float]:
    """The cost of the cheapest move for each step, or infinity where there is none."""
    return (_move_between(successors, *step)[1] for step in pairwise(path))


def are_equal_costs(one: float, other: float) -> bool:
    return one == other or (is_tie(one, other) and is_tie(other, one))


def refuse_predecessors(
    successors: Successors, predecessors: Successors, path: Sequence[State]
) -> NoReturn:
    """Name the step on which the two functions differ, in a path that was found from both ends."""
    steps = list(zip(pairwise(path), step_costs(successors, path), strict=True))
    for (tail, head), cost in reversed(steps):
        back = _move_between(predecessors, head, tail)[1]
        if back < math.inf and not are_equal_costs(cost, back):
            forward = "has no move to it" if cost == math.inf else f"gives a cost of {cost}"
            raise InputError(
                f"predecessors({brief(head)}) gives {brief(tail)} at a cost of {back}, but "
                f"successors({brief(tail)}) {forward}; predecessors must yield exactly the moves "
                "into a state, each with its cost"
            )
    raise InputError(
        "successors or predecessors gave other moves when it was called again; "
        "they must give the same result each time"
    )


def _move_between(
    successors: Successors, tail: State, head: State, takes_first: bool = False
) -> Move:
    """The cheapest move, or the first that can be made. If there is none, it costs infinity."""
    given = (tuple(move) for move in successors(tail))
    moves = [checked_move(tail, move) for move in given if move[0] == head]
    moves = [move for move in moves if move[1] < math.inf] or [(head, math.inf)]
    return moves[0] if takes_first else min(moves, key=itemgetter(1))
