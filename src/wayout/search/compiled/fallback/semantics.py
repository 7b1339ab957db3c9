"""Corrects the three places where Numba's code would quietly differ from Python's."""

import operator
from functools import cache, partial
from typing import Any

from numba import types
from numba.core import compiler, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import overload, register_jitable

_SHIFTS = (operator.lshift, operator.rshift, operator.ilshift, operator.irshift)


def _checked_count(count: Any) -> Any:
    """A shift's count, which must be from 0 to 63."""


@overload(_checked_count)  # type: ignore[untyped-decorator]
def _check_count(count: Any) -> Any:
    def checked(count: Any) -> Any:
        if count < 0 or count > 63:
            raise OverflowError
        return count

    return checked if isinstance(count, types.Integer) else lambda count: count


def _as_list(value: Any) -> Any:
    """What to test the truth of. A captured list has become a read-only array."""


@overload(_as_list)  # type: ignore[untyped-decorator]
def _length_of_list(value: Any) -> Any:
    is_list = isinstance(value, types.Array) and not value.mutable
    return (lambda value: len(value)) if is_list else lambda value: value


@register_jitable  # type: ignore[untyped-decorator]
def _as_int(truth: Any) -> Any:
    """`~` takes one of Python's bools as an int."""
    return truth + 0


def _is_from_python_numbers(function: Any, variable: Any) -> bool:
    """Whether no array or call has a part in the value. For NumPy's bools, `~` does mean `not`."""
    source = ir_utils.guard(ir_utils.get_definition, function, variable)
    if isinstance(source, ir.Expr) and source.op in (
        "binop",
        "unary",
        "static_getitem",
        "exhaust_iter",
    ):
        return all(_is_from_python_numbers(function, each) for each in source.list_vars())
    return isinstance(source, ir.Arg) or type(getattr(source, "value", None)) in (bool, int, float)


def _insert_call(block: Any, before: Any, wrapper: Any, value: Any) -> Any:
    """Returns the variable that holds `wrapper(value)`."""
    where = before.loc
    callee, result = block.scope.make_temp(where), block.scope.make_temp(where)
    position = next(at for at, each in enumerate(block.body) if each is before)
    block.body[position:position] = (
        ir.Assign(ir.Global(wrapper.__name__, wrapper, where), callee, where),
        ir.Assign(ir.Expr.call(callee, [value], (), where), result, where),
    )
    return result


def _correct(function: Any, has_lists: bool) -> None:
    for block in function.blocks.values():
        for statement in list(block.find_insts(ir.Assign)):
            expr = statement.value
            if not isinstance(expr, ir.Expr):
                continue

            through = partial(_insert_call, block, statement)
            applied = getattr(expr, "fn", None)
            if applied in _SHIFTS:
                expr.rhs = through(_checked_count, expr.rhs)
            elif applied is operator.invert and _is_from_python_numbers(function, expr.value):
                expr.value = through(_as_int, expr.value)
            elif has_lists and applied is operator.not_:
                expr.value = through(_as_list, expr.value)
            elif has_lists and expr.op == "call" and len(expr.args) == 1:
                callee = ir_utils.guard(ir_utils.get_definition, function, expr.func)
                if getattr(callee, "value", None) is bool:
                    expr.args = [through(_as_list, expr.args[0])]
    function._definitions = ir_utils.build_definitions(function.blocks)  # noqa: SLF001


@cache
def pipeline_for(has_lists: bool) -> type:
    """`has_lists` says that the function may be handed a captured list as an array."""

    @register_pass(mutates_CFG=False, analysis_only=False)
    class KeepPythonsMeaning(FunctionPass):  # type: ignore[misc]
        _name = f"wayout_keep_pythons_meaning_{has_lists}"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            _correct(state.func_ir, has_lists)
            return True

    class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(KeepPythonsMeaning, InlineClosureLikes)
            passes.finalize()
            return [passes]

    return Pipeline
