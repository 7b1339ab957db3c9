"""The `.map` format of Nathan Sturtevant's Moving AI benchmarks."""

import re

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options
from wayout.formats.codes import GOAL_CODE, START_CODE, WALL, lines_of
from wayout.formats.drawn.table import by_character

LEGEND = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", WALL)
_EITHER_CASE = LEGEND | {symbol.lower(): cost for symbol, cost in LEGEND.items()}
_EXPECTED = "a Moving AI map has . G S (open) and @ O T W (blocked)"
_HEADER = re.compile(r"\s*(type[ \t]+[\w-]+|(height|width)[ \t]+\d+)[ \t]*(\n|$)", re.IGNORECASE)
# A map of type `raw` is binary after its header.
_RAW_HEADER = re.compile(rb"type raw\s+height \d")


class MovingAIMazeBuilder(MazeBuilder):
    r"""Reads a header of `type`, `height`, `width` and `map`, then the rows. Moves are 8-way.

    >>> import io
    >>> text = "type octile\nheight 1\nwidth 3\nmap\n.@.\n"
    >>> MovingAIMazeBuilder().build(io.StringIO(text)).costs
    array([[ 1., inf,  1.]])
    """

    name = "movingai"

    def recognises(self, source: Source) -> bool:
        return bool(_RAW_HEADER.match(source.data)) or bool(
            _HEADER.match(source.text[:4096])
            and re.search(r"(?im)^\s*(map|type\s+[\w-]+)\s*$", source.text[:4096])
        )

    def read(self, source: Source, options: Options) -> Blueprint:
        if _RAW_HEADER.match(source.data):
            raise _other_type(source, "raw", 1)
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
        table = by_character(source, options, rows, range(top + 1, top + 1 + height), width)
        for symbol in table.counts.keys() - _EITHER_CASE.keys():
            at, col = table.find([symbol])[0]
            raise source.error(
                f"unknown character {symbol!r} in column {col + 1}; {_EXPECTED}", table.lines[at]
            )
        blueprint = Blueprint(
            table.look_up(_EITHER_CASE, np.uint8), moves=8, reading="open . G S, walls @ O T W"
        )
        # Other programs read S and G as open ground, so `encode` can use them to mark the start and
        # the goals.
        starts, goals = (sum(table.counts.get(s, 0) for s in pair) for pair in ("Ss", "Gg"))
        if starts == 1 and goals and table.counts.keys().isdisjoint("OTWotw"):
            blueprint.start, blueprint.goals = table.find("Ss")[0], table.find("Gg")
            blueprint.reading += ", start 'S', goal 'G'"
        return blueprint


def _read_header(source: Source, lines: list[str]) -> tuple[int, int, int]:
    """The height, the width, and the number of lines before the first row."""
    sizes: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        match line.lower().split():
            case [] | ["type", "octile"]:
                pass
            case ["type", other]:
                raise _other_type(source, other, number)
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


def _other_type(source: Source, name: str, line: int) -> InputError:
    return source.error(
        f"a Moving AI map of type {name[:40]!r} cannot be read; save it as type octile", line
    )


def encode(codes: NDArray[np.uint8]) -> bytes:
    if (codes == GOAL_CODE).any() != (codes == START_CODE).any():
        raise InputError(
            "the map format holds a start with its goals, or neither; set both or none"
        )
    rows, cols = codes.shape
    header = f"type octile\nheight {rows}\nwidth {cols}\nmap\n"
    return header.encode() + lines_of(codes, "@.........SG")
