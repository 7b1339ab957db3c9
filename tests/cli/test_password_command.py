import json
import os
import select
import subprocess
import sys

import pytest
from support import python

from wayout.rules import Policy


def test_next_and_previous(cli):
    assert cli("password", "next", "abcdefgh", "--count", "2") == (0, "abcdffaa\nabcdffbb\n", "")
    assert cli("password", "next", "ghijklmn", "--json")[1] == '["ghjaabcc"]\n'
    assert cli("password", "previous", "-", stdin="abcdffbb\n")[1] == "abcdffaa\n"
    assert cli("password", "next", "aaaaa")[1] == "aabcc\n"
    assert cli("password", "next", "99", "--rules", "allowed: digit")[1] == "00\n"


def test_check_never_echoes(cli):
    status, out, err = cli(
        "password", "check", "--policy", "santa", stdin="abcdffaa\r\nhijklmmn\r\n"
    )
    assert (
        status == 1
        and out.startswith("line 1: valid\nline 2: invalid\n")
        and "characters 2, 5" in out
    )
    assert cli("password", "check", "--policy", "santa", stdin="abcdffaa") == (0, "valid\n", "")
    rows = json.loads(cli("password", "check", "--policy", "santa", "--json", stdin="abcdffai")[1])
    assert [violation["positions"] for violation in rows[0]["violations"]] == [[7], []]
    for exposed in ("hijklmmn", "--password=hijklmmn", "-hijklmmn"):
        refusal = cli("password", "check", exposed, "--policy", "santa")
        assert refusal[0] != 1 and "ijklmmn" not in out + err + refusal[1] + refusal[2]
    assert cli("password", "check", "--policy", "pin", stdin="135790\n\n246802\n")[0] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_prompt_is_hidden():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "wayout", "password", "check", "--policy", "santa"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True
    ) as child:
        shown = b""
        while b"valid" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1000)
            if shown.endswith(b"Password: "):
                os.write(screen, b"abcdffaa\n")
    os.close(screen)
    os.close(terminal)
    assert child.returncode == 0 and b"Password: " in shown and b"abcdffaa" not in shown


def test_count(cli):
    assert (
        cli("password", "count", "--policy", "santa")[1]
        == "6451585 valid strings of length 8 (22.6 bits of entropy)\n"
    )
    assert (
        json.loads(cli("password", "count", "--policy", "santa", "--length", "12", "--json")[1])[
            "count"
        ]
        == 11480390084340
    )
    status, out, err = cli("password", "count", "--policy", "santa", "--length", "4")
    assert (status, out.split()[0]) == (0, "0") and "impossible" in err


@pytest.mark.parametrize(
    ("rules", "length"),
    [("minlength: 4", 16), ("allowed: digit", 29), ("maxlength: 10", 10), ("minlength: 80", 80)],
)
def test_generate_picks_a_strong_length(cli, rules, length):
    assert len(json.loads(cli("password", "generate", "--rules", rules, "--json")[1])[0]) == length


def test_generate(cli):
    assert cli("password", "generate")[1].rstrip("\n") in Policy.preset("strong")
    words = (
        "password",
        "generate",
        "--rules",
        "allowed: digit",
        "--length",
        "5",
        "--unique",
        "--count",
        "1e5",
    )
    assert sorted(json.loads(cli(*words, "--json")[1])) == [f"{n:05}" for n in range(10**5)]
    assert cli(*words, "--seed", "1") == cli(*words, "--seed", "1")
    assert cli("password", "generate", "--count", "0", "--json")[1] == "[]\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["next", "abcD"], "'D'"),
        (["next", "abcd", "--json"], "impossible"),
        (["next", "abcde", "--length", "8"], "from its input"),
        (["count"], "--policy"),
        (["count", "--policy", "elf"], "no preset"),
        (["count", "--policy", "elf.toml"], "no such file"),
        (["count", "--policy", "strong"], "--length"),
        (["check", "--policy", "pin"], "empty"),
        (["generate", "--rules", "maxlength: 4", "--length", "9"], "not 9"),
        (["generate", "--rules", "maxlength: 1; required: upper; required: digit"], "impossible"),
        (["generate", "--policy", "pin", "--unique", "--count", "1e7", "--json"], "only"),
        (["generate", "--max-size", "10"], "too large"),
    ],
)
def test_bad_input(cli, words, cause):
    status, out, err = cli("password", *words)
    assert (status, out) == (2, "") and cause in err


def test_a_password_is_never_printed_mangled(tmp_path):
    (tmp_path / "policy.toml").write_text('alphabet = "\\u0430\\u0431"\nlength = 4')
    done = python(
        "-m",
        "wayout",
        "password",
        "generate",
        "--policy",
        tmp_path / "policy.toml",
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stdout) == (2, "") and "--json" in done.stderr
