import base64
import io
import json
import random

import numpy as np
import pytest
import zstandard
from samples import sketch

import wayout
from wayout.formats.tiled.builder import TiledMazeBuilder


def tmx(*parts, size=(3, 4), tile=(10, 10), extra='orientation="orthogonal"'):
    rows, cols = size
    body = "".join(parts).replace("SIZE", f'width="{cols}" height="{rows}"')
    return (
        f'<map {extra} width="{cols}" height="{rows}" tilewidth="{tile[0]}" '
        f'tileheight="{tile[1]}">{body}</map>'
    )


def tiles(name, gids, extra=""):
    data = gids if "," in gids else ",".join(gids.replace("/", ""))
    return f'<layer name="{name}" SIZE {extra}><data encoding="csv">{data}</data></layer>'


def objects(name, *parts, extra=""):
    return f'<objectgroup name="{name}" {extra}>{"".join(parts)}</objectgroup>'


def box(x, y, width, height, extra="", inside=""):
    return f'<object x="{x}" y="{y}" width="{width}" height="{height}" {extra}>{inside}</object>'


def props(**values):
    listed = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(listed)}</properties>"


def tileset(*contents, extra='tilewidth="10" tileheight="10"', inside=""):
    listed = (f'<tile id="{id}">{content}</tile>' for id, content in enumerate(contents))
    return f'<tileset firstgid="1" {extra}>{inside}{"".join(listed)}</tileset>'


def load(text, **options):
    return wayout.load(io.StringIO(text), **options)


def seen(text, **options):
    return sketch(load(text, **options))


def asks(text, words, **options):
    with pytest.raises(wayout.InputError, match=words):
        load(text, **options)


ISO = {"tile": (20, 10), "extra": 'orientation="isometric"'}
SOLID, FULL = props(solid="true"), objects("", box(0, 0, 10, 10))


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (box(10, 0, 20, 20), ".##./.##./...."),
        (box(8.5, -1, 23, 13), ".##./..../...."),
        (box(-50, 20, 1e12, 1e12), "..../..../####"),
        (box(100, 100, 10, 10) + box(-30, -30, 10, 10) + box(15, 15, 0, 0), "..../..../...."),
        (box(20, 0, 30, 10, 'rotation="90"'), ".#../.#../.#.."),
        (box(0, 0, 40, 30, inside="<ellipse/>"), ".##./####/.##."),
        (box(0, 0, 40, 10, inside="<capsule/>"), "####/..../...."),
        (box(0, 0, 0, 0, inside='<polygon points="0,0 30,30 0,30"/>'), "#.../##../###."),
        (box(11, 11, 3, 3), "..../.#../...."),
        (box(0, 12, 30, 2), "..../###./...."),
        (box(0, 15, 0, 0, inside='<polyline points="0,0 20,0"/>'), "..../##../...."),
        (box(0, 0, 40, 30, inside="<text>note</text>"), "..../..../...."),
        (box(0, 0, 10, 10, inside=props(solid="false")), "..../..../...."),
        (box(0, 0, 10, 10, 'name="start"'), "S.../..../...."),
    ],
)
def test_shapes_on_a_collision_layer(shape, expected):
    assert seen(tmx(objects("Collision Layer", shape))) == expected


@pytest.mark.parametrize(
    "fence", [box(20, 0, 0, 0, inside='<polyline points="0,0 0,20"/>'), box(19, 0, 2, 20)]
)
def test_a_fence_between_cells_is_a_thin_wall(fence):
    grid = load(tmx(objects("Collisions", fence)))
    assert sketch(grid) == "..../..../...."
    assert wayout.solve(grid, (0, 1), (0, 2)).cost == wayout.solve(grid, (0, 2), (0, 1)).cost == 5


def test_no_path_crosses_a_line():
    rng = random.Random(0)
    for _ in range(20):
        ys = [rng.uniform(12, 68) for _ in range(3)]
        points = f"-5,{ys[0]} {rng.uniform(0, 80)},{ys[1]} 85,{ys[2]}"
        line = box(0, 0, 0, 0, inside=f'<polyline points="{points}"/>')
        grid = load(tmx(objects("Walls", line), size=(8, 8)), moves=8, corners="cut")
        assert not wayout.solve(grid, (0, 0), (7, 7)).path


def test_marked_objects_block_on_any_layer():
    marked = box(0, 0, 10, 10, 'type="collision"'), box(20, 0, 10, 10, inside=SOLID)
    event = box(0, 20, 40, 10, 'name="block" type="event"')
    assert seen(tmx(objects("Things", *marked, event))) == "#.#./..../...."


def test_collision_shapes_of_tiles_follow_their_flips():
    trunk = tileset(objects("", box(0, 10, 10, 10)), extra='tilewidth="20" tileheight="20"')
    # The top three bits flip x, flip y and swap x with y.
    for flips, expected in {0: "../#.", 4: "../.#", 2: "#./..", 1: ".#/..", 5: "#./.."}.items():
        gid = 1 | flips << 29
        assert seen(tmx(trunk, tiles("Trees", f"0,0,{gid},0"), size=(2, 2))) == expected


def test_collision_shapes_of_isometric_tiles():
    grid = '<grid orientation="isometric" width="20" height="10"/>'
    block = tileset(FULL, extra='tilewidth="20" tileheight="40"', inside=grid)
    assert seen(tmx(block, tiles("Ground", "2222/2212/2222"), **ISO)) == "..../..#./...."


def test_shapes_on_part_of_a_layer_are_pointed_out():
    text = tmx(tileset(FULL), tiles("Platforms", "0000/0000/1222"))
    with pytest.warns(UserWarning, match="--layer"):
        assert seen(text) == "..../..../#..."
    assert seen(text, wall="marked") == "..../..../#..."
    assert seen(text.replace("Platforms", "Walls")) == "..../..../####"


def test_collision_objects_add_to_marked_tiles():
    parts = tileset(SOLID, FULL), tiles("Ground", "1233/3333/3333")
    assert seen(tmx(*parts, objects("Collision", box(0, 20, 10, 10)))) == "##../..../#..."


def test_an_unused_property_leaves_the_walls_layer_on():
    assert seen(tmx(tileset(SOLID), tiles("Walls", "0200/0200/0000"))) == ".#../.#../...."


def test_layers_that_differ_are_a_question():
    text = tmx(tiles("Walls", "0100/0100/0000"), objects("Collision", box(10, 0, 20, 10)))
    asks(text, "--layer Walls or --layer Collision")
    assert seen(text, layer="Collision") == ".##./..../...."
    assert seen(text, layer=["Walls", "Collision"]) == seen(text, wall="all") == ".##./.#../...."
    agreeing = tiles("Walls", "0100/0000/0000"), objects("Collision", box(10, 0, 10, 10))
    assert seen(tmx(*agreeing, tiles("Obstacles", "0" * 12))) == ".#../..../...."


@pytest.mark.parametrize("marks", ["0100/0000/0000", "0100/0000/0001"])
def test_marks_that_leave_part_of_the_walls_layer_open_are_a_question(marks):
    text = tmx(tileset(SOLID), tiles("Walls", "0200/0300/0000"), tiles("Meta", marks))
    asks(text, "--layer Walls or --wall marked")
    assert seen(text, wall="marked") == marks.replace("0", ".").replace("1", "#")
    assert seen(text, layer="Walls") == ".#../.#../...."


def test_properties_decide_within_the_walls_layer():
    parts = tileset(SOLID, props(solid="false")), tiles("Walls", "0100/0200/0000")
    assert seen(tmx(*parts)) == ".#../..../...."
    with pytest.warns(UserWarning, match="--wall all"):
        assert seen(tmx(tileset(SOLID), parts[1])) == ".#../..../...."


def test_groups():
    inner = tiles("a", "1000/0000/0000") + objects("b", box(0, 0, 10, 10), extra='offsety="10"')
    text = tmx(f'<group name="Collision">{inner}</group>')
    assert seen(text) == seen(text, layer="Collision") == "#.../#.../...."
    assert seen(text, layer="Collision/b") == "..../#.../...."
    asks(text, "no layer 'c'.*--layer", layer="c")


def test_only_the_floor_is_marked():
    text = tmx(tileset(props(walkable="true"), "", SOLID), tiles("Ground", "1211/1211/1110"))
    asks(text, "--tile-property walkable")
    assert seen(text, tile_property="walkable") == ".#../.#../...#"


def test_tile_numbers():
    text = tmx(tiles("Ground", "1251/1111/0111"), tiles("Decor", "0000/2000/0000"))
    asks(text, r"--wall with tile numbers from \[0, 1, 2, 5\]")
    assert seen(text, wall="2,5") == seen(text, wall=[2, 5]) == ".##./#.../...."
    assert seen(text, wall=2, layer="Ground") == ".#../..../...."
    assert seen(text, wall=0) == "..../..../#..."
    asks(text, "--wall takes tile numbers", wall="#")
    with pytest.warns(UserWarning, match="firstgid"):
        load(text, wall=9)


def test_costs():
    terrain = tileset(props(cost=2), props(cost=7), SOLID, props(cost=-1))
    parts = terrain, tiles("Ground", "2222/2222/1135"), tiles("Bridge", "0100/0500/0000")
    text = tmx(*parts, objects("Zones", box(30, 0, 10, 20, inside=props(cost=4))))
    assert seen(text, cost_property="cost") == "7274/7774/22#."
    asks(text, "--cost-property cost", tile_property="cost")
    assert seen(text, tile_property="cost=7.0") == "####/####/...."
    asks(text, "no tile has the property 'speed'", cost_property="speed")
    asks(text, "which is no cost", cost_property="solid")
    lava = tmx(terrain, tiles("Ground", "1114/1111/1111"))
    asks(lava, "negative", cost_property="cost")
    assert seen(lava, cost_property="cost", tile_property="cost=-1") == "222#/2222/2222"


def test_a_number_as_a_flag():
    text = tmx(tileset(props(deep=1), props(deep="0.0")), tiles("Ground", "1222/2222/2222"))
    assert seen(text, tile_property="deep") == "#.../..../...."
    asks(text.replace("2,", "1,").replace("2<", "1<"), "--cost-property", tile_property="deep")


@pytest.mark.parametrize(
    ("alignment", "obj", "start"),
    [
        ("", box(10, 20, 10, 10, 'gid="1" name="start"'), (1, 1)),
        ("topleft", box(10, 20, 10, 10, 'gid="1" name="start"'), (2, 1)),
        ("right", box(10, 15, 10, 10, 'gid="1" name="start"'), (1, 0)),
        ("", box(10, 20, 10, 10, 'gid="1" name="start" rotation="180"'), (2, 0)),
        ("", '<object gid="1" x="10" y="20" class="Spawn"/>', (1, 1)),
        ("", box(30, 10, 0, 0, 'type="start"', "<point/>"), (1, 3)),
        ("", box(40, 30, 0, 0, 'name="start"', '<polygon points="0,0 -9,0 -9,-9"/>'), (2, 3)),
        ("", box(0, 0, 0, 0, 'type="spawn"') + box(25, 5, 0, 0, 'name="start"'), (0, 2)),
    ],
)
def test_where_an_end_is(alignment, obj, start):
    aligned = tileset(extra=f'objectalignment="{alignment or "unspecified"}"')
    assert load(tmx(aligned, objects("Walls"), objects("Ends", obj))).start == start


def test_isometric_objects():
    ends = box(30, 20, 20, 60, 'gid="1" name="start"'), box(5, 25, 0, 0, 'name="exit"')
    text = tmx(tileset(), objects("Walls", box(0, 0, 20, 10)), objects("Ends", *ends), **ISO)
    assert seen(text) == "##../..S./E..."
    # An offset is in screen pixels: half a tile right and down is the next column.
    moved = objects("Walls", box(0, 0, 10, 10), extra='offsetx="10" offsety="5"')
    assert seen(tmx(moved, **ISO)) == ".#../..../...."


def test_offsets_of_tile_layers():
    ground, walls = tiles("Ground", "1" * 12), tiles("Walls", "1000/0000/0000", 'offsety="-10"')
    assert seen(tmx(ground, walls, **ISO)) == "#.../..../...."
    assert load(tmx(walls)).to_world((0, 0)).tolist() == [5, -5]
    with pytest.warns(UserWarning, match="offset"):
        assert seen(tmx(ground, walls.replace("-10", "10"))) == "..../#.../...."


def test_templates(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/set.tsx").write_text(tileset(SOLID, extra='objectalignment="topleft"'))
    (tmp_path / "parts/rock.tx").write_text(
        '<template><tileset firstgid="7" source="set.tsx"/>'
        '<object gid="7" width="20" height="10"/></template>'
    )
    exit = {"template": "exit.tj", "name": "exit", "width": 10, "height": 10}
    (tmp_path / "exit.tj").write_text(json.dumps({"type": "template", "object": exit}))
    things = objects(
        "Things",
        '<object template="parts/rock.tx" x="0" y="0"/>',
        f'<object template="parts/rock.tx" x="0" y="10">{props(solid="false")}</object>',
        '<object template="exit.tj" x="30" y="20"/>',
    )
    (tmp_path / "a.tmx").write_text(tmx(things))
    assert sketch(wayout.load(tmp_path / "a.tmx")) == "##../..../...E"


def test_missing_files():
    lost = objects("Things", '<object template="lost.tx" x="0" y="0"/>')
    walls = tiles("Walls", "0100/0000/0000")
    with pytest.warns(UserWarning, match="lost.tx"):
        assert seen(tmx(walls, lost)) == ".#../..../...."
    asks(tmx(lost), "lost.tx", layer="Things")
    text = tmx('<tileset firstgid="1" source="lost.tsx"/>', walls)
    asks(text, "lost.tsx.*--layer")
    assert seen(text, layer="Walls") == seen(text, wall=1) == ".#../..../...."


def test_json_old_and_new():
    shape = {"objectgroup": {"objects": [{"x": 0, "y": 0, "width": 8, "height": 8}]}}
    triangle = {"x": 24, "y": 0, "polygon": [{"x": x, "y": y} for x, y in [(0, 0), (9, 0), (0, 9)]]}
    layers = [
        {"type": "tilelayer", "name": "Ground", "width": 4, "height": 1, "data": [1, 2, 3, 3]},
        {"type": "objectgroup", "name": "Collision", "objects": [triangle]},
    ]
    new = {"tiles": [{"id": 0} | shape, {"id": 1, "properties": [{"name": "solid", "value": 1}]}]}
    old = {"tiles": {"0": shape}, "tileproperties": {"1": {"solid": True}}}
    for one in new, old:
        document = {"width": 4, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers}
        assert seen(json.dumps(document | {"tilesets": [one | {"firstgid": 1}]})) == "##.#"


def test_zstd():
    def packed(raw):
        data = base64.b64encode(zstandard.compress(raw)).decode()
        data = f'<data encoding="base64" compression="zstd">{data}</data>'
        return tmx(f'<layer name="Walls" SIZE>{data}</layer>', size=(1, 3))

    assert seen(packed(np.array([0, 9, 0], "<u4").tobytes())) == ".#."
    asks(packed(bytes(10**7)), "does not have 1x3")


def test_an_infinite_map_in_pixels():
    chunk = '<chunk x="-2" y="4" width="2" height="2">1,0,0,0</chunk>'
    parts = (
        f'<layer name="Walls" SIZE><data encoding="csv">{chunk}</data></layer>',
        '<layer name="Collision" SIZE><data encoding="base64" compression="zlib"/></layer>',
        objects("Ends", box(-5, 55, 0, 0, 'name="goal"')),
    )
    grid = load(tmx(*parts, extra='infinite="1"'))
    assert sketch(grid) == "#./.E"
    assert grid.to_cell((-5, 55)) == (1, 1) and grid.to_world((0, 0)).tolist() == [-15, 45]
    assert seen(tmx(parts[1], extra='infinite="1"')) == "..../..../...."


def test_isometric_pixels_are_those_of_the_image():
    grid = load(tmx(objects("Walls"), **ISO))
    assert grid.to_world([(0, 0), (2, 0), (0, 3)]).tolist() == [[30, 5], [10, 15], [60, 20]]
    assert grid.to_cell((60, 20)) == (0, 3)


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE svg PUBLIC "a" "b"><svg><!-- <map tilewidth="8"> --></svg>',
        '<html><map name="areas"></map></html>',
        '<map version="1.0.1"><node TEXT="a mind map"/></map>',
        '{"defs": {"layers": []}, "levels": [{"layerInstances": []}]}',
        '{"width": 3, "layers": [{"name": "dense", "units": 8}]}',
    ],
)
def test_other_files_are_not_recognised(text):
    assert not TiledMazeBuilder().recognises(wayout.Source(text.encode(), "a"))


def test_a_tileset_is_no_map():
    asks(tileset(SOLID), "this is a tileset")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_number_gives_a_grid_or_an_error():
    shapes = box(1, 2, 13, 14, 'rotation="5"', "<ellipse/>"), box(1, 2, 3, 4, 'gid="1"')
    whole = tmx(tileset(FULL), tiles("Ground", "1" * 12), objects("Collision", *shapes))
    parts = whole.split('"')
    for index in range(1, len(parts), 2):
        for value in "0", "-7", "1e300", "nan", "inf", "", "99999999999999999999":
            try:
                assert load('"'.join([*parts[:index], value, *parts[index + 1 :]])).costs.size
            except wayout.WayoutError as error:
                assert "the input" in str(error)


def test_pixels_do_not_change_what_is_written_in_cells(cli, tmp_path):
    (tmp_path / "a.tmx").write_text(
        '<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">'
        '<layer name="Walls" width="3" height="1"><data encoding="csv">0,0,7</data></layer></map>'
    )
    ends = "--world", "--start", "8,8", "--goal", "24,8"
    assert cli("solve", tmp_path / "a.tmx", *ends, "--output", tmp_path / "a.csv")[0] == 0
    assert (tmp_path / "a.csv").read_text() == "row,col\n0,0\n0,1\n"
    assert "radius of 1" in cli("solve", tmp_path / "a.tmx", *ends, "--radius", 1)[2]
