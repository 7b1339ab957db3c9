"""Work with the strings that keep a policy's rules.

"generate" is for secrets. "next" and "previous" are predictable: use them for puzzles and serial
numbers only.
"""

import getpass
import json
import math
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import DONE, NO, say, telling_warnings
from wayout.cli.policies import chosen_policy
from wayout.cli.progress import progress_bar
from wayout.rules.arguments import describe_lengths
from wayout.rules.model import MAX_SIZE, bits_at, require_possible, sample_batches
from wayout.rules.presets import PRESETS
from wayout.rules.strength import strong_length, why_weak
from wayout.rules.text_files import read_text_file
from wayout.rules.word_lists import read_issued

_MIN_COUNT_FOR_PROGRESS = 50_000


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, action, preset, summary in (
        ("next", _step, "santa", "the valid strings after one, at its length"),
        ("previous", _step, "santa", "the valid strings before one, at its length"),
        ("check", _check, None, "list the rules that each password on standard input breaks"),
        ("count", _count, None, "count the valid strings exactly"),
        ("generate", _generate, "strong", "draw valid strings at random, each as likely as any"),
    ):
        command = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(action=action, name=name, preset=preset, parser=command)
        add, source = command.add_argument, command.add_mutually_exclusive_group()
        default = f"; the default is {preset}" if preset else ""
        source.add_argument(
            "--policy",
            metavar="NAME|FILE",
            help=f"a TOML file, or one of {', '.join(PRESETS)}{default}",
        )
        source.add_argument(
            "--words", metavar="FILE", help="make passphrases from the words in this file"
        )
        add("--separator", metavar="TEXT", help='what goes between the words; the default is "-"')
        add(
            "--rules",
            metavar="TEXT",
            help='a site\'s rules, such as "minlength: 8; required: digit", alone or as well',
        )
        add("--length", type=options.whole_number, metavar="N", help="use this length alone")
        if action is _step:
            add("text", metavar="STRING", help="where to count from; it need not be valid")
        if action is _check:
            add("exposed", nargs="*", help=SUPPRESS)
            add(
                "--user",
                action="append",
                default=[],
                metavar="NAME",
                help="an account name or a full name that the password may not contain",
            )
        if action in (_step, _generate):
            add("--count", type=options.whole_number, default=1, metavar="N", help="how many")
        if action is _generate:
            add("--unique", action="store_true", help="never give a string twice")
            add(
                "--exclude",
                action="append",
                default=[],
                metavar="FILE",
                help="never give a string that is in this file, such as an earlier batch",
            )
            add(
                "--seed",
                type=int,
                metavar="N",
                help="give the same strings each time, so no secrets",
            )
        add(
            "--max-size",
            type=options.whole_number,
            default=MAX_SIZE,
            metavar="N",
            help="the limit on the compiled policy",
        )
        add("--encoding", metavar="NAME", help="that of any file or input that is not Unicode")
        add("--json", action="store_true", help="print the result as JSON, and nothing else")


def run(arguments: Namespace) -> int:
    return int(arguments.action(arguments))


def _step(arguments: Namespace) -> int:
    (_, text), *more = (
        _lines_of_stdin(arguments) if arguments.text == "-" else [(1, arguments.text)]
    )
    if more:
        raise InputError(f"{arguments.name} counts from one string; give it one line")
    policy = chosen_policy(arguments, text)
    if arguments.length not in (None, policy.lengths[0]):
        raise InputError(f"{arguments.name} takes the length from its input; leave out --length")
    step = policy.next if arguments.name == "next" else policy.previous

    def batches(text: str | None) -> Iterator[list[str]]:
        for _ in range(arguments.count):
            text = step(str(text))
            yield [str(text)]

    _print_strings(batches(text), arguments.json)
    return DONE


def _check(arguments: Namespace) -> int:
    if arguments.exposed:
        raise InputError(
            "a password on the command line is kept in the shell's history; "
            "leave it out to be asked for it, or pipe it in"
        )
    if "-" in (arguments.policy, arguments.words):
        raise InputError(
            "check reads the passwords from standard input, so the policy needs a file"
        )
    policy = chosen_policy(arguments, arguments.length)
    if sys.stdin is not None and sys.stdin.isatty():
        try:
            passwords = [(1, getpass.getpass("Password: "))]
        except EOFError:
            raise InputError("no password was given") from None
        except UnicodeError:
            raise InputError("the password is not in the terminal's stated encoding") from None
    else:
        passwords = _lines_of_stdin(arguments)
    user = tuple(arguments.user)
    verdicts = [(line, policy.violations(password, user=user)) for line, password in passwords]
    if arguments.json:
        rows = [
            {
                "line": line,
                "valid": not broken,
                "violations": [
                    {"must": one.description, "positions": one.positions} for one in broken
                ],
            }
            for line, broken in verdicts
        ]
        print(json.dumps(rows))
    else:
        for line, broken in verdicts:
            print(f"line {line}: " * (len(verdicts) > 1) + ("invalid" if broken else "valid"))
            sys.stdout.writelines(f"  {violation}\n" for violation in broken)
    return NO if any(broken for _, broken in verdicts) else DONE


def _count(arguments: Namespace) -> int:
    policy = chosen_policy(arguments, arguments.length)
    count, (least, most) = policy.count(), policy.lengths
    bits = math.log2(count) if count else None
    sys.set_int_max_str_digits(0)
    if arguments.json:
        print(json.dumps({"count": count, "bits": bits, "min_length": least, "max_length": most}))
    else:
        entropy = "" if bits is None else f" ({bits:.1f} bits of entropy)"
        strings = "valid string" if count == 1 else "valid strings"
        print(f"{count} {strings} of length {describe_lengths(policy.lengths)}{entropy}")
    try:
        require_possible(policy)
    except InputError as impossible:
        say(str(impossible))
    return DONE


def _generate(arguments: Namespace) -> int:
    policy, is_seeded = chosen_policy(arguments, arguments.length), arguments.seed is not None
    length, most = policy.lengths
    if length != most:
        length = strong_length(policy, is_seeded)
    with telling_warnings():
        issued = [
            read_issued(options.file_or_stdin(name), arguments.encoding, policy.__contains__)
            for name in arguments.exclude
        ]
    count, excluded = arguments.count, set[str]().union(*issued)
    batches = sample_batches(policy, count, length, arguments.unique, arguments.seed, excluded)
    bits = bits_at(policy, length, is_seeded)
    if policy.lengths[0] != most and sys.stderr.isatty():
        say(f"length {length}, {bits:.0f} bits (see --length)")
    if weakness := why_weak(policy, length, bits):
        say(f"warning: {weakness}")
    # On a terminal the output itself shows progress, and would corrupt the bar.
    is_long = count >= _MIN_COUNT_FOR_PROGRESS and not sys.stdout.isatty()
    with progress_bar("generating", count, is_long) as advance:

        def counted() -> Iterator[list[str]]:
            for batch in batches:
                yield batch
                advance(len(batch))

        _print_strings(counted(), arguments.json)
    return DONE


def _lines_of_stdin(arguments: Namespace) -> list[tuple[int, str]]:
    """The numbered lines of standard input, without trailing empty lines. Spaces are kept."""
    with telling_warnings():
        source = read_text_file(options.file_or_stdin("-"), arguments.encoding)
    text = source.text.rstrip("\n")
    if not text:
        raise InputError("standard input is empty; give one string on each line")
    return list(enumerate(text.split("\n"), 1))


def _print_strings(batches: Iterable[list[str]], as_json: bool) -> None:
    """Stream the strings to standard output, one per line or as a single JSON list."""
    opening = "["
    for batch in batches:
        if as_json:
            sys.stdout.write(opening + json.dumps(batch)[1:-1])
            opening = ", "
        else:
            _print_exactly(batch)
    if as_json:
        print("[]" if opening == "[" else "]")


def _print_exactly(batch: list[str]) -> None:
    """Print the strings, or raise if a line break or the output's encoding would alter one."""
    text = "\n".join(batch)
    if text.count("\n") >= len(batch):
        raise InputError("the alphabet has a line break, which would split a string; use --json")
    try:
        text.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        raise InputError(
            f"the output's encoding, {sys.stdout.encoding}, lacks some of the alphabet; "
            "use --json, or set PYTHONUTF8=1"
        ) from None
    print(text)
