"""Open a combination lock in the fewest turns, avoiding the dead ends that jam it.

Exit status: 0 opened, 1 it cannot be, 2 bad input, 3 gave up.
"""

import os
from argparse import ArgumentParser, Namespace

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.cli import options
from wayout.cli.output import exit_status, print_json
from wayout.cli.searching import search
from wayout.lock.codes import read_codes
from wayout.lock.model import DIGITS, Lock
from wayout.lock.wheels import Wheels
from wayout.search.result import Result, Status


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="the code that opens it, with one symbol for each wheel")
    add(
        "--dead",
        action="append",
        default=[],
        metavar="CODES|FILE|-",
        help="dead ends: a list such as 0201,0101, a file of them, or - for standard input",
    )
    add("--encoding", metavar="NAME", help="that of a file of dead ends, such as cp1252")
    add("--start", metavar="CODE", help="the default is the first symbol on every wheel")
    add("--symbols", default=DIGITS, help="the characters round a wheel; the default is 0 to 9")
    options.add_search_options(parser)


def run(arguments: Namespace) -> int:
    if not arguments.target:
        raise InputError("the target is empty; give one symbol for each wheel, such as 0202")
    wheels = Wheels(len(arguments.target), arguments.symbols)
    if problem := wheels.problem_with(arguments.target):
        raise InputError(f"the target {arguments.target!r} {problem}; --symbols sets them")
    dead = [
        code for given in arguments.dead for code in _dead_ends(given, wheels, arguments.encoding)
    ]
    lock = Lock(wheels.count, wheels.symbols, dead)
    start = lock.default_start() if arguments.start is None else arguments.start
    result = search(lock, arguments, start=start, goal=arguments.target)
    if arguments.json:
        print_json(result, moves=result.moves)
    elif result:
        print(f"start: {start}")
        for turn, code in zip(result.moves, result.path[1:], strict=True):
            print(f"{turn}: {code}")
        print(f"Open in {result.steps} turn{'' if result.steps == 1 else 's'}.")
    else:
        print(_why_not(result, lock, start, arguments.target))
    return exit_status(result)


def _dead_ends(given: str, wheels: Wheels, encoding: str | None) -> list[str]:
    """A value of --dead is a list of codes if it can be read as one, and otherwise a file."""
    if given != "-":
        try:
            return read_codes(Source(given.encode(errors="replace"), "--dead", "utf-8"), wheels)
        except InputError as error:
            if not os.path.exists(given):  # noqa: PTH110 (Path raises on a name that is too long)
                looks_like_file = any(mark in given for mark in "./\\")
                raise InputError(
                    f"{error}{', and there is no file of that name' * looks_like_file}"
                ) from None
    source = Source.read(options.file_or_stdin(given))
    source.encoding = source.encoding or encoding
    return read_codes(source, wheels)


def _why_not(result: Result, lock: Lock, start: str, target: str) -> str:
    if result.status is Status.GAVE_UP:
        return f"Gave up after expanding {result.expanded:,} codes."
    for name, code in (("start", start), ("target", target)):
        if code in lock.deadends:
            return f"No path: the {name} {code} is a dead end."
    return f"No path: dead ends cut {target} off from {start}."
