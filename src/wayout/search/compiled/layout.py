"""How a user's state is laid out as words."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.search.space import State


class Layout:
    """The shape of a space's states, taken from its start: an int, or tuples of them, nested."""

    def __init__(self, start: State) -> None:
        self._start = start
        self.blank = _blanked(start)  # The same shape, with 0 for each int and False for each bool.
        self.width = len(list(_ints_of(start)))
        self.checked_words([start], "start")

    def words_of(self, state: State) -> list[int] | None:
        """The state as words, or None if it has another shape or is too large."""
        if _blanked(state) != self.blank:
            return None
        words = [int(part) for part in _ints_of(state) if isinstance(part, Integral | np.bool_)]
        fits = len(words) == self.width > 0 and all(-(2**63) <= word < 2**63 for word in words)
        return words if fits else None

    def checked_words(self, states: Sequence[State], role: str) -> NDArray[np.int64]:
        """The states' words, one state after another. One that does not fit is an error."""
        words = []
        for state in states:
            if (row := self.words_of(state)) is None:
                cure = (
                    "remove @wayout.compiled"
                    if state is self._start
                    else f"make it like {brief(self._start)}"
                )
                raise InputError(
                    f"the {role} {brief(state)} does not suit a compiled space, whose states "
                    "are an int or a tuple of ints, each from -2**63 to 2**63 - 1; "
                    f"change it, or {cure}"
                )
            words += row
        return np.array(words, np.int64)

    def states_of(self, rows: NDArray[np.int64]) -> list[State]:
        """The states whose words are the rows of a 2-D array."""
        if type(self.blank) is int:
            return rows[:, 0].tolist()  # type: ignore[no-any-return]
        if type(self.blank) is tuple and all(type(part) is int for part in self.blank):
            return list(map(tuple, rows.tolist()))
        return [_filled(self.blank, iter(row)) for row in rows.tolist()]


def _ints_of(state: State) -> Iterator[Any]:
    if isinstance(state, tuple):
        for part in state:
            yield from _ints_of(part)
    else:
        yield state


def _filled(shape: State, words: Iterator[int]) -> State:
    if not isinstance(shape, tuple):
        return bool(next(words)) if isinstance(shape, bool | np.bool_) else next(words)
    parts = [_filled(part, words) for part in shape]
    return type(shape)(*parts) if hasattr(shape, "_fields") else tuple(parts)


def _blanked(state: State) -> State:
    return _filled(state, repeat(0))
