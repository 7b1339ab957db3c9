"""Moving AI's voxel maps (`.3dmap`)."""

import re

import numpy as np

from wayout._core.errors import brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size

_HEADER = re.compile(r"\s*(voxel|rev_voxel)[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)[ \t]*(\n|$)", re.I)
_VOXEL = re.compile(r"\s*(\d{1,9}\s+\d{1,9}\s+\d{1,9}\s*)?", re.ASCII)


class VoxelMazeBuilder(MazeBuilder):
    r"""Reads `voxel X Y Z`, and then a blocked x y z on each line. A cell is `(x, y, z)`.

    After `rev_voxel` the lines are the open cells.

    >>> import io
    >>> VoxelMazeBuilder().build(io.StringIO("voxel 1 1 2\n0 0 1\n")).costs
    array([[[ 1., inf]]])
    """

    name = "3dmap"
    suffixes = (".3dmap",)

    def recognises(self, source: Source) -> bool:
        return bool(_HEADER.match(source.text[:4096]))

    def read(self, source: Source, options: Options) -> Blueprint:
        header = _HEADER.match(source.text)
        if not header or not all(re.fullmatch(r"0*[1-9]\d{0,8}", n) for n in header.group(2, 3, 4)):
            raise source.error('expected "voxel" and then three sizes, each from 1 up', 1)
        shape = tuple(map(int, header.group(2, 3, 4)))
        check_size(source, options, *shape)
        lines, top = source.text[header.end() :].split("\n"), header[0].count("\n") + 1
        for number, line in enumerate(lines, top):
            if not _VOXEL.fullmatch(line):
                raise source.error(
                    f"expected x y z, not {brief(line)}; the file is damaged or cut off", number
                )
        cells = np.array(" ".join(lines).split(), np.int64).reshape(-1, 3)
        for row in np.flatnonzero((cells >= shape).any(axis=1))[:1].tolist():
            number = [at for at, line in enumerate(lines, top) if line.strip()][row]
            raise source.error(f"this voxel is outside the size {shape}; mend the header", number)
        lists_walls = header[1].lower() == "voxel"
        is_open = np.full(shape, lists_walls)
        is_open[tuple(cells.T)] = not lists_walls
        return Blueprint(is_open, moves=26, reading="a cell is (x, y, z)")
