"""Answers chunks on an executor's workers, which may be other processes or other machines."""

import copy
import os
import pickle
import socket
import threading
import uuid
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from wayout._core.cluster import Cluster, as_cluster, explaining_failures
from wayout._core.errors import InputError, brief
from wayout.search.batch.threads import AHEAD, Job, cancelling, in_order, on_pool, usable_cores

R = TypeVar("R")

MAPS_KEPT = 2

# In a worker: the last jobs that it was sent, each with its map, by the names of their batches.
_held: dict[str, Job[Any]] = {}
_unpacking = threading.Lock()


def workers_of(executor: Any) -> int:
    """How many chunks the executor can work on at once, as far as it tells."""
    if cluster := as_cluster(executor):
        return max(cluster.threads(), 1)
    if not callable(getattr(executor, "submit", None)) or isinstance(executor, type):
        raise InputError(
            "executor must be a Dask client or a concurrent.futures executor, "
            f"not {brief(executor)}"
        )
    return int(getattr(executor, "_max_workers", None) or usable_cores())


def on_executor(job: Job[R], chunks: Iterable[Any], workers: int, executor: Any) -> Iterator[R]:
    """Each chunk's result, in order."""
    if isinstance(executor, ThreadPoolExecutor):
        return on_pool(job, chunks, workers, executor)
    try:
        payload = zlib.compress(pickle.dumps(job, pickle.HIGHEST_PROTOCOL), 1)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"the space cannot be sent to other processes ({error}); make it a plain function at "
            "the top level of a module, or pass workers= in place of executor="
        ) from None
    if cluster := as_cluster(executor):
        return _on_dask(payload, iter(chunks), AHEAD * workers, cluster)
    return _on_request(payload, iter(chunks), AHEAD * workers, executor)


def _on_dask(payload: bytes, chunks: Iterator[Any], ahead: int, cluster: Cluster) -> Iterator[Any]:
    """The map is a task's result, not scattered data, so Dask can make it again if it is lost."""
    name = uuid.uuid4().hex
    cluster.wait_until_ready()
    with explaining_failures():
        shared = cluster.submit(bytes, payload, key=f"wayout-map-{name}").future
        futures = (
            cluster.submit(_answer_in_worker, name, shared, chunk, key=f"wayout-{name}-{number}")
            for number, chunk in enumerate(chunks)
        )
        yield from in_order(futures, deque(), ahead)


def _on_request(payload: bytes, chunks: Iterator[Any], ahead: int, executor: Any) -> Iterator[Any]:
    """A task cannot be sent to a chosen worker, so a worker without the map returns its chunk.

    The chunk then goes out again with the map, unless one is on its way for that worker.
    """
    name = uuid.uuid4().hex
    running: dict[Future[Any], tuple[int, Any, str | None]] = {}
    finished: dict[int, Any] = {}
    numbered, due = enumerate(chunks), 0

    def send(number: int, chunk: Any, requester: str | None) -> None:
        attached = None if requester is None else payload
        running[executor.submit(_answer_in_worker, name, attached, chunk)] = (
            number,
            chunk,
            requester,
        )

    handed_back: list[tuple[int, Any]] = []
    with cancelling(running), explaining_failures():
        while True:
            outstanding = len(running) + len(finished) + len(handed_back)
            for number, chunk in islice(numbered, max(ahead - outstanding, 0)):
                send(number, chunk, None)
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number, chunk, _ = running.pop(future)
                reply = future.result()
                if not isinstance(reply, str):
                    finished[number] = reply
                    while handed_back:
                        send(*handed_back.pop(), None)
                elif any(requester == reply for *_, requester in running.values()):
                    handed_back.append((number, chunk))
                else:
                    send(number, chunk, reply)
            while due in finished:
                yield finished.pop(due)
                due += 1


def _answer_in_worker(name: str, payload: bytes | None, chunk: Any) -> Any:
    """In a worker: the result, or its own name if it needs the map."""
    with _unpacking:
        if name not in _held:
            if payload is None:
                return f"{socket.gethostname()} {os.getpid()}"
            for old in list(_held)[: 1 - MAPS_KEPT]:
                del _held[old]
            _held[name] = pickle.loads(zlib.decompress(payload))
        job = _held[name]
    return job(copy.deepcopy(chunk), None)  # What arrives may be read-only.
