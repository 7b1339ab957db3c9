"""The charts and maze pictures in an experiment's report."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from wayout.lab.canvas import Canvas
from wayout.lab.experiment.tables import printable
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.summary import caption, title_of
from wayout.lab.trace import TraceRecorder
from wayout.search.solver import solve

# The Okabe-Ito palette. Bars are always in the same order, so colour is not the only cue.
_COLOURS = {
    "bfs": "#0072B2",
    "dfs": "#E69F00",
    "dijkstra": "#56B4E9",
    "astar": "#D55E00",
    "jps": "#009E73",
    "theta": "#CC79A7",
    "auto": "#000000",
}
_PANELS: dict[str, Callable[[Row], float | None]] = {
    "Time in ms, with its spread": lambda row: row.ms,
    "Cells expanded": lambda row: row.expanded,
    "Path length in cells": lambda row: row.cells,
    "Path cost": lambda row: row.cost,
}
_DPI = 110
_MAX_LABEL_LENGTH = 32


def comparison_chart(trials: Sequence[Trial]) -> bytes:
    """Labelled bar charts of time, cells expanded, path length and cost, on log scales."""
    algorithms = [row.algorithm for row in trials[0].rows]
    group = len(algorithms) + 1
    figure = Figure((15, min(1.5 + 0.2 * group * len(trials), 200)), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for axes, (title, value_of) in zip(panels, _PANELS.items(), strict=True):
        values = [value for trial in trials for row in trial.rows if (value := value_of(row))] or [
            1
        ]
        left = 10 ** math.floor(math.log10(min(values) * 0.8))
        axes.set(
            xscale="log",
            xlim=(left, max(values) * (max(values) / left) ** 0.25),
            xlabel="logarithmic scale",
        )
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
        for number, trial in enumerate(trials):
            for place, row in enumerate(trial.rows, number * group):
                _add_bar(
                    axes,
                    place,
                    row,
                    value_of(row),
                    left,
                    row.ms_stdev if axes is panels[0] else None,
                )
        if max(values) < 50 * left:
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _number(value)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(axis="x", color="#e3e3e3")
        axes.set_axisbelow(True)
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right"]].set_visible(False)
    middles = np.arange(len(trials)) * group + (len(algorithms) - 1) / 2
    panels[0].set_yticks(middles, [_label(trial.name) for trial in trials], parse_math=False)
    panels[0].set_ylim(group * len(trials) - 1, -1)
    handles = [Patch(color=_COLOURS[name], label=title_of(name)) for name in algorithms]
    figure.legend(
        handles=handles, loc="outside upper center", ncols=len(handles), frameon=False, fontsize=11
    )
    return _png(figure)


def _add_bar(
    axes: Any, place: int, row: Row, value: float | None, left: float, spread: float | None
) -> None:
    if value is not None:
        axes.barh(
            place, value, 0.86, color=_COLOURS[row.algorithm], xerr=spread, error_kw={"lw": 1}
        )
    end = left if value is None else value + (spread or 0)
    text = "no path" if value is None else _number(value)
    axes.annotate(
        text,
        (end, place),
        (4, 0),
        textcoords="offset points",
        va="center",
        fontsize=8.5,
        annotation_clip=False,
    )


def maze_picture(trial: Trial) -> bytes:
    """A panel for each algorithm, with what it explored and its path."""
    across = 1 if len(trial.rows) == 1 or trial.maze.shape[1] > 3 * trial.maze.shape[0] else 2
    down, width = math.ceil(len(trial.rows) / across), 10 / across
    height = min(max(width * trial.maze.shape[0] / trial.maze.shape[1], 0.6), 7)
    figure = Figure((10, down * (height + 0.35) + 0.9), layout="constrained")
    legend: dict[str, tuple[int, ...]] = {}
    for number, row in enumerate(trial.rows, 1):
        recorder = TraceRecorder()
        result = solve(trial.maze, algorithm=row.algorithm, observers=[recorder])
        canvas = Canvas(recorder.trace, round(max(width, height) * _DPI))
        axes = figure.add_subplot(down, across, number)
        axes.imshow(canvas.picture())
        axes.set_title(caption(result), fontsize=11)
        axes.set_axis_off()
        legend |= canvas.legend()
    figure.suptitle(_label(trial.name), fontweight="bold", parse_math=False)
    handles = [
        Patch(color=tuple(np.divide(colour, 255)), label=name) for name, colour in legend.items()
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    return _png(figure)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _label(name: str) -> str:
    return printable(name if len(name) <= _MAX_LABEL_LENGTH else f"...{name[-_MAX_LABEL_LENGTH:]}")


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings():
        # A maze's name may use characters that the font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format="png", dpi=_DPI)
    return file.getvalue()
