"""Formats an experiment's results as a table for the terminal, the report or a CSV file."""

import csv
import io
import math
from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from wayout.lab.experiment.trials import Row, Trial
from wayout.lab.summary import title_of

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


def printable(name: str) -> str:
    """Replace unprintable characters, such as terminal escapes and line breaks, with "?"."""
    return "".join(symbol if symbol.isprintable() else "?" for symbol in name)


def cells_of(row: Row, plus_minus: str = "\u00b1") -> list[str]:
    """A row's formatted table cells, without the maze's name."""
    digits = max(2 - math.floor(math.log10(row.ms)), 0)
    spread = "" if row.ms_stdev is None else f"{plus_minus}{row.ms_stdev:.{digits}f}"
    cost = f"{row.cost:.2f}" if isinstance(row.cost, float) else str(row.cost)
    of_path = [NO_PATH] * 3 if row.excess is None else [str(row.cells), cost, as_excess(row.excess)]
    return [
        title_of(row.algorithm),
        f"{row.ms:.{digits}f}{spread}",
        str(row.expanded),
        *of_path,
        str(row.peak_frontier),
    ]


def as_excess(share: float) -> str:
    if 0 <= share < 0.001:
        return "<0.1%" if share else "0%"
    return f"{share:+.{int(abs(share) < 0.1)}%}"


def terminal_table(trials: Sequence[Trial], ascii_only: bool) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, padding=0)
    for number, heading in enumerate(HEADINGS):
        words = heading if heading == "time ms" else heading.replace(" ", "\n")
        table.add_column(
            words, justify="left" if number < 2 else "right", overflow="fold", no_wrap=number > 0
        )
    for trial in trials:
        for row in trial.rows:
            table.add_row(
                *map(
                    Text, [printable(trial.name), *cells_of(row, "+-" if ascii_only else "\u00b1")]
                )
            )
        table.add_section()
    return table


def as_csv(trials: Sequence[Trial]) -> bytes:
    """The results as CSV. Missing values are left empty, so that their columns stay numeric."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(Row._fields)
    for trial in trials:
        name = printable(trial.name)
        # Prevent CSV injection: a spreadsheet would evaluate a name that starts like a formula.
        name = f"'{name}" if name.lstrip().startswith(tuple("=+-@")) else name
        writer.writerows(row._replace(maze=name) for row in trial.rows)
    return file.getvalue().encode()
