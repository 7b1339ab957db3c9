"""What each thread has asked of its kernels, and a clock that leaves out time spent compiling."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter


class _ThreadState(threading.local):
    interpreting = False
    seconds_compiling = 0.0
    on_compile: Callable[[], None] | None = None


thread_state = _ThreadState()


@contextmanager
def interpreted(enabled: bool = True) -> Iterator[None]:
    """Run this thread's kernels as plain Python: slow, but with nothing to load or compile."""
    before, thread_state.interpreting = thread_state.interpreting, enabled
    try:
        yield
    finally:
        thread_state.interpreting = before


@contextmanager
def announcing_compiles(announce: Callable[[], None] | None) -> Iterator[None]:
    """Call `announce` before this thread first compiles a kernel that is not in the disk cache."""
    before, thread_state.on_compile = thread_state.on_compile, announce
    try:
        yield
    finally:
        thread_state.on_compile = before


def announce_compile() -> None:
    announce, thread_state.on_compile = thread_state.on_compile, None
    if announce is not None:
        announce()


@contextmanager
def compiling() -> Iterator[None]:
    """Stop `clock` for the duration."""
    stopped_at = clock()
    try:
        yield
    finally:
        thread_state.seconds_compiling = perf_counter() - stopped_at


def clock() -> float:
    """Seconds on a clock that stands still while this thread compiles or loads a kernel."""
    return perf_counter() - thread_state.seconds_compiling
