"""Policies that are read from text: sites' rules and TOML files."""

import io
import json
import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayout
from wayout.rules import Policy

PRINTABLE = {chr(code) for code in range(32, 127)}
NAMED = {
    "upper": set(string.ascii_uppercase),
    "lower": set(string.ascii_lowercase),
    "digit": set(string.digits),
    "special": set(string.punctuation + " "),
    "ascii-printable": PRINTABLE,
    "unicode": PRINTABLE,
}
ROWS = [
    row
    for up in (string.ascii_lowercase, string.ascii_uppercase, string.digits)
    for row in (up, up[::-1])
]


def site_accepts(rules, password):
    """A checker that shares nothing with the library."""
    allowed, ok = set(), True
    for name, value in re.findall(r"([a-z-]+):\s*((?:\[.*?\]\]?|[^;])*)", rules):
        if name in ("required", "allowed"):
            chars = set()
            for part in re.findall(r"\[.*?\]\]?|[a-z-]+", value):
                chars |= NAMED.get(part) or {
                    c for i, c in enumerate(part[1:-1]) if c != "-" or i == 0
                }
            allowed |= chars
            ok &= name == "allowed" or bool(chars & set(password))
        elif name == "max-consecutive":
            pieces = [password[i : i + int(value) + 1] for i in range(len(password) - int(value))]
            ok &= not any(
                len(set(piece)) == 1 or any(piece in row for row in ROWS) for piece in pieces
            )
        else:
            ok &= (
                len(password) >= int(value) if name == "minlength" else len(password) <= int(value)
            )
    return ok and set(password) <= (allowed or PRINTABLE) & PRINTABLE


@pytest.mark.slow
def test_every_site(data):
    sites = json.loads((data / "rules/password-rules.json").read_text(encoding="utf-8"))
    counts = json.loads((data / "rules/site-counts.json").read_text())
    assert len(sites) == 434 and counts.keys() <= sites.keys()
    for name, site in sites.items():
        text = site["password-rules"]
        policy = Policy.from_passwordrules(text)
        length = min(max(policy.lengths[0], 8), policy.lengths[1] or 99)
        assert all(
            site_accepts(text, password) for password in policy.sample(20, length=length, seed=1)
        ), name
        for guess in Policy(policy.alphabet, length).sample(20, seed=1):
            assert (guess in policy) == site_accepts(text, guess), name
        if name in counts:
            assert policy.count(counts[name]["length"]) == int(counts[name]["count"]), name


@pytest.mark.parametrize(
    ("text", "alphabet"),
    [
        ("allowed: [-a-c]", "-ac"),
        ("allowed: [a-c]", "ac"),
        ("allowed: [;,]]; required: [\\\u00e9]", ",;\\]"),
        ("Allowed : []] , DIGIT ;;", "0123456789]"),
        ("", "".join(sorted(PRINTABLE))),
    ],
)
@pytest.mark.filterwarnings("ignore:password rules have no ranges")
def test_classes(text, alphabet):
    assert Policy.from_passwordrules(text).alphabet == alphabet


def test_limits_and_repeats():
    policy = Policy.from_passwordrules(
        "minlength: 2; minlength: 3; maxlength: 9; maxlength: 5; required: digit; required: digit"
    )
    assert policy.lengths == (3, 5) and len(policy.rules) == 1
    for name, kept in (
        ("max-repeating", [False, True]),
        ("max-sequential", [True, False]),
        ("max-consecutive", [False, False]),
    ):
        policy = Policy.from_passwordrules(f"{name}: 5; {name}: 2")
        assert ["aaa" in policy, "cba" in policy] == kept and "89:;aba" in policy


def test_unicode_checks_anything_and_generates_ascii():
    policy = Policy.from_passwordrules("required: digit; allowed: unicode; max-sequential: 2")
    assert (
        "\u0430\u0431\u04321" in policy
        and "\u0430" not in policy
        and set(policy.alphabet) == PRINTABLE
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("minlenght: 8", "character 1: expected one of required"),
        ("minlength: eight", "character 12: expected a whole number"),
        ("minlength: 8 maxlength: 9", 'expected ";"'),
        ("required: digits", "expected .characters. or one of upper"),
        ("required: [abc", "character 11"),
        ("minlength: 9; maxlength: 8", "clashes"),
    ],
)
def test_bad_site_rules(text, words):
    with pytest.raises(wayout.InputError, match=words):
        Policy.from_passwordrules(text)


TOML = """\
version = 1
alphabet = ["upper", "digit", "-"]

[[rules]]
kind = "template"
pattern = "HA-99"
classes = { H = "ABC" }

[[rules]]
kind = "blocklist"
words = ["aa"]
file = "words.txt"

[[rules]]
kind = "at_least"
n = 1
chars = "digit"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_file(tmp_path, encoding):
    (tmp_path / "words.txt").write_text("# unlucky\n13 \n\n", encoding, newline="\r\n")
    (tmp_path / "policy.toml").write_text(TOML, encoding, newline="\r\n")
    assert Policy.load(tmp_path / "policy.toml").count() == (3 * 26 - 1) * 99


def test_other_ways_to_give_a_length():
    for text, lengths in (
        ("length = [2, 4]", (2, 4)),
        ("min_length = 3", (3, None)),
        ("length = 5", (5, 5)),
    ):
        assert Policy.load(io.StringIO(f'alphabet = "ab"\n{text}')).lengths == lengths
    assert Policy.load(io.StringIO("minlength: 4;\nmaxlength: 6;\n")).lengths == (4, 6)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (TOML, "", "empty"),
        ("version = 1", "version = 2", "upgrade"),
        ("version = 1", "version = ", "line 1"),
        ("alphabet", "alfabet", "no key 'alfabet'"),
        ('"upper"', '"uppercase"', "name a class"),
        ('"upper"', '"A-Z"', "just those characters"),
        ('"template"', '"mask"', "rule 1: kind must be"),
        ("words.txt", "gone.txt", "rule 2: .*gone.txt: no such file"),
        ("n = 1\nchars", "chars", "rule 3: the key 'n' is missing"),
        ("n = 1\nchars", 'n = "1"\nchars', "rule 3: .*whole number"),
    ],
)
def test_bad_policy_files(tmp_path, old, new, words):
    (tmp_path / "words.txt").touch()
    (tmp_path / "policy.toml").write_text(TOML.replace(old, new))
    with pytest.raises(wayout.InputError, match=rf"policy\.toml: .*{words}"):
        Policy.load(tmp_path / "policy.toml")


@settings(max_examples=300)
@given(
    st.sampled_from(
        [
            TOML.replace('file = "words.txt"', ""),
            "minlength: 4; required: upper, [-;]]; max-consecutive: 2",
        ]
    ),
    st.integers(0, 200),
    st.integers(0, 9),
    st.text('[]{}";:,=-09 \nz', max_size=3),
)
def test_mutated_text_is_a_policy_or_an_error(text, at, cut, patch):
    try:
        policy = Policy.load(io.StringIO(text[:at] + patch + text[at + cut :]))
    except wayout.InputError as error:
        assert str(error).startswith("the input: ")
    else:
        assert policy.count(5) >= 0
