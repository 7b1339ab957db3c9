import gzip
import io
import json

import pytest

import wayout
from wayout.formats.graphs import dimacs
from wayout.graph import access

ARCS = "c A test\np sp 4 3\nc\na 1 2 5\na 2 3 7\n\na 2 3 6\n"
COORDINATES = "p aux sp co 4\n" + "".join(f"v {n} -7350000{n} 41000000\n" for n in range(1, 5))


def read(text, **options):
    return wayout.load_graph(io.StringIO(text.replace("/", "\n")), **options)


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        (ARCS, [1, 2, 3, 4]),
        ("a 0 1 5/a 1 3 6", [0, 1, 2, 3]),
        ("p sp 3 1/a 0 1 5", [0, 1, 2]),
        ("a\t1\t2\t0.5", [1, 2]),
        ("a 5 9000000000 1", [5, 9_000_000_000]),
        ("p sp 2 0", [1, 2]),
    ],
)
def test_nodes_keep_the_files_numbers(text, nodes):
    assert list(read(text).nodes) == nodes


@pytest.mark.parametrize("name", ["bremen_time.gr", "graph_ballard.gr"])
def test_real_networks(data, name):
    answers = json.loads((data / "graphs/answers.json").read_text())[name]
    graph = wayout.load_graph(data / "graphs" / name)
    assert [[a, b, wayout.solve(graph, a, b).cost] for a, b, _ in answers] == answers


@pytest.mark.parametrize(
    ("arcs", "coordinates"),
    [("a.gr", "a.co"), ("a.gr.gz", "a.co.gz"), ("USA-road-t.NY.gr", "USA-road-d.NY.co.gz")],
)
def test_coordinates_are_found_beside_the_arcs(tmp_path, arcs, coordinates):
    for name, text in ((arcs, ARCS), (coordinates, COORDINATES)):
        pack = gzip.compress if name.endswith(".gz") else bytes
        (tmp_path / name).write_bytes(pack(text.encode()))
    graph = wayout.load_graph(tmp_path / arcs)
    assert wayout.solve(graph, 1, 3).cost == 11
    assert graph.to_world(4).tolist() == [-73.500004, 41] and "millionths" in graph.reading
    assert access.info_of(graph).companions == (str(tmp_path / coordinates),)
    assert wayout.load_graph(tmp_path / arcs, crs="none").to_world(4)[1] == 41_000_000


@pytest.mark.parametrize("point", [[3, 4], [500_000, 5_400_000]])
def test_coordinates_that_are_not_degrees_are_kept(point):
    graph = read(ARCS, positions=io.StringIO("v 1 {} {}".format(*point)))
    assert graph.to_world(1).tolist() == point and not access.info_of(graph).is_in_degrees


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("c/p sp 3 2/a 1 2 5", "line 2: this declares 2 arcs, and the file has 1; it is cut off"),
        ("p sp 3 2/a 1 2 5/a 2", "line 3: .*cut off"),
        ("p sp 3 2/a 1 2 5/a 2 4 1", "line 3: node 4 is not one of"),
        ("p sp 3 2/a 1 2 -5/a 2 3 1", "line 2: the cost is -5"),
        ("p sp 3 2/a 1 2 nan/a 2 3 1", "line 2: the cost is nan"),
        ("p sp 3 2/a 1 2.5 5/a 2 3 1", "line 2: cannot read 'a 1 2.5 5'"),
        ("p sp 3 2/a 1 2 5 6/a 2 3 1", "line 2: cannot read"),
        ("p sp 3 1/p sp 3 1/a 1 2 5", "line 2: a second 'p' line"),
        ("p max 3 1/a 1 2 5", "not a shortest-path problem"),
        (COORDINATES, "only positions"),
    ],
)
def test_errors_name_the_line(text, words):
    with pytest.raises(wayout.InputError, match=words):
        read(text)


def test_an_error_in_a_later_block_names_its_line(monkeypatch):
    monkeypatch.setattr(dimacs, "_BLOCK_CHARACTERS", 100)
    lines = [f"a {n} {n + 1} 1" for n in range(500)]
    lines[99], lines[321] = "c a comment", "a 1 x 1"
    with pytest.raises(wayout.InputError, match="line 322: cannot read 'a 1 x 1'"):
        read("/".join(lines))


def test_too_many_nodes_are_refused_before_any_is_made():
    with pytest.raises(wayout.LimitError, match="line 1"):
        read("p sp 99999999999 1/a 1 2 3")


@pytest.mark.parametrize(
    ("text", "words"), [(COORDINATES[:-24], "cut off"), ("v 1 0 0\nv 5 0 0", "line 2: node 5")]
)
def test_bad_coordinates(text, words):
    with pytest.raises(wayout.InputError, match=words):
        read(ARCS, positions=io.StringIO(text))
