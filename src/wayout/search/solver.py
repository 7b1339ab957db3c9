"""`Solver` joins a space, a strategy and observers; `solve` is the short way to use one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, Algorithm
from wayout.search.budget import Budget
from wayout.search.engine import engine_of
from wayout.search.events import LAST_EVENT, EventKind, Observer
from wayout.search.query import Query, initial_cost_of, report
from wayout.search.restrictions import restricted
from wayout.search.result import Result, Status
from wayout.search.space import Heuristic, State, Successors, as_space
from wayout.search.starts import checked_starts
from wayout.search.strategies import PathFindingStrategy, as_strategy

# A class of space may register a function that answers `solve(space, start, goal)` with no `Query`,
# or returns None to decline. Its subclasses are not covered, since they may override any step.
FAST_SOLVERS: dict[type, Callable[[Any, Algorithm | None, State, State], Result | None]] = {}

_FAST_ALGORITHMS = {"auto": None, **{each.name: each for each in (BFS, DFS, DIJKSTRA, ASTAR)}}
_NO_OBSERVERS = ()


class Solver:
    """Searches one space, with a strategy that can be swapped and observers that can be added.

    >>> import wayout
    >>> solver = wayout.Solver(wayout.Grid([[1, 9, 1], [1, 1, 1]]))
    >>> solver.set_strategy(wayout.BFSStrategy())
    >>> solver.solve((0, 0), (0, 2)).cost
    10
    >>> solver.set_strategy(wayout.AStarStrategy())
    >>> solver.solve((0, 0), (0, 2)).cost
    4
    """

    __slots__ = ("_observers", "_space", "_strategy")

    def __init__(self, space: object, strategy: PathFindingStrategy | str = "auto") -> None:
        self._space = as_space(space)
        self._strategy = as_strategy(strategy)
        self._observers: tuple[Observer, ...] = ()

    def set_strategy(self, strategy: PathFindingStrategy | str) -> None:
        """Use this strategy, or the one of this name, from now on."""
        self._strategy = as_strategy(strategy)

    def add_observer(self, observer: Observer) -> None:
        """Call `observer.notify(event)` during each later search."""
        if isinstance(observer, type) or not callable(getattr(observer, "notify", None)):
            raise InputError(
                f"an observer is an object with a notify(event) method, not {brief(observer)}"
            )
        self._observers += (observer,)

    def remove_observer(self, observer: Observer) -> None:
        """Stop notifying `observer`."""
        self._observers = tuple(other for other in self._observers if other is not observer)

    def solve(
        self,
        start: State = None,
        goal: State = None,
        *,
        goals: Iterable[State] | None = None,
        heuristic: Heuristic | str | None = None,
        max_expanded: int | None = None,
        timeout: float | None = None,
        max_memory: int | None = None,
        partial: bool = False,
        avoid: Any = None,
        within: float | None = None,
        starts: Iterable[State] | Mapping[State, float] | None = None,
        predecessors: Successors | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Result:
        """Run one search. The arguments are those of `wayout.solve`."""
        budget = Budget(max_expanded, timeout, max_memory, progress)
        if not (predecessors is None or callable(predecessors)):
            raise InputError(
                "predecessors must be a function that yields (previous_state, cost) pairs, "
                f"not {brief(predecessors)}"
            )
        question = goal, goals, heuristic, budget, partial, self._observers, within is not None
        return engine_of(self._space).lock.reading(
            self._answer, start, starts, question, predecessors, avoid, within
        )

    def _answer(
        self,
        start: State,
        starts: Any,
        question: tuple[Any, ...],
        predecessors: Successors | None,
        avoid: Any,
        within: float | None,
    ) -> Result:
        if starts is None:
            query = Query(self._space, start, *question)
        else:
            given, initial_costs, _ = checked_starts(self._space, start, starts)
            if not len(given):
                raise InputError("every start has an infinite initial cost; give one a finite cost")
            states = tuple(map(tuple, given.tolist())) if hasattr(given, "tolist") else given
            query = Query(self._space, states[0], *question)
            query.starts, query.initial_costs = states, initial_costs
        query.predecessors = predecessors
        if avoid is within is None:
            return self._search(query)
        return restricted(self._space, query, avoid, within, self._search)

    def _search(self, query: Query, has_goal: bool = True) -> Result:
        if has_goal and not query.observers:
            result = self._strategy.search(query)
            return result if type(result) is Result else self._checked(result)
        report(query, EventKind.STARTED, query.starts[0], initial_cost_of(query, query.starts[0]))
        if has_goal or query.partial:
            result = self._checked(self._strategy.search(query))
        else:
            result = query.result("components", Status.NO_PATH)
        end = result.path[-1] if result.path else None
        report(query, LAST_EVENT[result.status], end, result.cost, result)
        return result

    def _checked(self, result: object) -> Result:
        if isinstance(result, Result):
            return result
        raise InputError(
            f"{type(self._strategy).__name__}.search returned {brief(result)}, not a Result; "
            'end it with return query.result(name, "found", path, cost), '
            'or query.result(name, "no_path")'
        )


def solve(
    space: object,
    start: State = None,
    goal: State = None,
    *,
    goals: Iterable[State] | None = None,
    algorithm: PathFindingStrategy | str = "auto",
    heuristic: Heuristic | str | None = None,
    max_expanded: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    partial: bool = False,
    observers: Iterable[Observer] = _NO_OBSERVERS,
    avoid: Any = None,
    within: float | None = None,
    starts: Iterable[State] | Mapping[State, float] | None = None,
    predecessors: Successors | None = None,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Find a way from `start` to a goal. No path is a result, not an error.

    Args:
        space: A `Grid`, a `Graph`, a `Lock`, an object with `successors(state)`, or such a function
            itself. It yields `(next_state, cost)` pairs. States are hashable, and costs 0 or more.
            A third item is the move's label, for `result.moves`.
        start: The first state. A loaded maze has its own.
        goal: A state, or a predicate that is true of a goal. A loaded maze has its own.
        goals: Several states, of which the cheapest to reach wins.
        algorithm: "auto" gives a cheapest path by the fastest exact means. "bfs", "dfs",
            "dijkstra", "astar", "idastar", "bidirectional", "greedy" and, on grids, "jps" and
            "theta" run as the textbook has them. Or pass a strategy, such as
            `AStarStrategy(weight=1.5)` or `BeamStrategy(100)`.
        heuristic: A function of a state that never overestimates the cost left. On a grid also
            "manhattan", "octile" or "euclidean"; the default is the tightest safe one.
        max_expanded: Give up after expanding this many states.
        timeout: Give up after this many seconds, not counting the wait for machine code.
        max_memory: Give up before the states held take more than this many bytes. The default is
            4 GiB, or half of the machine's memory if that is less. Grids and graphs need none.
        partial: If no goal is reached, give the way to the expanded state that is nearest one.
        observers: Objects whose `notify(event)` is called as the search goes.
        avoid: On a grid, cells or a mask that are walls for this search alone. The start is exempt.
        within: On a grid, stop at any open cell whose centre is within this many cells of a goal.
            The goal itself may then be a wall.
        starts: Several first states, or `{state: initial_cost}`, or on a grid a mask. The path
            begins at the best of them.
        predecessors: A function that yields `(previous_state, cost)` for each move into a state.
            With it and goal states, "auto" searches from both ends. Grids, graphs and locks know
            their own, and ignore it.
        progress: Called a few times a second with the number of states expanded so far.

    >>> import wayout
    >>> result = wayout.solve(wayout.Grid([[1, 0, 1], [1, 1, 1]]), (0, 0), (0, 2))
    >>> result.cost, list(result.path)
    (4, [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)])
    """
    if (
        type(start) is type(goal) is tuple
        and goals is None
        and heuristic is None
        and max_expanded is timeout is max_memory is avoid is within is None
        and starts is None
        and predecessors is progress is None
        and partial is False
        and observers is _NO_OBSERVERS
        and type(space) in FAST_SOLVERS
        and type(algorithm) is str
        and algorithm in _FAST_ALGORITHMS
    ):
        result = FAST_SOLVERS[type(space)](space, _FAST_ALGORITHMS[algorithm], start, goal)
        if result is not None:
            return result

    solver = Solver(space, algorithm)
    try:
        observers = iter(observers)
    except TypeError:
        raise InputError(f"observers must be a list, such as [{brief(observers)}]") from None
    for observer in observers:
        solver.add_observer(observer)
    return solver.solve(
        start,
        goal,
        goals=goals,
        heuristic=heuristic,
        max_expanded=max_expanded,
        timeout=timeout,
        max_memory=max_memory,
        partial=partial,
        avoid=avoid,
        within=within,
        starts=starts,
        predecessors=predecessors,
        progress=progress,
    )
