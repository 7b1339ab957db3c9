"""Long random sequences of edits, queries, `prepare` and saving answer as SciPy does.

The maps are large enough, and are asked enough, for "auto" to build its tables by its own rules.
Each seed is a new sequence, so raise `SEEDS` for a longer hunt.
"""

import itertools
import math
import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import wayout
from wayout._jit import machine_code_only

pytestmark = pytest.mark.stress

SEEDS = range(4)
ACTIONS_IN_A_SEQUENCE = 150


def approx(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=1e-12)


def cheapest_arcs(count, tails, heads, costs):
    """A sparse matrix that has the cheapest of any parallel arcs. A stored zero is a free arc."""
    order = np.argsort(costs)
    _, first = np.unique((tails * count + heads)[order], return_index=True)
    kept = order[first]
    return sparse.csr_array((costs[kept], (tails[kept], heads[kept])), (count, count))


class Model:
    """A space, and the same as explicit arcs. `places[n]` is the state whose number is n.

    `seen` has each algorithm that answered, with the circumstances in which it did.
    """

    def __init__(self, rng, file):
        self.rng, self.file, self.seen, self.history = rng, file, set(), set()

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def set_places(self, places):
        self.places, self.numbers = places, {place: at for at, place in enumerate(places)}

    def some(self, count):
        return [self.places[at] for at in self.rng.choice(self.open_numbers(), count)]

    def costs_from(self, starts, arcs):
        return csgraph.dijkstra(arcs, indices=[self.numbers[start] for start in starts])

    def cost_along(self, path, arcs):
        total = 0
        for tail, head in itertools.pairwise(map(self.numbers.get, path)):
            row = slice(*arcs.indptr[tail : tail + 2])
            total += arcs.data[row][arcs.indices[row].tolist().index(head)]
        return total

    def check(self, result, start, goals, arcs, *circumstances):
        least = self.costs_from([start], arcs)[0, [self.numbers[goal] for goal in goals]].min()
        self.seen |= {f"{result.algorithm} {each}" for each in (*self.history, *circumstances)}
        if least == math.inf:
            assert result.status == "no_path"
            return
        assert result.path[0] == start and result.path[-1] in goals
        assert [result.cost, self.cost_along(result.path, arcs)] == approx([least] * 2)

    def solve(self):
        for count in (2, 2, 4):
            start, *goals = self.some(count)
            result = wayout.solve(self.space, start, goals=goals)
            self.check(result, start, goals, self.arcs, "alone")

    def solve_by_name(self):
        start, goal = self.some(2)
        result = wayout.solve(self.space, start, goal, algorithm=self.pick(["astar", "dijkstra"]))
        self.check(result, start, [goal], self.arcs)

    def solve_many(self):
        """So many that "auto" may change its method part way."""
        starts, goals = self.some(60), self.some(60)
        pairs, table = list(zip(starts, goals, strict=True)), self.costs_from(starts, self.arcs)
        least = table[range(60), [self.numbers[goal] for goal in goals]]
        for _ in range(self.pick([1, 8])):
            batch = wayout.solve_many(self.space, pairs, workers=self.pick([1, 2]))
            assert batch.costs == approx(least)
        for at in (0, 30, 59):
            self.check(batch[at], starts[at], [goals[at]], self.arcs, "in a batch")

    def cost_matrix(self):
        sources, targets = (self.some(self.pick([1, 3, 20])) for _ in range(2))
        least = self.costs_from(sources, self.arcs)[:, [self.numbers[each] for each in targets]]
        assert wayout.cost_matrix(self.space, sources, targets) == approx(least)

    def distances(self):
        (start,), reverse = self.some(1), self.pick([False, True])
        field = np.asarray(wayout.distances(self.space, start, reverse=reverse))
        least = self.costs_from([start], self.arcs.T if reverse else self.arcs)[0]
        np.testing.assert_allclose(field.ravel(), least, rtol=1e-9)

    def prepare(self):
        self.space.prepare()
        self.history = {"prepared"}

    def save_and_load(self):
        wayout.save(self.space, self.file)
        self.replace(self.load(self.file), "loaded")

    def unpickle(self):
        self.replace(pickle.loads(pickle.dumps(self.space)), "unpickled")

    def replace(self, space, how):
        self.space, self.history = space, self.history | {how}

    def run(self):
        actions = [action for action, weight in self.actions().items() for _ in range(weight)]
        for _ in range(ACTIONS_IN_A_SEQUENCE):
            self.pick(actions)()
        return self.seen

    def actions(self):
        """How often each is taken."""
        asking = self.solve_by_name, self.cost_matrix, self.distances, self.unpickle
        others = {self.solve: 8, self.solve_many: 2, self.prepare: 2, self.save_and_load: 2}
        return dict.fromkeys(asking, 1) | others


class GraphModel(Model):
    """A graph cannot be edited, so an edit makes a new one."""

    load = staticmethod(wayout.load_graph)

    def __init__(self, rng, file, is_street_map, palette):
        super().__init__(rng, file)
        self.palette, self.directed = palette, self.pick([False, True])
        if is_street_map:
            self.points = np.argwhere(np.ones((25, 25)))
            gaps = abs(self.points[:, None] - self.points).sum(axis=2)
            self.ends = np.argwhere(gaps == 1).T
        else:
            self.points, self.ends = rng.random((1500, 2)), rng.integers(1500, size=(2, 15_000))
        self.set_places([f"n{at}" for at in range(len(self.points))])
        self.costs = rng.choice([*palette, *palette, math.inf], self.ends.shape[1])
        self.edit()

    def open_numbers(self):
        return len(self.places)

    def edit(self):
        self.costs[self.rng.integers(len(self.costs), size=40)] = self.pick(
            [*self.palette, math.inf]
        )
        is_edge = self.costs < math.inf
        (tails, heads), costs = self.ends[:, is_edge], self.costs[is_edge]
        edges = [(place, place, 0) for place in self.places]  # These fix the order of the nodes.
        edges += zip(*(np.take(self.places, end).tolist() for end in (tails, heads)), costs)  # noqa: B905
        positions = self.pick([None, dict(zip(self.places, self.points, strict=True))])
        self.space = wayout.Graph(edges, directed=self.directed, positions=positions)
        if not self.directed:
            tails, heads, costs = np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs]
        self.arcs, self.history = cheapest_arcs(len(self.places), tails, heads, costs), set()

    def actions(self):
        return super().actions() | {self.edit: 1, self.prepare: 1}


class GridModel(Model):
    """A grid, with a crowd and a lone walker that stay on it through its edits."""

    load = staticmethod(wayout.load)

    def __init__(self, rng, file, shape, palette, walls=0.25, **choices):
        super().__init__(rng, file)
        self.options = {name: self.pick(values) for name, values in choices.items()}
        self.palette, self.links = palette, {}
        self.costs = np.where(rng.random(shape) < walls, math.inf, rng.choice(palette, shape))
        self.set_places(list(np.ndindex(shape)))
        self.steps = list(self.steps_of_lattice())
        self.space = wayout.Grid(self.costs, **self.options)
        self.arcs, self.crowds = self.arcs_without([]), None
        self.as_prepared = self.costs.copy(), {}

    def steps_of_lattice(self):
        """For each direction: the steps' tails, heads and length, and the cells beside them."""
        shape, cells = self.costs.shape, np.array(self.places)
        most_axes = {8: 2, 18: 2, 26: 3}.get(self.options.get("moves"), 1)
        for offset in itertools.product((-1, 0, 1), repeat=len(shape)):
            tails = cells[((cells + offset >= 0) & (cells + offset < shape)).all(axis=1)]
            axes = np.count_nonzero(offset)
            parts = set(itertools.product(*({0, at} for at in offset))) - {
                offset,
                (0,) * len(shape),
            }
            if layout := self.options.get("hex"):
                ends = [
                    end if layout[-1] == "r" else end[:, ::-1] for end in (tails, tails + offset)
                ]
                a, b = (end[:, 1] + (end[:, 0] + (layout[0] == "e")) % 2 / 2 for end in ends)
                gaps = np.hypot(a - b, (ends[0] - ends[1])[:, 0] * math.sqrt(3) / 2)
                tails, axes, parts = tails[np.isclose(gaps, 1)], 1, ()
            if 0 < axes <= most_axes:
                tail, head, *beside = (
                    np.ravel_multi_index((tails + each).T, shape) for each in (0, offset, *parts)
                )
                yield tail, head, math.sqrt(axes), beside

    def arcs_without(self, closed):
        costs, arcs = self.costs.flatten(), []
        costs[[self.numbers[cell] for cell in closed]] = math.inf
        is_open, rule = costs < math.inf, self.options.get("corners", "never")
        for tails, heads, length, beside in self.steps:
            fits = is_open[tails] & is_open[heads]
            if beside and rule != "squeeze":
                fits &= {"never": np.all, "cut": np.any}[rule](is_open[beside], axis=0)
            paid = [tails, heads] if self.options.get("edge_cost") == "mean" else [heads]
            arcs.append((tails[fits], heads[fits], length * costs[paid].mean(axis=0)[fits]))
        for way, cost in self.links.items():
            tail, head = map(self.numbers.get, way)
            if is_open[tail] and is_open[head]:
                arcs.append(([tail], [head], [cost]))
        return cheapest_arcs(costs.size, *map(np.concatenate, zip(*arcs, strict=True)))

    def open_numbers(self):
        return np.flatnonzero(self.costs < math.inf)

    def edited(self):
        assert np.array_equal(self.space.costs, self.costs)
        self.arcs, self.history = self.arcs_without([]), self.history | {"edited"}

    def some_key(self):
        shape, rng = self.costs.shape, self.rng
        corner = rng.integers(shape).tolist()
        box = tuple(slice(at, at + rng.integers(1, 6)) for at in corner)
        twice = tuple(rng.integers(shape, size=(3, len(shape)))[[0, 1, 2, 0]].T)
        line = (*corner[:-1], slice(None))
        return self.pick([tuple(corner), box, twice, line, rng.random(shape) < 0.02])

    def assign(self, key, costs):
        after = self.costs.copy()
        after[key] = costs
        if (after < math.inf).mean() > 0.3:
            self.space[key], self.costs = costs, after
            self.edited()

    def close(self):
        self.assign(self.some_key(), math.inf)

    def paint(self):
        """A cost from outside the palette can change the type in which the grid keeps its costs."""
        is_rare = self.rng.random() < 0.15
        self.assign(self.some_key(), self.pick([0.5, 0.1, 300] if is_rare else self.palette))

    def link(self):
        (a, b), cost, both_ways = self.some(2), self.pick([0, 1, 40]), self.pick([False, True])
        if a != b:
            self.space.link(a, b, cost, both_ways)
            self.links |= dict.fromkeys([(a, b), (b, a)][: 1 + both_ways], cost)
            self.edited()

    def unlink(self, ways):
        for way in ways:
            self.space.unlink(*way, both_ways=False)
            del self.links[way]

    def undo(self):
        """Go back to the map that was prepared, so that its index is right again."""
        costs, links = self.as_prepared
        self.unlink(self.links.keys() - links.keys())
        key = self.pick([..., costs != self.costs])
        self.assign(key, costs[key])

    def level(self):
        """Take away the links and the rare costs, so that the indexes for plain maps apply."""
        self.unlink(list(self.links))
        self.assign(~np.isin(self.costs, [*self.palette, math.inf]), self.palette[0])

    def prepare(self):
        if self.pick([False, True]):
            self.level()
        super().prepare()
        self.as_prepared = self.costs.copy(), dict(self.links)
        self.avoid()  # Otherwise an edit nearly always comes first.

    def copy(self):
        original = self.space
        self.replace(original.copy(), "copied")
        original[...] = 0.25

    def replace(self, space, how):
        super().replace(space, how)
        self.crowds = None

    def avoid(self):
        start, goal, *closed = self.some(self.pick([3, 12]))
        path = wayout.solve(self.space, start, goal).path
        closed += [path[len(path) // 2]] if path and self.rng.random() < 0.7 else []
        arcs = self.arcs_without(set(closed) - {start})
        result = wayout.solve(self.space, start, goal, avoid=closed)
        self.check(result, start, [goal], arcs, "avoiding")
        field = np.asarray(wayout.distances(self.space, start, avoid=closed))
        np.testing.assert_allclose(field.ravel(), self.costs_from([start], arcs)[0], rtol=1e-9)

    def step_crowds(self):
        """Every move is legal on the map as it is now, and the walker's is on a cheapest path."""
        if self.crowds is None:
            teams = list(dict.fromkeys(self.some(20))), self.some(1)
            self.crowds = [wayout.Crowd(self.space, team, self.some(len(team))) for team in teams]
        for crowd in self.crowds:
            crowd.set_goal(int(self.rng.integers(len(crowd))), self.some(1)[0])
        crowd, walker = self.crowds
        for _ in range(3):
            moves = dict(zip(crowd.positions, crowd.step(), strict=True))
            assert len(set(moves.values())) == len(moves)
            for here, there in moves.items():
                if here != there:
                    assert moves.get(there) != here and self.costs[there] < math.inf
                    assert (
                        self.costs[here] == math.inf
                        or self.cost_along([here, there], self.arcs) >= 0
                    )
            (here,), (there,) = walker.positions, walker.step()
            if self.costs[here] < math.inf:
                left = self.costs_from([here, there], self.arcs)[:, self.numbers[walker.goals[0]]]
                if left[0] == math.inf or here == walker.goals[0]:
                    assert there == here
                else:  # A crowd keeps its costs in 32 bits.
                    assert self.cost_along([here, there], self.arcs) + left[1] == approx(
                        left[0], 1e-4
                    )

    def actions(self):
        edits = {self.close: 3, self.paint: 2, self.link: 1, self.undo: 2, self.level: 2}
        return super().actions() | edits | {self.copy: 1, self.avoid: 4, self.step_crowds: 3}


CORNERS = ["never", "cut", "squeeze"]
EDGE_COSTS = ["enter", "mean"]
LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
KEPT = ["prepared", "loaded", "unpickled", "alone", "in a batch"]
ON_A_GRID = [*KEPT, "copied", "edited", "avoiding"]


def grid(*arguments, **choices):
    return lambda rng, file: GridModel(rng, file, *arguments, **choices)


def graph(*arguments):
    return lambda rng, file: GraphModel(rng, file, *arguments)


# For each kind of space: how to make one, the indexes that must answer in all circumstances, and
# the other methods that must answer in some.
KINDS = {
    "4 moves": (grid((30, 41), [1], moves=[4]), ["hierarchy"], ["landmarks", "components"]),
    "8 moves": (grid((41, 30), [2], moves=[8]), ["hierarchy"], ["jps", "landmarks"]),
    "8 moves, open ground": (grid((128, 128), [1], 0.03, moves=[8]), ["jps"], []),
    "whole costs": (
        grid((30, 30), [1, 2, 7], moves=[4], edge_cost=EDGE_COSTS),
        ["landmarks"],
        ["bidirectional", "components"],
    ),
    "any costs": (
        grid((30, 30), [0.3, 1, 1.7], moves=[8], corners=CORNERS, edge_cost=EDGE_COSTS),
        ["landmarks"],
        ["bidirectional"],
    ),
    "hexagons": (grid((25, 30), [1, 2, 3], 0.35, hex=LAYOUTS), ["landmarks"], ["components"]),
    "volume": (
        grid((7, 9, 11), [1, 2.5], 0.35, moves=[6, 18, 26], corners=["never", "squeeze"]),
        ["landmarks"],
        ["components"],
    ),
    "streets": (graph(True, [0, 1, 2, 9]), ["hierarchy"], ["bidirectional"]),
    "random graph": (graph(False, [0.1, 0.7, 3]), ["landmarks"], ["bidirectional"]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_any_sequence(kind, tmp_path):
    (make, indexes, others), seen = KINDS[kind], set()
    for seed in SEEDS:
        print("seed", seed)
        model = make(np.random.default_rng(seed), tmp_path / "map.wayout")
        with machine_code_only():
            seen |= model.run()
    circumstances = ON_A_GRID if isinstance(model, GridModel) else KEPT
    assert {f"{index} {each}" for index in indexes for each in circumstances} <= seen
    assert set(others) <= {each.split()[0] for each in seen}
