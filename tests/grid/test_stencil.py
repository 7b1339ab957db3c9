"""The grid's expander takes any stencil: more than eight moves, and more than two axes."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csgraph

from wayout.grid.cells import pack
from wayout.grid.cost_range import CostRange
from wayout.grid.search.dijkstra import dijkstra
from wayout.grid.search.expander import GridExpander
from wayout.grid.stencil import Stencil
from wayout.grid.terrain import Terrain
from wayout.search.budget import Budget
from wayout.search.kernels.nodes import NodeStore


def with_opposites(offsets):
    pairs = ((offset, tuple(-step for step in offset)) for offset in offsets)
    return [offset for pair in pairs if pair[0] > pair[1] for offset in pair]


def bounding_box(offset):
    return [cell for cell in itertools.product(*({0, step} for step in offset)) if any(cell)]


CUBE = {
    move: [bounding_box(move)] for move in with_opposites(itertools.product((-1, 0, 1), repeat=3))
}
KNIGHT = {move: [[]] for move in with_opposites([(1, 2), (2, 1), (1, -2), (2, -1)])}


@pytest.mark.parametrize(("passes", "shape"), [(CUBE, (5, 6, 7)), (KNIGHT, (9, 11))])
def test_dijkstra_over_a_stencil(both_ways, passes, shape):
    rng, stencil = np.random.default_rng(0), Stencil.of(passes)
    costs = np.where(rng.random(shape) < 0.2, math.inf, rng.uniform(1, 9, shape))
    padded = np.pad(costs, stencil.padding, constant_values=math.inf)
    arcs = np.full((padded.size, padded.size), math.inf)
    for cell, move in itertools.product(np.argwhere(padded < math.inf), passes):
        if all(padded[tuple(cell + passed)] < math.inf for passed in passes[move][0]):
            arc = tuple(np.ravel_multi_index(end, padded.shape) for end in (cell, cell + move))
            arcs[arc] = math.hypot(*move) * padded[tuple(cell + move)]
    start = int(np.isfinite(arcs).sum(axis=1).argmax())
    graph = csgraph.csgraph_from_dense(arcs, null_value=math.inf)

    exits = np.pad(stencil.exits(padded < math.inf), stencil.padding)
    terrain = Terrain.of(padded, exits, stencil, (1,) * len(shape))
    nodes, starts = NodeStore.empty(padded.size, float), [pack(*divmod(start, terrain.stride))]
    expander = GridExpander(terrain, terrain.lengths)
    dijkstra(expander, CostRange(1, 18, False), nodes, np.array(starts), Budget())
    found = np.where(nodes.reached(), nodes.costs, math.inf)
    assert found == pytest.approx(csgraph.dijkstra(graph, indices=start))
    assert nodes.reached().sum() > costs.size / 2


def test_a_move_without_its_opposite_is_refused():
    with pytest.raises(ValueError, match="opposite"):
        Stencil.of({(0, 1): [[]], (1, 0): [[]]})
