"""Runs the textbook algorithms in plain Python: the goal test, the budget and the observers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import repeat, takewhile
from operator import add

from wayout._core.errors import InputError
from wayout._core.memory import size_of
from wayout.search.algorithms import ASTAR, DIJKSTRA, IDA_STAR, Algorithm
from wayout.search.budget import Budget
from wayout.search.checks import checked_heuristic, checked_successors
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.query import Query, has_one_start, initial_cost_of, note_labels
from wayout.search.result import Result, Status
from wayout.search.shortest_paths import ShortestPathDAG
from wayout.search.space import Heuristic, Space, State, Successors
from wayout.search.steps import are_equal_costs, has_labels, refuse_predecessors, step_costs
from wayout.search.textbook.beam import BeamExhausted
from wayout.search.textbook.bfs import bfs
from wayout.search.textbook.bidirectional import Meeting, Side, bidirectional
from wayout.search.textbook.dijkstra import dijkstra
from wayout.search.textbook.nodes import (
    COST,
    NO_PARENT,
    STATE,
    Expansions,
    Moves,
    Node,
    Problem,
    path_to,
)
from wayout.search.tolerances import is_tie

SLICE = 256
NODE_BYTES = 220  # A node with its cost, its entry in a table and its entry in the frontier.

_SOURCE = object()  # A state with a move to each start, which costs that start's initial cost.


def search(algorithm: Algorithm, query: Query) -> Result:
    """Take nodes from a textbook algorithm until one is a goal."""
    problem = _problem_of(query, algorithm.uses_heuristic)
    expanded: list[Node] = []
    if has_one_start(query):
        expansions = algorithm.textbook(problem, expanded)
    else:
        expansions = algorithm.textbook(_from_source(problem, query.initial_costs), expanded)
        expansions = (each for each in expansions if each[0][STATE] is not _SOURCE)
    run = _BudgetedRun(expansions, expanded, query.budget)
    is_goal = problem.is_goal
    nearness = nearness_for(query) if query.partial else None
    first = query.starts[0], initial_cost_of(query, query.starts[0]), NO_PARENT
    end: Node | None = first if query.partial else None
    nearest, ancestors = (math.inf, math.inf), expanded
    for node in run:
        if query.observers:
            query.report_expanded([(node[STATE], node[COST])])
        if is_goal(node[STATE]):
            status, end, ancestors = Status.FOUND, node, expanded
            break
        if nearness and (rank := (nearness(node[STATE]), node[COST])) < nearest:
            end, nearest = node, rank
            if algorithm is IDA_STAR:  # It drops nodes from the list as it backtracks.
                ancestors = expanded.copy()
    else:
        status = Status.GAVE_UP if run.gave_up else Status.NO_PATH
    cost, path = None if end is None else end[COST], _path_to(end, ancestors)
    return query.result(algorithm.name, status, path, cost, run.expanded, run.peak_frontier)


def search_both_ways(query: Query, predecessors: Successors) -> Result:
    """Bidirectional search. The path is then checked against `successors`."""
    successors, meeting = query.space.successors, Meeting()
    starts = zip(query.starts, query.initial_costs or repeat(0), strict=False)
    forward = Side(starts, _problem_of(query, uses_heuristic=False).successors)
    moves_into = checked_successors(predecessors, query.goals[0], backwards=True)
    backward = Side(((goal, 0) for goal in query.goals), moves_into)
    expanded: list[Node] = []
    run = _BudgetedRun(bidirectional(forward, backward, meeting, expanded), expanded, query.budget)
    for state, cost, _ in run:
        if query.observers:
            query.report_expanded([(state, cost)])
    counts = run.expanded, run.peak_frontier
    if run.gave_up or meeting.halves is None:
        status = Status.GAVE_UP if run.gave_up else Status.NO_PATH
        return query.result("bidirectional", status, (), None, *counts)
    first_half, second_half = (path_to(node, expanded) for node in meeting.halves)
    path = first_half + second_half[-2::-1]
    cost = reduce(add, step_costs(successors, second_half[::-1]), meeting.halves[0][COST])
    if not are_equal_costs(cost, meeting.cost):
        refuse_predecessors(successors, predecessors, path)
    if any(has_labels(successors, state) for state in second_half[1:]):
        note_labels(query, True)
    return query.result("bidirectional", Status.FOUND, path, cost, *counts)


def cheapest_algorithm(query: Query) -> Algorithm:
    """A* if there is a heuristic, and otherwise Dijkstra's algorithm."""
    return DIJKSTRA if query.estimator() is None else ASTAR


def distances(query: DistancesQuery) -> Distances:
    if query.reverse:
        raise InputError(
            "reverse=True needs a grid or a graph; for another space, "
            "pass a function that yields each state's predecessors"
        )
    expanded: list[Node] = []
    if not query.starts:
        return _NodeDistances(query.space, {}, expanded)
    successors = checked_successors(query.space.successors, query.starts[0])
    problem = Problem(query.starts, successors)
    if query.initial_costs is not None:
        problem = _from_source(problem, query.initial_costs)
    within = takewhile(lambda pair: pair[0][COST] <= query.max_cost, dijkstra(problem, expanded))
    nodes = _BudgetedRun(within, expanded, query.budget).to_the_end()
    reached = {node[STATE]: node for node in nodes if node[STATE] is not _SOURCE}
    return _NodeDistances(query.space, reached, expanded)


def costs_to(space: Space, start: State, goals: Sequence[State]) -> dict[State, float]:
    """Dijkstra's algorithm, until it has expanded the last of the goals."""
    problem, wanted = Problem([start], checked_successors(space.successors, start)), set(goals)
    expanded: list[Node] = []
    costs = {}
    for state, cost, _ in _BudgetedRun(
        dijkstra(problem, expanded), expanded, Budget()
    ).to_the_end():
        if state in wanted:
            costs[state] = cost
            if len(costs) == len(wanted):
                break
    return costs


def level_sizes(query: DistancesQuery) -> list[int]:
    successors = checked_successors(query.space.successors, query.starts[0])
    problem = Problem(query.starts, lambda state: [(to, 1) for to, _ in successors(state)])
    expanded: list[Node] = []
    nodes = _BudgetedRun(bfs(problem, expanded), expanded, query.budget).to_the_end()
    return list(Counter(node[COST] for node in nodes).values())


def shortest_path_dag(query: Query) -> ShortestPathDAG | None:
    """Go on past the first goal for as long as a node can still tie, and record every move."""
    problem, is_goal = _problem_of(query, uses_heuristic=True), query.goal_test()
    moves_into: dict[State, Moves] = defaultdict(list)
    cost_to: dict[State, float] = {}
    goals: list[State] = []
    expanded: list[Node] = []

    def successors(state: State) -> Moves:
        moves = problem.successors(state)
        for successor, step in moves:
            moves_into[successor].append((state, step))
        return moves

    def can_tie(expansion: tuple[Node, int]) -> bool:
        state, cost, _ = expansion[0]
        return not goals or is_tie(cost + problem.heuristic(state), cost_to[goals[0]])

    def predecessors(state: State) -> list[State]:
        return [
            parent
            for parent, step in moves_into[state]
            if is_tie(cost_to[parent] + step, cost_to[state])
        ]

    textbook = cheapest_algorithm(query).textbook
    expansions = takewhile(can_tie, textbook(problem._replace(successors=successors), expanded))
    run = _BudgetedRun(expansions, expanded, query.budget, node_bytes=3 * NODE_BYTES)
    for state, cost, _ in run.to_the_end():
        cost_to[state] = cost
        if is_goal(state):
            goals.append(state)
    if not goals:
        return None
    # A float estimate rounds a large whole cost, so the goals need not come in order of cost.
    least = min(cost_to[goal] for goal in goals)
    goals = [goal for goal in goals if is_tie(cost_to[goal], least)]
    return ShortestPathDAG(least, query.start, goals, predecessors, lambda node: node)


def nearness_for(query: Query) -> Heuristic:
    """How a partial search ranks states."""
    nearness = query.space.nearness_to(query.goals) or query.estimator()
    if nearness is None:
        raise InputError(
            "partial=True needs to know which state is nearest the goal; pass a heuristic, "
            "or give a graph positions"
        )
    return checked_heuristic(nearness)


def _problem_of(query: Query, uses_heuristic: bool) -> Problem:
    note_labels(query, False)
    on_label = partial(note_labels, query, True)
    successors = checked_successors(query.space.successors, query.starts[0], on_label)
    problem = Problem(query.starts, successors, is_goal=query.goal_test())
    heuristic = query.estimator() if uses_heuristic else None
    if heuristic is None:
        return problem
    return problem._replace(heuristic=checked_heuristic(heuristic))


def _from_source(problem: Problem, initial_costs: Sequence[float] | None) -> Problem:
    """The same problem with `_SOURCE` as its one start. The user's functions never see that."""
    starts, successors, heuristic, is_goal = problem
    moves = list(zip(starts, initial_costs or repeat(0), strict=False))
    return Problem(
        [_SOURCE],
        lambda state: moves if state is _SOURCE else successors(state),
        lambda state: 0 if state is _SOURCE else heuristic(state),
        is_goal,
    )


def _path_to(node: Node | None, expanded: list[Node]) -> list[State]:
    states = path_to(node, expanded)
    return states[1:] if states and states[0] is _SOURCE else states


class _BudgetedRun:
    """Takes nodes from an algorithm for as long as the budget allows, and counts them."""

    def __init__(
        self,
        expansions: Expansions,
        kept_nodes: list[Node],
        budget: Budget,
        node_bytes: int = NODE_BYTES,
    ) -> None:
        self._expansions = expansions
        self._budget = budget
        self._kept_nodes = kept_nodes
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
            self._budget.note_no_memory()
            self.gave_up = True
        except BeamExhausted:
            self.gave_up, self._budget.limit = True, "width"

    def to_the_end(self) -> Iterator[Node]:
        """Every node, or `LimitError`."""
        yield from self
        if self.gave_up:
            raise self._budget.error()

    def _allowance(self, node: Node, frontier_size: int) -> int:
        # States that are new since the last slice are taken to be the size of this one.
        held = frontier_size + len(self._kept_nodes)
        if held > self._held:
            self._bytes_held += (held - self._held) * (self._node_bytes + size_of(node[STATE]))
            self._held = held
        if not self._budget.allows_memory(self._bytes_held):
            return 0
        most, is_reported = min(SLICE, self.expanded + 1), self._budget.progress is not None
        return self._budget.allowance(self.expanded, most, paced=is_reported)


class _NodeDistances(Distances):
    def __init__(self, space: Space, nodes: dict[State, Node], expanded: list[Node]) -> None:
        self._expanded = expanded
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
        node = self._nodes.get(self._space.check_state(state, "state"))
        return self._space.path_of(_path_to(node, self._expanded))
