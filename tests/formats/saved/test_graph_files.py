"""A `.wayout` file holds a graph whole, with nodes of their exact types."""

import collections
import contextlib
import enum
import io
import math
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import OSMNX
from support import maze, python
from wayout_files import as_file, graph_facts_of, members_of, mutations, packed, saved

import wayout
from wayout import load_graph
from wayout.graph import access

ATOMS = st.one_of(
    st.integers(),
    st.integers(-(2**80), 2**80),
    st.floats(allow_nan=False),
    st.booleans(),
    st.binary(max_size=4),
    st.text(max_size=4),
    st.sampled_from(["\ud83d\ude00", "\U0001f600", "\udc80", "1", -0.0, 2**53 + 1, (None,)]),
)
NODES = st.recursive(
    ATOMS, lambda parts: st.lists(parts, max_size=3).map(tuple) | st.frozensets(parts, max_size=3)
)


@given(
    nodes=st.lists(NODES, unique=True, max_size=8) | st.lists(st.integers(), unique=True),
    directed=st.booleans(),
    seed=st.integers(0, 2**32),
)
@pytest.mark.filterwarnings("ignore:Generating overly large repr")
def test_any_graph_loads_back_identical(tmp_path, nodes, directed, seed):
    rng = np.random.default_rng(seed)
    ends = rng.integers(max(len(nodes), 1), size=(2 * len(nodes), 2))
    edges = [(nodes[a], nodes[b], rng.choice([0, 1, 0.1, 1e300])) for a, b in ends]
    positions = {node: rng.random(2) for node in nodes[: rng.integers(9)]}
    if not any(end in positions for edge in edges for end in edge[:2]):
        positions = None
    graph = wayout.Graph(edges, directed=directed, positions=positions)
    back = load_graph(path := saved(graph, tmp_path))
    assert graph_facts_of(back) == graph_facts_of(graph)
    assert saved(back, tmp_path, "again.wayout").read_bytes() == path.read_bytes()


def test_an_int_of_any_size_and_a_nan(tmp_path):
    back = load_graph(saved(wayout.Graph([(-(7**9000), (math.nan,), 1)]), tmp_path))
    assert back.nodes[0] == -(7**9000) and math.isnan(back.nodes[1][0])


def test_the_coordinate_system_is_kept(tmp_path):
    graph = wayout.Graph([("a", "b", 1)], positions={"a": (8.8, 53.1)})
    access.set_info(graph, access.info_of(graph)._replace(crs="EPSG:4326", is_in_degrees=True))
    assert graph_facts_of(load_graph(saved(graph, tmp_path))) == graph_facts_of(graph)


def test_a_set_gives_the_same_bytes_in_every_process(tmp_path):
    code = "import sys, wayout; wayout.save(wayout.Graph([(frozenset('abcdef'), 1)]), sys.argv[1])"
    for seed in "12":
        python("-c", code, tmp_path / f"{seed}.wayout", env={"PYTHONHASHSEED": seed})
    assert (tmp_path / "1.wayout").read_bytes() == (tmp_path / "2.wayout").read_bytes()


def nested(depth):
    return (nested(depth - 1),) if depth else 0


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (1j, "the node 1j is a value of type complex"),
        (("a", range(2)), "holds a value of type range"),
        (collections.namedtuple("Stop", "name")("a"), "type Stop"),
        (enum.IntEnum("Colour", "RED").RED, "type Colour"),
        (nested(51), "nested over 50 deep"),
    ],
)
def test_any_other_node_is_refused_and_nothing_is_written(tmp_path, node, words):
    (tmp_path / "x.wayout").write_text("old")
    with pytest.raises(wayout.InputError, match=f"cannot save .*x.wayout: .*{words}"):
        saved(wayout.Graph([("a", node, 1)]), tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_each_loader_names_the_other(tmp_path):
    graph = wayout.Graph([(1, 2, 1)])
    with pytest.raises(wayout.InputError, match=r"holds a graph.*load_graph"):
        wayout.load(saved(graph, tmp_path))
    with pytest.raises(wayout.InputError, match=r"holds a grid.*with load$"):
        load_graph(saved(maze("S.E"), tmp_path))
    with pytest.raises(wayout.InputError, match=r"save it as \.wayout"):
        wayout.save(graph, tmp_path / "x.png")


def test_options_apply_or_are_refused(tmp_path):
    graph = wayout.Graph([(1, 2, 5), (2, 3, 1)])
    graph.prepare()
    path = saved(graph, tmp_path)
    assert wayout.solve(load_graph(path, directed=True), 1, 3).algorithm == "hierarchy"
    both_ways = load_graph(path, directed=False)
    assert wayout.solve(both_ways, 3, 1).cost == 6 and "without its index" in both_ways.reading
    with pytest.raises(wayout.InputError, match="no option 'weight'"):
        load_graph(path, weight="km")
    with pytest.raises(wayout.InputError, match="saved without their directions"):
        load_graph(saved(both_ways, tmp_path), directed=True)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("nodes.json", ["a", "a"], "listed twice"),
        ("nodes.json", ["a", None], "null or NaN"),
        ("nodes.json", ["a", {"float": "nan"}], "null or NaN"),
        ("nodes.json", ["a"], "not one of the nodes"),
        ("nodes.json", {"a": 1}, "not a list"),
        ("nodes.json", ["a", {"int": "z"}], "no node"),
        ("nodes.json", ["a", {"bytes": [1]}], "no node"),
        ("nodes.json", ["a", {"frozenset": 1}], "no node"),
        ("nodes.json", ["a", {}], "no node"),
        ("nodes.json", ["a", nested(51)], "no node"),
        ("nodes.json", ["a", {"date": "2020"}], "type 'date'.*upgrade"),
        ("heads.npy", np.array([-1], np.int32), "not one of the nodes"),
        ("costs.npy", np.array([np.nan]), "not finite"),
        ("positions.npy", np.full((2, 2), np.inf), "infinite"),
    ],
)
def test_an_inconsistent_member(tmp_path, name, value, words):
    members = members_of(saved(wayout.Graph([("a", "b", 1)], positions={"a": (0, 0)}), tmp_path))
    with pytest.raises(wayout.InputError, match=f"x.wayout: .*{words}"):
        load_graph(packed(members | {name: value}))


@pytest.fixture
def town(tmp_path):
    """The file of a graph with every field and array."""
    graph = load_graph(io.StringIO(OSMNX))
    graph.prepare()
    return saved(graph, tmp_path)


def test_bends_are_kept(town):
    facts = graph_facts_of(load_graph(town))
    assert facts == graph_facts_of(load_graph(io.StringIO(OSMNX))) and facts[-1]


@pytest.mark.parametrize("back", [1, 9])
def test_of_two_opposite_edges_the_cheaper_keeps_its_bends(tmp_path, back):
    (tmp_path / "roads.csv").write_text(
        'from,to,cost,geometry\n0,1,5,"LINESTRING (0 0, 1 1, 2 1, 3 0)"\n'
        f'1,0,{back},"LINESTRING (3 0, 2 -1, 1 -2, 0 0)"\n'
    )
    (tmp_path / "nodes.csv").write_text("id,x,y\n0,0,0\n1,3,0\n")
    graph = load_graph(tmp_path / "roads.csv", positions=tmp_path / "nodes.csv")
    both_ways = load_graph(saved(graph, tmp_path), directed=False)
    bends = access.info_of(load_graph(saved(both_ways, tmp_path))).shapes.bends(0, 1, False)
    assert bends.tolist() == ([[1, -2], [2, -1]] if back == 1 else [[1, 1], [2, 1]])


@pytest.mark.slow
def test_a_file_cut_off_or_changed_anywhere(town):
    data, facts = town.read_bytes(), graph_facts_of(load_graph(town))
    rng = np.random.default_rng(0)
    for place in range(2, len(data), 3):
        with pytest.raises(wayout.InputError, match=r"^x\.wayout: .*cut off"):
            load_graph(as_file(data[:place]))
        changed = bytearray(data)
        changed[place] ^= 1 << rng.integers(8)
        with contextlib.suppress(wayout.InputError):
            assert graph_facts_of(load_graph(as_file(bytes(changed)))) == facts, place


def test_a_changed_array_is_refused_or_is_another_sound_graph(town, tmp_path):
    members = {name: each for name, each in members_of(town).items() if "index/" not in name}
    arrays, rng, refused = members["wayout.json"]["arrays"], np.random.default_rng(0), set()
    for name in arrays:
        for array in mutations(members[f"{name}.npy"], rng, 10):
            try:
                graph = load_graph(packed(members | {f"{name}.npy": array}))
            except wayout.InputError:
                refused.add(name)
                continue
            ends = graph.nodes[0], graph.nodes[-1]
            result = wayout.solve(graph, *ends)
            assert result.cost == wayout.solve(graph, *ends, algorithm="dijkstra").cost
            if result and name.startswith("ben"):
                wayout.save_route(graph, result, tmp_path / "route.geojson")
    assert refused == set(arrays) and len(arrays) == 8


@pytest.mark.parametrize("name", ["costs.npy", "nodes.npy", "bends.npy", "index/index.json"])
def test_a_zip_bomb_is_not_unpacked(town, name):
    bomb = packed(members_of(town) | {name: bytes(17 << 20)}, zipfile.ZIP_DEFLATED, seal=False)
    with pytest.raises(wayout.LimitError, match=f"its {name} unpacks to .* past the limit"):
        load_graph(bomb)


def test_a_file_that_was_zipped_again_opens(town):
    assert load_graph(packed(members_of(town), zipfile.ZIP_DEFLATED)).reading.endswith("prepared")


def test_numpy_scalars_are_saved_as_the_equal_python_values(tmp_path):
    nodes = np.int64(1), (np.float64(2.5), np.str_("a"))
    again = wayout.load_graph(saved(wayout.Graph([(*nodes, 3)]), tmp_path))
    assert wayout.solve(again, *nodes).path == list(nodes)
