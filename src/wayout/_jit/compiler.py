"""Compiles one variant of a kernel to object code. Only this imports Numba, and only on demand."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock

from wayout._jit.entry_point import EntryPoint, numba_type
from wayout._jit.fingerprint import dependencies
from wayout._jit.markers import is_inline
from wayout._jit.numba_extension import UnoptimisedLibrary, register_function, translate
from wayout._jit.signature import Signature
from wayout._jit.target import new_target_machine

# Besides the C API of CPython and LLVM's intrinsics, machine code may call only these.
_C_LIBRARY = ("memcpy", "memmove", "memset", "sqrt", "floor")


def compile_kernel(source: Callable[..., Any], signature: Signature, symbol: str) -> bytes:
    """An object file that defines the entry point `symbol`, and needs nothing of Numba's."""
    with global_compiler_lock:
        for value in dependencies(source, signature).values():
            if is_inline(value):
                register_function(value)
        kernel = translate(source, tuple(map(numba_type, signature)))
        entry_point = UnoptimisedLibrary(symbol)
        entry_point.add_ir_module(EntryPoint(kernel, signature, symbol).module)
        entry_point.add_linking_library(kernel.library)
        machine = new_target_machine()
        module = linked_and_optimised(entry_point, symbol, machine)
        for value in (*module.functions, *module.global_variables):
            if value.is_declaration and not value.name.startswith(("Py", "llvm.", *_C_LIBRARY)):
                raise TypeError(
                    f"the kernel {source.__qualname__} needs {value.name} from Numba's run time; "
                    "a kernel must not allocate or raise"
                )
        return bytes(machine.emit_object(module))


def linked_and_optimised(library: Any, symbol: str, machine: Any) -> Any:
    """One LLVM module with a library's function `symbol` and all that it calls."""
    texts = [text for each in _libraries_under(library) for text in _llvm_code_of(each)]
    module = llvm.parse_assembly(texts[0])
    for text in texts[1:]:
        module.link_in(llvm.parse_assembly(text))
    _optimise(module, symbol, machine)
    return module


def _libraries_under(root: Any) -> list[Any]:
    """The library of a function, and those of all that it calls."""
    libraries = [root]
    for library in libraries:  # The list grows as it is read.
        if isinstance(library, UnoptimisedLibrary):
            libraries += [
                other for other in dict.fromkeys(library.linked) if other not in libraries
            ]
    return libraries


def _llvm_code_of(library: Any) -> list[str]:
    if isinstance(library, UnoptimisedLibrary):
        return list(map(str, library.modules))
    return [library.get_llvm_str()]  # It is Numba's own implementation of something like `min`.


def _optimise(module: Any, symbol: str, machine: Any) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"  # So it is dropped once it has been inlined.
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = True
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
