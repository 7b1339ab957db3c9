"""Turns a pattern into a nondeterministic automaton, by Thompson's construction.

The parser is that of Python's `re`, which also decides what each single character matches. So the
syntax, the flags and the Unicode classes are exactly Python's. Anchors become lookarounds.
"""

import re
from collections.abc import Callable
from functools import cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from wayout._core.errors import InputError, LimitError, brief

END = 0  # The node at which the whole pattern has matched, if the string ends there.
FOUND = 1  # The node at which a lookaround's pattern has matched, whatever follows.
MOST_NODES = 50_000


class Read(NamedTuple):
    test: int  # An index into `NFA.tests`.
    then: int


class Fork(NamedTuple):
    branches: list[int]


class Lookahead(NamedTuple):
    is_positive: bool
    start: int
    then: int


class Lookbehind(NamedTuple):
    is_positive: bool
    number: int  # An index into `NFA.lookbehinds`.
    then: int


_BOUNDARY = r"(?<=\w)(?!\w)|(?<!\w)(?=\w)"
# Before Python 3.14, \B does not match in an empty string.
_NOT_EMPTY = "" if re.match(r"\B", "") else r"(?:(?<=[\s\S])|(?=[\s\S]))"
_ANCHORS = {
    "AT_BEGINNING_STRING": r"(?<![\s\S])",
    "AT_END_STRING": r"(?![\s\S])",
    "AT_BEGINNING": r"\A",
    "AT_END": r"(?=\n?\Z)",
    "AT_BOUNDARY": _BOUNDARY,
    "AT_NON_BOUNDARY": rf"(?!{_BOUNDARY}){_NOT_EMPTY}",
}
_MULTILINE_ANCHORS = _ANCHORS | {"AT_BEGINNING": r"(?<![^\n])", "AT_END": r"(?![^\n])"}
_BACKREFERENCE_CURE = "for repeated characters, use MaxRepeat, Pairs or Distinct"
_REFUSED = {
    "GROUPREF": f"a backreference, which no finite automaton can follow; {_BACKREFERENCE_CURE}",
    "GROUPREF_EXISTS": "a conditional group; write the two cases with |",
    "ATOMIC_GROUP": "an atomic group; write (?:...), since nothing here backtracks",
    "POSSESSIVE_REPEAT": "a possessive quantifier; drop its +, since nothing here backtracks",
}
_TYPE_FLAGS = re.ASCII | re.UNICODE
_parsed = cache(_parser.parse)


class NFA:
    """
    Attributes:
        tests: For each set of characters in the pattern, a function that tests for it.
        lookbehinds: The first node of each. One that is inside another comes before it.
        widths: The least and the greatest length of a match. The latter may be None.
    """

    def __init__(self, pattern: str, flags: int) -> None:
        self.nodes: list[Any] = [None, None]
        self.tests: list[Callable[[str], object]] = []
        self.lookbehinds: list[int] = []
        self._pattern = pattern
        self._test_numbers: dict[object, int] = {}
        self._lookbehind_numbers: dict[object, int] = {}
        try:
            tree = _parser.parse(pattern, flags)
            if tree.data[:1] == _parsed("^").data:  # A match is of the whole string anyway.
                del tree.data[0]
            if tree.data[-1:] == _parsed("$").data:
                del tree.data[-1]
            self.start = self._sequence(tree, tree.state.flags, END)
            least, most = tree.getwidth()
        except (re.error, OverflowError, ValueError) as error:
            raise InputError(f"the pattern {brief(pattern)} is not valid: {error}") from None
        except RecursionError:
            raise LimitError(f"the pattern {brief(pattern)} is nested too deeply") from None
        self.has_lookarounds = not {Lookahead, Lookbehind}.isdisjoint(map(type, self.nodes))
        self.widths = least, most if most < _parser.MAXREPEAT else None

    def _add(self, node: Any) -> int:
        if len(self.nodes) > MOST_NODES:
            raise LimitError(
                f"the pattern {brief(self._pattern)} has more than {MOST_NODES:,} parts once its "
                "repeats are written out; use * or +, and give the policy a length"
            )
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _sequence(self, items: Any, flags: int, then: int) -> int:
        """The first node of a part that matches `items`, and goes on to the node `then`."""
        for item in reversed(items.data):
            then = self._item(item, flags, then)
        return then

    def _item(self, item: Any, flags: int, then: int) -> int:
        kind, argument = item
        match kind.name:
            case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                return self._add(Read(self._test_for(item, flags), then))
            case "BRANCH":
                return self._add(Fork([self._sequence(each, flags, then) for each in argument[1]]))
            case "SUBPATTERN":
                _, added, removed, items = argument
                kept = flags & ~_TYPE_FLAGS if added & _TYPE_FLAGS else flags
                return self._sequence(items, (kept | added) & ~removed, then)
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self._repeat(argument[2], flags, argument[0], argument[1], then)
            case "AT":
                anchors = _MULTILINE_ANCHORS if flags & re.MULTILINE else _ANCHORS
                return self._sequence(_parsed(anchors[argument.name]), flags, then)
            case "ASSERT" | "ASSERT_NOT" if argument[0] > 0:
                start = self._sequence(argument[1], flags, FOUND)
                return self._add(Lookahead(kind.name == "ASSERT", start, then))
            case "ASSERT" | "ASSERT_NOT":
                number = self._lookbehind(argument[1], flags)
                return self._add(Lookbehind(kind.name == "ASSERT", number, then))
            case "FAILURE":
                return self._add(Fork([]))
        raise InputError(f"the pattern {brief(self._pattern)} has {_REFUSED.get(kind.name, kind)}")

    def _repeat(self, items: Any, flags: int, least: int, most: int, then: int) -> int:
        first = then
        if most == _parser.MAXREPEAT:
            first = self._add(Fork([then]))
            self.nodes[first].branches.append(self._sequence(items, flags, first))
        else:
            for _ in range(most - least):
                first = self._add(Fork([then, self._sequence(items, flags, first)]))
        for _ in range(least):
            following, first = first, self._sequence(items, flags, first)
            if first == following:  # An empty group adds no node, so no limit would end the loop.
                break
        return first

    def _lookbehind(self, items: Any, flags: int) -> int:
        if len(set(items.getwidth())) > 1:
            raise ValueError("a lookbehind needs a fixed-width pattern")
        key = id(items), flags
        if key not in self._lookbehind_numbers:
            start = self._sequence(items, flags, FOUND)
            self._lookbehind_numbers[key] = len(self.lookbehinds)
            self.lookbehinds.append(start)
        return self._lookbehind_numbers[key]

    def _test_for(self, item: Any, flags: int) -> int:
        key = item[0], tuple(item[1]) if isinstance(item[1], list) else item[1], flags
        if key not in self._test_numbers:
            self._test_numbers[key] = len(self.tests)
            alone = _parser.SubPattern(_parser.State(), [item])
            is_exact = item[0].name == "LITERAL" and not flags & re.IGNORECASE
            test = chr(item[1]).__eq__ if is_exact else _compiler.compile(alone, flags).match
            self.tests.append(test)
        return self._test_numbers[key]
