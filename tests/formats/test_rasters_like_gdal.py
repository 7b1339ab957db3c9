"""Rasters and their sidecar files mean what they mean to GDAL, which is the oracle here."""

import json
import sys

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio import Affine

import wayout
from wayout.lab.web.uploads import read_upload, uploads_in

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

W = np.inf
HEADER = "ncols 3\nnrows 1\nxllcorner 36000\nyllcorner 7200\ncellsize 3600\n"
OLD_UTM = "Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nParameters\n"
OLD_DEGREES = "Projection GEOGRAPHIC\nDatum WGS84\nUnits DS\nParameters\n"
NORTH_UP = Affine(10, 0, 100, 0, -10, 50)


@pytest.fixture
def asc(tmp_path):
    def write(text=HEADER + "1 2 3\n", **sidecars):
        for ending, contents in {"asc": text, **sidecars}.items():
            (tmp_path / f"a.{ending.replace('_', '.')}").write_text(contents)
        return tmp_path / "a.asc"

    return write


@pytest.fixture
def tif(tmp_path):
    def write(bands=(((1, 2, 3),),), **profile):
        count, rows, cols = np.shape(bands)
        path = tmp_path / "t.tif"
        with rasterio.open(path, "w", "GTiff", cols, rows, count, dtype="uint8", **profile) as file:
            file.write(np.array(bands, np.uint8))
        return path

    return write


def assert_like_gdal(path):
    grid = wayout.load(path)
    with rasterio.open(path) as raster:
        values = raster.read(1, masked=True).astype(float) * raster.scales[0] + raster.offsets[0]
        np.testing.assert_allclose(grid.costs, values.filled(W), rtol=1e-7)
        np.testing.assert_allclose(grid.to_world((0, 1)), raster.xy(0, 1))
    return grid.costs.tolist()


@pytest.mark.parametrize(
    ("nodata", "row", "walls"),
    [
        ("88888888", "88888887 88888888 1", 1),
        ("88888888", "88888887 88888888 1.5", 2),
        ("-3.4028234663852886e+38", "-3.402823e+38 -3.40282e+38 1", 2),
        ("3.4e38", "3.402823e38 3.4e38 1e9", 2),
        ("0.1", "0.1 0.10000000149 0.1001", 2),
        ("nan", "1.5 nan 2", 1),
        ("null", "1 null 2", 1),
        ("-9999", "-9999,0 1,5 2", 1),
    ],
)
def test_nodata(asc, nodata, row, walls):
    assert assert_like_gdal(asc(f"{HEADER}NODATA_value {nodata}\n{row}\n"))[0].count(W) == walls


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(HEADER.splitlines()[::-1]) + "\n1 2 3\n",
        HEADER.replace("\n", " ") + "\n1 2 3\n",
        HEADER + "1 2\n3\n\nSurveyed in\n1999\n",
    ],
)
def test_header_order_and_notes(asc, text):
    assert assert_like_gdal(asc(text)) == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "1 2 3\n4 5 6", "there are more"),
        (HEADER + "1 2\nnotes", "line 7: .* must be a number"),
        (HEADER + "cellsize 2\n1 2 3", "line 6: cellsize must be given once"),
        (HEADER.replace("cellsize", "dx") + "1 2 3", "both dx and dy"),
    ],
)
def test_doubtful_grids_are_refused(asc, text, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.load(asc(text))


@pytest.mark.parametrize(
    ("rest", "words"),
    [("byteorder lsb\n1 2 3\n", "line 6 is skipped"), ("1,200 2 3\n", "thousands")],
)
def test_what_gdal_passes_over_is_a_warning(asc, rest, words):
    with pytest.warns(UserWarning, match=words):
        assert_like_gdal(asc(HEADER + rest))


def band_metadata(elements):
    return f'<PAMDataset><PAMRasterBand band="1">{elements}</PAMRasterBand></PAMDataset>'


def test_an_esri_grid_and_its_sidecars_need_no_rasterio(asc, monkeypatch):
    path = asc(PRJ=OLD_DEGREES, asc_aux_xml=band_metadata("<Offset>1</Offset><Scale>2</Scale>"))
    assert assert_like_gdal(path) == [[3, 5, 7]]
    monkeypatch.setitem(sys.modules, "rasterio", None)
    assert wayout.load(path).to_world((0, 0)).tolist() == [10.5, 2.5]


@pytest.mark.parametrize("ending", ["tfw", "TFW", "tifw", "wld"])
def test_a_world_file_and_nodata_beside_a_tiff(tif, ending):
    path = tif()
    path.with_suffix(f".{ending}").write_text("2\n0\n0\n-2\n101\n51\n")
    path.with_suffix(".tif.aux.xml").write_text(band_metadata("<NoDataValue>2</NoDataValue>"))
    assert assert_like_gdal(path) == [[1, W, 3]]
    assert wayout.load(path).to_world((0, 0)).tolist() == [101, 51]


@pytest.mark.parametrize("with_world_file", [True, False])
def test_only_an_uploaded_world_file_makes_an_uploaded_tiff_a_raster(
    tmp_path, monkeypatch, with_world_file
):
    black_and_white = np.full((9, 9), 255, np.uint8)
    black_and_white[4, :7] = 1
    black_and_white[5:7, :7] = 0
    Image.fromarray(black_and_white).save(tmp_path / "m.tif")
    (tmp_path / "m.tfw").write_text("2\n0\n0\n-2\n101\n51\n")
    names = ["m.tif", "m.tfw"] if with_world_file else ["m.tif"]
    files = [{"name": name, "data": np.fromfile(tmp_path / name, np.uint8)} for name in names]
    if with_world_file:
        grid = read_upload(uploads_in({"files": files})[0], {"zero": "wall"})
        assert grid.costs[3:6, 0].tolist() == [255, 1, W]
        assert grid.to_world((0, 0)).tolist() == [101, 51]
    else:
        monkeypatch.chdir(tmp_path)  # The server's own folder has a world file of that name.
        grid = read_upload(uploads_in({"files": files})[0], {})
        assert grid.costs[3:6, 0].tolist() == [1, W, W]


def test_masks(tif, asc):
    path = tif(transform=NORTH_UP)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(path, "r+") as raster:
        raster.write_mask(np.array([[255, 0, 255]], np.uint8))
    assert assert_like_gdal(path) == [[1, W, 3]]
    with rasterio.open(path, "r+") as raster:
        raster.nodata = 3
    assert wayout.load(path).costs.tolist() == [[1, W, W]]
    path.with_suffix(".tif.msk").rename(asc().with_suffix(".asc.msk"))
    assert assert_like_gdal(asc()) == [[1, W, 3]]
    with pytest.raises(wayout.InputError, match="mask must be a TIFF"):
        wayout.load(asc(asc_msk="words"))
    with_alpha = tif([[[1, 2, 3]], [[255, 255, 0]]], transform=NORTH_UP, alpha="yes")
    assert assert_like_gdal(with_alpha) == [[1, 2, W]]


def wkt(code, version="WKT1_GDAL"):
    return rasterio.CRS.from_user_input(code).to_wkt(version=version)


@pytest.mark.parametrize(
    ("prj", "is_in_degrees"),
    [
        (OLD_DEGREES, True),
        (OLD_UTM, False),
        ("EPSG:4269", True),
        ("+proj=longlat +datum=WGS84", True),
        *(
            (wkt(f"EPSG:{code}+5773", version), code == 4326)
            for code in (4326, 32633)
            for version in ("WKT1_GDAL", "WKT1_ESRI", "WKT2_2015", "WKT2_2019")
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_degrees_become_metres(asc, tif, prj, is_in_degrees):
    tif(transform=NORTH_UP).with_suffix(".prj").write_text(prj)
    header = HEADER.replace("3600", "10").replace("7200", "40")
    for path in (asc(header + "1 2 3\n", prj=prj), tif(transform=NORTH_UP)):
        grid = wayout.load(path, cell_size="map")
        if is_in_degrees:
            assert 110_000 < grid.cell_size[0] / -grid.transform[4] < 112_000
        else:
            assert grid.cell_size[0] == 10


@pytest.mark.parametrize("prj", [OLD_UTM, OLD_DEGREES])
@pytest.mark.parametrize("suffix", [".tif", ".asc"])
def test_an_old_prj_is_written_out(asc, tmp_path, prj, suffix):
    path, out = asc(prj=prj), tmp_path / f"out{suffix}"
    wayout.save_surface(wayout.distances(wayout.load(path), (0, 0)), out)
    with rasterio.open(path) as original, rasterio.open(out) as written:
        assert written.transform == original.transform
        assert written.crs.to_dict() == original.crs.to_dict()


def test_a_prj_that_is_no_system(asc, tmp_path):
    field = wayout.distances(wayout.load(asc(prj="somewhere")), (0, 0))
    with pytest.raises(wayout.InputError, match=r"mend or remove its \.prj"):
        wayout.save_surface(field, tmp_path / "out.tif")


def test_shear_is_refused_and_rotation_is_not(tif, cli):
    turned = tif(transform=Affine.rotation(30) @ NORTH_UP)
    assert wayout.load(turned, cell_size="map", moves=8).cell_size == (10, 10)
    sheared = tif(transform=Affine(10, 5, 0, 0, -10, 0))
    with pytest.raises(wayout.InputError, match="sheared"):
        wayout.load(sheared, cell_size="map", moves=8)
    words = "solve", sheared, "--start", "0,0", "--goal", "0,2", "--radius", 10
    assert "sheared" in cli(*words)[2] and cli(*words, "--cell-size", 10)[0] == 0


def geometry_of(path, start, goal, **options):
    grid, out = wayout.load(path), path.with_suffix(".geojson")
    wayout.save_route(grid, wayout.solve(grid, start, goal, **options), out)
    return json.loads(out.read_text())["features"][0]["geometry"]


@pytest.mark.parametrize(
    ("left", "lines"),
    [
        (178, [[179, 180], [-180, -179, -177]]),
        (177, [[178, 180], [-180, -178]]),
        (-184, [[177, 179, 180], [-180, -179]]),
        (179, [[-180, -178, -176]]),
        (350, [[-9, -7, -5]]),
    ],
)
def test_geojson_keeps_longitudes_in_range(tif, left, lines):
    path = tif(transform=Affine(2, 0, left, 0, -2, 11), crs="EPSG:4326")
    expected = [[[x, 10] for x in line] for line in lines]
    assert geometry_of(path, (0, 0), (0, 2)) == (
        {"type": "MultiLineString", "coordinates": expected}
        if len(lines) > 1
        else {"type": "LineString", "coordinates": expected[0]}
    )


def test_a_long_segment_is_not_a_crossing(tif):
    world = tif([[[1, 1, 1]]], transform=Affine(120, 0, -180, 0, -2, 1), crs="EPSG:4326")
    line = geometry_of(world, (0, 0), (0, 2), algorithm="theta")
    assert line["coordinates"] == [[-120, 0], [120, 0]]


def test_a_projected_route_is_cut_too(tif):
    path = tif(transform=Affine(100_000, 0, 700_000, 0, -1000, 10_000), crs="EPSG:32660")
    east, west = geometry_of(path, (0, 2), (0, 0))["coordinates"]
    assert (east[-1][0], west[0][0]) == (-180, 180) and east[-1][1] == west[0][1]
