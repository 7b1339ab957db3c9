"""How kernels are compiled, cached, loaded and called.

A *kernel* is a plain Python function over numbers, NumPy arrays and records of them. It runs as
machine code or is interpreted as it is written, with the same results. A *record* is an
object with fixed fields. A kernel may assign to its number fields, and the caller sees the change.

Kernels keep three rules:

- They allocate nothing. A kernel that runs out of room says so, and its caller grows the arrays.
- They raise nothing. The caller validates first.
- They can be resumed. Each call does a bounded slice of work without the GIL, so that time-outs
  and Ctrl-C are noticed between calls.

`tiering` decides when a call with new argument types is worth machine code. Then `signature`
derives the types, `cache` looks for the code on disk, `compiler` makes it with Numba if there is
none, and `loader` turns it into a Python function with llvmlite.
"""

from wayout._jit.dispatch import kernel
from wayout._jit.markers import MixedArray, inline, record
from wayout._jit.modes import (
    announcing_compiles,
    clock,
    compiling,
    inherited_settings,
    interpreted,
    machine_code_only,
    thread_settings,
    thread_state,
    timeout_clock,
)
from wayout._jit.primitives import (
    LANES,
    int_at,
    lowest_bit,
    max_difference,
    prefetch,
    unlikely,
    unsigned,
)
from wayout._jit.tiering import COMPILE_SECONDS, runs_without_compiling

__all__ = [
    "COMPILE_SECONDS",
    "LANES",
    "MixedArray",
    "announcing_compiles",
    "clock",
    "compiling",
    "inherited_settings",
    "inline",
    "int_at",
    "interpreted",
    "kernel",
    "lowest_bit",
    "machine_code_only",
    "max_difference",
    "prefetch",
    "record",
    "runs_without_compiling",
    "thread_settings",
    "thread_state",
    "timeout_clock",
    "unlikely",
    "unsigned",
]
