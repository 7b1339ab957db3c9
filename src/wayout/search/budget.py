"""How far a search may go before it gives up."""

import math
import numbers
import operator
import sys
from collections.abc import Callable
from typing import Any

from wayout._core.errors import InputError, LimitError, brief
from wayout._core.memory import machine_memory
from wayout._jit import clock, thread_state, timeout_clock

DEFAULT_MAX_MEMORY = 4 << 30

SECONDS_BETWEEN_REPORTS = 0.2

_SLICE_SECONDS = 0.005


class Budget:
    """Hands out expansions in slices, so that the inner loops need never read a clock.

    Between two slices a kernel returns to Python, which is also when Ctrl-C is noticed and when
    `progress` is called.

    Attributes:
        limit: The name of the argument whose limit was reached, or None.
    """

    __slots__ = (
        "_counted",
        "_deadline",
        "_last_count",
        "_max_memory",
        "_reported_at",
        "_slice",
        "_slice_began",
        "_spent",
        "_waited",
        "limit",
        "max_expanded",
        "progress",
    )

    def __init__(
        self,
        max_expanded: int | None = None,
        timeout: float | None = None,
        max_memory: int | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> None:
        self.max_expanded = None if max_expanded is None else _whole("max_expanded", max_expanded)
        self._max_memory = None if max_memory is None else _whole("max_memory", max_memory)
        self._deadline = math.inf
        self._slice = 1
        self._slice_began = self._waited = 0.0
        self._spent = "the machine's memory"
        self.limit: str | None = None
        self.progress = progress
        if progress is not None:
            if not callable(progress):
                raise InputError(
                    "progress must be a function that takes the number of states expanded, "
                    f"such as print, not {brief(progress)}"
                )
            self._counted, self._last_count, self._reported_at = 0, 0, clock()
        if timeout is not None:
            if not (isinstance(timeout, numbers.Real) and timeout >= 0):
                raise InputError(f"timeout must be 0 or more seconds, not {brief(timeout)}")
            self._deadline = timeout_clock() + min(timeout, sys.float_info.max)

    def allowance(self, expanded: int, most: int, paced: bool = False) -> int:
        """How many more states may be expanded before asking again: `most` or fewer, 0 to stop.

        An expansion takes from nanoseconds to seconds. With a time-out, or if `paced`, slices grow
        from one expansion to what takes a few milliseconds.
        """
        if self.progress is not None:
            self.report(expanded)
        if paced or self._deadline < math.inf:
            now, waited = timeout_clock(), thread_state.seconds_waiting_to_compile
            if waited != self._waited and self._slice_began:
                # An interpreted slice is so short that the Python around it must not count either.
                self._deadline += now - self._slice_began
            self._waited = waited
            if self.is_late():
                return 0
            was_quick = now - self._slice_began < _SLICE_SECONDS
            self._slice = most = min(
                most, self._slice * 2 if was_quick else math.ceil(self._slice / 2)
            )
            self._slice_began = now
        if self.max_expanded is None:
            return most
        if expanded >= self.max_expanded:
            self.limit, self._spent = "max_expanded", f"max_expanded ({self.max_expanded:,} states)"
        return max(min(most, self.max_expanded - expanded), 0)

    def report(self, expanded: int) -> None:
        """Call `progress` if that is due. Where a query takes several searches, it gets the sum."""
        if self.progress is None:
            return
        self._counted += expanded - (self._last_count if expanded >= self._last_count else 0)
        self._last_count = expanded
        if expanded and clock() - self._reported_at >= SECONDS_BETWEEN_REPORTS:
            self.progress(self._counted)
            self._reported_at = clock()

    def is_late(self) -> bool:
        """Whether the time is up."""
        if timeout_clock() < self._deadline:
            return False
        self.limit, self._spent = "timeout", "its timeout"
        return True

    def seconds_left(self) -> float:
        """How long until the time is up: infinity if there is no time-out."""
        return self._deadline - timeout_clock()

    def allows_memory(self, size: int) -> bool:
        """Whether the search may hold `size` bytes."""
        if self._max_memory is None:
            self._max_memory = min(DEFAULT_MAX_MEMORY, machine_memory() // 2)
        if size > self._max_memory:
            self.limit, self._spent = "max_memory", f"max_memory ({self._max_memory:,} bytes)"
        return size <= self._max_memory

    def note_no_memory(self) -> None:
        """The search could not get the memory that it asked for, though it was within its limit."""
        self.limit, self._spent = "max_memory", "the machine's memory"

    def error(self) -> LimitError:
        """The error for a job that is of no use unfinished. It names the budget that ran out."""
        return LimitError(
            f"the search went past {self._spent}; raise the limit, or search a smaller space"
        )


NO_LIMITS = Budget()  # Safe to share, unless `allows_memory` is called or `paced` is set.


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
