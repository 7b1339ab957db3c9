"""How each thread runs its kernels, and clocks that leave out the time spent getting them ready."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import perf_counter
from typing import Any


class _ThreadState(threading.local):
    interpreting: bool | None = None  # None lets `tiering` decide for each call.
    may_compile = True
    on_compile: Callable[[], None] | None = None
    seconds_compiling = 0.0
    seconds_waiting_to_compile = 0.0  # What `tiering` has chosen to spend in the interpreter.


thread_state = _ThreadState()


@contextmanager
def thread_settings(**settings: Any) -> Iterator[None]:
    """Set some attributes of `thread_state` for the duration."""
    before = {name: getattr(thread_state, name) for name in settings}
    vars(thread_state).update(settings)
    try:
        yield
    finally:
        vars(thread_state).update(before)


def inherited_settings() -> dict[str, Any]:
    """What a thread that works for this one should pass to `thread_settings`."""
    return {"interpreting": thread_state.interpreting, "on_compile": thread_state.on_compile}


def interpreted() -> AbstractContextManager[None]:
    """Run this thread's kernels as plain Python, however long that takes."""
    return thread_settings(interpreting=True)


def machine_code_only() -> AbstractContextManager[None]:
    """Load or compile each kernel that this thread calls, however small the job."""
    return thread_settings(interpreting=False)


def announcing_compiles(announce: Callable[[], None] | None) -> AbstractContextManager[None]:
    """Call `announce` before this thread first compiles a kernel that is not in the disk cache."""
    return thread_settings(on_compile=announce)


def announce_compile() -> None:
    announce, thread_state.on_compile = thread_state.on_compile, None
    if announce is not None:
        announce()


@contextmanager
def compiling() -> Iterator[None]:
    """Stop both clocks for the duration."""
    stopped_at = clock()
    try:
        yield
    finally:
        thread_state.seconds_compiling = perf_counter() - stopped_at


def clock() -> float:
    """Seconds on a clock that stands still while this thread compiles or loads a kernel."""
    return perf_counter() - thread_state.seconds_compiling


def timeout_clock() -> float:
    """As `clock`, but it also stands still while a kernel is interpreted to put off compiling it.

    So a search that meets its time-out in machine code meets it on the first call too.
    """
    return clock() - thread_state.seconds_waiting_to_compile
