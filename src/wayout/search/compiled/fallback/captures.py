"""The values that a user's function takes from outside itself: globals, closure and defaults.

Numba compiles them in as constants. So they are put in forms that it accepts, and fingerprinted, so
that a change to one means a new compilation and never a stale answer.
"""

import builtins
import dis
import hashlib
import pickle
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from wayout.search.compiled.fallback.constants import LONGEST_TUPLE, as_constant, has_new_array
from wayout.search.compiled.fallback.semantics import pipeline_for
from wayout.search.compiled.translation.captures import python_function

# Numba copies an array of up to this many bytes into the code, and reads a larger one in place.
_COPIED_BYTES = 10**6


@lru_cache(maxsize=1024)
def _uses(code: CodeType) -> dict[tuple[str, str], int]:
    """The line on which the code first reads each global, closed-over variable and attribute."""
    kinds = {"LOAD_GLOBAL": "global", "LOAD_DEREF": "closure", "LOAD_ATTR": "attribute"}
    uses: dict[tuple[str, str], int] = {}
    for instruction in dis.get_instructions(code):
        if instruction.opname in kinds:
            line = instruction.positions and instruction.positions.lineno
            uses.setdefault(
                (kinds[instruction.opname], instruction.argval), line or code.co_firstlineno
            )
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            uses = _uses(inner) | uses
    return uses


def _captured(function: FunctionType) -> Iterator[tuple[str, str, Any]]:
    """The kind, name and value of each."""
    for kind, name in _uses(function.__code__):
        if kind == "global" and name in function.__globals__:
            yield kind, name, function.__globals__[name]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            yield "closure", name, cell.cell_contents
    for position, value in enumerate(function.__defaults__ or ()):
        yield "default", str(position), value


def fingerprint(value: Any, seen: tuple[FunctionType, ...] = ()) -> Hashable:
    """Equal for two functions, or two values, if the machine code for one serves the other."""
    if function := python_function(value):
        if function in seen:
            return seen.index(function)
        captured = [fingerprint(value, (*seen, function)) for _, _, value in _captured(function)]
        modules = [value for _, _, value in _captured(function) if isinstance(value, ModuleType)]
        names = [name for kind, name in _uses(function.__code__) if kind == "attribute"]
        for module in modules:  # The list grows as it is read, since a module may hold others.
            attributes = [vars(module).get(name) for name in names]
            captured += [fingerprint(each, (*seen, function)) for each in attributes]
            modules += [
                each for each in attributes if isinstance(each, ModuleType) and each not in modules
            ]
        return function.__code__, *captured
    if isinstance(value, np.ndarray):
        if value.nbytes > _COPIED_BYTES:
            return value.ctypes.data, value.shape, value.strides, value.dtype
        return (
            hashlib.sha1(value.tobytes(), usedforsecurity=False).digest(),
            value.shape,
            value.dtype,
        )
    if isinstance(value, tuple) and len(value) <= LONGEST_TUPLE:
        return type(value), *(fingerprint(part, seen) for part in value)
    if isinstance(value, list | tuple | int | float | str | bytes | np.generic):
        with suppress(Exception):
            return pickle.dumps(value)
    return id(value)


def has_arrays_from_lists(function: FunctionType) -> bool:
    """Whether a list or tuple that the function captures is handed to it as an array."""
    return any(
        type(value) in (list, tuple) and has_new_array(as_constant(value), value)
        for _, _, value in _captured(function)
    )


def translated(
    function: FunctionType, done: dict[FunctionType, Any], has_lists: bool = False
) -> Any:
    """A Numba function, with bounds checks, that does what `function` does."""
    if function in done:
        return done[function]
    code, has_lists = function.__code__, has_lists or has_arrays_from_lists(function)
    if ("attribute", "flat") in _uses(code):
        raise TypeError("an index into .flat cannot be checked")
    names = {"__builtins__": vars(builtins), "__name__": function.__module__}
    cells = {name: CellType() for name in code.co_freevars}
    copy = FunctionType(
        code, names, function.__name__, function.__defaults__, tuple(cells.values())
    )
    pipeline = pipeline_for(has_lists)
    done[function] = numba.njit(boundscheck=True, pipeline_class=pipeline)(copy)
    for kind, name, value in _captured(function):
        if kind == "default":
            continue
        helper = python_function(value)
        constant = translated(helper, done, has_lists) if helper else as_constant(value)
        if isinstance(constant, dict | set | frozenset | list):
            raise TypeError(f"Numba cannot read the {type(value).__name__} {name!r}")
        if kind == "global":
            names[name] = constant
        else:
            cells[name].cell_contents = constant
    return done[function]
