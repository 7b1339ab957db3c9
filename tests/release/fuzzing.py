"""Fuzzes the project's own parsers with atheris: `make fuzz`. Only `WayoutError` may come out.

An input's first byte picks the parser.
"""

import gzip
import io
import json
import re
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from importlib import import_module
from itertools import product
from pathlib import Path
from unittest import mock

from samples import ESRI, OSMNX, PYAMAZE, ROS, THIN, image_bytes, npy, tile_data, tmj, tmx
from wayout_files import member_bytes, members_of, packed

MODULES = "lab.web.uploads formats.queries lock.codes rules.policy_file".split()  # noqa: SIM905
MODULES += ["formats.saved.grids", "formats.saved.graphs"]
MODULES += ["formats.graphs.loader", "formats.place_pairs"]
MODULES += ["formats.voxel_queries", "formats.geojson_places", "rules.model"]
POINT = {"type": "Point", "coordinates": [105, 215]}
PICTURE = image_bytes([[0, 255, 255], [205, 255, 0]])
TEXT_OPTIONS = {"wall", "floor", "legend", "bits", "header", "decimal", "level", "layer"}
TEXT_OPTIONS |= {"start_symbol", "goal_symbol", "tile_property", "cost_property"}
OTHER_GRIDS = "volume", "hexagons", "slopes", "faded"
SAVED_MEMBERS = {
    f"{stem} {name}".encode(): (members, name)
    for stem in ("thin_walls", "raster", "subgoals", "roads", "names", *OTHER_GRIDS)
    for members in [members_of(Path(__file__).parent / f"saved/{stem}.wayout")]
    for name in members
}
OFFICE = "http://schemas.openxmlformats.org"
WORKBOOK = {
    "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types"><Default '
    'Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.'
    'sheet.main+xml"/></Types>',
    "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}/officeDocument/2006/relationships"><sheets>'
    '<sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Type="worksheet" '
    'Target="sheet.xml"/></Relationships>',
}
STYLES = (
    "<fonts><font/></fonts><fills><fill><patternFill/></fill>"
    '<fill><patternFill patternType="solid">'
    '<fgColor theme="1" tint="0.1"/></patternFill></fill></fills><borders><border/><border>'
    '<left style="thin"/><top style="thin"/></border></borders><cellXfs><xf/><xf fillId="1"/>'
    '<xf borderId="1"/></cellXfs>'
)


def maze(data):
    from wayout.formats.loader import load
    from wayout.lab.web.uploads import Upload

    load(Upload(data, "maze", {"map.png": Upload(PICTURE, "map.png", {})}), max_cells=10_000)


def maze_with_options(data):
    """The first line is the options, as NAME=VALUE."""
    from wayout.formats.loader import load, parse_legend
    from wayout.lab.web.uploads import Upload

    line, _, contents = data.partition(b"\n")
    options = dict(re.findall(r"(\w+)=(\S*)", line.decode(errors="replace")))
    if "legend" in options:
        options["legend"] = parse_legend(options["legend"])
    if options.keys() <= TEXT_OPTIONS:
        load(Upload(contents, "maze", {}), max_cells=10_000, **options)


def workbook(data):
    """A sheet's XML, and after a form feed that of its styles. They are zipped, to pass the CRC."""
    from wayout import load

    sheet, _, styles = data.partition(b"\f")
    main = f'xmlns="{OFFICE}/spreadsheetml/2006/main"'.encode()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, contents in WORKBOOK.items():
            archive.writestr(name, contents)
        archive.writestr("xl/sheet.xml", b"<worksheet %s>%s</worksheet>" % (main, sheet))
        archive.writestr("xl/styles.xml", b"<styleSheet %s>%s</styleSheet>" % (main, styles))
    load(io.BytesIO(file.getvalue()), max_cells=10_000)


def saved_archive(data):
    from wayout import load

    load(io.BytesIO(data), format="wayout", max_cells=10_000)


def saved_member(data):
    """The first line names a saved file and a member. The rest replaces that, checksums and all."""
    from wayout import load, load_graph, solve
    from wayout._jit import interpreted

    line, _, contents = data.partition(b"\n")
    if line not in SAVED_MEMBERS:
        return
    members, name = SAVED_MEMBERS[line]
    file = packed(members | {name: contents}, seal=name.endswith(".npy"))
    with interpreted():  # So indexes are checked. Nor can Numba compile instrumented code.
        if members["wayout.json"]["kind"] == "grid":
            grid = load(file, max_cells=10_000)
            corner = grid.nearest_open((0,) * len(grid.shape))
            solve(grid, grid.start or corner, goals=grid.goals or [corner])
        elif nodes := (graph := load_graph(file)).nodes:
            solve(graph, nodes[0], nodes[-1])


def queries(data):
    from wayout import Source
    from wayout.formats.queries import read_queries

    list(read_queries(Source(data, "queries")))


def voxel_queries(data):
    from wayout import Source
    from wayout.formats.voxel_queries import read_voxel_queries

    list(read_voxel_queries(Source(data, "queries")))


def geojson(data):
    from wayout import Source, load
    from wayout.formats.geojson_places import cells_in_file

    list(cells_in_file(Source(data, "places"), load(io.StringIO(ESRI))))


def graph(data):
    """What follows a form feed is the file of positions."""
    from wayout import load_graph

    edges, _, positions = (data, b"", b"") if data[:2] == b"\x1f\x8b" else data.partition(b"\f")
    # A problem line may rightly declare millions of nodes, which would only slow the fuzzer.
    with mock.patch("wayout.formats.graphs.dimacs.MAX_NODES", 10_000):
        load_graph(io.BytesIO(edges), positions=io.BytesIO(positions) if positions else None)


def _place_lists(read, data):
    """Read the data on a graph and on a grid, with and without points. One of them must work."""
    from wayout import Graph, InputError, Source, load

    roads = Graph([("A", "B c", 1), ("B c", 7, 2)], positions={"A": (0, 0), 7: (3, 4)})
    errors = []
    for space, are_points in product([roads, load(io.StringIO(ESRI))], [False, True]):
        try:
            list(read(Source(data, "places"), space, are_points))
        except InputError as error:
            errors.append(error)
    if len(errors) == 4:
        raise errors[0]


def places(data):
    from wayout import Source
    from wayout.formats.places import names_nodes, read_places

    names_nodes(Source(data, "places"))
    _place_lists(read_places, data)


def place_pairs(data):
    from wayout.formats.place_pairs import read_pairs

    _place_lists(read_pairs, data)


def dead_ends(data):
    from wayout import Source
    from wayout.lock.codes import read_codes
    from wayout.lock.wheels import Wheels

    read_codes(Source(data, "codes"), Wheels(2, "0123456789"))


def policy(data):
    from wayout.rules import Policy

    words = mock.Mock(return_value=["Abc", "123"])  # No path that the fuzzer makes up is opened.
    with mock.patch.multiple(
        "wayout.rules.policy_file", read_blocked_words=words, read_passphrase_words=words
    ):
        Policy.load(io.BytesIO(data)).violations("Abc-123")


def password_rules(data):
    from wayout.rules import Policy

    Policy.from_passwordrules(data.decode(errors="replace")).violations("Abc-123")


def word_lists(data):
    from wayout.rules.word_lists import read_blocked_words, read_issued, read_passphrase_words

    read_blocked_words(io.BytesIO(data), None)
    read_issued(io.BytesIO(data), None, str.isalnum)
    read_passphrase_words(io.BytesIO(data), None)


def regex(data):
    """A pattern, and then a string on each line, about which it must agree with `re`."""
    from wayout.rules import Regex

    pattern, *lines = data.decode(errors="replace").split("\n")
    with warnings.catch_warnings(action="ignore"):  # `re` warns of syntax that may change.
        rule, compiled = Regex(pattern), re.compile(pattern)
    for line in lines[:4]:
        state, text = rule.start, line[:8]  # `re` backtracks, so the strings are short.
        for symbol in text:
            state = None if state is None else rule.step(state, symbol)
        is_match = state is not None and rule.accepts(state)
        assert not text or is_match == bool(compiled.fullmatch(text)), (pattern, text)


LDTK = (
    '{"defs": {"layers": [{"identifier": "Walls", "intGridValues": [{"value": 1, "identifier": '
    '"wall"}]}]}, "levels": [{"identifier": "A", "layerInstances": [{"__identifier": "Walls", '
    '"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, 1], '
    '"entityInstances": [{"__identifier": "Start", "__grid": [0, 0]}]}]}]}'
)
SHAPES = tmx().replace(
    "<objectgroup>",
    '<objectgroup name="Things" offsetx="1"><object type="wall" x="9" y="1" rotation="5"><polygon '
    'points="0,0 9,1 4,7"/></object><object gid="2" x="16" y="16" width="8" height="8"/>'
    '<object x="0" y="0" width="8" height="7"><ellipse/><properties><property name="cost" '
    'value="2"/></properties></object>',
)
SEEDS = {
    maze: [
        "Title\n5 3\n1 1\n3 1\n#####\n#   #\n#####\n",
        "; the mark at 0,0 hides a cost of 2\nS.#\n3.E\n",
        "1,1,1,1,1\n1,2,0,3,1\n1,1,1,1,1\n",
        "1 2,5 3\n4 inf 6\n7 8 9\n",
        "m = [[1, 1, 1],\n [1, 'S', 1],\n [1, 1, 1]]\nstart = (1, 1)\nend = (1, 1)",
        " _ _ _\n _  |  \n|_ _ _|\n",
        "0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 1 1 0 1\n",
        "type octile\nheight 1\nwidth 4\nmap\nS.@G\n",
        ',A,B,C\n1,7,"1,250.5",3\n2,1,6,4\n',
        "# A maze\n - - - \n|p  |g|\n -     \n|     |\n - - - \n",
        "\u250c\u2500\u2500\u2500\u2510\n\u2502 \u2577 \u2502\n\u2514\u2500\u2534\u2500\u2518\n",
        "D13\n96A\nED6\n\n0,0\n1,0\nE\n",
        '[[{"wall": false, "start": true, "cost": 2}, {"wall": true}]]',
        '{"start": [0, 0], "end": [0, 1], "cells": [{"x": 0, "y": 0, "walls": [1, 0, 1, 1]}, '
        '{"x": 1, "y": 0, "walls": [1, 1, 1, 0]}]}',
        '<svg viewBox="-1 -1 32 22"><path fill="none" stroke="black" '
        'd="M10 10V0H30V20 M0 0V20H20V10"/></svg>',
        '<svg><style>.w{stroke:#000}</style><defs><line id="a" x2="20"/></defs><g class="w" '
        'transform="scale(2)"><use href="#a"/><use href="#a" y="20"/><path fill="none" d="M0 0v20'
        'M20 0v20M10 0v10"/></g><circle cx="9" cy="9" r="3" fill="red"/><text x="30" y="9">S</text>'
        "</svg>",
        LDTK,
        SHAPES,
        SHAPES.replace("orthogonal", "isometric"),
        '{"rows": 2, "cols": 3, "walls": [[0, 2]], "start": [0, 0], "goals": [[1, 1], [1, 2]]}',
        "| a | b |\n|---|---|\n| 7 | 2 |\n",
        THIN,
        PYAMAZE,
        ROS,
        ESRI,
        tmx(),
        tmj(),
        tmj(data=tile_data("zlib"), encoding="base64", compression="zlib"),
        npy([[1.0, 2.5]]),
        npy([[[1.0, 2.5]]]),
        "voxel 2 2 3\n0 1 2\n",
        SHAPES.replace("orthogonal", "hexagonal"),
        tmx().replace("orthogonal", "staggered"),
        b"P2 3 1 255 0 255 255\n",
    ],
    maze_with_options: [
        "bits=NESW\n13,1,3\n9,6,10\n14,13,6\n",
        "level=A layer=Walls legend=wall=2\n" + LDTK,
        "tile_property=collides cost_property=cost\n" + SHAPES,
        "wall=X floor=o start_symbol=a legend=~=5\nXXXX\nao~E\nXXXX\n",
    ],
    workbook: [
        '<sheetData><row><c t="str"><v>S</v></c><c s="1"/><c><f>1+1</f><v>2</v></c></row>'
        '<row r="2"><c r="A2"><v>1</v></c><c r="C2" t="str"><v>E</v></c></row></sheetData>'
        f'<mergeCells><mergeCell ref="A2:B2"/></mergeCells>\f{STYLES}',
        '<sheetData><row><c s="2"/><c/><c s="2"/></row><row><c/><c s="2"/></row>'
        f'<row><c s="2"/></row></sheetData>\f{STYLES}',
    ],
    saved_archive: [
        packed(SAVED_MEMBERS[b"thin_walls wayout.json"][0], zipfile.ZIP_DEFLATED).getvalue()
    ],
    voxel_queries: ["version 1\na.3dmap\n0 0 0 1 1 1 1.7 1\n", "x0,y0,z0,x1,y1,z1\n0,0,0,1,1,1\n"],
    geojson: [json.dumps({"features": [{"properties": {"name": "A"}, "geometry": POINT}]})],
    saved_member: [
        line + b"\n" + member_bytes(members[name])
        for line, (members, name) in SAVED_MEMBERS.items()
    ],
    queries: [
        "sx,sy,gx,gy\n1,2,3,4\n",
        '# sx,sy,gx,gy\n1,"1,000",3,4\n',
        'sep=;\nfrom;to\n"(1, 2)";"(3, 4)"',
        "version 1\n0 a.map 4 2 1 0 1 1 1.0",
    ],
    graph: [
        "c A\np sp 3 2\na 1 2 5\na 2 3 0\n\fp aux sp co 2\nv 1 -73500000 41000000\nv 2 0 0\n",
        "a 0 1 5\na 1 7 2\n",
        gzip.compress(b"1 2 3\n2 3 4\n", mtime=0),
        'Roads;;;\nfrom;to;km;oneway\nA;"B; c";2,5;no\nA;D;1;-1\n\fid,lon,lat\nA,8,53\nE,9,54\n',
        ",source,target,cost,reverse_cost,x1,y1,x2,y2\n0,1,2,3,-1,0,0,1,1\n",
        'u,v,osmid,length,geometry\n1,2,9,5,"LINESTRING (1 2, 0 0, 3 4)"\n',
        "# Undirected graph\n1 2 {'weight': 2.5}\n2 3 {}\n\f1 0 0\n2 1 1\n",
        "3 2\n1 2 2.5\n2 3 4\n",
        "[('a', 'b', 1),\n ('b', 'c', 2)]",
        OSMNX,
        '<graphml><key id="v_name" attr.name="name"/><key id="w" attr.name="weight" for="edge">'
        '<default>2</default></key><graph><node id="n0"><data key="v_name">A</data></node>'
        '<edge source="n0" target="n0" directed="false"/></graph></graphml>',
    ],
    places: [
        "A\nB c\n7\n",
        ",name,node\n0,=Depot,A\n",
        "name;x;y\nWell;0,5;1\n",
        'Gate,"(0, 1)"\nWell,"(1, 1)"\n',
        "0 0\n0 1\n",
        "lat,lon\n1,2\n",
    ],
    place_pairs: ["from,to\nA,B c\n", "p aux sp p2p 1\nq 7 7\n", "x1,y1,x2,y2\n0,0,3,4\n"],
    dead_ends: ['dead = ["01", "20"]  # jams\n33;44'],
    policy: [
        (Path(__file__).parent / "saved/policy.toml").read_text(),
        'preset = "strong"\nmax_length = 20\nrules = [{kind = "regex", pattern = \'\\w+-\\d*\'}, '
        '{kind = "at_least_of", n = 1, rules = [{kind = "not", rule = {kind = "distinct"}}, '
        '{kind = "at_most", n = 2, chars = ["upper", "-"]}]}]',
        'alphabet = ["digit", "Abc-"]\nlength = 7\nrules = [{kind = "check_digit", algorithm = '
        '"luhn"}, {kind = "max_keyboard_walk", n = 3, layout = "azerty"}, {kind = "blocklist", '
        'words = ["abc"], whole = false, leet = true}, {kind = "template", pattern = "A??-99x", '
        'classes = {x = "123"}}]',
        'words = ["Abc", "123", "x"]\nseparator = "-"\nlength = 2\nrules = [{kind = "distinct"}]',
    ],
    word_lists: ['# Dice\n11 apple\n12\t"pear"\n1-3,plum\n', '["a1"]\n{"b":2}\n', "one\ntwo\n"],
    regex: [
        "(?i)(?=.*\\d)(?!ab)[^\\W_]{2,5}(?<!x)$\nA1\nab1\n1x",
        "^(a|b+?|(?P<c>[c-e]))*\\b-?(?s:.)\\Z\nabc-x\nd ",
    ],
    password_rules: [
        "minlength: 8; maxlength: 20; required: lower, [-]]; allowed: unicode; max-consecutive: 2"
    ],
}


# Spliced into inputs, since bytes at random seldom make a large number or a keyword.
WORDS = "0 -1 99999999999999999999 1e400 nan inf 0.5 1e-400 null true [] {} S E required: [ ] = ; ,"
WORDS += " (?= (?<! (?a) (?m) \\b \\B {0} | )* \u017f \u0663 \u00b2 \ufeff \u2588"


def as_bytes(seed):
    return seed if isinstance(seed, bytes) else seed.encode()


def try_one(data):
    from wayout import WayoutError

    parse = list(SEEDS)[data[0] % len(SEEDS)] if data else maze
    with suppress(WayoutError), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        parse(data[1:])


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["wayout"]):
        for module in MODULES:
            import_module(f"wayout.{module}")
    with tempfile.TemporaryDirectory() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        for parser, seeds in enumerate(SEEDS.values()):
            for number, seed in enumerate(seeds):
                Path(corpus, f"{parser}-{number}").write_bytes(bytes([parser]) + as_bytes(seed))
        words = Path(folder, "words")
        words.write_text(
            "".join(
                '"\\x' + word.encode().hex(" ").replace(" ", "\\x") + '"\n'
                for word in WORDS.split()
            )
        )
        atheris.Setup(
            [*sys.argv, "-timeout=10", "-max_len=1500", f"-dict={words}", str(corpus)], try_one
        )
        atheris.Fuzz()
