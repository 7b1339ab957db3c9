"""The library's errors. A message names the cause, the place and the cure."""

import reprlib


class WayoutError(Exception):
    """The base of every error that wayout raises on purpose."""


class InputError(WayoutError, ValueError):
    """A file, an argument or a user's function is not as it must be."""


class LimitError(WayoutError):
    """The job is well formed but larger than a stated limit."""


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80
_BRIEF.maxtuple = _BRIEF.maxlist = 20


def brief(value: object) -> str:
    """A user's value as an error quotes it: its `repr`, cut short if it is long."""
    return _BRIEF.repr(value)
