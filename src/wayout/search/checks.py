"""Checks on what a user's functions give back, so that the loops can trust it."""

import math
from collections.abc import Callable, Iterable
from numbers import Number
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.space import Heuristic, State, Successors
from wayout.search.textbook.nodes import Moves

_PAIRS = "successors must yield (next_state, cost) pairs, with cost 1 if all moves are alike"


def checked_successors(successors: Successors, start: State) -> Callable[[State], Moves]:
    """Wrap `successors` to give a list of pairs whose costs are finite and not negative."""
    # If states are pairs such as (row, col), a bare successor looks like a (state, cost) pair.
    may_lack_cost = (
        isinstance(start, tuple)
        and len(start) == 2
        and all(isinstance(part, Number) for part in start)
    )
    infinity = math.inf

    def moves_from(state: State) -> Moves:
        given = successors(state)
        try:
            moves = list(given)
        except TypeError:
            if isinstance(given, Iterable):
                raise
            raise InputError(
                f"successors({brief(state)}) returned {brief(given)}; {_PAIRS}"
            ) from None
        if state is not start:
            try:
                for _, cost in moves:
                    if not (
                        cost >= 0
                        if type(cost) is int
                        else type(cost) is float and 0.0 <= cost < infinity
                    ):
                        break
                else:
                    return moves
            except (TypeError, ValueError):
                pass
        checked = (_checked_move(state, move, may_lack_cost and state is start) for move in moves)
        return [move for move in checked if move[1] != infinity]

    return moves_from


def _checked_move(state: State, move: Any, may_lack_cost: bool) -> tuple[State, float]:
    try:
        next_state, cost = move
    except (TypeError, ValueError):
        next_state = cost = None
    cost = _python_number(cost)
    if cost is None or (may_lack_cost and isinstance(next_state, Number)):
        raise InputError(
            f"successors({brief(state)}) gave {brief(move)}, which lacks a cost; {_PAIRS}"
        )
    if cost != cost or cost < 0:
        raise _bad_cost(state, next_state, cost)
    _check_hashable(state, next_state)
    return next_state, cost


def _check_hashable(state: State, next_state: State) -> None:
    """Raise `InputError` if the move from `state` leads to something that cannot be a state."""
    try:
        hash(next_state)
    except TypeError:
        raise InputError(
            f"successors({brief(state)}) gave {brief(next_state)}, which is not hashable; "
            "use a tuple in place of a list, and a frozenset in place of a set"
        ) from None


def _bad_cost(state: State, next_state: State, cost: float) -> InputError:
    """The error for a move whose cost is negative or NaN."""
    return InputError(
        f"the move from {brief(state)} to {brief(next_state)} costs {cost}; "
        "a cost must be 0 or more (leave out a move that cannot be made)"
    )


def checked_heuristic(heuristic: Heuristic) -> Heuristic:
    """Wrap `heuristic` to give a Python number that is not negative."""

    def estimate(state: State) -> float:
        given = heuristic(state)
        value = given if type(given) is int or type(given) is float else _python_number(given)
        if value is None or value != value:
            raise _bad_estimate(state, given)
        # A negative estimate at a goal would let a costly path to it be expanded first.
        return value if value > 0 else 0

    return estimate


def _bad_estimate(state: State, value: object) -> InputError:
    """The error for a heuristic that gives something other than a number."""
    return InputError(
        f"the heuristic gave {brief(value)} for {brief(state)}; it must give a number, "
        "no more than the cost from there to a goal"
    )


def _python_number(value: Any) -> Any:
    """`value` if it is a real number, else None. NumPy's become Python's, which do not overflow."""
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    return value if isinstance(value, Number) and not isinstance(value, complex) else None
