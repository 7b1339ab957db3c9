import itertools
import pickle
import random
import re

import pytest

import wayout
from wayout.rules import Not, Policy, Regex

ALPHABET = "aB1\n é"
STRINGS = ["".join(s) for length in range(5) for s in itertools.product(ALPHABET, repeat=length)]
CHARACTERS = ["a", "b", "B", ".", r"\d", r"\w", r"\W", r"\s", "[a-c]", "[^a]", r"[^\d\s]", "É"]
ANCHORS = ["^", "$", r"\A", r"\Z", r"\b", r"\B", ""]
FORMS = [
    "@@", "@@", "@@@", "(@|@)", "(?:@)*", "(?:@)+?", "(@)?", "(?:@){2}", "(?:@){1,2}", "(?=@)@",
    "(?!@)@", "(?=.*@).*", "(?:(?!@).)*", "@(?<=#)", ".*(?<!##)", ".(?<=#(?=@)).*",
    ".*(?<=(?<!#)#)", "(?i:@)", "(?s:@)", "(?m:@)", "(?a:@)", ".*@.*",
]  # fmt: skip


def random_pattern(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(ANCHORS if rng.random() < 0.2 else CHARACTERS)
    return re.sub(
        "[@#]",
        lambda mark: rng.choice(CHARACTERS) if mark[0] == "#" else random_pattern(rng, depth - 1),
        rng.choice(FORMS),
    )


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_python(seed):
    rng = random.Random(seed)
    for _ in range(100):
        pattern = rng.choice(["", "", "(?i)", "(?ms)"]) + random_pattern(rng, rng.randint(1, 3))
        matches, rule = re.compile(pattern).fullmatch, Regex(pattern)
        expected = list(filter(matches, STRINGS))
        assert list(Policy(ALPHABET, (0, 4), [rule])) == expected, pattern
        assert Policy(ALPHABET, (0, 4), [Not(rule)]).count() == len(STRINGS) - len(expected)
        for text in rng.sample(STRINGS, 20) + expected[:5] + ["Éb"]:
            assert (rule.broken_at(text) is None) == bool(matches(text)), (pattern, text)


def test_the_usual_password_pattern():
    rule = Regex(r"^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8,20}$")
    policy = pickle.loads(pickle.dumps(Policy("abC1", rules=[rule])))
    assert policy.lengths == (8, 20)
    assert policy.count(8) == 4**8 - 2**8 - 2 * 3**8 + 1 + 1 + 2**8


def test_a_compiled_pattern_keeps_its_flags():
    assert list(Policy("aAb", 1, [Regex(re.compile("a", re.IGNORECASE))])) == ["a", "A"]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (r"(.)\1", "backreference"),
        (r"(a)?(?(1)b|c)", "conditional"),
        (r"(?>a)", "atomic"),
        (r"a*+", "possessive"),
        (r"(?<=a*)b", "fixed-width"),
        ("[a", "not valid"),
        (b"a", "a pattern is a string"),
    ],
)
def test_what_is_refused_is_named(pattern, words):
    with pytest.raises(wayout.InputError, match=words):
        Regex(pattern)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["(a{1000}){1000}", "(" * 2000 + ")" * 2000, "(){0,99999999}"])
def test_a_huge_pattern_is_refused(pattern):
    with pytest.raises(wayout.LimitError):
        Regex(pattern)


def test_a_pattern_that_explodes_is_not_counted_but_is_checked_and_drawn():
    policy = Policy("ab", 60, [Regex("[ab]*a[ab]{30}")])
    with pytest.raises(wayout.LimitError, match="max_size"):
        policy.count()
    assert {text[-31] for text in policy.sample(20)} == {"a"}
    assert "a" * 5000 + "b" not in Policy("ab", rules=[Regex("(a+)+$")])
