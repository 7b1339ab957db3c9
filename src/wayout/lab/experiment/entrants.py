"""One algorithm on one maze: runs it, checks its answers, and times it."""

import os
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any, TypeVar

from wayout.grid.model import Grid
from wayout.lab.contenders import Contender
from wayout.lab.verdicts import failure_of, fault_of
from wayout.lab.watchdog import OverdueError, within
from wayout.search.result import Result, Status
from wayout.search.solver import solve

R = TypeVar("R")

REPEAT_SECONDS = 0.01  # A fast search is looped until one repeat takes at least this long.
WRONG, ERROR = "wrong", "error"  # The statuses that a row has besides those of a result.

_GRACE = 1.2  # A search that asks its budget ends itself first, and so can say how far it got.


class Entrant:
    """A compiled algorithm, which is trusted, and runs for as long as it needs.

    Attributes:
        status: That of its result, or `WRONG` or `ERROR`.
        problem: Why it has no answer. It is then not timed.
        result: That of its first search, unless that is wrong.
        seconds: The time of one search, in each repeat so far.
    """

    def __init__(self, contender: Contender, maze: Grid) -> None:
        self.contender, self._maze = contender, maze
        self.status: str = ERROR
        self.problem: str | None = None
        self.result: Result | None = None
        self.seconds: list[float] = []
        self._loops = 1

    def warm_up(self) -> None:
        """Get its answer, and find how many searches fill a repeat."""
        self._note(self._search())
        while self.problem is None and self._loops * self._time() < REPEAT_SECONDS:
            self._loops *= 2

    def repeat(self) -> None:
        if self.problem is None:
            self.seconds.append(self._time())

    def _search(self) -> Result:
        return solve(self._maze, algorithm=self.contender.strategy)

    def _time(self) -> float:
        return self._loop()[0]

    def _loop(self) -> tuple[float, Result]:
        """The mean time of a search, and the last result."""
        maze, strategy = self._maze, self.contender.strategy
        began = time.perf_counter()
        for _ in range(self._loops):
            result = solve(maze, algorithm=strategy)
        return (time.perf_counter() - began) / self._loops, result

    def _note(self, result: Result) -> None:
        self.status, self.result = result.status.value, result
        if result.status is Status.GAVE_UP:
            self.problem = self._why_it_gave_up(result)

    def _why_it_gave_up(self, result: Result) -> str:
        if result.limit == "width":
            return "it dropped some cells and then found no path; try a wider beam"
        return "it ran out of memory" if result.limit == "max_memory" else "it gave up"


class _DisqualifiedError(Exception):
    """Its arguments are a status and a problem."""


class WatchedEntrant(Entrant):
    """An algorithm in plain Python, which may raise, never end, or answer wrongly."""

    def __init__(self, contender: Contender, maze: Grid, timeout: float) -> None:
        super().__init__(contender, maze.copy())  # Whatever it does to this, the others are spared.
        self._true_maze, self._timeout = maze, timeout
        self._overdue = f"it had not ended after {timeout:g} s, and was stopped"

    def warm_up(self) -> None:
        self._unless_disqualified(super().warm_up)

    def repeat(self) -> None:
        self._unless_disqualified(super().repeat)

    def _unless_disqualified(self, work: Callable[[], None]) -> None:
        try:
            work()
        except _DisqualifiedError as error:
            self.status, self.problem = error.args
            if self.result is not None:
                self.problem = f"its first answer was right, but on a later run {self.problem}"
            self.result = None

    def _search(self) -> Result:
        search = partial(solve, self._maze, algorithm=self.contender.strategy)
        return self._checked(self._watched(partial(search, timeout=self._timeout)))

    def _time(self) -> float:
        """What it prints is shown for its first search alone."""
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):  # noqa: PTH123
            seconds, result = self._watched(self._loop)
        if self._checked(result).status is Status.GAVE_UP:
            raise _DisqualifiedError(Status.GAVE_UP.value, self._why_it_gave_up(result))
        return seconds

    def _watched(self, work: Callable[[], R]) -> R:
        try:
            return watched(self._timeout, work)
        except OverdueError:
            raise _DisqualifiedError(Status.GAVE_UP.value, self._overdue) from None
        except (Exception, SystemExit) as error:
            raise _DisqualifiedError(ERROR, failure_of(error)) from None

    def _checked(self, result: Any) -> Result:
        if self.contender.is_own and (fault := fault_of(self._true_maze, result)):
            raise _DisqualifiedError(WRONG, fault)
        checked: Result = result
        return checked

    def _why_it_gave_up(self, result: Result) -> str:
        if result.limit == "timeout":
            return self._overdue
        return super()._why_it_gave_up(result)


def watched(timeout: float, work: Callable[[], R]) -> R:
    """Run a search that has this time-out, and stop it if it takes no notice."""
    return within(_GRACE * timeout + 2 * REPEAT_SECONDS, work)
