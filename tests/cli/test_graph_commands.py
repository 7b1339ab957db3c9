"""`solve`, `batch`, `distances` and `warm-up` on graph files."""

import csv
import gzip
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from samples import OSMNX
from support import ROOT

import wayout
from wayout.formats.snapping import Snapper
from wayout.lab import graph_pictures
from wayout.lab.canvas import COLOURS

NETWORKS = ROOT / "examples/networks"
ROADS = NETWORKS / "roads.csv", "--weight", "minutes"
PLACED = *ROADS, "--positions", NETWORKS / "towns.csv"
TRIP = "--start", "Westhaven", "--goal", "Seal Island"
FAR_END = 9_000_000_003


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("town.graphml").write_text(OSMNX)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def pixels_of(name, colour):
    return int((np.asarray(Image.open(name).convert("RGB")) == COLOURS[colour]).all(axis=2).sum())


def test_solve_prints_the_cost_and_the_nodes(cli):
    status, out, err = cli("solve", *ROADS, *TRIP, "--path", "nodes")
    assert status == 0 and "cost      49" in out and "Eastport -> Seal Island" in out
    assert "11 nodes, 32 directed edges" in err


@pytest.mark.parametrize(
    "data",
    [
        b"1,2,5\n2,3,4\n",
        b"1 2 5\n2 3 4\n",
        b"from;to;cost\n1;2;5\n2;3;4\n",
        b"p sp 3 2\na 1 2 5\na 2 3 4\n",
        gzip.compress(b"a 1 2 5\na 2 3 4\n", mtime=0),
    ],
)
def test_every_command_knows_a_graph_whatever_its_name(cli, data):
    Path("map.txt").write_bytes(data)
    result = json.loads(cli("solve", "map.txt", "--start", 1, "--goal", 3, "--json")[1])
    assert (result["cost"], result["path"]) == (9, [1, 2, 3])
    assert rows_of(cli("batch", "map.txt", "-", stdin="1,3")[1])[0]["cost"] == "9"
    assert json.loads(cli("distances", "map.txt", "--start", 1, "--json")[1])["farthest"] == 9
    assert cli("matrix", "map.txt", "-", stdin="1\n3")[1] == "from,1,3\n1,0,9\n3,inf,0\n"


def test_a_narrow_table_is_still_a_grid_if_the_ends_are_cells(cli):
    _, out, _ = cli("solve", "-", "--start", "0,0", "--goal", "1,2", "--json", stdin="1,2,5\n2,3,4")
    assert json.loads(out)["cost"] == 9 and json.loads(out)["path"][-1] == [1, 2]


def test_no_path_suggests_undirected_only_if_every_edge_is_one_way(cli):
    back = "--start", "B", "--goal", "A"
    status, _, err = cli("solve", "-", *back, stdin="A,B,1")
    assert status == 1 and "pass --undirected" in err
    assert cli("solve", "-", *back, "--undirected", stdin="A,B,1")[0] == 0
    status, _, err = cli("solve", "-", *back, stdin="A,B,1\nB,C,1\nC,B,1")
    assert status == 1 and "--undirected" not in err


def test_a_terminal_is_not_sent_a_names_control_characters(cli):
    edges = "from,to\n" + "A,B\n" * 99 + "B,\x1b[2J\n\x1b[2J,C"
    flags = "--start", "A", "--goal", "C", "--path", "nodes", "--encoding", "utf-8"
    assert r"B -> \x1b[2J -> C" in cli("solve", "-", *flags, stdin=edges)[1]


def test_a_route_between_points_follows_the_bends_of_the_cheapest_street(cli):
    ends = "--world", "--start", "8.001,53.001", "--goal", "8.019,53.011"
    for weight, bend in (("length", [8.005, 53.001]), ("travel_time", [8.01, 52.99])):
        status, _, err = cli("solve", "town.graphml", *ends, "--weight", weight, "-o", "r.geojson")
        (feature,) = json.loads(Path("r.geojson").read_text())["features"]
        assert status == 0 and f"the goal is node {FAR_END}" in err
        assert feature["properties"]["nodes"] == [1, 2, FAR_END]
        points = feature["geometry"]["coordinates"]
        assert (points[0], points[1], points[-1]) == ([8, 53], bend, [8.02, 53.01])


def test_a_projected_route_is_written_in_degrees(cli):
    Path("nodes.csv").write_text("id,x,y\nA,500000,0\nB,500000,1000")
    flags = "--positions", "nodes.csv", "--crs", "EPSG:32632", "-o", "r.geojson", "--world"
    cli("solve", "-", "--start", "500001,1", "--goal", "500000,900", *flags, stdin="A,B,1")
    (feature,) = json.loads(Path("r.geojson").read_text())["features"]
    assert np.allclose(feature["geometry"]["coordinates"], [[9, 0], [9, 0.009047]], atol=1e-6)
    assert feature["properties"]["length"] == 1000
    status, _, err = cli("solve", "-", "--start", "9,0", "--goal", "9,0.009", *flags, stdin="A,B,1")
    assert status == 2 and "not in degrees" in err


@pytest.mark.parametrize("most_vector_segments", [1, 1000])
def test_a_route_as_a_table_and_a_picture(cli, monkeypatch, most_vector_segments):
    monkeypatch.setattr(graph_pictures, "_MOST_VECTOR_SEGMENTS", most_vector_segments)
    assert cli("solve", *PLACED, *TRIP, "-o", "r.csv", "-o", "r.png")[0] == 0
    rows = rows_of(Path("r.csv").read_text())
    assert rows[-1] == {"x": "29.0", "y": "9.0", "node": "Seal Island", "cost": "49"}
    assert pixels_of("r.png", "path") > 2000 and pixels_of("r.png", "start") > 200


def test_names_are_text_in_a_picture(tmp_path):
    a, b = "<script>&", "$\\frac$"
    graph = wayout.Graph([(a, b, 1)], positions={a: (0, 0), b: (1, 1)})
    wayout.save_route(graph, wayout.solve(graph, a, b), "r.svg")
    assert not any("script" in element.tag for element in ElementTree.parse("r.svg").iter())


def test_distances(cli):
    outputs = [f"--output=d.{suffix}" for suffix in ("csv", "geojson", "npy", "png")]
    flags = "--start", FAR_END, "--reverse", "--max-cost", 2000
    status, out, _ = cli("distances", "town.graphml", *flags, *outputs)
    assert (status, out) == (0, "2 nodes are within reach, at up to 1100\n")
    assert [row["cost"] for row in rows_of(Path("d.csv").read_text())] == ["1100", "0"]
    assert np.load("d.npy").tolist() == [np.inf, 1100, 0]
    first = json.loads(Path("d.geojson").read_text())["features"][0]
    assert first["properties"] == {"node": 2, "cost": 1100}
    assert first["geometry"]["coordinates"] == [8.02, 53]
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "text",
    [
        f"1,{FAR_END}",
        f"trip;to;from\nfirst;{FAR_END};1",
        f",origin,destination\n0,1.0,{FAR_END}.0",
        f"c Queries\np aux sp p2p 1\nq 1 {FAR_END}",
        "from_lat,from_lon,to_lat,to_lon\n53,8,53.01,8.02",
    ],
)
def test_usual_spellings_of_a_batch(cli, text):
    status, out, _ = cli("batch", "town.graphml", "-", "--json", "--paths", stdin=text)
    assert (status, json.loads(out)["path"]) == (0, [1, 2, FAR_END])


def test_a_batch_answers_the_rows_that_are_good(cli):
    text = "start,goal\n=A,B\nC,B\nB,=A"
    Path("g.csv").write_text("from,to,km\n=A,B,2")
    status, out, err = cli("batch", "g.csv", "-", stdin=text)
    assert out.splitlines()[1:] == ["2,'=A,B,found,2,1", "4,B,'=A,no_path,,"]
    assert status == 2 and "line 3: the start 'C' is not a node" in err


@pytest.mark.parametrize("flag", ["--prepare", "--no-prepare"])
def test_a_batch_on_a_real_network(cli, data, flag):
    answers = json.loads((data / "graphs/answers.json").read_text())["graph_ballard.gr"]
    text = "".join(f"{start} {goal}\n" for start, goal, _ in answers)
    _, out, _ = cli("batch", data / "graphs/graph_ballard.gr", "-", "--json", flag, stdin=text)
    rows = map(json.loads, out.splitlines())
    assert [[row["start"], row["goal"], row["cost"]] for row in rows] == answers


def test_warm_up_rehearses_for_the_graph(cli, monkeypatch):
    spaces = []
    monkeypatch.setattr(
        "wayout.cli.warm_up_command.rehearsals_for", lambda s: spaces.extend(s) or []
    )
    assert cli("warm-up", *ROADS)[0] == 0 and "Norwick" in spaces[0].nodes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((ROADS[0], *TRIP), "'km' or 'minutes'"),
        (ROADS, "pass --start NODE"),
        ((*ROADS, "--start", "westhaven"), "did you mean 'Westhaven'"),
        ((*PLACED, "--start", "1,5"), "add --world"),
        ((*ROADS, "--world", "--start", "1,5"), "--positions"),
        ((*ROADS, *TRIP, "-o", "r.geojson"), "--positions"),
        ((*PLACED, *TRIP, "-o", "r.gif"), r"write a \.png"),
        ((*ROADS, *TRIP, "--moves", 8), "--moves is for grids"),
        ((*ROADS, *TRIP, "--smooth"), "--smooth is for grids"),
        (("town.graphml", "--world", "--start", "53,8"), "the longitude before the latitude"),
        ((ROOT / "examples/mazes/swamp.txt", "--undirected"), "--undirected is for graphs"),
    ],
)
def test_errors_say_what_to_do(cli, words, message):
    status, out, err = cli("solve", *words)
    assert (status, out) == (2, "") and re.search(message, err), err


@pytest.mark.parametrize("crs", ["none", "EPSG:4326"])
def test_many_points_snap_as_one_does(crs):
    rng = np.random.default_rng(1)
    nodes = "".join(f"{n},{x},{y}\n" for n, (x, y) in enumerate(rng.uniform(60, 80, (2000, 2))))
    graph = wayout.load_graph(io.StringIO("0,1,1"), positions=io.StringIO(nodes), crs=crs)
    snapper = Snapper(graph)
    for point in rng.uniform(55, 85, (200, 2)).tolist():
        assert snapper.state_at(*point) == graph.nearest_node(point)
