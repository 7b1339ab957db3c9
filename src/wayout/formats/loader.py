"""`load` picks the builder for a file: by its contents first, and its suffix second."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wayout._core.errors import InputError, brief
from wayout._core.source import PathOrFile, Source
from wayout.formats.arrays import NpyMazeBuilder
from wayout.formats.builder import MazeBuilder, as_source, skipping
from wayout.formats.drawn.text import TextFileMazeBuilder
from wayout.formats.drawn.thin import ThinWallMazeBuilder
from wayout.formats.images.pictures import PictureMazeBuilder
from wayout.formats.images.ros import RosMazeBuilder
from wayout.formats.json_cells import JsonMazeBuilder
from wayout.formats.ldtk import LdtkMazeBuilder
from wayout.formats.movingai import MovingAIMazeBuilder
from wayout.formats.not_mazes import error_if_no_maze, refuse_graphs, refuse_lists_of_records
from wayout.formats.rasters import EsriMazeBuilder, GeoTiffMazeBuilder
from wayout.formats.saved.builder import SavedMazeBuilder
from wayout.formats.svg import SvgMazeBuilder
from wayout.formats.tiled.builder import TiledMazeBuilder
from wayout.formats.voxels import VoxelMazeBuilder
from wayout.formats.wall_lists import MicromouseMazeBuilder, PyamazeMazeBuilder
from wayout.formats.workbooks import WorkbookMazeBuilder
from wayout.grid.model import Grid

_FALLBACK = TextFileMazeBuilder()
BUILDERS: list[MazeBuilder] = [
    SavedMazeBuilder(),
    PictureMazeBuilder(),
    NpyMazeBuilder(),
    WorkbookMazeBuilder(),
    GeoTiffMazeBuilder(),
    MovingAIMazeBuilder(),
    VoxelMazeBuilder(),
    EsriMazeBuilder(),
    SvgMazeBuilder(),
    RosMazeBuilder(),
    LdtkMazeBuilder(),
    TiledMazeBuilder(),
    JsonMazeBuilder(),
    PyamazeMazeBuilder(),
    MicromouseMazeBuilder(),
    ThinWallMazeBuilder(),
    _FALLBACK,
]


def register_builder(builder: MazeBuilder) -> None:
    """Register a builder for `load` to try before all the existing ones.

    >>> import io, wayout
    >>> class Square(MazeBuilder):
    ...     def recognises(self, source):
    ...         return source.text.startswith("square ")
    ...     def read(self, source, options):
    ...         side = int(source.text.split()[1])
    ...         return wayout.Blueprint([[1] * side] * side)
    >>> register_builder(Square())
    >>> load(io.StringIO("square 3")).shape
    (3, 3)
    """
    if not isinstance(builder, MazeBuilder):
        raise InputError(
            f"register_builder takes an instance of a MazeBuilder, not {brief(builder)}"
        )
    BUILDERS.insert(0, builder)


def load(path: PathOrFile | Source, *, format: str | None = None, **options: Any) -> Grid:
    """Read a maze or map. `grid.reading` then says how it was understood.

    Args:
        path: A file's path, or an open file.
        format: The name of a format, to use instead of detecting it.
        **options: Options of `Grid`, which override the file; `max_cells`; a text's `encoding`,
            and how many lines to `skip`; and the format's own options, such as
            `wall`, `floor`, `start_symbol`, `goal_symbol` and `legend`.
            `cell_size="map"` uses the cell size that the file states. `elevation` may be a file,
            and if it is the map's own file, every cell costs 1.

    >>> import io
    >>> load(io.StringIO("A~~%-B"), legend={"~": 5}).reading
    "text, 1x6: walls '%', floor '-', costs '~', start 'A', goal 'B'"
    """
    source = as_source(path, options.get("encoding"))
    if isinstance(options.get("elevation"), str | os.PathLike):
        from wayout.formats.elevation import load_with_elevation

        return load_with_elevation(source, partial(load, source, format=format), options)
    if format is not None:
        return _builder_named(format).build(source, **options)
    shown = source  # What the builders are shown, to recognise their formats.
    with suppress(InputError):  # `build` reports a bad option, and a workbook skips rows itself.
        shown = skipping(source, options.get("skip") or 0)
    refuse_graphs(shown)
    if builder := _builder_for(shown):
        return builder.build(source, **options)
    refuse_lists_of_records(shown)
    try:
        return _FALLBACK.build(source, **options)
    except InputError as error:
        raise error_if_no_maze(shown) or error from None


def recognised_format(source: Source) -> str | None:
    """The name of the format that the file's contents are definitely in, if there is one."""
    builder = _recognising_builder(source)
    return None if builder is None else builder.name or type(builder).__name__


def parse_legend(text: str) -> dict[str, float]:
    """Parse the text form of the `legend` option, such as "~=5,^=wall"."""
    entry = r"(.[^=,]*)=(wall|inf|\d+\.?\d*)"
    if not re.fullmatch(rf"{entry}(,{entry})*", text):
        raise InputError(
            f"{brief(text)} is not a legend; write SYMBOL=COST,..., such as '~=5,^=wall'"
        )
    return {
        symbol: float(cost.replace("wall", "inf"))
        for symbol, cost in re.findall(f"{entry},?", text)
    }


def _builder_named(format: str) -> MazeBuilder:
    for builder in BUILDERS:
        if builder.name == format:
            return builder
    raise InputError(
        f"there is no format {brief(format)}; "
        f"choose from {', '.join(builder.name for builder in BUILDERS)}"
    )


def _recognising_builder(source: Source) -> MazeBuilder | None:
    for builder in BUILDERS:
        with suppress(InputError):  # Raised if a text format's builder is shown a binary file.
            if builder.recognises(source):
                return builder
    return None


def _builder_for(source: Source) -> MazeBuilder | None:
    if not source.data:
        raise source.error("the file is empty; save the maze again")
    if builder := _recognising_builder(source):
        return builder
    suffix = Path(source.name).suffix.lower()
    return next((builder for builder in BUILDERS if suffix in builder.suffixes), None)
