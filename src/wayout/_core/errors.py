"""The library's errors. A message names the cause, the place and the cure."""

import os
import reprlib
import sys
import warnings


class WayoutError(Exception):
    """The base of every error that wayout raises on purpose.

    >>> import wayout
    >>> try:
    ...     wayout.load("nowhere.txt")
    ... except WayoutError as error:
    ...     print(error)
    nowhere.txt: no such file; check its name and folder
    """


class InputError(WayoutError, ValueError):
    """A file, an argument or a user's function is not as it must be.

    >>> import wayout
    >>> wayout.Grid([[1]], zero=0)
    Traceback (most recent call last):
    wayout._core.errors.InputError: zero must be 'wall' or 'free', not 0
    """


class LimitError(WayoutError):
    """The job is well formed but larger than a stated limit.

    >>> import wayout
    >>> wayout.Lock(20_000)
    Traceback (most recent call last):
    wayout._core.errors.LimitError: a lock may have at most 10,000 wheels, not 20000
    """


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80
_BRIEF.maxtuple = _BRIEF.maxlist = 20


def brief(value: object) -> str:
    """A user's value as an error quotes it: its `repr`, cut short if it is long."""
    return _BRIEF.repr(value)


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Give a warning that names the line of the program that called wayout."""
    package = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
    frame, level = sys._getframe(), 1  # noqa: SLF001
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
