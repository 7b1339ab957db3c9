"""How far a search may go before it gives up."""

import math
import numbers
import operator
import sys
from typing import Any

from wayout._core.errors import InputError, brief
from wayout._core.jit import clock

_SLICE_SECONDS = 0.005


class Budget:
    """Hands out expansions in slices, so that the inner loops need never read a clock.

    Between two slices a kernel returns to Python, which is also when Ctrl-C is noticed.
    """

    __slots__ = ("_deadline", "_slice", "_slice_began", "max_expanded", "timeout")

    def __init__(self, max_expanded: int | None, timeout: float | None) -> None:
        self.max_expanded = None if max_expanded is None else _whole("max_expanded", max_expanded)
        self.timeout = timeout
        if timeout is not None:
            if not (isinstance(timeout, numbers.Real) and timeout >= 0):
                raise InputError(f"timeout must be 0 or more seconds, not {brief(timeout)}")
            self._slice: int = 1
            self._slice_began: float = clock()
            self._deadline: float = self._slice_began + min(timeout, sys.float_info.max)

    def allowance(self, expanded: int, most: int) -> int:
        """How many more states may be expanded before asking again: `most` or fewer, 0 to stop."""
        if self.timeout is not None:
            now = clock()
            if now >= self._deadline:
                return 0
            # An expansion takes from nanoseconds to seconds, so the slice finds its own size.
            was_quick = now - self._slice_began < _SLICE_SECONDS
            self._slice = most = min(
                most, self._slice * 2 if was_quick else math.ceil(self._slice / 2)
            )
            self._slice_began = now
        return most if self.max_expanded is None else min(most, self.max_expanded - expanded)


def _whole(name: str, value: Any) -> int:
    """`value` as an int. A float such as 1e6 is welcome."""
    try:
        if value == math.inf:
            return sys.maxsize
        whole = (
            int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
        )
        if whole >= 0:
            return whole
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a whole number, 0 or more, not {brief(value)}")
