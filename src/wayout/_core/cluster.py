"""Working on a Dask cluster. Dask is optional, and is imported only when it is needed."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from wayout import __version__
from wayout._core.errors import InputError, WayoutError, brief

CONNECT_SECONDS = 10
WORKER_TIMEOUT = 60
POLL_SECONDS = 0.5

_TIMEOUT_SETTING = "wayout.worker-timeout"


class Cluster:
    """A Dask client that checks its cluster, where Dask alone would wait for ever.

    Args:
        client: A `distributed.Client`.
        worker_timeout: How many seconds it may have no workers. By default, Dask's configuration
            gives this as `wayout.worker-timeout`.
        tell: Is given a message when a wait for workers begins.
    """

    def __init__(
        self,
        client: Any,
        worker_timeout: float | None = None,
        tell: Callable[[str], None] = warnings.warn,
    ) -> None:
        self._client = client
        self._timeout = _configured_timeout() if worker_timeout is None else worker_timeout
        self._tell = tell
        self._checked: set[str] = set()  # The addresses of the workers known to have wayout.
        self._empty_since: float | None = None

    def threads(self) -> int:
        """How many tasks it can run at once."""
        return sum(self._threads_by_worker().values())

    def wait_until_ready(self) -> None:
        """Return when there is a worker, and it, the others and the scheduler all have wayout."""
        from pkgutil import resolve_name

        if self._checked:
            return
        with explaining_failures():
            try:
                version = self._client.run_on_scheduler(resolve_name, "wayout:__version__")
            except ImportError as error:
                version = error
            _require_this_version("the scheduler", version)
            if not self._check_workers():
                # An adaptive cluster starts a worker only when a task is waiting.
                self.submit(int, pure=False).result()
                self._check_workers()

    def submit(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> "Task":
        """Start a task. The options are those of `Client.submit`."""
        return Task(self, self._client.submit(function, *arguments, **options))

    def result_of(self, future: Any) -> Any:
        """Wait for a Dask future, for as long as there are workers that could finish it."""
        while not future.done():
            with suppress(TimeoutError):
                return future.result(POLL_SECONDS)
            self._check_workers()
        return future.result()

    def _threads_by_worker(self) -> dict[str, int]:
        try:
            return dict(self._client.nthreads())
        except (OSError, CancelledError) as error:
            raise WayoutError(
                f"the scheduler does not answer ({error}); check that it is running"
            ) from error

    def _check_workers(self) -> bool:
        """Whether there are workers. Raise if a new one lacks wayout, or if the time is up."""
        from pkgutil import resolve_name

        workers = self._threads_by_worker().keys()
        if new := list(workers - self._checked):
            # The function is Python's own, so a worker can load it without wayout.
            versions = self._client.run(
                resolve_name, "wayout:__version__", workers=new, on_error="return"
            )
            for address, version in versions.items():
                if not isinstance(version, OSError):  # It has left, and Dask will drop it.
                    _require_this_version(f"the worker at {address}", version)
                    self._checked.add(address)
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            self._tell(f"the cluster has no workers; waiting up to {self._timeout:g} s for one")
        elif time.monotonic() - self._empty_since >= self._timeout:
            raise WayoutError(
                f"the cluster has had no workers for {self._timeout:g} s; start one that has "
                f"wayout with 'dask worker {self._client.scheduler.address}', or wait longer with "
                f"--worker-timeout (in Python, Dask's setting {_TIMEOUT_SETTING})"
            )
        return bool(workers)


class Task(NamedTuple):
    """A Dask future, with the cluster that is checked while it is awaited."""

    cluster: Cluster
    future: Any

    def result(self) -> Any:
        return self.cluster.result_of(self.future)

    def cancel(self) -> None:
        with suppress(OSError):  # If the scheduler has gone, so has the task.
            self.future.cancel()


def _configured_timeout() -> float:
    given = sys.modules["dask"].config.get(_TIMEOUT_SETTING, WORKER_TIMEOUT)
    with suppress(TypeError, ValueError):
        if float(given) >= 0:
            return float(given)
    raise InputError(f"{_TIMEOUT_SETTING} must be a number of seconds, not {brief(given)}")


def _require_this_version(machine: str, version: str | Exception) -> None:
    if version != __version__:
        problem = (
            f"has wayout {version}"
            if isinstance(version, str)
            else f"cannot import wayout ({version})"
        )
        raise WayoutError(
            f"{machine} {problem}; install wayout {__version__} on the scheduler and every worker"
        )


def as_cluster(executor: object) -> Cluster | None:
    """The cluster behind a Dask client, or None for any other executor."""
    dask = sys.modules.get("distributed")
    if dask is not None and isinstance(executor, dask.Client):
        return Cluster(executor)
    return executor if isinstance(executor, Cluster) else None


@contextmanager
def connected(
    address: str, worker_timeout: float | None, tell: Callable[[str], None]
) -> Iterator[Cluster]:
    """The cluster whose scheduler is at `address`, once it is ready for work."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'this needs the cluster extra; in a clone of wayout, run pip install ".[cluster]"'
        ) from None
    for name in ("distributed", "distributed.client"):  # Their errors are told once, here.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with "
            "'dask scheduler', and give its address, such as tcp://127.0.0.1:8786"
        ) from None
    with client:
        cluster = Cluster(client, worker_timeout, tell)
        cluster.wait_until_ready()
        yield cluster


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn the ways in which an executor can fail into one error that says what to check."""
    dask = sys.modules.get("distributed")
    lost = (dask.KilledWorker, dask.comm.CommClosedError) if dask else ()
    try:
        yield
    except (BrokenExecutor, CancelledError, ImportError, *lost) as error:
        raise WayoutError(
            f"the workers could not finish ({type(error).__name__}: {error}); check that they "
            "are running, have this version of wayout, and have memory enough for the map"
        ) from error
