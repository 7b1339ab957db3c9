"""Drawings with walls between the cells: `+--+`, `o---o`, box lines, and `_|`."""

import math
import re
from collections import Counter
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size, only_start
from wayout.formats.drawn.body import body_of
from wayout.formats.drawn.symbols import end_symbols, given_symbols
from wayout.formats.wall_lists import thin_blueprint
from wayout.grid.moves import Cell

_BOX_LINES = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(map(ord, "\u2500\u2501\u2550"), "-")
    | dict.fromkeys(map(ord, "\u2502\u2503\u2551"), "|")
)
_POSTED_TOP = re.compile(r"\s*([+o.*])(?=.*-)[-+o.* A-Za-z]*\1\s*")
_UNDERSCORED_TOP = re.compile(r"[ .,]*_[ _.,A-Za-z]*")
_PATH_MARKS = ".*\u00b7"  # A solver's marks, which are neither walls nor ends.


class _Drawing(NamedTuple):
    """The lines, less their indent, and how many columns and lines each cell takes."""

    rows: list[str]
    lines: list[int]
    post: str  # Empty in a drawing of underscores.
    across: int
    down: int


class ThinWallMazeBuilder(MazeBuilder):
    r"""Reads a drawing whose walls lie between its cells. Coordinates and steps are in those cells.

    >>> import io
    >>> ThinWallMazeBuilder().build(io.StringIO("+--+--+\n|S  E |\n+--+--+"))
    <Grid 1x2, 4-way, start (0, 0), goals [(0, 1)]>
    """

    name = "thin"
    options = ("start_symbol", "goal_symbol", "floor")

    def recognises(self, source: Source) -> bool:
        head = source.text[:8192].translate(_BOX_LINES)
        return (
            ("-" in head or "_" in head) and "#" * 4 not in head and _drawing_in(source) is not None
        )

    def read(self, source: Source, options: Options) -> Blueprint:
        drawing = _drawing_in(source)
        if drawing is None:
            raise source.error(
                "this is no drawing of thin walls, with posts evenly spaced as in +--+--+"
            )
        rows, lines, post, across, down = drawing
        for row, line in zip(rows, lines, strict=True):
            if any(match.start() % across for match in re.finditer(r"\|", row)):
                raise source.error(
                    'a "|" is out of line with the posts; add or remove a space', line
                )
        width = max(map(len, rows))
        width += (1 - width) % across
        check_size(source, options, len(rows) // down, width // across)
        if (len(rows) - 1) % down or len(rows[-1]) <= width - across - 1 + bool(post):
            raise source.error(
                "the drawing has no whole bottom wall; it is damaged or cut off", lines[-1]
            )
        text = "".join(row.ljust(width) for row in rows).encode("utf-32-le", "surrogatepass")
        points = np.frombuffer(text, "<u4").reshape(len(rows), width)

        def between_posts(lines: NDArray[Any], symbol: str) -> Any:
            return (
                (lines[:, :-1] == ord(symbol)).reshape(len(lines), -1, across)[:, :, 1:].any(axis=2)
            )

        horizontal = between_posts(points[::down], "-" if post else "_")
        vertical = (
            (points[1:, ::across] == ord("|")).reshape(len(horizontal) - 1, down, -1).any(axis=1)
        )
        if (
            horizontal.shape[1] > 3
            and horizontal[0].mean() > 0.75
            and (~horizontal[-1]).sum() > 2 + horizontal.shape[1] // 8
        ):
            raise source.error(
                "the bottom wall is mostly missing; the drawing is damaged or cut off", lines[-1]
            )

        marks = _marks(source, options, drawing, points, (len(vertical), horizontal.shape[1]))
        starts, goals = end_symbols(options, Counter(symbol for symbol, _, _ in marks))
        for symbol, _, line in marks:
            if symbol not in starts + goals:
                raise source.error(
                    f"unknown character {symbol!r}; "
                    "say what it is with --start-symbol, --goal-symbol or --floor",
                    line,
                )
        start_cells, goal_cells = (
            [*dict.fromkeys(cell for symbol, cell, _ in marks if symbol in wanted)]
            for wanted in (starts, goals)
        )
        blueprint = thin_blueprint(horizontal, vertical, gaps_are_ends=not marks)
        if marks:
            blueprint.start = only_start(
                source, options, start_cells, "".join(starts[:1]), lines[1::down]
            )
            blueprint.goals = goal_cells
            blueprint.reading += "".join(
                f", {name} {symbols[0]!r}"
                for name, symbols in (("start", starts), ("goal", goals))
                if symbols
            )
            if (
                not post
                and across == 2
                and any(cell[0] < len(vertical) - 1 for _, cell, _ in marks)
            ):
                blueprint.warnings = [
                    'a letter stands where a "_" could, so its cell is taken to be open below'
                ]
        return blueprint


def _drawing_in(source: Source) -> _Drawing | None:
    body = body_of(source)
    numbered = [
        (row.translate(_BOX_LINES).rstrip(), line)
        for row, line in zip(body.rows, body.lines, strict=True)
    ]
    drawn = [place for place, (row, _) in enumerate(numbered) if row]
    first, last = drawn[0], drawn[-1]
    # A lone letter above or below is a label on the gap beside it.
    labels = [
        place
        for place in {first, last}
        if len(drawn) > 3 and re.fullmatch(r"(\s*[A-Za-z]\b){1,2}", numbered[place][0])
    ]
    first, last = drawn[first in labels], drawn[-1 - (last in labels)]
    for place in labels:
        row, line = numbered[first if place < first else last]
        merged = (
            wall if mark == " " else mark
            for wall, mark in zip_longest(row, numbered[place][0], fillvalue=" ")
        )
        numbered[first if place < first else last] = "".join(merged), line
    rows, lines = map(list, zip(*numbered[first : last + 1], strict=True))
    posted = _POSTED_TOP.fullmatch(rows[0]) if "-" in rows[0] else None
    if (
        len(rows) < 2
        or not (posted or _UNDERSCORED_TOP.fullmatch(rows[0]))
        or not any("|" in row for row in rows)
    ):
        return None
    post = posted[1] if posted else ""
    verticals = re.compile(f"[|{re.escape(post)}]")
    places = {match.start() for row in rows for match in verticals.finditer(row)}
    indent = min(places)
    across = math.gcd(*(place - indent for place in places))
    down = math.gcd(*(n for n, row in enumerate(rows) if post in row or "-" in row)) if post else 1
    if across < 2 and post and rows[0].count(post) > 2:
        # If the posts are even, it is a wall that is out of line, and `read` says which.
        posts = (at for row in rows for at, symbol in enumerate(row) if symbol == post)
        across = pitch if (pitch := math.gcd(*(at - indent for at in posts))) > 2 else across
    if (
        across < 2
        or (post and down < 2)
        or (max(places) - indent == across and len(rows) - 1 <= down)
    ):
        return None
    return _Drawing(
        [_with_side_labels(row, indent, max(places)) for row in rows], lines, post, across, down
    )


def _with_side_labels(row: str, left: int, right: int) -> str:
    """The part of a line from `left` to `right`, with a letter beside it moved into its gap."""
    before, inside, after = row[:left].strip(), row[left : right + 1], row[right + 1 :].strip()
    if len(before) == 1 and before.isalpha() and inside.startswith(" "):
        inside = before + inside[1:]
    if len(after) == 1 and after.isalpha() and inside.endswith(" "):
        return inside[:-1] + after
    return inside + row[right + 1 :]


def _marks(
    source: Source,
    options: Options,
    drawing: _Drawing,
    points: NDArray[Any],
    shape: tuple[int, int],
) -> list[tuple[str, Cell, int]]:
    """Each character that is no part of a wall, with the nearest cell and its line."""
    ends = given_symbols(options, "start_symbol", ()) + given_symbols(options, "goal_symbol", ())
    plain = {*" -|_,", drawing.post, *_PATH_MARKS, *given_symbols(options, "floor", ())} - set(ends)
    places = np.argwhere(
        ~np.isin(points, [ord(symbol) for symbol in plain if len(symbol) == 1])
    ).tolist()
    return [
        (
            chr(points[y, x]),
            (
                min(max(y - 1, 0) // drawing.down, shape[0] - 1),
                min(max(x - 1, 0) // drawing.across, shape[1] - 1),
            ),
            drawing.lines[y],
        )
        for y, x in places
    ]
