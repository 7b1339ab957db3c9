"""The messages for a function that cannot be compiled, or whose machine code stops."""

import linecache

from wayout._core.errors import InputError
from wayout.search.compiled.translation.errors import Place


def refusal(place: Place, reason: str, cure: str) -> InputError:
    """The error for a function that cannot be compiled."""
    return error_at(place, f"cannot compile {_name_at(place)}: {reason}", cure)


def error_at(place: Place, problem: str, cure: str) -> InputError:
    file = place.code.co_filename
    source = linecache.getline(file, place.line).strip()
    return InputError(
        f"{file}, line {place.line}: {problem}; {cure}, or remove @wayout.compiled"
        + (f"\n    {source}" if source else "")
    )


def _name_at(place: Place) -> str:
    """A comprehension has a code object of its own, and takes the name of the function round it."""
    names = place.code.co_qualname.split(".")
    return next((name for name in reversed(names) if name[0] != "<"), names[-1])
