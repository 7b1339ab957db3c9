"""Runs a user's code for a limited time, even if that code never looks at a clock."""

import ctypes
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from wayout._jit import inherited_settings, thread_settings

R = TypeVar("R")

_STOP_ATTEMPTS = 10
_SECONDS_TO_STOP = 0.02


class OverdueError(Exception):
    """The work did not end in time."""


class _Stop(SystemExit):
    """Raised inside overdue work, where `except Exception` does not catch it. It is silent."""


class _Worker(threading.Thread, Generic[R]):
    value: R

    def __init__(self, work: Callable[[], R]) -> None:
        super().__init__(name="wayout-watched", daemon=True)
        self._work, self._settings = work, inherited_settings()
        self.error: BaseException | None = None
        self.has_ended = threading.Event()

    def run(self) -> None:
        try:
            with thread_settings(**self._settings):
                self.value = self._work()
        except BaseException as error:
            self.error = error
        self.has_ended.set()

    def stop(self) -> None:
        """Raise `_Stop` at the thread's next bytecode, and again in case that is caught."""
        for _ in range(_STOP_ATTEMPTS):
            if self.has_ended.is_set() or self.ident is None or not self.is_alive():
                return
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.ident), ctypes.py_object(_Stop)
            )
            self.has_ended.wait(_SECONDS_TO_STOP)


def within(seconds: float, work: Callable[[], R]) -> R:
    """Return or raise what `work()` does, or raise `OverdueError` after so many seconds.

    The work runs on a thread of its own. A loop is interrupted. A thread that is blocked, as by
    `get` on an empty `queue.Queue`, cannot be, and is left behind with any lock that it holds. So
    give the work a copy of a grid that may be edited later.
    """
    worker = _Worker(work)
    worker.start()
    try:
        if not worker.has_ended.wait(min(seconds, threading.TIMEOUT_MAX)):
            raise OverdueError
    finally:
        worker.stop()  # After Ctrl-C too.
    if worker.error is not None:
        raise worker.error
    return worker.value
