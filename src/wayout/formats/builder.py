"""The Builder pattern: a builder reads one format, and the steps after that are shared."""

import copy
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief, warn_caller
from wayout._core.source import PathOrFile, Source
from wayout._core.text import CODE_PAGES
from wayout.grid import access
from wayout.grid.costs import size_in_words
from wayout.grid.lattice import Lattice
from wayout.grid.map_info import MapInfo
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.grid.world import Frame

GRID_OPTIONS: tuple[str, ...] = ("moves", "corners", "edge_cost", "zero", "cell_size", "start")
GRID_OPTIONS += ("goals", "hex", "staggered", "elevation", "slope_cost", "turn_cost")
GRID_OPTIONS += ("transform", "crs")
MAX_CELLS = 1 << 28

Options = dict[str, Any]


@dataclass
class Blueprint:
    """The contents of a maze file, from which a `Grid` is built.

    Attributes:
        costs: As for `Grid`. In an array of `uint8`, 0 is a wall whatever the option `zero`.
        start: The start, if the file has one.
        goals: The goals, if the file has any.
        moves: How many, unless the caller says otherwise. A volume has 6 in place of 4.
        reading: How the file was understood, in a few words.
        warnings: Warnings to issue about a file that is nevertheless valid.

    >>> Blueprint([[1, 1]], start=(0, 0), goals=[(0, 1)]).moves
    4
    """

    costs: Any
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    moves: int = 4
    reading: str = ""
    warnings: Sequence[str] = ()


@dataclass
class MapBlueprint(Blueprint):
    """A blueprint with the fields that only the built-in formats supply.

    Attributes:
        thin_walls: For each cell, a bit for each orthogonal direction that a wall blocks.
        frame: The map's position in world coordinates.
        picture: The RGB image that the map was read from.
        wall_advice: How else the file can be read, for the error that an end is in a wall.
        pixel_frame: For a game map, its position in pixels.
        lattice: For a hex or staggered map, how its cells lie.
    """

    thin_walls: NDArray[np.uint8] | None = None
    frame: Frame | None = None
    picture: NDArray[np.uint8] | None = None
    wall_advice: str = ""
    pixel_frame: Frame | None = None
    lattice: Lattice | None = None


class _FileSource(Source):
    """A source that the library read itself, and that can list the files read along with it."""

    @property
    def companions(self) -> Sequence[str]:
        return self._companions


def as_source(path: PathOrFile | Source, encoding: str | None = None) -> Source:
    """Read a path or an open file. `encoding` is for bytes whose encoding is not yet known."""
    source = path if isinstance(path, Source) else _FileSource.read(path)
    if encoding is not None and source.encoding is None:
        source = copy.copy(source)
        source.encoding = encoding
    return source


def skipping(source: Source, lines: Any) -> Source:
    """The source with its first lines made blank, so that the others keep their numbers."""
    if not (hasattr(lines, "__index__") and lines >= 0):
        raise InputError(f"skip must be a number of lines, 0 or more, not {brief(lines)}")
    if not lines:
        return source
    *skipped, rest = source.text.split("\n", min(lines, len(source.text)))
    if len(skipped) < lines or not rest.strip():
        raise source.error(f"nothing is left after {lines} lines; skip fewer")
    source = copy.copy(source)
    source.text = "\n" * lines + rest
    return source


class MazeBuilder(ABC):
    """Builds a `Grid` from a file of one format. To add one, subclass and `register_builder`.

    Attributes:
        name: The format's name, as given in the `format` option.
        suffixes: In lower case, with the dot. Used if no builder recognises the contents.
        options: The names of the options that `read` understands, besides those of `Grid`.

    >>> import io
    >>> class Corridor(MazeBuilder):
    ...     name = "corridor"
    ...     def read(self, source, options):
    ...         return Blueprint([[1] * int(source.text)])
    >>> Corridor().build(io.StringIO("7")).shape
    (1, 7)
    """

    name = ""
    suffixes: Sequence[str] = ()
    options: Sequence[str] = ()

    def recognises(self, source: Source) -> bool:
        """Whether the file's contents are definitely in this format."""
        return False

    @abstractmethod
    def read(self, source: Source, options: Options) -> Blueprint:
        """Parse the file, or raise `source.error(...)`. `options` holds only those given."""

    def build(self, path: PathOrFile | Source, **options: Any) -> Grid:
        """Read `path` as this format. The options are those of `wayout.load`."""
        source = as_source(path, options.get("encoding"))
        options = {name: value for name, value in options.items() if value is not None}
        if "skip" not in self.options:  # A builder that lists the option applies it itself.
            source = skipping(source, options.get("skip", 0))
        known = dict.fromkeys((*GRID_OPTIONS, *self.options, "max_cells", "encoding", "skip"))
        for name in options:
            if name not in known:
                raise source.error(
                    f"the {self.name} format has no option {name!r}; it has {', '.join(known)}"
                )
        blueprint = self.read(source, options)
        for warning in blueprint.warnings:
            warn_caller(f"{source.name}: {warning}")

        extras = blueprint if isinstance(blueprint, MapBlueprint) else MapBlueprint(blueprint.costs)
        costs = np.asanyarray(blueprint.costs)
        if costs.ndim in (2, 3):
            check_size(source, options, *costs.shape)
        if options.get("zero") == "free" and costs.dtype == np.uint8:
            costs = np.ma.masked_equal(costs, 0)
        given = _arguments_of(blueprint, extras, options)
        try:
            start, goals = given.pop("start"), given.pop("goals")
            grid = Grid(costs, **given)
            frame = access.info_of(grid).frame
            # The ends come after the advice, which an error about them includes.
            access.set_info(grid, MapInfo(wall_advice=extras.wall_advice))
            grid.start, grid.goals = start, goals
            if extras.thin_walls is not None:
                access.add_thin_walls(grid, extras.thin_walls)
        except InputError as error:
            raise source.error(str(error)) from None
        name = Path(source.name).name
        companions = source.companions if isinstance(source, _FileSource) else ()
        info = MapInfo(
            name,
            companions,
            frame,
            extras.picture,
            wall_advice=extras.wall_advice,
            pixel_frame=extras.pixel_frame,
        )
        access.set_info(grid, info)
        grid.reading = (
            f"{self.name or type(self).__name__}, {size_in_words(grid.shape)}"
            + f": {blueprint.reading}" * bool(blueprint.reading)
        )
        if source.encoding in CODE_PAGES:
            grid.reading += f", in {source.encoding}"
        return grid


def _arguments_of(blueprint: Blueprint, extras: MapBlueprint, options: Options) -> Options:
    """The arguments of `Grid`: the file's own, unless the caller gave others."""
    own: Options = {"start": blueprint.start, "goals": blueprint.goals, "transform": extras.frame}
    is_shifted = not options.keys().isdisjoint(("hex", "staggered"))
    if blueprint.moves != 4 and not is_shifted:
        own["moves"] = blueprint.moves
    if extras.lattice is not None and not is_shifted:
        own[extras.lattice.tiling] = extras.lattice.layout
    if extras.frame is not None and "crs" in options:
        own["transform"] = extras.frame[:6]
    if extras.frame is not None and "transform" in options:
        own["crs"] = extras.frame.crs or None
    return own | {name: options[name] for name in GRID_OPTIONS if name in options}


def check_size(source: Source, options: Options, *shape: int) -> None:
    """Enforce `max_cells`. Call this before allocating an array whose size comes from a file."""
    limit = options.get("max_cells", MAX_CELLS)
    if not hasattr(limit, "__index__"):
        raise InputError(f"max_cells must be a whole number, not {brief(limit)}")
    if math.prod(shape) > operator.index(limit):
        raise LimitError(
            f"{source.name}: {size_in_words(shape)} is past the limit of {limit:,} cells; "
            "if the file is sound, raise max_cells (--max-cells)"
        )


def choice(options: Options, name: str, *choices: str) -> str | None:
    """The value of an option that must be one of `choices`, or None if it was not given."""
    value = options.get(name)
    if not (value is None or (isinstance(value, str) and value in choices)):
        raise InputError(
            f"{name} must be {' or '.join(map(repr, choices))} for this file, not {brief(value)}"
        )
    return value


def legend_of(options: Options, keys: str, example: str) -> Mapping[Any, float]:
    """The option `legend`, checked. `keys` and `example` tell an error's reader what it maps."""
    legend = options.get("legend", {})
    if not (
        isinstance(legend, Mapping)
        and all(isinstance(cost, Real) and float(cost) >= 0 for cost in legend.values())
    ):
        raise InputError(
            f'legend must map {keys} to costs, such as {{"{example}": 5}}, not {brief(legend)}'
        )
    return legend


def only_start(
    source: Source, options: Options, starts: Sequence[Cell], mark: str, lines: Sequence[int] = ()
) -> Cell | None:
    """The file's start, if any. Several are an error, unless the `start` option overrides them.

    `lines` gives each row's line number in a text file.
    """
    if len(starts) > 1 and "start" not in options:
        first, second = starts[:2]
        where = f"at {first}, and this at {second}"
        if lines:
            where = (
                f"in column {first[1] + 1}"
                if first[0] == second[0]
                else f"on line {lines[first[0]]}"
            )
        raise source.error(
            f'a second start "{mark}" (the first is {where}); keep one or pass --start',
            lines[second[0]] if lines else None,
        )
    return starts[0] if starts else None
