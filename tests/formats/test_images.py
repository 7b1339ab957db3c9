import io
import math
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from samples import ROS, image_bytes, sketch

import wayout

ZOOM, MARGIN = 12, 30
MAZE = wayout.generate("backtracker", 15, seed=27)
STEPS = wayout.solve(MAZE).steps


def drawing(gaps=True, margin=MARGIN):
    is_open = np.isfinite(MAZE.costs)
    is_open[0, 1] = is_open[-1, -2] = gaps
    pixels = np.pad(is_open.repeat(ZOOM, 0).repeat(ZOOM, 1), margin, constant_values=True)
    return Image.fromarray(pixels * np.uint8(255)).convert("RGB")


def marked(image, start="green", goal="red", rows=(1.5, 13.5)):
    for colour, row, col in zip((start, goal), rows, (1.5, 13.5), strict=True):
        x, y = MARGIN + col * ZOOM, MARGIN + row * ZOOM
        ImageDraw.Draw(image).ellipse((x - 4, y - 4, x + 4, y + 4), colour)
    return image


def transparent(image):
    clear = Image.new("RGBA", image.size)
    clear.putalpha(ImageOps.invert(image.convert("L")))
    return clear


def captioned(image):
    ImageDraw.Draw(image).text((2, 2), "A maze for you", "black")
    return image


PICTURES = {
    **{
        format: lambda format=format: image_bytes(drawing(), format)
        for format in ("PNG", "GIF", "BMP", "JPEG", "PPM")
    },
    "no margin": lambda: image_bytes(drawing(margin=0)),
    "one bit": lambda: image_bytes(drawing().convert("1")),
    "16 bits": lambda: image_bytes(
        Image.fromarray(np.asarray(drawing().convert("L")).astype(np.uint16) * 200 + 900)
    ),
    "anti-aliased": lambda: image_bytes(drawing().resize((251, 251), Image.Resampling.LANCZOS)),
    "askew": lambda: image_bytes(drawing().rotate(1, Image.Resampling.BICUBIC, fillcolor="white")),
    "transparent": lambda: image_bytes(transparent(drawing())),
    "captioned": lambda: image_bytes(captioned(drawing())),
    "light walls": lambda: image_bytes(ImageOps.invert(drawing(margin=0))),
    "light walls in a margin": lambda: image_bytes(ImageOps.invert(drawing())),
    "navy on cream": lambda: image_bytes(
        ImageOps.colorize(drawing().convert("L"), "navy", "cornsilk")
    ),
    "marks": lambda: image_bytes(marked(drawing(gaps=False))),
    "marks as JPEG": lambda: image_bytes(marked(drawing(), "blue"), "JPEG"),
    "marks in the margin": lambda: image_bytes(marked(drawing(), rows=(-1, 16))),
}


@pytest.mark.parametrize("name", PICTURES)
def test_the_path_goes_through_the_maze_and_not_round_it(name):
    result = wayout.solve(wayout.load(io.BytesIO(PICTURES[name]())))
    assert 0.6 * STEPS * ZOOM < result.steps < 1.1 * STEPS * ZOOM and STEPS > 60
    assert result.path[0] < result.path[-1]


def test_a_round_maze_shuts_its_margin():
    image = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(image)
    for first, last in ((-85, 85), (95, 265)):
        pen.arc((20, 20, 180, 180), first, last, "black", 4)
    pen.line((22, 100, 178, 100), "black", 4)
    assert not wayout.solve(wayout.load(io.BytesIO(image_bytes(image))), (40, 100), (160, 100))


def test_the_path_is_drawn_on_the_original(cli, tmp_path):
    original = captioned(ImageOps.colorize(drawing().convert("L"), "navy", "cornsilk"))
    original.save(tmp_path / "maze.PNG")
    assert cli("solve", tmp_path / "maze.PNG", "--output", tmp_path / "way.png")[0] == 0
    with Image.open(tmp_path / "way.png") as image:
        assert 0.01 < (np.asarray(image) != np.asarray(original)).any(axis=2).mean() < 0.15


def test_an_image_bomb_is_refused_unopened():
    small = image_bytes([[0]])
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + small[24:29]
    with pytest.raises(wayout.LimitError, match="60000x60000"):
        wayout.load(
            io.BytesIO(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
        )


@pytest.fixture
def ros(tmp_path):
    def load(text=ROS, pixels=((254, 205, 0, 128),), **options):
        (tmp_path / "map.png").write_bytes(image_bytes(pixels))
        (tmp_path / "map.YAML").write_text(text, "utf-16")
        return wayout.load(tmp_path / "map.YAML", **options)

    return load


def test_ros_thresholds_and_modes(ros):
    assert (sketch(ros()), sketch(ros(unknown="free"))) == (".###", "..#.")
    assert sketch(ros(ROS.replace("negate: 0", "negate: true"))) == "##.#"
    assert sketch(ros(ROS.replace("map.png", "/home/robot/maps/map.png"))) == ".###"
    scaled = ros(ROS + "mode: scale").costs[0]
    assert scaled[0] == 1 < scaled[1] < scaled[3] < 10 and scaled[2] == math.inf
    assert sketch(ros(ROS + "mode: raw", [[0, 100, 255]], unknown="free")) == ".#."
    with pytest.warns(UserWarning, match="205"):
        assert sketch(ros(ROS.replace("0.196", "0.25"))) == "..##"


def test_ros_origin_and_yaw(ros):
    assert ros().to_world((0, 3)).tolist() == [2.75, 2.25] and ros().to_cell((1.1, 2.4)) == (0, 0)
    turned = ros(ROS.replace("0.0]", f"{math.pi / 2}]"))
    assert turned.to_world([(0, 3)])[0] == pytest.approx([0.75, 3.75])
    for point, words in (((0, 0), "outside"), ((1, math.nan), "outside"), ((1, "y"), "pairs")):
        with pytest.raises(wayout.InputError, match=words):
            ros().to_cell(point)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.5", "&a 0.5", "line 2: YAML aliases"),
        ("0.5", "!!python/name:os.getcwd", "tags"),
        ("0.5", "fine", "line 2: resolution must be a number"),
        ("map.png", "gone.png", "line 1: it names 'gone.png'"),
        ("free_thresh: 0.196", "", "needs the key 'free_thresh'"),
        (", 0.0]", "", r"line \d: this is not valid YAML"),
        ("negate: 0", "mode: fancy", "line 4: mode must"),
    ],
)
def test_bad_ros_maps(ros, old, new, words):
    with pytest.raises(wayout.InputError, match=words):
        ros(ROS.replace(old, new))
