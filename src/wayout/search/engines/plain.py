"""The engine that every space has: it follows an order of expansion in plain Python."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from wayout._core.errors import InputError
from wayout._core.memory import size_of
from wayout.search.budget import Budget
from wayout.search.cheapest import Junctions, is_tie
from wayout.search.engines.checks import Moves, checked_heuristic, checked_successors
from wayout.search.engines.orders import (
    COST,
    NO_PARENT,
    STATE,
    Expansions,
    Node,
    best_first,
    deepening,
    flood,
    states_to,
)
from wayout.search.fields import Distances, Sweep
from wayout.search.query import Query
from wayout.search.result import Result, Status
from wayout.search.space import Heuristic, Space, State

SLICE = 256
NODE_BYTES = 220  # A node with its cost, its place in a table and its place in the frontier.


class Engine:
    """The four jobs that can be done on a space. A tuned engine overrides those it does faster."""

    own_algorithms: tuple[str, ...] = ()  # Those that only this kind of space has.

    def search(self, algorithm: str, query: Query) -> Result:
        """Answer `query` with the built-in algorithm of this name."""
        moves_from = checked_successors(query.space.successors, query.start)
        heuristic = _heuristic(query) if algorithm in ("auto", "astar", "idastar") else None
        if algorithm == "auto":
            algorithm = "astar" if heuristic else "dijkstra"
        trail: list[Node] = []
        if algorithm in ("bfs", "dfs"):
            expansions = flood(moves_from, query.start, algorithm == "dfs", trail)
        elif algorithm == "idastar":
            expansions = deepening(moves_from, query.start, heuristic, trail)
        else:
            expansions = best_first(moves_from, [query.start], heuristic, trail)
        return _find_goal(_Walk(expansions, trail, query.budget), algorithm, query)

    def distances(self, sweep: Sweep) -> Distances:
        """The cost of each state within reach. Past the budget, raise `LimitError`."""
        if sweep.reverse:
            raise InputError(
                "reverse=True needs a grid, since only a grid knows the moves into a state; "
                "pass a function that yields each state's predecessors"
            )
        moves_from = checked_successors(sweep.space.successors, sweep.starts[0])
        trail: list[Node] = []
        expansions = best_first(moves_from, list(sweep.starts), None, trail)
        walk = _Walk(
            takewhile(lambda pair: pair[0][COST] <= sweep.max_cost, expansions), trail, sweep.budget
        )
        return _NodeDistances(sweep.space, {node[STATE]: node for node in walk.to_the_end()}, trail)

    def level_sizes(self, sweep: Sweep) -> list[int]:
        """How many states lie at each number of moves. Past the budget, raise `LimitError`."""
        moves_from = checked_successors(sweep.space.successors, sweep.starts[0])
        trail: list[Node] = []
        expansions = flood(
            lambda state: [(to, 1) for to, _ in moves_from(state)], sweep.starts[0], False, trail
        )
        return list(
            Counter(
                node[COST] for node in _Walk(expansions, trail, sweep.budget).to_the_end()
            ).values()
        )

    def junctions(self, query: Query) -> Junctions | None:
        """How the cheapest paths branch and join, or None if there is no path."""
        checked = checked_successors(query.space.successors, query.start)
        heuristic, is_goal = _heuristic(query), query.goal_test()
        moves_into: dict[State, Moves] = defaultdict(list)
        cost_to: dict[State, float] = {}
        goals: list[State] = []
        trail: list[Node] = []

        def moves_from(state: State) -> Moves:
            moves = checked(state)
            for next_state, step in moves:
                moves_into[next_state].append((state, step))
            return moves

        def can_tie(expansion: tuple[Node, int]) -> bool:
            state, cost = expansion[0][STATE], expansion[0][COST]
            return not goals or is_tie(
                cost + heuristic(state) if heuristic else cost, cost_to[goals[0]]
            )

        expansions = takewhile(can_tie, best_first(moves_from, [query.start], heuristic, trail))
        for node in _Walk(expansions, trail, query.budget, node_bytes=3 * NODE_BYTES).to_the_end():
            cost_to[node[STATE]] = node[COST]
            if is_goal(node[STATE]):
                goals.append(node[STATE])

        def before(state: State) -> list[State]:
            return [
                came
                for came, step in moves_into[state]
                if is_tie(cost_to[came] + step, cost_to[state])
            ]

        return (
            Junctions(cost_to[goals[0]], query.start, goals, before, lambda state: state)
            if goals
            else None
        )


_PLAIN = Engine()


def engine_of(space: Space) -> Engine:
    return space._engine or _PLAIN


class _Walk:
    """Takes nodes from an order of expansion for as long as the budget allows, and keeps count."""

    def __init__(
        self,
        expansions: Expansions,
        trail: list[Node],
        budget: Budget,
        node_bytes: int = NODE_BYTES,
    ) -> None:
        self._expansions = expansions
        self._budget = budget
        self.trail = trail
        self._node_bytes = node_bytes
        self._held = self._bytes_held = 0
        self.expanded = self.peak_frontier = 0
        self.gave_up = False

    def __iter__(self) -> Iterator[Node]:
        allowed = 0
        try:
            for node, frontier_size in self._expansions:
                if frontier_size > self.peak_frontier:
                    self.peak_frontier = frontier_size
                if self.expanded == allowed:
                    allowed += self._allowance(node, frontier_size)
                    if self.expanded == allowed:
                        self.gave_up = True
                        return
                self.expanded += 1
                yield node
        except MemoryError:
            self.gave_up = True

    def to_the_end(self) -> Iterator[Node]:
        """Every node, or `LimitError`."""
        yield from self
        if self.gave_up:
            raise self._budget.error()

    def _allowance(self, node: Node, frontier_size: int) -> int:
        # States that are new since the last slice are taken to be the size of this one.
        held = frontier_size + len(self.trail)
        if held > self._held:
            self._bytes_held += (held - self._held) * (self._node_bytes + size_of(node[STATE]))
            self._held = held
        if not self._budget.allows_memory(self._bytes_held):
            return 0
        return self._budget.allowance(self.expanded, min(SLICE, self.expanded + 1))


def _find_goal(walk: _Walk, algorithm: str, query: Query) -> Result:
    is_goal = query.goal_test()
    nearness = nearness_for(query) if query.partial else None
    end: Node | None = (query.start, 0, NO_PARENT) if query.partial else None
    nearest, trail = (math.inf, math.inf), walk.trail
    for node in walk:
        if query.observers:
            query.report_expanded([(node[STATE], node[COST])])
        if is_goal(node[STATE]):
            status, end, trail = Status.FOUND, node, walk.trail
            break
        if nearness and (rank := (nearness(node[STATE]), node[COST])) < nearest:
            end, nearest = node, rank
            trail = walk.trail.copy() if algorithm == "idastar" else trail  # IDA* takes steps back.
    else:
        status = Status.GAVE_UP if walk.gave_up else Status.NO_PATH
    cost = None if end is None else end[COST]
    return query.result(
        algorithm, status, states_to(end, trail), cost, walk.expanded, walk.peak_frontier
    )


def _heuristic(query: Query) -> Heuristic | None:
    estimator = query.estimator()
    return None if estimator is None else checked_heuristic(estimator)


def nearness_for(query: Query) -> Heuristic:
    """How a partial search ranks states."""
    nearness = query.space.nearness_to(query.goals) or query.estimator()
    if nearness is None:
        raise InputError(
            "partial=True needs to know which state is nearest the goal; pass a heuristic"
        )
    return checked_heuristic(nearness)


class _NodeDistances(Distances):
    def __init__(self, space: Space, nodes: dict[State, Node], trail: list[Node]) -> None:
        self._trail = trail
        self._space = space
        self._nodes = nodes

    def __getitem__(self, state: State) -> float:
        node = self._nodes.get(self._space.check_state(state, "state"))
        return math.inf if node is None else node[COST]

    def __iter__(self) -> Iterator[State]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def path(self, state: State) -> Sequence[State]:
        return self._space.path_of(
            states_to(self._nodes.get(self._space.check_state(state, "state")), self._trail)
        )
