"""Long blocklists, excluded codes, and regular expressions beside automata-lib."""

import string
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from automata.fa.dfa import DFA
from automata.fa.nfa import NFA

from benchmarks.harness import Figure, overall, race, ratio, require, versus
from wayout.rules import Policy, Regex

ALPHANUMERIC = string.ascii_letters + string.digits
PRINTABLE = ALPHANUMERIC + string.punctuation

# Each has an alphabet, a pattern that both libraries read alike, and a length.
PATTERNS = {
    "starts with a letter": (ALPHANUMERIC, "[a-zA-Z][a-zA-Z0-9]*", 16),
    "a part number": (ALPHANUMERIC, "[A-Z]{2,4}[0-9]{4}(x[a-f0-9]{2,6})?", 12),
    "three classes in order": (ALPHANUMERIC, ".*[A-Z].*[a-z].*[0-9].*", 20),
    "syllables": (string.ascii_lowercase, "([bcdfghjklmnprstvz][aeiou][lnr]?){3,8}", 14),
    "a digit ninth from the end": (string.hexdigits[:16], ".*[0-9].{8}", 24),
    "8 to 32, with no digit first": (PRINTABLE, "[^0-9].{7,31}", 20),
    "a year or a season": (PRINTABLE, ".*((19|20)[0-9][0-9]|[Ss]ummer|[Ww]inter|[Ss]pring).*", 16),
    "two letters, 2,048 states": ("ab", "(a|b)*a(a|b){10}", 40),
}


def our_count(alphabet: str, pattern: str, length: int) -> int:
    return Policy(alphabet, length, [Regex(pattern)]).count()


def their_count(alphabet: str, pattern: str, length: int) -> int:
    nfa = NFA.from_regex(pattern, input_symbols=set(alphabet))
    return DFA.from_nfa(nfa).count_words_of_length(length)


def patterns() -> Iterator[Figure]:
    figures = []
    for name, case in PATTERNS.items():
        require(our_count(*case) == their_count(*case), name)
        times = race(partial(our_count, *case), partial(their_count, *case))
        figures.append(versus(f"build and count: {name}", *times))
    yield from figures
    yield overall("build and count a pattern", figures, at_least=10)


def command(*words: object, stdin: bytes = b"") -> bytes:
    line = [sys.executable, "-m", "wayout", "password", *map(str, words)]
    return subprocess.run(line, input=stdin, capture_output=True, check=True).stdout


def long_blocklist(folder: Path) -> Iterator[Figure]:
    letters = string.ascii_lowercase
    words = [word for n in range(5, 10) for word in Policy(letters, n).sample(20_000, seed=n)]
    (folder / "words.txt").write_text("\n".join(words))
    file = folder / "policy.toml"
    file.write_text('preset = "strong"\n[[rules]]\nkind = "blocklist"\nfile = "words.txt"')
    (password,) = Policy.load(file).sample(1, length=16)
    require(not any(word in password.lower() for word in words), "a blocked word")
    yield ratio(
        "100,000 blocked words: first password / check",
        lambda: Policy.load(file).sample(1, length=16),
        lambda: password in Policy.load(file),
        rounds=5,
        at_most=3,
    )
    yield ratio(
        "the same, whole commands",
        partial(command, "generate", "--policy", file),
        partial(command, "check", "--policy", file, stdin=password.encode()),
        rounds=5,
        at_most=3,
    )


def exclusion(folder: Path) -> Iterator[Figure]:
    generate = partial(command, "generate", "--policy=voucher", "--unique", "--count=1e6")
    issued, file = generate(), folder / "issued.txt"
    file.write_bytes(issued)
    require(len({*issued.split(), *generate("--exclude", file).split()}) == 2 * 10**6, "new codes")
    work = "a million codes, excluding a million / none"
    yield ratio(work, partial(generate, "--exclude", file), generate, rounds=2, at_most=2)


def run() -> Iterator[Figure]:
    yield from patterns()
    with TemporaryDirectory() as folder:
        yield from long_blocklist(Path(folder))
        yield from exclusion(Path(folder))
