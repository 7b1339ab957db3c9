"""Ctrl-C ends a command at once, with status 130 and no traceback."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from wayout.cli.output import INTERRUPTED, say


@contextmanager
def ending_on_ctrl_c() -> Iterator[None]:
    """Let Ctrl-C unwind the block, so that half-written files are removed, and then exit.

    An interrupt that lands in the compiler may come out as some other error, or be dropped by a
    finaliser, so the key press is noted apart from the exception.
    """
    pressed = False

    def on_signal(number: int, frame: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def on_dropped_error(dropped: Any) -> None:
        if pressed:
            _exit_now()
        sys.__unraisablehook__(dropped)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_dropped_error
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
