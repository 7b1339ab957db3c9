"""Real-world maze files, solved through the command line and checked against known answers."""

import json
import re

import numpy as np
import pytest

import wayout

# The options that a user would add when a file is reported as ambiguous.
ANSWERS = {"dante": ["--wall", "X"], "minus1": ["--wall", "-1"], "01_": ["--wall", "1"]}


def test_every_file(data, cli):
    entries = json.loads((data / "mazes/answers.json").read_text())
    assert len(entries) == 34
    wrong = []
    for entry in entries:
        words = ["solve", data / "mazes" / entry["file"], "--json"]
        if not entry["ends_in_file"]:
            words += ["--start", "{},{}".format(*entry["start"])]
            words += [
                word
                for goal in entry.get("goals", [entry["goal"]])
                for word in ("--goal", "{},{}".format(*goal))
            ]
        status, out, err = cli(*words)
        if status == 2 and entry["may_ask"] and "--wall" in err:
            status, out, err = cli(
                *words, *next(ANSWERS[key] for key in ANSWERS if key in entry["file"])
            )
        cost = json.loads(out)["cost"] if out else "no answer"
        is_right = cost == (entry["cost"] and pytest.approx(entry["cost"], rel=entry["tolerance"]))
        if not (is_right and re.search(rf"read .* as \w+, {entry['rows']}x{entry['cols']}\b", err)):
            wrong.append((entry["file"], cost, entry["cost"], err))
        elif cost and not entry["tolerance"] and json.loads(out)["path"][0] != entry["start"]:
            wrong.append((entry["file"], "start"))
    assert wrong == []


@pytest.mark.filterwarnings("ignore:.*grey 205")
def test_ros_maps_lie_where_they_should(data):
    for entry in json.loads((data / "mazes/answers.json").read_text()):
        if "start_xy" in entry:
            path = data / "mazes" / entry["file"]
            grid = wayout.load(path)
            assert np.isfinite(grid.costs).sum() == entry["free"]
            assert np.isinf(wayout.load(path, unknown="free").costs).sum() == entry["occupied"]
            world = grid.to_world([entry["start"], entry["goal"]])
            np.testing.assert_allclose(world, [entry["start_xy"], entry["goal_xy"]], atol=1e-4)
            assert list(grid.to_cell(entry["goal_xy"])) == entry["goal"]
