"""Turns a kernel's object code into a Python function. It needs llvmlite, but not Numba."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from wayout._core.garbage import CollectionPaused
from wayout._jit import cache as disk_cache
from wayout._jit.fingerprint import digest, fingerprint
from wayout._jit.modes import announce_compile
from wayout._jit.signature import Signature, constants_of
from wayout._jit.target import checks_bounds, new_target_machine, processor

_METH_FASTCALL = 0x80
_PATIENCE_SECONDS = 0.02  # Long enough for another thread to load a variant.


class _MethodDef(ctypes.Structure):
    """CPython's `PyMethodDef`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))
_keep_forever = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))

_lock = threading.RLock()
_loaded: dict[tuple[Callable[..., Any], Signature], Callable[..., Any]] = {}
_not_cached: set[tuple[Callable[..., Any], Signature]] = set()


def load_or_compile(source: Callable[..., Any], signature: Signature) -> Callable[..., Any]:
    """The machine code of one variant of a kernel, from the disk cache or newly compiled."""
    with _lock:
        if (source, signature) not in _loaded:
            _load(source, signature, may_compile=True)
        return _loaded[source, signature]


def load_if_cached(source: Callable[..., Any], signature: Signature) -> Callable[..., Any] | None:
    """The same, but it never compiles, and does not wait long for a thread that is compiling."""
    key = source, signature
    if key not in _loaded and key not in _not_cached and _lock.acquire(timeout=_PATIENCE_SECONDS):
        try:
            if key not in _loaded:
                _load(source, signature, may_compile=False)
        finally:
            _lock.release()
    return _loaded.get(key)


def _load(source: Callable[..., Any], signature: Signature, may_compile: bool) -> None:
    interpreter = sys.implementation.cache_tag, object.__basicsize__
    key = source.__module__, signature, processor(), interpreter, checks_bounds()
    name = f"{source.__name__}_{digest(key).hex()}"
    version = fingerprint(source, signature)
    symbol = f"wayout_{name}_{version.hex()}"
    code = disk_cache.read(name, version)
    if code is None:
        if not may_compile:
            _not_cached.add((source, signature))
            return
        announce_compile()
        with CollectionPaused():
            from wayout._jit.compiler import compile_kernel

            code = compile_kernel(source, signature, symbol)
        disk_cache.write(name, version, code)

    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    address = engine.get_function_address(symbol)
    definition = _MethodDef(source.__name__.encode(), address, _METH_FASTCALL, None)
    _keep_forever(definition)
    function = _new_function(ctypes.addressof(definition), constants_of(signature), None)
    _loaded[source, signature] = function


@cache
def _engine() -> Any:
    """It owns all loaded code, which a daemon thread may be running while Python shuts down."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), new_target_machine())
    _keep_forever(engine)
    return engine


if hasattr(os, "register_at_fork"):
    # A fork waits for any compilation, or the child would inherit Numba's and LLVM's locks held.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
