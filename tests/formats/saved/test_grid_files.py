"""A `.wayout` file holds a grid whole."""

import io
import itertools
import math
import time
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ESRI, ROS, THIN, image_bytes, tmx
from support import maze, oracles
from wayout_files import as_file, facts_of, members_of, packed, saved

import wayout
from wayout.grid import access


@given(oracle=oracles(), seed=st.integers(0, 2**32))
def test_any_grid_loads_back_identical(tmp_path, oracle, seed):
    rng = np.random.default_rng(seed)
    options = oracle.options | {"cell_size": [1, 0.1, (2, 1 / 3)][rng.integers(3)]}
    cells = [oracle.cells[i] for i in rng.integers(len(oracle.cells), size=8)]
    grid = wayout.Grid(oracle.costs, zero=rng.choice(["wall", "free"]), **options)
    cells = [cell for cell in cells if grid[cell] < math.inf]
    grid.start, grid.goals = (cells or [None])[0], cells[: rng.integers(4)]
    for a, b in list(itertools.pairwise(cells))[: rng.integers(5)]:
        if a != b:
            grid.link(a, b, rng.choice([0, 0.1, 7]), both_ways=rng.random() < 0.5)
    for cell in cells[: rng.integers(3)]:  # These are ends, and ends of links.
        grid[cell] = math.inf
    back = wayout.load(path := saved(grid, tmp_path))
    assert facts_of(back) == facts_of(grid)
    assert all(list(back.successors(cell)) == list(grid.successors(cell)) for cell in oracle.cells)
    assert saved(back, tmp_path, "again.wayout").read_bytes() == path.read_bytes()


@pytest.fixture
def maps(tmp_path):
    (tmp_path / "map.png").write_bytes(image_bytes([[0, 255, 255, 255], [255, 255, 255, 255]]))
    (tmp_path / "map.yaml").write_text(ROS)
    (tmp_path / "land.asc").write_text(ESRI)
    (tmp_path / "land.prj").write_text('PROJCS["Réseau"]', "utf-8")
    (tmp_path / "level.tmx").write_text(tmx())
    (tmp_path / "thin.txt").write_text(THIN)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "kept"),
    [("map.yaml", "picture"), ("land.asc", "frame"), ("level.tmx", "pixel_frame")],
)
def test_a_map_keeps_its_place_in_the_world(maps, name, kept):
    grid = wayout.load(maps / name)
    for each in (grid, grid.inflate(1)):
        back = wayout.load(saved(each, maps))
        assert facts_of(back) == facts_of(each) and getattr(access.info_of(back), kept) is not None
        assert back.to_world((1, 2)).tolist() == grid.to_world((1, 2)).tolist()
        assert back._repr_png_() == each._repr_png_()


def test_thin_walls_are_kept(maps):
    grid = wayout.load(maps / "thin.txt", moves=8)
    back = wayout.load(saved(grid, maps))
    assert facts_of(back) == facts_of(grid) and back.reading == "wayout, 2x3: 8 moves, thin walls"
    assert wayout.solve(back).path == wayout.solve(grid).path
    with pytest.raises(wayout.InputError, match=r"thin walls.*save it as \.wayout"):
        wayout.save(grid, maps / "thin.png")


def test_the_bytes_depend_only_on_the_map(tmp_path, monkeypatch):
    first = saved(wayout.Grid([[1, 2], [0, 4]]), tmp_path).read_bytes()
    grid = wayout.Grid(np.asfortranarray([[0.1, 2], [3, 4]]))
    grid[:, 0] = [1, 0]
    monkeypatch.setattr(time, "time", lambda: 2e9)
    wayout.save(grid, tmp_path / "other.bin", format="wayout")
    assert (tmp_path / "other.bin").read_bytes() == first
    assert wayout.load(tmp_path / "other.bin").costs.tolist() == grid.costs.tolist()


def test_options_override_the_file(maps):
    path = saved(wayout.load(maps / "land.asc", moves=8, start=(0, 0), goals=[(0, 2)]), maps)
    options = {"moves": 4, "corners": "cut", "edge_cost": "mean", "zero": "free"}
    options |= {"cell_size": (2, 3), "start": (1, 1), "goals": ((1, 2),)}
    for name, value in options.items():
        assert getattr(wayout.load(path), name) != value
        assert getattr(wayout.load(path, **{name: value}), name) == value
    assert wayout.load(path, cell_size="map", moves=None).cell_size == (10, 10)
    free = saved(wayout.Grid([[0, 1]], zero="free"), maps)
    assert wayout.load(free, zero="wall").costs.tolist() == [[math.inf, 1]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"wall": "#"}, "no option 'wall'"),
        ({"encoding": "cp1252"}, "no option 'encoding'"),
        ({"skip": 1}, "no option 'skip'"),
        ({"moves": 5}, "4 or 8"),
        ({"start": (0, 1)}, "in a wall"),
        ({"cell_size": "map"}, "how large its cells are"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, options, words):
    with pytest.raises(wayout.InputError, match=f"x.wayout: .*{words}"):
        wayout.load(saved(maze("S#E/..."), tmp_path), **options)


def test_max_cells(tmp_path):
    with pytest.raises(wayout.LimitError, match="2x3 is past the limit of 5 cells"):
        wayout.load(saved(maze("S#E/..."), tmp_path), max_cells=5)


def test_a_file_that_another_program_packed_again(tmp_path):
    grid = maze("S#E/.3.")
    members = dict(reversed(members_of(saved(grid, tmp_path)).items())) | {".DS_Store": b"\0"}
    nameless = io.BytesIO(packed(members, zipfile.ZIP_DEFLATED).read())
    assert facts_of(wayout.load(nameless)) == facts_of(grid)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    old = saved(maze("S.E"), tmp_path).read_bytes()

    def fail(*args, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", fail)
    with pytest.raises(wayout.InputError, match=r"^cannot write .*x.wayout: No space"):
        saved(maze("S..E"), tmp_path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_commands_take_the_file_as_it_is(cli, tmp_path):
    grid = maze("S#./.../..E", moves=8, corners="cut", edge_cost="mean", cell_size=2)
    path = saved(grid, tmp_path)
    assert f'"cost": {wayout.solve(grid).cost}' in cli("solve", path, "--json")[1]
    assert '"cost": 8' in cli("solve", path, "--json", "--moves", 4)[1]
    assert f'"goal_cost": {wayout.solve(grid).cost}' in cli("distances", path, "--json")[1]
    assert f"{wayout.solve(grid).cost}" in cli("batch", path, "-", stdin="0,0,2,2")[1]
    assert cli("generate", "prim", "--seed", 1, "--size", 9, "-o", path)[0] == 0
    assert facts_of(wayout.load(as_file(path.read_bytes()))) == facts_of(
        wayout.generate("prim", 9, seed=1)
    )
