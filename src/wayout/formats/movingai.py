"""The `.map` format of Nathan Sturtevant's Moving AI benchmarks."""

import re

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, Marker, MazeBuilder
from wayout.formats.characters import GOAL_CODE, START_CODE, WALL, Characters, lines_of

LEGEND = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", WALL)
_EXPECTED = "a Moving AI map has . G S (open) and @ O T W (blocked)"
_HEADER = re.compile(r"\s*(type[ \t]+\w+|(height|width)[ \t]+\d+)[ \t]*(\n|$)", re.IGNORECASE)


class MovingAIMazeBuilder(MazeBuilder):
    r"""Reads a header of `type`, `height`, `width` and `map`, then the rows. Moves are 8-way.

    >>> import io
    >>> text = "type octile\nheight 1\nwidth 3\nmap\n.@.\n"
    >>> MovingAIMazeBuilder().build(io.StringIO(text)).costs
    array([[ 1., inf,  1.]])
    """

    def recognises(self, source: Source) -> bool:
        return _HEADER.match(source.text) is not None

    def read(self, source: Source) -> Blueprint:
        lines = [line.rstrip() for line in source.text.rstrip().split("\n")]
        height, width, top = _read_header(source, lines)
        rows = lines[top:]
        for line, row in enumerate(rows, top + 1):
            if len(row) != width:
                raise source.error(
                    f"this row has {len(row)} cells, but the header says width {width}; "
                    "the file is damaged or cut off",
                    line,
                )
        if len(rows) != height:
            raise source.error(
                f"the map has {len(rows)} rows, but the header says height {height}; "
                "the file is damaged or cut off",
                top + min(len(rows), height + 1),
            )
        characters = Characters(source, rows, top + 1, width)
        costs = characters.costs(LEGEND, _EXPECTED)
        # To other programs S and G are open ground, so `encode` can mark the ends with them.
        body = "".join(rows)
        if body.count("S") == 1 and "G" in body and not any(symbol in body for symbol in "OTW"):
            (start,) = characters.find("S")
            return Blueprint(
                costs,
                [Marker(start, "S", characters.line_of(start))],
                characters.find("G"),
                moves=8,
            )
        return Blueprint(costs, moves=8)


def _read_header(source: Source, lines: list[str]) -> tuple[int, int, int]:
    """The height, the width, and the number of lines before the first row."""
    sizes: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        match line.lower().split():
            case [] | ["type", _]:
                pass
            case ["height" | "width" as name, size] if re.fullmatch(
                "0*[1-9][0-9]{0,17}", size[:40]
            ):
                sizes[name] = int(size[:40])
            case ["map"] if len(sizes) == 2:
                while number < len(lines) and not lines[number]:
                    number += 1
                return sizes["height"], sizes["width"], number
            case _:
                missing = [
                    f'"{name} N", with N from 1 up'
                    for name in ("height", "width")
                    if name not in sizes
                ]
                wanted = missing[0] if missing else '"map"'
                raise source.error(f"expected {wanted}, not {line[:40]!r}", number)
    raise source.error('the header has no "map" line; the file is damaged or cut off', len(lines))


def encode(codes: NDArray[np.uint8]) -> bytes:
    if (codes == GOAL_CODE).any() != (codes == START_CODE).any():
        raise InputError(
            "the map format holds a start with its goals, or neither; set both or none"
        )
    rows, cols = codes.shape
    header = f"type octile\nheight {rows}\nwidth {cols}\nmap\n"
    return header.encode() + lines_of(codes, "@.........SG")
