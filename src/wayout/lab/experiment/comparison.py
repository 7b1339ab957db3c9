"""`compare`, and the `Comparison` that it returns."""

import base64
import html
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from rich.console import Console

from wayout._core.errors import InputError, brief
from wayout.formats.loader import load
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.lab.contenders import contenders_of
from wayout.lab.experiment import tables
from wayout.lab.experiment.trials import (
    ALGORITHMS,
    REPEATS,
    TIMEOUT,
    Trial,
    run_trial,
    standard_mazes,
    with_fair_rivals,
)
from wayout.lab.summary import counted
from wayout.search.strategies import PathFindingStrategy

Maze = Grid | str | os.PathLike[str]


class Comparison:
    """What `compare` measured. It prints as a table, and in a notebook has a chart too.

    >>> import wayout
    >>> comparison = wayout.compare(wayout.generate("empty", 9), algorithms=["astar"], repeats=1)
    >>> comparison, comparison.rows[0]["cost"]
    (<Comparison of 1 algorithm on 1 maze>, 12)
    """

    def __init__(self, trials: Sequence[Trial], repeats: int, timeout: float) -> None:
        self._trials, self._repeats, self._timeout = trials, repeats, timeout

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each algorithm on each maze, as `wayout compare --json` prints them."""
        return [row._asdict() for trial in self._trials for row in trial.rows]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `report.md`, `results.csv`, the pictures, the mazes and a viewer, as `--out` does.

        It replaces the files of an earlier comparison, and refuses to replace any of yours.
        """
        from wayout.lab.experiment import report  # Matplotlib is slow to load.

        if not isinstance(folder, str | os.PathLike) or "\0" in os.fspath(folder):
            raise InputError(f"save takes the name of a folder, not {brief(folder)}")
        report.prepare_folder(Path(folder), {trial.name: trial.maze for trial in self._trials})
        report.write_folder(Path(folder), self._trials, self._repeats, self._timeout)

    def __str__(self) -> str:
        text, width = io.StringIO(), tables.UNLIMITED_WIDTH
        console = Console(file=text, width=width, color_system=None, force_jupyter=False)
        console.print(tables.terminal_table(self._trials, False, width))
        return "\n".join([text.getvalue(), *tables.notes(self._trials, self._repeats)])

    def __repr__(self) -> str:
        algorithms = counted(len(self._trials[0].rows), "algorithm")
        return f"<Comparison of {algorithms} on {counted(len(self._trials), 'maze')}>"

    def _repr_html_(self) -> str:
        from wayout.lab.experiment.charts import comparison_chart

        notes = (
            f"<p>{html.escape(note)}</p>" for note in tables.notes(self._trials, self._repeats)
        )
        chart = base64.b64encode(comparison_chart(self._trials)).decode()
        # The classes stop a notebook from reading text between dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{tables.as_html(self._trials)}'
            f'{"".join(notes)}<img src="data:image/png;base64,{chart}" style="max-width: 100%" '
            'alt="Bar charts of the times, cells expanded, path lengths and costs"></div>'
        )


def compare(
    mazes: Maze | Iterable[Maze] | Mapping[str, Maze] | None = None,
    *,
    algorithms: Iterable[PathFindingStrategy | str] = ALGORITHMS,
    repeats: int = REPEATS,
    timeout: float = TIMEOUT,
) -> Comparison:
    """Run some algorithms on some mazes, and measure their times, work and paths.

    A strategy of your own has its answers checked. If it raises, never ends or is wrong, its row
    says so. It is plain Python, so the textbook versions of the others are timed beside it.

    Args:
        mazes: A grid that has a start and goals, or a file; a list of them; or a dict of them by
            name. The default is the standard six.
        algorithms: Strategies, or names as for `solve`, or "astar:1.5" for a weight and "beam:100"
            for a width.
        repeats: How many times each is timed.
        timeout: The seconds after which one search in plain Python is stopped.

    >>> import wayout
    >>> maze = wayout.Grid([[1, 9, 1], [1, 1, 1]], start=(0, 0), goals=[(0, 2)])
    >>> comparison = compare({"swamp": maze}, algorithms=["bfs", wayout.AStarStrategy(1.5)])
    >>> [(row["algorithm"], row["cost"], row["excess"]) for row in comparison.rows]
    [('bfs', 10, 1.5), ('astar:1.5', 4, 0.0)]
    """
    if not (isinstance(repeats, Integral) and repeats >= 1):
        raise InputError(f"repeats must be a whole number, 1 or more, not {brief(repeats)}")
    if not (isinstance(timeout, Real) and timeout > 0):
        raise InputError(f"timeout must be more than 0 seconds, not {brief(timeout)}")
    contenders = with_fair_rivals(contenders_of(_as_list(algorithms)))
    if not contenders:
        raise InputError("algorithms is empty; give at least one name or strategy")
    trials = []
    for name, maze in _named(mazes).items():
        try:
            trials.append(run_trial(name, maze, contenders, repeats, timeout))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return Comparison(trials, repeats, timeout)


def _as_list(given: Any) -> list[Any]:
    is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _named(mazes: Any) -> dict[str, Grid]:
    """Each maze under a name of its own. A name that two would have is numbered."""
    if mazes is None:
        return standard_mazes()
    given = list(mazes.values()) if isinstance(mazes, Mapping) else _as_list(mazes)
    grids = list(map(_as_grid, given))
    if not grids:
        raise InputError("mazes is empty; give at least one, or None for the standard six")
    if isinstance(mazes, Mapping):
        names = list(map(str, mazes))
    else:
        files = (Path(access.info_of(grid).name).name for grid in grids)
        names = [file or f"maze {number}" for number, file in enumerate(files, 1)]
    named = {}
    for number, (name, grid) in enumerate(zip(names, grids, strict=True), 1):
        if grid.start is None or not grid.goals:
            raise InputError(f"{name} needs a start and a goal; set its start and its goals")
        named[name if names.count(name) == 1 else f"{name} ({number})"] = grid
    return named


def _as_grid(maze: Any) -> Grid:
    if isinstance(maze, Grid):
        return maze.copy()  # A later edit must not change what `save` draws.
    if isinstance(maze, str | os.PathLike):
        return load(maze)
    raise InputError(
        f"a maze to compare is a Grid or a file's name, not {brief(maze)}; "
        "for an array, pass Grid(costs, start=..., goals=[...])"
    )
