"""Reads a table written as an array literal in source code."""

import re

from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.table import Table, by_token

_LIST_OPENING = re.compile(
    r"""[\[({]\s*(?:\#[^\n]*\s*)?(?:[\[({]\s*[-+\w"'.]|["'][^\n:]*?["']\s*[,\])])|^\s*\[\s*[-\d"']""",
    re.MULTILINE,
)
_LIST_PART = re.compile(
    r"""("[^"\n]*"|'[^'\n]*')|(?:\#|//)[^\n]*|([\[({])|([\])}])|([^\s,\[\](){}"']+)"""
)


def list_literal(source: Source, options: Options) -> Table | None:
    """The table in Python, JSON, NumPy or C brackets, if the file has one. Nothing is evaluated."""
    text = source.text
    opening = _LIST_OPENING.search(text, 0, 4096)
    if opening is None:
        return None
    rows: list[list[str]] = []
    lines: list[int] = []
    depth, row, line, counted = 0, [], 1, 0
    for part in _LIST_PART.finditer(text, opening.start()):
        quoted, opens, closes, bare = part.groups()
        if quoted or bare:
            if depth == 0:
                break
            row.append(quoted or bare)
        elif opens or closes:
            depth += 1 if opens else -1
            line, counted = line + text.count("\n", counted, part.start()), part.start()
            if closes and row:
                rows.append(row)
                lines.append(line)
            row = []
            if depth < 0 or (depth == 0 and not rows[-1:] and closes):
                break
    if depth > 0 or not rows:
        raise source.error(
            "a bracket is never closed; the list is damaged or cut off",
            text.rstrip().count("\n") + 1,
        )
    # MATLAB separates rows with semicolons.
    if len(rows) == 1 and any(";" in item and item[0] not in "\"'" for item in rows[0]):
        rows = [row.split() for row in " ".join(rows[0]).strip("; ").split(";")]
        return by_token(source, options, rows, lines * len(rows))
    # Each row is one string.
    if len(rows) == 1 and all(item[0] in "\"'" and len(item) > 3 for item in rows[0]):
        return by_token(
            source, options, [list(item[1:-1]) for item in rows[0]], lines * len(rows[0])
        )
    return by_token(source, options, rows, lines)
