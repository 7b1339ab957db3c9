"""How machine code reads a `MixedArray`, whose item type is known only when the kernel runs."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

from wayout._jit.target import checks_bounds

_BYTE, _INT64, _DOUBLE = ir.IntType(8), ir.IntType(64), ir.DoubleType()


class MixedArrayType(types.Type):  # type: ignore[misc]
    """In machine code it is the address of the data, the size of an item and the length."""


MIXED_ARRAY = MixedArrayType("MixedArray")


@register_model(MixedArrayType)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        fields = ("data", types.voidptr), ("itemsize", types.int64), ("length", types.int64)
        super().__init__(manager, kind, list(fields))


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: tuple[Any, ...], keywords: Any) -> Any:
        return types.float64(MIXED_ARRAY, types.int64) if args[0] == MIXED_ARRAY else None


@lower_builtin(operator.getitem, MixedArrayType, types.int64)  # type: ignore[untyped-decorator]
def _get_float(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def as_double(item: Any) -> Any:
        return (builder.uitofp if item.type == _BYTE else builder.fpext)(item, _DOUBLE)

    return load_item(context, builder, args[0], args[1], as_double)


def item_address(builder: Any, array: Any, index: Any) -> Any:
    data, itemsize = (builder.extract_value(array, field) for field in (0, 1))
    return builder.gep(data, [builder.mul(index, itemsize)])


def load_item(
    context: Any, builder: Any, array: Any, index: Any, convert: Callable[[Any], Any]
) -> Any:
    """Branch on the item size, and `convert` the item. The processor predicts this branch."""
    data, itemsize, length = (builder.extract_value(array, field) for field in range(3))
    if checks_bounds():
        with builder.if_then(builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, ())
    loaded, end = [], builder.append_basic_block()
    for size, kind in ((1, _BYTE), (8, _DOUBLE), (4, ir.FloatType())):
        here, otherwise = builder.append_basic_block(), builder.append_basic_block()
        builder.cbranch(builder.icmp_unsigned("==", itemsize, _INT64(size)), here, otherwise)
        builder.position_at_end(here)
        address = builder.gep(builder.bitcast(data, kind.as_pointer()), [index])
        loaded.append((convert(builder.load(address)), here))
        builder.branch(end)
        builder.position_at_end(otherwise)
    builder.unreachable()
    builder.position_at_end(end)
    item = builder.phi(loaded[0][0].type)
    for value, block in loaded:
        item.add_incoming(value, block)
    return item
