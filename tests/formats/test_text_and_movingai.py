import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import maze

import wayout

TEXT = "#####\n#S2E#\n# .9#\n#####\n"
MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
W = np.inf

SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-32 unmarked": lambda text: text.encode("utf-32-le"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: f"\n \n{text}\n     \n".encode(),
    "trailing blanks": lambda text: text.replace("\n", "  \n").encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
}


def test_text_maze(tmp_path):
    (tmp_path / "maze.txt").write_text(TEXT)
    grid = wayout.TextFileMazeBuilder().build(tmp_path / "maze.txt")
    assert grid.costs[1:3].tolist() == [[W, 1, 2, 1, W], [W, 1, 1, 9, W]]
    assert (grid.shape, grid.start, grid.goals, grid.moves) == ((4, 5), (1, 1), ((1, 3),), 4)


def test_moving_ai_map():
    grid = maze(MAP)
    assert grid.costs.tolist() == [[1, 1, 1, W], [W, W, W, 1]]
    assert (grid.start, grid.goals, grid.moves, maze(MAP, moves=4).moves) == (None, (), 8, 4)


@pytest.mark.parametrize("text", [TEXT, MAP, "S.#\n..E\n"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_however_it_was_saved(text, saving):
    clean, other = maze(text), wayout.load(io.BytesIO(SAVINGS[saving](text)))
    assert np.array_equal(other.costs, clean.costs) and other.start == clean.start


@pytest.mark.parametrize(
    ("text", "shape", "cost"),
    [
        ("  #E/S   ", (2, 4), 4),
        ("S /# /E ", (3, 2), 4),
        ("S#E/   /", (2, 3), 4),
        ("S2 /22E", (2, 3), 4),
        ("#####/#S2E#/#### ", (3, 5), 3),
        ("S#E/.#./   /...", (4, 3), 6),
        ("S#E/2#2/   /", (3, 3), 8),
        ("S#E /1#1 /", (2, 3), None),
        ("S# E//", (1, 4), None),
        ("S#E//###", (3, 3), 4),
        ("##S## /#### #/##E## ", (3, 6), None),
        ("#### /S##E /#### ", (3, 4), None),
    ],
)
def test_which_spaces_are_cells(text, shape, cost):
    grid = maze(text)
    assert (grid.shape, wayout.solve(grid).cost) == (shape, cost)


def test_options_override_the_file():
    grid = maze("S.S/E#E", start=(0, 1), goals=[(0, 0)], zero="free")
    assert (grid.start, grid.goals, grid[1, 1]) == ((0, 1), ((0, 0),), W)
    with pytest.raises(wayout.InputError, match="no option 'diagonal'"):
        maze("S.E", diagonal=True)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (bytes(range(256)), "binary"),
        (b"\0" * 64, "binary"),
        (b"\xff\xfeS\0.", "cut off"),
        (b"\nS..\n.E.\n..S", r'line 4: a second start "S" \(the first is on line 2\)'),
        (b"S..\n.?E", r"line 2: unknown character '\?' in column 2"),
        ("S.\u00e9E".encode(), "unknown character '\u00e9'"),
        (b"S...\n..\n...E", "line 2: this row has 2 cells"),
        (b" S.#.E\n ..#..\n ..", "line 3: this row has 3 cells"),
        (b"#######\n#S # E#\n#  #  #\n##", "line 4: this row has 2 cells"),
        (b"#####\n#S#E#\n\n#####", "line 3: this row has 0 cells"),
        (b"SSE", "the first is in column 1"),
        (MAP[:-3].encode(), "line 6: this row has 2 cells"),
        (MAP[:-5].encode(), "has 1 rows, but the header says height 2"),
        (MAP.replace("2", "1000000000").encode(), "height 1000000000"),
        (MAP.replace("width 4", "width x").encode(), 'line 3: expected "width N"'),
        (MAP.replace("G", "#").encode(), "line 5: unknown character '#'"),
        (b"type octile\n", 'no "map" line'),
    ],
)
def test_bad_files(tmp_path, contents, words):
    (tmp_path / "bad.txt").write_bytes(contents)
    with pytest.raises(wayout.InputError, match=rf"bad\.txt.*{words}"):
        wayout.load(tmp_path / "bad.txt")


def test_what_is_not_a_file(tmp_path):
    for path, words in [
        (tmp_path / "gone", "no such file"),
        (tmp_path, "folder"),
        (0, "path"),
        (TEXT, "StringIO"),
    ]:
        with pytest.raises(wayout.InputError, match=words):
            wayout.load(path)


def test_an_open_file_that_cannot_be_read(tmp_path):
    (tmp_path / "wide.txt").write_text(TEXT, "utf-16")
    with (
        (tmp_path / "wide.txt").open(encoding="utf-8") as file,
        pytest.raises(wayout.InputError, match="its path"),
    ):
        wayout.load(file)


def test_missing_ends():
    with pytest.raises(wayout.InputError, match="no start"):
        wayout.solve(maze("..E"))
    with pytest.raises(wayout.InputError, match="no goal"):
        wayout.solve(maze("S.."))


def test_a_small_file_cannot_claim_a_vast_grid():
    with pytest.raises(wayout.LimitError, match="max_cells"):
        maze("#" * 10**5 + "\n#" * 10**5)


@settings(max_examples=300)
@given(st.sampled_from([TEXT, MAP]), st.integers(0, 50), st.integers(0, 6), st.binary(max_size=3))
def test_a_mutated_file_is_a_grid_or_an_error(text, at, cut, patch):
    try:
        grid = wayout.load(io.BytesIO(text.encode()[:at] + patch + text.encode()[at + cut :]))
    except wayout.WayoutError as error:
        assert str(error).startswith("the input")
    else:
        assert grid.costs.size > 0
