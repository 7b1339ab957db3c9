"""Options that several commands share."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from wayout._core.errors import InputError
from wayout._core.source import PathOrFile
from wayout.search.strategies import STRATEGIES, BeamStrategy


def place(text: str) -> Any:
    """Parse "ROW,COL", "X,Y" or a volume's three indexes, with or without brackets and spaces.

    Whole numbers stay ints. The name of a GeoJSON file stays as it is.
    """
    if text.lower().endswith((".geojson", ".json")):
        return text
    number = r"([-+]?(?:\d{1,18}\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)"
    more = rf"\s*[,\s]\s*{number}"
    match = re.fullmatch(rf"[\s(\[]*{number}{more}(?:{more})?[\s)\]]*", text.lower()[:200])
    if match is None:
        raise ArgumentTypeError(f"{text!r} is not a cell; write ROW,COL, such as 0,4")
    parts = filter(None, match.groups())
    return tuple(int(part) if part.lstrip("+-").isdigit() else float(part) for part in parts)


def amount(text: str) -> float:
    """Parse a number that is not negative."""
    with suppress(ValueError):
        if (value := float(text)) >= 0:
            return value
    raise ArgumentTypeError(f"{text!r} is not a number, 0 or more")


def whole_number(text: str) -> int:
    """Parse a count, such as 1000, 1_000 or 1e3."""
    with suppress(ValueError, ArgumentTypeError):
        if text.isdigit():
            return int(text)
        if (value := amount(text)).is_integer():
            return int(value)
    raise ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")


def file_or_stdin(name: str) -> PathOrFile:
    """The file to read: "-" is standard input."""
    if name != "-":
        return name
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file")
    return sys.stdin.buffer


def add_search_options(parser: ArgumentParser) -> None:
    """Add the choice of algorithm, the budgets and `--json`."""
    parser.add_argument(
        "--algorithm",
        type=str.lower,
        choices=[*STRATEGIES, BeamStrategy.name],
        default="auto",
        help="the default, auto, finds a cheapest path by the fastest exact means",
    )
    parser.add_argument(
        "--astar-weight",
        type=amount,
        metavar="W",
        help="weighted A*: quicker, for a path of at most W times the least cost",
    )
    parser.add_argument(
        "--beam-width",
        type=whole_number,
        metavar="N",
        help="beam search, which keeps the best N states of each level",
    )
    parser.add_argument(
        "--max-expanded", type=whole_number, metavar="N", help="give up after expanding N states"
    )
    parser.add_argument("--timeout", type=amount, metavar="SECONDS", help="give up after this long")
    parser.add_argument(
        "--json", action="store_true", help="print the result as JSON, and nothing else"
    )


def add_outputs(parser: ArgumentParser, what: str) -> None:
    words = f"{what}; repeat it for several"
    parser.add_argument("--output", "-o", action="append", default=[], metavar="FILE", help=words)


def add_worker_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=whole_number, metavar="N", help="threads; one a core by default"
    )
    add_scheduler_option(parser)


def add_scheduler_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="do the work on the Dask cluster at this address"
    )
    parser.add_argument(
        "--worker-timeout",
        type=amount,
        metavar="SECONDS",
        help="give up if the cluster has no workers for this long; the default is 60",
    )


def refuse_to_overwrite(output: str | None, *inputs: str) -> None:
    """Raise if the file to be written is one of those being read."""
    if output and any(_is_same_file(name, output) for name in inputs):
        raise InputError(f"{output} is the input itself; give the output another name")


def refuse_to_overwrite_any(arguments: Namespace, *inputs: str) -> None:
    """The same for the command's `--output`, of which it may have none, one or several."""
    outputs = getattr(arguments, "output", None)
    for output in outputs if isinstance(outputs, list) else [outputs]:
        refuse_to_overwrite(output, *inputs)


def given_flags(arguments: Namespace, names: Iterable[str]) -> list[str]:
    """The flags of those of these options that the user gave."""
    return ["--" + name.replace("_", "-") for name in names if getattr(arguments, name)]


def _is_same_file(name: str, other: str) -> bool:
    with suppress(OSError, ValueError):
        source = sys.stdin.fileno() if name == "-" and sys.stdin else name
        return os.path.samestat(os.stat(source), os.stat(other))  # noqa: PTH116
    return False
