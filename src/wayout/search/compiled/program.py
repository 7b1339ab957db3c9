"""One search's compiled functions, and what to do when one of them stops."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.search.checks import checked_heuristic, checked_successors
from wayout.search.compiled.adapters import Adapters
from wayout.search.compiled.calls import FAILED
from wayout.search.compiled.context import Job
from wayout.search.compiled.diagnosis import error_at
from wayout.search.compiled.functions import NO_FUNCTION, UserFunctions
from wayout.search.compiled.layout import MOST_STATE_BYTES, STATE_RULE
from wayout.search.compiled.layouts import Layouts
from wayout.search.compiled.translation.captures import python_function
from wayout.search.compiled.translation.errors import RAISED, Failure, Place
from wayout.search.compiled.values.conversions import DOES_NOT_FIT
from wayout.search.compiled.values.states import NEEDS_ROOM
from wayout.search.result import as_cost
from wayout.search.space import State

_FIRST_MOVES = 32
_JOBS: tuple[Job, ...] = ("successors", "goal", "heuristic")


class _RaisedOnlyCompiled(InputError, IndexError):
    """The usual cause is a `numba.njit` helper, which checks no index when Python calls it."""


class Program:
    """A user's functions, compiled for a layout that holds the starts and the goals.

    Attributes:
        originals: The Python functions, by their jobs.
        goal_words: The goal states, if the goal is not a predicate.
        functions: What the kernels take.
    """

    def __init__(
        self,
        adapters: Adapters,
        layouts: Layouts,
        functions: dict[Job, Any],
        starts: Sequence[State],
        goals: Sequence[State] = (),
    ) -> None:
        self._layouts, self._start = layouts, starts[0]
        self.layout = layouts.get(starts, goals)
        self.goal_words = self.layout.checked_words(goals, "goal")
        self.originals = {job: each for job, each in functions.items() if each is not None}
        self.adapters = {
            job: adapters.get(each, job, self.layout) for job, each in self.originals.items()
        }
        self.has_whole_costs = self.adapters["successors"].has_whole_costs
        successors, predicate, heuristic = (
            self.adapters[job].context.address if job in self.adapters else NO_FUNCTION
            for job in _JOBS
        )
        none: Any = np.zeros(0)
        self.functions = UserFunctions(
            successors, predicate, heuristic, len(goals), self.layout.width, none, none, none
        )
        self.functions.resize_buffer(_FIRST_MOVES)

    def as_cost(self, total: float) -> float:
        return as_cost(total, self.has_whole_costs)

    def evaluate(self, job: Job, words: NDArray[np.int64]) -> float | None:
        """What the compiled goal test or heuristic gives for a state. None if it fails."""
        value = self.adapters[job].context.call(_address(words), 0, 0, 0)
        return None if value == FAILED else value

    def moves_from(self, words: NDArray[np.int64]) -> tuple[NDArray[np.int64], list[float]] | None:
        """The rows and the costs of the machine code's moves from a state. None if it fails."""
        context, room = self.adapters["successors"].context, _FIRST_MOVES
        while True:
            rows, costs = np.zeros((room, self.layout.width), np.int64), np.zeros(room)
            count = context.call(_address(words), _address(rows), _address(costs), room)
            if count is None or count <= room:
                return None if count is None else (rows[: int(count)], costs[: int(count)].tolist())
            room = 2 * int(count)

    def raise_user_error(self, words: NDArray[np.int64]) -> NoReturn:
        """Find out why a kernel stopped at this state, and raise that. It may be `LayoutWidened`.

        Python goes first, since its traceback shows the user's line.
        """
        (state,) = self.layout.states_of(words.reshape(1, -1))
        functions = self.originals
        if "goal" in functions:
            functions["goal"](state)
        estimate = checked_heuristic(functions.get("heuristic", lambda state: 0))
        estimate(state)
        next_states = [
            move[0] for move in checked_successors(functions["successors"], state)(state)
        ]
        for next_state in next_states:
            estimate(next_state)

        if (moves := self.moves_from(words)) is None:
            raise self._failure("successors", state, next_states)
        for job, rows in ("goal", [words]), ("heuristic", [words, *moves[0]]):
            for row in rows if job in functions else ():
                if self.evaluate(job, row) is None:  # type: ignore[arg-type]
                    raise self._failure(job, *self.layout.states_of(row.reshape(1, -1)))  # type: ignore[arg-type]
        raise InputError(
            f"the compiled functions failed at {brief(state)}, where the Python ones do not; they "
            "must give the same result each time, and no cost may wrap round 64 bits"
        )

    def _failure(self, job: Job, state: State, next_states: Sequence[State] = ()) -> Exception:
        """Why the last call of some machine code failed."""
        adapter = self.adapters[job]
        number, site = adapter.context.failure_and_site()
        failure, function = Failure.all[number], self.originals[job]
        code = (python_function(function) or function).__code__
        place = adapter.places[site - 1] if site else Place(code, code.co_firstlineno)
        misfits = [each for each in next_states if self.layout.words_of(each) is None]
        if misfits and failure in (DOES_NOT_FIT, NEEDS_ROOM):
            if wider := self.layout.widened(misfits):
                return self._layouts.widen(self._start, wider)
            worst = next((each for each in misfits if not self.layout.widened([each])), misfits[0])
            problem = f"the move from {brief(state)} leads to {brief(worst)}, but {STATE_RULE}"
            return error_at(
                place, f"{problem}, in at most {MOST_STATE_BYTES:,} bytes", "change the state"
            )
        error = error_at(place, f"at the state {brief(state)}, {failure.reason}", failure.cure)
        return _RaisedOnlyCompiled(*error.args) if failure is RAISED else error


def _address(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])
