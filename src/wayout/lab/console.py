"""An observer that prints a search."""

import sys
from typing import TextIO

from wayout._core.errors import InputError, brief
from wayout.grid.model import Grid
from wayout.grid.moves import Cell
from wayout.lab import terminal
from wayout.lab.scene import layers_of
from wayout.lab.summary import describe
from wayout.search.events import Event, EventKind
from wayout.search.result import Result


class ConsoleView:
    r"""When a search ends, prints the maze with the path and what was explored, then the figures.

    Args:
        file: Where to print; standard output by default.
        draw: Whether to draw a maze. By default it is drawn if it fits the terminal.

    >>> import io, wayout
    >>> maze = wayout.load(io.StringIO("S..#\n##.E"))
    >>> result = wayout.solve(maze, observers=[ConsoleView()])  # doctest: +ELLIPSIS
    S**#
    ##*E
    S start  E exit  * path  . explored  # wall
    <BLANKLINE>
    Path found (astar)
      cost      4
      steps     4
      expanded  5
      time      ...
    """

    def __init__(self, file: TextIO | None = None, *, draw: bool | None = None) -> None:
        if file is not None and not hasattr(file, "write"):
            raise InputError(f"file must be an open text file, not {brief(file)}")
        self._file = file
        self._draw = draw
        self._maze: Grid | None = None  # The maze being searched, if it is to be drawn.
        self._start: Cell | None = None
        self._explored: list[Cell] = []

    def notify(self, event: Event) -> None:
        """Collect the expanded cells, and print on the last event."""
        if event.kind == EventKind.STARTED:
            self._maze, self._start, self._explored = None, event.state, []
            if isinstance(event.space, Grid) and (
                terminal.fits(event.space) if self._draw is None else self._draw
            ):
                self._maze = event.space
        elif event.result is not None:
            self._print(event, event.result)
        elif self._maze is not None:
            self._explored.append(event.state)

    def _print(self, event: Event, result: Result) -> None:
        file = self._file or sys.stdout
        if self._maze is not None:
            colour = terminal.has_colour(file)
            layers = layers_of(self._maze, self._start, event.goals, self._explored, result.path)
            print(
                *terminal.draw(self._maze, layers, colour),
                terminal.legend(colour),
                "",
                sep="\n",
                file=file,
            )
        print(describe(result), file=file)
