import json

import pytest
from support import ROOT, python

import wayout


def printed(name, *arguments, **options):
    done = python(ROOT / "examples" / name, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_turning_costs():
    assert "cost 1012, by 1 path(s)" in printed("turning_costs.py")


def test_keys_and_doors():
    assert printed("keys_and_doors.py") == "53 steps, by way of S a A b B c C E\n"


def test_hanoi(data):
    levels = json.loads((data / "puzzles/levels.json").read_text())["hanoi4_8"]
    text = printed("hanoi.py")
    assert "8 discs take 33 moves" in text and str(levels) in text


@pytest.mark.slow
def test_fifteen_puzzle(data):
    text = printed("fifteen_puzzle.py", data / "puzzles/korf100.json", 3)
    assert all(f"puzzle {n}: {moves} moves" in text for n, moves in ((1, 57), (2, 55), (3, 59)))


def test_coupon_policy():
    policy = wayout.rules.Policy.load(ROOT / "examples/policies/coupon.toml")
    assert "KXWD-4071" in policy and "FREE-4071" not in policy


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [("game", "to (8, 25)"), ("robot", "waypoints"), ("terrain", "the route costs")],
)
def test_from_a_file_to_a_picture(tmp_path, name, words):
    assert words in printed(f"{name}.py", cwd=tmp_path)
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_warehouse():
    last_line = printed("warehouse.py", 600).splitlines()[-1]
    assert last_line.startswith("step 600") and int(last_line.split()[-1]) > 0
