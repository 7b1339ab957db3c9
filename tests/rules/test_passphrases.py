import itertools
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wayout
from wayout import rules
from wayout.rules import Policy

# Each has a test of the text and of its words.
RULES = [
    (rules.Distinct(), lambda text, words: len(set(words)) == len(words)),
    (rules.MaxRepeat(1), lambda text, words: all(a != b for a, b in itertools.pairwise(words))),
    (rules.AtLeast(2, "b"), lambda text, words: text.count("b") >= 2),
    (rules.Blocklist(["b-a", "aaa"]), lambda text, words: not re.search("b-a|aaa", text)),
    (rules.Regex(".{4,7}"), lambda text, words: 4 <= len(text) <= 7),
    (
        rules.AtLeastOf(1, [rules.Not(rules.Distinct()), rules.Regex("a.*")]),
        lambda text, words: len(set(words)) < len(words) or text[:1] == "a",
    ),
]


@given(
    st.lists(st.text("ab-", min_size=1, max_size=3), min_size=1, max_size=4, unique=True),
    st.sampled_from(["-", "", " ", "--"]),
    st.lists(st.sampled_from(RULES), max_size=2),
)
def test_against_brute_force(words, separator, pairs):
    phrases = [each for length in range(4) for each in itertools.product(words, repeat=length)]
    try:
        policy = Policy(words, (0, 3), [rule for rule, _ in pairs], separator=separator)
    except wayout.InputError as error:
        assert "can be read as other words" in str(error) and separator != " "
        longer = [
            each for length in range(1, 7) for each in itertools.product(words, repeat=length)
        ]
        assert len(set(map(separator.join, longer))) < len(longer)
        return
    texts = list(map(separator.join, phrases))
    assert len(set(texts)) == len(texts)
    valid = [t for t, p in zip(texts, phrases, strict=True) if all(ok(t, p) for _, ok in pairs)]
    assert list(policy) == valid == [text for text in texts if text in policy]
    assert policy.count() == len(valid)
    assert [policy.rank(text) for text in valid] == list(range(len(valid)))
    assert [policy.next(text) for text in valid] == valid[1:] + valid[:1]


def test_a_long_list_with_no_word_twice_is_counted_exactly():
    words = [f"w{number}" for number in range(7775)] + ["t-shirt"]
    policy = Policy(words, 6, [rules.Distinct()], separator="-")
    assert policy.count() == math.perm(7776, 6)
    assert all(phrase in policy for phrase in policy.sample(50))
    phrase = "w3-t-shirt-w1-w2-w0-w9"
    assert policy.unrank(policy.rank(phrase)) == phrase
    assert list(map(str, policy.violations("w1-w1-oops"))) == [
        "must be 6 words long",
        "must use only the 7,776 words listed, joined by '-' (character 7)",
        "must have no word twice (character 4)",
    ]


def test_words_need_a_separator():
    with pytest.raises(wayout.InputError, match="separator="):
        Policy(["upper", "digit"], 8)


@pytest.mark.parametrize(
    "text",
    [
        "ant\nbee\n\n# a comment\ncat\nant\n",
        "11\tant\r\n12\tbee\r\n13\tcat\r\n",
        "-----BEGIN PGP SIGNED MESSAGE-----\n11 ant\n12 bee\n13 cat\n",
        '1-1,"ant"\n1-2,"bee"\n1-3,"cat"\n',
    ],
)
def test_word_files(text, tmp_path, cli):
    (tmp_path / "words.txt").write_bytes(text.encode())
    (tmp_path / "p.toml").write_text('words = "words.txt"\nseparator = " "\nlength = 2')
    assert list(Policy.load(tmp_path / "p.toml"))[1::7] == ["ant bee", "cat cat"]
    assert (
        cli("password", "next", "ant-cat", "--words", str(tmp_path / "words.txt"))[1] == "bee-ant\n"
    )


def test_a_table_is_not_taken_for_words(tmp_path, cli):
    (tmp_path / "words.csv").write_text("the,231\nof,131\n")
    status, _, err = cli("password", "generate", "--words", str(tmp_path / "words.csv"))
    assert status == 2 and "line 1: 'the,231' is not one word" in err


def test_a_sites_lengths_are_in_characters(tmp_path, cli):
    (tmp_path / "words.txt").write_text("a\nbb\n")
    options = "--words", str(tmp_path / "words.txt"), "--length", "2"
    assert cli("password", "count", *options, "--rules", "minlength: 4")[1].startswith("3 valid")
    assert cli("password", "count", *options, "--rules", "maxlength: 4")[1].startswith("3 valid")
    assert cli("password", "count", *options, "--rules", "maxlength: 99999")[1].startswith("4 v")


def test_a_space_is_not_an_empty_separator():
    policy = Policy(["a", "b"], 2, separator="")
    assert "ab" in policy and "a b" not in policy and " ab" not in policy


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1,ant,noun\n2,bee,noun\n", 1),
        ("11 ant\n12 ice cream\n13 cat\n", 2),
        ("11 ant\nbee\n13 cat\n", 2),
        ("11 ant\n12 bee\n13 ice cream\n", 3),
    ],
)
def test_no_entry_of_a_numbered_list_is_misread_or_dropped(text, line, tmp_path, cli):
    (tmp_path / "words").write_text(text)
    status, _, err = cli("password", "generate", "--words", str(tmp_path / "words"))
    assert status == 2 and f"line {line}: " in err


def test_a_numbered_list_may_have_signs_for_words(tmp_path, cli):
    (tmp_path / "words").write_text('11\t;\n12 ,\n13\t"\n14\t#\n15, a\n')
    options = "--words", str(tmp_path / "words"), "--length", "1", "--count", "5"
    assert cli("password", "next", "a", *options)[1].split() == [";", ",", '"', "#", "a"]
