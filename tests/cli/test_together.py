"""`wayout together`."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SIDING = "type octile\nheight 2\nwidth 3\nmap\n...\n@.@\n"
SWAP = "version 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t2\n0\ta.map\t3\t2\t2\t0\t0\t0\t2\n"


@pytest.fixture
def together(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.map").write_text(SIDING)
    Path("a.scen").write_text(SWAP)
    return lambda *arguments, **options: cli("together", *arguments, **options)


def test_every_output(together):
    outputs = [word for suffix in ("json", "csv", "gif", "html") for word in ("-o", f"p.{suffix}")]
    status, out, _ = together("a.map", "a.scen", "--optimal", *outputs)
    assert status == 0 and "cost 7, which is 75.0% above the lower bound of 4" in out
    paths = json.loads(Path("p.json").read_text())["paths"]
    rows = [
        [agent, *at] for agent, path in enumerate(paths) for at in np.c_[range(len(path)), path]
    ]
    assert np.loadtxt("p.csv", int, delimiter=",", skiprows=1).tolist() == rows
    with Image.open("p.gif") as animation:
        assert animation.n_frames > 4
    assert "wayout/plan.js" in Path("p.html").read_text()


def test_a_moving_ai_map_has_four_moves(together):
    Path("a.map").write_text(SIDING.replace("@", "."))
    for options, cost in (([], 3), (["--moves", "8"], 2)):
        _, out, _ = together("a.map", "-", "--json", *options, stdin="0,0,1,2")
        assert json.loads(out)["cost"] == cost


def test_a_graphs_names_stay_text(together):
    Path("g.csv").write_text("source,target\n=a,b\nb,c\n")
    assert together("g.csv", "-", "-o", "p.csv", stdin="start,goal\n=a,c")[0] == 0
    assert Path("p.csv").read_text().split() == ["agent,time,node", "0,0,'=a", "0,1,b", "0,2,c"]
    assert "--positions" in together("g.csv", "-", "-o", "p.gif", stdin="start,goal\n=a,c")[2]


def test_a_volume_is_drawn(together):
    Path("v.3dmap").write_text("voxel 2 3 4\n")
    assert together("v.3dmap", "-", "-o", "p.gif", stdin="0,0,0,1,2,3\n1,2,3,0,0,0")[0] == 0
    assert Path("p.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize(
    ("rows", "options", "status", "words"),
    [
        ("0,0,0,2\n0,0,0,1", [], 2, "agents 0 and 1 have the same start"),
        ("0,0,0,2\n0,x,0,1", [], 2, "line 2"),
        ("0,0,0,2", ["--agents", "2"], 2, "there are 1 rows"),
        ("0,0,0,2\n0,2,0,0", ["--max-memory", "9"], 3, "Gave up"),
        ("0,0,0,2\n0,2,0,0\n0,1,0,1", [], 1, "cannot get past"),
    ],
)
def test_failures(together, rows, options, status, words):
    done, out, said = together("a.map", "-", *options, stdin=rows)
    assert done == status and words in out + said
