"""Writes a `.wayout` file."""

from typing import BinaryIO

from wayout.formats.saved import grids
from wayout.formats.saved.archive import ArchiveWriter
from wayout.grid import access
from wayout.grid.model import Grid


def write_whole(grid: Grid, file: BinaryIO) -> None:
    """An edit waits until the file is written, so that the index in it is that of its map."""
    access.without_edits(grid, _write_grid, grid, file)


def _write_grid(grid: Grid, file: BinaryIO) -> None:
    contents = grids.contents_of(grid)
    with ArchiveWriter(file) as archive:
        contents.write(archive)
