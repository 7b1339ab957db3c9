"""Pictures that can be misread: each is read right, or asks for an option that settles it."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps, TiffImagePlugin

import wayout
from wayout.formats.images.pictures import PictureMazeBuilder
from wayout.formats.images.pixels import read_pixels
from wayout.formats.images.regions import Regions

MAZE = wayout.generate("backtracker", 15, seed=27)
IS_OPEN = np.isfinite(MAZE.costs)
ROUTE = set(wayout.solve(MAZE, (1, 1), (13, 13)).path[::2])


def drawing(wall=2, cell=14, ink=0, inner=None, gaps=True):
    greys = np.where(IS_OPEN, 255, ink if inner is None else inner).astype(np.uint8)
    greys[[0, -1]] = greys[:, [0, -1]] = ink
    greys[0, 1] = greys[-1, -2] = 255 if gaps else ink
    sides = np.where(np.arange(15) % 2, cell, wall)
    return Image.fromarray(greys.repeat(sides, 0).repeat(sides, 1))


def marked(image, start="green", goal="red"):
    """Mark a drawing that is 240 pixels wide, with walls of 16."""
    image = image.convert("RGB")
    for colour, at in ((start, 24), (goal, 216)):
        ImageDraw.Draw(image).ellipse((at - 5, at - 5, at + 5, at + 5), colour)
    return image


def blocks(**options):
    return drawing(16, 16, gaps=False, **options)


def ruled(image, grey):
    pixels = np.array(image)
    pixels[::16] = pixels[:, ::16] = grey
    return Image.fromarray(pixels)


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def load(image, format="PNG", **options):
    return wayout.load(io.BytesIO(saved(image, format)), **options)


def follows_the_route(grid, wall=2, cell=14):
    """Whether the path passes through the maze's own cells, and through no others."""
    pitch, scale = wall + cell, (8 * wall + 7 * cell) / grid.shape[0]
    places = (np.array(wayout.solve(grid).path) + 0.5) * scale - wall / 2
    cells = {tuple(place) for place in (places // pitch).clip(0, 6).astype(int) * 2 + 1}
    return cells == ROUTE


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "TIFF"])
@pytest.mark.parametrize("side", [97, 114, 150])
def test_an_ordinary_maze_asks_nothing(format, side):
    grid = load(drawing().resize((side, side), Image.Resampling.LANCZOS), format)
    assert grid.reading.startswith("picture") and follows_the_route(grid)


FAINT = {
    "grey": drawing(inner=170),
    "pale": drawing(inner=225),
    "blurred": drawing(inner=110).filter(ImageFilter.GaussianBlur(1.2)),
    "shrunk": drawing(inner=90).resize((41, 41), Image.Resampling.BILINEAR),
    "light": ImageOps.invert(drawing(inner=170)),
}


@pytest.mark.parametrize("name", FAINT)
def test_faint_walls_ask_for_a_threshold_that_works(name):
    shade = "light" if name == "light" else "dark"
    with pytest.raises(wayout.InputError, match="faint lines") as caught:
        load(FAINT[name], wall=shade)
    as_wall, as_floor = map(int, re.findall(r"--threshold (\d+)", str(caught.value)))
    assert follows_the_route(load(FAINT[name], wall=shade, threshold=as_wall))
    assert not follows_the_route(load(FAINT[name], wall=shade, threshold=as_floor))


def test_a_grey_passage_asks_for_a_threshold():
    image = drawing()
    image.paste(125, (0, 50, 114, 53), image.crop((0, 50, 114, 53)))
    with pytest.raises(wayout.InputError, match="--threshold 125 if that grey is floor"):
        load(image)
    assert follows_the_route(load(image, threshold=125))


def test_a_grey_caption_is_no_faint_wall():
    image = ImageOps.expand(drawing(), 20, 255)
    ImageDraw.Draw(image).text((20, 2), "THE HILL", 180)
    ImageDraw.Draw(image).line((29, 26, 29, 32), 180)
    assert load(image).start == (20, 29)


def test_coloured_walls_in_a_black_frame_are_walls():
    image = ImageOps.colorize(drawing(16, 16), (68, 1, 84), (253, 231, 37))
    framed = ImageOps.expand(ImageOps.expand(image, 1, "black"), 9, "white")
    is_open = np.isfinite(load(framed).costs)[10:-10, 10:-10]
    assert np.array_equal(is_open, np.asarray(drawing(16, 16)) > 0)


@pytest.mark.parametrize(
    ("wall", "floor", "dtype"),
    [(0, 1, "u1"), (1, 0, "u1"), (0, 1, "u2"), (0, 255, "u2"), (900, 990, "u2"), (228, 255, "u1")],
)
def test_a_small_range_is_stretched(wall, floor, dtype):
    is_open = np.asarray(drawing()) > 0
    grid = load(Image.fromarray(np.where(is_open, floor, wall).astype(dtype)))
    assert np.array_equal(np.isfinite(grid.costs), is_open)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("grey", [0, 100])
def test_dark_grid_lines_are_asked_about(grey, format):
    image = marked(ruled(blocks(ink=30), grey))
    with pytest.raises(wayout.InputError, match="--grid-lines free"):
        load(image, format)
    assert follows_the_route(load(image, format, grid_lines="free"), 16, 16)
    assert not wayout.solve(load(image, format, grid_lines="wall"))


@pytest.mark.parametrize("grey", [190, 255])
def test_light_grid_lines_neither_block_nor_leak(grey):
    assert follows_the_route(load(marked(ruled(blocks(), grey))), 16, 16)


def test_walls_on_grid_lines_stay():
    image = Image.fromarray(np.minimum(drawing(3, 13), ruled(Image.new("L", (115, 115), 255), 0)))
    grid = load(image, grid_lines="free", start=(9, 9), goals=[(105, 105)])
    assert follows_the_route(grid, 3, 13)


def test_aisles_between_regular_blocks_stay_open():
    assert np.isfinite(load(ruled(Image.new("L", (97, 97)), 255)).costs[16]).all()


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize(
    ("start", "goal"), [("gold", "green"), ("red", "orange"), ("magenta", "cyan")]
)
def test_other_colours_are_asked_about(start, goal, format):
    image = marked(blocks(), start, goal)
    with pytest.raises(wayout.InputError, match="--start-symbol"):
        load(image, format)
    for options in ({"start_symbol": start}, {"goal_symbol": goal}):
        grid = load(image, format, **options)
        assert [grid.start, *grid.goals] == pytest.approx(np.array([[24, 24], [216, 216]]), abs=1)
    assert load(image, format, start=(24, 25), goals=()).start == (24, 25)


def test_colours_by_name():
    image = marked(blocks(), "pink", "lightblue")
    assert load(image, start_symbol="pink", goal_symbol="light blue").start == (24, 24)
    assert load(marked(blocks()), start_symbol="red").start == (216, 216)
    for name, words in (("red", "marks are: yellow, green"), ("S", "must be a colour")):
        with pytest.raises(wayout.InputError, match=words):
            load(marked(blocks(), "gold", "green"), start_symbol=name)


def test_errors_on_light_walls_name_the_option(cli, tmp_path):
    image = Image.new("L", (9, 9))
    image.paste(255, (3, 0, 6, 7))
    image.save(path := tmp_path / "maze.png")
    with pytest.raises(wayout.InputError, match="--wall light"):
        wayout.load(path, start=(0, 0))
    with pytest.raises(wayout.InputError, match="--wall light"):
        wayout.solve(wayout.load(path), (0, 4), (0, 8))
    assert "--wall light" in cli("solve", path, "--start", "0,0", "--goal", "0,8")[2]
    assert wayout.solve(wayout.load(path, wall="light"), (0, 0), (0, 8)).cost == 22
    with pytest.raises(wayout.InputError, match="--wall light"):
        load(dots := marked(ImageOps.invert(blocks())))
    assert follows_the_route(load(dots, wall="light"), 16, 16)


def test_which_tiffs_are_pictures(tmp_path):
    def is_picture(image, **options):
        source = wayout.Source(saved(image, "TIFF", **options), str(tmp_path / "a.tif"))
        return PictureMazeBuilder().recognises(source)

    assert all(is_picture(drawing().convert(mode)) for mode in ("1", "L", "P", "RGB", "CMYK"))
    for costs in ([[1, 2, 9]], [[0, 1, 1]], [[1, 1, 255]], [[40, 90, 160]]):
        assert not is_picture(Image.fromarray(np.array(costs, np.uint8)))
    assert not is_picture(drawing().convert("F"))
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags[33550] = (1.0, 1.0, 0.0)
    assert not is_picture(drawing(), tiffinfo=tags)
    (tmp_path / "a.TFW").touch()
    assert not is_picture(drawing())


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_exif_rotation_can_be_ignored(format):
    (exif := Image.Exif())[274] = 6
    stored = np.array([[0, 50, 100], [150, 200, 250]], np.uint8)
    source = wayout.Source(saved(Image.fromarray(stored).convert("RGB"), format, exif=exif), "a")
    assert np.array_equal(read_pixels(source, {}, upright=False)[0][..., 0], stored)
    assert np.array_equal(read_pixels(source, {})[0][..., 0], np.rot90(stored, -1))


@pytest.mark.parametrize("diagonal", [False, True])
def test_regions_agree_with_scipy(diagonal):
    ndimage = pytest.importorskip("scipy.ndimage")
    mask = np.random.default_rng(1).random((40, 50)) < 0.5
    labels, count = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
    expected = [np.argwhere(labels == label + 1).tolist() for label in range(count)]
    assert sorted(blob.tolist() for blob in Regions(mask, diagonal).pixels(1)) == sorted(expected)
