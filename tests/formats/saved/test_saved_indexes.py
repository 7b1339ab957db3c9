"""A saved index answers as the one that was built, and a changed one never reaches a kernel.

CI runs this file with `NUMBA_BOUNDSCHECK=1` too.
"""

import dataclasses
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import THIN
from support import Oracle, check, close, maze, oracles
from wayout_files import INDEX_MANIFEST, members_of, mutations, packed, saved

import wayout
from wayout import load_graph
from wayout.graph import access as graph_access
from wayout.graph.adjacency import Adjacency
from wayout.graph.ch.hierarchy import Hierarchy
from wayout.graph.landmarks import Landmarks, landmarks_of
from wayout.graph.stored import INDEX_VERSION
from wayout.grid import access
from wayout.grid.index.subgoals import SubgoalGraph


def scattered(rng, side, costs=(1,), walls=0.2):
    return np.where(rng.random((side, side)) < walls, math.inf, rng.choice(costs, (side, side)))


def grid_of(rng, side, costs=(1,), links=0, **options):
    grid = wayout.Grid(scattered(rng, side, costs), **options)
    cells = states_of(grid)
    for a, b in rng.choice(len(cells), (links, 2), replace=False):
        grid.link(cells[a], cells[b], 2, both_ways=False)
    grid.prepare()
    return grid


def jump_points(rng):
    grid = wayout.Grid(scattered(rng, 20), moves=8)
    grid.prepare()
    index = access.index_of(grid)
    index.set_prepared(None, index.components)  # As `prepare` leaves a large map that suits JPS+.
    return grid


def streets(rng, costs, directed, landmarks=False, side=9):
    """A lattice with some edges missing, so that not every node can be reached."""
    edges = [
        (a, b, rng.choice(costs))
        for a, b in itertools.permutations(itertools.product(range(side), repeat=2), 2)
        if math.dist(a, b) == 1 and rng.random() < (0.75 if directed else 0.5)
    ]
    graph = wayout.Graph(edges, directed=directed)
    if landmarks:
        graph_access.set_index(graph, landmarks_of(graph_access.arcs_of(graph)))
    graph.prepare()
    return graph


# Each kind of index: how to get one, and what `Result.algorithm` calls it.
KINDS = {
    "subgoals, 4 moves": (lambda rng: grid_of(rng, 24), "hierarchy"),
    "subgoals, 8 moves": (lambda rng: grid_of(rng, 24, moves=8), "hierarchy"),
    "JPS+": (jump_points, "jps"),
    "exact landmarks": (lambda rng: grid_of(rng, 12, (1, 2, 5)), "landmarks"),
    "rounded landmarks": (lambda rng: grid_of(rng, 12, (0.3, 1.7), moves=8), "landmarks"),
    "landmarks and links": (lambda rng: grid_of(rng, 12, links=4), "landmarks"),
    "one-way streets": (lambda rng: streets(rng, (0.1, 0.7, 3), True), "hierarchy"),
    "two-way streets": (lambda rng: streets(rng, (1, 2, 9), False), "hierarchy"),
    "free streets": (lambda rng: streets(rng, (0, 0, 1), True), "hierarchy"),
    "a graph's landmarks": (lambda rng: streets(rng, (1, 2.5), True, True), "landmarks"),
}


def states_of(space):
    if isinstance(space, wayout.Grid):
        return list(map(tuple, np.argwhere(np.isfinite(space.costs)).tolist()))
    return list(space.nodes)


def pairs_on(space, count=30):
    states = states_of(space)
    picks = np.random.default_rng(0).integers(len(states), size=(count, 2))
    return [(states[a], states[b]) for a, b in picks]


def loader_for(space):
    return wayout.load if isinstance(space, wayout.Grid) else load_graph


def answers(space, pairs):
    results = [wayout.solve(space, *pair) for pair in pairs]
    return [(each.algorithm, list(each.path), each.cost, each.expanded) for each in results]


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def space(kind):
    return KINDS[kind][0](np.random.default_rng(1))


def test_it_answers_the_same(space, kind, tmp_path, both_ways):
    path, pairs = saved(space, tmp_path), pairs_on(space)
    back = loader_for(space)(path)
    assert back.reading.endswith(", prepared")
    assert answers(back, pairs) == answers(space, pairs)
    assert KINDS[kind][1] in {answer[0] for answer in answers(back, pairs)}
    assert saved(back, tmp_path, "again.wayout").read_bytes() == path.read_bytes()


def test_preparing_again_gives_the_same_bytes(space, kind, tmp_path):
    first = saved(space, tmp_path).read_bytes()
    assert saved(KINDS[kind][0](np.random.default_rng(1)), tmp_path).read_bytes() == first


@pytest.mark.slow
@given(oracle=oracles(longest=20), seed=st.integers(0, 2**32))
def test_any_prepared_grid_is_exact_whatever_the_edits(tmp_path, oracle, seed):
    """The edits come before saving, after loading, or both."""
    rng, grid = np.random.default_rng(seed), oracle.grid()
    grid.prepare()
    for _ in range(2):
        for _ in range(rng.integers(3)):
            cell = tuple(rng.integers(grid.shape).tolist())
            grid[cell] = rng.choice([math.inf, grid[cell] * 2, grid[cell] + 0.5, 0.125])
        if not np.isfinite(grid.costs).any():
            return
        pairs = pairs_on(grid, 4)
        was_prepared, before = access.index_of(grid).prepared, answers(grid, pairs)
        grid = wayout.load(saved(grid, tmp_path))
        assert was_prepared is None or answers(grid, pairs) == before
        now = Oracle(grid.costs, **oracle.options)
        for start, goal in pairs:
            check(now, wayout.solve(grid, start, goal), start, [goal], "auto")


def test_thin_walls_and_shut_links(tmp_path):
    grid = maze(THIN, moves=8)
    grid.link((0, 0), (1, 0), 0)
    grid[1, 0] = 0
    grid.prepare()
    pairs = pairs_on(grid)
    assert answers(wayout.load(saved(grid, tmp_path)), pairs) == answers(grid, pairs)


@pytest.mark.parametrize(
    "space", [wayout.Grid([[0]]), wayout.Grid([[1]], moves=8), wayout.Graph([])]
)
def test_a_map_with_nothing_to_index(space, tmp_path, both_ways):
    space.prepare()
    assert loader_for(space)(saved(space, tmp_path)).reading.endswith(", prepared")


@pytest.mark.parametrize(
    "options",
    [{"moves": 4}, {"corners": "cut"}, {"edge_cost": "mean"}, {"cell_size": 2}, {"zero": "wall"}],
)
def test_an_option_that_changes_the_map_drops_the_index(tmp_path, options):
    grid = grid_of(np.random.default_rng(0), 12, (0, 1, 4), moves=8, zero="free")
    back = wayout.load(saved(grid, tmp_path), **options)
    assert f"without its index, which is for {next(iter(options))}=" in back.reading
    fresh = wayout.Grid(grid.costs, **{"moves": 8, "zero": "free"} | options)
    assert answers(back, pairs_on(fresh)) == answers(fresh, pairs_on(fresh))


def test_other_options_keep_it(tmp_path):
    grid = grid_of(np.random.default_rng(0), 12, moves=8)
    start, goal = pairs_on(grid)[0]
    back = wayout.load(saved(grid, tmp_path), moves=8, cell_size=1, start=start, goals=[goal])
    assert wayout.solve(back).algorithm == "hierarchy"


def test_an_index_of_another_version_is_dropped(space, kind, tmp_path):
    members = members_of(saved(space, tmp_path))
    members |= {INDEX_MANIFEST: {"version": INDEX_VERSION + 1}, "index/ranks.npy": b"?"}
    with pytest.warns(UserWarning, match="x.wayout: its index is from another release"):
        back = loader_for(space)(packed(members, seal=False))
    assert not back.reading.endswith("prepared")
    for pair in pairs_on(space, 5):
        assert close(wayout.solve(back, *pair).cost or 0, wayout.solve(space, *pair).cost or 0)


def test_an_index_is_bound_to_its_map(tmp_path):
    """The cheaper map's landmarks would even be valid on the other."""
    cheap, dear = wayout.Grid([[1, 2, 1]]), wayout.Grid([[1, 3, 1]])
    cheap.prepare()
    members = members_of(saved(cheap, tmp_path))
    settings = {"wayout.json": members["wayout.json"] | {"moves": 8}}
    for changes in (members_of(saved(dear, tmp_path)), settings):
        with pytest.raises(wayout.InputError, match=r"another map.*delete the folder index/"):
            wayout.load(packed(members | changes, seal=False))
    without = {name: value for name, value in members.items() if not name.startswith("index/")}
    assert wayout.load(packed(without)).costs.tolist() == cheap.costs.tolist()


def assert_paths_are_real(space, pairs):
    for (start, goal), result in zip(pairs, wayout.solve_many(space, pairs), strict=True):
        if result:
            steps = [dict(space.successors(a))[b] for a, b in itertools.pairwise(result.path)]
            assert (result.path[0], result.path[-1]) == (start, goal)
            assert sum(steps) <= result.cost * (1 + 1e-9)


@pytest.mark.slow
def test_a_changed_array_is_refused_or_harmless(space, kind, tmp_path):
    """Even with every checksum put right, what loads gives only real paths."""
    members, load = members_of(saved(space, tmp_path)), loader_for(space)
    rng, refused = np.random.default_rng(0), 0
    for name in (name for name in members if name.endswith(".npy")):
        for array in mutations(members[name], rng, 25):
            if not np.array_equal(array, members[name]):
                with pytest.raises(wayout.InputError, match="damaged"):
                    load(packed(members | {name: array}, seal=False))
            try:
                back = load(packed(members | {name: array}))
            except wayout.InputError:
                refused += 1
            else:
                assert_paths_are_real(back, pairs_on(back) if states_of(back) else [])
    assert refused > 5


@pytest.mark.parametrize("kind", ["subgoals, 8 moves", "one-way streets", "free streets"])
def test_each_fault_of_a_hierarchy_is_found(space, tmp_path):
    members = members_of(saved(space, tmp_path))
    halves, heads, ranks, parents = (
        members[f"index/{name}.npy"] for name in ("halves", "heads", "ranks", "core_parents")
    )
    shortcut = np.flatnonzero(halves[:, 0] >= 0)[-1]
    row, end = np.argwhere((parents != 0xFFFF) & (parents != np.arange(len(parents))[:, None]))[0]
    for name, place, value, words in [
        ("ranks", 0, ranks[1], "same rank"),
        ("ranks", 0, len(ranks), "out of range"),
        ("first_arc", 1, len(heads), "overlap"),
        ("heads", 0, len(ranks), "an arc is neither"),
        ("heads", 0, 0, "an arc is neither"),
        ("halves", (shortcut, 0), shortcut, "an arc is neither"),
        ("halves", (shortcut, 1), len(heads), "an arc is neither"),
        ("halves", shortcut, halves[shortcut, ::-1], "an arc is neither"),
        ("core_parents", (row, end), len(parents), "do not form paths"),
        ("core_parents", (row, parents[row, end]), end, "do not form paths"),
        ("core_parents", (row, parents[row, end]), 0xFFFF, "do not form paths"),
    ]:
        array = members[f"index/{name}.npy"].copy()
        array[place] = value
        with pytest.raises(wayout.InputError, match=words):
            loader_for(space)(packed(members | {f"index/{name}.npy": array}))


@pytest.mark.slow
def test_shortcuts_that_would_unpack_for_ever_are_refused(tmp_path):
    """Each node's arcs are shortcuts through the node below, so their lengths double."""
    count = 60
    tails, heads = np.triu_indices(count, 1)
    graph = wayout.Graph(np.c_[tails, heads, 0 * tails], directed=False)
    graph.prepare()
    first_arc = np.searchsorted(tails, np.arange(count + 1))
    halves = np.c_[first_arc[tails - 1], first_arc[tails - 1] + heads - tails]
    halves[tails == 0] = -1
    index = {"ranks": np.arange(count), "first_arc": first_arc, "heads": heads, "halves": halves}
    members = members_of(saved(graph, tmp_path))
    members = {name: value for name, value in members.items() if "landmark" not in name}
    members |= {f"index/{name}.npy": array.astype(np.int32) for name, array in index.items()}
    members["index/core_parents.npy"] = np.zeros((0, 0), np.uint16)
    with pytest.raises(wayout.InputError, match="an arc is neither"):
        load_graph(packed(members))
    members["index/halves.npy"][tails > 5] = -1
    assert wayout.solve(load_graph(packed(members)), 5, 9).cost == 0


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "landmarks" in kind])
def test_landmarks_that_overestimate_are_refused(space, tmp_path):
    members = members_of(saved(space, tmp_path))
    unit = float(members["index/landmark_unit.npy"])
    for wrong in (2 * (unit or 1.0), math.nan, -1.0, math.inf):
        with pytest.raises(wayout.InputError, match="its landmarks"):
            loader_for(space)(packed(members | {"index/landmark_unit.npy": np.array(wrong)}))


def test_landmarks_that_miss_a_link_are_refused(tmp_path):
    grid = wayout.Grid([[1, 2] * 5])
    grid.prepare()
    members = members_of(saved(grid, tmp_path))
    grid.link((0, 0), (0, 9))
    with pytest.raises(wayout.InputError, match="overestimate"):
        wayout.load(packed(members | members_of(saved(grid.copy(), tmp_path))))


LAYOUTS = {
    1: {
        "Adjacency": "first_arc heads costs",
        "Hierarchy": "upward halves incoming infinity first_core core_costs core_parents",
        "Landmarks": "distances unit",
        "SubgoalGraph": "exits distances subgoal_at packed_cells node_steps stride has_diagonals "
        "is_corner",
        "core_parents": "uint16 2",
        "first_arc": "int32 1",
        "halves": "int32 2",
        "heads": "int32 1",
        "landmark_distances": "uint16 2",
        "landmark_unit": "float64 0",
        "ranks": "int32 1",
    }
}


def test_the_layout_changes_only_with_the_version(tmp_path):
    layout = {
        record.__name__: " ".join(field.name for field in dataclasses.fields(record))
        for record in (Adjacency, Hierarchy, Landmarks, SubgoalGraph)
    }
    for make, _ in KINDS.values():
        for name, array in members_of(saved(make(np.random.default_rng(1)), tmp_path)).items():
            if name.startswith("index/") and name.endswith(".npy"):
                layout[name[6:-4]] = f"{array.dtype} {array.ndim}"
    assert layout == LAYOUTS.get(INDEX_VERSION), (
        "an index has changed: save or rebuild what is new, raise INDEX_VERSION, and record it here"
    )
