"""Checks on what a user's functions give back, so that the loops can trust it."""

import math
from collections.abc import Callable, Iterable
from numbers import Number
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.space import Heuristic, Move, State, Successors
from wayout.search.textbook.nodes import Moves

_NAMES = "successors", "predecessors"
_PAIRS = (
    "successors must yield (next_state, cost) pairs, with cost 1 if all moves are alike",
    "predecessors must yield (previous_state, cost) pairs, with cost 1 if all moves are alike",
)


def checked_successors(
    successors: Successors,
    start: State,
    on_label: Callable[[], object] | None = None,
    backwards: bool = False,
) -> Callable[[State], Moves]:
    """Wrap `successors` to give a list of pairs whose costs are finite and not negative.

    Args:
        on_label: Called when the first move that has a label is met. Labels are dropped.
        backwards: Whether the function is `predecessors`, for the sake of error messages.
    """
    name, infinity, has_labels = _NAMES[backwards], math.inf, False

    def moves_from(state: State) -> Moves:
        nonlocal has_labels
        given = successors(state)
        try:
            moves: list[Any] = list(given)
        except TypeError:
            if isinstance(given, Iterable):
                raise
            raise InputError(
                f"{name}({brief(state)}) returned {brief(given)}; {_PAIRS[backwards]}"
            ) from None
        if state is not start:
            try:
                pairs = [(to, cost) for to, cost, _ in moves] if has_labels else moves
                for _, cost in pairs:
                    if not (
                        cost >= 0
                        if type(cost) is int
                        else type(cost) is float and 0.0 <= cost < infinity
                    ):
                        break
                else:
                    return pairs
            except (TypeError, ValueError):
                pass
        checked = [checked_move(state, move, state is start, backwards) for move in moves]
        if not has_labels and any(len(move) > 2 for move in checked):
            has_labels = True
            if on_label is not None:
                on_label()
        return [move[:2] for move in checked if move[1] != infinity]

    return moves_from


def checked_move(state: State, move: Any, is_first: bool = False, backwards: bool = False) -> Move:
    """One of a state's moves, with its cost as a Python number."""
    name = _NAMES[backwards]
    try:
        next_state, cost, *label = move
    except (TypeError, ValueError):
        next_state, cost, label = None, None, []
    cost = _python_number(cost)
    if cost is None or (is_first and _is_bare_state(state, next_state, 2 + len(label))):
        raise InputError(
            f"{name}({brief(state)}) gave {brief(move)}, which lacks a cost; {_PAIRS[backwards]}"
        )
    if len(label) > 1:
        raise InputError(
            f"{name}({brief(state)}) gave {brief(move)}, which has {2 + len(label)} items; "
            f"{_PAIRS[backwards]}, and a third item may name the move"
        )
    if cost != cost or cost < 0:
        tail, head = (next_state, state) if backwards else (state, next_state)
        raise InputError(
            f"the move from {brief(tail)} to {brief(head)} costs {cost}; "
            "a cost must be 0 or more (leave out a move that cannot be made)"
        )
    try:
        hash(next_state)
    except TypeError:
        raise InputError(
            f"{name}({brief(state)}) gave {brief(next_state)}, which is not hashable; "
            "use a tuple in place of a list, and a frozenset in place of a set"
        ) from None
    return (next_state, cost, label[0]) if label else (next_state, cost)


def _is_bare_state(state: State, first_item: Any, length: int) -> bool:
    """If states are tuples such as (row, col) or (x, y, z), a bare one looks like a move."""
    if not (isinstance(state, tuple) and len(state) == length and isinstance(state[1], Number)):
        return False
    if isinstance(state[0], Number):
        return isinstance(first_item, Number)
    if length == 2 or type(first_item) is not type(state[0]):
        return False
    return not isinstance(first_item, tuple) or len(first_item) == len(state[0]) != length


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
