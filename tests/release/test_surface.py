"""What was released stays: names, signatures, flags and saved files."""

import inspect
from pathlib import Path

import numpy as np
import pytest
import surface
from support import ROOT

import wayout

HERE = Path(__file__).parent


def test_nothing_is_removed_or_changed():
    recorded, current = set((HERE / "surface.txt").read_text().splitlines()), set(surface.lines())
    assert sorted(recorded - current) == [], (
        "programs that were written against a release would break"
    )
    assert sorted(current - recorded) == [], "if these are to stay for good, run make surface"


@pytest.mark.parametrize(("name", "thing"), list(surface.exports()))
def test_each_name_has_an_example_and_is_in_the_reference(name, thing):
    assert ">>>" in thing.__doc__
    assert f"`{name.rpartition('.')[2]}" in (ROOT / "docs/reference.md").read_text("utf-8")
    for member, value in surface.members(thing) if inspect.isclass(thing) else ():
        if (inspect.isroutine(value) or isinstance(value, property)) and member[0] != "_":
            assert inspect.getdoc(value), member


@pytest.mark.parametrize(
    ("name", "cost"), [("maze.txt", 9), ("maze.png", 7), ("maze.map", 3 + 2**0.5)]
)
def test_a_saved_maze_opens_whole(name, cost):
    grid = wayout.load(HERE / "saved" / name)
    assert (grid.start, grid.goals, wayout.solve(grid).cost) == (
        (0, 0),
        ((0, 3),),
        pytest.approx(cost),
    )
    assert np.argwhere(np.isinf(grid.costs)).tolist() == [[0, 1]]


def test_a_saved_policy_opens_whole():
    assert wayout.rules.Policy.load(HERE / "saved/policy.toml").count() == 3_243_637_260
