import io
import re

import pytest
from support import maze

import wayout


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(grid, file=None, **options):
    file = file or io.StringIO()
    wayout.solve(grid, algorithm="dijkstra", observers=[wayout.ConsoleView(file)], **options)
    return file.getvalue()


def test_draws_the_path_the_explored_and_the_terrain():
    text = shown(maze("..S.E.3/#######"))
    assert text.splitlines()[:2] in ([" .S*E 3", "#######"], ["..S*E 3", "#######"])
    assert "Path found (dijkstra)" in text and "\x1b" not in text


def test_reports_no_path_and_giving_up():
    assert shown(maze("S.#E")).startswith("S.#E") and "No path" in shown(maze("S.#E"))
    assert "Gave up (dijkstra); the nearest it came is (0, 1)" in shown(
        maze("S..E"), max_expanded=2, partial=True
    )


def test_a_maze_too_wide_is_not_drawn(monkeypatch):
    monkeypatch.setenv("COLUMNS", "5")
    assert shown(maze("S....E")).startswith("Path found")


def test_colour_only_on_a_terminal_that_wants_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    text = shown(maze("S2.E"), Terminal())
    assert "\x1b[" in text and re.sub(r"\x1b\[.*?m", "", text).startswith("S 2 * E ")
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(maze("S2.E"), Terminal()).startswith("S**E")


@pytest.mark.parametrize("no_colour", ["", "1"])
@pytest.mark.parametrize("size", [9, 301])
def test_the_animation_stays_on_one_screen(monkeypatch, size, no_colour):
    for name, value in {
        "TERM": "xterm",
        "NO_COLOR": no_colour,
        "COLUMNS": "60",
        "LINES": "20",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("wayout.lab.animation.FRAME_SECONDS", 0)
    file = Terminal()
    wayout.solve(
        wayout.generate("prim", size, seed=1), observers=[wayout.ConsoleView(file, animate=True)]
    )
    *frames, last = re.split(r"\x1b\[\d+F", file.getvalue())
    assert len(set(frames)) > 10 and "\x1b[?25h" in last and "Path found" in last
    for frame in frames:
        lines = re.sub(r"\x1b\[[\d;?]*[a-z]", "", frame).splitlines()
        assert len(lines) < 20 and max(map(len, lines)) <= 60
