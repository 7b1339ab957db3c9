"""Parses a list of lock codes, in any of the common ways of writing one."""

import re

from wayout._core.errors import brief
from wayout._core.source import Source
from wayout.lock.wheels import Wheels

_SEPARATORS = " \t\u00a0\u200b,;[](){}\"'`\u2018\u2019\u201c\u201d"
_ASSIGNMENT = re.compile(r"^[\s{]*[\"']?[A-Za-z_][\w :]*[\"']?\s*[=:]\s*(?=[\[({])")


def read_codes(source: Source, wheels: Wheels) -> list[str]:
    """The codes in a text: one per line, separated by commas or spaces, or in a list literal.

    A character that is one of the lock's symbols is never taken for punctuation.

    >>> read_codes(Source(b'deadends = ["01", "20"]  # jams', "list"), Wheels(2, "012"))
    ['01', '20']
    """
    separators = "".join(mark for mark in _SEPARATORS if mark not in wheels.symbols)
    word = re.compile(f"[^\n{re.escape(separators)}]+")
    codes: list[str] = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if "#" not in wheels.symbols:
            line = line.partition("#")[0]
        if not codes and not any(mark in wheels.symbols for mark in "=:"):
            line = _ASSIGNMENT.sub("", line[:200]) + line[200:]
        for code in word.findall(line):
            if problem := wheels.problem_with(code):
                has_lines = "\n" in source.text
                raise source.error(
                    f"the dead end {brief(code)} {problem}", number if has_lines else None
                )
            codes.append(code)
    return codes
