"""The processor that machine code is made for."""

import os
from functools import cache
from typing import Any

import llvmlite.binding as llvm


@cache
def processor() -> tuple[str, str, str]:
    """This machine's LLVM triple, CPU name and CPU features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot list them on every platform. The CPU's name implies them.
        return ""


def new_target_machine() -> Any:
    triple, cpu, features = processor()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def checks_bounds() -> bool:
    """Whether an index out of range raises `IndexError`. It is slow, and meant for tests."""
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")
