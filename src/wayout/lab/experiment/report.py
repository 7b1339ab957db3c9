"""Writes an experiment's output folder: a CSV of results, pictures and a Markdown report."""

import html
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wayout._core.errors import InputError
from wayout._core.files import cannot_write, write_file
from wayout.lab.contenders import built_in
from wayout.lab.experiment import charts, findings, tables
from wayout.lab.experiment.trials import REPEAT_SECONDS, Trial
from wayout.lab.web import mazes, page, runs

_TITLE = "# Comparison of search algorithms"
VIEWER = "viewer.html"
CHART = "performance_comparison.png"


def prepare_folder(folder: Path) -> None:
    """Create the folder. Refuse to overwrite a report or results that wayout did not write."""
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write into {folder}: it is a file; name a folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name, prefix in (("report.md", _TITLE), ("results.csv", "maze,algorithm,ms,")):
            file = folder / name
            if file.exists() and not file.read_bytes().startswith(prefix.encode()):
                raise InputError(
                    f"{file} was not written by wayout; move it, or choose another folder"
                )
    except OSError as error:
        raise cannot_write(folder, error) from None


def write_folder(folder: Path, trials: Sequence[Trial], repeats: int) -> None:
    write_file(folder / "results.csv", tables.as_csv(trials))
    write_file(folder / CHART, charts.comparison_chart(trials))
    for number, trial in enumerate(trials, 1):
        write_file(folder / _picture_name(number, trial), charts.maze_picture(trial))
    if scenes := [_scene(trial) for trial in trials if mazes.fits(*trial.maze.shape)]:
        write_file(folder / VIEWER, page.self_contained(scenes, "Comparison"))
    write_file(folder / "report.md", markdown(trials, repeats).encode())


def _scene(trial: Trial) -> dict[str, Any]:
    """Record the trial's searches for the viewer, using the same timings as the table."""
    recorded = runs.race(trial.maze, [built_in(row.algorithm) for row in trial.rows])
    timed = [
        run | {"seconds": row.ms / 1000} for run, row in zip(recorded, trial.rows, strict=True)
    ]
    return page.scene(trial.maze, trial.name, timed)


def markdown(trials: Sequence[Trial], repeats: int) -> str:
    rows = [
        [_as_text(trial.name), *map(_escaped, tables.cells_of(row))]
        for trial in trials
        for row in trial.rows
    ]
    alignment = ["---"] * 2 + ["---:"] * (len(tables.HEADINGS) - 2)
    blocks = [
        _TITLE,
        "## Recommendations",
        _bullets(findings.recommendations(trials)),
        "These hold for the mazes below, on this machine. "
        "A ratio over several mazes is their geometric mean.",
        "## Findings",
        _bullets(findings.about_algorithms(trials)),
        f"![Time, cells expanded and path length]({CHART})",
        "\n".join(f"| {' | '.join(cells)} |" for cells in [tables.HEADINGS, alignment, *rows]),
    ]
    if shown := [mazes.fits(*trial.maze.shape) for trial in trials].count(True):
        caveat = "" if shown == len(trials) else f", on mazes of up to {mazes.MAX_CELLS:,} cells"
        blocks.append(f"[Watch the searches side by side]({VIEWER}){caveat}.")
    for number, trial in enumerate(trials, 1):
        picture = f"![What each algorithm explored, and its path]({_picture_name(number, trial)})"
        blocks += [f"### {_as_text(trial.name)}", _bullets(findings.about_maze(trial)), picture]
    blocks += [
        "## Method",
        f"wayout {version('wayout')}, Python {platform.python_version()}, "
        f"{platform.system()} on {platform.machine()}. "
        f"A time is that of a whole call of `solve`, on compiled kernels after a warm-up: "
        f"the mean of {repeats} repeat{'s' * (repeats > 1)}, with their standard deviation. "
        f"A repeat loops for at least {1000 * REPEAT_SECONDS:g} ms.",
    ]
    return "\n\n".join(blocks) + "\n"


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_escaped(sentence)}" for sentence in sentences)


def _escaped(words: str) -> str:
    return words.replace("*", r"\*").replace("<", "&lt;")


def _as_text(name: str) -> str:
    """Escape a maze's name so that neither Markdown nor HTML interprets any of it."""
    return re.sub(
        r"[\\`*_\[\]()|#!~$:@]", r"\\\g<0>", html.escape(tables.printable(name), quote=False)
    )


def _picture_name(number: int, trial: Trial) -> str:
    words = re.findall(r"[^\W_]+", Path(trial.name).stem.lower()[:60])
    return "_".join([f"maze{number}", *words]) + ".png"
