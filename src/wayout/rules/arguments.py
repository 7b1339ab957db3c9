"""Validates the arguments of rules and policies, and formats values for their messages."""

import math
import operator
import re
import string
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from wayout._core.errors import InputError, brief, warn_caller

PRINTABLE = "".join(map(chr, range(32, 127)))
CLASSES = {
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "digit": string.digits,
    "special": "".join(symbol for symbol in PRINTABLE if not symbol.isalnum()),
    "ascii-printable": PRINTABLE,
}
# The name of a class, or what may be taken for one. As characters it would make weak secrets.
CLASS_NAME = re.compile(
    r"((upper|lower)([ _-]?case)?|digit|special|letter|symbol|number|numeric|space"
    r"|hex(adecimal)?|alpha(numeric)?|alnum|punct(uation)?|ascii|printable|unicode)s?",
    re.IGNORECASE,
)
_CONSTANTS = {
    "A-Z": "string.ascii_uppercase",
    "a-z": "string.ascii_lowercase",
    "0-9": "string.digits",
}

Lengths = tuple[int, int | None]

_MAX_DESCRIPTION_LENGTH = 60


def checked_int(value: Any, name: str, least: int = 0) -> int:
    """`value` as an int of at least `least`, or an `InputError` that refers to it as `name`."""
    if (
        not isinstance(value, bool)
        and hasattr(value, "__index__")
        and operator.index(value) >= least
    ):
        return operator.index(value)
    raise InputError(f"{name} must be a whole number, {least} or more, not {brief(value)}")


def characters(given: Iterable[str], name: str) -> str:
    """A string, or a collection of single characters, as a string."""
    if isinstance(given, str) and given in CLASSES:
        raise InputError(
            f"{name} is the characters themselves, not a class's name such as {given!r}"
        )
    if isinstance(given, str):
        _warn_if_meant_as_a_class(given, name)
    parts = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(part, str) and len(part) == 1 for part in parts):
        raise InputError(f"{name} must be a string of characters, not {brief(given)}")
    return "".join(sorted(parts) if isinstance(given, set | frozenset) else parts)


def ranges_in(text: str) -> list[str]:
    """The parts such as "a-z" that seem meant as ranges, since what they span is not listed."""
    return [
        f"{first}-{last}"
        for first, last in re.findall(r"(?=(\w)-(\w))", text)
        if unicodedata.category(first) == unicodedata.category(last)
        and ord(first) + 1 < ord(last)
        and chr(ord(first) + 1) not in text
    ]


def _warn_if_meant_as_a_class(given: str, name: str) -> None:
    if ranges := ranges_in(given):
        names = [_CONSTANTS.get(each, f"all of {each}, written out") for each in ranges]
        cure = f"there are no ranges, so write {' + '.join(names)}"
    elif CLASS_NAME.fullmatch(given):
        cure = "for a class, write one such as string.ascii_uppercase or string.digits"
    else:
        return
    warn_caller(
        f"{name}, {brief(given)}, means just the {len(set(given))} characters in it; {cure}"
    )


def checked_bool(value: Any, name: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be true or false, not {brief(value)}")
    return bool(value)


def checked_lengths(given: Any) -> Lengths:
    """A length or a pair of them as `(least, most)`, where `most` may be None."""
    if not (isinstance(given, tuple | list) and len(given) == 2):
        length = checked_int(given, "length, unless it is (least, most),")
        return length, length
    least = checked_int(given[0], "the least length")
    most = None if given[1] is None else checked_int(given[1], "the greatest length")
    if most is not None and most < least:
        raise InputError(
            f"the least length, {least}, clashes with the greatest, {most}; change one"
        )
    return least, most


def describe_lengths(lengths: Lengths) -> str:
    least, most = lengths
    return (
        f"{least} or more"
        if most is None
        else str(least)
        if least == most
        else f"{least} to {most}"
    )


def describe_characters(symbols: Iterable[str]) -> str:
    """A short description of a set of characters.

    >>> describe_characters("0123456789_iol")
    '0-9 or any of "_ilo"'
    """
    ranges, singles = [], ""
    ordered = enumerate(sorted(set(symbols)))
    for _, group in groupby(
        ordered, lambda item: (ord(item[1]) - item[0], item[1].isalnum(), item[1].isupper())
    ):
        run = "".join(symbol for _, symbol in group)
        if len(run) > 3 and run.isalnum():
            ranges.append(f"{run[0]}-{run[-1]}")
        else:
            singles += run
    if singles or not ranges:
        shown = singles if singles.isprintable() else repr(singles)[1:-1]
        ranges.append(f'{"any of " * (len(singles) > 1)}"{shown}"')
    text = " or ".join([", ".join(ranges[:-1]), ranges[-1]] if len(ranges) > 1 else ranges)
    return text if len(text) <= _MAX_DESCRIPTION_LENGTH else f"{text[:_MAX_DESCRIPTION_LENGTH]}..."


def pluralised(number: int, noun: str) -> str:
    """A number with its noun: 1 pair, 2 pairs, or about 10^40 pairs."""
    if number >= 10**30:
        return f"about 10^{round(math.log10(number))} {noun}s"
    return f"{number:,} {noun}{'s' * (number != 1)}"
