"""The one loop that calls a kernel again and again until it has finished."""

from collections.abc import Callable
from typing import Any

from wayout.search.budget import Budget
from wayout.search.kernels.progress import EXHAUSTED, FOUND, RUNNING, Progress
from wayout.search.result import Status

SLICE = 1 << 18  # This many expansions take a few hundredths of a second.
TRACED_SLICE = 1 << 12  # The length of a trace, which lists the states that a slice expanded.

_NO_PATH = Status.NO_PATH  # Looking up an enum's member is slow.


def run_in_slices(
    advance: Callable[[int], object],
    make_room: Callable[[], bool],
    progress: Progress,
    budget: Budget,
    slice_size: int = SLICE,
    paced: bool = False,
) -> Status:
    """Run a kernel to its end, or until the budget is spent.

    Python runs between slices, so that is when the clock is read and Ctrl-C is noticed.

    Args:
        advance: Calls the kernel, with the number of states that it may expand.
        make_room: Called if the kernel stopped early, to mend what `progress.outcome` says is
            lacking. It returns False if that is not allowed.
        progress: The record that the kernel updates.
        paced: Whether one expansion may be slow, so that slices must be sized by the clock.
    """
    while True:
        allowance = budget.allowance(progress.expanded, slice_size, paced)
        advance(allowance)
        if progress.outcome == FOUND:
            return Status.FOUND
        if progress.outcome == EXHAUSTED:
            return Status.NO_PATH
        if not (allowance if progress.outcome == RUNNING else make_room()):
            return Status.GAVE_UP


def final_status(search: Any, status: Status, budget: Budget) -> Status:
    """How a search ended. A beam that has dropped states cannot show that there is no path."""
    if status is _NO_PATH and getattr(getattr(search, "frontier", None), "has_dropped", False):
        budget.limit = "width"
        return Status.GAVE_UP
    return status
