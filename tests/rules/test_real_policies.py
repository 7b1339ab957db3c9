"""Policies that people really have, and the mistakes that they make in writing them."""

import pickle
import string

import pytest
from support import ROOT

import wayout
from wayout import rules
from wayout.rules import Policy


@pytest.mark.parametrize(
    ("make", "cure"),
    [
        (lambda: Policy("A-Z", 8), "string.ascii_uppercase"),
        (lambda: Policy("abc0-9_", 8), "string.digits"),
        (lambda: Policy("\u0430-\u044f", 8), "written out"),
        (lambda: Policy("hex", 8), "for a class"),
        (lambda: rules.AtLeast(1, "[0-9]"), "string.digits"),
        (lambda: rules.Template("H", {"H": "a-f"}), "written out"),
        (lambda: Policy.from_passwordrules("required: [a-z0-9]"), "write lower, digit"),
    ],
)
def test_a_range_gets_a_warning_at_the_callers_line(make, cure):
    with pytest.warns(UserWarning, match=cure) as caught:
        make()
    assert [each.filename for each in caught] == [__file__]


def test_a_hyphen_among_characters_is_no_range():
    for alphabet in ("0123456789-abc", "-az", "a-b", string.printable, list("A-Z")):
        assert Policy(alphabet).alphabet == "".join(alphabet)


def test_generate_warns_of_a_weak_policy(cli):
    text = "minlength: 12; required: [a-z]; required: [0-9]"
    status, _, err = cli("password", "generate", "--rules", text)
    assert status == 0 and err.count("no ranges") == 2 and "2.0 bits for each character" in err
    for name in ("pin", "santa", "voucher", "strong", "active-directory"):
        assert cli("password", "generate", "--policy", name)[::2] == (0, "")


def test_empty_and_zero_values_are_skipped():
    policy = Policy.from_passwordrules("required: ; maxlength: 0; max-consecutive: 0; minlength:")
    assert (policy.lengths, policy.rules, len(policy.alphabet)) == ((1, None), (), 95)


@pytest.mark.parametrize("blocked", ["caf\u00e9", "cafe\u0301"])
@pytest.mark.parametrize("whole", [False, True])
def test_an_accent_is_blocked_in_either_form(blocked, whole):
    rule = rules.Blocklist([blocked], whole=whole)
    assert rule.broken_at("CAF\u00c9") == [0, 1, 2, 3]
    assert rule.broken_at("cafe\u0301") == [0, 1, 2, 3, 4]
    assert rule.broken_at("cafe") is None
    assert Policy("acf\u00e9", 4, [rule]).count() == 4**4 - 1


def test_leet():
    rule = rules.Blocklist(["password", "fail"], leet=True)
    assert rule.broken_at("xP@ssw0rd") == list(range(1, 9))
    assert rule.broken_at("f411") and rule.broken_at("fall") is None


def test_luhn():
    card = Policy("1234567890 ", rules=[rules.CheckDigit("luhn")])
    assert "4111 1111 1111 1111" in card and "4111 1111 1111 1112" not in card
    assert "abcdefe" in Policy("abcdef", rules=[rules.CheckDigit("luhn")])
    assert Policy(string.hexdigits[:16], 9, [rules.CheckDigit("luhn")]).count() == 16**8


@pytest.mark.parametrize(
    ("layout", "walks", "others"),
    [
        ("qwerty", ["QWer", "1qaz", "zaq!", "0okm", "`123", "lkjh"], ["qwe", "qwqw", "opas"]),
        ("qwertz", ["rtzu", "1qay"], ["rtyu"]),
        ("azerty", ["azer", "&aqw"], ["qwer"]),
        ("jcuken", ["\u0439\u0446\u0443\u043a"], ["qwer"]),
    ],
)
def test_keyboard_walks(layout, walks, others):
    rule = rules.MaxKeyboardWalk(3, layout)
    assert all(map(rule.broken_at, walks)) and not any(map(rule.broken_at, others))


def test_active_directory(cli):
    policy = Policy.preset("active-directory")
    assert "Summer 26" in policy and "\u00c9t\u00e9\u5bc6\u7801\u5bc6\u7801" in policy
    assert "summer 26" not in policy and "Sum26" not in policy
    for user, is_valid in [
        ("Erin M. Hagens", False),
        ("CORP\\hagens", False),
        ("ha@gens.org", True),
    ]:
        assert (policy.violations("xHAGENS-1m", user=user) == []) == is_valid
    options = "--policy", "active-directory", "--user", "eh", "--user", "Erin Hagens"
    status, out, _ = cli("password", "check", *options, stdin="Erin2026\n")
    assert status == 1 and "must not contain the user's name (characters 1, 2, 3, 4)" in out


def test_a_policy_and_a_sites_rules_combine(cli):
    options = "--policy", "pin", "--rules", "allowed: [0259]; required: [7]"
    expected = sum("7" in pin and set(pin) <= set("02579") for pin in Policy.preset("pin", 4))
    assert cli("password", "count", *options, "--length", "4")[1].startswith(f"{expected} valid")
    status, _, err = cli("password", "count", "--policy", "pin", "--rules", "minlength: 8")
    assert status == 2 and "--length" in err


def test_every_new_kind_in_a_file(tmp_path):
    (tmp_path / "p.toml").write_text("""
        preset = "pin"
        length = 4
        [[rules]]
        kind = "at_least_of"
        n = 2
        rules = [
            { kind = "distinct" },
            { kind = "check_digit" },
            { kind = "not", rule = { kind = "regex", pattern = '[0-4]\\d*' } },
        ]
        [[rules]]
        kind = "max_keyboard_walk"
        n = 1
        [[rules]]
        kind = "blocklist"
        words = ["seto", "5"]
        whole = true
        leet = true
    """)
    either = [rules.Distinct(), rules.CheckDigit(), rules.Not(rules.Regex(r"[0-4]\d*"))]
    more = [rules.AtLeastOf(2, either), rules.MaxKeyboardWalk(1)]
    expected = list(Policy(string.digits, 4, [*Policy.preset("pin").rules, *more]))
    expected.remove("5370")
    assert list(Policy.load(tmp_path / "p.toml")) == expected


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('kind = "not"\nrule = { kind = "at_least" }', "rule 1: rule 1: the key 'n' is missing"),
        ('kind = "at_least_of"\nn = 2\nrules = [{ kind = "distinct" }]', "has only 1"),
        ('kind = "blocklist"\nwords = ["a"]\nleet = "no"', "true or false"),
        ('kind = "regex"\npattern = "\\bx"', "single quotes"),
        ('kind = "check_digit"\nalgorithm = "damm"', "luhn"),
    ],
)
def test_a_bad_rule_in_a_file(rule, words, tmp_path):
    (tmp_path / "p.toml").write_text(f'alphabet = "digit"\n[[rules]]\n{rule}')
    with pytest.raises(wayout.InputError, match=words):
        Policy.load(tmp_path / "p.toml")


def test_the_examples_block_what_their_presets_accept():
    for name, preset, text in [
        ("chosen-passwords", "strong", "P@ssw0rd123!"),
        ("clean-vouchers", "voucher", "CR4P-2345-6789"),
    ]:
        policy = Policy.load(ROOT / f"examples/policies/{name}.toml")
        assert text in Policy.preset(preset) and text not in policy


@pytest.mark.parametrize("text", ["password,2413\nqwerty,977\n", "11 ant\n12 bee\n", "a, b, c"])
def test_a_table_of_blocked_words_gets_a_warning(text, tmp_path):
    (tmp_path / "words").write_text(text)
    (tmp_path / "p.toml").write_text(
        'preset = "pin"\n[[rules]]\nkind = "blocklist"\nfile = "words"'
    )
    with pytest.warns(UserWarning, match="looks like a table"):
        Policy.load(tmp_path / "p.toml")


def test_a_greatest_length_keeps_a_presets_least(tmp_path):
    (tmp_path / "p.toml").write_text('preset = "pin"\nmax_length = 8')
    assert Policy.load(tmp_path / "p.toml").lengths == (6, 8)


def test_the_default_length_suits_every_rule():
    given = [rules.Regex(r"\d{2,5}"), rules.Template("999")]
    assert Policy(string.digits, rules=given).lengths == (3, 3)


def test_a_description_that_the_caller_sets_is_kept():
    either = rules.AtLeastOf(1, [rules.Distinct()])
    for rule in (rules.Not(rules.Regex(".*")), either, rules.CheckDigit()):
        rule.description = "be better"
        assert str(*Policy("abc", 2, [rule]).violations("cc")) == "must be better"
        phrases = Policy(["a", "b", "c"], 2, [rule], separator="-")
        assert str(*phrases.violations("c-c")) == "must be better"


class Prefix(rules.Regex):
    def __init__(self, prefix):
        super().__init__(f"{prefix}.*")
        self.prefix = prefix


def test_a_subclass_of_regex_pickles():
    policy = Policy("ab", 2, [Prefix("b")])
    assert "ba" in policy
    copied = pickle.loads(pickle.dumps(policy))
    assert (type(copied.rules[0]), copied.rules[0].prefix) == (Prefix, "b")
    assert list(copied) == ["ba", "bb"] and "ab" not in copied


def test_repeats_of_an_empty_group_take_no_time():
    assert list(Policy("ab", 1, [rules.Regex("((){50000}){50000}a")])) == ["a"]
