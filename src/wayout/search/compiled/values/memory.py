"""Raw memory, and the arena that strings, lists, sets and dicts are made in.

Making a value moves the arena's `top` up, and nothing is freed until the function returns to the
search. The next call begins again at the arena's `floor`. When a chunk is full, one of twice the
size is taken, and the old chunks are freed with the context.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter, words_in
from wayout.search.compiled.translation.errors import Failure
from wayout.search.compiled.translation.overloads import (
    LAST,
    Implementation,
    binding,
    converting,
    failing,
    intrinsic,
    primitive,
    static,
)
from wayout.search.compiled.translation.value_types import INT, NONE, Constant, Type, ValueType

ARENA_BYTES = 1 << 30
TOO_LARGE = Failure(
    "it makes more than 1 GB of strings, lists and sets in one call, or keeps that much in a cache",
    "make fewer of them, or move the work out of the function",
)
_FIRST_CHUNK_BYTES = 1 << 15

context: Any = op.Generic("the context")  # Its attributes are the fields of the `Context`.


@static
def kind_of(value: Any) -> Any:
    return value


@static
def size_of(kind: Any) -> Any:
    return 8 * words_in(kind)


@primitive
def make(kind: Constant, *members: Type) -> Any:
    """A value of a `ValueType`, from its members."""
    made = Implementation(kind.value, lambda code, _, *values: code.make(kind.value, *values))
    return converting((kind, *members), (kind, *kind.value.members.values()), made)


@primitive
def fail(failure: Constant) -> Any:
    return failing(failure.value)


@primitive
def read(address: Type, kind: Constant) -> Any:
    return kind.value, lambda code, at, _: code.load(code.pointer(at), kind.value)


@primitive
def write(address: Type, value: Type) -> Any:
    def emit(code: Emitter, at: Any, written: Any) -> Any:
        code.store(code.pointer(at), written)
        return code.blank(NONE)

    return NONE, emit


def _narrow_access(bits: int) -> tuple[Any, Any]:
    """Primitives that read and write an unsigned int of fewer than 64 bits."""
    narrow = ir.IntType(bits)

    def emit_read(code: Emitter, at: Any) -> Any:
        return code.builder.zext(code.builder.load(code.pointer(at, narrow)), WORD)

    def emit_write(code: Emitter, at: Any, value: Any) -> Any:
        code.builder.store(code.builder.trunc(value, narrow), code.pointer(at, narrow))
        return code.blank(NONE)

    return primitive(lambda at: (INT, emit_read)), primitive(lambda at, value: (NONE, emit_write))


read_byte, write_byte = _narrow_access(8)
read_character, write_character = _narrow_access(32)


@primitive
def copy_bytes(target: Type, source: Type, size: Type) -> Any:
    """The two ranges may overlap."""

    def emit(code: Emitter, to: Any, start: Any, count: Any) -> Any:
        pointers = (code.pointer(each, ir.IntType(8)) for each in (to, start))
        cgutils.raw_memmove(code.builder, *pointers, count, 1)
        return code.blank(NONE)

    return NONE, emit


@primitive
def zero_bytes(target: Type, size: Type) -> Any:
    def emit(code: Emitter, to: Any, count: Any) -> Any:
        cgutils.memset(code.builder, code.pointer(to, ir.IntType(8)), count, 0)
        return code.blank(NONE)

    return NONE, emit


@primitive
def out_of_line() -> Any:
    """Keeps the function that calls it from being inlined, which shortens compiling."""

    def emit(code: Emitter) -> Any:
        code.builder.function.attributes.add("noinline")
        return code.blank(NONE)

    return NONE, emit


@primitive
def _malloc(size: Type) -> Any:
    def emit(code: Emitter, count: Any) -> Any:
        signature = ir.FunctionType(cgutils.voidptr_t, [WORD])
        function = cgutils.get_or_insert_function(code.builder.module, signature, "PyMem_RawMalloc")
        return code.builder.ptrtoint(code.builder.call(function, [count]), WORD)

    return INT, emit


def allocate(size: int) -> Any:
    """The address of so many bytes. `size` is a multiple of 8."""
    if size > context.end - context.top:
        _add_chunk(size)
    address = context.top
    context.top = address + size
    return address


def _add_chunk(needed: int) -> None:
    out_of_line()
    size = min(2 * (context.end - context.chunk + needed) + _FIRST_CHUNK_BYTES, context.allowance)
    chunk = _malloc(size) if size > needed + 8 else 0
    if chunk == 0:
        fail(TOO_LARGE)
    write(chunk, context.chunk)
    context.chunk, context.allowance = chunk, context.allowance - size
    context.floor = context.top = chunk + 8
    context.end = chunk + size


def _word_of(name: str, owner: Type) -> Any:
    """A function that emits a pointer to a field of the context or a word of a header, if any."""
    if isinstance(owner, Constant) and owner.value is context:
        return lambda code, _: code.field(name)
    if name not in getattr(owner, "header", ()):
        return None
    offset = WORD(owner.header.index(name))
    return lambda code, value: code.builder.gep(code.pointer(code.part(value, 0)), [offset])


@intrinsic(op.member, order=LAST)
def _member(name: Constant, owner: Type) -> Any:
    if pointer := _word_of(name.value, owner):
        return INT, lambda code, _, value: code.builder.load(pointer(code, value))
    if isinstance(owner, ValueType) and name.value in owner.members:
        position = list(owner.members).index(name.value)
        return owner.members[name.value], lambda code, _, value: code.part(value, position)
    found = binding(op.attribute, [name.value], owner)
    return found.result, lambda code, _, value: found.emit(code, value)


@intrinsic(op.set_member)
def _set_member(name: Constant, owner: Type, new: Type) -> Any:
    pointer = _word_of(name.value, owner)

    def emit(code: Emitter, _: Any, value: Any, word: Any) -> Any:
        code.store(pointer(code, value), word)
        return code.blank(NONE)

    return NONE, emit
