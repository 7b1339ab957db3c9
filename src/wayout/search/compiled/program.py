"""One search's compiled functions, and what to say when one of them goes wrong."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.search.checks import checked_heuristic, checked_successors
from wayout.search.compiled.adapters import Adapters, Job
from wayout.search.compiled.functions import NO_FUNCTION, UserFunctions
from wayout.search.compiled.layout import Layout
from wayout.search.result import as_cost
from wayout.search.space import State

_FIRST_MOVES = 32


class Program:
    """A user's functions, compiled for states that are shaped like `start`.

    Attributes:
        layout: That shape.
        goal_words: The goal states, if the goal is not a predicate.
        functions: What the kernels take.
    """

    def __init__(
        self,
        adapters: Adapters,
        functions: dict[Job, Any],
        start: State,
        goals: Sequence[State] = (),
    ) -> None:
        self.layout = Layout(start)
        self.goal_words = self.layout.checked_words(goals, "goal")
        self._originals = {
            job: function for job, function in functions.items() if function is not None
        }
        self._adapters = {
            job: adapters.get(function, job, self.layout)
            for job, function in self._originals.items()
        }
        self.has_whole_costs = self._adapters["successors"].has_whole_costs
        jobs: tuple[Job, ...] = ("successors", "goal", "heuristic")
        successors, predicate, heuristic = (
            self._adapters[job].address if job in self._adapters else NO_FUNCTION for job in jobs
        )
        none: Any = np.zeros(0)
        self.functions = UserFunctions(
            successors, predicate, heuristic, len(goals), self.layout.width, none, none, none
        )
        self.functions.resize_buffer(_FIRST_MOVES)

    def as_cost(self, total: float) -> float:
        return as_cost(total, self.has_whole_costs)

    def raise_user_error(self, words: NDArray[np.int64]) -> NoReturn:
        """Expand the state at which a kernel failed again, so that the error comes out in full.

        Python goes first, since its traceback shows the user's line.
        """
        (state,) = self.layout.states_of(words.reshape(1, -1))
        machine_code = {job: adapter.function for job, adapter in self._adapters.items()}
        for functions in (self._originals, machine_code):
            if "goal" in functions:
                functions["goal"](state)
            estimate = checked_heuristic(functions.get("heuristic", lambda state: 0))
            estimate(state)
            for next_state, _ in checked_successors(functions["successors"], state)(state):
                estimate(next_state)
        raise InputError(
            f"the compiled functions failed at {brief(state)}, and then did not fail there again; "
            "they must give the same result each time"
        )
