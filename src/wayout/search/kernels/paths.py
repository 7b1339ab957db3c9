"""Point-to-point queries: one call of a kernel starts the search, runs it and writes the path."""

from typing import Any, Protocol

from numpy.typing import NDArray

from wayout._jit import kernel
from wayout.search.kernels.progress import FOUND, NOT_STARTED, Progress

SAME_GOALS = -1  # As a goal, this keeps the goals that the search was built with.


class PathSearch(Protocol):
    """A record that can answer one query after another. All but `make_room` are inlined."""

    progress: Progress

    def start(self, start: int, goal: int) -> None:
        """Begin a query. If `make_room` must run first, leave the outcome at `NOT_STARTED`."""

    def advance(self, allowance: int, trace: NDArray[Any]) -> None:
        """Expand up to `allowance` more states, and list them in `trace` unless that is empty."""

    def path_length(self, end: int) -> int:
        """How many states are on the path to the state `end`."""

    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        """Return that path's cost. `path` has its length, and must be filled if `is_wanted`."""

    def make_room(self) -> bool:
        """Grow the full array, or reset the stamps, so that the kernel can resume."""


@kernel
def find_path(
    search: PathSearch,
    start: int,
    goal: int,
    allowance: int,
    trace: NDArray[Any],
    path_buffer: NDArray[Any],
) -> tuple[int, float]:
    """Start or resume a query. Once it is at a goal, do as `read_path` does."""
    progress = search.progress
    if progress.outcome == NOT_STARTED:
        search.start(start, goal)
    if progress.outcome != NOT_STARTED and progress.outcome != FOUND:
        search.advance(allowance, trace)
    return read_path(search, progress.state, path_buffer) if progress.outcome == FOUND else (0, 0.0)


@kernel(steps=lambda path_buffer: 4 * len(path_buffer))
def read_path(search: PathSearch, end: int, path_buffer: NDArray[Any]) -> tuple[int, float]:
    """The length of the path to `end`. If it fits the buffer, write it and return its cost too."""
    length = search.path_length(end)
    if length > len(path_buffer):
        return length, 0.0
    return length, search.write_path(end, path_buffer[:length], True)
