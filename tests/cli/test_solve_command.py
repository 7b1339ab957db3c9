import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, python

LONG_CORRIDOR = "S" + "." * 1_000_000 + "E"  # Too long to be left to the interpreter.
EXAMPLE = ROOT / "examples/mazes/swamp.txt"


def test_for_people(cli):
    status, out, err = cli("solve", "-", stdin="S2.\n#.E\n")
    assert status == 0 and out.startswith("S*") and err.count("\n") == 1 and "walls '#'" in err
    assert all(word in out for word in ("cost      4", "steps     3", "expanded", "time"))


def test_json(cli):
    status, out, err = cli("solve", "-", "--json", "--algorithm", "BFS", stdin="S2E")
    fields = json.loads(out)
    assert status == 0 and "read <stdin> as text" in err and fields.pop("seconds") >= 0
    assert fields == {
        "status": "found",
        "found": True,
        "cost": 3,
        "steps": 2,
        "expanded": 3,
        "peak_frontier": 1,
        "algorithm": "bfs",
        "limit": None,
        "path": [[0, 0], [0, 1], [0, 2]],
        "moves": ["right", "right"],
    }


@pytest.mark.parametrize(
    ("text", "words", "status", "path"),
    [
        ("S#E", [], 1, []),
        ("S.#E", ["--partial", "--goal", "0,2"], 1, [[0, 0], [0, 1]]),
        ("S..E", ["--max-expanded", "1"], 3, []),
        ("S..E", ["--timeout", "0"], 3, []),
        ("S#\n#E", ["--moves", "8", "--corners", "squeeze"], 0, [[0, 0], [1, 1]]),
        ("S.S.E", ["--start", "(0, 1)", "--goal", "0,4", "--goal", "0,0"], 0, [[0, 1], [0, 0]]),
    ],
)
def test_options_and_exit_statuses(cli, text, words, status, path):
    got, out, _ = cli("solve", "-", "--json", *words, stdin=text)
    assert (got, json.loads(out)["path"]) == (status, path)


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("S#E", ["--start", "0,1"], "in a wall"),
        ("S.E", ["--start", "-1,0"], "never negative"),
        ("S.E", ["--goal", "5,5"], "outside"),
        ("S.E", ["--goal", "five"], "ROW,COL"),
        ("S.E", ["--algorithm", "best"], "dijkstra"),
        ("S.E", ["--timeout", "-1"], "timeout"),
        ("..E", [], "no start"),
        ("S.S", [], "second start"),
        ("", [], "empty"),
    ],
)
def test_bad_input(cli, text, words, cause):
    status, out, err = cli("solve", "-", *words, stdin=text)
    assert (status, out) == (2, "") and cause in err


def test_a_maze_too_large_to_draw(cli):
    text = "S" + "." * 500 + "E"
    status, out, err = cli("solve", "-", stdin=text)
    assert status == 0 and out.startswith("Path found") and "--draw" in err
    assert cli("solve", "-", "--draw", stdin=text)[1].startswith("S***")


def test_help_and_version(cli):
    assert "solve" in cli()[1] and "--corners" in cli("solve", "--help")[1]
    assert cli("--version")[:2] == (0, "wayout 0.2.0\n") and cli("fly")[0] == 2


def test_a_small_job_never_starts_numba():
    done = python("-X", "importtime", "-m", "wayout", "solve", EXAMPLE)
    assert done.returncode == 0 and "numpy" in done.stderr and "numba" not in done.stderr


@pytest.mark.slow
def test_a_large_job_says_once_that_it_compiles(tmp_path):
    (tmp_path / "long.txt").write_text(LONG_CORRIDOR)
    runs = [
        python(
            "-m",
            "wayout",
            "solve",
            tmp_path / "long.txt",
            "--json",
            env={"NUMBA_CACHE_DIR": str(tmp_path), "WAYOUT_NO_PRECOMPILED": "1"},
        )
        for _ in range(2)
    ]
    assert [run.stderr.count("compiling") for run in runs] == [1, 0]
    assert [json.loads(run.stdout)["steps"] for run in runs] == [1_000_001] * 2


@pytest.mark.parametrize(
    ("text", "status"), [(b"S" + b"." * 20_000 + b"E", 0), (b"S#E", 1)], ids=["long", "none"]
)
def test_a_closed_pipe_is_quiet(text, status):
    command = [sys.executable, "-m", "wayout", "solve", "-", "--json"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as child:
        child.stdout.close()
        child.stdin.write(text)
        child.stdin.close()
        assert (child.stderr.read().count(b"\n"), child.wait()) == (1, status)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "wayout", "solve", EXAMPLE]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 2 and "space" in done.stderr


@pytest.mark.slow
def test_ctrl_c_while_compiling(tmp_path):
    (tmp_path / "long.txt").write_text(LONG_CORRIDOR)
    with subprocess.Popen(
        [sys.executable, "-m", "wayout", "solve", tmp_path / "long.txt"],
        env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), "WAYOUT_NO_PRECOMPILED": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        assert "read" in child.stderr.readline() and "compiling" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert (child.stderr.read(), child.wait()) == ("wayout: interrupted\n", 130)
