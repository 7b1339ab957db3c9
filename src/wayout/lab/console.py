"""An observer that prints a search."""

import sys
from typing import TextIO

from wayout._core.errors import InputError, brief
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.lab import terminal
from wayout.lab.animation import play
from wayout.lab.layers import layers_of
from wayout.lab.summary import describe
from wayout.lab.trace import TracingObserver
from wayout.search.result import Result


class ConsoleView(TracingObserver):
    r"""When a search ends, prints the maze with its path and explored cells, then statistics.

    For a graph, or any other space, it prints only the statistics.

    Args:
        file: Where to print; standard output by default.
        draw: Whether to draw a maze. By default it is drawn if it fits the terminal.
        animate: On a terminal, animate the search instead of drawing it, scaled down to fit.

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

    def __init__(
        self, file: TextIO | None = None, *, draw: bool | None = None, animate: bool = False
    ) -> None:
        if file is not None and not hasattr(file, "write"):
            raise InputError(f"file must be an open text file, not {brief(file)}")
        self._file = file
        self._draw = draw
        self._animate = animate

    def _will_animate(self) -> bool:
        return self._animate and terminal.can_move_cursor(self._file or sys.stdout)

    def _should_record(self, grid: Grid) -> bool:
        if len(grid.shape) == 3:
            if self._draw or self._animate:
                raise InputError(
                    "a 3-D grid cannot be drawn in text; save a picture, such as a .png"
                )
            return False
        return self._will_animate() or (terminal.fits(grid) if self._draw is None else self._draw)

    def _finished(self, result: Result) -> None:
        file = self._file or sys.stdout
        if self._trace is not None:
            colour = terminal.has_colour(file)
            if self._will_animate():
                play(self._trace, file)
            else:
                print(
                    *terminal.draw(self._trace.grid, layers_of(self._trace), colour),
                    sep="\n",
                    file=file,
                )
            print(
                terminal.legend(colour, access.thin_walls_of(self._trace.grid) is None),
                end="\n\n",
                file=file,
            )
        print(describe(result), file=file)
