"""Writes an experiment's output folder: a CSV of results, pictures and a Markdown report."""

import html
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from wayout._core.errors import InputError
from wayout._core.files import cannot_write, write_file
from wayout.grid.model import Grid
from wayout.lab.experiment import charts, findings, noise, replays, tables
from wayout.lab.experiment.entrants import REPEAT_SECONDS
from wayout.lab.experiment.maze_files import MazeFiles, stem_of
from wayout.lab.experiment.recommendations import recommendations
from wayout.lab.experiment.trials import Trial
from wayout.lab.summary import counted, listed, printable
from wayout.lab.web import page

_TITLE = "# Comparison of search algorithms"
VIEWER = "viewer.html"
CHART = "performance_comparison.png"


def prepare_folder(folder: Path, mazes: Mapping[str, Grid]) -> None:
    """Create the folder. Refuse to overwrite a report, results or a maze that is not wayout's."""
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write into {folder}: it is a file; name a folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name, prefix in (("report.md", _TITLE), ("results.csv", "maze,algorithm,ms,")):
            file = folder / name
            if file.exists() and not file.read_bytes().startswith(prefix.encode()):
                raise _not_ours(file)
        earlier = (folder / "report.md").read_bytes() if (folder / "report.md").exists() else b""
        for number, (name, maze) in enumerate(mazes.items(), 1):
            other = MazeFiles(stem_of(number, name), maze).would_replace(folder)
            if other and f"({other.name})".encode() not in earlier:
                raise _not_ours(other)
    except OSError as error:
        raise cannot_write(folder, error) from None


def _not_ours(file: Path) -> InputError:
    return InputError(f"{file} was not written by wayout; move it, or choose another folder")


def write_folder(folder: Path, trials: Sequence[Trial], repeats: int, timeout: float) -> None:
    write_file(folder / "results.csv", tables.as_csv(trials))
    write_file(folder / CHART, charts.comparison_chart(trials))
    sections = []
    for number, trial in enumerate(trials, 1):
        stem = stem_of(number, trial.name)
        write_file(folder / f"{stem}.png", charts.maze_picture(trial, timeout))
        files = MazeFiles(stem, trial.maze)
        files.write(folder)
        sections += _section(trial, f"{stem}.png", files.names)
    if scenes := [scene for trial in trials if (scene := replays.scene_of(trial, timeout))]:
        write_file(folder / VIEWER, page.self_contained(scenes, "Comparison"))
    blocks = [*_summary(trials, len(scenes)), *sections, *_method(trials, repeats)]
    write_file(folder / "report.md", ("\n\n".join(blocks) + "\n").encode())


def _summary(trials: Sequence[Trial], in_viewer: int) -> list[str]:
    cells = (tables.cells_of(trial, row) for trial in trials for row in trial.rows)
    rows = [[_as_text(name), *map(_escaped, rest)] for name, *rest in cells]
    alignment = ["---"] * 2 + ["---:"] * (len(tables.HEADINGS) - 2)
    blocks = [
        _TITLE,
        "## Recommendations",
        _bullets(recommendations(trials)),
        "These hold for the mazes below, on this machine. "
        "A ratio over several mazes is their geometric mean.",
        "## Findings",
        *map(_escaped, tables.about_python(trials)),
        _bullets(findings.about_algorithms(trials)),
        f"![Time, cells expanded and path length]({CHART})",
        "\n".join(f"| {' | '.join(cells)} |" for cells in [tables.HEADINGS, alignment, *rows]),
    ]
    if in_viewer:
        caveat = f", on the {in_viewer} of these mazes that a page can show"
        blocks.append(
            f"[Watch the searches side by side]({VIEWER}){caveat * (in_viewer < len(trials))}."
        )
    return blocks


def _section(trial: Trial, picture: str, files: Sequence[str]) -> list[str]:
    links = [f"[{'as text' if name.endswith('.txt') else 'whole'}]({name})" for name in files]
    return [
        f"### {_as_text(trial.name)}",
        _bullets(findings.about_maze(trial)),
        f"![What each algorithm explored, and its path]({picture})",
        f"The maze is saved {listed(links)}.",
    ]


def _method(trials: Sequence[Trial], repeats: int) -> list[str]:
    contenders = trials[0].contenders
    where = "" if any(each.is_python for each in contenders) else "on compiled kernels "
    checked = " A strategy of your own has its answers checked, and a wrong one is not timed."
    return [
        "## Method",
        f"wayout {version('wayout')}, Python {platform.python_version()}, "
        f"{platform.system()} on {platform.machine()}. "
        f"A time is that of a whole call of `solve`, {where}after a warm-up: "
        f"the mean of {counted(repeats, 'repeat')}, with their standard deviation. "
        f"A repeat loops for at least {1000 * REPEAT_SECONDS:g} ms. "
        f"A difference in time is noise unless it exceeds both {noise.MARGIN:.0%} and the sum of "
        "the two standard deviations, and in a mean ratio noise counts as no difference."
        + checked
        * any(each.is_own for each in contenders),
    ]


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_escaped(sentence)}" for sentence in sentences)


def _escaped(words: str) -> str:
    """Escape a sentence, which may quote a user's strategy, and leave its punctuation readable."""
    return re.sub(r"[\\`*_\[\]|#~$@]|:(?=\S)", r"\\\g<0>", html.escape(words, quote=False))


def _as_text(name: str) -> str:
    """Escape a maze's name so that neither Markdown nor HTML interprets any of it."""
    return re.sub(r"[\\`*_\[\]()|#!~$:@]", r"\\\g<0>", html.escape(printable(name), quote=False))
