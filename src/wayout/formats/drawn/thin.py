"""Drawings of walls between cells: `+--+`, `o---o`, `-` and `|` alone, box lines, and `_|`."""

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
from wayout.formats.drawn.compact import expanded
from wayout.formats.drawn.symbols import end_symbols, given_symbols, lone_start
from wayout.formats.wall_lists import thin_blueprint
from wayout.grid.moves import Cell

_BOX_LINES = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(map(ord, "\u2500\u2501\u2550"), "-")
    | dict.fromkeys(map(ord, "\u2502\u2503\u2551"), "|")
)
_TOP_WITH_POSTS = re.compile(r"\s*([+o.*])(?=.*-)[-+o.* A-Za-z]*\1\s*")
_TOP_WITHOUT_POSTS = re.compile(r" (?=.*-)[- A-Za-z]*")
_UNDERSCORED_TOP = re.compile(r"[ .,]*_[ _.,A-Za-z]*")
_PATH_MARKS = ".*\u00b7"  # Characters that draw a solution path, and are ignored.


class _Drawing(NamedTuple):
    """A drawing's lines without their indentation, and the size of a cell in characters."""

    rows: list[str]
    lines: list[int]
    post: str  # The character at wall corners. Empty in a drawing of underscores.
    cell_width: int
    cell_height: int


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
        head = re.sub(r"\A(\s*#.*\n)+(?=\s*[^#\s])", "", head)  # It may be a comment.
        has_lines = "-" in head or "_" in head or head.count("+") > 3
        return has_lines and "#" * 4 not in head and _drawing_in(source) is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        drawing = _drawing_in(source)
        if drawing is None:
            raise source.error(
                "this is no drawing of thin walls, with posts evenly spaced as in +--+--+"
            )
        rows, lines, post, cell_width, cell_height = drawing
        for row, line in zip(rows, lines, strict=True):
            if any(match.start() % cell_width for match in re.finditer(r"\|", row)):
                raise source.error(
                    'a "|" is out of line with the posts; add or remove a space', line
                )
        width = max(map(len, rows))
        width += (1 - width) % cell_width
        check_size(source, options, len(rows) // cell_height, width // cell_width)
        # The last cell may be open below. Where no post is drawn, the line then ends sooner still.
        shortest_bottom = width - cell_width + {"": 0, " ": -1}.get(post, 1)
        if (len(rows) - 1) % cell_height or len(rows[-1]) < shortest_bottom:
            raise source.error(
                "the drawing has no whole bottom wall; it is damaged or cut off", lines[-1]
            )
        text = "".join(row.ljust(width) for row in rows).encode("utf-32-le", "surrogatepass")
        points = np.frombuffer(text, "<u4").reshape(len(rows), width)

        def between_posts(lines: NDArray[Any], symbol: str) -> Any:
            return (
                (lines[:, :-1] == ord(symbol))
                .reshape(len(lines), -1, cell_width)[:, :, 1:]
                .any(axis=2)
            )

        horizontal = between_posts(points[::cell_height], "-" if post else "_")
        vertical = (
            (points[1:, ::cell_width] == ord("|"))
            .reshape(len(horizontal) - 1, cell_height, -1)
            .any(axis=1)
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
        unknown = Counter(symbol for symbol, _, _ in marks if symbol not in starts + goals)
        starts = lone_start(unknown, starts, goals)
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
                source, options, start_cells, "".join(starts[:1]), lines[1::cell_height]
            )
            blueprint.goals = goal_cells
            blueprint.reading += "".join(
                f", {name} {symbols[0]!r}"
                for name, symbols in (("start", starts), ("goal", goals))
                if symbols
            )
            if (
                not post
                and cell_width == 2
                and any(cell[0] < len(vertical) - 1 for _, cell, _ in marks)
            ):
                blueprint.warnings = [
                    'a letter stands where a "_" could, so its cell is taken to be open below'
                ]
        return blueprint


def _drawing_in(source: Source) -> _Drawing | None:
    body = body_of(source)
    if rows := expanded(body.rows):
        body = body._replace(rows=rows, lines=[line for line in body.lines for _ in "12"][:-1])
    numbered = [
        (row.translate(_BOX_LINES).rstrip(), line)
        for row, line in zip(body.rows, body.lines, strict=True)
    ]
    non_blank = [place for place, (row, _) in enumerate(numbered) if row]
    first, last = non_blank[0], non_blank[-1]
    # A single letter above or below the drawing labels the adjacent gap.
    labels = [
        place
        for place in {first, last}
        if len(non_blank) > 3 and re.fullmatch(r"(\s*[A-Za-z]\b){1,2}", numbered[place][0])
    ]
    first, last = non_blank[first in labels], non_blank[-1 - (last in labels)]
    for place in labels:
        row, line = numbered[first if place < first else last]
        merged = (
            wall if mark == " " else mark
            for wall, mark in zip_longest(row, numbered[place][0], fillvalue=" ")
        )
        numbered[first if place < first else last] = "".join(merged), line
    rows, lines = map(list, zip(*numbered[first : last + 1], strict=True))
    posted = _TOP_WITH_POSTS.fullmatch(rows[0]) if "-" in rows[0] else None
    is_postless = not posted and bool(_TOP_WITHOUT_POSTS.fullmatch(rows[0]))
    if (
        len(rows) < 2
        or not (posted or is_postless or _UNDERSCORED_TOP.fullmatch(rows[0]))
        or not any("|" in row for row in rows)
    ):
        return None
    post = posted[1] if posted else " " * is_postless
    # Where posts are spaces, there is one at each end of a run of dashes.
    verticals = re.compile(r"\|| (?=-)|(?<=-)(?!-)" if is_postless else f"[|{re.escape(post)}]")
    places = {match.start() for row in rows for match in verticals.finditer(row)}
    indent = min(places)
    cell_width = math.gcd(*(place - indent for place in places))
    cell_height = (
        math.gcd(
            *(n for n, row in enumerate(rows) if "-" in row or (post in row if posted else not row))
        )
        if post
        else 1
    )
    if cell_width < 2 and posted and rows[0].count(post) > 2:
        # If the posts are evenly spaced, then a "|" is misaligned. Use the posts' spacing, so that
        # `read` can report the line.
        posts = (at for row in rows for at, symbol in enumerate(row) if symbol == post)
        cell_width = (
            pitch if (pitch := math.gcd(*(at - indent for at in posts))) > 2 else cell_width
        )
    if (
        cell_width < 2
        or (post and cell_height < 2)
        or (max(places) - indent == cell_width and len(rows) - 1 <= cell_height)
    ):
        return None
    return _Drawing(
        [_with_side_labels(row, indent, max(places)) for row in rows],
        lines,
        post,
        cell_width,
        cell_height,
    )


def _with_side_labels(row: str, left: int, right: int) -> str:
    """Crop a line to `left`..`right`, moving a letter outside either side into the adjacent gap."""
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
    """Each character that is not part of a wall, with its nearest cell and its line number."""
    ends = given_symbols(options, "start_symbol", ()) + given_symbols(options, "goal_symbol", ())
    plain = {*" -|_,", drawing.post, *_PATH_MARKS, *given_symbols(options, "floor", ())} - set(ends)
    places = np.argwhere(
        ~np.isin(points, [ord(symbol) for symbol in plain if len(symbol) == 1])
    ).tolist()
    return [
        (
            chr(points[y, x]),
            (
                min(max(y - 1, 0) // drawing.cell_height, shape[0] - 1),
                min(max(x - 1, 0) // drawing.cell_width, shape[1] - 1),
            ),
            drawing.lines[y],
        )
        for y, x in places
    ]
