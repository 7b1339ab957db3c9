"""Connecting to Dask, an optional dependency that is imported only when it is needed."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from typing import Any

from wayout._core.errors import InputError, WayoutError

CONNECT_SECONDS = 10


def is_dask_client(executor: object) -> bool:
    dask = sys.modules.get("distributed")
    return dask is not None and isinstance(executor, dask.Client)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the Dask scheduler at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'this needs the cluster extra; in a clone of wayout, run pip install ".[cluster]"'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Its errors are told once, here.
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with "
            "'dask scheduler', and give its address, such as tcp://127.0.0.1:8786"
        ) from None
    with client:
        yield client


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
