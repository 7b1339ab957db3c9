"""Compact box drawing, in which every line of text is a line of posts.

Each post is one character whose arms show the walls that meet there, so the cells lie between the
lines of text. This file rewrites such a drawing with a line of text for the cells too.
"""

import math
import unicodedata
from collections import defaultdict

_HALF_LINES = set(map(chr, range(0x2574, 0x257C)))
_WORDS = {"u": "UP VERTICAL", "d": "DOWN VERTICAL", "l": "LEFT HORIZONTAL", "r": "RIGHT HORIZONTAL"}
_ARMS: dict[str, set[str]] = defaultdict(set) | {
    symbol: {
        arm
        for arm, words in _WORDS.items()
        if set(words.split()) & set(unicodedata.name(symbol).split())
    }
    for symbol in map(chr, range(0x2500, 0x2580))
}


def expanded(rows: list[str]) -> list[str] | None:
    """The drawing in `+`, `-` and `|`, with twice the lines, or None if it is not compact.

    Box characters also draw mazes in which each character is a cell. Those have letters or spaces
    where a post would be, and no half lines.
    """
    symbols = set("".join(rows))
    drawn = {symbol for symbol in symbols if _ARMS.get(symbol)}
    has_half_lines = not drawn.isdisjoint(_HALF_LINES)
    if not drawn or (symbols - drawn - {" "} and not has_half_lines):
        return None
    posts = [
        (y, x)
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row)
        if symbol in drawn and _ARMS[symbol] != {"l", "r"}
    ]
    corners = [y for y, x in posts if _ARMS[rows[y][x]] != {"u", "d"}]
    if math.gcd(*corners) != 1:
        return None
    left, right = min(x for _, x in posts), max(x for _, x in posts)
    pitch = math.gcd(*(x - left for _, x in posts))
    if pitch == 0 or (pitch == 1 and not has_half_lines and " " in "".join(map(str.strip, rows))):
        return None

    rows, lines = [row.ljust(right + 1) for row in rows], []
    for row, below in zip(rows, [*rows[1:], ""], strict=True):
        spans = (row[x : x + pitch + 1] for x in range(left, right, pitch))
        lines.append("+" + "+".join(_between_posts(span, drawn) for span in spans) + "+")
        pairs = zip(row[left::pitch], below[left::pitch], strict=False)
        lines.append(
            " ".join("|" if "d" in _ARMS[a] and "u" in _ARMS[b] else " " for a, b in pairs)
        )
    return lines[:-1]


def _between_posts(span: str, drawn: set[str]) -> str:
    """`span` runs from one post to the next. The result is a wall, a gap or a mark."""
    if marks := [symbol for symbol in span[:-1] if symbol not in drawn and symbol != " "]:
        return marks[0]
    if len(span) > 2:
        return "-" if set(span[1:-1]) <= drawn else " "
    return "-" if "r" in _ARMS[span[0]] and "l" in _ARMS[span[1]] else " "
