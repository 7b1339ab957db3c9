"""The processor that machine code is made for."""

import os
from functools import cache
from typing import Any

import llvmlite.binding as llvm

# The features of the x86-64-v3 level that x86-64 itself lacks, under LLVM's names.
_X86_64_V3 = "avx avx2 bmi bmi2 cx16 f16c fma lzcnt movbe popcnt sse3 sse4.1 sse4.2 ssse3 xsave"


@cache
def processor() -> tuple[str, str, str]:
    """An LLVM triple, CPU name and CPU features, for code that runs on this machine.

    Nearly every x86 processor since 2015 has the level x86-64-v3, and kernels gain nothing from
    later instructions. So code for that level can be shipped in a wheel or with a game.
    """
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = llvm.get_process_triple()
    try:
        features = llvm.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot list them on every platform. The CPU's name implies them.
        return triple, llvm.get_host_cpu_name(), ""
    if triple.startswith("x86_64") and all(map(features.get, _X86_64_V3.split())):
        return triple, "x86-64-v3", ""
    return triple, llvm.get_host_cpu_name(), features.flatten()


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
