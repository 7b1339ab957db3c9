"""A file that is damaged, or is from a later release, is refused and never misread."""

import contextlib
import io
import struct
import zipfile

import numpy as np
import pytest
from samples import THIN, npy
from support import maze
from wayout_files import as_file, facts_of, members_of, mutations, packed, saved

import wayout
from wayout.formats.saved import archive
from wayout.grid import access
from wayout.grid.map_info import MapInfo
from wayout.grid.world import Frame


@pytest.fixture
def path(tmp_path):
    """A grid with every field and array."""
    grid = maze(THIN, moves=8)
    grid[1, 0] = 2.5
    grid.link((0, 0), (1, 2), 3)
    frame = Frame(1.0, 0.0, 5.0, 0.0, -1.0, 9.0, "EPSG:32633")
    picture, walls = np.zeros((2, 3, 3), np.uint8), np.packbits(np.ones((4, 5), bool))
    access.set_info(grid, MapInfo("", (), frame, picture, "a radius of 1", walls, "", frame))
    return saved(grid, tmp_path)


def with_fields(path, **fields):
    members = members_of(path)
    return packed(members | {"wayout.json": members["wayout.json"] | fields})


def test_a_file_cut_off_anywhere(path):
    data = path.read_bytes()
    for length in range(len(data)):
        with pytest.raises(wayout.InputError, match=r"^x\.wayout: .*(cut off|empty|not a \.way)"):
            wayout.load(as_file(data[:length]))


@pytest.mark.slow
def test_a_changed_byte_is_refused_or_changes_nothing(path):
    data, facts, rng = path.read_bytes(), facts_of(wayout.load(path)), np.random.default_rng(0)
    for place in range(len(data)):
        changed = bytearray(data)
        changed[place] ^= 1 << rng.integers(8)
        with contextlib.suppress(wayout.InputError):
            assert facts_of(wayout.load(as_file(bytes(changed)))) == facts, place


def test_a_changed_array_is_refused_or_is_another_sound_grid(path):
    members, rng, refused = members_of(path), np.random.default_rng(0), set()
    arrays = [name for name in members if name.endswith(".npy")]
    for name in arrays:
        for array in mutations(members[name], rng, 20):
            try:
                grid = wayout.load(packed(members | {name: array}))
            except wayout.InputError:
                refused.add(name)
                continue
            for cell in np.argwhere(np.isfinite(grid.costs)):
                assert wayout.distances(grid, cell)[tuple(cell)] == 0
    assert refused == set(arrays) and len(arrays) == 7


@pytest.mark.parametrize(
    "value",
    [None, True, -1, 10**400, 0.5, float("nan"), "\x1b", [], [1e999, 1], [[0, 0]], {"a": 1}],
)
def test_a_field_of_any_other_value(path, value):
    for name in members_of(path)["wayout.json"].keys() - {"notes"}:
        with pytest.raises(wayout.InputError, match=r"^x\.wayout: "):
            wayout.load(with_fields(path, **{name: value}))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"version": 2, "kind": 5}, r"version 2 of the \.wayout format"),
        ({"kind": "mesh"}, "kind='mesh'"),
        ({"hex": "axial"}, "hex='axial'"),
        ({"wind": 2}, "the field 'wind'"),
        ({"moves": 32}, "moves=32"),
        ({"shape": [2, 3, 4, 5]}, "a grid of 4 dimensions"),
        ({"arrays": ["costs", "tides"]}, "the array 'tides'"),
        ({"frame": {"transform": [1, 0, 0, 0, 1, 0], "crs": "", "z": 1}}, "the field 'z'"),
    ],
)
def test_a_feature_of_a_later_release_is_refused(path, fields, words):
    with pytest.raises(wayout.InputError, match=f"{words}.*upgrade wayout"):
        wayout.load(with_fields(path, **fields))


def test_notes_of_a_later_release_are_passed_over(path):
    assert wayout.solve(wayout.load(with_fields(path, notes={"author": "A"})))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("costs.npy", np.full((2, 3), np.nan), "a cell costs nan"),
        ("costs.npy", np.full((2, 3), -1.0), "a cell costs -1"),
        ("costs.npy", np.zeros((2, 3), np.uint8), "a cell costs 0"),
        ("costs.npy", np.ones((2, 3), ">f8"), "holds >f8"),
        ("costs.npy", np.ones((2, 3), object), r"holds \|O"),
        ("costs.npy", np.ones((3, 2)).T, "C order"),
        ("costs.npy", npy(np.ones((2, 3)))[:-1], "not as long"),
        ("costs.npy", None, "costs.npy is missing"),
        ("thin_walls.npy", None, "thin_walls.npy is missing"),
        ("thin_walls.npy", np.eye(2, 3, dtype=np.uint8), "from one side to the other"),
        ("goals.npy", np.array([[2, 0]], np.int32), "outside the grid"),
        ("link_cells.npy", np.zeros((2, 2, 2), np.int32), "joins a cell to itself"),
        ("link_costs.npy", np.array([1, np.nan]), "not finite"),
        ("wayout.json", b"[" * 100_000, "not JSON"),
        ("wayout.json", b" " * (1 << 21), "over 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_inconsistent_member(path, name, value, words):
    members = {
        key: each for key, each in (members_of(path) | {name: value}).items() if each is not None
    }
    with pytest.raises(wayout.InputError, match=f"x.wayout: the file is damaged: .*{words}"):
        wayout.load(packed(members))


def test_sizes_are_checked_before_memory_is_taken(path, monkeypatch):
    with pytest.raises(wayout.InputError, match="'shape' cannot be"):
        wayout.load(with_fields(path, shape=[10**9, 10**9]))

    header = {"descr": "<i4", "fortran_order": False, "shape": (1 << 28, 2)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    members = members_of(path) | {"goals.npy": file.getvalue()}
    data = bytearray(packed(members, zipfile.ZIP_DEFLATED).read())
    with pytest.raises(wayout.InputError, match="not as long as its shape says"):
        wayout.load(as_file(data))
    struct.pack_into("<I", data, data.rindex(b"goals.npy") - 22, file.tell() + (1 << 31))
    with pytest.raises(wayout.InputError, match="claims more bytes than the file can hold"):
        wayout.load(as_file(data))

    members["goals.npy"] = np.zeros((3 << 20, 2), np.int32)
    with pytest.raises(wayout.LimitError, match="past the limit of 16,777,216"):
        wayout.load(packed(members, zipfile.ZIP_DEFLATED))

    monkeypatch.setattr(archive, "machine_memory", lambda: 1 << 20)
    members["goals.npy"] = np.zeros((1 << 18, 2), np.int32)
    with pytest.raises(wayout.LimitError, match="more memory than the machine has"):
        wayout.load(packed(members, zipfile.ZIP_DEFLATED))
