"""Volumes, hex maps, heights and places, in and out of files and commands."""

import io
import json
import math

import numpy as np
import pytest
import rasterio
import rasterio.warp
from PIL import Image
from shapes import LAYOUTS

import wayout
from wayout.lab.canvas import COLOURS

UTM = {"transform": rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000), "crs": "EPSG:32633"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    with open(name, "w") as file:  # noqa: PTH123
        file.write(text if isinstance(text, str) else json.dumps(text))
    return name


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Simple.3dmap", "Complex.3dmap"])
def test_published_voxel_lengths(data, cli, name, request):
    lines = (data / "voxels" / f"{name}.3dscen").read_text().splitlines()
    rows = lines[2 :: 1 if request.config.getoption("--every-scenario") else 100]
    status, out, said = cli("batch", data / "voxels" / name, "-", stdin="\n".join(lines[:2] + rows))
    assert status == 0 and "every length as published" in said
    assert len(out.splitlines()) == len(rows) + 1


@pytest.mark.slow
def test_a_volume_on_the_command_line(cli):
    write("a.3dmap", "voxel 2 3 4\r\n1 1 1\r\n")
    assert cli("batch", "a.3dmap", write("a.3dscen", "version 1\na\n0 0 0 0 0 3 4 1\n"))[0] == 1
    _, out, _ = cli("batch", "a.3dmap", "-", "--paths", stdin="sx,sy,sz,gx,gy,gz\n0,0,0,0,0,1")
    assert out.splitlines()[1] == '2,0,0,0,0,0,1,found,1.0,1,"[[0,0,0],[0,0,1]]"'
    assert "start_layer" in cli("batch", "a.3dmap", "-", stdin="sz,sy,sx,gz,gy,gx\n0,0,0,0,0,1")[2]
    assert cli("matrix", "a.3dmap", "-", stdin="A,0,0,0\nB,0,0,2")[1].split()[1] == "A,0,2"
    ends = "a.3dmap", "--start", "0,0,0", "--goal", "1,2,3"
    assert cli("solve", *ends, "-o", "r.csv", "-o", "r.png", "-o", "r.svg", "-o", "r.gif")[0] == 0
    assert np.loadtxt("r.csv", int, delimiter=",", skiprows=1)[-1].tolist() == [1, 2, 3]
    assert cli("distances", *ends, "-o", "d.npy")[0] == 0 and np.load("d.npy").shape == (2, 3, 4)
    for refused in (["solve", "--draw"], ["solve", "-o", "r.html"], ["distances", "-o", "d.tif"]):
        assert cli(*refused, *ends)[0] == 2
    assert cli("compare", *ends, "--algorithms", "astar", "--repeats", 1, "--out", "out")[0] == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("voxel 2 2 2\n1 1", "line 2: expected x y z"),
        ("voxel 2 2 2\n\n0 0 0\n0 2 0", "line 4: this voxel is outside"),
        ("voxel 2 2 -1", "three sizes"),
        ("voxel 9999 9999 9999", "limit"),
    ],
)
def test_bad_voxel_maps(text, words):
    with pytest.raises(wayout.WayoutError, match=words):
        wayout.load(io.StringIO(text))


def test_a_volume_of_zeros_and_ones_is_a_question():
    np.save("v.npy", np.array([[[True, False]]]))
    with pytest.raises(wayout.InputError, match="--wall"):
        wayout.load("v.npy")
    assert wayout.load("v.npy", wall=1).costs.tolist() == [[[math.inf, 1]]]
    assert wayout.load("v.npy", wall="0").costs.tolist() == [[[1, math.inf]]]
    np.save("v.npy", np.array([[[2.5, 0]]]))
    assert wayout.load("v.npy").costs.tolist() == [[[2.5, math.inf]]]


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_tiled_maps_with_shifted_rows(orientation, layout):
    """Tiles are 32 by 32. A hexagon's straight side is 16 long."""
    pitch, (index, axis) = 24 if orientation == "hexagonal" else 16, layout.split("-")

    def centre(row, col):
        line, along = (row, col) if axis == "r" else (col, row)
        x, y = 32 * along + 16 * (line % 2 == (index == "odd")) + 16, pitch * line + 16
        return (x, y) if axis == "r" else (y, x)

    def point(name, cell):
        return {"name": name, "point": True, "x": centre(*cell)[0] + 3, "y": centre(*cell)[1] - 3}

    x, y = centre(3, 1)
    box = {"x": x - 4, "y": y - 4, "width": 8, "height": 8}
    document = {
        "orientation": orientation,
        "staggeraxis": "xy"[axis == "r"],
        "staggerindex": index,
        "width": 4,
        "height": 5,
        "tilewidth": 32,
        "tileheight": 32,
        "hexsidelength": 16,
        "tilesets": [],
        "layers": [
            {"type": "tilelayer", "name": "walls", "width": 4, "height": 5, "data": [0] * 19 + [1]},
            {"type": "objectgroup", "name": "collision", "objects": [box]},
            {"type": "objectgroup", "objects": [point("start", (1, 0)), point("exit", (2, 3))]},
        ],
    }
    grid = wayout.load(write("a.tmj", document), layer=["walls", "collision"])
    assert (grid.hex or grid.staggered, grid.start, grid.goals) == (layout, (1, 0), ((2, 3),))
    assert np.argwhere(np.isinf(grid.costs)).tolist() == [[3, 1], [4, 3]]
    cells = list(np.ndindex(grid.shape))
    assert grid.to_world(cells).tolist() == [list(centre(*cell)) for cell in cells]
    assert np.array_equal(grid.to_cell(grid.to_world(cells) + 5), cells)
    steps = [math.dist(centre(1, 1), centre(*cell)) for cell, _ in grid.successors((1, 1))]
    assert len(steps) == grid.moves and max(steps) <= 32


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hexagons_are_drawn_as_hexagons(layout, capsys):
    costs = np.ones((5, 5))
    costs[2, 2] = 0
    grid = wayout.Grid(costs, hex=layout)
    views = [wayout.PictureView("a.png"), wayout.PictureView("a.gif"), wayout.ConsoleView()]
    wayout.solve(grid, (0, 0), (0, 1), observers=views)
    wayout.save_surface(wayout.distances(grid, (0, 0)), "b.png")
    is_wall = (np.asarray(Image.open("a.png"))[:-60] == COLOURS["wall"]).all(axis=2)
    height, width = (np.ptp(axis) + 1 for axis in np.nonzero(is_wall))
    assert is_wall.sum() / (height * width) == pytest.approx(0.75, abs=0.03)
    assert (height > width) == layout.endswith("r") and "#" in capsys.readouterr().out


def test_degrees_become_true_metres():
    place = {"transform": (0.01, 0, 10, 0, -0.01, 60.505), "crs": "EPSG:4326"}
    grid = wayout.Grid(np.ones((101, 3)), moves=16, cell_size="map", **place)
    wayout.save(grid, "x.wayout")
    for each in (grid, wayout.load("x.wayout")):
        # At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
        assert wayout.solve(each, (50, 0), (50, 1)).cost == pytest.approx(558.00, abs=0.01)
        assert wayout.solve(each, (0, 0), (100, 0)).cost == pytest.approx(111_412, abs=1)
        assert each[0, 0] == 1 and wayout.solve(each, (0, 0), (0, 1)).cost < 551


def test_heights_from_a_file(cli):
    heights = wayout.Grid([[1, 1, 1]], **UTM)
    wayout.save_surface([[-3.0, 0, math.nan]], "dem.tif", like=heights)
    wayout.save(heights.with_costs([[1, 2, 1]]), "costs.asc")
    np.savetxt("costs.csv", [[1, 2, 1.5]], delimiter=",")
    for name, cost in (("dem.tif", 1), ("costs.asc", 2), ("costs.csv", 2)):
        ends = "--start", "0,0", "--goal", "0,1"
        _, out, said = cli("solve", name, "--elevation", "dem.tif", *ends, "--json")
        assert json.loads(out)["cost"] == pytest.approx(30 * cost * math.exp(0.35)), said
    assert wayout.load("dem.tif", elevation="dem.tif")[0, 2] == math.inf
    wayout.save(wayout.Grid([[1, 1, 1]], transform=(30, 0, 0, 0, -30, 9)), "far.asc")
    with pytest.raises(wayout.InputError, match="lies elsewhere"):
        wayout.load("far.asc", elevation="dem.tif")
    wayout.save(wayout.Grid([[1, 1, 1]], **UTM | {"crs": "EPSG:32612"}), "zone.asc")
    with pytest.raises(wayout.InputError, match="another coordinate system"):
        wayout.load("zone.asc", elevation="dem.tif")
    np.save("dem.npy", [[0, 1, 2]])
    with pytest.raises(wayout.InputError, match="cell_size"):
        wayout.load("costs.csv", elevation="dem.npy")
    np.save("dem.npy", [[0, -9999, 2]])
    with pytest.raises(wayout.InputError, match="NODATA"):
        wayout.load("costs.asc", elevation="dem.npy")


@pytest.mark.parametrize("suffix", [".tif", ".asc"])
def test_places_from_geojson_and_their_allocation(cli, suffix):
    land = wayout.Grid([[1, 1, 1, 1, 0, 1]] * 2, **UTM)
    wayout.save(land, "land.tif")
    xs, ys = land.to_world([(0, 3), (0, 0), (1, 0)]).T
    points = np.transpose(rasterio.warp.transform(UTM["crs"], "EPSG:4326", xs, ys)).tolist()
    features = [
        {"properties": {"name": name}, "geometry": {"type": "Point", "coordinates": point}}
        for name, point in zip("AB", points, strict=False)
    ]
    write("wells.geojson", {"type": "FeatureCollection", "features": features})
    assert (
        cli("distances", "land.tif", "--source", "wells.geojson", "--nearest", f"n{suffix}")[0] == 0
    )
    with rasterio.open(f"n{suffix}") as raster:
        assert raster.read(1, masked=True)[0].tolist() == [1, 1, 0, 0, None, None]
        assert (raster.transform, raster.crs.to_epsg()) == (UTM["transform"], 32633)
    assert cli("matrix", "land.tif", "wells.geojson")[1].split() == ["from,A,B", "A,0,3", "B,3,0"]
    write("shore.geojson", {"type": "LineString", "coordinates": points[1:]})
    _, out, _ = cli("solve", "land.tif", "--start", "1,3", "--goal", "shore.geojson", "--json")
    assert json.loads(out)["path"][-1] == [1, 0]
    assert "2 cells" in cli("solve", "land.tif", "--start", "wells.geojson", "--goal", "0,0")[2]


def test_a_route_with_headings(cli):
    write("a.txt", "#####\n#S..#\n#.#.#\n#..E#\n#####")
    flags = "--avoid", "2,1", "--headings", "-o", "r.csv", "--start", "0,1", "--nearest-open"
    assert cli("solve", "a.txt", *flags)[0] == 0
    headings = np.loadtxt("r.csv", delimiter=",", skiprows=1)[:, 2]
    assert headings == pytest.approx(np.radians([0, 0, -90, -90, -90]), abs=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        "id,sx,sy,sz,gx,gy,gz\n7,0,0,0,0,1,2",
        "goal_x,goal_y,goal_z,start_x,start_y,start_z\n0,1,2,0,0,0",
        "x1,y1,z1,x2,y2,z2\n0,0,0,0,1,2\n0,0,0,0,1,#REF!\n0,0,0,0,1,",
        "i0,j0,k0,i1,j1,k1\n0,0,0,0,1,2",
        "from_row,from_col,from_layer,to_row,to_col,to_layer\n0,0,0,1,2,0",
        "(0,0,0),(0,1,2)",
    ],
)
def test_columns_of_voxels(cli, table):
    _, out, said = cli("batch", write("a.3dmap", "voxel 2 3 4\n"), "-", stdin=table)
    assert ",0,0,0,0,1,2,found," in out, said


def test_an_empty_column_of_voxels(cli):
    table = "x1,y1,z1,x2,y2,z2\n0,0,0,1,1,\n"
    status, _, said = cli("batch", write("a.3dmap", "voxel 2 3 4\n"), "-", stdin=table)
    assert status == 2 and "line 2" in said


def test_a_large_unit_keeps_its_whole_body_off_avoided_cells(cli):
    np.save("open.npy", np.ones((4, 6), bool))
    options = "open.npy", "--agent", "2", "--start", "0,0", "--goal", "0,4", "--json"
    options += "--avoid", "1,2", "--avoid", "1,1"
    assert json.loads(cli("solve", *options)[1])["steps"] == 8
    assert json.loads(cli("distances", *options)[1])["goal_cost"] == 8
