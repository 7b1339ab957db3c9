import bisect
import itertools
import re
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayout
from wayout import rules

SHARP_S = "\u00df"
ALPHABETS = [
    "abcd",
    "dcab",
    "ab12",
    "aAbB",
    "a",
    "z{90",
    "\u0430\u0431\u0432\u0411",
    f"sS{SHARP_S}t",
    "il14a",
    "e\u00e9\u0301\u0323",
]


class DistinctEnds(rules.Rule):
    """A user-defined rule with an unbounded number of states."""

    start = ""

    def step(self, state, symbol):
        return state + symbol

    def accepts(self, state):
        return state[:1] != state[-1:]


def has_sequence(text, length):
    pieces = (text[first : first + length] for first in range(len(text) - length + 1))
    steps = (
        {ord(b) - ord(a) for a, b in itertools.pairwise(piece)}
        for piece in pieces
        if piece.isalnum()
    )
    return any(step in ({1}, {-1}) for step in steps)


def is_blocked(text, words, whole=False, leet=False):
    meanings = {"1": "1il", "4": "4a", "2": "2z", "9": "9g", "0": "0o"} if leet else {}
    blocked = {normalize("NFC", word.casefold()) for word in words}
    for reading in itertools.product(*(meanings.get(c, c) for c in text.casefold())):
        spans = [(0, None)] if whole else itertools.combinations(range(len(reading) + 1), 2)
        if any(normalize("NFC", "".join(reading[a:b])) in blocked for a, b in spans):
            return True
    return False


def keeps_luhn(text, chars):
    values = [chars.index(c) * (1 + at % 2) for at, c in enumerate(reversed(text))]
    return bool(text) and sum(v // len(chars) + v % len(chars) for v in values) % len(chars) == 0


def has_walk(text, length):
    """These are the lines of keys that the alphabets have two or more of."""
    lines = [
        "1qaz",
        "2wsx",
        "3edc",
        "12",
        "90",
        "asd",
        "2q",
        "3wa",
        "4esz",
        "5rdx",
        "zxcvb",
        "qwert",
        "9ij",
        "8ik",
        "9ol",
        "[]",
    ]
    keys = text.replace("{", "[").replace(SHARP_S, " ").lower()
    pieces = (keys[first : first + length] for first in range(len(keys) - length + 1))
    return any(piece in line or piece[::-1] in line for piece in pieces for line in lines)


@st.composite
def rule_and_oracle(draw, alphabet, depth=2):
    if depth and (kind := draw(st.integers(0, 4))) < 2:
        inner = rule_and_oracle(alphabet, depth - 1)
        if kind == 0:
            rule, keeps = draw(inner)
            return rules.Not(rule), lambda s: not keeps(s)
        pairs = draw(st.lists(inner, max_size=3))
        least = draw(st.integers(0, len(pairs)))
        return (
            rules.AtLeastOf(least, [rule for rule, _ in pairs]),
            lambda s: sum(bool(keeps(s)) for _, keeps in pairs) >= least,
        )
    whole, leet = draw(st.booleans()), draw(st.booleans())
    n, chars = draw(st.integers(1, 3)), draw(st.text(alphabet, min_size=1, max_size=2))
    words = draw(st.lists(st.text(alphabet + "q", min_size=1, max_size=5), max_size=5))
    marks = draw(st.lists(st.sampled_from(["?", "K", "\\" + alphabet[0]]), min_size=2, max_size=4))
    pattern = "".join(
        {"?": ".", "K": f"[{re.escape(chars)}]"}.get(mark, re.escape(mark[-1])) for mark in marks
    )
    straights = [alphabet[first : first + n] for first in range(len(alphabet) - n + 1)]
    return draw(
        st.sampled_from(
            [
                (rules.Straight(n), lambda s: any(run in s for run in straights)),
                (rules.Forbid(chars), lambda s: not set(s) & set(chars)),
                (rules.Pairs(n), lambda s: len(set(re.findall(r"(.)\1", s))) >= n),
                (rules.AtLeast(n, chars), lambda s: sum(c in chars for c in s) >= n),
                (rules.AtMost(n, chars), lambda s: sum(c in chars for c in s) <= n),
                (rules.MaxRepeat(n), lambda s: not re.search(rf"(.)\1{{{n}}}", s)),
                (rules.MaxSequence(n), lambda s: not has_sequence(s, n + 1)),
                (rules.Distinct(), lambda s: len(set(s)) == len(s)),
                (rules.Blocklist(words), lambda s: not is_blocked(s, words)),
                (
                    rules.Blocklist(words, whole, leet),
                    lambda s: not is_blocked(s, words, whole, leet),
                ),
                (
                    rules.Regex(f"{pattern}|.*{re.escape(chars)}"),
                    lambda s: re.fullmatch(pattern, s) or s.endswith(chars),
                ),
                (rules.CheckDigit("luhn", alphabet + "#"), lambda s: keeps_luhn(s, alphabet + "#")),
                (rules.MaxKeyboardWalk(n), lambda s: not has_walk(s, n + 1)),
                (rules.Template("".join(marks), {"K": chars}), lambda s: re.fullmatch(pattern, s)),
                (DistinctEnds(), lambda s: s[:1] != s[-1:]),
            ]
        )
    )


@pytest.mark.slow
@settings(max_examples=400)
@given(st.data())
def test_everything(draws):
    alphabet = draws.draw(st.sampled_from(ALPHABETS))
    pairs = draws.draw(st.lists(rule_and_oracle(alphabet), max_size=3))
    least, most = sorted(draws.draw(st.tuples(st.integers(0, 4), st.integers(2, 5))))
    rng = draws.draw(st.randoms(use_true_random=True))
    policy = rules.Policy(alphabet, (least, most), [rule for rule, _ in pairs])

    every = [
        "".join(s) for length in range(most + 2) for s in itertools.product(alphabet, repeat=length)
    ]
    places = [
        i
        for i, s in enumerate(every)
        if least <= len(s) <= most and all(keeps(s) for _, keeps in pairs)
    ]
    valid = [every[i] for i in places]
    probes = [
        0,
        len(every) - 1,
        *rng.choices(range(len(every)), k=20),
        *rng.choices(places or [0], k=10),
    ]
    for text in (every[i] for i in probes):
        broken = [
            violation.rule for violation in policy.violations(text) if violation.rule is not None
        ]
        assert broken == [rule for rule, keeps in pairs if not keeps(text)]
        assert (text in policy) == (text in valid)
    assert list(policy) == valid and policy.count() == len(valid)
    if not valid:
        for use in (
            policy.next,
            policy.previous,
            lambda _: policy.unrank(0),
            lambda _: policy.sample(1, length=most),
        ):
            with pytest.raises(wayout.InputError, match="impossible"):
                use(alphabet[0])
        return

    for i in probes:
        after, before = bisect.bisect_right(places, i), bisect.bisect_left(places, i) - 1
        assert (
            policy.next(every[i]) == valid[after % len(valid)]
            and policy.previous(every[i]) == valid[before]
        )
        assert (policy.next(every[i], wrap=False) is None) == (after == len(valid))
        assert (policy.previous(every[i], wrap=False) is None) == (before < 0)
    for rank in rng.choices(range(len(valid)), k=10):
        assert policy.unrank(rank) == valid[rank] and policy.rank(valid[rank]) == rank
    for rule, keeps in pairs:
        text, bound = every[rng.choice(probes)], rule.for_alphabet(alphabet)
        assert (rules.Rule.broken_at(bound, text) is None) == bool(keeps(text))
    longest = [s for s in valid if len(s) == len(valid[-1])]
    assert sorted(policy.sample(len(longest), length=len(valid[-1]), unique=True)) == sorted(
        longest
    )


@given(
    st.lists(st.text("abA4\u00e1\u0301" + SHARP_S, min_size=1, max_size=4)),
    st.text("abABs4\u00e1\u0301" + SHARP_S, max_size=8),
    st.booleans(),
    st.booleans(),
)
def test_a_blocklists_steps_agree_with_its_check(words, text, whole, leet):
    rule = rules.Blocklist(words, whole, leet)
    assert (rules.Rule.broken_at(rule, text) is None) == (rule.broken_at(text) is None)
