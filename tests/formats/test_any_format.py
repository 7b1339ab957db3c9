import io
import random

import numpy as np
import pytest
from samples import ESRI, PYAMAZE, ROS, THIN, image_bytes, npy, sketch, tile_data, tmj, tmx

import wayout
from wayout.formats import loader

ROUNDS = 400
PIXELS = np.isfinite(wayout.generate("prim", 9, seed=1).costs) * 255
TEXTS = {
    "characters": "Title here\n5 3\n1 1\n3 1\n#####\n#   #\n#####\n",
    "numbers": "1,1,1,1,1\n1,2,0,3,1\n1,1,1,1,1\n",
    "spaced": "1 2,5 3\n4 5 6\n7 8 9\n",
    "list": "m = [[1, 1, 1],\n [1, 'S', 1],\n [1, 1, 1]]\n",
    "thin": THIN,
    "underscores": " _ _ _\n _  |  \n|_ _ _|\n",
    "pyamaze": PYAMAZE,
    "num": "0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 1 1 0 1\n",
    "ros": ROS,
    "esri": ESRI,
    "tmx": tmx(),
    "tmj": tmj(data=tile_data("zlib"), encoding="base64", compression="zlib"),
}
FILES = {name: text.encode() for name, text in TEXTS.items()} | {"npy": npy(PIXELS)}
FILES |= {format: image_bytes(PIXELS, format) for format in ("PNG", "GIF", "BMP", "JPEG", "PPM")}


@pytest.fixture
def load(tmp_path):
    (tmp_path / "map.png").write_bytes(FILES["PNG"])

    def load(contents):
        file = io.BytesIO(contents)
        file.name = str(tmp_path / "maze.dat")
        return wayout.load(file)

    return load


@pytest.mark.parametrize("name", TEXTS)
def test_however_it_was_saved(load, name):
    text, clean = TEXTS[name], load(FILES[name])
    for contents in (
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        f"\n\n{text}\n\n".encode(),
        text.rstrip().encode(),
    ):
        other = load(contents)
        assert (sketch(other), other.reading) == (sketch(clean), clean.reading)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FILES)
def test_a_mutated_file_is_a_grid_or_an_error(load, name):
    rng, whole = random.Random(name), FILES[name]
    for _ in range(ROUNDS):
        contents = whole
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(contents) + 1), rng.randrange(len(whole))
            patch = rng.choice(
                [
                    b"",
                    rng.randbytes(1),
                    whole[other : other + 5],
                    bytes(rng.choices(b" \n\t,;-09[]\"'|+", k=2)),
                ]
            )
            contents = (
                contents[:at] + patch + contents[at + rng.choice([0, len(patch), 3, 9, 999]) :]
            )
        try:
            assert load(contents).costs.size > 0
        except wayout.WayoutError as error:
            assert ".dat" in str(error) or "map.png" in str(error), contents


def test_a_builder_of_ones_own(tmp_path, monkeypatch):
    class Square(wayout.MazeBuilder):
        name, suffixes = "square", (".sq",)

        def read(self, source, options):
            return wayout.Blueprint(np.ones((int(source.text),) * 2), start=(0, 0))

    monkeypatch.setattr(loader, "BUILDERS", list(loader.BUILDERS))
    wayout.register_builder(Square())
    (tmp_path / "a.SQ").write_text("2")
    (tmp_path / "b.sq").write_text(ESRI)
    assert (
        sketch(wayout.load(tmp_path / "a.SQ"))
        == sketch(wayout.load(io.StringIO("2"), format="square"))
        == "S./.."
    )
    assert wayout.load(tmp_path / "b.sq").reading.startswith("esri")
    with pytest.raises(wayout.InputError, match="choose from square"):
        wayout.load(tmp_path / "a.SQ", format="round")
