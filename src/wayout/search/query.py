"""One question put to a strategy, checked and with its defaults filled in."""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from wayout._core.errors import InputError, brief
from wayout._jit import clock
from wayout.search.budget import Budget
from wayout.search.events import Event, EventKind, Observer
from wayout.search.result import Result, Status, as_cost, new_result, with_labels
from wayout.search.space import Heuristic, Role, Space, State, Successors
from wayout.search.steps import has_labels, labels_along

_GAVE_UP = Status.GAVE_UP  # Looking up an enum's member is slow.


class Query:
    """What a strategy is asked, and its means to report and to answer.

    Attributes:
        space: What to search.
        starts: Where a path may begin. With only one, it is also `start`.
        initial_costs: What it costs to begin at each of the starts, or None if that is free.
        goals: The goal states; empty if the goal is a predicate.
        predicate: The caller's goal predicate, if that is how the goal was given.
        heuristic: The caller's heuristic as it was given: a function, a name or None.
        predecessors: The caller's function for the moves into a state, or None.
        partial: Whether a failed search should give the way to the nearest state.
        budget: `budget.allowance(expanded, 1)` is 0 when it is time to give up.
        observers: Those whom `report_expanded` tells.

    >>> import wayout
    >>> class StayPut(wayout.PathFindingStrategy):
    ...     def search(self, query):
    ...         print(query.start, query.goals, query.estimator()(query.start))
    ...         return query.result("stay put", "gave_up")
    >>> wayout.solve(wayout.Grid([[1, 1, 1]]), (0, 0), (0, 2), algorithm=StayPut()).status
    (0, 0) ((0, 2),) 2.0
    'gave_up'
    """

    __slots__ = (
        "_began",
        "_given_space",
        "_has_labels",
        "budget",
        "goals",
        "heuristic",
        "initial_costs",
        "observers",
        "partial",
        "predecessors",
        "predicate",
        "space",
        "starts",
    )

    def __init__(
        self,
        space: Space,
        start: State,
        goal: State,
        goals: Iterable[State] | None,
        heuristic: Heuristic | str | None,
        budget: Budget,
        partial: bool = False,
        observers: Sequence[Observer] = (),
        goals_may_be_walls: bool = False,
    ) -> None:
        self._began = clock()
        self.space = self._given_space = space  # `avoid` replaces `space` for the search alone.
        start = space.check_state(space.default_start() if start is None else start, "start")
        self.starts: Sequence[State] = (start,)
        self.initial_costs: Sequence[float] | None = None
        self.predecessors: Successors | None = None
        self._has_labels: bool | None = None  # None until the search has found out.
        self.predicate: Callable[[State], object] | None = goal if callable(goal) else None
        role: Role = "target" if partial or goals_may_be_walls else "goal"
        self.goals = _goal_states(space, goal, goals, role)
        self.heuristic = heuristic
        self.budget = budget
        self.partial = partial
        self.observers = observers
        if isinstance(heuristic, str):
            self.estimator()  # A wrong name is an error even where the algorithm would not use it.
        elif not (heuristic is None or callable(heuristic)):
            raise InputError(f"heuristic must be a function of a state, not {brief(heuristic)}")

    @property
    def start(self) -> State:
        """The only start. A strategy that reads it refuses `starts=`, with an `InputError`."""
        if not has_one_start(self):
            raise InputError(
                "this strategy searches from query.start alone; pass one start with no initial "
                "cost, or have it read query.starts and query.initial_costs"
            )
        return self.starts[0]

    @start.setter
    def start(self, state: State) -> None:
        self.starts, self.initial_costs = (state,), None

    def goal_test(self) -> Callable[[State], object]:
        """A function that is true of a goal."""
        return self.predicate or frozenset(self.goals).__contains__

    def estimator(self) -> Heuristic | None:
        """The heuristic as a function: the caller's, or else the space's own, if it has one."""
        if callable(self.heuristic):
            return self.heuristic
        return self.space.heuristic_for(self.goals, self.heuristic)

    def report_expanded(self, expansions: Iterable[tuple[State, float]]) -> None:
        """Tell the observers of these `(state, cost from the start)` pairs, in order."""
        with off_the_clock(self):
            for state, cost in expansions:
                event = Event(EventKind.EXPANDED, self._given_space, self.goals, state, cost)
                for observer in self.observers:
                    observer.notify(event)

    def result(
        self,
        algorithm: str,
        status: Status | str,
        path: Sequence[State] = (),
        cost: float | None = None,
        expanded: int = 0,
        peak_frontier: int = 0,
    ) -> Result:
        """The answer to this query, timed until now."""
        status = status if isinstance(status, Status) else Status(status)
        path = self._given_space.path_of(path)
        seconds = max(clock() - self._began, 0.0)
        result = new_result(status, path, cost, expanded, peak_frontier, seconds, algorithm)
        if status is _GAVE_UP:
            result = dataclasses.replace(result, limit=self.budget.limit)
        engine = self._given_space._engine  # noqa: SLF001
        if engine is not None and engine.knows_its_moves:
            return result if engine.labels is None else with_labels(result, engine.labels)
        successors = self._given_space.successors
        if len(path) > 1 and self._has_labels is None:
            self._has_labels = has_labels(successors, path[0])
        if len(path) > 1 and self._has_labels:
            # They are read now, since what the function captures may change later.
            with_labels(result, labels_along(successors, path, algorithm in ("bfs", "dfs")))
        return result


def has_one_start(query: Query) -> bool:
    """Whether there is one start, and it has no initial cost."""
    return len(query.starts) == 1 and query.initial_costs is None


def initial_cost_of(query: Query, start: State) -> float:
    costs = query.initial_costs
    return 0 if costs is None else costs[query.starts.index(start)]


def cost_in(query: Query, total: float, has_whole_steps: bool) -> float:
    """As `as_cost`, for a total that includes one of the query's initial costs."""
    if query.initial_costs is not None and total % 1:
        return float(total)
    return as_cost(total, has_whole_steps)


def note_labels(query: Query, are_labelled: bool) -> None:
    """Say whether the search has met a label, so that `result` need not look for one."""
    query._has_labels = are_labelled  # noqa: SLF001


@contextmanager
def off_the_clock(query: Query) -> Iterator[None]:
    """Leave the time spent in this block out of the result's `seconds`."""
    began = clock()
    yield
    query._began += clock() - began  # noqa: SLF001


def simplified(query: Query, goals: Sequence[State]) -> Query:
    """A query for these goals, in the time that is left, with no observers and no other options."""
    simple = copy.copy(query)
    simple.goals, simple.predicate, simple.heuristic = tuple(goals), None, None
    simple.partial, simple.observers = False, ()
    simple.budget = Budget(timeout=max(query.budget.seconds_left(), 0))
    return simple


def report(
    query: Query, kind: EventKind, state: State, cost: float | None, result: Result | None = None
) -> None:
    """Send one event to each observer."""
    event = Event(kind, query._given_space, query.goals, state, cost, result)  # noqa: SLF001
    with off_the_clock(query):
        for observer in query.observers:
            observer.notify(event)


def _goal_states(
    space: Space, goal: State, goals: Iterable[State] | None, role: Role
) -> tuple[State, ...]:
    if goal is not None:
        if goals is not None:
            raise InputError(
                "both goal and goals were given; pass one state as goal, or several as goals"
            )
        return () if callable(goal) else (space.check_state(goal, role),)
    return distinct_states(space, space.default_goals() if goals is None else goals, role, "goal")


def distinct_states(
    space: Space, states: Iterable[State], role: Role, noun: str
) -> tuple[State, ...]:
    """A caller's goals or starts, checked and without repeats. `noun` is "goal" or "start"."""
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise InputError(
            f"{noun}s must be a collection of states, not {brief(states)}; pass one as {noun}"
        )
    distinct = tuple(dict.fromkeys(space.check_state(state, role) for state in states))
    if not distinct:
        raise InputError(f"{noun}s is empty; give at least one state")
    return distinct
