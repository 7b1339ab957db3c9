import json

import pytest
from support import python

DEAD = ["0201", "0101", "0102", "1212", "2002"]


def test_turns_in_words(cli):
    assert cli("lock", "0190") == (
        0,
        "start: 0000\nwheel 2 up: 0100\nwheel 3 down: 0190\nOpen in 2 turns.\n",
        "",
    )
    assert "wheel 1 down: ca" in cli("lock", "ca", "--symbols", "abc")[1]


@pytest.mark.parametrize(
    "text",
    [
        ",".join(DEAD),
        " ".join(DEAD),
        "\r\n".join(DEAD) + "\r\n\r\n",
        json.dumps(DEAD),
        json.dumps({"deadends": DEAD}),
        json.dumps({"deadends": DEAD}, indent=2),
        f"deadends = {DEAD}",
        "# jams\n" + ";\t".join(f"\u201c{code}\u201d" for code in DEAD),
    ],
)
def test_dead_ends_as_people_paste_them(cli, tmp_path, text):
    (tmp_path / "dead.txt").write_bytes(text.encode("utf-16"))
    for source in (text, "-", tmp_path / "dead.txt"):
        status, out, _ = cli("lock", "0202", "--dead", source, "--json", stdin=text)
        assert (status, json.loads(out)["steps"], json.loads(out)["path"][0]) == (0, 6, "0000")


def test_no_path_and_giving_up(cli):
    assert cli("lock", "11", "--dead", "11")[:2] == (1, "No path: the target 11 is a dead end.\n")
    assert cli("lock", "5", "--dead", "4", "--dead", "6")[:2] == (
        1,
        "No path: dead ends cut 5 off from 0.\n",
    )
    assert cli("lock", "5555", "--max-expanded", "2")[0] == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["0202", "--dead", "0201,101"], "'101' has length 3"),
        (["0202", "--dead", "-"], "line 2: the dead end '01o1' has 'o'"),
        (["0202", "--dead", "gone.txt"], "no file of that name"),
        (["0202", "--start", "0"], "start '0'"),
        (["abc"], "--symbols"),
        ([""], "empty"),
    ],
)
def test_bad_input(cli, words, cause):
    status, out, err = cli("lock", *words, stdin="0201\n01o1\n")
    assert (status, out) == (2, "") and cause in err


def test_a_small_lock_loads_nothing_heavy():
    done = python("-X", "importtime", "-m", "wayout", "lock", "0202", "--dead", ",".join(DEAD))
    assert "6 turns" in done.stdout and "numpy" not in done.stderr
