"""The Observer pattern: what a search tells those who watch it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from wayout.search.result import Result, Status
from wayout.search.space import Space


class EventKind(StrEnum):
    """A search sends `STARTED`, then `EXPANDED` for each state in order, then one of the rest."""

    STARTED = "started"
    EXPANDED = "expanded"
    PATH_FOUND = "path_found"
    NO_PATH = "no_path"
    GAVE_UP = "gave_up"

    def __repr__(self) -> str:
        return repr(self.value)


LAST_EVENT = {
    Status.FOUND: EventKind.PATH_FOUND,
    Status.NO_PATH: EventKind.NO_PATH,
    Status.GAVE_UP: EventKind.GAVE_UP,
}


class Event(NamedTuple):
    """One moment of a search.

    Attributes:
        kind: "started", "expanded", "path_found", "no_path" or "gave_up".
        space: What is being searched.
        goals: The goal states; empty if the goal is a predicate.
        state: The start, the state being expanded, or the end of the result's path.
        cost: The cost of the way to `state`.
        result: The outcome, in the last event only.

    >>> import wayout
    >>> class Last:
    ...     def notify(self, event):
    ...         self.event = event
    >>> result = wayout.solve(wayout.Grid([[1, 3]]), (0, 0), (0, 1), observers=[last := Last()])
    >>> last.event.kind, last.event.state, last.event.cost, last.event.result is result
    ('path_found', (0, 1), 3, True)
    """

    kind: EventKind
    space: Space
    goals: Sequence[Any]
    state: Any
    cost: float | None
    result: Result | None = None


class Observer(Protocol):
    """Any object with a `notify` method.

    >>> import wayout
    >>> class Narrator:
    ...     def notify(self, event):
    ...         print(event.kind, end=", ")
    >>> wayout.solve(wayout.Grid([[1, 1]]), (0, 0), (0, 1), observers=[Narrator()]).cost
    started, expanded, expanded, path_found, 1
    """

    def notify(self, event: Event) -> None:
        """Take note of one event. An exception raised here ends the search."""
