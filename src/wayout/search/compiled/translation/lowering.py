"""Has Numba emit the LLVM code of a function whose types are known."""

from typing import Any

from numba import types
from numba.core import callconv, compiler, funcdesc, lowering, targetconfig
from numba.core.registry import cpu_target
from numba.extending import lower_cast

from wayout.search.compiled.translation.emitter import Emitter
from wayout.search.compiled.translation.inference import Typed, implementation_of
from wayout.search.compiled.translation.overloads import conversion, current
from wayout.search.compiled.translation.value_types import Type, ValueType
from wayout.search.compiled.translation.variables import Body, operation_of


class Lowering(lowering.Lower):  # type: ignore[misc]
    """`name` is that of the LLVM function. It is known before `run`, for recursive calls."""

    def __init__(self, body: Body, typed: Typed, library: Any) -> None:
        context = cpu_target.target_context.subtarget(
            enable_nrt=False,
            enable_boundscheck=True,
            error_model=callconv.create_error_model("python", cpu_target.target_context),
        )
        descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            body.function,
            typed.variables,
            typed.returns,
            {},
            mangler=context.mangler,
            inline=False,
            noalias=False,
            abi_tags=(),
        )
        with targetconfig.ConfigStack().enter(compiler.Flags()):
            super().__init__(context, library, descriptor, body.function, metadata={})
        self.name: str = descriptor.llvm_func_name

    def run(self) -> None:
        with self.context.push_code_library(self.library):
            self.lower()

    def name_of_next(self) -> str:
        """The name of the LLVM function that resumes a generator."""
        return str(self.genlower.gendesc.llvm_func_name)

    def lower_expr(self, wanted: Type, expr: Any) -> Any:
        operation = operation_of(expr)
        assert operation is not None
        found = implementation_of(operation, [self.typeof(arg.name) for arg in expr.args])
        code = Emitter(self.context, self.builder, current.get().site_of(operation.place))
        value = found.emit(code, *(self.loadvar(arg.name) for arg in expr.args))
        return conversion(found.result, wanted)(code, value)


def _cast(context: Any, builder: Any, source: Type, target: Type, value: Any) -> Any:
    return conversion(source, target)(Emitter(context, builder), value)


# Numba has casts between an Optional and any type, so those pairs are named to settle the tie.
lower_cast(ValueType, ValueType)(_cast)
for _other in (types.Any, types.Optional, types.Boolean):
    lower_cast(ValueType, _other)(_cast)
    lower_cast(_other, ValueType)(_cast)
