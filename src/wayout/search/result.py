"""What a search gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    """How a search ended. `GAVE_UP` means that a budget ran out, so a path may still exist.

    >>> Status.NO_PATH == "no_path"
    True
    """

    FOUND = "found"
    NO_PATH = "no_path"
    GAVE_UP = "gave_up"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of one search. It is true if a goal was reached.

    Attributes:
        status: "found", "no_path" or "gave_up".
        path: The states from start to goal, both included; empty if none was found. After a
            failed search with `partial=True`, the way to the expanded state nearest the goal.
        cost: The sum of the path's moves, or None if there is no path.
        expanded: How many states were taken from the frontier, the goal included.
        peak_frontier: The most states that waited in the frontier at once.
        seconds: The search's time, without compiling and without its observers.
        algorithm: The name of what ran.

    >>> import wayout
    >>> result = wayout.solve(wayout.Grid([[1, 5, 1]]), (0, 0), (0, 2))
    >>> bool(result), result.status, result.steps, result.cost
    (True, 'found', 2, 6)
    """

    status: Status
    path: Sequence[Any]
    cost: float | None
    expanded: int
    peak_frontier: int
    seconds: float = field(compare=False)
    algorithm: str

    @property
    def found(self) -> bool:
        """Whether the path ends at a goal."""
        return self.status is Status.FOUND

    @property
    def steps(self) -> int | None:
        """The number of moves in the path, or None if it is empty."""
        return len(self.path) - 1 if len(self.path) else None

    def _repr_png_(self) -> bytes | None:
        """In a notebook, a result shows as its path does: on a grid, as a picture."""
        return getattr(self.path, "_repr_png_", lambda: None)()

    def __bool__(self) -> bool:
        return self.found


class _UnfrozenResult:
    __slots__ = Result.__slots__


def new_result(*fields: Any) -> Result:
    """The same as `Result(*fields)`. A frozen dataclass's own constructor takes a microsecond."""
    new: Any = _UnfrozenResult()
    new.status, new.path, new.cost, new.expanded, new.peak_frontier, new.seconds, new.algorithm = (
        fields
    )
    new.__class__ = Result
    return new  # type: ignore[no-any-return]


def as_cost(total: float, has_whole_costs: bool) -> float:
    """A kernel's sum of moves as a caller sees it: an int where it is certainly exact."""
    return int(total) if has_whole_costs and total < 2.0**53 else float(total)
