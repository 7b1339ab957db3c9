"""A progress bar on standard error, for jobs that take a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    task: str, total: int, wanted: bool = True, timed: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a given amount. The bar shows only on a terminal.

    If the work is `timed`, the bar is redrawn only when it advances, so that a refresh thread does
    not disturb the timings.
    """
    if not (wanted and sys.stderr.isatty()):
        yield lambda done: None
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
