import collections
import json
import os
import pickle
import string

import pytest
from scipy import stats

import wayout
from wayout.rules import (
    AtLeast,
    AtMost,
    Blocklist,
    Forbid,
    MaxRepeat,
    MaxSequence,
    Pairs,
    Policy,
    Rule,
    Straight,
    Template,
)

LOWER, UPPER, DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
SANTA = Policy.preset("santa")


def test_the_original_job():
    assert [SANTA.next(s) for s in ("abcdefgh", "abcdffaa", "ghijklmn")] == [
        "abcdffaa",
        "abcdffbb",
        "ghjaabcc",
    ]
    assert "abcxxdxx" not in SANTA and "hjkaabbz" not in SANTA and "yzabbccq" not in SANTA
    assert SANTA.next("zzzzzzzz") == SANTA.unrank(0) and SANTA.next("zzzzzzzz", wrap=False) is None
    assert Policy(LOWER, 3).next("abz") == "aca"


def test_published_santa_answers(data):
    answers = json.loads((data / "rules/santa.json").read_text())
    for length, count in answers["counts"].items():
        assert Policy.preset("santa", length=int(length)).count() == int(count)
    assert (SANTA.unrank(0), SANTA.unrank(SANTA.count() - 1)) == (answers["first"], answers["last"])
    for start, (first, second) in answers["next_two"].items():
        assert (SANTA.next(start), SANTA.next(first), SANTA.previous(second)) == (
            first,
            second,
            first,
        )
    assert {text: SANTA.rank(text) for text in answers["rank0"]} == answers["rank0"]


def test_violations_say_where_and_hold_nothing_secret():
    policy = Policy(
        LOWER + DIGITS,
        (4, 8),
        [Forbid("iol"), MaxRepeat(2), MaxSequence(3), Blocklist(["Dog"]), AtMost(1, "x"), Pairs(3)],
    )
    found = policy.violations("xxx1234dOg!i")
    assert [v.positions for v in found] == [
        (),
        (8, 10),
        (11,),
        (0, 1, 2),
        (3, 4, 5, 6),
        (7, 8, 9),
        (1, 2),
        (),
    ]
    assert (
        str(found[2]) == 'must not contain any of "ilo" (character 12)'
        and "dog" not in repr(found).lower()
    )


@pytest.mark.parametrize("n", [10, 30_000], ids=["one at a time", "in bulk"])
def test_sampling_is_uniform(n):
    policy = Policy("abcde1", 4, [AtLeast(1, "1"), MaxRepeat(1)])
    drawn = collections.Counter(
        text for seed in range(30_000 // n) for text in policy.sample(n, seed=seed)
    )
    assert set(drawn) == set(policy) and stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_unique_sampling_is_uniform_in_order_too():
    drawn = collections.Counter(
        tuple(Policy("abcd", 1).sample(4, unique=True, seed=seed)) for seed in range(2400)
    )
    assert len(drawn) == 24 and stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_only_a_seed_keeps_the_system_source_out(monkeypatch):
    monkeypatch.setattr(os, "urandom", bytes)
    assert SANTA.sample(2) == ["aaaaabcc"] * 2
    assert SANTA.sample(50, seed=1) == SANTA.sample(50, seed=1) != SANTA.sample(50, seed=2)
    assert SANTA.sample(50, seed=1)[:5] == SANTA.sample(5, seed=1)


def test_large_ordinary_policies():
    classes = LOWER, UPPER, DIGITS, string.punctuation
    strict = Policy(
        "".join(classes),
        64,
        [*(AtLeast(2, chars) for chars in classes), MaxRepeat(2), MaxSequence(2)],
    )
    words = Policy(LOWER, 5).sample(2000, seed=1)
    for policy in (
        strict,
        Policy(UPPER + DIGITS + LOWER, 12, [Blocklist(words), AtLeast(1, DIGITS)]),
    ):
        drawn = policy.sample(40, seed=1)
        assert drawn[:3] == policy.sample(3, seed=1) and all(text in policy for text in drawn)
        assert policy.unrank(policy.rank(drawn[0]) + 1) == policy.next(drawn[0])


@pytest.mark.slow
def test_too_large():
    many = [AtLeast(6, chars) for chars in zip(LOWER, UPPER, strict=True)]
    for policy in (
        Policy(LOWER + UPPER, 200, many),
        Policy(LOWER + UPPER, 40, [Pairs(9)]),
        Policy("ab", 10**12),
    ):
        with pytest.raises(wayout.LimitError, match="max_size"):
            policy.count()
        assert "a" not in policy
    with pytest.raises(wayout.LimitError):
        Policy.preset("santa", max_size=1000).count()


@pytest.mark.parametrize("length", [5, (1, 9), (1, None)])
def test_an_impossible_policy_names_only_the_rules_that_clash(length):
    policy = Policy(LOWER, length, [MaxRepeat(3), AtLeast(2, "x"), Straight(2), AtMost(1, "xy")])
    with pytest.raises(wayout.InputError) as caught:
        policy.next("aaaaa")
    assert "at least 2" in str(caught.value) and "at most 1" in str(caught.value)
    assert "row" not in str(caught.value) and "consecutive" not in str(caught.value)


def test_small_rules_that_clash_spare_compiling_the_large():
    rules = [Pairs(2), MaxSequence(2), AtLeast(5, LOWER), AtLeast(5, DIGITS)]
    with pytest.raises(wayout.InputError, match="impossible"):
        Policy(LOWER + DIGITS, 9, rules, max_size=800_000).sample(1)


def test_no_greatest_length():
    policy = Policy("ab", (1, None), [AtLeast(40, "b"), Blocklist(["b" * 41])])
    assert (policy.next(""), policy.next("b" * 40), policy.previous("b" * 40)) == (
        "b" * 40,
        "a" + "b" * 40,
        None,
    )
    assert policy.unrank(41) == "b" * 40 + "a" and policy.next("b" * 40 + "a") == "aa" + "b" * 40
    finite = Policy("ab", (1, None), [AtMost(2, "ab")])
    assert list(finite) == ["a", "b", "aa", "ab", "ba", "bb"] and finite.next("bb") is None


def test_templates():
    policy = Policy(UPPER + DIGITS + "-", rules=[Template("AAAA-9999")])
    assert (policy.count(), policy.next("AAAZ-9999")) == (26**4 * 10**4, "AABA-0000")
    assert policy.violations("AB1D_1234")[-1].positions == (2, 4)
    assert pickle.loads(pickle.dumps(policy)).count() == policy.count()


class Listing(Rule):
    start = ()

    def step(self, state, symbol):
        return [*state, symbol]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: SANTA.next("abcdefgH"), "character 8, 'H', is not in the alphabet"),
        (lambda: SANTA.rank("abcdeff!"), "not in the alphabet"),
        (lambda: SANTA.rank("abcdefgh"), "pairs"),
        (lambda: SANTA.next(12345678), "expected a string"),
        (lambda: SANTA.unrank(6451585), "6,451,585 valid strings"),
        (lambda: SANTA.unrank(-1), "rank"),
        (lambda: SANTA.sample(6451586, unique=True), "only 6,451,585"),
        (lambda: SANTA.sample(1, length=9), "not 9"),
        (lambda: SANTA.sample(1.5), "whole number"),
        (lambda: Policy("ab", (1, 3)).sample(1), "pass length"),
        (lambda: Policy("ab", (1, None)).count(), "no greatest length"),
        (lambda: Policy("ab", (3, 1)), "clashes"),
        (lambda: Policy("aba", 3), "'a' 2 times"),
        (lambda: Policy("", 3), "empty"),
        (lambda: Policy("ab", 3, MaxRepeat(1)), "list of rules"),
        (lambda: Policy("ab", 3, [Listing()]).count(), "not hashable"),
        (lambda: Policy(UPPER, rules=[Template("A-A")]), "fits '-'"),
        (lambda: Policy.preset("elf"), "santa"),
        (lambda: Blocklist("word"), "list of words"),
        (lambda: Blocklist([""]), "not empty"),
        (lambda: AtLeast(1, "digit"), "characters themselves"),
        (lambda: MaxRepeat(0), "1 or more"),
        (lambda: AtLeast("abc", 1), "whole number"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(wayout.InputError, match=words):
        call()


@pytest.mark.parametrize("n", [1, 2, 3, 150, 700])
def test_the_shortest_valid_string_may_be_long(n):
    assert Policy("ab", rules=[AtLeast(n, "b")]).next("a") == "b" * n


def test_a_shortest_string_past_the_limit_is_refused():
    with pytest.raises(wayout.LimitError, match="no valid string of a length under"):
        Policy("ab", rules=[AtLeast(10**9, "a")]).next("a")
