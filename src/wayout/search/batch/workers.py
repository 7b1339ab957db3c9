"""Who does a batch's work: this thread, several threads, or an executor."""

from collections.abc import Generator, Iterable
from contextlib import suppress
from operator import index
from typing import Any, TypeVar

from wayout._core.errors import InputError, brief
from wayout.search.batch.threads import Job, on_threads, usable_cores

R = TypeVar("R")

CHUNKS_PER_WORKER = 16


class Workers:
    """Checks a caller's `workers` and `executor`."""

    def __init__(self, workers: int | None, executor: Any) -> None:
        self._executor = executor
        if executor is not None:
            from wayout.search.batch import executors

            available = executors.workers_of(executor)
        elif workers is None:
            available = usable_cores()
        self.count = available if workers is None else _count_of(workers)

    def chunk_size(self, total: int, smallest: int, largest: int) -> int:
        """How many of `total` items to put in a chunk, so that the work is evenly shared."""
        size = -(-total // (CHUNKS_PER_WORKER * self.count)) if self.count > 1 else largest
        return min(max(size, smallest), largest)

    def map(self, job: Job[R], chunks: Iterable[Any], chunk_count: int) -> Generator[R, None, None]:
        """Each chunk's result, in order. Close the iterator to stop the work."""
        if self._executor is None:
            yield from on_threads(job, chunks, max(min(self.count, chunk_count), 1))
        elif chunk_count:
            from wayout.search.batch import executors

            yield from executors.on_executor(job, chunks, self.count, self._executor)


def _count_of(workers: Any) -> int:
    with suppress(TypeError):
        if index(workers) >= 1:
            return index(workers)
    raise InputError(f"workers must be 1 or more, or None for every core, not {brief(workers)}")
