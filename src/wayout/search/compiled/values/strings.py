"""Strings. Any character may be in one, but only ASCII letters can change their case."""

import math
import operator
import sys
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import Failure
from wayout.search.compiled.translation.overloads import binding, intrinsic, overload, static
from wayout.search.compiled.translation.value_types import STR, Constant, Str, Type
from wayout.search.compiled.values.memory import (
    allocate,
    copy_bytes,
    fail,
    make,
    read_byte,
    read_character,
    write_character,
)
from wayout.search.compiled.values.numbers import WHOLE
from wayout.search.compiled.values.sequences import TUPLE, item_at, rebuilt

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_NOT_ASCII = Failure(
    "it changes the case of a letter that is not in ASCII",
    "look the letter up in a dict that is made before the search",
)
_NOT_DIGITS = Failure(
    "int or float is given more than a sign and digits", "strip the rest first, or parse it earlier"
)
_BAD_FORMAT = Failure(
    "an int's format is not like d, 4d, 04d, 08b or x", "pad str(n) with .rjust or .zfill"
)


@intrinsic(op.constant, lambda kind: type(kind.value) is str)
def _literal(text: Constant) -> Any:
    def emit(code: Emitter, _: Any) -> Any:
        module = code.builder.module
        characters = ir.ArrayType(ir.IntType(32), len(text.value))(list(map(ord, text.value)))
        stored = cgutils.global_constant(module, module.get_unique_name("text"), characters)
        return code.make(STR, code.builder.ptrtoint(stored, WORD), WORD(len(text.value)))

    return STR, emit


def new_text(length: int) -> Any:
    return make(STR, allocate(4 * length + 7 & -8), length)


def code_at(text: Any, position: int) -> Any:
    return read_character(text.address + 4 * position)


def _write_text(address: int, text: Any) -> Any:
    """It gives the address after the text. Most texts are too short to be worth `memmove`."""
    if text.length == 1:
        write_character(address, code_at(text, 0))
    else:
        copy_bytes(address, text.address, 4 * text.length)
    return address + 4 * text.length


@intrinsic(item_at, Str, types.Integer)
def _character_at(text: Type, index: Type) -> Any:
    def emit(code: Emitter, value: Any, position: Any) -> Any:
        offset = code.builder.mul(position, WORD(4))
        return code.make(STR, code.builder.add(code.part(value, 0), offset), WORD(1))

    return STR, emit


@overload(ord, Str)
def _ord(text: Any) -> Any:
    if text.length != 1:
        raise TypeError
    return code_at(text, 0)


@overload(chr, WHOLE)
def _chr(number: int) -> Any:
    if not 0 <= number <= sys.maxunicode:
        raise ValueError
    text = new_text(1)
    write_character(text.address, number)
    return text


@overload(operator.eq, Str, Str)
def _equal(a: Any, b: Any) -> bool:
    if a.length != b.length:
        return False
    for position in range(b.length):
        if code_at(a, position) != code_at(b, position):
            return False
    return True


@overload(operator.add, Str, Str)
def _concatenate(a: Any, b: Any) -> Any:
    joined = new_text(a.length + b.length)
    _write_text(_write_text(joined.address, a), b)
    return joined


@overload(".join", Str)
def _join(separator: Any, iterable: Any) -> Any:
    capacity, length, is_first = 64, 0, True
    address = allocate(4 * capacity)
    for part in iterable:
        if length + separator.length + len(part) > capacity:
            capacity = 2 * (length + separator.length + len(part))
            earlier, address = address, allocate(4 * capacity)
            copy_bytes(address, earlier, 4 * length)
        if separator.length and not is_first:
            _write_text(address + 4 * length, separator)
            length += separator.length
        _write_text(address + 4 * length, op.convert(part, STR))
        length, is_first = length + len(part), False
    return make(STR, address, length)


@overload(rebuilt, Str)
def _as_text(like: Any, characters: Any) -> str:
    return "".join(characters)


def _is_at(text: Any, part: Any, position: int) -> Any:
    return make(STR, text.address + 4 * position, part.length) == part


@overload(".find", Str, Str)
def _find(text: str, part: str, start: int = 0) -> int:
    for position in range(
        max(start + len(text), 0) if start < 0 else start, len(text) - len(part) + 1
    ):
        if _is_at(text, part, position):
            return position
    return -1


@overload(".rfind", Str, Str)
def _find_last(text: str, part: str) -> int:
    for position in range(len(text) - len(part), -1, -1):
        if _is_at(text, part, position):
            return position
    return -1


@overload(".index", Str, Str)
def _index(text: str, part: str, start: int = 0) -> int:
    if (position := text.find(part, start)) < 0:
        raise ValueError
    return position


@overload(".rindex", Str, Str)
def _index_of_last(text: str, part: str) -> int:
    if (position := text.rfind(part)) < 0:
        raise ValueError
    return position


@overload(operator.contains, Str, Str)
def _contains(text: str, part: str) -> bool:
    return text.find(part) >= 0


@overload(".count", Str, Str)
def _count(text: str, part: str) -> int:
    count, position = 0, text.find(part)
    while position >= 0:
        count, position = count + 1, text.find(part, position + max(len(part), 1))
    return count


@overload(".startswith", Str, Str)
def _starts_with(text: str, part: str, start: int = 0) -> bool:
    return start <= len(text) and text[start:][: len(part)] == part


@overload(".endswith", Str, Str)
def _ends_with(text: str, part: str) -> Any:
    return len(part) <= len(text) and _is_at(text, part, len(text) - len(part))


@overload(".startswith", Str, TUPLE)
def _starts_with_any(text: str, parts: Any) -> bool:
    return any(text.startswith(part) for part in parts)


@overload(".endswith", Str, TUPLE)
def _ends_with_any(text: str, parts: Any) -> bool:
    return any(text.endswith(part) for part in parts)


def _pieces(text: str, separator: str, most_cuts: int) -> list[str]:
    """An empty separator is found before each character, and at the end."""
    pieces: list[str] = []
    start, position = 0, text.find(separator)
    while position >= 0 and len(pieces) != most_cuts:
        pieces.append(text[start:position])
        start = position + len(separator)
        position = text.find(separator, position + max(len(separator), 1))
    pieces.append(text[start:])
    return pieces


@overload(".replace", Str, Str, Str)
def _replace(text: str, old: str, new: str, count: int = -1) -> str:
    return new.join(_pieces(text, old, count))


@overload(".split", Str, Str)
def _split(text: str, separator: str, maxsplit: int = -1) -> list[str]:
    if not separator:
        raise ValueError
    return _pieces(text, separator, maxsplit)


@overload(".split", Str)
def _split_at_spaces(text: str) -> list[str]:
    spaced = "".join(" " if character.isspace() else character for character in text)
    return [word for word in spaced.split(" ") if word]


@overload(".partition", Str, Str)
def _partition(text: str, separator: str) -> tuple[str, str, str]:
    pieces = _split(text, separator, 1)
    return (text, "", "") if len(pieces) == 1 else (pieces[0], separator, pieces[1])


@overload(".removeprefix", Str, Str)
def _remove_prefix(text: str, prefix: str) -> str:
    return text[len(prefix) :] if text.startswith(prefix) else text


@overload(".removesuffix", Str, Str)
def _remove_suffix(text: str, suffix: str) -> str:
    return text[: len(text) - len(suffix)] if text.endswith(suffix) else text


def _is_stripped(character: str, characters: Any) -> bool:
    return character.isspace() if characters is None else character in characters


@overload(".lstrip", Str)
def _strip_left(text: str, characters: Any = None) -> str:
    while text and _is_stripped(text[0], characters):
        text = text[1:]
    return text


@overload(".rstrip", Str)
def _strip_right(text: str, characters: Any = None) -> str:
    while text and _is_stripped(text[-1], characters):
        text = text[:-1]
    return text


@overload(".strip", Str)
def _strip(text: str, characters: Any = None) -> str:
    return text.lstrip(characters).rstrip(characters)


@overload(".rjust", Str, WHOLE)
def _justify_right(text: str, width: int, fill: str = " ") -> str:
    return fill * (width - len(text)) + text


@overload(".ljust", Str, WHOLE)
def _justify_left(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - len(text))


@overload(".zfill", Str, WHOLE)
def _fill_with_zeros(text: str, width: int) -> str:
    sign = text[:1] if text[:1] in "+-" else ""
    return sign + text[len(sign) :].rjust(width - len(sign), "0")


@cache
def _table(test: str) -> Any:
    """A byte for each code point, that says whether it passes a test such as "isupper"."""
    return getattr(np.char, test)(np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1"))


@static
def _address_of_table(test: Any) -> Any:
    return _table(test.__name__).ctypes.data


def _count_passing(text: Any, test: Any) -> Any:
    count = 0
    for position in range(text.length):
        count += read_byte(_address_of_table(test) + code_at(text, position))
    return count


def _register_test_of_all(test: Any) -> None:
    @intrinsic(f".{test.__name__}", Str)
    def implement(text: Type) -> Any:
        return binding(_all_pass, [test], text)


def _all_pass(test: Any, text: str) -> Any:
    return len(text) > 0 and _count_passing(text, test) == len(text)


for _test in (str.isalpha, str.isdigit, str.isalnum, str.isspace):
    _register_test_of_all(_test)


@overload(".isupper", Str)
def _is_upper(text: str) -> Any:
    return _count_passing(text, _IS_UPPER) > 0 and _count_passing(text, _IS_LOWER) == 0


@overload(".islower", Str)
def _is_lower(text: str) -> Any:
    return _count_passing(text, _IS_LOWER) > 0 and _count_passing(text, _IS_UPPER) == 0


_IS_UPPER, _IS_LOWER = str.isupper, str.islower


def _with_case_swapped(text: Any, of_upper: bool, of_lower: bool) -> Any:
    result = new_text(text.length)
    for position in range(text.length):
        code = code_at(text, position)
        if code > 127 and text[position].isalpha():
            fail(_NOT_ASCII)
        is_swapped = (of_upper and 65 <= code <= 90) or (of_lower and 97 <= code <= 122)
        write_character(result.address + 4 * position, code ^ 32 * is_swapped)
    return result


@overload(".lower", Str)
def _lower(text: str) -> Any:
    return _with_case_swapped(text, True, False)


@overload(".upper", Str)
def _upper(text: str) -> Any:
    return _with_case_swapped(text, False, True)


@overload(".swapcase", Str)
def _swap_case(text: str) -> Any:
    return _with_case_swapped(text, True, True)


@overload(str, Str)
def _same_text(text: str) -> str:
    return text


@overload(str, types.Boolean)
def _spell_truth(truth: bool) -> str:
    return "True" if truth else "False"


@overload(str, types.Integer)
def _decimal(number: int) -> Any:
    return item_at(_DIGITS, number) if 0 <= number <= 9 else _in_base(number, 10)


def _in_base(number: int, base: int) -> Any:
    """The digits are written backwards from the end of a buffer that is long enough for any."""
    end = address = allocate(4 * 66) + 4 * 66
    rest = -abs(number)  # Every int has a negative, but one has no positive.
    while rest or address == end:
        digit = (base - rest % base) % base
        address, rest = address - 4, (rest + digit) // base
        write_character(address, code_at(_DIGITS, digit))
    if number < 0:
        address -= 4
        write_character(address, ord("-"))
    return make(STR, address, (end - address) // 4)


@overload(bin, WHOLE)
def _binary(number: int) -> Any:
    return ("-0b" if number < 0 else "0b") + _in_base(number + 0, 2).lstrip("-")


@overload(format, types.Integer, Str)
def _format(number: int, specification: str) -> Any:
    width = specification.rstrip("dbx")
    letter = specification[len(width) :]
    if len(letter) > 1 or (width and not width.isdigit()):
        fail(_BAD_FORMAT)
    digits = _in_base(number, 2 if letter == "b" else 16 if letter == "x" else 10)
    return digits.zfill(int(width)) if width[:1] == "0" else digits.rjust(int(width or "0"))


@overload(int, Str)
def _parse(text: Any, base: int = 10) -> int:
    is_signed = text.length > 1 and text[0] in "+-"
    if text.length == 0:
        raise ValueError
    number = 0
    for position in range(is_signed, text.length):
        code = code_at(text, position)
        digit = code - 48 if 48 <= code <= 57 else (code | 32) - 87 if code | 32 >= 97 else base
        if digit >= base:
            fail(_NOT_DIGITS)
        number = number * base + digit
    return -number if is_signed and text[0] == "-" else number


@overload(float, Str)
def _parse_float(text: str) -> float:
    if text in ("inf", "-inf"):
        return math.inf if text == "inf" else -math.inf
    return float(int(text))
