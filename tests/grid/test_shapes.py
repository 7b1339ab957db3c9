"""Every job on every shape of grid answers as SciPy does on an explicit graph."""

import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from shapes import KINDS, Shape, is_close, shapes, steep

import wayout
from wayout._jit import interpreted, machine_code_only


class Listener:
    def __init__(self):
        self.events = []

    def notify(self, event):
        self.events.append(event)


def check_searches(shape):
    grid = shape.grid
    for _ in range(2):
        start, goal, other = shape.open_cells(3)
        shape.check(wayout.solve(grid, start, goal), start, [goal], is_auto=True)
        for algorithm, goals in itertools.product(
            ["auto", "astar", "dijkstra", "bfs", "dfs"], [[goal], [goal, other]]
        ):
            result = wayout.solve(grid, start, goals=goals, algorithm=algorithm)
            shape.check(result, start, goals, algorithm not in ("bfs", "dfs"), algorithm == "auto")
            assert algorithm not in ("bfs", "dfs") or len(set(result.path)) == len(result.path)
            if result and algorithm == "bfs":
                assert result.steps == shape.fewest_steps(start, goals, among_cheapest=False)
        result = wayout.solve(grid, start, goal, algorithm="astar", heuristic="euclidean")
        shape.check(result, start, [goal])


def check_batches(shape):
    places = shape.open_cells(5)
    pairs = list(itertools.product(places, places))
    for result, (start, goal) in zip(wayout.solve_many(shape.grid, pairs), pairs, strict=True):
        shape.check(result, start, [goal], is_auto=True)
    expected = np.reshape([shape.cheapest(*pair) for pair in pairs], (5, 5))
    assert wayout.cost_matrix(shape.grid, places) == pytest.approx(expected, rel=1e-9)


def check_fields(shape, reverse):
    def cheapest(start, cell):
        return shape.cheapest(*(cell, start) if reverse else (start, cell))

    starts = dict.fromkeys(shape.open_cells(3), 0)
    if shape.rng.random() < 0.5:
        starts = {start: float(shape.rng.choice([0, 0.5, 4])) for start in starts}
    limit = [math.inf, 3.3][shape.rng.integers(2)]
    field = wayout.distances(shape.grid, starts=starts, reverse=reverse, max_cost=limit)
    costs, nearest, listed = np.asarray(field), field.nearest(), list(starts)
    assert len(field) == np.isfinite(costs).sum()
    for cell in np.ndindex(costs.shape):
        least = min(initial + cheapest(start, cell) for start, initial in starts.items())
        if least > limit * (1 + 1e-9) or least == math.inf:
            assert (field[cell], costs[cell], nearest[cell]) == (math.inf, math.inf, -1)
            continue
        path, start = field.path(cell), listed[nearest[cell]]
        assert (path[0], path[-1]) == ((cell, start) if reverse else (start, cell))
        assert is_close(field[cell], least) and field[cell] == costs[cell]
        assert is_close(starts[start] + shape.cost_along(path), least)
        if reverse:
            assert field.next_step(cell) == (path[1] if len(path) > 1 else None)
            assert tuple(field.next_steps()[cell]) == path[:2][-1]


def check_avoid_and_within(shape):
    start, goal, *others = shape.open_cells(2 + shape.rng.integers(5))
    mask = np.zeros(shape.costs.shape, bool)
    for cell in others:
        mask[cell] = True
    radius, target = float(shape.rng.choice([0, 1, 1.5, 4])), tuple(shape.rng.integers(mask.shape))
    centres = {cell: shape.centre(cell) / shape.sides for cell in np.ndindex(mask.shape)}
    near = [cell for cell in centres if math.dist(centres[cell], centres[target]) <= radius + 1e-9]
    shape.check(wayout.solve(shape.grid, start, target, within=radius), start, near, is_auto=True)
    shape.rebuild(closed=set(others) - {start})
    shape.check(wayout.solve(shape.grid, start, goal, avoid=others), start, [goal], is_auto=True)
    result = wayout.solve(shape.grid, start, target, avoid=mask, within=radius, algorithm="astar")
    shape.check(result, start, near)
    if not shape.grid.turn_cost:
        shape.check(wayout.solve(shape.grid, start, goal.__eq__, avoid=others), start, [goal])
    shape.rebuild()
    shape.check(wayout.solve(shape.grid, start, goal, avoid=[]), start, [goal])


def edit(shape):
    rng, sizes = shape.rng, shape.costs.shape
    key = [
        tuple(rng.integers(sizes).tolist()),
        tuple(slice(*sorted(rng.integers(size + 1, size=2))) for size in sizes),
        rng.random(sizes) < 0.2,
        (slice(None), *(rng.integers(size, size=2) for size in sizes[1:])),
    ][rng.integers(4)]
    kept = shape.open_cells(1)[0]
    shape.grid[key] = shape.costs[key] = float(rng.choice([math.inf, *shape.palette, 9.5]))
    if shape.costs[kept] == math.inf:
        shape.grid[kept] = shape.costs[kept] = 1
    assert np.array_equal(shape.grid.costs, shape.costs)
    shape.rebuild()


def check_everything(shape, tmp_path):
    check_searches(shape)
    check_fields(shape, reverse=bool(shape.rng.integers(2)))
    check_avoid_and_within(shape)
    edit(shape)
    check_avoid_and_within(shape)
    shape.grid.prepare()
    check_batches(shape)
    wayout.save(shape.grid, tmp_path / "x.wayout")
    shape.grid = pickle.loads(pickle.dumps(wayout.load(tmp_path / "x.wayout")))
    assert shape.grid.reading.endswith("prepared")
    check_avoid_and_within(shape)
    edit(shape)
    check_batches(shape)


@pytest.mark.slow
@given(shapes())
def test_every_job_interpreted(tmp_path, shape):
    with interpreted():
        check_everything(shape, tmp_path)


@pytest.mark.slow
# Each of these compiles kernels of its own, so there are few. `make stress` has every combination.
@pytest.mark.parametrize(
    ("kind", "slope", "has_turns"),
    [("volume", None, False), ("hex", None, True), ("knights", "tobler", False)],
)
def test_machine_code(kind, slope, has_turns):
    shape = Shape(np.random.default_rng(5), kind, slope, has_turns)
    with machine_code_only():
        check_fields(shape, reverse=True)
        check_batches(shape)


@pytest.mark.stress
@pytest.mark.parametrize("kind", KINDS)
def test_every_job_as_machine_code(tmp_path, kind):
    rng = np.random.default_rng(0)
    with machine_code_only():
        for slope, has_turns in [(None, False), (None, False), (steep, False), (None, True)]:
            check_everything(Shape(rng, kind, slope, has_turns), tmp_path)


@pytest.mark.slow
@given(shapes())
def test_observers_and_partial_paths(shape):
    (start,), listener = shape.open_cells(1), Listener()
    goal = tuple(shape.rng.integers(shape.costs.shape).tolist())
    with interpreted():
        result = wayout.solve(shape.grid, start, goal, partial=True, observers=[listener])
    expansions = [event for event in listener.events if event.kind == "expanded"]
    assert len(expansions) == result.expanded and listener.events[-1].result is result
    assert all(event.cost >= shape.cheapest(start, event.state) - 1e-7 for event in expansions)

    def gap(cell):
        return math.dist(shape.centre(cell) / shape.sides, shape.centre(goal) / shape.sides)

    in_reach = [cell for cell in shape.steps if shape.cheapest(start, cell) < math.inf]
    assert is_close(gap(result.path[-1]), min(map(gap, in_reach)))
    assert is_close(result.cost, shape.cheapest(start, result.path[-1]))


@given(shapes(turns=[False]))
def test_searches_in_plain_python(shape):
    grid, (start, goal) = shape.grid, shape.open_cells(2)
    for cell, steps in shape.steps.items():
        found = {}
        for other, cost in grid.successors(cell):
            found[other] = min(cost, found.get(other, math.inf))
        assert found == pytest.approx(steps, rel=1e-12)
        assert grid.heuristic_for([goal], None)(cell) <= shape.cheapest(cell, goal) * (1 + 1e-9)
    with interpreted():
        levels, best = wayout.level_sizes(grid, start), wayout.shortest_paths(grid, start, goal)
    assert levels == wayout.level_sizes(grid.successors, start)
    assert is_close(best.cost if best else math.inf, shape.cheapest(start, goal))
    if best and 0 not in (*shape.palette, *shape.links.values()):
        assert best.count == wayout.shortest_paths(grid.successors, start, goal).count


@pytest.mark.parametrize(
    "options",
    [
        {"moves": 16},
        {"hex": "even-q"},
        {"staggered": "odd-r", "moves": 8},
        {"moves": 18},
        {"moves": 26},
    ],
    ids=str,
)
def test_the_heuristic_is_exact_on_open_ground(options):
    shape = (9, 9, 9) if options.get("moves", 0) > 16 else (21, 21)
    grid, middle = wayout.Grid(np.ones(shape), **options), tuple(size // 2 for size in shape)
    field, estimate = wayout.distances(grid, middle), grid.heuristic_for([middle], None)
    gaps = [field[cell] - estimate(cell) for cell in field]
    # With 18 moves, a gap whose parts add up to an odd number needs one more straight step.
    assert min(gaps) > -1e-9 and max(gaps) < (0.3 if options.get("moves") == 18 else 1e-9)
