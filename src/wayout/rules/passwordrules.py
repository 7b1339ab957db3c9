"""Parses Apple's `passwordrules` syntax, in which web sites publish their password rules."""

import re
from collections import defaultdict

from wayout._core.errors import InputError, brief, warn_caller
from wayout.rules.arguments import CLASSES, PRINTABLE, ranges_in
from wayout.rules.common import AtLeast, MaxAsciiSequence, MaxRepeat
from wayout.rules.rule import Rule
from wayout.rules.spec import Spec

_SETS = ("required", "allowed")
_LIMITS = ("minlength", "maxlength", "max-consecutive", "max-repeating", "max-sequential")
_UNICODE = "unicode"  # In a set of characters, this stands for all non-ASCII characters.
_CLASS_OF_RANGE = {"A-Z": "upper", "a-z": "lower", "0-9": "digit"}

FIRST_PROPERTY = re.compile(rf"\s*({'|'.join(_SETS + _LIMITS)})\s*:", re.IGNORECASE)


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._token_at = text, 0, 0

    def take(self, pattern: str) -> str | None:
        """Skip whitespace, then consume and return a match of `pattern` if there is one."""
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        self._token_at = self._at
        match = re.compile(pattern, re.IGNORECASE | re.ASCII).match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match[0] if match else None

    def expect(self, pattern: str, wanted: str) -> str:
        found = self.take(pattern)
        if found is None:
            rest = self._text[self._token_at : self._token_at + 24]
            raise InputError(
                f"password rules, character {self._token_at + 1}: expected {wanted}, "
                f"not {brief(rest) if rest else 'the end'}"
            )
        return found


def parse(text: str) -> Spec:
    """Read text such as "minlength: 8; required: lower, upper; required: [-_];"."""
    if not isinstance(text, str):
        raise InputError(f"password rules are text, not {brief(text)}")
    reader = _Reader(text)
    limits: dict[str, list[int]] = defaultdict(list)
    sets: dict[str, list[frozenset[str]]] = defaultdict(list)
    while reader.take(r"[;\s]*\Z") is None:
        reader.take(r"[;\s]*")
        names = _SETS + _LIMITS
        name = reader.expect(rf"({'|'.join(names)})(?![\w-])", f"one of {', '.join(names)}").lower()
        reader.expect(":", f'":" after {name}')
        if reader.take(r"(?=;|\Z)") is not None:
            continue  # Apple's parser skips a property whose value is empty or zero.
        if name in _SETS:
            sets[name].append(_read_classes(reader))
        elif limit := int(reader.expect(r"\d{1,19}(?![\w.])", "a whole number")):
            limits[name].append(limit)
        reader.expect(r";|\Z", '";"')

    symbols = frozenset[str]().union(*sets["required"], *sets["allowed"])
    # A required set that is empty or includes "unicode" imposes no constraint.
    required = dict.fromkeys(chars for chars in sets["required"] if chars and _UNICODE not in chars)
    rules: list[Rule] = [AtLeast(1, chars) for chars in required]
    for name, rule in (("max-repeating", MaxRepeat), ("max-sequential", MaxAsciiSequence)):
        if bounds := limits[name] + limits["max-consecutive"]:
            rules.append(rule(min(bounds)))
    lengths = max([1, *limits["minlength"]]), min(limits["maxlength"], default=None)
    return Spec(
        "".join(sorted(symbols - {_UNICODE})) or PRINTABLE, lengths, rules, _UNICODE in symbols
    )


def _read_classes(reader: _Reader) -> frozenset[str]:
    names = [*CLASSES, _UNICODE]
    symbols: set[str] = set()
    while True:
        found = reader.expect(
            rf"({'|'.join(names)})(?![\w-])|\[[^\]]*\]\]?",
            f"[characters] or one of {', '.join(names)}",
        )
        if found.startswith("["):
            _warn_of_ranges(found)
            # A "-" is literal only in first position, and a "]" only just before the closing "]".
            symbols.update(
                symbol
                for symbol in found[1:-1][:1] + found[2:-1].replace("-", "")
                if symbol in PRINTABLE
            )
        elif found.lower() == _UNICODE:
            symbols.update([*PRINTABLE, _UNICODE])
        else:
            symbols.update(CLASSES[found.lower()])
        if reader.take(",") is None:
            return frozenset(symbols)


def _warn_of_ranges(brackets: str) -> None:
    if ranges := ranges_in(brackets):
        first, last = ranges[0].split("-")
        names = [_CLASS_OF_RANGE.get(each, f"each character of {each}") for each in ranges]
        warn_caller(
            f"password rules have no ranges, so in {brackets} {ranges[0]} means just {first} and "
            f"{last}; write {', '.join(names)}"
        )
