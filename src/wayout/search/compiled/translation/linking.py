"""Links the LLVM code of one compilation, optimises it, and loads it."""

from typing import Any

import llvmlite.binding as llvm

from wayout._jit.compiler import linked_and_optimised
from wayout._jit.target import new_target_machine
from wayout.search.compiled.translation.errors import Unsupported


class MachineCode:
    """`address` is that of the function `entry`, for as long as this object lives."""

    def __init__(self, library: Any, entry: str) -> None:
        for part_of_numba in library.linked:
            part_of_numba._ensure_finalized()  # noqa: SLF001 (That links in what it calls.)
        machine = new_target_machine()
        module = linked_and_optimised(library, entry, machine)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        for function in module.functions:
            is_outside = function.is_declaration and not function.name.startswith("llvm.")
            if is_outside and not llvm.address_of_symbol(function.name):  # LLVM would abort.
                raise Unsupported(
                    "it uses a part of NumPy that needs Numba's run time",
                    "write that part as a loop",
                )
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(entry)
