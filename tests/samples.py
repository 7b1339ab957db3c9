"""Small files of each format, made here, and a way to see a grid as text."""

import base64
import gzip
import io
import json
import zlib
from functools import partial

import numpy as np
from PIL import Image

ROS = "image: map.png\nresolution: 0.5\norigin: [1.0, 2.0, 0.0]\nnegate: 0\n"
ROS += "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
ESRI = (
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -1\n1 -1 2\n3 4 5\n"
)
THIN = "+--+--+--+\n|S    |E |\n+--+  +  +\n|        |\n+--+--+--+\n"
PYAMAZE = (
    '  cell  ,E,W,N,S\n"(1, 1)",0,0,0,1\n"(2, 1)",1,0,1,0\n"(1, 2)",0,0,0,1\n"(2, 2)",0,1,1,0\n'
)
TILES = [1, 2 | 0x8000_0000, 1, 0, 2 | 0x6000_0000, 1]
TILESET = '<tileset name="t"><tile id="1"><properties>'
TILESET += '<property name="collides" type="bool" value="true"/></properties></tile></tileset>'


def sketch(grid):
    cells = [
        ["#" if cost == np.inf else "." if cost == 1 else f"{cost:g}" for cost in row]
        for row in grid.costs
    ]
    for mark, ends in (("E", grid.goals), ("S", filter(None, [grid.start]))):
        for row, col in ends:
            cells[row][col] = mark
    return "/".join(map("".join, cells))


def tile_data(compression):
    raw = np.array(TILES, "<u4").tobytes()
    return base64.b64encode(
        {"": bytes, "zlib": zlib.compress, "gzip": partial(gzip.compress, mtime=0)}[compression](
            raw
        )
    ).decode()


def tmx(data=None, tileset=None, layer="Ground"):
    data = data or f'<data encoding="csv">{",".join(map(str, TILES))}</data>'
    tileset = TILESET.replace("<tileset", '<tileset firstgid="1"') if tileset is None else tileset
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">\n'
        f'{tileset}\n<group><layer name="{layer}" width="3" height="2">{data}</layer></group>\n'
        '<objectgroup><object name="Spawn" x="1" y="9"/></objectgroup></map>\n'
    )


def tmj(**layer):
    layer = {"type": "tilelayer", "name": "Ground", "width": 3, "height": 2, "data": TILES, **layer}
    tileset = {
        "firstgid": 1,
        "tiles": [{"id": 1, "properties": [{"name": "collides", "value": True}]}],
    }
    return json.dumps({"height": 2, "width": 3, "layers": [layer], "tilesets": [tileset]}, indent=1)


def image_bytes(pixels, format="PNG", **options):
    file = io.BytesIO()
    image = (
        pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.asarray(pixels, np.uint8))
    )
    image.save(file, format, **options)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


# As OSMnx writes it. Of the two streets from 1 to 2, the shorter is the slower.
OSMNX = """<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d6" for="edge" attr.name="geometry" attr.type="string"/>
<key id="d5" for="edge" attr.name="travel_time" attr.type="string"/>
<key id="d4" for="edge" attr.name="length" attr.type="string"/>
<key id="d3" for="edge" attr.name="oneway" attr.type="string"/>
<key id="d2" for="node" attr.name="x" attr.type="string"/>
<key id="d1" for="node" attr.name="y" attr.type="string"/>
<key id="d0" for="graph" attr.name="crs" attr.type="string"/>
<graph edgedefault="directed">
<node id="1"><data key="d1">53.0</data><data key="d2">8.0</data></node>
<node id="2"><data key="d1">53.0</data><data key="d2">8.02</data></node>
<node id="9000000003"><data key="d1">53.01</data><data key="d2">8.02</data></node>
<edge source="1" target="2" id="0"><data key="d4">1500.5</data><data key="d5">200</data>
<data key="d6">LINESTRING (8 53, 8.005 53.001, 8.01 53.002, 8.02 53)</data></edge>
<edge source="1" target="2" id="1"><data key="d4">1900</data><data key="d5">90</data>
<data key="d6">LINESTRING (8 53, 8.01 52.99, 8.02 53)</data></edge>
<edge source="2" target="9000000003" id="0"><data key="d3">True</data>
<data key="d4">1100</data><data key="d5">60</data></edge>
<data key="d0">epsg:4326</data>
</graph>
</graphml>
"""
