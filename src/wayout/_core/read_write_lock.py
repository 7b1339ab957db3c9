"""A lock that many calls may hold to read, or one to edit."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from wayout._core.errors import InputError

R = TypeVar("R")


class NoLock:
    """The lock of something that never changes."""

    def reading(self, work: Callable[..., R], *args: Any) -> R:
        """Call `work(*args)` at a time when no edit runs."""
        return work(*args)


class ReadWriteLock(NoLock):
    """Readers and editors take turns, so neither starves. A reader may read again within its call.

    While no edit is waiting, a reader takes no mutex. It only adds itself to a dict.
    """

    def __init__(self) -> None:
        self.reset()
        _LOCKS.add(self)

    def reset(self) -> None:
        self._readers: dict[object, int] = {}  # Each call's ticket, and its thread.
        self._waiting: dict[object, int] = {}
        self._edit_is_pending = False
        self._one_editor = threading.Lock()
        self._changed = threading.Condition()

    def reading(self, work: Callable[..., R], *args: Any) -> R:
        ticket = object()
        try:
            self._readers[ticket] = threading.get_ident()
            if self._edit_is_pending:
                self._wait_for_the_edit(ticket)
            return work(*args)
        finally:
            self._readers.pop(ticket, None)
            if self._edit_is_pending:
                with self._changed:
                    self._waiting.pop(ticket, None)
                    self._readers.pop(ticket, None)
                    self._changed.notify_all()

    def _wait_for_the_edit(self, ticket: object) -> None:
        with self._changed:
            if self._edit_is_pending and self._own_calls() == 1:
                self._waiting[ticket] = self._readers.pop(ticket)
                self._changed.notify_all()
                self._changed.wait_for(lambda: ticket in self._readers)

    def _own_calls(self) -> int:
        return list(self._readers.values()).count(threading.get_ident())

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Wait for the running readers, and keep new ones out until the block ends."""
        if self._readers and self._own_calls():
            raise InputError(
                "a grid cannot be edited from inside a search of it; "
                "edit it when the search has returned, or search a copy()"
            )
        with self._one_editor:
            try:
                with self._changed:
                    self._edit_is_pending = True
                    while self._readers:
                        self._changed.wait()
                yield
            finally:
                with self._changed:
                    self._edit_is_pending = False
                    if self._waiting:
                        self._readers.update(self._waiting)
                        self._waiting.clear()
                        self._changed.notify_all()


_LOCKS: "weakref.WeakSet[ReadWriteLock]" = weakref.WeakSet()


def _forget_other_threads() -> None:
    """A forked child has none of the threads that were holding its locks."""
    for lock in _LOCKS:
        lock.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
