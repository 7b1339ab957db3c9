"""How far a `prepare()` has got, for a caller that shows a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction: None)


@contextmanager
def reporting_progress(listener: Listener) -> Iterator[None]:
    """Within the block, any `prepare()` on this thread calls `listener` with a fraction, 0 to 1."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(fraction: float) -> None:
    """Say how much of the current stage is done."""
    _listener.get()(min(fraction, 1.0))


def stage(begin: float, end: float) -> AbstractContextManager[None]:
    """What is reported within the block covers only this part of the whole."""
    outer = _listener.get()
    return reporting_progress(lambda fraction: outer(begin + fraction * (end - begin)))
