import csv
import json

import pytest
from PIL import Image

import wayout


def test_generate(cli, tmp_path):
    status, out, err = cli("generate", "prim", "--size", "10x14", "--seed", "3")
    assert (status, err) == (0, "") and [len(line) for line in out.splitlines()] == [14] * 10
    assert cli("solve", "-", stdin=out)[0] == 0
    for name in ("a.txt", "a.map", "a.png"):
        done = cli(
            "generate", "prim", "--size", "10x14", "--seed", "3", "--output", tmp_path / name
        )
        assert done[:2] == (0, "") and ("moves=4" in done[2]) == (name == "a.map")
        assert (
            wayout.load(tmp_path / name).costs == wayout.generate("prim", (10, 14), seed=3).costs
        ).all()


def test_the_standard_six_repeat_the_published_run(cli):
    status, out, _ = cli("compare", "--json", "--repeats", "2")
    rows = {(row["maze"].rsplit(" ", 1)[0], row["algorithm"]): row for row in json.loads(out)}

    def column(maze, field):
        return [rows[maze, algorithm][field] for algorithm in ("bfs", "dfs", "dijkstra", "astar")]

    assert status == 0 and len(rows) == 24 and all(0 < row["ms"] < 50 for row in rows.values())
    assert column("empty", "expanded") == [784, 433, 784, 55] and column("empty", "cells") == [
        55,
        379,
        55,
        55,
    ]
    assert column("no exit", "expanded") == [162] * 4 and column("no exit", "cost") == [None] * 4
    assert all(len(set(column(maze, "cells"))) == 1 for maze in ("simple", "dead ends", "tangled"))
    bfs, _, dijkstra, astar = column("weighted", "cost")
    assert dijkstra == astar < bfs


def test_your_own_files_and_their_names_as_text(cli, tmp_path):
    name = "=[red]<b>|$x_$.txt"
    (tmp_path / name).write_text("S9E\n...\n")
    (tmp_path / "shut.txt").write_text("S#E\n")
    folder = tmp_path / "new/out"
    status, out, _ = cli(
        "compare",
        tmp_path / name,
        tmp_path / "shut.txt",
        "--algorithms",
        "bfs,astar",
        "--repeats",
        "1",
        "--out",
        folder,
    )
    assert status == 0 and name in out and "+150%" in out and "DFS" not in out
    assert next(line for line in out.splitlines() if "shut" in line).split()[4:7] == ["-"] * 3

    rows = list(csv.DictReader((folder / "results.csv").read_text().splitlines()))
    assert [(row["maze"], row["cost"]) for row in rows[1:3]] == [
        (f"'{name}", "4"),
        ("shut.txt", ""),
    ]
    report = (folder / "report.md").read_text()
    assert "<b>" not in report and r"\[red\]&lt;b&gt;\|" in report and "BFS paid 10" in report
    pictures = sorted(folder.glob("*.png"))
    assert len(pictures) == 3
    for picture in pictures:
        with Image.open(picture) as image:
            assert image.width > 1000 and f"({picture.name})" in report


def test_solve_writes_a_picture_but_not_over_the_maze(cli, tmp_path):
    wayout.save(wayout.generate("prim", 9), tmp_path / "maze.png")
    status, out, _ = cli("solve", tmp_path / "maze.png", "--json", "--output", tmp_path / "way.svg")
    assert (
        status == 0
        and json.loads(out)["found"]
        and "<polyline" in (tmp_path / "way.svg").read_text()
    )
    status, _, err = cli("solve", tmp_path / "maze.png", "--output", tmp_path / "maze.png")
    assert status == 2 and "the input itself" in err


def test_animate_without_a_terminal(cli):
    status, out, err = cli("solve", "-", "--animate", stdin="S.E")
    assert status == 0 and out.startswith("S*E") and "needs a terminal" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["generate", "prim", "--size", "big"], "ROWSxCOLS"),
        (["generate", "terrain", "--output", "a.map"], "only the cost 1"),
        (["generate", "maze"], "backtracker"),
        (["compare", "--algorithms", "bfs,magic"], "'magic'"),
        (["compare", "--algorithms", "jps"], "simple 10x10: jps does not fit"),
        (["compare", "--timeout", "0"], "more than 0"),
        (["compare", "--repeats", "0"], "1 or more"),
        (["compare", "--moves", "8"], "name a file"),
        (["compare", "-"], "<stdin>: the maze has no goal"),
        (["compare", "--out", "README.md"], "cannot write"),
        (["solve", "-", "--output", "a.tiff"], ".png"),
        (["play"], "needs a terminal"),
    ],
)
def test_bad_input(cli, words, cause):
    status, out, err = cli(*words, stdin="S..")
    assert (status, out) == (2, "") and cause in err


def test_a_report_of_ones_own_is_not_overwritten(cli, tmp_path):
    (tmp_path / "report.md").write_text("my essay")
    status, _, err = cli("compare", "--out", tmp_path)
    assert status == 2 and "report.md" in err and (tmp_path / "report.md").read_text() == "my essay"
