"""Answers chunks on this machine's cores. Kernels release the GIL, so threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from wayout import _jit as jit

R = TypeVar("R")

# It does one chunk of work, and raises `Abandoned` if the event is set. For other processes it must
# be picklable.
Job = Callable[[Any, threading.Event | None], R]

AHEAD = 8  # Chunks submitted for each thread, so that one slow chunk leaves no thread idle.


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_threads(job: Job[R], chunks: Iterable[Any], workers: int) -> Iterator[R]:
    """Each chunk's result, in order. No thread outlives the iterator."""
    if workers == 1 or jit.thread_state.interpreting:
        for chunk in chunks:
            yield job(chunk, None)
        return
    with ThreadPoolExecutor(workers, "wayout") as pool:
        yield from on_pool(job, chunks, workers, pool)


def on_pool(job: Job[R], chunks: Iterable[Any], workers: int, pool: Executor) -> Iterator[R]:
    """The same, on a pool of this process's threads."""
    stop, settings = threading.Event(), jit.inherited_settings()

    def work(chunk: Any) -> R:
        with jit.thread_settings(**settings):
            return job(chunk, stop)

    running: deque[Future[R]] = deque()
    try:
        yield from in_order(
            (pool.submit(work, chunk) for chunk in chunks), running, AHEAD * workers
        )
    finally:  # The threads read the space itself, which may be edited once the batch has returned.
        stop.set()
        wait([future for future in running if not future.cancelled()])


@contextmanager
def cancelling(running: Any) -> Iterator[None]:
    try:
        yield
    finally:
        for future in running:
            future.cancel()


def in_order(futures: Iterator[Any], running: deque[Any], ahead: int) -> Iterator[Any]:
    """Each future's result, with so many submitted ahead and kept in `running`."""
    with cancelling(running):
        running.extend(islice(futures, ahead))
        while running:
            yield running[0].result()
            running.popleft()
            running.extend(islice(futures, 1))
