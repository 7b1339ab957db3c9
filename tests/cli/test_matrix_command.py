import csv
import io
import json
import re

import numpy as np
import pytest
from samples import OSMNX
from support import ROOT

import wayout
from wayout.cli import preparing

NETWORKS = ROOT / "examples/networks"
ROADS = NETWORKS / "roads.csv", "--weight", "km", "--positions", NETWORKS / "towns.csv"
RASTER = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n1 2 3\n4 5 6\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


@pytest.fixture
def room(write):
    return write("room.txt", "S3#.\n.E#.\n")


def test_a_graphs_matrix_has_the_places_names(cli):
    status, out, err = cli("matrix", *ROADS, NETWORKS / "deliveries.csv")
    assert (status, out.splitlines()) == (
        0,
        ["from,Depot,Bakery,Hotel", "Depot,0,13.7,27.6", "Bakery,13.7,0,14.9", "Hotel,27.6,14.9,0"],
    )
    assert "3 by 3 costs, 0 with no path" in err


@pytest.mark.parametrize(
    "text",
    [
        "Westhaven\nGull Point",
        "\ufeffnode\r\nWesthaven\r\n\r\nGull\xa0Point\r\n",
        "town\nWesthaven\nGull Point",
        "# Stops of the week\nWesthaven\nGull Point",
        ',0\n0,Westhaven\n1,"Gull Point"',
        "A;Westhaven\nB;Gull Point",
        "Node\tDemand\tName\nWesthaven\t4\tNorwick\nGull Point\t5\tKiln End",
        "y;x\n6,5;0,5\n12;24",
        "name,x,y\nNorwick,0,6\nKiln End,24,13",
    ],
)
def test_usual_spellings_of_nodes(cli, text):
    status, out, err = cli("matrix", *ROADS, "-", "--json", stdin=text)
    assert status == 0, err
    assert json.loads(out)["source_places"] == ["Westhaven", "Gull Point"]


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,3",
        "0 1\n1 3",
        "(0, 1)\n(1, 3)",
        "col;row\n1;0\n3;1",
        "x,y\n1,0\n3,1",
        ",0,1\n0,0,1\n1,1,3",
        "id,row,col\n7,0,1\n8,1,3",
        "Gate,0,1\nWell,1,3",
        'name,cell\nGate,"0,1"\nWell,"1,3"',
        "0.000e+00 1.000e+00\n1.000e+00 3.000e+00",
    ],
)
def test_usual_spellings_of_cells(cli, room, text):
    status, out, err = cli("matrix", room, "-", "--json", stdin=text)
    assert status == 0, err
    assert json.loads(out)["source_places"] == [[0, 1], [1, 3]]


def test_rows_are_sources_and_columns_are_targets(cli, room, write):
    targets = write("targets.csv", "0,1\n0,3\n0,0")
    _, out, err = cli("matrix", room, "-", "--targets", targets, stdin="0,0\n0,1")
    assert out == 'from,"(0, 1)","(0, 3)","(0, 0)"\n"(0, 0)",3,inf,0\n"(0, 1)",0,inf,1\n'
    assert "2 by 3 costs, 2 with no path" in err


def test_each_kind_of_output(cli, room, tmp_path):
    for name in ("m.csv", "m.json", "m.npy"):
        assert cli("matrix", room, "-", "-o", tmp_path / name, stdin="a,0,0\nb,0,3")[:2] == (0, "")
    assert (tmp_path / "m.csv").read_text() == "from,a,b\na,0,inf\nb,inf,0\n"
    assert json.loads((tmp_path / "m.json").read_text()) == {
        "sources": ["a", "b"],
        "targets": ["a", "b"],
        "source_places": [[0, 0], [0, 3]],
        "target_places": [[0, 0], [0, 3]],
        "costs": [[0, None], [None, 0]],
    }
    assert np.load(tmp_path / "m.npy").tolist() == [[0, np.inf], [np.inf, 0]]


def test_labels_stay_text_in_a_spreadsheet(cli, write):
    graph = write("g.csv", 'from,to,cost\n=A1,"x,""y""",1\n@b,=A1,2')
    _, out, _ = cli("matrix", graph, "-", stdin='=A1\n"x,""y"""\n\'@b')
    rows = list(csv.reader(io.StringIO(out)))
    assert rows[0][1:] == [row[0] for row in rows[1:]] == ["'=A1", 'x,"y"', "'@b"]


def test_large_whole_costs_keep_every_digit(cli, write):
    graph = write("g.txt", f"1 2 {2**53 - 1}\n2 3 0")
    assert cli("matrix", graph, "-", stdin="1\n3")[1].splitlines()[1] == f"1,0,{2**53 - 1}"


def test_points_snap_to_nodes_or_cells(cli, write):
    places = "name,lat,lon\nHome,53.001,8.001\nWork,53.011,8.019"
    _, out, _ = cli("matrix", write("town.graphml", OSMNX), "-", stdin=places)
    assert out == "from,Home,Work\nHome,0,2600.5\nWork,inf,0\n"
    _, out, _ = cli("matrix", write("r.asc", RASTER), "-", "--world", stdin="105,215\n125,205")
    assert out.splitlines()[1] == '"(0, 0)",0,11'


def test_the_encoding_is_that_of_every_file(cli, write):
    a, b = "\u6771\u4eac", "\u5927\u962a"
    files = [f"from,to,km\n{a},{b},5", f"id,x,y\n{a},0,0\n{b},1,1", f"{a}\n{b}", f"{a},{b}"]
    graph, nodes, places, pairs = (write(f"{n}.csv", each, "cp932") for n, each in enumerate(files))
    flags = "--positions", nodes, "--encoding", "cp932"
    assert f"{a},0,5" in cli("matrix", graph, places, *flags)[1]
    assert f"{a},{b},found,5" in cli("batch", graph, pairs, *flags)[1]


def test_every_bad_place_is_named_and_nothing_is_written(cli, room, tmp_path):
    status, _, err = cli("matrix", room, "-", "-o", tmp_path / "m.csv", stdin="0,0\n0,2\n9,9")
    assert status == 2 and not (tmp_path / "m.csv").exists()
    assert "line 2: the place (0, 2) is in a wall" in err and "line 3" in err
    assert "2 places are bad" in err


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("Westhaven\nNorwich", [], "line 2: the place 'Norwich' .* did you mean 'Norwick'"),
        ("", [], "no places"),
        ("1,5\n3,4", [], "--world"),
        ("Westhaven,Norwick", [], "which column"),
        ("Westhaven", ["--workers", 0], "1 or more"),
        ("Westhaven", ["--targets", "-"], "standard input"),
        ("Westhaven", ["-o", "m.xlsx"], r"end it in \.csv"),
        ("Westhaven", ["-o", "m.csv", "--json"], r"end the name in \.json"),
        ("Westhaven", ["-o", NETWORKS / "towns.csv"], "the input itself"),
    ],
)
def test_errors(cli, text, flags, words):
    status, out, err = cli("matrix", *ROADS, "-", *flags, stdin=text)
    assert (status, out) == (2, "") and re.search(words, err), err


def test_a_large_matrix_prepares_the_graph_unless_told_not_to(cli, write, monkeypatch):
    edges = [(n, (n + step) % 120, 1 + n % 7) for n in range(120) for step in (1, 5)]
    graph = write("g.txt", "".join("{} {} {}\n".format(*edge) for edge in edges))
    places = write("places.txt", "\n".join(map(str, range(120))))
    assert "preparing" not in cli("matrix", graph, places)[2]
    monkeypatch.setattr(preparing, "PREPARING_SECONDS_A_NODE", -1)
    assert "preparing" not in cli("matrix", graph, places, "--no-prepare")[2]
    _, out, err = cli("matrix", graph, places, "--json", "--workers", 2)
    assert "preparing" in err
    assert json.loads(out)["costs"] == wayout.cost_matrix(wayout.Graph(edges), range(120)).tolist()


@pytest.mark.parametrize("name", ["bremen_time.gr", "graph_ballard.gr"])
def test_real_networks(cli, data, write, name):
    starts, goals, costs = zip(
        *json.loads((data / "graphs/answers.json").read_text())[name], strict=True
    )
    sources, targets = (
        write(file, "\n".join(map(str, nodes))) for file, nodes in (("s", starts), ("t", goals))
    )
    _, out, _ = cli("matrix", data / "graphs" / name, sources, "--targets", targets, "--json")
    assert tuple(row[at] for at, row in enumerate(json.loads(out)["costs"])) == costs
