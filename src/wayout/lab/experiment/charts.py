"""The charts and maze pictures in an experiment's report."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from wayout.lab.contenders import TEXTBOOK_SUFFIX, Contender, is_textbook
from wayout.lab.experiment import replays
from wayout.lab.experiment.tables import status_of
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.pictures import canvas_for
from wayout.lab.summary import format_cost, printable

# The Okabe-Ito palette, and then Paul Tol's muted one. Bars are always in the legend's order, so
# colour is not the only cue.
_COLOURS = {
    "bfs": "#0072B2",
    "dfs": "#E69F00",
    "dijkstra": "#56B4E9",
    "astar": "#D55E00",
    "jps": "#009E73",
    "theta": "#CC79A7",
    "auto": "#000000",
}
_OTHER_COLOURS = ("#882255", "#117733", "#332288", "#999933", "#AA4499", "#44AA99", "#888888")
_PANELS: dict[str, Callable[[Row], float | None]] = {
    "Time in ms, with its spread": lambda row: row.ms,
    "Cells expanded": lambda row: row.expanded,
    "Path length in cells": lambda row: row.cells,
    "Path cost": lambda row: row.cost,
}
_DPI = 110
_LEGEND_COLUMNS = 6
_MAX_LABEL_LENGTH = 32


def comparison_chart(trials: Sequence[Trial]) -> bytes:
    """Labelled bar charts of time, cells expanded, path length and cost, on log scales."""
    contenders = trials[0].contenders
    styles, group = _styles(contenders), len(contenders) + 1
    legend_lines = math.ceil(len(contenders) / _LEGEND_COLUMNS)
    height = 1.25 + 0.25 * legend_lines + 0.2 * group * len(trials)
    figure = Figure((15, min(height, 200)), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for axes, (title, value_of) in zip(panels, _PANELS.items(), strict=True):
        values = [value for trial in trials for row in trial.rows if (value := value_of(row))]
        values = values or [1]
        left = 10 ** math.floor(math.log10(min(values) * 0.8))
        axes.set(
            xscale="log",
            xlim=(left, max(values) * (max(values) / left) ** 0.25),
            xlabel="logarithmic scale",
        )
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
        for number, trial in enumerate(trials):
            for place, row in enumerate(trial.rows, number * group):
                spread = row.ms_stdev if axes is panels[0] else None
                missing = status_of(row)
                if row.problem and axes is panels[0]:  # With no bar, it has no colour to go by.
                    missing = f"{trial.title_of(row)}: {missing}"
                _add_bar(axes, place, value_of(row), missing, left, spread, styles[row.algorithm])
        if max(values) < 50 * left:
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _number(value)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(axis="x", color="#e3e3e3")
        axes.set_axisbelow(True)
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right"]].set_visible(False)
    middles = np.arange(len(trials)) * group + (len(contenders) - 1) / 2
    panels[0].set_yticks(middles, [_label(trial.name) for trial in trials], parse_math=False)
    panels[0].set_ylim(group * len(trials) - 1, -1)
    handles = [Patch(**styles[each.name]) for each in contenders]
    columns = math.ceil(len(handles) / legend_lines)
    legend = figure.legend(
        handles,
        [""] * len(handles),
        loc="outside upper center",
        ncols=columns,
        frameon=False,
        fontsize=11,
    )
    for text, contender in zip(legend.get_texts(), contenders, strict=True):
        text.set(text=contender.title, parse_math=False)
    return _png(figure)


def _styles(contenders: Sequence[Contender]) -> dict[str, dict[str, Any]]:
    """A textbook version has its kernel's colour. Whatever runs as plain Python is hatched."""
    colours, others, styles = dict(_COLOURS), cycle(_OTHER_COLOURS), {}
    for contender in contenders:
        name = contender.name.removesuffix(TEXTBOOK_SUFFIX * is_textbook(contender))
        if name not in colours:
            colours[name] = next(others)
        hatch = "///" if contender.is_python else None
        styles[contender.name] = {"fc": colours[name], "ec": "white", "lw": 0, "hatch": hatch}
    return styles


def _add_bar(
    axes: Any,
    place: int,
    value: float | None,
    missing: str,
    left: float,
    spread: float | None,
    style: dict[str, Any],
) -> None:
    if value:
        axes.barh(place, value, 0.86, xerr=spread, error_kw={"lw": 1}, **style)
    end = value + (spread or 0) if value else left
    text = missing if value is None else _number(value)
    axes.annotate(
        text,
        (end, place),
        (4, 0),
        textcoords="offset points",
        va="center",
        fontsize=8.5,
        annotation_clip=False,
        parse_math=False,
    )


def maze_picture(trial: Trial, timeout: float) -> bytes:
    """A panel for each algorithm, with what it explored and its path."""
    shown, (rows, cols) = replays.shown_in(trial), trial.maze.shape[-2:]
    across = 1 if len(shown) == 1 or cols > 3 * rows else 2 if len(shown) < 5 else 3
    down, width = math.ceil(len(shown) / across), 10 / across
    height = min(max(width * rows / cols, 0.6), 7)
    headings = [_heading(contender, row, round(11 * width)) for contender, row in shown]
    lines = max(heading.count("\n") + 1 for heading in headings)
    figure = Figure((10, down * (height + 0.15 + 0.2 * lines) + 0.9), layout="constrained")
    legend: dict[str, tuple[int, ...]] = {}
    for number, (contender, row) in enumerate(shown):
        trace = replays.trace_of(trial, contender, row, timeout)
        canvas = canvas_for(trace, round(max(width, height) * _DPI))
        axes = figure.add_subplot(down, across, number + 1)
        axes.imshow(canvas.picture())
        axes.set_title(headings[number], fontsize=11, parse_math=False)
        axes.set_axis_off()
        legend |= canvas.legend()
    figure.suptitle(_label(trial.name), fontweight="bold", parse_math=False)
    handles = [
        Patch(color=tuple(np.divide(colour, 255)), label=name) for name, colour in legend.items()
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    return _png(figure)


def _heading(contender: Contender, row: Row, width: int) -> str:
    outcome = status_of(row)
    if row.cost is not None and row.cells is not None:
        outcome = f"cost {format_cost(row.cost)}, {row.cells - 1} steps"
    words = row.problem or f"{outcome}, {row.expanded} expanded"
    if contender.name == "auto":
        words += ", drawn as A*"  # That is what it runs when it is observed.
    if len(line := f"{contender.title}: {words}") <= width:
        return line
    return "\n".join([contender.title, *textwrap.wrap(words, width, max_lines=3)])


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
