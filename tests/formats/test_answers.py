"""Real-world maze files, solved through the command line and checked against known answers."""

import json
import math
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


# For each of the small cases that may ask, what a user would answer.
REPLIES = {
    "blurred_wall.png": ["--threshold", "200"],
    "grid_lines.png": ["--grid-lines", "free"],
    "yellow_start.png": ["--start-symbol", "yellow", "--goal-symbol", "green"],
    "walls_and_collision.tmx": ["--layer", "collision"],
    "one_layer.tmx": ["--wall", "2"],
    "count_header.txt": ["--skip", "1"],
    "legend_header.txt": ["--skip", "1", "--start-symbol", "1", "--goal-symbol", "2"],
    "white_on_black.png": ["--wall", "light"],
    "text/thousands.csv": {"decimal": "point"},
    "text/pandas.csv": {"skip": 1},
}


def test_every_kind_of_maze(data, cli):
    wrong = []
    for entry in json.loads((data / "cases/mazes/answers.json").read_text()):
        words = ["solve", data / "cases/mazes" / entry["file"], "--json"]
        if not entry["ends_in_file"]:
            words += [f"--{end}={entry[end][0]},{entry[end][1]}" for end in ("start", "goal")]
        status, out, err = cli(*words)
        reply = REPLIES.get(entry["file"])
        if status == 2 and entry["may_ask"] and reply and reply[0] in err:
            status, out, err = cli(*words, *reply)
        result = json.loads(out or "{}")
        if result.get("cost") != pytest.approx(entry["cost"], rel=entry["tolerance"]):
            wrong.append((entry["file"], result.get("cost"), err))
        elif math.dist(result["path"][0], entry["start"]) > entry["tolerance"] * entry["cost"]:
            wrong.append((entry["file"], "start"))
    assert wrong == []


def facts_of(grid, entry):
    """What the grid has for each key that an answer may give."""
    costs = np.where(np.isinf(grid.costs), None, grid.costs).tolist()
    facts = {
        "costs": costs,
        "start": grid.start and list(grid.start),
        "goals": list(map(list, grid.goals)),
        "open_cells": np.isfinite(grid.costs).sum(),
        "walls": [cell for cell in entry.get("walls", []) if costs[cell[0]][cell[1]] is None],
    }
    if "first_centre" in entry:
        facts["first_centre"] = grid.to_world((0, 0)).tolist()
    if route := entry.get("route"):
        cost = wayout.solve(grid, *map(tuple, route[:2])).cost
        facts["route"] = [*route[:2], pytest.approx(cost, rel=0.01)]
    return {key: fact for key, fact in facts.items() if key in entry}


def test_every_kind_of_load(data):
    wrong = []
    for entry in json.loads((data / "cases/loads/answers.json").read_text()):
        path, options = data / "cases/loads" / entry["file"], entry.get("options", {})
        try:
            grid = wayout.load(path, **options)
        except wayout.InputError as error:
            if not (entry.get("refused") or entry.get("may_ask")):
                wrong.append((entry["file"], str(error)))
            if entry["file"] not in REPLIES:
                continue
            grid = wayout.load(path, **options, **REPLIES[entry["file"]])
        facts = facts_of(grid, entry)
        if not facts or any(entry[key] != fact for key, fact in facts.items()):
            wrong.append((entry["file"], facts))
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
