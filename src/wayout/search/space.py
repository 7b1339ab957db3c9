"""A space: states, and the moves between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, cast

from wayout._core.errors import InputError, brief

State = Any  # Anything hashable.
Move = tuple[State, float] | tuple[State, float, Any]  # A third item is the move's label.
Successors = Callable[[State], Iterable[Move]]
Heuristic = Callable[[State], float]

# A "target" is the goal of a partial search, and a "state" is one that is only asked about. Neither
# need be a state that can be entered.
Role = Literal["start", "goal", "target", "state"]


class Space(ABC):
    """The base of spaces that know more than their moves.

    `solve` needs only a `successors` function. Subclass this to add what else you know: default
    ends, which states are valid, or a heuristic.

    >>> import wayout
    >>> class Ladder(Space):
    ...     def successors(self, state):
    ...         return [(state + 1, 1), (2 * state, 1)]
    ...     def default_start(self):
    ...         return 1
    >>> wayout.solve(Ladder(), goal=12).path
    (1, 2, 3, 6, 12)
    """

    # A space that has kernels of its own sets this to its `Engine`.
    _engine: Any = None

    @abstractmethod
    def successors(self, state: State) -> Iterable[Move]:
        """Yield `(next_state, cost)` or `(next_state, cost, label)` for each of a state's moves."""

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
                f"{brief(state)} cannot be a state, because it is not hashable; "
                "use a tuple in place of a list, and a frozenset in place of a set"
                + (", or pass several states as goals" if role == "goal" else "")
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


class _FunctionSpace(Space):
    """A space of which only the moves are known."""

    def __init__(self, successors: Successors, predecessors: Successors | None = None) -> None:
        self._successors = successors
        self.predecessors = predecessors

    @property
    def successors(self) -> Successors:
        return self._successors


def is_networkx_graph(value: object) -> bool:
    """A subclass that has `successors` of its own is not counted, since that may yield costs."""
    successors = getattr(value, "successors", None)
    is_own = successors is not None and not str(getattr(successors, "__module__", "")).startswith(
        "networkx"
    )
    return hasattr(value, "adj") and hasattr(value, "is_multigraph") and not is_own


def is_sparse_matrix(value: object) -> bool:
    return hasattr(value, "tocoo")


def as_space(space: object) -> Space:
    """Accept a `Space`, any object with a `successors` method, or such a function itself."""
    if isinstance(space, Space):
        return space
    if is_networkx_graph(space) or is_sparse_matrix(space):
        kind = "networkx graph" if is_networkx_graph(space) else "sparse matrix"
        raise InputError(
            f"a {kind} is not a space; wrap it once in wayout.Graph(graph), "
            "with weight= if the edges' costs have another name, and search that"
        )
    successors = getattr(space, "successors", space)
    if isinstance(successors, Space):
        return successors
    if isinstance(compiled := getattr(successors, "__func__", None), Space):
        return cast(Space, cast(Any, compiled).bound_to(cast(Any, successors).__self__))
    if callable(successors) and not isinstance(space, type):
        return _FunctionSpace(successors, getattr(space, "predecessors", None))
    if isinstance(space, str) or hasattr(space, "__fspath__"):
        cure = "to search a file, pass wayout.load(path)"
    elif isinstance(space, list | tuple) or hasattr(space, "__array__"):
        cure = "pass wayout.Grid(costs) for an array of costs, or wayout.Graph(edges) for edges"
    elif isinstance(space, dict):
        cure = (
            "to search {state: {neighbour: cost}}, pass wayout.Graph(edges), or for a dict that "
            "keeps changing, lambda state: edges[state].items()"
        )
    else:
        cure = "pass a Grid, a Graph, or a function that yields (next_state, cost) pairs"
    raise InputError(f"a {type(space).__name__} is not a space; {cure}")
