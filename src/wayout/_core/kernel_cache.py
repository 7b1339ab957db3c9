"""The disk cache of compiled kernels: Numba's, in Numba's folders, with its faults mended.

- Numba notices a change to a kernel's own file only. Here the helpers' files and the constants
  that were compiled in count too, and so does the bounds-check switch.
- Numba numbers its files in an index, on which two processes can disagree. Here each compiled
  form is one file, named after its types and replaced atomically.
- A cache that cannot be read or written is no cache, never an error.
"""

import hashlib
import pickle
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba import types
from numba.core import caching, config, serialize

from wayout._core import jit
from wayout._core.files import replacing


def cache_for(source: Any, helpers: Iterable[Any]) -> Any:
    """A cache, in the form that a Numba dispatcher expects, for a kernel with these helpers."""
    try:
        return _KernelCache(source, _fingerprint([source, *helpers]))
    except (OSError, RuntimeError):  # No folder is writable, or the source is not on disk.
        return _NoCache()


def _fingerprint(functions: list[Any]) -> bytes:
    """A digest of all that goes into a kernel's machine code, apart from its argument types."""
    policy = map(str, Path(__file__).parent.glob("*.py"))
    files = {*policy, *(function.__code__.co_filename for function in functions)}
    constants = {
        f"{function.__module__}.{name}={value!r}"
        for function in functions
        for name in function.__code__.co_names
        if isinstance(value := function.__globals__.get(name), int | float | tuple)
    }
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    digest.update(repr(sorted(constants)).encode())
    for file in sorted(files):
        digest.update(Path(file).read_bytes())
    return digest.digest()


def _layout(argument: Any) -> object:
    """A type with its field names, since machine code finds a record's fields by position."""
    if isinstance(argument, types.BaseNamedTuple):
        return argument.instance_class.__name__, argument.fields, list(map(_layout, argument.types))
    return str(argument)


def _announce_compile() -> None:
    announce, jit.thread_state.on_compile = jit.thread_state.on_compile, None
    if announce is not None:
        announce()


class _NoCache(caching.NullCache):  # type: ignore[misc]
    def load_overload(self, sig: Any, target_context: Any) -> None:
        _announce_compile()


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, source: Any, fingerprint: bytes) -> None:
        self._numba = caching.CompileResultCacheImpl(source)
        self._fingerprint = fingerprint

    def _file(self, sig: Any, codegen: Any) -> Path:
        key = repr((list(map(_layout, sig)), codegen.magic_tuple(), config.BOUNDSCHECK))
        name = f"{self._numba.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"
        return Path(self._numba.locator.get_cache_path(), name)

    def _seal(self, code: bytes) -> bytes:
        """A file's first bytes. They match only if it is whole and made from today's source."""
        return hashlib.sha256(self._fingerprint + code).digest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            saved = self._file(sig, target_context.codegen()).read_bytes()
            seal, code = saved[:32], saved[32:]
            if seal == self._seal(code):
                target_context.refresh()
                return self._numba.rebuild(target_context, pickle.loads(code))
        _announce_compile()
        return None

    def save_overload(self, sig: Any, compiled: Any) -> None:
        if self._numba.check_cachable(compiled):
            code = serialize.dumps(self._numba.reduce(compiled))
            with suppress(OSError), replacing(self._file(sig, compiled.codegen)) as file:
                file.write(self._seal(code) + code)
