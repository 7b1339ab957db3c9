"""Ctrl-C ends a command at once, with status 130 and no traceback."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from wayout.cli.output import INTERRUPTED, say


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """Let Ctrl-C unwind the block, so that half-written files are removed, and then exit.

    A `KeyboardInterrupt` raised inside the compiler may surface as a different error, or be
    swallowed by a finaliser, so the signal is also recorded in a flag.
    """
    pressed = False

    def on_signal(number: int, frame: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def on_unraisable(unraisable: Any) -> None:
        if pressed:
            _exit_now()
        sys.__unraisablehook__(unraisable)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_unraisable
    try:
        yield
    finally:
        if pressed:
            _exit_now()


def _exit_now() -> NoReturn:
    """Exit without tearing down the interpreter, which is slow once Numba is loaded."""
    try:
        with suppress(OSError):
            say("interrupted")
            sys.stdout.flush()
    finally:
        os._exit(INTERRUPTED)
