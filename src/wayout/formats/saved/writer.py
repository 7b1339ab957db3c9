"""Writes a `.wayout` file."""

from typing import TYPE_CHECKING, BinaryIO

from wayout.formats.saved import MANIFEST, grid_contents
from wayout.formats.saved.archive import ArchiveWriter
from wayout.formats.saved.index import write_index
from wayout.formats.saved.manifest import Contents
from wayout.grid import access
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.graph.model import Graph


def write_whole(space: "Grid | Graph", file: BinaryIO) -> None:
    """An edit of a grid waits until the file is written, so that the index is that of the map."""
    if isinstance(space, Grid):
        access.without_edits(space, lambda: _write(grid_contents.contents_of(space), file))
    else:
        from wayout.formats.saved import graphs

        _write(graphs.contents_of(space), file)


def _write(contents: Contents, file: BinaryIO) -> None:
    """Only a grid's arrays of bytes are compressed. The rest shrinks little, and slowly."""
    manifest = contents.manifest()
    members = {f"{name}.npy": array for name, array in contents.arrays.items()}
    with ArchiveWriter(file) as archive:
        archive.add_bytes(MANIFEST, manifest)
        for name, member in {**members, **contents.extras}.items():
            if isinstance(member, bytes):
                archive.add_bytes(name, member)
            else:
                archive.add_array(name, member, compress=member.itemsize == 1)
        if contents.prepared is not None:
            write_index(archive, contents)
