"""What a search gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest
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


# The label of each step of a path, or a function that works them out from the path alone.
Labels = tuple[Any, ...] | Callable[[Sequence[Any]], tuple[Any, ...]]


class _Labelled:
    """A slot that is not a field, so that `asdict`, `replace` and `==` leave it out."""

    __slots__ = ("_labels",)


@dataclass(frozen=True, slots=True)
class Result(_Labelled):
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
        limit: What ended a search that gave up: "max_expanded", "timeout", "max_memory", or a
            beam's "width". Otherwise None.

    >>> import wayout
    >>> result = wayout.solve(wayout.Grid([[1, 5, 1]]), (0, 0), (0, 2))
    >>> bool(result), result.status, result.steps, result.cost
    (True, 'found', 2, 6)
    >>> result.moves, result.limit
    (('right', 'right'), None)
    """

    status: Status
    path: Sequence[Any]
    cost: float | None
    expanded: int
    peak_frontier: int
    seconds: float = field(compare=False)
    algorithm: str
    limit: str | None = field(default=None, kw_only=True)

    @property
    def found(self) -> bool:
        """Whether the path ends at a goal."""
        return self.status is Status.FOUND

    @property
    def steps(self) -> int | None:
        """The number of moves in the path, or None if it is empty."""
        return len(self.path) - 1 if len(self.path) else None

    @property
    def moves(self) -> tuple[Any, ...]:
        """A label for each step: the third item that `successors` gave with it, or else None.

        A grid's are its directions, such as "up-left", and a lock's its turns: "wheel 2 down".
        """
        labels = getattr(self, "_labels", None) or getattr(type(self.path), "_labels", None)
        if labels is None:
            return (None,) * (self.steps or 0)
        return tuple(labels(self.path) if callable(labels) else labels)

    def __getstate__(self) -> list[Any]:
        return [getattr(self, name, None) for name in _SAVED]

    def __setstate__(self, state: list[Any]) -> None:
        """A pickle from an earlier release has fewer items."""
        for name, value in zip_longest(_SAVED, state):
            object.__setattr__(self, name, value)

    def _repr_png_(self) -> bytes | None:
        """In a notebook, a result shows as its path does: on a grid, as a picture."""
        return getattr(self.path, "_repr_png_", lambda: None)()

    def __bool__(self) -> bool:
        return self.found


_SAVED = (*Result.__slots__, "_labels")


class _UnfrozenResult(_Labelled):
    __slots__ = Result.__slots__


def new_result(*fields: Any) -> Result:
    """The same as `Result(*fields)`. A frozen dataclass's own constructor takes a microsecond."""
    new: Any = _UnfrozenResult()
    new.status, new.path, new.cost, new.expanded, new.peak_frontier, new.seconds, new.algorithm = (
        fields
    )
    new.limit = None
    new.__class__ = Result
    return new  # type: ignore[no-any-return]


def with_labels(result: Result, labels: Labels) -> Result:
    """Give a new result its `moves`."""
    object.__setattr__(result, "_labels", labels)
    return result


def as_cost(total: float, has_whole_costs: bool) -> float:
    """A kernel's sum of moves as a caller sees it: an int where it is certainly exact."""
    return int(total) if has_whole_costs and total < 2.0**53 else float(total)
