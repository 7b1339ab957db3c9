"""The server's responses to valid and invalid requests."""

import dataclasses
import http.client
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import THIN
from support import Recorder, maze, oracles

import wayout
from wayout.lab.contenders import contenders_of
from wayout.lab.web import actions, mazes, runs, server, wire

ROS = b"image: %s\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.1\n"


def ask(lab, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(lab).netloc, timeout=120)
    try:
        body = wire.pack(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def files(**contents):
    listed = [
        {"name": name.replace("_", "."), "data": np.frombuffer(data, np.uint8)}
        for name, data in contents.items()
    ]
    return {"files": listed, "options": {}}


def race(message):
    return actions.race(actions.offer([]), wire.unpack(wire.pack(message)))["runs"]


def race_on(grid, **changes):
    return {
        "maze": mazes.to_message(grid, "") | changes,
        "algorithms": ["astar"],
        "heuristic": None,
    }


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "lab.example"},
        {"Host": "127.0.0.1.lab.example:80"},
        {"Origin": "http://lab.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused(lab, headers):
    assert ask(lab, "/api/opening", **headers)[0] == 403
    assert ask(lab, "/api/opening", Origin=lab.rstrip("/"))[0] == 200


def test_no_request_names_a_file_on_the_server(lab, tmp_path):
    (tmp_path / "far.pgm").write_text("P2 2 1 255 254 254\n")
    for name in ("beside.pgm", str(tmp_path / "far.pgm")):
        status, text = ask(lab, "/api/open", files(m_yaml=ROS % name.encode()))
        assert status == 400 and b"open the two files together" in text
    together = files(a_pgm=b"P2 3 1 255 254 254 254\n", m_yaml=ROS % b"maps/a.pgm")
    assert wire.unpack(ask(lab, "/api/open", together)[1])["maze"]["cols"] == 3
    assert {ask(lab, path)[0] for path in ("/room.txt", "/../server.py", "/..%2fserver.py")} == {
        404
    }


def test_a_whole_maze_is_saved_and_opened_again(lab):
    grid = maze(THIN, moves=8, transform=(2, 0, 5, 0, -2, 9), crs="EPSG:32633")
    grid.link((0, 0), (1, 2), 2.5)
    reply = wire.unpack(ask(lab, "/api/save", race_on(grid) | {"format": "wayout"})[1])
    opened = wire.unpack(ask(lab, "/api/open", files(a_wayout=reply["file"].tobytes()))[1])
    assert wire.pack(opened["maze"]) == wire.pack(mazes.to_message(grid, "a.wayout"))


def test_limits(lab):
    assert (
        ask(lab, "/api/open", b"", **{"Content-Length": str(server.MAX_BODY_BYTES + 1)})[0] == 413
    )
    assert (
        ask(lab, "/api/generate", {"kind": "empty", "rows": 2049, "cols": 2048, "seed": 1})[0]
        == 413
    )
    assert ask(lab, "/api/open", files(a_asc=b"ncols 9000\nnrows 9000\n1"))[0] == 413
    assert ask(lab, "/api/race", b"\xff" * 9)[0] == 400


def test_a_search_is_cut_off(monkeypatch):
    monkeypatch.setattr(actions, "SEARCH_SECONDS", 0)
    assert race(race_on(maze("S.E")))[0]["status"] == "gave_up"


def test_it_answers_during_a_slow_search(monkeypatch):
    began, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(actions, "race", lambda *_: {"ended": began.set() or may_end.wait(60)})
    listener, address = server.listen("127.0.0.1", 0)
    running = server.server_for(server.make_app({}, "127.0.0.1"))
    with listener, ThreadPoolExecutor() as pool:
        pool.submit(running.run, [listener])
        try:
            slow = pool.submit(ask, address, "/api/race", {})
            assert began.wait(60) and ask(address, "/")[0] == 200 and not slow.done()
        finally:
            may_end.set()
            running.should_exit = True


def test_a_busy_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("serve", "--port", taken.getsockname()[1])
    assert status == 2 and "is in use; choose another" in err


@pytest.mark.parametrize("name", sorted(mazes.to_message(maze("SE"), "").keys() - {"name"}))
def test_any_wrong_field_is_a_clear_error(name):
    wrong = [
        None,
        -1,
        10**30,
        "x",
        [],
        [[]],
        [[9, 9]],
        [[[0, 0], "x", 1]],
        {},
        np.full(3, 2, np.uint8),
        np.full(3, -1.0),
    ]
    refused = 0
    for value in wrong:
        try:
            race(race_on(maze("S.E"), **{name: value}))
        except wayout.WayoutError:
            refused += 1
    assert refused >= len(wrong) - 2


@pytest.mark.slow
@given(oracles("unit") | oracles("small"), st.randoms(use_true_random=True))
def test_a_run_is_the_real_search(oracle, rng):
    grid = oracle.grid()
    grid.start, *grid.goals = rng.choices(oracle.cells, k=2)
    sent = mazes.from_message(wire.unpack(wire.pack(mazes.to_message(grid, ""))))
    for run in runs.race(sent, runs.ALGORITHMS[:6]):
        if "misfit" in run:
            assert run["algorithm"] in ("jps", "theta")
            continue
        recorder = Recorder()
        result = wayout.solve(grid, algorithm=run["algorithm"], observers=[recorder])
        assert [
            divmod(cell, grid.shape[1]) for cell in run["expanded"]["cells"]
        ] == recorder.expanded
        cost_of = dict(zip(run["reached"]["cells"], run["reached"]["costs"], strict=True))
        assert not np.isnan(run["reached"]["costs"]).any()
        assert list(map(cost_of.get, run["expanded"]["cells"])) == pytest.approx(
            [e.cost for e in recorder.events[1:-1]]
        )
        times = np.arange(result.expanded + 1)
        waiting = np.searchsorted(run["reached"]["times"], times, "right") - times
        assert (run["cost"], waiting.max()) == (result.cost, result.peak_frontier)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"hex": "even-q"}, {"moves": 16}, {"zero": "free"}])
def test_every_algorithm_runs_or_says_why_not(options):
    grid = wayout.Grid([[1, 0.5, 0], [2, 1, 1], [1, 1, 3]], start=(0, 0), goals=[(2, 2)], **options)
    sent = mazes.from_message(wire.unpack(wire.pack(mazes.to_message(grid, ""))))
    recorded = wire.unpack(wire.pack({"runs": runs.race(sent, runs.ALGORITHMS)}))["runs"]
    assert {run["algorithm"] for run in recorded if "misfit" in run} <= {"jps", "theta"}
    assert recorded[3]["cost"] == recorded[6]["cost"] == pytest.approx(wayout.solve(grid).cost)


def test_a_time_is_never_that_of_the_traced_search(monkeypatch):
    def solve(grid, observers=(), **options):
        result = wayout.solve(grid, observers=observers, **options)
        return dataclasses.replace(result, seconds=9.0 if observers else 0.03)

    monkeypatch.setattr(runs, "solve", solve)
    assert race(race_on(maze("S.E")))[0]["seconds"] == 0.03


def test_a_request_names_no_code(lab, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit")
    named = race_on(maze("S.E")) | {"algorithms": [f"{tmp_path}/mine.py:Mine"]}
    status, text = ask(lab, "/api/race", named)
    assert status == 400 and b"choose from" in text


@pytest.mark.parametrize("text", ["...#...\n..#.#..\n...#..#", "#####..\n#S#....\n#####.."])
def test_missing_ends_are_far_apart_even_if_a_cell_is_walled_in(text):
    opened = actions.open_files(files(m_txt=text.encode()))["maze"]
    assert np.abs(np.subtract(opened["start"], opened["goals"][0])).sum() >= 2


def test_a_tileset_may_come_before_its_map_and_other_mazes_are_named():
    tileset = {"type": "tileset", "name": "t", "tilecount": 2, "tilewidth": 8, "tileheight": 8}
    tileset["tiles"] = [{"id": 1, "properties": [{"name": "solid", "type": "bool", "value": True}]}]
    layer = {"type": "tilelayer", "name": "ground", "width": 3, "height": 1, "data": [1, 1, 2]}
    tiled = {"type": "map", "orientation": "orthogonal", "width": 3, "height": 1, "layers": [layer]}
    tiled |= {"tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "source": "a.json"}]}
    a, b = (json.dumps(each).encode() for each in (tileset, tiled))
    reply = actions.open_files(files(a_json=a, other_txt=b"SE", b_json=b))
    assert reply["maze"]["name"] == "b.json"
    assert "The lab shows one maze at a time, so it did not open other.txt." in reply["notes"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("010\n110\n011", ["1 is a wall", "0 is a wall"]),
        ("0 1 2 0\n...\n...\n...", ["x comes first, then y", "Row first, then column"]),
        ("S.#\n~.E", ["~ is a wall", "~ is floor", "~ is the start", "~ is the exit"]),
    ],
)
def test_a_question_has_answers_that_work(text, labels):
    request = files(m_txt=text.encode())
    question = actions.open_files(request)["question"]
    assert [choice["label"] for choice in question["choices"]] == labels
    assert "--" not in str(question)
    for choice in question["choices"][:2]:
        assert "maze" in actions.open_files(request | {"answer": choice["answer"]})


@pytest.mark.parametrize("answer", [{"wall": "one"}, {"wall": "7"}, {"start": "top"}, {"x": ""}])
@pytest.mark.parametrize("text", [b"010\n110\n011", b"S.#\n~.E"])
def test_a_wrong_answer_is_refused(text, answer):
    with pytest.raises(wayout.InputError):
        actions.open_files(files(m_txt=text) | {"answer": answer})


@pytest.mark.parametrize(
    ("path", "cost", "key", "words"),
    [
        ([(0, 0), (0, 1), (0, 2)], np.int64(1), "fault", "cost"),
        ([(0, 0), (0, 1), (0, 2)], float("nan"), "fault", "cost"),
        ([(0, 0), (7, 7)], 2, "crash", "(7, 7)"),
        (None, 0, "crash", "did not end"),
    ],
)
def test_a_bad_strategy_spoils_only_its_own_pane(path, cost, key, words):
    class Mine(wayout.PathFindingStrategy):
        def search(self, query):
            while path is None:
                pass
            return query.result("mine", "found", path, cost, np.int64(3))

    recorded = runs.race(maze("S.E"), contenders_of([Mine(), "bfs"]), None, 10 if path else 0.2)
    mine, other = wire.unpack(wire.pack({"runs": recorded}))["runs"]
    assert words in mine[key] and other["cost"] == 2 and other["pythonSeconds"] > 0
