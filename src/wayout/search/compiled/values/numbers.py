"""Bools, ints, floats and complex numbers. Numba does whatever arithmetic is not here.

An int has 64 bits and wraps round. A shift by less than 0 or more than 63 places is an error.
"""

import math
import operator
from typing import Any

from numba import types

from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import Failure
from wayout.search.compiled.translation.native import native_call
from wayout.search.compiled.translation.overloads import (
    ANY,
    FIRST,
    LAST,
    Implementation,
    converting,
    intrinsic,
    overload,
    primitive,
    resolve,
)
from wayout.search.compiled.translation.value_types import BOOL, INT, NumpyScalar, Type
from wayout.search.compiled.values.memory import fail

WHOLE = (types.Boolean, types.Integer)
REAL = (*WHOLE, types.Float)
NUMBER = (*REAL, types.Complex)

BAD_SHIFT = Failure(
    "it shifts an int by a count outside 0 to 63, and compiled ints have only 64 bits",
    "hold a longer bit mask in a frozenset, or in a tuple of ints",
)
_NEGATIVE_POWER = Failure(
    "it raises an int to a negative power", "make the base a float, as in 2.0 ** n"
)
_LARGE_MODULUS = Failure(
    "pow is given a negative exponent, or a modulus of more than 31 bits",
    "work out its results before the search, and look them up in a dict",
)

ARITHMETIC = [
    getattr(operator, name) for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
]
BITWISE = [operator.and_, operator.or_, operator.xor]
SHIFTS = [operator.lshift, operator.rshift]
UNARY = [operator.neg, operator.pos, operator.invert]
COMPARISONS = {
    operator.eq: "==", operator.ne: "!=", operator.lt: "<",
    operator.le: "<=", operator.gt: ">", operator.ge: ">=",
}  # fmt: skip
IN_PLACE = {
    getattr(operator, "i" + each.__name__.rstrip("_")): each
    for each in ARITHMETIC + BITWISE + SHIFTS
}
_INSTRUCTIONS = {
    operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.and_: "and_",
    operator.or_: "or_", operator.xor: "xor", operator.lshift: "shl", operator.rshift: "ashr",
}  # fmt: skip


def _register_for_ints(function: Any) -> None:
    """Numba would let LLVM assume that ints never wrap, and would not check a shift."""

    @intrinsic(function, WHOLE, WHOLE)
    def implement(a: Type, b: Type) -> Any:
        kind = BOOL if function in BITWISE and a == b == BOOL else INT

        def emit(code: Emitter, x: Any, y: Any) -> Any:
            if function in COMPARISONS:
                return code.builder.icmp_signed(COMPARISONS[function], x, y)
            if function in SHIFTS:
                code.fail_if(code.builder.icmp_unsigned(">", y, WORD(63)), BAD_SHIFT)
            return getattr(code.builder, _INSTRUCTIONS[function])(x, y)

        result = BOOL if function in COMPARISONS else kind
        return converting((a, b), (kind, kind), Implementation(result, emit))


def _register_for_numbers(function: Any) -> None:
    @intrinsic(function, NUMBER)
    def implement(*args: Type) -> Any:
        """A bool counts as an int, so that `~True` is -2 as in Python."""
        if not all(isinstance(kind, NUMBER) for kind in args):
            return None
        wanted = tuple(INT if kind == BOOL else kind for kind in args)
        return converting(args, wanted, Implementation(*native_call(function, wanted)))


def _register_for_numpy(function: Any) -> None:
    @intrinsic(function, order=FIRST)
    def implement(*args: Type) -> Any:
        plain = [kind.number if isinstance(kind, NumpyScalar) else kind for kind in args]
        if plain == list(args) or not all(isinstance(kind, NUMBER) for kind in plain):
            return None
        logical = {operator.invert: operator.not_, operator.add: operator.or_}
        meant = logical.get(function, function) if set(plain) == {BOOL} else function
        found = converting(args, plain, resolve(meant, *plain))
        kind = NumpyScalar(found.result)
        return kind, lambda code, *values: code.make(kind, found.emit(code, *values))


def _register_in_place(in_place: Any, function: Any) -> None:
    @intrinsic(in_place, lambda kind: not isinstance(kind, types.Optional), ANY, order=LAST)
    def implement(a: Type, b: Type) -> Any:
        return resolve(function, a, b)


_function: Any
for _function in [*_INSTRUCTIONS, *COMPARISONS]:
    _register_for_ints(_function)
for _function in [*ARITHMETIC, *UNARY, *COMPARISONS, abs, divmod]:
    _register_for_numbers(_function)
for _function in [*ARITHMETIC, *BITWISE, *SHIFTS, *UNARY, *COMPARISONS, abs]:
    _register_for_numpy(_function)
for _pair in IN_PLACE.items():
    _register_in_place(*_pair)


@intrinsic(bool, WHOLE)
def _is_not_zero(number: Type) -> Any:
    return BOOL, lambda code, value: code.builder.icmp_signed("!=", value, value.type(0))


@intrinsic(operator.not_)
def _not(value: Type) -> Any:
    truth = resolve(bool, value)
    return BOOL, lambda code, given: code.builder.not_(truth.emit(code, given))


@primitive
def shift_in_zeros(number: Type, count: Type) -> Any:
    """`number >> count`, with the number taken as unsigned."""
    return INT, lambda code, value, places: code.builder.lshr(value, places)


@primitive
def _count_ones(number: Type) -> Any:
    return INT, lambda code, value: code.builder.ctpop(value)


@overload(".bit_count", WHOLE)
def _bit_count(number: int) -> Any:
    return _count_ones(abs(number))


@overload(".bit_length", WHOLE)
def _bit_length(number: int) -> int:
    rest, length = abs(number), 0
    while rest:
        rest, length = shift_in_zeros(rest, 1), length + 1
    return length


@overload(operator.pow, WHOLE, WHOLE, order=FIRST)
def _power_of_int(base: int, exponent: int) -> Any:
    if exponent < 0:
        fail(_NEGATIVE_POWER)
    return _by_squaring(1, base + 0, exponent + 0)


@overload(operator.pow, types.Complex, WHOLE, order=FIRST)
def _power_of_complex(base: complex, exponent: int) -> Any:
    """It is exact for whole parts, as Python's is, so that `1j**n` is a direction."""
    power = _by_squaring(1 + 0j, base, abs(exponent))
    return power if exponent >= 0 else 1 / power


def _by_squaring(power: Any, base: Any, exponent: int) -> Any:
    while exponent:
        if exponent & 1:
            power *= base
        base, exponent = base * base, exponent >> 1
    return power


@overload(pow, WHOLE, WHOLE, WHOLE)
def _modular_power(base: int, exponent: int, modulus: int) -> int:
    if exponent < 0 or abs(modulus) > 2**31:
        fail(_LARGE_MODULUS)
    power, base = 1 % modulus, base % modulus
    while exponent:
        if exponent & 1:
            power = power * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return power


@overload(math.factorial, WHOLE)
def _factorial(number: int) -> int:
    if not 0 <= number <= 20:  # The next has more than 64 bits.
        raise ValueError
    return math.prod(range(2, number + 1))


@overload(pow, NUMBER, NUMBER)
def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


@overload(math.lcm, WHOLE, WHOLE)
def _lcm(a: int, b: int) -> int:
    return abs(a // math.gcd(a, b) * b) if a and b else 0


@overload(math.isqrt, WHOLE)
def _isqrt(number: int) -> int:
    if number < 0:
        raise ValueError
    root = int(math.sqrt(number))
    return root - 1 if root * root > number else root
