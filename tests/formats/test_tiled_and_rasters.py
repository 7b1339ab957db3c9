import base64
import io
import sys
import zlib

import numpy as np
import pytest
from samples import ESRI, TILES, TILESET, sketch, tile_data, tmj, tmx

import wayout


def load(text, **options):
    return wayout.load(io.StringIO(text), **options)


@pytest.mark.parametrize("compression", ["", "zlib", "gzip"])
def test_encodings(compression):
    data = tile_data(compression)
    assert (
        sketch(load(tmx(f'<data encoding="base64" compression="{compression}">\n {data}\n</data>')))
        == ".#./S#."
    )
    assert sketch(load(tmj(data=data, encoding="base64", compression=compression))) == ".#./.#."


def test_what_blocks(tmp_path):
    (tmp_path / "set.tsx").write_text(TILESET)
    (tmp_path / "a.tmx").write_text(tmx(tileset='<tileset firstgid="1" source="set.tsx"/>'))
    assert sketch(wayout.load(tmp_path / "a.tmx")) == sketch(load(tmx())) == ".#./S#."
    assert (
        sketch(load(tmx(), layer="Ground"))
        == sketch(load(tmx(tileset="", layer="Walls")))
        == "###/S##"
    )
    assert sketch(load(tmx().replace("collides", "lava"), tile_property="lava")) == ".#./S#."
    assert sketch(load(tmx().replace("collides", "walkable").replace("true", "false"))) == ".#./S#."


def test_an_infinite_map():
    chunks = [{"x": x, "y": 0, "width": 3, "height": 2, "data": TILES} for x in (-3, 0)]
    grid = load(tmj(chunks=chunks))
    assert sketch(grid) == ".#..#./.#..#." and "x -3" in grid.reading


BOMB = base64.b64encode(zlib.compress(bytes(10**7))).decode()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tmx(tileset=""), "pass --layer with one of .'Ground'."),
        (tmx()[:-40], "line 5: this is not valid XML"),
        (tmj()[:-40], r"line \d+: this is not valid JSON"),
        (tmx('<data encoding="csv">1,2</data>'), "line 4: the layer 'Ground' does not have 2x3"),
        (tmj(data=BOMB, encoding="base64", compression="zlib"), "does not have 2x3"),
        (tmj(data="AAAA", encoding="base64", compression="zstd"), "cannot be decoded"),
        (tmx().replace("<map", '<!DOCTYPE map [<!ENTITY a "b">]><map'), "line 2: XML entities"),
        (tmx().replace("orthogonal", "oblique"), "orientation oblique"),
        (tmx().replace('height="2"', 'height="1000000000"'), "limit"),
        (ESRI.replace("nrows 2", "nrows 1000000000"), "limit"),
        (ESRI[:-4], "line 8: the header promises 2x3"),
        (ESRI.replace("4", "x"), "line 8: .*'x'"),
        (ESRI.replace("nrows 2\n", ""), "no nrows"),
        (ESRI.replace("4", "-4"), r"cell \(1, 1\) has the negative"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, words):
    with pytest.raises(wayout.WayoutError, match=words):
        load(text)


def test_esri():
    grid = load(ESRI)
    assert sketch(grid) == ".#2/345" and grid.to_world((1, 0)).tolist() == [105, 205]
    other = load(ESRI.upper().replace("CORNER", "CENTER").replace("3 4 5", "3,0\n4 5"))
    assert sketch(other) == ".#2/345" and other.to_world((1, 0)).tolist() == [100, 200]
    with pytest.warns(UserWarning, match="cost 0"):
        assert sketch(load(ESRI.replace("4", "0"))) == ".#2/3#5"
    assert sketch(load(ESRI.replace("4", "0"), zero="free")) == ".#2/305"


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_geotiff(tmp_path, monkeypatch, dtype):
    rasterio = pytest.importorskip("rasterio")
    path, transform = tmp_path / "a.tif", rasterio.Affine(10, 0, 100, 0, -10, 220)
    with rasterio.open(
        path, "w", "GTiff", 3, 2, 1, dtype=dtype, nodata=9, transform=transform
    ) as file:
        file.write(np.array([[1, 9, 2], [3, 0, 5]], dtype), 1)
    grid = wayout.load(path, zero="free")
    assert sketch(grid) == ".#2/305" and grid.to_world((1, 0)).tolist() == [105, 205]
    with pytest.raises(wayout.LimitError):
        wayout.load(path, max_cells=5)
    with pytest.raises(wayout.InputError, match="cut off"):
        wayout.load(io.BytesIO(path.read_bytes()[:60]))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(wayout.InputError, match=r"\[geo\]"):
        wayout.load(path)
