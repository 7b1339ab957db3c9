"""The entry points of every search that has a goal. Each takes a *finder*, which says how."""

import math
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from wayout._core.jit import kernel
from wayout.grid.kernels.expansion import (
    AT_GOAL,
    EXHAUSTED,
    NEEDS_PAPER,
    NOT_BEGUN,
    Progress,
    not_begun,
)
from wayout.grid.kernels.terrain import cell_of


class Finder(Protocol):
    """A record of all that one kind of search reads and writes, with these inlined methods."""

    def aimed_at(self, goal: NDArray[Any], searches: int) -> "Finder":
        """The same, so many searches later in a batch, if it runs any. `goal` has one spot."""

    def advance(self, progress: Progress, allowance: int, trace: NDArray[Any]) -> Progress:
        """Expand up to `allowance` more cells, and list them in `trace` unless that is empty."""

    def count_cells(self, end: int) -> int:
        """How many cells the path to the spot `end` has."""

    def write_path(self, end: int, path: NDArray[Any], is_wanted: bool) -> float:
        """Return the cost of that path. Fill `path` with its cells, unless spared that."""


@kernel
def find(
    finder: Finder, progress: Progress, allowance: int, trace: NDArray[Any], paper: NDArray[Any]
) -> tuple[Progress, int, float]:
    """Go on with a search. At a goal, also count the path's cells and, if they fit, write it.

    Returns the progress, the count and the cost. Once it is at a goal, a call only reads the path.
    """
    if progress[0] != AT_GOAL:
        progress = finder.advance(progress, allowance, trace)
    count, cost = retrace(finder, progress[1], paper) if progress[0] == AT_GOAL else (0, 0.0)
    return progress, count, cost


@kernel
def retrace(finder: Finder, end: int, paper: NDArray[Any]) -> tuple[int, float]:
    """How many cells the path to `end` has. If they fit on `paper`, write them and add its cost."""
    count = finder.count_cells(end)
    return count, finder.write_path(end, paper[:count], True) if count <= len(paper) else 0.0


class Sheet(NamedTuple):
    """Queries, and a row of each answer's figures."""

    ends: NDArray[Any]  # Two spots each.
    costs: NDArray[Any]
    tallies: NDArray[Any]
    keeps_paths: bool


# The columns of `tallies`. A query that the components answer expands nothing.
CELLS, EXPANDED, PEAK = range(3)


@kernel
def find_each(
    finder: Finder,
    labels: NDArray[Any],
    stride: int,
    sheet: Sheet,
    span: tuple[int, int, int],
    progress: Progress,
    allowance: int,
    paper: NDArray[Any],
    written: int,
) -> tuple[Progress, int, int]:
    """Go on with the queries of `span`: the first that the finder was lent for, this, and the end.

    Their paths follow each other on `paper`. Returns the progress, the query that it is of, and
    how much of the paper is written on.
    """
    first, row, end = span
    no_trace = sheet.ends[:0]
    while row < end:
        start, goal = sheet.ends[2 * row], sheet.ends[2 * row + 1]
        aimed = finder.aimed_at(sheet.ends[2 * row + 1 : 2 * row + 2], row - first)
        if progress[0] == NOT_BEGUN:
            if allowance <= 0:
                break
            progress = not_begun(start)
            if len(labels) and labels[cell_of(start, stride)] != labels[cell_of(goal, stride)]:
                progress = EXHAUSTED, start, 0, 0, 0
        if progress[0] != EXHAUSTED and progress[0] != NEEDS_PAPER:
            expanded_before = progress[2]
            progress = aimed.advance(progress, allowance, no_trace)
            allowance -= progress[2] - expanded_before
        outcome, spot, expanded, waiting, peak = progress
        if outcome in (AT_GOAL, NEEDS_PAPER):
            count = aimed.count_cells(spot)
            sheet.tallies[row, CELLS] = count
            if written + count > len(paper):
                return (NEEDS_PAPER, spot, expanded, waiting, peak), row, written
            path = paper[written : written + count]
            sheet.costs[row] = aimed.write_path(spot, path, sheet.keeps_paths)
            written += count if sheet.keeps_paths else 0
            allowance -= count
        elif outcome == EXHAUSTED:
            sheet.costs[row] = math.inf
        else:
            break
        sheet.tallies[row, EXPANDED], sheet.tallies[row, PEAK] = expanded, peak
        row, progress = row + 1, not_begun(0)
    return progress, row, written
