"""Emits the LLVM instructions that overloads have in common.

Numba passes each function a pointer through which to report an exception. Here it is the same
pointer all the way down, and it points at the *context*: a block of words that holds the arena,
the buffer for moves and the captured values. Each search has its own, so threads share nothing.

In memory, each number or pointer inside a value takes one word, in the order of its members.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from wayout.search.compiled.context import FIELDS
from wayout.search.compiled.translation.errors import Failure
from wayout.search.compiled.translation.value_types import Type

WORD = ir.IntType(64)
_STATUS = ir.IntType(32)
_OK, _FAILED, _STOP_ITERATION = map(_STATUS, (0, 1, -3))  # As in Numba's calling convention.


def llvm_type(kind: Type) -> Any:
    return cpu_target.target_context.get_value_type(kind)


def words_in(kind: Type) -> int:
    return sum(1 for _ in _leaves(llvm_type(kind)))


def _leaves(aggregate: Any, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(aggregate, ir.Aggregate):
        for position, part in enumerate(aggregate.elements):
            yield from _leaves(part, (*path, position))
    else:
        yield path, aggregate


class Emitter:
    """An LLVM builder inside one function. `site` numbers the user's line, or is 0."""

    def __init__(self, context: Any, builder: Any, site: int = 0) -> None:
        self.context, self.builder, self._site = context, builder, site

    def blank(self, kind: Type) -> Any:
        return llvm_type(kind)(None)

    def make(self, kind: Type, *members: Any) -> Any:
        """A tuple, or a value of a `ValueType`."""
        value = self.blank(kind)
        for position, member in enumerate(members):
            value = self.builder.insert_value(value, member, position)
        return value

    def part(self, value: Any, position: int) -> Any:
        return self.builder.extract_value(value, position)

    def parts(self, value: Any) -> list[Any]:
        return [self.part(value, position) for position in range(len(value.type.elements))]

    def pointer(self, address: Any, target: Any = WORD) -> Any:
        return self.builder.inttoptr(address, target.as_pointer())

    def field(self, name_or_position: str | int) -> Any:
        """A pointer to a word of the context."""
        is_name = isinstance(name_or_position, str)
        position = FIELDS.index(str(name_or_position)) if is_name else name_or_position
        first = self.builder.bitcast(self.builder.function.args[1], WORD.as_pointer())
        return self.builder.gep(first, [WORD(position)])

    def load(self, first_word: Any, kind: Type) -> Any:
        builder, value = self.builder, self.blank(kind)
        for position, (path, leaf) in enumerate(_leaves(value.type)):
            word = builder.load(builder.gep(first_word, [WORD(position)]))
            if isinstance(leaf, ir.IntType):
                word = builder.trunc(word, leaf)
            else:
                is_pointer = isinstance(leaf, ir.PointerType)
                word = (builder.inttoptr if is_pointer else builder.bitcast)(word, leaf)
            value = builder.insert_value(value, word, list(path)) if path else word
        return value

    def store(self, first_word: Any, value: Any) -> None:
        builder = self.builder
        for position, (path, leaf) in enumerate(_leaves(value.type)):
            word = builder.extract_value(value, list(path)) if path else value
            if isinstance(leaf, ir.IntType):
                word = builder.zext(word, WORD)
            else:
                is_pointer = isinstance(leaf, ir.PointerType)
                word = (builder.ptrtoint if is_pointer else builder.bitcast)(word, WORD)
            builder.store(word, builder.gep(first_word, [WORD(position)]))

    def variable(self, value: Any) -> Any:
        """A pointer to a copy of the value on the stack."""
        pointer = cgutils.alloca_once(self.builder, value.type)
        self.builder.store(value, pointer)
        return pointer

    def fail_if(self, condition: Any, failure: Failure) -> None:
        with self.builder.if_then(condition, likely=False):
            self.builder.store(WORD(failure.number), self.field("failure"))
            self._return_failed()

    def fail(self, failure: Failure) -> None:
        self.fail_if(cgutils.true_bit, failure)

    def _return_failed(self) -> None:
        if self._site:  # The innermost of the user's lines is the one that is reported.
            earlier = self.builder.load(self.field("site"))
            is_first = self.builder.icmp_signed("==", earlier, WORD(0))
            site = self.builder.select(is_first, WORD(self._site), earlier)
            self.builder.store(site, self.field("site"))
        self.builder.ret(_FAILED)

    def call(self, name: str, result: Type, kinds: Any, values: Any) -> tuple[Any, Any]:
        """Call a function that Numba has lowered, and pass on its failure.

        Returns its result, and whether there is one, which is false when a generator has ended.
        """
        context, builder = self.context, self.builder
        signature = context.call_conv.get_function_type(result, kinds)
        function = cgutils.get_or_insert_function(builder.module, signature, name)
        model = context.data_model_manager[result]
        output = self.variable(model.get_return_type()(None))
        arguments = context.get_arg_packer(kinds).as_arguments(builder, values)
        status = builder.call(function, [output, builder.function.args[1], *arguments])
        has_result = builder.icmp_signed("==", status, _OK)
        has_ended = builder.icmp_signed("==", status, _STOP_ITERATION)
        with builder.if_then(builder.not_(builder.or_(has_result, has_ended)), likely=False):
            self._return_failed()
        return model.from_return(builder, builder.load(output)), has_result
