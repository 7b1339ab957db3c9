import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support import Recorder, maze

import wayout
from wayout.lab.canvas import COLOURS


def where(image, name):
    return np.argwhere((np.asarray(image.convert("RGB")) == COLOURS[name]).all(axis=2))


def drawn(tmp_path, grid, name, *others, **options):
    wayout.solve(grid, observers=[wayout.PictureView(tmp_path / name), *others], **options)
    return io.BytesIO((tmp_path / name).read_bytes())


def test_a_png_is_the_same_however_the_events_arrive(tmp_path):
    grid = wayout.generate("terrain", (20, 30), seed=1)
    in_bulk = drawn(tmp_path, grid, "a.PNG")
    assert in_bulk.getvalue() == drawn(tmp_path, grid, "b.png", Recorder()).getvalue()
    assert all(
        len(where(Image.open(in_bulk), name)) > 100 for name in ("path", "wall", "start", "exit")
    )


def test_a_huge_map_scales_down_and_keeps_its_path(tmp_path):
    image = Image.open(drawn(tmp_path, wayout.generate("prim", (1500, 3001), seed=1), "a.png"))
    columns = np.unique(where(image, "path")[:, 1])
    assert image.width < 1200 and len(columns) > 0.9 * image.width


@pytest.mark.slow
def test_the_gif_grows_and_ends_with_the_path(tmp_path):
    image = Image.open(drawn(tmp_path, wayout.generate("empty", 20), "a.gif", algorithm="bfs"))
    untouched = []
    for frame in range(image.n_frames):
        image.seek(frame)
        untouched.append((np.asarray(image.convert("RGB"))[:600].min(axis=2) > 235).sum())
    assert image.n_frames > 30 and untouched[0] > untouched[20] > untouched[-1]
    assert np.asarray(image.convert("RGB"), int)[:600].dot([1, 0, -1]).max() > 180


def test_an_svg_keeps_text_as_text(tmp_path):
    class Named(wayout.PathFindingStrategy):
        def search(self, query):
            return query.result("<script>&", "found", [(0, 0), (0, 1), (0, 2), (1, 2)], 3)

    root = ElementTree.parse(drawn(tmp_path, maze("S../##E"), "a.svg", algorithm=Named())).getroot()
    assert len(root.find("{*}polyline").get("points").split()) == 3
    assert root.find("{*}text").text.startswith("<script>&: cost 3")


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.svg"])
@pytest.mark.parametrize("text", ["S#E", "SE", "S/E", "S" + "." * 3000 + "E"], ids=len)
def test_odd_shapes_and_no_path(tmp_path, text, name):
    assert len(drawn(tmp_path, maze(text), name).getvalue()) > 500


def test_notebooks():
    grid = maze("S../##E")
    result = wayout.solve(grid)
    assert len(where(Image.open(io.BytesIO(grid._repr_png_())), "path")) == 0
    assert len(where(Image.open(io.BytesIO(result._repr_png_())), "path")) > 100
    assert wayout.solve(wayout.Lock(), goal="0001")._repr_png_() is None
    assert b"Board" not in pickle.dumps(result)


def test_what_has_no_picture(tmp_path):
    with pytest.raises(wayout.InputError, match=r"\.png, \.svg, \.gif"):
        wayout.PictureView("a.bmp")
    with pytest.raises(wayout.InputError, match="Grid"):
        wayout.solve(wayout.Lock(), goal="0001", observers=[wayout.PictureView(tmp_path / "a.png")])
