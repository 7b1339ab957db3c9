"""Formats an experiment's results as a table for the terminal, a notebook or a CSV file."""

import csv
import html
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from wayout.lab.contenders import is_textbook
from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.summary import listed, printable

HEADINGS = (
    "maze",
    "algorithm",
    "time ms",
    "expanded",
    "path cells",
    "cost",
    "over optimal",
    "peak frontier",
)
NO_PATH = "-"
UNLIMITED_WIDTH = 1000


def cells_of(trial: Trial, row: Row, plus_minus: str = "\u00b1") -> list[str]:
    """A row's formatted table cells. One that was not timed has its status in place of a time."""
    cost = f"{row.cost:.2f}" if isinstance(row.cost, float) else str(row.cost)
    of_path = [NO_PATH] * 3 if row.excess is None else [str(row.cells), cost, as_excess(row.excess)]
    expanded, peak = ("" if n is None else str(n) for n in (row.expanded, row.peak_frontier))
    time = status_of(row)
    if row.ms is None:
        of_path = [""] * 3
    else:
        digits = max(2 - math.floor(math.log10(row.ms)), 0)
        spread = "" if row.ms_stdev is None else f"{plus_minus}{row.ms_stdev:.{digits}f}"
        time = f"{row.ms:.{digits}f}{spread}"
    return [printable(trial.name), trial.title_of(row), time, expanded, *of_path, peak]


def status_of(row: Row) -> str:
    return row.status.replace("_", " ")


def as_excess(share: float) -> str:
    if 0 <= share < 0.001:
        return "<0.1%" if share else "0%"
    return f"{share:+.{int(abs(share) < 0.1)}%}"


def notes(trials: Sequence[Trial], repeats: int) -> list[str]:
    """The lines that go under the table."""
    over = f"the mean and its standard deviation over {repeats} runs"
    time = f"Time is {over if repeats > 1 else 'that of one run'}. A dash is no path."
    return [time, *about_python(trials), *_problems(trials)]


def about_python(trials: Sequence[Trial]) -> Iterator[str]:
    """Say which times can fairly be compared, if some are of kernels and some are not."""
    contenders = trials[0].contenders
    titles = [each.title for each in contenders if each.is_python and not is_textbook(each)]
    if not titles:
        return
    runs, its = ("runs", "its") if len(titles) == 1 else ("run", "their")
    words = f"{listed(titles)} {runs} as plain Python, which is far slower than compiled code."
    if any(map(is_textbook, contenders)):
        words += f' Compare {its} times with the rows "in Python", which are the textbook versions.'
    yield words


def _problems(trials: Sequence[Trial]) -> Iterator[str]:
    mazes = defaultdict(list)
    for index, contender in enumerate(trials[0].contenders):
        for trial in trials:
            if problem := trial.rows[index].problem:
                mazes[contender.title, problem].append(printable(trial.name))
    for (title, problem), names in mazes.items():
        where = "every maze" if len(names) == len(trials) > 1 else listed(names)
        yield f"{title} on {where}: {problem}."


def terminal_table(trials: Sequence[Trial], ascii_only: bool, width: int) -> Table:
    """Where the table would be too wide, each maze's name is above its rows and not beside them."""
    sections = [
        [cells_of(trial, row, "+-" if ascii_only else "\u00b1") for row in trial.rows]
        for trial in trials
    ]
    headings = [each if each == "time ms" else each.replace(" ", "\n") for each in HEADINGS]
    columns = zip(headings, *(cells for section in sections for cells in section), strict=True)
    needed = sum(1 + max(map(len, "\n".join(column).split("\n"))) for column in columns) - 1
    if is_stacked := needed > width:
        headings = ["maze\n  algorithm", *headings[2:]]
        sections = [
            [section[0][:1], *([f"  {title}", *rest] for _, title, *rest in section)]
            for section in sections
        ]
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, padding=0)
    for number, heading in enumerate(headings):
        is_words = number < 2 - is_stacked
        table.add_column(
            heading, justify="left" if is_words else "right", overflow="fold", no_wrap=number > 0
        )
    for section in sections:
        for cells in section:
            table.add_row(*map(Text, cells))
        table.add_section()
    return table


def as_html(trials: Sequence[Trial]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        sides = ["left"] * 2 + ["right"] * (len(cells) - 2)
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
        )

    bodies = (
        '<tbody style="border-top: 1px solid #999">{}</tbody>'.format(
            "".join(line("td", cells_of(trial, row)) for row in trial.rows)
        )
        for trial in trials
    )
    return f"<table><thead>{line('th', HEADINGS)}</thead>{''.join(bodies)}</table>"


def as_csv(trials: Sequence[Trial]) -> bytes:
    """The results as CSV. Missing values are left empty, so that their columns stay numeric."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(Row._fields)
    writer.writerows(map(_as_field, row) for trial in trials for row in trial.rows)
    return file.getvalue().encode()


def _as_field(value: object) -> object:
    """Prevent CSV injection: a spreadsheet would evaluate a name that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
