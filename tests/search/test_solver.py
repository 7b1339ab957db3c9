import heapq
import itertools
import time

import pytest
from support import Recorder, maze

import wayout


@pytest.mark.parametrize(
    ("text", "limit", "last"),
    [("S.E", None, "path_found"), ("S.#E", None, "no_path"), ("S...E", 2, "gave_up")],
)
def test_order_of_events(text, limit, last):
    recorder, grid = Recorder(), maze(text)
    result = wayout.solve(grid, max_expanded=limit, observers=[recorder])
    assert [event.kind for event in recorder.events] == [
        "started",
        *["expanded"] * result.expanded,
        last,
    ]
    assert [event.cost for event in recorder.events[1:-1]] == list(range(result.expanded))
    assert recorder.events[-1].result is result and recorder.events[0].space is grid


def test_strategies_swap_and_observers_leave():
    solver, recorder = wayout.Solver(maze("S9E/...")), Recorder()
    solver.add_observer(recorder)
    solver.set_strategy(wayout.BFSStrategy())
    assert solver.solve().cost == 10
    seen = len(recorder.events)
    solver.remove_observer(recorder)
    solver.set_strategy(wayout.DijkstraStrategy())
    assert solver.solve().cost == 4 and len(recorder.events) == seen


def test_a_slow_observer_meets_the_timeout_but_is_not_in_the_time():
    class Slow:
        def notify(self, event):
            time.sleep(0.02)

    result = wayout.solve(maze("S" + "." * 500 + "E"), timeout=0.3, observers=[Slow()])
    assert result.status == "gave_up" and result.expanded < 30
    assert result.seconds < 0.02 * result.expanded


def test_a_strategy_of_ones_own():
    class Greedy(wayout.PathFindingStrategy):
        def search(self, query):
            is_goal, estimate, order = query.goal_test(), query.estimator(), itertools.count()
            frontier, seen = [(0, next(order), 0, [query.start])], {query.start}
            while frontier:
                _, _, cost, path = heapq.heappop(frontier)
                query.report_expanded([(path[-1], cost)])
                if is_goal(path[-1]):
                    return query.result("greedy", "found", path, cost)
                for state, step in query.space.successors(path[-1]):
                    if state not in seen:
                        seen.add(state)
                        heapq.heappush(
                            frontier, (estimate(state), next(order), cost + step, [*path, state])
                        )
            return query.result("greedy", "no_path")

    recorder = Recorder()
    result = wayout.solve(maze("S9E/..."), algorithm=Greedy(), observers=[recorder])
    assert (result.cost, result.algorithm, result.found) == (10, "greedy", True)
    assert recorder.expanded == result.path and recorder.events[-1].kind == "path_found"


@pytest.mark.parametrize(
    ("space", "cure"),
    [("maze.txt", "wayout.load"), ([[1]], "wayout.Grid"), ({}, "lambda"), (3, "function")],
)
def test_what_is_not_a_space(space, cure):
    with pytest.raises(wayout.InputError, match=cure):
        wayout.solve(space, 0, 1)


@pytest.mark.parametrize("answer", [[(0, 0), (0, 1)], None])
@pytest.mark.parametrize("is_watched", [False, True])
def test_a_strategy_must_return_a_result(answer, is_watched):
    class Careless(wayout.PathFindingStrategy):
        def search(self, query):
            return answer

        def notify(self, event):
            pass

    options = {"algorithm": Careless(), "observers": [Careless()] * is_watched}
    with pytest.raises(wayout.InputError, match=r"Careless\.search returned .*, not a Result"):
        wayout.solve(wayout.Grid([[1, 1]]), (0, 0), (0, 1), **options)
