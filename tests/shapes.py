"""Random grids of every shape, each with an explicit graph that is built from the definitions."""

import itertools
import math

import numpy as np
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse import csgraph

import wayout

LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
PALETTES = [[1], [2.5], [1, 2, 3], [1, 1.5, 7.25], [1e-4, 1, 300], [0, 0, 1, 2], [0], [0, 0.1, 0.3]]
KINDS = ["square", "knights", "volume", "hex", "staggered"]


def steep(slopes):
    return np.where(slopes > 0.5, np.inf, 0.5 + slopes**2)


def tobler(slope):
    return math.exp(3.5 * (abs(slope + 0.05) - 0.05))


class Shape:
    def __init__(self, rng, kind, slope=None, has_turns=False, has_links=False, longest=8):
        self.rng, self.kind, self.slope, self.links = rng, kind, slope, {}
        shape = tuple(rng.integers(1, 5, 3) if kind == "volume" else rng.integers(1, longest, 2))
        self.palette = PALETTES[rng.integers(len(PALETTES))]
        self.costs = self.random_costs(shape)
        self.costs.flat[0] = self.palette[0]
        moves = {"square": [4, 8], "knights": [16], "volume": [6, 18, 26], "staggered": [4, 8]}
        corners = ["never", "squeeze", *["cut"] * (kind in ("square", "knights"))]
        self.options = options = {
            "moves": int(rng.choice(moves.get(kind, [6]))),
            "corners": str(rng.choice(corners)),
            "edge_cost": str(rng.choice(["enter", "mean"])),
            "zero": "free" if 0 in self.palette or rng.random() < 0.2 else "wall",
            "turn_cost": float(rng.choice([1e-3, 1, 2, 10])) * has_turns,
        }
        self.layout = str(rng.choice(LAYOUTS)) if kind in ("hex", "staggered") else None
        sides = [[1, 1, 1], [2, 2, 2], [1, 2.5, 0.5]][rng.integers(2 if self.layout else 3)]
        options["cell_size"] = self.sides = tuple(sides[: len(shape)])
        if self.layout:
            options[kind] = self.layout
        if slope and kind != "volume":
            options |= {"elevation": rng.uniform(0, 1.5, shape), "slope_cost": slope}
        self.grid = wayout.Grid(self.costs, **options)
        for _ in range(3 if has_links and not has_turns else 0):
            a, b = self.open_cells(2)
            if a != b:
                self.links[a, b] = cost = float(rng.choice([0, 1, 2.5]))
                self.grid.link(a, b, cost, both_ways=False)
        self.rebuild()

    def random_costs(self, shape):
        is_wall = self.rng.random(shape) < self.rng.choice([0, 0.15, 0.3])
        return np.where(is_wall, math.inf, self.rng.choice(self.palette, shape))

    def open_cells(self, count):
        return list(map(tuple, self.rng.choice(np.argwhere(self.costs < math.inf), count).tolist()))

    def centre(self, cell):
        if not self.layout:
            return np.multiply(cell, self.sides)
        line, along = cell if self.layout.endswith("r") else cell[::-1]
        along += 0.5 * (line % 2 == self.layout.startswith("odd"))
        across, side = (math.sqrt(3) / 2, 1) if self.kind == "hex" else (0.5**0.5, 2**0.5)
        point = np.array([line * across, along * side]) * self.sides[0]
        return point if self.layout.endswith("r") else point[::-1]

    def is_open(self, cell):
        is_inside = all(0 <= at < size for at, size in zip(cell, self.costs.shape, strict=True))
        return is_inside and self.costs[cell] < math.inf and cell not in self.closed

    def crossed(self, a, b):
        """The cells that a step from a to b enters, or None if there is no such step."""
        gap, rule, moves = np.subtract(b, a), self.options["corners"], self.options["moves"]
        if self.layout:
            length = math.dist(self.centre(a), self.centre(b)) / self.sides[0]
            if math.isclose(length, 1):
                return [b]
            if moves != 8 or not math.isclose(length, 2**0.5):
                return None
            around = itertools.product(*(range(at - 2, at + 3) for at in a))
            middle = (self.centre(a) + self.centre(b)) / 2
            sides = [c for c in around if math.dist(self.centre(c), middle) < 0.8 * self.sides[0]]
            return [b] if rule == "squeeze" or all(map(self.is_open, sides)) else None
        if moves == 16 and sorted(abs(gap)) == [1, 2]:
            passed = [tuple((a + gap * t).round().astype(int).tolist()) for t in (0.4, 0.6)]
            return [*passed, b] if all(map(self.is_open, passed)) else None
        most_axes = {4: 1, 6: 1, 8: 2, 16: 2, 18: 2, 26: 3}[moves]
        if abs(gap).max() != 1 or np.count_nonzero(gap) > most_axes:
            return None
        beside = set(itertools.product(*zip(a, b, strict=True))) - {a, b}
        rules = {"never": all, "cut": any, "squeeze": lambda _: True}
        return [b] if not beside or rules[rule](map(self.is_open, beside)) else None

    def step_cost(self, a, b):
        cells = self.crossed(a, b)
        if cells is None:
            return math.inf
        length, factor = math.dist(self.centre(a), self.centre(b)), 1
        length = round(length, 14) if self.layout else length
        if "elevation" in self.options:
            slope = (self.options["elevation"][b] - self.options["elevation"][a]) / length
            factor = tobler(slope) if self.slope == "tobler" else float(self.slope(slope))
        paid = [*[a] * (self.options["edge_cost"] == "mean"), *cells]
        rate = sum(self.costs[cell] for cell in paid) / len(paid)
        return math.inf if factor == math.inf else length * rate * factor

    def turn_cost(self, a, b, c):
        one, other = self.centre(b) - self.centre(a), self.centre(c) - self.centre(b)
        one, other = (np.pad(vector, (0, 3 - len(vector))) for vector in (one, other))
        angle = math.atan2(np.linalg.norm(np.cross(one, other)), one @ other)
        return self.options["turn_cost"] * round(angle / (math.pi / 2), 13)

    def rebuild(self, closed=()):
        self.closed = set(closed)
        cells = list(filter(self.is_open, np.ndindex(self.costs.shape)))
        self.steps = {cell: {} for cell in cells}
        for a, b in itertools.permutations(cells, 2):
            is_near = max(abs(x - y) for x, y in zip(a, b, strict=True)) <= 2
            cost = self.step_cost(a, b) if is_near else math.inf
            if (cost := min(cost, self.links.get((a, b), math.inf))) < math.inf:
                self.steps[a][b] = cost
        # With turns, a node is also a step; and a cell has a second node at which paths end.
        arcs = {}
        for a, steps in self.steps.items():
            arcs[a, ("end", a)] = 0
            for b, cost in steps.items():
                if not self.options["turn_cost"]:
                    arcs[a, b] = cost
                    continue
                arcs[a, (a, b)], arcs[(a, b), ("end", b)] = cost, 0
                for c, next_cost in self.steps[b].items():
                    arcs[(a, b), (b, c)] = next_cost + self.turn_cost(a, b, c)
        numbers = {node: at for at, node in enumerate(dict.fromkeys(itertools.chain(*arcs)))}
        ends = np.array([[numbers[node] for node in arc] for arc in arcs]).reshape(-1, 2)
        graph = sparse.csr_array((list(arcs.values()), tuple(ends.T)), (len(numbers),) * 2, float)
        table = csgraph.dijkstra(graph, indices=[numbers[cell] for cell in cells])
        self._cheapest = {
            (a, b): row[numbers["end", b]]
            for a, row in zip(cells, table, strict=True)
            for b in cells
        }

    def cheapest(self, a, b):
        return self._cheapest.get((a, b), math.inf)

    def cost_along(self, path):
        path = list(path)
        steps = sum(self.steps[a][b] for a, b in itertools.pairwise(path))
        if not self.options["turn_cost"]:
            return steps
        return steps + sum(map(self.turn_cost, path, path[1:], path[2:]))

    def fewest_steps(self, start, goals, among_cheapest=True):
        least = min(self.cheapest(start, goal) for goal in goals)
        goals = {g for g in goals if not among_cheapest or is_close(self.cheapest(start, g), least)}
        level, seen = {start}, {start}
        steps = 0
        while level and not level & goals:
            level = {
                b
                for a in level
                for b, cost in self.steps[a].items()
                if not among_cheapest
                or is_close(self.cheapest(start, a) + cost, self.cheapest(start, b))
            } - seen
            seen, steps = seen | level, steps + 1
        return steps

    def check(self, result, start, goals, is_cheapest=True, is_auto=False):
        least = min((self.cheapest(start, goal) for goal in goals), default=math.inf)
        if least == math.inf:
            assert (result.status, result.cost, len(result.path)) == ("no_path", None, 0)
            return
        assert result.path[0] == start and result.path[-1] in goals
        if is_cheapest or not self.links:  # A link and a step may join the same two cells.
            assert is_close(result.cost, self.cost_along(result.path))
        assert not is_cheapest or is_close(result.cost, least)
        may_tie = 0 in self.costs or not (self.costs[self.costs < math.inf] % 1).any()
        if is_auto and may_tie and self.options["zero"] == "free" and not self.options["turn_cost"]:
            assert result.steps == self.fewest_steps(start, goals)


def is_close(a, b):
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)


@st.composite
def shapes(draw, kinds=KINDS, turns=(False, False, True)):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    slope, has_turns = [None, None, "tobler", steep][rng.integers(4)], rng.choice(turns)
    return Shape(
        rng, str(rng.choice(kinds)), slope, has_turns, rng.random() < 0.25, 8 - 3 * has_turns
    )
