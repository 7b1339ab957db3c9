"""ROS maps mean what they mean to Nav2's map server."""

import numpy as np
import pytest
from PIL import Image

import wayout

W = np.inf


@pytest.fixture
def ros(tmp_path):
    def load(pixels, more="", free=0.196, occupied=0.65, unknown=None, **saving):
        Image.fromarray(np.array(pixels, np.uint8)).save(tmp_path / "m.png", **saving)
        (tmp_path / "m.yaml").write_text(
            "image: m.png\nresolution: 1\norigin: [0, 0, 0]\n"
            f"free_thresh: {free}\noccupied_thresh: {occupied}\n{more}"
        )
        return wayout.load(tmp_path / "m.yaml", unknown=unknown).costs.tolist()

    return load


def test_thresholds_are_inclusive(ros):
    assert ros([[255, 254, 0]], free=0, occupied=1) == [[1, W, W]]
    assert ros([[1, 0]], free=0, occupied=1, unknown="free") == [[1, W]]
    assert ros([[204, 203]], free=0.2) == [[1, W]]
    assert ros([[103, 102]], occupied=0.6, unknown="free") == [[1, W]]
    assert ros([[255, 0]], "mode: scale", free=0, occupied=1) == [[1, W]]
    assert ros([[20, 40, 60]], "mode: raw", 0.2, 0.6) == [[1, pytest.approx(5.5), W]]


@pytest.mark.parametrize(("mode", "free"), [("trinary", 255), ("scale", 255), ("raw", 0)])
def test_transparency_is_unknown(ros, mode, free):
    pixels = [[(free, 255), (free, 254), (70, 0), (70, 255)]]
    assert ros(pixels, f"mode: {mode}") == [[1, W, W, W]]
    assert ros(pixels, f"mode: {mode}", unknown="free") == [[1, 1, 1, W]]


def test_a_colour_counts_by_its_luma(ros):
    assert ros([[(255, 255, 0), (255, 0, 255)]]) == [[1, W]]


def test_exif_rotation_is_ignored(ros):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert ros([[255, 0, 0]], exif=exif) == [[1, W, W]]


def test_truth_values(ros):
    for words, costs in (("1 true Yes ON y", [W, 1]), ("0 False no off N", [1, W])):
        for word in words.split():
            assert ros([[255, 0]], f"negate: {word}") == [costs]


def test_a_repeated_key_is_a_question(ros):
    with pytest.raises(wayout.InputError, match="line 6: negate is given twice"):
        ros([[0]], "negate: 0\nnegate: 1")
