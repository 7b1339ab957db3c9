import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import maze

import wayout


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*load it with moves=4")
@pytest.mark.filterwarnings("ignore:.*none below")
@pytest.mark.parametrize("suffix", [".txt", ".MAP", ".png"])
@settings(max_examples=300)
@given(seed=st.integers(0, 2**32))
def test_what_is_saved_loads_back_identical(tmp_path, suffix, seed):
    rng = np.random.default_rng(seed)
    dearest = 1 if suffix == ".MAP" else rng.choice([1, 3, 9])
    costs = rng.integers(1, dearest + 1, rng.integers(1, 9, 2))
    costs *= rng.random(costs.shape) > rng.choice([0, 0.3, 0.8, 1])
    costs = np.pad(costs, rng.integers(2))
    ends = list(
        map(tuple, rng.permutation(np.argwhere(costs == 1))[: rng.choice([0, 2, 4])].tolist())
    )
    grid = (
        wayout.Grid(costs, start=ends[0], goals=sorted(ends[1:]))
        if len(ends) > 1
        else wayout.Grid(costs)
    )
    wayout.save(grid, tmp_path / f"maze{suffix}")
    back = wayout.load(tmp_path / f"maze{suffix}")
    assert np.array_equal(back.costs, grid.costs) and (back.start, back.goals) == (
        grid.start,
        grid.goals,
    )


@pytest.mark.parametrize(
    ("grid", "name", "words"),
    [
        (maze("S2E"), "a.map", r"cell \(0, 1\) costs 2"),
        (maze("S.."), "a.map", "both or none"),
        (wayout.Grid([[1, 10]]), "a.txt", "1 to 9"),
        (wayout.Grid([[1, 1.5]]), "a.png", "1 to 9"),
        (wayout.Grid([[1, 0]], zero="free"), "a.txt", "costs 0"),
        (wayout.Grid([[2, 1]], start=(0, 0)), "a.png", "cost 1"),
        (wayout.Grid([[1]], start=(0, 0), goals=[(0, 0)]), "a.txt", "both"),
        (maze("S.E"), "a.jpg", "names no format"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, grid, name, words):
    (tmp_path / name).write_text("old")
    with pytest.raises(wayout.InputError, match=words):
        wayout.save(grid, tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_it_says_which_options_the_grid_will_need(tmp_path):
    with pytest.warns(UserWarning, match="load it with moves=8, corners='cut'"):
        wayout.save(maze("S.E", moves=8, corners="cut"), tmp_path / "a.txt")


def test_where_it_writes(tmp_path):
    (tmp_path / "real.txt").touch(0o600)
    (tmp_path / "link.txt").symlink_to("real.txt")
    wayout.save(maze("S.E"), tmp_path / "link.txt")
    assert (tmp_path / "real.txt").read_text() == "S.E\n" and (
        tmp_path / "real.txt"
    ).stat().st_mode & 0o777 == 0o600
    with pytest.raises(wayout.InputError, match="folder does not exist"):
        wayout.save(maze("S.E"), tmp_path / "gone/a.txt")


def test_a_cut_off_png(tmp_path):
    wayout.save(wayout.generate("prim", 51), tmp_path / "a.png")
    (tmp_path / "a.png").write_bytes((tmp_path / "a.png").read_bytes()[:-150])
    with pytest.raises(wayout.InputError, match="cut off"):
        wayout.load(tmp_path / "a.png")


@pytest.mark.parametrize(
    "costs", [[[2, 1, 9]], [[3, 3], [0, 3]], [[4, 0, 1], [1, 1, 1], [1, 0, 7]]]
)
def test_text_keeps_the_cost_under_an_end(tmp_path, costs):
    grid = wayout.Grid(costs, start=(0, 0), goals=[(len(costs) - 1, len(costs[0]) - 1)])
    wayout.save(grid, tmp_path / "a.txt")
    again = wayout.load(tmp_path / "a.txt")
    assert (again.costs.tolist(), again.start, again.goals) == (
        grid.costs.tolist(),
        grid.start,
        grid.goals,
    )
