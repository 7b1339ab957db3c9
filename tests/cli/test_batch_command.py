import csv
import io
import json

import pytest


@pytest.fixture
def room(tmp_path):
    path = tmp_path / "room.map"
    path.write_text("type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n")
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    "text",
    [
        "0,1,1,1",
        "0.0e+00 1.0e+00 1.0e+00 1.0e+00",
        "```csv\nTrips,,,\nsr,sc,gr,gc\n0,1,1,1\n```",
        "\ufeffstart_row,start_col,goal_row,goal_col\r\n0,1,1,1\r\n",
        "name;sx;sy;gx;gy\n=one;1;0;1;1",
        'start,goal\n"(0, 1)","(1, 1)"',
        "# from and to\n0 1  1 1\n\n",
        "version 1\n0\troom.map\t4\t2\t1\t0\t1\t1\t1.0",
    ],
)
def test_usual_spellings(cli, room, text):
    status, out, _ = cli("batch", room, "-", "--json", "--paths", stdin=text)
    assert (status, json.loads(out)["path"]) == (0, [[0, 1], [1, 1]])


def test_a_bad_row_is_reported_and_the_others_are_answered(cli, room):
    status, out, err = cli("batch", room, "-", stdin="0,0,0,1\n0,2,0,0\n#N/A,0,0,1\n0,0,0,3\n1,2")
    assert status == 2
    assert [(row["line"], row["status"]) for row in rows_of(out)] == [
        ("1", "found"),
        ("4", "no_path"),
    ]
    assert "line 2: the start (0, 2) is in a wall" in err and "line 3" in err and "line 5" in err


def test_a_scenario_is_checked(cli, room):
    status, out, err = cli("batch", room, "-", stdin="version 1\n0 r.map 4 2 0 0 1 1 2.0")
    assert (status, rows_of(out)[0]["matches"]) == (1, "false")
    assert "line 2: the published length is 2, but it is 1.41421" in err
    status, _, err = cli("batch", room, "-", stdin="version 1\n0 r.map 9 9 0 0 1 1 2.0")
    assert status == 2 and "height 9 and width 9" in err


def test_output_goes_to_a_file_but_never_over_an_input(cli, room, tmp_path):
    assert cli("batch", room, "-", "-o", tmp_path / "a.jsonl", stdin="0,0,0,1")[:2] == (0, "")
    assert json.loads((tmp_path / "a.jsonl").read_text())["cost"] == 1
    assert cli("batch", room, "-", "-o", room, stdin="0,0,0,1")[0] == 2


def test_every_published_length_by_the_hierarchy(cli, data, request):
    scenarios = sorted(data.glob("movingai/*.scen"), key=lambda path: path.stat().st_size)
    for scenario in scenarios if request.config.getoption("--every-scenario") else scenarios[:5]:
        status, _, err = cli("batch", scenario.with_suffix(""), scenario, "--prepare")
        assert status == 0 and "every length as published" in err, scenario
