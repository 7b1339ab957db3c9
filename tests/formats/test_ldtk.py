import io
import json
import math

import pytest
from samples import sketch

import wayout
from wayout.formats.ldtk import LdtkMazeBuilder


def int_grid(name, drawing, **fields):
    rows = drawing.split("/")
    size = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 8}
    values = list(map(int, "".join(rows)))
    return {"__identifier": name, "__type": "IntGrid", "intGridCsv": values} | size | fields


def level(*layers, name="Cave"):
    return {"identifier": name, "layerInstances": list(layers)}


def project(*levels, identifiers=None, **fields):
    layers = [
        {
            "identifier": layer,
            "intGridValues": [
                {"value": value, "identifier": name} for value, name in names.items()
            ],
        }
        for layer, names in (identifiers or {}).items()
    ]
    return {"jsonVersion": "1.5.3", "defs": {"layers": layers}, "levels": list(levels)} | fields


def load(document, **options):
    return LdtkMazeBuilder().build(io.StringIO(json.dumps(document)), **options)


def seen(document, **options):
    return sketch(load(document, **options))


def asks(document, words, **options):
    with pytest.raises(wayout.WayoutError, match=words):
        load(document, **options)


TERRAIN = project(
    level(int_grid("Terrain", "013/400")), identifiers={"Terrain": {1: "wall", 3: "mud", 4: None}}
)


def test_walls_by_the_name_of_a_layer_or_a_value():
    layers = int_grid("Shade", "110/000"), int_grid("Collisions", "010/001")
    assert seen(project(level(*layers))) == ".#./..#"
    assert seen(project(level(layers[0]), identifiers={"Shade": {1: "Solid"}})) == "##./..."


def test_other_values_are_a_question():
    asks(TERRAIN, r"values 3 \(mud\), 4 of the layer 'Terrain' block; pass --wall")
    asks(project(level(int_grid("IntGrid", "01"))), "--wall")
    asks(project(level(int_grid("Walls", "12"))), "--wall")
    asks(
        project(level(int_grid("Collisions", "01")), identifiers={"Collisions": {1: "ice"}}), "ice"
    )


def test_wall_and_legend():
    assert seen(TERRAIN, wall="1,4") == seen(TERRAIN, wall=["Wall", 4]) == ".#./#.."
    assert seen(TERRAIN, wall=0) == "#../.##"
    assert seen(TERRAIN, legend={"mud": 5, 4: 2, "0": 3}) == "3#5/233"
    assert seen(TERRAIN, legend={"3": 5}, wall=4) == "..5/#.."
    assert seen(TERRAIN, legend={"mud": math.inf, "4": 1}) == ".##/..."
    asks(TERRAIN, "values 4 of", legend={"mud": 5})
    asks(TERRAIN, "no IntGrid value 'lava'", wall="lava")
    asks(TERRAIN, "no IntGrid value '2'", wall=2)
    asks(TERRAIN, "legend must map", legend={"mud": -1})


def test_layers():
    both = project(level(int_grid("Walls", "100"), int_grid("Collision", "001")))
    asks(both, "--layer with one or more of .'Walls', 'Collision'.")
    assert seen(both, layer="Walls") == "#.."
    assert seen(both, layer=["Walls", "Collision"]) == "#.#"
    asks(both, "no IntGrid layer 'Roof'", layer="Roof")
    with pytest.warns(UserWarning, match="--wall"):
        assert seen(TERRAIN, layer="Terrain") == ".##/#.."
    unlike = project(level(int_grid("A", "10"), int_grid("B", "1000", __gridSize=4)))
    asks(unlike, "differ in grid size", layer=["A", "B"])
    stacked = project(level(int_grid("Top", "022"), int_grid("Base", "331")))
    assert seen(stacked, layer=["Base", "Top"], wall=1, legend={2: 2, 3: 9}) == "92#"


def test_levels_and_worlds():
    one, two = level(int_grid("Walls", "10")), level(int_grid("Walls", "01"), name="Hall")
    asks(project(one, two), "--level with one of .'Cave', 'Hall'.")
    assert seen(project(one, two), level="Hall") == ".#"
    asks(project(one), "no level 'Hall'", level="Hall")
    worlds = [
        {"identifier": "Up", "levels": [one, two]},
        {"identifier": "Down", "levels": [two | {"identifier": "Cave"}]},
    ]
    asks(project(worlds=worlds), "'Up/Cave', 'Down/Cave'", level="Cave")
    assert seen(project(worlds=worlds), level="Down/Cave") == ".#"
    assert seen(project(worlds=worlds), level="Hall") == ".#"


def test_separate_level_files(tmp_path):
    stub = {"identifier": "Cave", "layerInstances": None, "externalRelPath": "game/Cave.ldtkl"}
    (tmp_path / "game").mkdir()
    (tmp_path / "game/Cave.ldtkl").write_text(json.dumps(level(int_grid("Walls", "010"))))
    (tmp_path / "game.ldtk").write_text(json.dumps(project(stub)))
    for name in "game.ldtk", "game/Cave.ldtkl":
        assert LdtkMazeBuilder().recognises(wayout.Source.read(tmp_path / name))
        assert sketch(LdtkMazeBuilder().build(tmp_path / name)) == ".#."


def test_ends_and_pixels():
    entities = [
        {"__identifier": "Player", "__grid": [3, 2]},
        {"__identifier": "Exit", "__grid": [7, 0]},
    ]
    things = {"__type": "Entities", "__gridSize": 4, "entityInstances": entities}
    grid = load(project(level(things, int_grid("Walls", "010/010", __pxTotalOffsetX=8))))
    assert sketch(grid) == ".#E/S#."
    assert grid.to_world((1, 0)).tolist() == [12, 12] and grid.to_cell((31, 0)) == (0, 2)


def test_the_format_before_csv():
    layer = int_grid("Walls", "000/000", intGrid=[{"coordId": 4, "v": 0}])
    del layer["intGridCsv"]
    assert seen(project(level(layer))) == ".../.#."


def test_refusals():
    asks(project(), "no levels")
    asks(project(level()), "no IntGrid layer")
    asks(project(level(int_grid("Walls", "01", __cHei=2))), "does not have 2x2")
    asks(project(level(int_grid("Walls", "01", __cHei=10**9))), "limit")
    asks(project(level({"__type": "IntGrid"})), "not a sound LDtk project")
    assert not LdtkMazeBuilder().recognises(wayout.Source(b'{"levels": [], "layers": []}', "a"))
