import gzip
import io
import random

import networkx as nx
import numpy as np
import pytest

import wayout
from wayout.formats.records import delimited
from wayout.graph import access


def read(text, **options):
    return wayout.load_graph(io.StringIO(text.replace("/", "\n")), **options)


def arcs(graph):
    return {(tail, head): cost for tail in graph.nodes for head, cost in graph.successors(tail)}


@pytest.mark.parametrize(
    "text",
    [
        "1,2,2.5/2,3,4",
        "1 2 2.5/2 3 4/",
        "1\t2\t2.5/2\t3\t4",
        "1 2\t2.5/2 3\t4",
        "1;2;2,5/2;3;4",
        "1 2 2,5/2 3 4,0",
        '1,2,"2,5"/2,3,4',
        "  1   2  2.5 # the first/  2   3    4",
        "\ufeffsource,target,weight\r\n1,2,2.5\r\n\r\n2,3,4\r\n,,\r\n",
        "Cost (EUR);To;From/2,5;2;1/4;3;2",
        "sep=;/Roads of 2020;;/;;/from;to;km/1;2;2,5/2;3;4",
        "My roads/1,2,2.5/2,3,4",
        ",source,target,weight/0,1,2,2.5/1,2,3,4",
        ",0,1,2/0,1,2,2.5/1,2,3,4",
        '"from" "to" "cost"/"1" 1 2 2.5/"2" 2 3 4',
        "u,v,key,osmid,lanes,name,length/1,2,0,77,2,High St,2.5/2,3,0,78,,,4/2,3,1,79,1,,9",
        "Source,Target,Type,Id,Label,timeset,Weight/1,2,Directed,0,,,2.5/2,3,Directed,1,,,4",
        "id,source,target,length,cost,reverse_cost/7,1,2,9,2.5,-1/8,3,2,9,-1,4",
        "von,nach,Kosten/1,2,2.5/2,3,4",
        "# Directed graph/# FromNodeId\tToNodeId\tweight/1\t2\t2.5/2\t3\t4",
        "# weight,to,from/2.5,2,1/4,3,2",
        "1 2 {'weight': 2.5, 'name': 'A, B'}/2 3 {'name': 'C', 'weight': np.float64(4.0)}",
        "1.000000000000000000e+00 2.000000000000000000e+00 2.5e+00/2.0e+00 3.0e+00 4.0e+00",
        "1,2.0,2.5/2,3.0,4/1,3.0,inf",
        "3 2/1 2 2.5/2 3 4",
        "[(1, 2, 2.5),/ (2, 3, 4)]",
        "| from | to | cost |/|---|---|---|/| 1 | 2 | 2.5 |/| 2 | 3 | 4 |",
        'from,to,note,cost/1,2,"two/lines",2.5/2,3,5" pipe,4',
    ],
)
def test_usual_spellings(text):
    assert arcs(read(text)) == {(1, 2): 2.5, (2, 3): 4}


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("007,7,1/7,8,1", ["007", "7", "8"]),
        (f"{10**30},{10**30 + 1},1", [10**30, 10**30 + 1]),
        (f"{2**53},{2**53 + 1},1", [2**53, 2**53 + 1]),
        ("-1,5,1", [-1, 5]),
        ("1.1,1.10,1", ["1.1", "1.10"]),
        ("1;1.000;5", ["1", "1.000"]),
        ('"Ayr, UK","The ""Inn""",1', ["Ayr, UK", 'The "Inn"']),
        ('"New York" Boston 1', ["New York", "Boston"]),
        ("New York, Los Angeles, 1", ["New York", "Los Angeles"]),
        ("NA,nan,1", ["NA", "nan"]),
        ("#a,#b,1/#b,#c,1", ["#a", "#b", "#c"]),
        ("(0, 0) (0, 1) {}", ["(0, 0)", "(0, 1)"]),
        ("s u/u v/v t", ["s", "u", "v", "t"]),
        ("u v/v t", ["u", "v", "t"]),
        ("s u 1/u v 2", ["s", "u", "v"]),
        ("source,target/source,a/a,target", ["source", "a", "target"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*read as two nodes")
def test_names_are_kept(text, nodes):
    assert sorted(read(text).nodes) == sorted(nodes)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1 2/2 3", {}, "12:1 23:1"),
        ("1 2 5", {"directed": False}, "12:5 21:5"),
        ("1 2 5", {"weight": "none"}, "12:1"),
        ("9 1 2 5 6", {"columns": (2, 3), "weight": 5}, "12:6"),
        ("b,a,km,time/2,1,5,6", {"columns": "a,b", "weight": "Time"}, "12:6"),
        ("# Undirected graph: x.txt/1 2", {}, "12:1 21:1"),
        ("Source,Target,Type/1,2,Undirected/2,3,Directed", {}, "12:1 21:1 23:1"),
        ("from,to,type/1,2,road", {}, "12:1"),
        ("from,to,km,oneway/1,2,5,no/2,3,6,yes/3,4,7,-1", {}, "12:5 21:5 23:6 43:7"),
        ("from,to,oneway/1,2,B/2,3,F/3,4,T", {}, "12:1 21:1 23:1 43:1"),
        ("u,v,time,oneway/1,2,5,False/2,1,9,False", {}, "12:5 21:9"),
        ("source,target,cost,reverse_cost/1,2,5,7/2,3,-1,-1", {}, "12:5 21:7"),
        (
            "source,target,km,cost,reverse_cost/1,2,3,5,7/2,3,4,-1,1",
            {"weight": "km"},
            "12:3 21:3 32:4",
        ),
        ("from,to,km/#1 X,B,3/B,#1 X,4", {}, "#1 XB:3 B#1 X:4"),
        ("1 2 {'weight': 3}/2 3 {}", {}, "12:3 23:1"),
        ("1;2;1\xa0250,5/2;3;\uff15", {}, "12:1250.5 23:5.0"),
        ("1;2;1.200/2;3;5", {"decimal": "comma"}, "12:1200 23:5"),
    ],
)
def test_costs_and_directions(text, options, expected):
    found = arcs(read(text, **options))
    assert " ".join(f"{a}{b}:{cost}" for (a, b), cost in sorted(found.items())) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("u,v,length,travel_time/1,2,3,4", r"'length' or 'travel_time'.*weight= \(--weight"),
        ("from,to,foo,bar/1,2,3,4", "'foo' or 'bar'"),
        ("0,1,2,3/1,2,3,4", "--columns"),
        ("id,a,b/1,2,3", "--columns"),
        ("from,to,km/1,2,3/2,3,-4", "line 3: the cost -4"),
        ("from,to,km/1,2,3//2,3,", "line 4: this edge has no cost"),
        ("from,to,km/1,2,3/2,3,nan", "line 3: this edge has no cost"),
        ("from,to,far/1,2,3 km/2,3,4 km", "line 2: '3 km'"),
        ("1,2,3/2,3,x/3,4,5", "line 2: 'x' in column 3"),
        ("1,2,3/2,3/3,4,5", "line 2: this row has 2 fields"),
        ("A,B/B,C,3/C,D,5", "line 1: this row has 2 fields"),
        ("New York Boston 3/Boston Salem 3/Salem Lynn 5", "line 1: this row has 4 fields"),
        ("from,to,km/1,2,3,5/2,3,4,5/3,4,5", "line 2: this row has 4 fields"),
        ("from,to,km/1,2,3,5/2,3,4,5", "line 2: this row has 4 fields"),
        ("from,to,km/1,2,3/Total,,3", "line 3: 'to' has no node"),
        ("from,to/1.23457E+11,5", "line 2: .*a spreadsheet has rounded"),
        ("1;2;1.200/2;3;5", "--decimal"),
        ("from,to,oneway/1,2,maybe", "line 2: 'maybe'"),
        ('from,to/"A,B/C,D', "line 2: a quotation mark"),
        ("from,to,km", "no edges"),
        (",A,B/A,0,5/B,7,0", "adjacency matrix"),
        (",1,2,3/1,0,5,1/2,7,0,1/3,1,1,0", "adjacency matrix|--columns"),
        ("", "empty"),
        ("%%MatrixMarket matrix coordinate/3 3 1/1 2 5", "Matrix Market"),
        ('{"nodes": [], "links": []}', "not an edge list"),
        ("#####/#S.E#/#####", "this is a grid.*load"),
        ("type octile/height 1/width 2/map/..", "this is a grid"),
    ],
)
def test_what_is_unclear_or_wrong_is_an_error(text, words):
    with pytest.raises(wayout.InputError, match=words):
        read(text)


@pytest.mark.parametrize("twin", ["GEN\xc8VE", "Gene\u0300ve", "Gen\xe8ve.", "\uff27en\xe8ve"])
def test_a_name_that_is_typed_in_two_ways_is_reported(twin):
    with pytest.warns(UserWarning, match="line 3: .* are read as two nodes"):
        assert len(read(f"from,to/Gen\xe8ve,a/A,{twin}").nodes) == 4


def test_a_row_that_is_taken_for_a_comment_is_reported():
    with pytest.warns(UserWarning, match="line 3: this is left out as a comment"):
        assert len(read("from,to/A,B/#1 Dock,B").nodes) == 2


@pytest.mark.parametrize(
    "text", ["from,to,km/1,2,3", "Ayr,Troon,3/Troon,Ayr,4", "p sp 2 1/a 1 2 3"]
)
def test_load_points_to_load_graph(text):
    with pytest.raises(wayout.InputError, match=r"not a grid.*load_graph"):
        wayout.load(io.StringIO(text.replace("/", "\n")))


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist, nx.write_graphml])
@pytest.mark.parametrize("name", ["graph.txt", "graph.gz"])
def test_what_networkx_writes(tmp_path, write, name):
    rng, graph = random.Random(1), nx.gnm_random_graph(40, 150, seed=1, directed=True)
    costs = {edge: rng.random() for edge in graph.edges}
    nx.set_edge_attributes(graph, costs, "weight")
    write(graph, tmp_path / name)
    assert arcs(wayout.load_graph(tmp_path / name)) == costs


def test_rows_and_lines_survive_being_read_in_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 50)
    lines = ["from,to,note,km"]
    for n in range(300):
        lines += [f'{n},{n + 1},"a/b",{n}'] if n % 7 == 0 else [f"{n},{n + 1},,{n}"]
        lines += ["", "# a comment"] * (n % 31 == 0)
    text = "/".join(lines)
    assert arcs(read(text)) == {(n, n + 1): n for n in range(300)}
    with pytest.raises(wayout.InputError, match=f"line {text.count('/') + 2}: the cost -1"):
        read(text + "/1,2,,-1")


def test_a_cell_longer_than_the_csv_module_allows():
    line = ", ".join(f"{n} 0" for n in range(30_000))
    graph = read(f'u,v,length,geometry/1,2,5,"LINESTRING ({line})"')
    assert graph.to_world(2).tolist() == [29_999, 0]


@pytest.mark.parametrize(
    ("edges", "nodes", "is_in_degrees"),
    [
        ("1,2,5", "id,x,y/2,30,40/1,10,20", False),
        ("1,2,5", "1 10 20/2 30 40", False),
        ("1,2,5", "Lat;Lon;Name;Id/20,0;10,0;A;1/40,0;30,0;B;2", True),
        ("1,2,5", "osmid,y,x,street_count/1,20,10,3/2,40,30,3", True),
        ("source,target,cost,x1,y1,x2,y2/1,2,5,10,20,30,40", None, False),
        ("from,to,from_lat,from_lon,to_lat,to_lon/1,2,20,10,40,30", None, True),
        ('u,v,osmid,length,geometry/1,2,9,5,"LINESTRING (10 20, 0 0, 30 40)"', None, True),
    ],
)
def test_positions(edges, nodes, is_in_degrees):
    graph = read(edges, positions=nodes and io.StringIO(nodes.replace("/", "\n")))
    assert graph.to_world([1, 2]).tolist() == [[10, 20], [30, 40]]
    assert access.info_of(graph).is_in_degrees == is_in_degrees


def test_a_table_of_nodes_may_add_some_and_lack_others():
    graph = read("A,B,1", positions=io.StringIO("id,x,y\nA,0,0\n7,5,5"))
    assert list(graph.nodes) == ["A", "B", "7"] and "for all but 1" in graph.reading
    assert "1 of the nodes with no edges (such as '7')" in graph.reading
    assert np.isnan(access.positions_of(graph)[1]).all() and graph.nearest_node((4, 4)) == "7"


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ("id,x,y/8,0,0", "none of the nodes"),
        ("id,x,y/1,0,0/1,5,5", "line 2: node '1' has another position"),
        ("id,lon,lat/1,0,0/2,5,95", "line 3: .*not on the globe"),
        ("id,x,y/1,east,0", "line 2: 'east'"),
        ("id,name/1,A", "id,x,y"),
    ],
)
def test_bad_positions(nodes, words):
    with pytest.raises(wayout.InputError, match=words):
        read("1,2,5", positions=io.StringIO(nodes.replace("/", "\n")))


def test_gzip_that_is_cut_off_or_expands_without_end():
    with pytest.raises(wayout.InputError, match="cut off"):
        wayout.load_graph(io.BytesIO(gzip.compress(b"1 2 3\n" * 100)[:-9]))
    with pytest.raises(wayout.LimitError, match="expands past"):
        wayout.load_graph(io.BytesIO(gzip.compress(b"1 2 3\n" * 4_000_000)))


@pytest.mark.parametrize(
    "options",
    [{"moves": 8}, {"format": "gml"}, {"directed": "no"}, {"weight": "km"}, {"crs": "EPSG:4326"}],
)
def test_bad_options(options):
    with pytest.raises(wayout.InputError, match=next(iter(options))):
        read("1,2,3", **options)


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("u,v,km,oneway/1,2,3,no/2,1,9,no/2,3,1,no", "line 4: most two-way", [3, 9, 1, 1]),
        ("from,to,km/#1,B,3/B,C,4", "line 2: this is left out as a comment", [4]),
        ("from,to,km/01001,10002,3/10002,1001,4", "'1001' and '01001'", [3, 4]),
    ],
)
def test_a_doubtful_row_is_reported(text, words, expected):
    with pytest.warns(UserWarning, match=words):
        graph = read(text)
    assert [cost for _, cost in sorted(arcs(graph).items())] == expected
