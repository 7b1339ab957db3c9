"""Answers chunks on this machine's cores. Kernels release the GIL, so threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from numpy.typing import NDArray

from wayout._core import jit
from wayout.grid.batches.answering import Answers, answer
from wayout.grid.engine import GridEngine

AHEAD = 8  # Chunks in hand for each thread, so that one slow chunk leaves none of them idle.


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_threads(
    engine: GridEngine, chunks: Iterable[NDArray[Any]], paths: bool, workers: int
) -> Iterator[Answers]:
    """Each chunk's answers, in order. No thread outlives the iterator."""
    if workers == 1 or jit.thread_state.interpreting:
        for chunk in chunks:
            yield answer(engine, chunk, paths)
        return
    stop = threading.Event()
    announce = jit.thread_state.on_compile

    def work(chunk: NDArray[Any]) -> Answers:
        with jit.announcing_compiles(announce):
            return answer(engine, chunk, paths, stop)

    running: deque[Future[Answers]] = deque()
    with ThreadPoolExecutor(workers, "wayout") as pool:
        try:
            for chunk in chunks:
                running.append(pool.submit(work, chunk))
                if len(running) > AHEAD * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            stop.set()
