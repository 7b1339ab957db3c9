"""The Builder pattern: a builder reads one format, and the steps after that are shared."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._core.source import PathOrFile, Source
from wayout.grid.model import Grid
from wayout.grid.moves import Cell

GRID_OPTIONS = ("moves", "corners", "edge_cost", "zero", "start", "goals")


class Marker(NamedTuple):
    """A start as a file marks it."""

    cell: Cell
    symbol: str
    line: int  # 0 in a file that has no lines.


class Blueprint(NamedTuple):
    """What a file says. Walls are `False`, 0 or infinity among the costs."""

    costs: NDArray[Any]
    starts: Sequence[Marker] = ()
    goals: Sequence[Cell] = ()
    moves: int = 4


class MazeBuilder(ABC):
    """Builds a `Grid` from a file of one format."""

    @abstractmethod
    def recognises(self, source: Source) -> bool:
        """Whether the file's contents look like this format."""

    @abstractmethod
    def read(self, source: Source) -> Blueprint:
        """Parse the file, or raise `source.error(...)`."""

    def build(self, path: PathOrFile | Source, **options: Any) -> Grid:
        """Read `path` as this format. The options are those of `Grid`, and override the file."""
        for name in options:
            if name not in GRID_OPTIONS:
                raise InputError(
                    f"there is no option {name!r}; choose from {', '.join(GRID_OPTIONS)}"
                )
        options = {name: value for name, value in options.items() if value is not None}
        source = path if isinstance(path, Source) else Source.read(path)
        blueprint = self.read(source)
        if "start" not in options:
            options["start"] = _only_start(source, blueprint.starts)
        if options.get("zero") == "free":
            blueprint = blueprint._replace(costs=np.ma.masked_equal(blueprint.costs, 0))
        try:
            return Grid(
                blueprint.costs, **{"moves": blueprint.moves, "goals": blueprint.goals, **options}
            )
        except InputError as error:
            raise source.error(str(error)) from None


def _only_start(source: Source, starts: Sequence[Marker]) -> Cell | None:
    if len(starts) > 1:
        first, second = starts[:2]
        where = (
            f"in column {first.cell[1] + 1}"
            if first.line == second.line
            else f"on line {first.line}"
        )
        if not first.line:
            where = f"at {first.cell}, and this at {second.cell}"
        raise source.error(
            f'a second start "{second.symbol}" (the first is {where}); keep one or pass --start',
            second.line,
        )
    return starts[0].cell if starts else None
