"""Teaches Numba about records and inlined functions.

All that is registered here is for `RecordType` or for one of wayout's own functions, so it cannot
change how a user's Numba code compiles.
"""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from wayout._jit.markers import KernelWrapper, is_inline

_serial_numbers = itertools.count()


class RecordType(types.Type):  # type: ignore[misc]
    """In machine code a record is a pointer to a struct on the entry point's stack.

    Every function that gets the pointer is inlined, so LLVM keeps the fields in registers.
    """

    def __init__(self, cls: type, fields: tuple[tuple[str, Any], ...]) -> None:
        self.cls, self.fields = cls, dict(fields)
        super().__init__(f"{cls.__name__}#{next(_serial_numbers)}")

    @property
    def key(self) -> object:
        return self.cls, tuple(self.fields.items())

    def struct(self, context: Any) -> Any:
        return ir.LiteralStructType(list(map(context.get_data_type, self.fields.values())))

    def field_pointer(self, context: Any, builder: Any, record: Any, name: str) -> Any:
        struct = builder.bitcast(record, self.struct(context).as_pointer())
        indices = 0, list(self.fields).index(name)
        return builder.gep(struct, list(map(ir.IntType(32), indices)), inbounds=True)


register_model(RecordType)(models.OpaqueModel)


@templates.infer_getattr
class _RecordAttributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if name in record.fields:
            return record.fields[name]
        value = getattr(record.cls, name, None)
        if is_inline(value):
            return types.BoundFunction(_call_template(value), record)
        return self.context.resolve_value_type(value) if isinstance(value, int | float) else None


@lower_getattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
    if name not in record.fields:
        constant = getattr(record.cls, name)
        return context.get_constant(context.typing_context.resolve_value_type(constant), constant)
    pointer = record.field_pointer(context, builder, value, name)
    return context.unpack_value(builder, record.fields[name], pointer)


@lower_setattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, field = signature.args
    if not isinstance(field, types.Number | types.Boolean):
        raise TypeError(f"a kernel can assign only to number fields, and {name} is not one")
    context.pack_value(
        builder, field, args[1], record.field_pointer(context, builder, args[0], name)
    )


class UnoptimisedLibrary(codegen.CodeLibrary):  # type: ignore[misc]
    """Collects the LLVM modules that Numba emits for one function, and does nothing with them.

    Numba's own library would optimise each inlined function and make machine code for it, again
    at every level of nesting. `compiler` does that once, for the whole kernel.
    """

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.modules: list[Any] = []
        self.linked: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        self.linked.append(library)

    def finalize(self) -> None:
        pass

    def _has_no_machine_code(self, *args: Any) -> Any:
        raise NotImplementedError

    get_function = get_llvm_str = get_asm_str = _has_no_machine_code


@cache
def translate(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """Have Numba infer a function's types and emit its LLVM code, in an `UnoptimisedLibrary`."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.nrt = False  # Kernels allocate nothing, so they need no reference counts.
    flags.error_model = "numpy"  # Division by zero raises nothing.
    return compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        function,
        argument_types,
        None,
        flags,
        {},
        UnoptimisedLibrary(function.__qualname__),
    )


@cache
def register_function(function: Callable[..., Any]) -> None:
    """Let kernels call an inlined function by its global name."""
    templates.infer_global(function, types.Function(_call_template(function)))


@typeof_impl.register(KernelWrapper)  # type: ignore[untyped-decorator]
def _type_of_kernel(called: KernelWrapper, context: Any) -> Any:
    return types.Function(_call_template(called.__wrapped__))


@cache
def _call_template(function: Any) -> Any:
    """Numba's description of a call of an inlined function or method."""

    class Call(templates.AbstractTemplate):  # type: ignore[misc]
        key = function
        this = None  # Numba sets it to the record whose method is called.

        def generic(self, args: tuple[Any, ...], keywords: Any) -> Any:
            args = tuple(map(_widened, args))
            callee = translate(function, args if self.this is None else (self.this, *args))
            return templates.signature(callee.signature.return_type, *args, recvr=self.this)

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = translate(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, args)

    return Call


def _widened(argument: Any) -> Any:
    """Numbers are passed in 64 bits, so that a function is not translated once for each width."""
    if isinstance(argument, types.Integer) and argument != types.uint64:
        return types.int64
    return types.float64 if isinstance(argument, types.Float) else types.unliteral(argument)
