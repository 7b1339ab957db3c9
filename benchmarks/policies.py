"""Policies, beside automata-lib on the santa language."""

import json
import re
import string
import subprocess
import sys
from collections.abc import Iterator

from automata.fa.dfa import DFA

from benchmarks.harness import Figure, data_folder, duration, race, require, timed, versus
from wayout.rules import AtLeast, Blocklist, MaxRepeat, MaxSequence, Policy

LETTERS = string.ascii_lowercase
RUNS = {LETTERS[first : first + 3] for first in range(24)}
STARTS = ["hxbxwxba", "cqjxjnds", "vzbxkghb", "hepxcrrq", "abcdefgh", "ghijklmn", "hxbxxyzz"]


def their_santa() -> DFA:
    symbols = set(LETTERS)
    states = {(paired, last) for paired in ["", *LETTERS] for last in ["", *LETTERS]}

    def step(paired: str, last: str, symbol: str) -> object:
        if symbol != last or symbol == paired:
            return paired, symbol
        return "done" if paired else (symbol, "")

    moves = {state: {symbol: step(*state, symbol) for symbol in symbols} for state in states}
    pairs = DFA(
        states=states | {"done"},
        input_symbols=symbols,
        transitions=moves | {"done": dict.fromkeys(symbols, "done")},
        initial_state=("", ""),
        final_states={"done"},
    )
    straight = DFA.from_substrings(symbols, RUNS)
    allowed = DFA.from_substrings(symbols, set("iol"), contains=False)
    return straight & allowed & pairs & DFA.of_length(symbols, min_length=8, max_length=8)


def count_up_and_test(password: str) -> str:
    while True:
        kept = password.rstrip("z")
        password = kept[:-1] + chr(ord(kept[-1]) + 1) + "a" * (len(password) - len(kept))
        if (
            not set("iol") & set(password)
            and any(password[first : first + 3] in RUNS for first in range(6))
            and len(set(re.findall(r"(.)\1", password))) > 1
        ):
            return password


def slowest_site(their_build: float) -> Figure:
    def compile_count_and_sample(text: str) -> None:
        policy = Policy.from_passwordrules(text)
        least, most = policy.lengths
        policy.sample(1, length=most or max(least, 64))

    sites = json.loads((data_folder() / "rules/password-rules.json").read_text())
    seconds, name = max(
        (
            race(lambda site=site: compile_count_and_sample(site["password-rules"]), rounds=1)[0],
            name,
        )
        for name, site in sites.items()
    )
    detail = f"{name}, {duration(seconds)}, at its greatest length"
    return Figure(
        "slowest site / automata-lib's santa build", seconds / their_build, at_most=1, detail=detail
    )


def large_policies() -> Iterator[Figure]:
    classes = string.ascii_lowercase, string.ascii_uppercase, string.digits, string.punctuation
    strict = [*(AtLeast(2, chars) for chars in classes), MaxRepeat(2), MaxSequence(2)]
    words = [
        word for length in range(4, 9) for word in Policy(LETTERS, length).sample(400, seed=length)
    ]
    for work, policy in (
        ("four classes twice, no runs, length 64", Policy("".join(classes), 64, strict)),
        ("2,000 blocked words, length 12", Policy(classes[1] + classes[2], 12, [Blocklist(words)])),
    ):
        yield Figure(f"first sample: {work}", timed(lambda policy=policy: policy.sample(1))[1], "s")

    command = [
        sys.executable,
        "-m",
        "wayout",
        "password",
        "generate",
        "--policy=voucher",
        "--unique",
        "--count=1e6",
    ]
    done, seconds = timed(lambda: subprocess.run(command, capture_output=True, check=True))
    require(len(set(done.stdout.split())) == 10**6, "a million unique codes")
    yield Figure("a million unique voucher codes, whole command", seconds, "s")


def run() -> Iterator[Figure]:
    ours, theirs = Policy.preset("santa"), their_santa()
    require(ours.count() == theirs.count_words_of_length(8), "the count")
    require(all(ours.next(start) == theirs.successor(start) for start in STARTS), "next")
    require(ours.next("hxbxxyzz") == count_up_and_test("hxbxxyzz"), "the count-up loop")
    require(all(map(theirs.accepts_input, ours.sample(1000))), "sample")

    our_build, their_build = race(
        lambda: Policy.preset("santa").next(STARTS[0]),
        lambda: their_santa().successor(STARTS[0]),
        rounds=3,
    )
    yield versus("build and first answer", our_build, their_build, at_least=10)
    our_next, their_next = race(
        lambda: list(map(ours.next, STARTS * 10)), lambda: list(map(theirs.successor, STARTS * 10))
    )
    yield versus("warm next", our_next / 70, their_next / 70, at_least=100)
    our_next, counting_up = race(
        lambda: list(map(ours.next, ["hxbxxyzz"] * 100)),
        lambda: count_up_and_test("hxbxxyzz"),
        rounds=2,
    )
    yield versus("warm next vs counting up, hxbxxyzz", our_next / 100, counting_up, at_least=1000)
    times = race(
        lambda: ours.sample(20_000), lambda: [theirs.random_word(8) for _ in range(20_000)]
    )
    yield versus("bulk sampling, a word", *(time / 20_000 for time in times), at_least=5)
    yield slowest_site(their_build)
    yield from large_policies()
