"""`wayout prepare`, and the other commands on the files that it writes."""

import gzip
import json
import os
import re
import select
import signal
import subprocess
import sys

import numpy as np
import pytest
from samples import OSMNX
from support import ROOT
from wayout_files import INDEX_MANIFEST, members_of, packed

import wayout
from wayout.cli import progress
from wayout.formats.saved.archive import ArchiveWriter
from wayout.search.preparation import reporting_progress

SWAMP = ROOT / "examples/mazes/swamp.txt"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roads.csv").write_text("from,to,km\nAyr,Troon,13\nTroon,Irvine,11\n")
    return tmp_path


def solved(cli, *words):
    status, out, _ = cli("solve", *words, "--json")
    assert status == 0
    return json.loads(out)


def test_a_grid_keeps_its_options_and_is_searched_with_its_index(cli):
    options = "--moves", 8, "--start", "1,1", "--goal", "9,1", "--link", "1,1:1,3:0.5"
    status, out, err = cli("prepare", SWAMP, *options, "-o", "x.wayout")
    assert (status, out) == (0, "") and "wrote x.wayout" in err
    plain, prepared = solved(cli, SWAMP, *options), solved(cli, "x.wayout")
    assert prepared["algorithm"] == "landmarks" and prepared["cost"] == pytest.approx(plain["cost"])
    assert (prepared["path"][0], prepared["path"][-1]) == ([1, 1], [9, 1])


def test_every_command_opens_a_graph(cli, folder):
    assert cli("prepare", "roads.csv", "--undirected", "-o", "x.wayout")[0] == 0
    (folder / "x.gz").write_bytes(gzip.compress((folder / "x.wayout").read_bytes()))
    for file in (["x.wayout"], ["x.wayout", "--format", "wayout"], ["x.gz"]):
        result = solved(cli, *file, "--start", "Irvine", "--goal", "Ayr")
        assert (result["algorithm"], result["cost"]) == ("hierarchy", 24)
    status, out, err = cli("batch", "x.wayout", "-", stdin="Irvine,Troon\n")
    assert status == 0 and "Irvine,Troon,found,11" in out and ", prepared" in err
    assert cli("distances", "x.wayout", "--start", "Ayr")[1].startswith("3 nodes")
    status, _, err = cli("compare", "x.wayout")
    assert status == 2 and "a command that takes graphs" in err


def test_a_route_follows_the_same_bends(cli, folder):
    (folder / "town.graphml").write_text(OSMNX)
    cli("prepare", "town.graphml", "-o", "x.wayout")
    for more in ([], ["--undirected"]):
        lines = []
        for name in ("town.graphml", "x.wayout"):
            solved(cli, name, *more, "--start", 1, "--goal", 2, "-o", "route.geojson")
            (route,) = json.loads((folder / "route.geojson").read_text())["features"]
            lines.append(route["geometry"]["coordinates"])
        assert lines[0] == lines[1] and len(lines[0]) == 4


def test_an_option_that_loses_the_index_says_so(cli):
    cli("prepare", SWAMP, "-o", "x.wayout")
    assert "without its index" in cli("solve", "x.wayout", "--moves", 8)[2]
    assert "index is not used" in cli("solve", "x.wayout", "--link", "1,1:9,1:0")[2]


def test_an_old_index_is_renewed_in_place(cli, folder):
    cli("prepare", SWAMP, "-o", path := folder / "x.wayout")
    fresh = path.read_bytes()
    path.write_bytes(packed(members_of(path) | {INDEX_MANIFEST: {"version": 0}}).read())
    status, _, err = cli("prepare", path, "-o", path)
    assert status == 0 and "warning: " in err and path.read_bytes() == fresh
    status, _, err = cli("prepare", path, "--agent", 2, "-o", path)
    assert status == 2 and "the input itself" in err and path.read_bytes() == fresh


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([SWAMP], "--output"),
        ([SWAMP, "-o", "x.txt"], "end 'x.txt' in .wayout"),
        ([SWAMP, "-o", "no/x.wayout"], "its folder does not exist"),
        ([SWAMP, "-o", "x.wayout/"], "that is a folder"),
        ([SWAMP, "-o", "x" * 300 + ".wayout"], "cannot write"),
        ([SWAMP, "-o", "x.wayout", "--goal", "0,0"], "wall"),
        (["roads.csv", "-o", "x.wayout", "--start", "Ayr"], "leave out --start"),
        (["gone.txt", "-o", "x.wayout"], "no such file"),
    ],
)
def test_bad_input_is_refused_before_the_work(cli, folder, words, cause):
    with reporting_progress((reports := []).append):
        status, out, err = cli("prepare", *words)
    assert (status, out) == (2, "") and cause in err
    assert not reports and [file.name for file in folder.iterdir()] == ["roads.csv"]


def test_ctrl_c_while_writing_leaves_the_old_file(cli, folder, monkeypatch):
    (folder / "x.wayout").write_text("old")
    monkeypatch.setattr(ArchiveWriter, "checksum", lambda *_: signal.default_int_handler(2, None))
    with pytest.raises(KeyboardInterrupt):
        cli("prepare", "roads.csv", "-o", "x.wayout")
    assert sorted(file.name for file in folder.iterdir()) == ["roads.csv", "x.wayout"]
    assert (folder / "x.wayout").read_text() == "old"


def test_the_bar_never_goes_back():
    report = progress._never_back((shown := []).append)
    for fraction in (0.2, 0.5, 0.1, 0.6, 1):
        report(fraction)
    assert shown == sorted(set(shown)) and shown[-1] == pytest.approx(progress.ALMOST_DONE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_bar_and_ctrl_c_stops_it(folder):
    np.save("map.npy", np.random.default_rng(0).uniform(1, 3, (1000, 1000)))
    (folder / "x.wayout").write_text("old")
    screen, terminal = os.openpty()
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "from wayout.cli.app import main; main()"
    command = [sys.executable, "-c", code, "prepare", "map.npy", "-o", "x.wayout"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as child:
        shown = b""
        while not re.search(rb" [1-9]\d?%", shown) and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 1000)
        child.send_signal(signal.SIGINT)
        while b"interrupted" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert child.returncode == 130 and b"preparing" in shown and b"Traceback" not in shown
    assert len(list(folder.iterdir())) == 3 and (folder / "x.wayout").read_text() == "old"


def test_the_library_reads_the_file(cli):
    cli("prepare", "roads.csv", "-o", "x.wayout")
    assert wayout.solve(wayout.load_graph("x.wayout"), "Ayr", "Irvine").algorithm == "hierarchy"
