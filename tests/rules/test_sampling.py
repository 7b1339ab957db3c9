"""Rejection of rules that are too large to compile, and of strings that are excluded."""

import math
import string
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import wayout
from wayout import rules
from wayout.rules import Policy, sampling


def long_blocklist():
    return [
        word for n in (4, 6, 9) for word in Policy(string.ascii_lowercase, n).sample(9000, seed=n)
    ]


@pytest.mark.parametrize("trial_symbols", [200, 300_000], ids=["drawn", "listed"])
def test_rejection_is_uniform(monkeypatch, trial_symbols):
    monkeypatch.setattr(sampling, "_TRIAL_SYMBOLS", trial_symbols)
    given = [rules.AtLeast(1, "a"), rules.Regex(".*[ab].{2}(?<!cc)"), rules.Not(rules.Distinct())]
    valid, small = list(Policy("abcd", 4, given)), Policy("abcd", 4, given, max_size=600)
    with pytest.raises(wayout.LimitError):
        small.count()
    counts = Counter(small.sample(20_000, seed=1, exclude=valid[:5]))
    assert counts.keys() == set(valid[5:]) and chisquare(list(counts.values())).pvalue > 0.01
    assert sorted(small.sample(len(valid), unique=True)) == valid
    with pytest.raises(wayout.InputError, match=f"only {len(valid)} valid strings"):
        small.sample(len(valid) + 1, unique=True)


def test_strong_with_a_long_blocklist():
    strong, words = Policy.preset("strong"), long_blocklist()
    policy = Policy(strong.alphabet, 16, [*strong.rules, rules.Blocklist(words, leet=True)])
    assert all(password in policy for password in policy.sample(100))


def test_hopeless_rejection_is_refused():
    policy = Policy("ab", 90, [rules.Regex("[ab]*a[ab]{30}a{40}")], max_size=100_000)
    with pytest.raises(wayout.LimitError, match="in a trial none"):
        policy.sample(1)


def test_distinct_characters_are_counted_and_drawn_exactly():
    letters = string.ascii_lowercase
    assert Policy(letters, 26, [rules.Distinct()]).count() == math.factorial(26)
    assert Policy(letters, (27, None), [rules.Distinct()]).count(27) == 0
    policy = Policy(letters + "01", 20, [rules.Distinct(), rules.AtLeast(1, "01")])
    assert policy.count() == math.perm(28, 20) - math.perm(26, 20)
    policy = Policy(letters, 26, [rules.Distinct(), rules.MaxSequence(2)])
    assert all(text in policy for text in policy.sample(5))


@pytest.mark.parametrize("issued", [100, 450, 990])
def test_exclusion(issued):
    policy = Policy(string.digits, 3)
    earlier = [*policy.sample(issued, unique=True, seed=0), "not a code"]
    left = sorted(set(policy) - set(earlier))
    assert sorted(policy.sample(len(left), unique=True, exclude=iter(earlier))) == left
    assert set(policy.sample(2000, exclude=earlier)) <= set(left)
    for n in (len(left) + 1, 5000):
        with pytest.raises(wayout.InputError, match=f"only {len(left)} valid strings .* left"):
            policy.sample(n, unique=True, exclude=earlier)


def test_bad_exclusions():
    policy = Policy("01", 1)
    for exclude, words in ("codes.txt", "splitlines"), ([0], "type int"), (["0", "1"], "only 0"):
        with pytest.raises(wayout.InputError, match=words):
            policy.sample(1, exclude=exclude)


@pytest.mark.parametrize(
    "text",
    ["00\r\n01\r\n10", '["00", "01", "10"]', 'id,code\n7,"00"\n8, 01\n9,10\n', "00 \n 01\n10\t\n"],
)
def test_files_of_issued_codes(text, tmp_path, cli):
    (tmp_path / "issued").write_bytes(text.encode())
    options = "--rules", "allowed: [01]", "--length", "2", "--exclude", str(tmp_path / "issued")
    status, out, err = cli("password", "generate", *options, "--count", "9")
    assert (status, out) == (0, "11\n" * 9) and "excludes nothing" not in err
    status, out, err = cli("password", "generate", *options, "--count", "2", "--unique")
    assert (status, out) == (2, "") and "only 1 valid string" in err


def test_codes_in_another_form_get_a_warning(tmp_path, cli):
    (tmp_path / "issued").write_text("2345-6789-abcd\n")
    err = cli("password", "generate", "--policy", "voucher", "--exclude", str(tmp_path / "issued"))[
        2
    ]
    assert "line 1: the policy could not make this string" in err


def test_too_few_are_counted_without_listing_them():
    policy = Policy(string.digits, 12, [rules.CheckDigit()])
    earlier = [*policy.sample(3, unique=True), "0", "000000000001", "not a number"]
    for n in (10**11 - 2, 10**12, 10**400):
        with pytest.raises(wayout.InputError, match="only 99,999,999,997 valid strings"):
            policy.sample(n, unique=True, exclude=earlier)
    assert Policy("0", 1).sample(0, exclude=["0"]) == []


def test_excluded_lines_may_keep_their_ends():
    assert set(Policy("012", 1).sample(50, exclude=["0\n", "1\r\n"])) == {"2"}
    with pytest.raises(wayout.InputError, match="one column"):
        Policy("012", 1).sample(1, exclude=np.array([["0"], ["1"]]))


@pytest.mark.parametrize(
    "text",
    [
        '["00", "0,"]\n[",0"]\n',
        '[{"code": "00"}, {"code": "0,"}, {"code": ",0"}]',
        '{"codes": ["00", "0,", ",0"]}',
        "\ufeff00\n0,\n\ufeff,0\n",
        'id,code\n1,00\n2,"0,"\n3,",0"\n',
        "00 used\n0,  new\n|,0|\n",
    ],
)
def test_joined_nested_and_quoted_files_of_issued_codes(text, tmp_path, cli):
    (tmp_path / "issued").write_bytes(text.encode())
    options = "--rules", "allowed: [0,]", "--length", "2", "--exclude", str(tmp_path / "issued")
    status, out, err = cli("password", "generate", *options, "--count", "30")
    assert (status, out) == (0, ",,\n" * 30) and "excludes nothing" not in err


def test_distinct_bounds_the_length():
    policy = Policy("abc", (1, 10**9), [rules.Distinct()])
    assert (policy.count(), policy.previous("a")) == (15, "cba")


def test_the_rarer_of_distinct_and_the_other_rules_is_compiled():
    strong = Policy.preset("strong")
    policy = Policy(strong.alphabet, 90, [*strong.rules, rules.Distinct()])
    assert all(text in policy for text in policy.sample(3))
    tight = rules.Regex("a.b.c.d.e.f.g.")
    policy = Policy(strong.alphabet, 14, [tight, rules.Distinct()], max_size=20_000)
    assert all(text in policy for text in policy.sample(3))


def test_the_share_that_rejection_keeps_is_measured_once(monkeypatch):
    trials, trial = [], sampling.Sampler._trial
    monkeypatch.setattr(sampling.Sampler, "_trial", lambda self: trials.append(1) or trial(self))
    policy = Policy(string.ascii_lowercase, 12, [rules.Regex(".*a.{9}.*b")], max_size=2000)
    drawn = [policy.sample(1, seed=seed) for seed in (1, 2, 1)]
    assert len(trials) == 1 and drawn[0] == drawn[2] != drawn[1]
