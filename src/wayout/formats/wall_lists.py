"""Formats that list each cell's walls: pyamaze's CSV, and micromouse `.num` and `.maz`."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.borders import BY_GAPS
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, check_size

_MAZ_SIDE = 16

# A cell's row and column, its walls (up, down, left, right), and its line number in the file.
_Entry = tuple[int, int, bool, bool, bool, bool, int]


def thin_blueprint(
    horizontal: NDArray[np.bool_], vertical: NDArray[np.bool_], gaps_are_ends: bool
) -> Blueprint:
    """Build a blueprint from masks of the horizontal and vertical walls, including the border."""
    sides = horizontal[:-1], horizontal[1:], vertical[:, :-1], vertical[:, 1:]
    walls = sum(side.astype(np.uint8) << direction for direction, side in enumerate(sides))
    blueprint = MapBlueprint(
        np.ones(sides[0].shape, np.uint8),
        reading="walls between cells",
        thin_walls=np.asarray(walls),
    )
    last_row, last_col = len(vertical) - 1, horizontal.shape[1] - 1
    gaps = [
        *((0, col) for col in np.flatnonzero(~horizontal[0]).tolist()),
        *((row, 0) for row in np.flatnonzero(~vertical[:, 0]).tolist()),
        *((row, last_col) for row in np.flatnonzero(~vertical[:, -1]).tolist()),
        *((last_row, col) for col in np.flatnonzero(~horizontal[-1]).tolist()),
    ]
    gaps = list(dict.fromkeys(gaps))
    if gaps_are_ends and len(gaps) == 2:
        blueprint.start, blueprint.goals = gaps[0], gaps[1:]
        blueprint.reading += BY_GAPS
    return blueprint


def _from_entries(source: Source, options: Options, entries: list[_Entry]) -> Blueprint:
    if not entries:
        raise source.error("it lists no cells; the file is cut off", 1)
    rows, cols = (max(entry[axis] for entry in entries) + 1 for axis in (0, 1))
    check_size(source, options, rows, cols)
    if len({entry[:2] for entry in entries}) != rows * cols or len(entries) != rows * cols:
        raise source.error(
            f"it should list each of {rows}x{cols} cells once; the file is damaged or cut off",
            entries[-1][-1],
        )
    table = np.array(sorted(entries)).reshape(rows, cols, -1)
    up, down, left, right = table[:, :, 2:6].astype(bool).transpose(2, 0, 1)
    horizontal, vertical = (
        np.concatenate([up, down[-1:]]),
        np.concatenate([left, right[:, -1:]], axis=1),
    )
    if (clash := (horizontal[1:] != down) | (vertical[:, 1:] != right)).any():
        raise source.error(
            "this cell and its neighbour disagree about the wall between them",
            int(table[clash][0, -1]),
        )
    if (
        not (down[-1].all() and right[:, -1].all())
        and up[0].all()
        and left[:, 0].all()
        and (~down[-1]).sum() + (~right[:, -1]).sum() > 2
    ):
        raise source.error(
            "cells open onto others that are not listed; the file is cut off", entries[-1][-1]
        )
    return thin_blueprint(horizontal, vertical, gaps_are_ends=True)


def _numbers(source: Source, skip: int, wanted: str) -> Iterator[tuple[list[int], int]]:
    """The six numbers on each line that is not blank, after the first `skip` such lines."""
    numbered = [
        (line, text) for line, text in enumerate(source.text.split("\n"), 1) if text.strip(" \t,;")
    ]
    for line, text in numbered[skip:]:
        fields = re.findall(r'[^\s,;"()]+', text)
        if (
            len(fields) != 6
            or not all(re.fullmatch(r"[0-9]{1,9}", field) for field in fields)
            or not set(fields[2:]) <= {"0", "1"}
        ):
            raise source.error(f"expected {wanted}; the file is damaged or cut off", line)
        yield list(map(int, fields)), line


class PyamazeMazeBuilder(MazeBuilder):
    """Reads pyamaze's CSV: a cell counted from 1, then E, W, N and S, where 1 is open."""

    name = "pyamaze"

    def recognises(self, source: Source) -> bool:
        return re.match(r"\W*cell\W+E\W+W\W+N\W+S\b", source.text[:200], re.IGNORECASE) is not None

    def read(self, source: Source, options: Options) -> Blueprint:
        entries: list[_Entry] = []
        for (row, col, east, west, north, south), line in _numbers(
            source, 1, '"(row, col)",E,W,N,S'
        ):
            if not (row and col):
                raise source.error("pyamaze counts rows and columns from 1, and this has a 0", line)
            entries.append((row - 1, col - 1, not north, not south, not west, not east, line))
        return _from_entries(source, options, entries)


class MicromouseMazeBuilder(MazeBuilder):
    """Reads `.num`, with "x y N E S W" on each line, and `.maz`, with a byte for each cell.

    In both, y increases upwards. ASCII micromouse drawings are read by `ThinWallMazeBuilder`.
    """

    name = "micromouse"
    suffixes = (".num",)

    def recognises(self, source: Source) -> bool:
        if _is_maz(source):
            return True
        # The first cell has walls south and west, and the second is the one above or beside it.
        first_two = r"\s*0 0 [01] [01] 1 1\s*\n(0 1 [01] [01] [01] 1|1 0 [01] [01] 1 [01])\s*\n"
        return bool(
            re.match(first_two, source.text[:200])
            and re.search(r"(?m)^([2-9] \d+|\d+ [2-9])( [01]){4}\s*$", source.text[:400])
        )

    def read(self, source: Source, options: Options) -> Blueprint:
        if _is_maz(source):
            cells = [
                ([*divmod(place, _MAZ_SIDE), *(byte >> bit & 1 for bit in range(4))], 0)
                for place, byte in enumerate(source.data)
            ]
        else:
            cells = list(_numbers(source, 0, "x y N E S W"))
        top = max((fields[1] for fields, _ in cells), default=0)
        entries = [
            (top - y, x, bool(north), bool(south), bool(west), bool(east), line)
            for (x, y, north, east, south, west), line in cells
        ]
        return _from_entries(source, options, entries)


def _is_maz(source: Source) -> bool:
    return (
        len(source.data) == _MAZ_SIDE**2
        and max(source.data) < 16
        and all(byte & 8 for byte in source.data[:_MAZ_SIDE])
    )
