"""What a kernel's machine code depends on, so that cached code is never stale.

Functions count by their bytecode. So a changed comment changes nothing, and a frozen program,
which has no source files, can use the cache too.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, source_hash
from numbers import Number
from types import CodeType, FunctionType
from typing import Any

import llvmlite

from wayout._jit.signature import Record, Signature, walk

# A change to one of these can change the machine code of any kernel.
_COMPILER_MODULES = (
    "compiler",
    "entry_point",
    "intrinsics",
    "mixed_array",
    "numba_extension",
    "signature",
    "target",
)


def digest(value: object) -> bytes:
    """The 64-bit hash that Python uses for `.pyc` files. Importing `hashlib` would take longer."""
    return source_hash(value if isinstance(value, bytes) else repr(value).encode())


def fingerprint(source: Callable[..., Any], signature: Signature) -> bytes:
    """A digest of the compiler, and of the functions and constants that this variant can reach."""
    parts: list[Any] = [_compiler_digest()]
    for name, value in dependencies(source, signature).items():
        function = getattr(value, "__wrapped__", value)
        if isinstance(function, FunctionType):
            parts.append((name, _essence(function.__code__, function.__doc__)))
        elif isinstance(value, Number | tuple):
            parts.append((name, value))
    return digest(parts)


def dependencies(source: Callable[..., Any], signature: Signature) -> dict[str, Any]:
    """The globals that a kernel can reach, and the attributes of its records' classes."""
    classes = dict.fromkeys(part.cls for part in walk(signature) if isinstance(part, Record))
    found: dict[str, Any] = {source.__qualname__: source}
    functions: list[Any] = [source]
    for function in functions:  # The list grows as it is read.
        for name, value in _named_by(function, list(classes)):
            if name not in found:
                found[name] = value
                called = getattr(value, "__wrapped__", value)
                if isinstance(called, FunctionType) and called not in functions:
                    functions.append(called)
    return found


def _named_by(function: FunctionType, classes: list[type]) -> Iterator[tuple[str, Any]]:
    for name in function.__code__.co_names:
        if name in function.__globals__:
            yield f"{function.__module__}.{name}", function.__globals__[name]
        for cls in classes:
            if hasattr(cls, name):
                yield f"{cls.__module__}.{cls.__qualname__}.{name}", getattr(cls, name)


def _essence(code: Any, docstring: str | None = None) -> Any:
    """A code object without its file name, line numbers and docstring."""
    if isinstance(code, frozenset):  # Its order differs from one process to the next.
        return sorted(map(repr, code))
    if not isinstance(code, CodeType):
        return None if code == docstring else code
    constants = [_essence(constant, docstring) for constant in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


@cache
def toolchain_digest() -> str:
    """It stands for the versions of Numba and llvmlite. Numba is too slow to import for this."""
    numba: Any = find_spec("numba")
    version = PathFinder.find_spec("numba._version", numba.submodule_search_locations)
    return _digest_of([version], llvmlite.__version__)


@cache
def _compiler_digest() -> str:
    return _digest_of([find_spec(f"wayout._jit.{name}") for name in _COMPILER_MODULES])


def _digest_of(specs: list[Any], more: str = "") -> str:
    """A digest of some modules' bytecode, which is read without running it."""
    modules = [_essence(spec.loader.get_code(spec.name)) for spec in specs]
    return digest((modules, more)).hex()
