"""A progress bar on standard error, for jobs that take a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wayout.cli.output import say

SECONDS_BETWEEN_LINES = 5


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


def _line_reporter(task: str, total: int) -> Callable[[int], None]:
    finished, last_line = 0, time.monotonic()

    def advance(done: int) -> None:
        nonlocal finished, last_line
        finished += done
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            say(f"{task}: {finished} of {total}")

    return advance
