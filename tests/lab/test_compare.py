"""`wayout.compare`, with strategies that are right and strategies that misbehave."""

import csv
import json
import queue
import sys
import threading

import numpy as np
import pytest
from support import maze

import wayout
from wayout.lab.experiment.tables import terminal_table

AROUND = [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]


def strategy(search, name="Mine"):
    return type(name, (wayout.PathFindingStrategy,), {"search": lambda _, query: search(query)})()


def right(query):
    return query.result("mine", "found", AROUND, np.float32(4), np.int64(5))


def spin(query):
    while True:
        try:
            sum(range(9999))
        except Exception:
            continue


def patient(query):
    while query.budget.allowance(0, 1):
        pass
    return query.result("mine", "gave_up", expanded=7)


def vandal(query):
    query.space.goals = [(0, 0)]
    return query.result("mine", "found", [(0, 0)], 0)


def compare(*algorithms, **options):
    options = {"repeats": 2, "timeout": 0.3} | options
    return wayout.compare(maze("S#E/..."), algorithms=algorithms, **options)


def test_a_strategy_is_timed_beside_the_textbook_versions():
    comparison = compare("astar", "auto", strategy(right))
    rows = json.loads(json.dumps(comparison.rows))
    assert [row["algorithm"] for row in rows] == ["astar", "auto", "Mine", "astar-python"]
    assert [row["plain_python"] for row in rows] == [False, False, True, True]
    assert all(row["cost"] == 4 and row["ms"] > 0 and not row["problem"] for row in rows)
    assert "A* in Python" in str(comparison) and "Mine runs as plain Python" in str(comparison)
    assert len(compare(strategy(right), repeats=1).rows) == 5
    assert "Python" not in str(compare("astar"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("search", "status", "words"),
    [
        (
            lambda query: 1 / 0,
            "error",
            "ZeroDivisionError: division by zero (test_compare.py, line",
        ),
        (lambda query: sys.exit(), "error", "SystemExit"),
        (lambda query: AROUND, "error", "not a Result"),
        (lambda query: query.result("", "found", [(0, 0), (0, 1), (0, 2)], 1), "wrong", "a wall"),
        (lambda query: query.result("", "found", [(0, 0), (-5, 9), (0, 2)], 1), "wrong", "leaves"),
        (lambda query: query.result("", "no_path"), "wrong", "there is one"),
        (lambda query: query.result("", "gave_up"), "gave_up", "it gave up"),
        (vandal, "wrong", "not at the goal"),
        (spin, "gave_up", "had not ended after 0.3 s"),
        (patient, "gave_up", "had not ended after 0.3 s"),
    ],
)
def test_a_bad_strategy_loses_only_its_own_row(search, status, words, tmp_path):
    comparison = compare(strategy(search), "bfs")
    mine, *others = comparison.rows
    assert (mine["status"], mine["ms"], mine["cost"]) == (status, None, None)
    assert words in mine["problem"] and words in str(comparison)
    assert [row["cost"] for row in others] == [4, 4]
    if status == "wrong":
        comparison.save(tmp_path)
        assert words in (tmp_path / "report.md").read_text()
    for thread in threading.enumerate():
        if thread.name == "wayout-watched":
            thread.join(5)
            assert not thread.is_alive()


def test_a_blocked_strategy_does_not_hold_the_maze():
    frontier, grid = queue.Queue(), maze("S.E")
    blocked = strategy(lambda query: frontier.get())
    assert wayout.compare(grid, algorithms=[blocked, "bfs"], timeout=0.2).rows[0]["problem"]
    grid[0, 1] = 2
    frontier.put(None)


def test_state_that_is_kept_between_searches_is_caught():
    answers = iter([right])
    stale = strategy(lambda query: next(answers, lambda q: q.result("", "no_path"))(query))
    assert "on a later run it says that there is no path" in compare(stale).rows[0]["problem"]


def test_users_text_stays_text(tmp_path):
    name = "=<b>$\\x$|[a](b)"

    def fail(query):
        raise ValueError(f"{name}\x1b\n")

    algorithms = ["bfs", strategy(fail, name), strategy(right, f"_{name}")]
    comparison = wayout.compare({name: maze("S#E/...")}, algorithms=algorithms, repeats=1)
    page = comparison._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;" in page and "data:image/png" in page
    assert name in str(comparison) and "\x1b" not in str(comparison)
    comparison.save(tmp_path)
    report = (tmp_path / "report.md").read_text()
    assert "<b>" not in report and "[a]" not in report and "$\\x$" not in report
    rows = list(csv.reader((tmp_path / "results.csv").read_text().splitlines()))
    assert rows[2][:2] == [f"'{name}"] * 2 and rows[0][-3:] == ["status", "problem", "plain_python"]


@pytest.mark.slow
def test_the_saved_mazes_load_back_the_same(tmp_path):
    ends = {"start": (0, 0), "goals": [(1, 2)]}
    mazes = {
        "plain": maze("S3E/..."),
        "hexagons": wayout.Grid(np.ones((2, 3)), hex="odd-r", **ends),
        "floats": wayout.Grid(np.full((2, 3), 0.5), **ends),
    }
    comparison = wayout.compare(mazes, algorithms="astar", repeats=1)
    mazes["plain"][0, 1] = 9
    for _ in range(2):
        comparison.save(tmp_path)
    whole = ["maze1_plain.txt", "maze2_hexagons.wayout", "maze3_floats.wayout"]
    names = {file.name for file in tmp_path.glob("maze*") if file.suffix != ".png"}
    assert names == {*whole, "maze2_hexagons.txt"}
    again = wayout.compare([tmp_path / name for name in whole], algorithms="astar", repeats=1)
    assert [row["cost"] for row in again.rows] == [row["cost"] for row in comparison.rows]
    assert again.rows[0]["maze"] == whole[0] and wayout.load(tmp_path / whole[0])[0, 1] == 3


def test_a_maze_of_ones_own_is_not_overwritten(tmp_path):
    (tmp_path / "maze1_a.txt").write_text("S..E")
    with pytest.raises(wayout.InputError, match=r"maze1_a\.txt was not written by wayout"):
        wayout.compare({"a": maze("S.E")}, repeats=1).save(tmp_path)


def test_a_narrow_terminal_gets_the_names_above_the_rows():
    trials = compare("bfs", repeats=1)._trials
    assert [len(terminal_table(trials, True, width).columns) for width in (100, 50)] == [8, 7]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mazes": []}, "mazes is empty"),
        ({"mazes": [[1, 1]]}, "a Grid or a file"),
        ({"mazes": wayout.Grid([[1]])}, "maze 1 needs a start"),
        ({"algorithms": []}, "algorithms is empty"),
        ({"algorithms": [wayout.BFSStrategy]}, "pass an instance"),
        ({"algorithms": ["jps"]}, "simple 10x10: jps does not fit"),
        ({"repeats": 0}, "1 or more"),
        ({"timeout": None}, "more than 0"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.compare(**options)


@pytest.mark.slow
def test_the_command_keeps_a_strategys_prints_out_of_its_json(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.py").write_text(
        "import wayout\nprint('loaded')\nclass Loud(wayout.BFSStrategy):\n"
        "    def search(self, query):\n        print('hello')\n        return super().search(query)"
    )
    names = f"bidirectional,greedy,idastar,astar:2,beam:9,{tmp_path}/mine.py:Loud"
    status, out, err = cli("compare", "-", "--algorithms", names, "--json", stdin="S.E")
    assert status == 0 and [row["cost"] for row in json.loads(out)] == [2] * 10
    assert err.count("loaded") == err.count("hello") == 1
