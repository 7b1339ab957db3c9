"""Answers chunks on an executor's workers, which may be other processes or other machines."""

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
from typing import Any

from numpy.typing import NDArray

from wayout._core.cluster import Cluster, as_cluster, explaining_failures
from wayout._core.errors import InputError, brief
from wayout.search.batch.chunk import Answers
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.threads import AHEAD, cancelling, in_order, on_pool, usable_cores

MAPS_KEPT = 2

# In a worker: the last maps that it was sent, by the names of their batches.
_held: dict[str, BatchEngine] = {}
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


def on_executor(
    engine: BatchEngine, chunks: Iterable[NDArray[Any]], paths: bool, workers: int, executor: Any
) -> Iterator[Answers]:
    """Each chunk's answers, in order."""
    if isinstance(executor, ThreadPoolExecutor):
        return on_pool(engine, chunks, paths, workers, executor)
    payload = zlib.compress(pickle.dumps(engine, pickle.HIGHEST_PROTOCOL), 1)
    if cluster := as_cluster(executor):
        return _on_dask(payload, iter(chunks), paths, AHEAD * workers, cluster)
    return _on_request(payload, iter(chunks), paths, AHEAD * workers, executor)


def _on_dask(
    payload: bytes, chunks: Iterator[NDArray[Any]], paths: bool, ahead: int, cluster: Cluster
) -> Iterator[Answers]:
    """The map is a task's result, not scattered data, so Dask can make it again if it is lost."""
    name = uuid.uuid4().hex
    cluster.wait_until_ready()
    with explaining_failures():
        shared = cluster.submit(bytes, payload, key=f"wayout-map-{name}").future
        futures = (
            cluster.submit(
                _answer_in_worker, name, shared, chunk, paths, key=f"wayout-{name}-{number}"
            )
            for number, chunk in enumerate(chunks)
        )
        yield from in_order(futures, deque(), ahead)


def _on_request(
    payload: bytes, chunks: Iterator[NDArray[Any]], paths: bool, ahead: int, executor: Any
) -> Iterator[Answers]:
    """A task cannot be sent to a chosen worker, so a worker without the map returns its chunk.

    The chunk then goes out again with the map, unless one is on its way for that worker.
    """
    name = uuid.uuid4().hex
    running: dict[Future[Any], tuple[int, NDArray[Any], str | None]] = {}
    finished: dict[int, Answers] = {}
    numbered, due = enumerate(chunks), 0

    def send(number: int, chunk: NDArray[Any], requester: str | None) -> None:
        attached = None if requester is None else payload
        running[executor.submit(_answer_in_worker, name, attached, chunk, paths)] = (
            number,
            chunk,
            requester,
        )

    handed_back: list[tuple[int, NDArray[Any]]] = []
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
                if isinstance(reply, Answers):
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


def _answer_in_worker(name: str, payload: bytes | None, chunk: Any, paths: bool) -> Answers | str:
    """In a worker: the answers, or its own name if it needs the map."""
    with _unpacking:
        if name not in _held:
            if payload is None:
                return f"{socket.gethostname()} {os.getpid()}"
            for old in list(_held)[: 1 - MAPS_KEPT]:
                del _held[old]
            _held[name] = pickle.loads(zlib.decompress(payload))
        engine = _held[name]
    return engine.answer(chunk.copy(), paths)  # What arrives may be read-only.
