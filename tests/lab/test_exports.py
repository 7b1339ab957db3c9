"""Routes and surfaces are written, and read back by other programs."""

import csv
import json
import math
import shutil

import numpy as np
import pytest
import rasterio
import rasterio.warp
from PIL import Image
from skimage.graph import MCP_Geometric
from support import ROOT

import wayout


@pytest.fixture
def raster(tmp_path):
    costs = np.random.default_rng(0).uniform(0.1, 9, (30, 40)).astype(np.float32)
    costs[5:25, 20], costs[3, 3], costs[10:14, 5:9] = -1, np.nan, 0
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -20, 4_000_000)}
    with rasterio.open(
        tmp_path / "hills.tif", "w", "GTiff", 40, 30, 1, dtype="float32", nodata=-1, **place
    ) as file:
        file.write(costs, 1)
    return tmp_path / "hills.tif", np.where(costs >= 0, costs.astype(float), np.inf)


AS_SCIKIT = {"moves": 8, "corners": "squeeze", "edge_cost": "mean", "zero": "free"}


@pytest.mark.parametrize(("size", "sampling"), [(None, None), ("map", (20, 30)), (5, (5, 5))])
def test_mean_costs_agree_with_scikit_image(raster, size, sampling):
    grid = wayout.load(raster[0], cell_size=size, **AS_SCIKIT)
    expected = MCP_Geometric(raster[1], sampling=sampling).find_costs([(1, 1)])[0]
    np.testing.assert_allclose(np.asarray(wayout.distances(grid, (1, 1))), expected, rtol=1e-9)
    assert wayout.solve(grid, (1, 1), (28, 38)).cost == pytest.approx(expected[28, 38], rel=1e-9)


@pytest.mark.parametrize("suffix", [".tif", ".asc"])
def test_a_surface_lies_where_its_map_does(raster, tmp_path, suffix):
    field = wayout.distances(wayout.load(raster[0], **AS_SCIKIT), (1, 1))
    wayout.save_surface(field, tmp_path / f"out{suffix}")
    with rasterio.open(tmp_path / f"out{suffix}") as out, rasterio.open(raster[0]) as original:
        assert (out.transform, out.crs) == (original.transform, original.crs)
        np.testing.assert_allclose(out.read(1, masked=True).filled(np.inf), np.asarray(field), 1e-6)
    again = wayout.load(tmp_path / f"out{suffix}", zero="free")
    np.testing.assert_allclose(again.costs, np.asarray(field), 1e-14)
    assert again._info.frame.crs


def test_geojson_is_in_longitude_and_latitude(cli, raster, tmp_path):
    ends = "--world", "--start", "500045,3999970", "--goal", "501155,3999430"
    status, out, _ = cli("solve", raster[0], *ends, "--json", "-o", tmp_path / "r.geojson")
    (feature,) = json.loads((tmp_path / "r.geojson").read_text())["features"]
    assert (status, feature["properties"]["cost"]) == (0, json.loads(out)["cost"])
    line = rasterio.warp.transform_geom("OGC:CRS84", "EPSG:32633", feature["geometry"])
    np.testing.assert_allclose(
        line["coordinates"], json.loads(out)["world_path"], atol=1e-3, rtol=0
    )


def test_the_distances_command(cli, raster, tmp_path):
    outputs = "-o", tmp_path / "d.npy", "-o", tmp_path / "d.png"
    status, out, _ = cli(
        "distances", raster[0], "--source", "1,1", "--goal", "28,38", *outputs, "--json"
    )
    costs = np.load(tmp_path / "d.npy")
    assert (status, json.loads(out)["goal_cost"]) == (0, costs[28, 38])
    with Image.open(tmp_path / "d.png") as picture:
        assert (np.asarray(picture)[..., :3] == (213, 94, 0)).all(axis=2).any()


def test_ros_maps_in_metres(cli, data, tmp_path):
    answers = json.loads((data / "mazes/answers.json").read_text())
    for answer in [answer for answer in answers if "start_xy" in answer]:
        start, goal = (",".join(map(str, answer[end])) for end in ("start_xy", "goal_xy"))
        ends = "--world", "--start", start, "--goal", goal
        status, out, _ = cli(
            "solve", data / "mazes" / answer["file"], *ends, "--json", "-o", tmp_path / "p.csv"
        )
        assert (status, json.loads(out)["cost"]) == (0, answer["cost"])
        with (tmp_path / "p.csv").open() as file:
            last = list(csv.DictReader(file))[-1]
        assert math.dist((float(last["x"]), float(last["y"])), answer["goal_xy"]) < 1e-3


def test_a_radius_is_in_map_units(cli, tmp_path):
    text = "ncols 9\nnrows 4\ncellsize 0.05\n1 1 1 1 -9999 1 1 1 1\n" + "1 " * 27
    (tmp_path / "a.asc").write_text(text)
    words = "solve", tmp_path / "a.asc", "--start", "0,0", "--goal", "0,8", "--radius"
    assert [cli(*words, radius)[0] for radius in (0.149, 0.15, 0.2)] == [0, 1, 2]
    assert cli(*words, 0.15, "--cell-size", 1)[0] == 1
    assert "no room for a radius of 0.2" in cli(*words, 0.2)[2]


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        (["--path", "directions"], 0, "right 4"),
        (["--link", "0,0:0,4:2", "--path", "directions"], 0, "to (0, 4), down 1"),
        (["--one-way", "0,4:0,0", "--path", "corners"], 0, "cost      5"),
        (["--smooth", "--path", "cells"], 0, "0,0 1,4"),
        (["--algorithm", "theta"], 0, "4.123105626"),
        (["--agent", "2"], 2, "no room for a unit of 2x2"),
        (["--world", "--start", "0,0"], 2, "no place in the world"),
        (["--start", "0.5,0"], 2, "add --world"),
        (["--cell-size", "map"], 2, "how large its cells are"),
        (["--smooth", "--link", "0,0:0,4"], 2, "no links"),
        (["-o", "path.geojson"], 2, "write a .csv"),
        (["-o", "path.xyz"], 2, ".geojson"),
    ],
)
def test_solve_options(cli, words, status, text):
    got, out, err = cli("solve", "-", *words, stdin="S....\n....E")
    assert got == status and text in out + err


@pytest.mark.parametrize("command", ["solve", "distances"])
def test_an_output_never_replaces_a_file_that_the_map_names(cli, tmp_path, command):
    for name in ("flat.yaml", "flat.png"):
        shutil.copy(ROOT / "examples/maps" / name, tmp_path)
    ends = "--start", "125,22", "--goal", "125,23"
    status, _, err = cli(command, tmp_path / "flat.yaml", *ends, "-o", tmp_path / "flat.png")
    assert status == 2 and "the input itself" in err
    assert (tmp_path / "flat.png").read_bytes() == (ROOT / "examples/maps/flat.png").read_bytes()


def test_a_coordinate_system_that_is_left_over_is_pointed_out(raster, tmp_path):
    wayout.save_surface(
        wayout.distances(wayout.load(raster[0], zero="free"), (1, 1)), tmp_path / "c.asc"
    )
    with pytest.warns(UserWarning, match="c.prj is not of this map"):
        wayout.save_surface(wayout.distances(wayout.Grid([[1]]), (0, 0)), tmp_path / "c.asc")
