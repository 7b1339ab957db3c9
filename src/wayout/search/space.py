"""A space: states, and the moves between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from wayout._core.errors import InputError, brief
from wayout.search.result import Result

if TYPE_CHECKING:
    from wayout.search.query import Query

State = Any  # Anything hashable.
Successors = Callable[[State], Iterable[tuple[State, float]]]
Heuristic = Callable[[State], float]

# A "target" is the goal of a partial search, which need not be a state that can be entered.
Role = Literal["start", "goal", "target"]


class Space(ABC):
    """The base of spaces that know more than their moves.

    `solve` needs only a `successors` function. Subclass this to add what else you know: default
    ends, which states are valid, a heuristic, or a search of your own that is faster.
    """

    @abstractmethod
    def successors(self, state: State) -> Iterable[tuple[State, float]]:
        """Yield `(next_state, cost)` for each move out of `state`."""

    def default_start(self) -> State:
        """The start of a search that names none."""
        raise InputError("no start was given; pass the state to search from as start")

    def default_goals(self) -> Sequence[State]:
        """The goals of a search that names none."""
        raise InputError("no goal was given; pass a state or a predicate as goal, or pass goals")

    def check_state(self, state: State, role: Role) -> State:
        """Return a caller's start or goal in its standard form, or raise `InputError`."""
        try:
            hash(state)
        except TypeError:
            raise InputError(
                f"the {role} {brief(state)} cannot be a state, because it is not hashable; "
                "use a tuple in place of a list, and a frozenset in place of a set"
            ) from None
        return state

    def heuristic_for(self, goals: Sequence[State], name: str | None) -> Heuristic | None:
        """The heuristic called `name`, or with no name the best that cannot overestimate."""
        if name is not None:
            raise InputError(
                f"this space has no heuristic called {brief(name)}; pass a function of a state"
            )
        return None

    def nearness_to(self, goals: Sequence[State]) -> Heuristic | None:
        """How a partial search measures its distance from the goals, if not by the heuristic."""
        return None

    def path_of(self, states: Sequence[State]) -> Sequence[State]:
        """The immutable form in which a result holds these states."""
        return tuple(states)

    def tuned_search(self, algorithm: str, query: "Query") -> Result | None:
        """Run `algorithm` in this space's own faster way, or return None to leave it to Python."""
        return None


class _FunctionSpace(Space):
    """A space of which only the moves are known."""

    def __init__(self, successors: Successors) -> None:
        self._successors = successors

    def successors(self, state: State) -> Iterable[tuple[State, float]]:
        return self._successors(state)


def as_space(space: object) -> Space:
    """Accept a `Space`, any object with a `successors` method, or such a function itself."""
    if isinstance(space, Space):
        return space
    successors = getattr(space, "successors", space)
    if callable(successors) and not isinstance(space, type):
        return _FunctionSpace(successors)
    if isinstance(space, str) or hasattr(space, "__fspath__"):
        cure = "to search a file, pass wayout.load(path)"
    elif isinstance(space, list | tuple) or hasattr(space, "__array__"):
        cure = "to search an array of costs, pass wayout.Grid(costs)"
    elif isinstance(space, dict):
        cure = "to search {state: {neighbour: cost}}, pass lambda state: graph[state].items()"
    else:
        cure = "pass a Grid, or a function that yields (next_state, cost) pairs"
    raise InputError(f"a {type(space).__name__} is not a space; {cure}")
