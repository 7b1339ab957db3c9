import io

import pytest
from samples import OSMNX

import wayout
from wayout.graph import access

YED = """<graphml xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d6" yfiles.type="nodegraphics"/><key for="edge" id="d9" yfiles.type="edge"/>
<graph edgedefault="directed">
<node id="n0"><data key="d6"><y:ShapeNode><y:Geometry height="30" width="30" x="5" y="85"/>
<y:NodeLabel>Home</y:NodeLabel></y:ShapeNode></data></node>
<node id="n1" yfiles.foldertype="group">
<graph edgedefault="directed"><node id="n1::n0"/></graph></node>
<edge source="n0" target="n1::n0"><data key="d9"><y:PolyLineEdge>
<y:EdgeLabel>12<y:LabelModel><y:SmartEdgeLabelModel/></y:LabelModel></y:EdgeLabel>
</y:PolyLineEdge></data></edge></graph></graphml>"""


def read(text, **options):
    return wayout.load_graph(io.StringIO(text), **options)


def graphml(edges, keys="", default="directed"):
    nodes = "".join(f'<node id="{name}"/>' for name in "abcd")
    return f'<graphml>{keys}<graph edgedefault="{default}">{nodes}\n{edges}</graph></graphml>'


def test_osmnx():
    graph = read(OSMNX)
    assert wayout.solve(graph, 1, 9_000_000_003).cost == 2600.5
    assert not wayout.solve(graph, 2, 1)
    assert "costs from 'length' (--weight can choose 'travel_time')" in graph.reading
    assert graph.to_world(2).tolist() == [8.02, 53] and access.info_of(graph).is_in_degrees
    assert wayout.solve(read(OSMNX, weight="travel_time"), 1, 9_000_000_003).cost == 150


@pytest.mark.parametrize(("names", "ends"), [("YX", "YX"), ("XX", ("n0", "n1"))])
def test_igraphs_nodes_go_by_their_names_if_those_differ(names, ends):
    nodes = "".join(
        f'<node id="n{n}"><data key="v_name">{name}</data></node>' for n, name in enumerate(names)
    )
    graph = read(
        f'<graphml><key id="v_name" for="node" attr.name="name"/><graph>{nodes}'
        '<edge source="n0" target="n1"/></graph></graphml>'
    )
    assert wayout.solve(graph, *ends).path == list(ends)


def test_yed():
    graph = read(YED)
    assert wayout.solve(graph, "n0", "n1::n0").cost == 12
    assert graph.to_world("n0").tolist() == [20, -100]


@pytest.mark.parametrize(("default", "cost"), [("<default>4</default>", 6), ("", 3)])
def test_a_missing_weight_is_the_keys_default_or_one(default, cost):
    key = f'<key id="w" for="edge" attr.name="weight">{default}</key>'
    edges = '<edge source="a" target="b"><data key="w">2</data></edge><edge source="b" target="c"/>'
    graph = read(graphml(edges, key, "undirected"))
    assert wayout.solve(graph, "c", "a").cost == cost
    assert not graph.directed and list(graph.nodes) == ["a", "b", "c", "d"]


def test_an_edge_may_have_a_direction_of_its_own():
    text = graphml('<edge source="a" target="b" directed="false"/><edge source="b" target="c"/>')
    assert wayout.solve(read(text), "b", "a") and not wayout.solve(read(text), "c", "b")
    assert wayout.solve(read(text, directed=False), "c", "a").cost == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (OSMNX[:900], "line 15: this is not valid XML"),
        ("\n\n" + OSMNX.replace(">1900<", ">-1<"), "line 18: the cost -1"),
        (OSMNX.replace('<data key="d4">1100</data>', ""), "line 18: this edge has no cost"),
        (OSMNX.replace('"crs"', '"name"'), "'length' or 'travel_time'"),
        (OSMNX.replace(">8.02<", ">east<"), "line 12: 'east'"),
        (graphml('<edge source="a" target="z"/>'), "line 2: there is no <node> with the id 'z'"),
        (graphml("<hyperedge/>"), "line 2: a hyperedge"),
        (graphml("</graph><graph>"), "a second graph"),
        ('<!DOCTYPE g [<!ENTITY a "b">]>' + graphml(""), "entities are refused"),
    ],
)
def test_errors_name_the_line(text, words):
    with pytest.raises(wayout.InputError, match=words):
        read(text)
