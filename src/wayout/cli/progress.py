"""A progress bar on standard error, for jobs that take a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wayout.cli.output import say

SECONDS_BETWEEN_LINES = 5
ALMOST_DONE = 0.99  # A full bar would stop its clock.


@contextmanager
def progress_bar(
    task: str, total: int, wanted: bool = True, timed: bool = False, reports_in_logs: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a given amount. The bar shows only on a terminal.

    If the work is `timed`, the bar is redrawn only when it advances, so that a refresh thread does
    not disturb the timings. With `reports_in_logs`, a file or a pipe gets a line every few seconds.
    """
    if not (wanted and sys.stderr.isatty()):
        yield _line_reporter(task, total) if wanted and reports_in_logs else lambda done: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        auto_refresh=not timed,
    ) as bar:
        job = bar.add_task(task, total=total)
        yield lambda done: bar.update(job, advance=done, refresh=timed)


@contextmanager
def busy(task: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner and the time so far, if standard error is a terminal.

    It yields a function that changes the words. A file or a pipe gets those every few seconds.
    """
    if not sys.stderr.isatty():
        yield _seldom(say)
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        job = bar.add_task(task, total=None)
        yield lambda words: bar.update(job, description=words)


@contextmanager
def preparation_bar() -> Iterator[None]:
    """Show how far a `prepare()` in the block has got, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    from wayout.search.preparation import reporting_progress

    # A hierarchy's last nodes take the longest, so an estimate of the time left would be wrong.
    columns = "preparing", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        job = bar.add_task("", total=1)
        with reporting_progress(_never_back(lambda shown: bar.update(job, completed=shown))):
            yield


def _never_back(show: Callable[[float], None]) -> Callable[[float], None]:
    """When one index is abandoned for another, the second gets what is left of the bar."""
    begin = last = shown = 0.0

    def report(fraction: float) -> None:
        nonlocal begin, last, shown
        if fraction < last:
            begin = shown
        last, shown = fraction, begin + (ALMOST_DONE - begin) * fraction
        show(shown)

    return report


def _line_reporter(task: str, total: int) -> Callable[[int], None]:
    finished, tell = 0, _seldom(say)

    def advance(done: int) -> None:
        nonlocal finished
        finished += done
        tell(f"{task}: {finished} of {total}")

    return advance


def _seldom(tell: Callable[[str], None]) -> Callable[[str], None]:
    last_line = time.monotonic()

    def tell_if_due(words: str) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            tell(words)

    return tell_if_due
