"""What a search writes down about each cell."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline

# A mark is a stamp, a settled bit and the direction by which the cell was entered.
DIRECTION_BITS = 0b01111
FROM_NOWHERE = 8  # The direction by which a start is entered.
BY_LINK = 9
SETTLED = 0b10000
STAMP_STEP = 0b100000
LAST_STAMP = 0x10000 - STAMP_STEP


class Scratch(NamedTuple):
    """Arrays that are never cleared, so that a short search is as quick on a large map as a small.

    Each search has a higher stamp than the last. A cell whose mark is below it is not yet reached,
    and its cost is left over from an earlier search.
    """

    marks: NDArray[Any]
    cost_to: NDArray[Any]
    stamp: int

    @inline
    def later(self, searches: int) -> "Scratch":
        """The same arrays, as they are lent to a later search."""
        return Scratch(self.marks, self.cost_to, self.stamp + searches * STAMP_STEP)

    @inline
    def is_reached(self, cell: int) -> Any:
        return self.marks[cell] >= self.stamp

    @inline
    def is_settled(self, cell: int) -> Any:
        """Whether a reached cell has been expanded."""
        return (self.marks[cell] & SETTLED) != 0

    @inline
    def entered_by(self, cell: int) -> Any:
        return self.marks[cell] & DIRECTION_BITS

    @inline
    def reach(self, cell: int, direction: int, cost: float) -> None:
        self.marks[cell] = self.stamp | direction
        self.cost_to[cell] = cost

    @inline
    def settle(self, cell: int) -> None:
        self.marks[cell] |= SETTLED
