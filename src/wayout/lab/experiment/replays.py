"""Runs a trial's searches again under observation, for the report's pictures and its viewer."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any, TypeVar

import numpy as np

from wayout.lab.contenders import Contender, is_textbook
from wayout.lab.experiment.entrants import WRONG, watched
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.trace import Trace, TraceRecorder
from wayout.lab.web import mazes, page, runs
from wayout.search.solver import solve

R = TypeVar("R")


def shown_in(trial: Trial) -> list[tuple[Contender, Row]]:
    """A textbook version is left out, since it is only there for its time."""
    pairs = zip(trial.contenders, trial.rows, strict=True)
    return [(contender, row) for contender, row in pairs if not is_textbook(contender)]


def trace_of(trial: Trial, contender: Contender, row: Row, timeout: float) -> Trace:
    """What the search explored, and its path even if that is wrong. It may be the bare maze."""
    if not contender.is_python:
        return _traced(trial, contender)
    trace = None
    if row.problem is None or row.status == WRONG:
        trace = _if_it_ends_well(timeout, partial(_traced_with_care, trial, contender))
    return trace or Trace.of_path(trial.maze, ())


def _traced(trial: Trial, contender: Contender) -> Trace:
    recorder = TraceRecorder()
    solve(trial.maze, algorithm=contender.strategy, observers=[recorder])
    return recorder.trace


def _traced_with_care(trial: Trial, contender: Contender) -> Trace:
    maze = trial.maze
    trace = _traced(trial._replace(maze=maze.copy()), contender)
    cells = np.asarray(maze.path_of(trace.path))
    trace.path = maze.path_of(np.clip(cells, 0, np.subtract(maze.shape, 1)).tolist())
    trace.start = maze.start
    return trace


def scene_of(trial: Trial, timeout: float) -> dict[str, Any] | None:
    """The searches that answered, with the table's times. It is None if the viewer shows none."""
    maze = trial.maze
    if not mazes.can_show(maze):
        return None
    recorded = []
    for contender, row in shown_in(trial):
        if row.ms is not None:
            with redirect_stdout(io.StringIO()):
                (run,) = runs.race(
                    maze, [contender], None, timeout if contender.is_python else None
                )
            recorded.append(run | {"seconds": row.ms / 1000})
    return page.scene(maze, trial.name, recorded) if recorded else None


def _if_it_ends_well(timeout: float, work: Callable[[], R]) -> R | None:
    """A user's strategy may fail only when it is observed, and that must not lose the report."""
    try:
        with redirect_stdout(io.StringIO()):
            return watched(timeout, work)
    except (Exception, SystemExit):
        return None
