"""The options that `solve` and `lock` share, and the live count."""

import json
import sys

import pytest

from wayout.search import budget

MAZE = "S.#E\n.##.\n....\n"


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["--algorithm", "bidirectional"], "bidirectional"),
        (["--algorithm", "greedy"], "greedy"),
        (["--astar-weight", 1.5], "weighted-astar"),
        (["--algorithm", "astar", "--astar-weight", 1], "astar"),
        (["--algorithm", "beam", "--beam-width", 2], "beam"),
    ],
)
def test_each_algorithm(cli, tmp_path, words, name):
    status, output, _ = cli("solve", "-", "--json", *words, stdin=MAZE)
    result = json.loads(output)
    assert (status, result["algorithm"], result["limit"]) == (0, name, None)
    assert result["moves"] == ["down"] * 2 + ["right"] * 3 + ["up"] * 2
    status, output, _ = cli("solve", "-", "--draw", "-o", tmp_path / "a.gif", *words, stdin=MAZE)
    assert status == 0 and "*##*\n****" in output and (tmp_path / "a.gif").exists()
    result = json.loads(cli("lock", "09", "--json", *words)[1])
    assert (result["algorithm"], result["moves"]) == (name, ["wheel 2 down"])


def test_a_beam_that_finds_nothing_gives_up(cli):
    status, output, messages = cli("solve", "-", "--json", "--beam-width", 1, stdin=MAZE)
    assert (status, json.loads(output)["limit"]) == (3, "width")
    assert "larger --beam-width" in messages


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--algorithm", "beam"], "add --beam-width"),
        (["--beam-width", 0], "--beam-width must be"),
        (["--astar-weight", 0.5], "--astar-weight must be"),
        (["--algorithm", "bfs", "--astar-weight", 2], "is for --algorithm astar"),
        (["--beam-width", 2, "--astar-weight", 2], "pass one of them"),
    ],
)
def test_bad_options(cli, words, message):
    status, output, messages = cli("lock", "09", *words)
    assert (status, output) == (2, "") and message in messages


def test_only_a_terminal_gets_a_live_count_which_is_then_erased(cli, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS_BETWEEN_REPORTS", 0)
    _, piped, messages = cli("lock", "555", "--algorithm", "bfs")
    assert messages == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, output, messages = cli("lock", "555", "--algorithm", "bfs")
    *counts, blank = filter(None, messages.split("\r"))
    assert output == piped and counts[0] == "searching, states expanded: 1"
    assert blank == " " * len(counts[-1]) and messages.endswith("\r")
