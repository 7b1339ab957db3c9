"""`load` picks the builder for a file."""

from typing import Any

from wayout._core.source import PathOrFile, Source
from wayout.formats.builder import MazeBuilder
from wayout.formats.movingai import MovingAIMazeBuilder
from wayout.formats.pixels import PictureMazeBuilder
from wayout.formats.text import TextFileMazeBuilder
from wayout.grid.model import Grid

# The first that recognises a file reads it. The last takes whatever is left.
BUILDERS: list[MazeBuilder] = [PictureMazeBuilder(), MovingAIMazeBuilder(), TextFileMazeBuilder()]


def load(path: PathOrFile, **options: Any) -> Grid:
    """Read a maze or map, in the format that its contents show.

    Args:
        path: A file's path, or an open file.
        **options: Those of `Grid`: `moves`, `corners`, `edge_cost`, `zero`, `start` and `goals`.
            They override what the file says.

    >>> import io
    >>> load(io.StringIO("S..#.E"), moves=8)
    <Grid 1x6, 8-way, start (0, 0), goals [(0, 5)]>
    """
    source = Source.read(path)
    builder = next(builder for builder in BUILDERS if builder.recognises(source))
    return builder.build(source, **options)
