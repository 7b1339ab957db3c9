"""Begins a search again when it meets a state that is too long for its rows, or of a new type."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from wayout.search.query import Query
from wayout.search.space import State

P = ParamSpec("P")
R = TypeVar("R")


class LayoutWidened(Exception):
    """The space has a wider layout now."""


def restarting(search: Callable[P, R]) -> Callable[P, R]:
    @wraps(search)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        while True:
            with suppress(LayoutWidened):
                return search(*args, **kwargs)

    return run


class Reporter:
    """Tells observers of each expansion once. A restarted search repeats its first ones."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._told = self._to_skip = 0

    def restart(self) -> None:
        self._to_skip = self._told

    def report(self, expansions: Iterable[tuple[State, float]]) -> None:
        listed = list(expansions)
        new, self._to_skip = listed[self._to_skip :], max(self._to_skip - len(listed), 0)
        self._told += len(new)
        self._query.report_expanded(new)
