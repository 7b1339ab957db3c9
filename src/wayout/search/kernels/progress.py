"""How far a kernel has got, and why it returned. Every search kernel reports in this way."""

from wayout._jit import inline, record

# The outcomes.
NOT_STARTED = 0
RUNNING = 1  # The slice is used up. Call the kernel again.
FOUND = 2
EXHAUSTED = 3  # The frontier is empty.
NEEDS_ROOM = 4  # An array is full. Grow it, and call the kernel again.
NEEDS_HEAP = 5  # A priority does not fit the bucket queue. Move the frontier into a heap.
USER_ERROR = 6  # A user's compiled function raised, or gave a bad cost or estimate.


@record
class Progress:
    outcome: int = NOT_STARTED
    state: int = 0  # The state that was expanded last. If the outcome is `FOUND`, it is the goal.
    expanded: int = 0
    frontier_size: int = 0  # In states. Stale entries in the frontier are not counted.
    peak_frontier: int = 0

    @inline
    def restart(self) -> None:
        self.outcome = RUNNING
        self.expanded = self.frontier_size = self.peak_frontier = 0
