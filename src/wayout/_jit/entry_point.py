"""Emits the function through which Python calls one variant of a kernel.

It is a CPython built-in function (`METH_FASTCALL`), whose `self` is the tuple of
`signature.constants_of`. It checks and unpacks the arguments, calls the kernel without the GIL, and
writes back the number fields that changed. It calls nothing of Numba's, so a process that finds it
in the cache need not import Numba.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.registry import cpu_target

from wayout._jit.intrinsics import call_by_name
from wayout._jit.mixed_array import MIXED_ARRAY
from wayout._jit.numba_extension import RecordType
from wayout._jit.signature import (
    POINTER_BYTES,
    ArgumentType,
    Array,
    Mixed,
    Number,
    Record,
    Signature,
    Tuple,
    constants_of,
)

_BYTE, _INT, _INT64, _DOUBLE = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
_POINTER, _VOID = _BYTE.as_pointer(), ir.VoidType()

# Offsets in CPython's and NumPy's structs. Every C extension has them compiled in, so they are
# stable: `ob_type`, `ob_size` and `ob_item`; an array's `data`, `nd`, `dimensions`, `descr` and
# `flags`; and a dtype's `type` and `byteorder`.
_HEADER = object.__basicsize__
_CLASS, _LENGTH = _HEADER - POINTER_BYTES, _HEADER
_ITEMS = tuple.__basicsize__
_DATA, _NDIM, _SHAPE, _DTYPE, _FLAGS = (_HEADER + n * POINTER_BYTES for n in (0, 1, 2, 5, 6))
_DTYPE_CODE, _BYTE_ORDER = _HEADER + POINTER_BYTES + 1, _HEADER + POINTER_BYTES + 2
_C_CONTIGUOUS = 1
_FOREIGN_BYTE_ORDER = np.dtype(int).newbyteorder().byteorder

_NUMBER_TYPES = {int: types.int64, float: types.float64, bool: types.boolean}


def numba_type(argument: ArgumentType) -> Any:
    if isinstance(argument, Number):
        return _NUMBER_TYPES[argument.kind]
    if isinstance(argument, Array):
        return types.Array(from_dtype(np.dtype(argument.dtype)), argument.ndim, "C")
    if isinstance(argument, Mixed):
        return MIXED_ARRAY
    if isinstance(argument, Tuple):
        return types.Tuple(list(map(numba_type, argument.items)))
    fields = tuple((field.name, numba_type(field.type)) for field in argument.fields)
    return RecordType(argument.cls, fields)


class EntryPoint:
    """`module` defines the function `symbol`, which calls the translated `kernel`."""

    def __init__(self, kernel: Any, signature: Signature, symbol: str) -> None:
        self.module = kernel.library.create_ir_module(symbol)
        kind = ir.FunctionType(_POINTER, [_POINTER, _POINTER, _INT64])
        function = ir.Function(self.module, kind, symbol)
        self._context = cpu_target.target_context
        self._builder = builder = ir.IRBuilder(function.append_basic_block())
        self._constant_tuple, arguments, count = function.args
        self._constants = constants_of(signature)
        self._mismatch = function.append_basic_block("mismatch")
        self._records: dict[Record, tuple[Any, Any]] = {}  # Each one's object and struct.
        self._first_values: dict[tuple[Record, str], Any] = {}
        with builder.goto_block(self._mismatch):
            self._call("PyErr_Clear", _VOID)
            builder.ret(self._new_reference(NotImplemented))

        self._require(count, _INT64(len(signature)))
        values = [
            self._unpack(self._read(arguments, position * POINTER_BYTES), argument)
            for position, argument in enumerate(signature)
        ]
        with cgutils.if_unlikely(
            builder, cgutils.is_not_null(builder, self._call("PyErr_Occurred", _POINTER))
        ):
            builder.ret(_POINTER(None))  # A declared number could not be converted.

        thread = self._call("PyEval_SaveThread", _POINTER)
        status, result = self._context.call_internal_no_propagate(
            builder, kernel.fndesc, kernel.signature, values
        )
        self._call("PyEval_RestoreThread", _VOID, thread)
        with cgutils.if_unlikely(builder, status.is_error):
            message = f"an index is out of range in the kernel {kernel.fndesc.qualname}"
            text = self._context.insert_const_string(self.module, message)
            self._call("PyErr_SetString", _VOID, self._constant(IndexError), text)
            builder.ret(_POINTER(None))
        self._write_back()
        builder.ret(self._box(result, kernel.signature.return_type))

    def _unpack(self, given: Any, argument: ArgumentType) -> Any:
        """The machine value of a Python object. If that is of another type, the call returns."""
        if isinstance(argument, Number):
            return self._unpack_number(given, argument)
        if isinstance(argument, Array):
            return self._unpack_array(given, argument)
        if isinstance(argument, Mixed):
            return self._unpack_mixed_array(given, argument)
        if isinstance(argument, Record):
            return self._unpack_record(given, argument)
        self._require_class(given, tuple)
        self._require(self._read(given, _LENGTH, _INT64), _INT64(len(argument.items)))
        items = [
            self._unpack(self._read(given, _ITEMS + position * POINTER_BYTES), item)
            for position, item in enumerate(argument.items)
        ]
        return self._context.make_tuple(self._builder, numba_type(argument), items)

    def _unpack_number(self, given: Any, number: Number) -> Any:
        if number.cls is not None:
            self._require_class(given, number.cls)
        if number.kind is bool:
            return self._builder.icmp_signed(
                ">", self._call("PyObject_IsTrue", _INT, given), _INT(0)
            )
        if number.kind is int:
            return self._call("PyLong_AsLongLong", _INT64, given)
        return self._call("PyFloat_AsDouble", _DOUBLE, given)

    def _dtype_code(self, given: Any, ndim: int) -> Any:
        """The dtype's letter. The call returns unless this is a C-contiguous, native array."""
        self._require_class(given, np.ndarray)
        self._require(self._read(given, _NDIM, _INT), _INT(ndim))
        flags = self._builder.and_(self._read(given, _FLAGS, _INT), _INT(_C_CONTIGUOUS))
        self._require(flags, _INT(_C_CONTIGUOUS))
        dtype = self._read(given, _DTYPE)
        self._require(self._read(dtype, _BYTE_ORDER, _BYTE), _BYTE(ord(_FOREIGN_BYTE_ORDER)), "!=")
        return self._read(dtype, _DTYPE_CODE, _BYTE)

    def _unpack_mixed_array(self, given: Any, array: Mixed) -> Any:
        builder, code, itemsize = self._builder, self._dtype_code(given, 1), _INT64(0)
        for dtype in array.dtypes:
            is_this = builder.icmp_unsigned("==", code, _BYTE(ord(dtype)))
            itemsize = builder.select(is_this, _INT64(np.dtype(dtype).itemsize), itemsize)
        self._require(itemsize, _INT64(0), "!=")
        length = self._read(self._read(given, _SHAPE), 0, _INT64)
        return cgutils.make_anonymous_struct(builder, [self._read(given, _DATA), itemsize, length])

    def _unpack_array(self, given: Any, array: Array) -> Any:
        context, builder, kind = self._context, self._builder, numba_type(array)
        self._require(self._dtype_code(given, array.ndim), _BYTE(ord(array.dtype)))
        lengths = self._read(given, _SHAPE)
        shape = [self._read(lengths, axis * POINTER_BYTES, _INT64) for axis in range(array.ndim)]
        strides = [_INT64(np.dtype(array.dtype).itemsize)]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        struct = context.make_array(kind)(context, builder)
        data = builder.bitcast(self._read(given, _DATA), struct.data.type)
        context.populate_array(
            struct, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return struct._getvalue()  # noqa: SLF001

    def _unpack_record(self, given: Any, record: Record) -> Any:
        """A record that is reached twice is unpacked once, so both places see each assignment."""
        context, builder, kind = self._context, self._builder, numba_type(record)
        if record in self._records:
            self._require(given, self._records[record][0])
            return self._records[record][1]
        self._require_class(given, record.cls)
        for other, (other_object, _) in self._records.items():
            if other.cls is record.cls:
                self._require(given, other_object, "!=")
        struct = builder.bitcast(cgutils.alloca_once(builder, kind.struct(context)), _POINTER)
        for field in record.fields:
            value = self._unpack(self._read(given, field.offset), field.type)
            pointer = kind.field_pointer(context, builder, struct, field.name)
            context.pack_value(builder, kind.fields[field.name], value, pointer)
            self._first_values[record, field.name] = value
        self._records[record] = given, struct
        return struct

    def _write_back(self) -> None:
        """LLVM removes this code for each field that the kernel never assigns to."""
        context, builder = self._context, self._builder
        for record, (given, struct) in self._records.items():
            kind = numba_type(record)
            for field in (field for field in record.fields if isinstance(field.type, Number)):
                pointer = kind.field_pointer(context, builder, struct, field.name)
                value = context.unpack_value(builder, kind.fields[field.name], pointer)
                first_value = self._first_values[record, field.name]
                bits = [
                    builder.bitcast(number, _INT64) if number.type == _DOUBLE else number
                    for number in (value, first_value)
                ]
                with builder.if_then(builder.icmp_unsigned("!=", *bits)):
                    slot = self._address(given, field.offset, _POINTER)
                    boxed, old = self._box(value, kind.fields[field.name]), builder.load(slot)
                    builder.store(boxed, slot)
                    self._call("Py_DecRef", _VOID, old)

    def _box(self, value: Any, kind: Any) -> Any:
        """A new Python object. If there is no memory for it, the call returns with that error."""
        builder, kind = self._builder, types.unliteral(kind)
        if kind == types.none:
            return self._new_reference(None)
        if isinstance(kind, types.BaseTuple):
            boxed = self._call("PyTuple_New", _POINTER, _INT64(len(kind)))
        elif isinstance(kind, types.Boolean):
            boxed = self._call("PyBool_FromLong", _POINTER, builder.zext(value, _INT64))
        else:
            is_float = isinstance(kind, types.Float)
            wide = self._context.cast(
                builder, value, kind, _NUMBER_TYPES[float if is_float else int]
            )
            boxed = self._call(
                "PyFloat_FromDouble" if is_float else "PyLong_FromLongLong", _POINTER, wide
            )
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, boxed)):
            builder.ret(boxed)
        for position, part in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
            item = self._box(builder.extract_value(value, position), part)
            self._call("PyTuple_SetItem", _INT, boxed, _INT64(position), item)
        return boxed

    def _require(self, value: Any, expected: Any, comparison: str = "==") -> None:
        matches = self._builder.append_basic_block()
        condition = self._builder.icmp_unsigned(comparison, value, expected)
        self._builder.cbranch(condition, matches, self._mismatch)
        self._builder.position_at_end(matches)

    def _require_class(self, given: Any, cls: type) -> None:
        self._require(self._read(given, _CLASS), self._constant(cls))

    def _constant(self, value: object) -> Any:
        position = self._constants.index(value)
        return self._read(self._constant_tuple, _ITEMS + position * POINTER_BYTES)

    def _new_reference(self, value: object) -> Any:
        self._call("Py_IncRef", _VOID, constant := self._constant(value))
        return constant

    def _address(self, base: Any, offset: int, kind: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(base, [_INT64(offset)]), kind.as_pointer())

    def _read(self, base: Any, offset: int, kind: Any = _POINTER) -> Any:
        return self._builder.load(self._address(base, offset, kind))

    def _call(self, name: str, returns: Any, *given: Any) -> Any:
        return call_by_name(self._builder, name, returns, *given)
