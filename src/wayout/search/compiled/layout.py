"""How a space's states are stored: each as a row of 64-bit words, all rows of one width.

A state of ints and bools, always in the same places, takes a word for each. Any other state is a
run of bytes, padded with zeros. In it an int takes as few bytes as it needs, a string or a tuple
begins with its length, and a frozenset is in sorted order, so that equal states have equal rows.
`values/states.py` reads and writes the same two encodings in machine code.
"""

import sys
from collections.abc import Iterator, Sequence
from numbers import Integral, Number
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.search.compiled.int_enums import restorer_for
from wayout.search.compiled.translation.emitter import words_in
from wayout.search.compiled.translation.tables import field_names, type_of
from wayout.search.compiled.translation.value_types import (
    BOOL,
    COMPLEX,
    INT,
    NONE,
    NOTHING,
    STR,
    Constant,
    Dict,
    EnumMember,
    FixedTuple,
    List,
    Mixed,
    NumpyScalar,
    Range,
    Record,
    Set,
    Span,
    Type,
    involves,
    is_fixed_size,
    join,
    tuple_of,
)
from wayout.search.space import State

MOST_STATE_BYTES = 1 << 16
_LONGEST_FIXED_TUPLE = 8  # Among bytes, a longer tuple of like items is a `Span`.
_MOST_EXAMPLES = 100
_NOT_IN_STATES = (Constant, Mixed, List, Dict, Range, types.Float, types.Array)
STATE_RULE = (
    "a compiled space's states are made of ints of 64 bits, bools, strings, None, complex numbers "
    "with whole parts, enums, tuples, frozensets and frozen dataclasses, with one type in each "
    "place"
)


class DoesNotFit(Exception):
    pass


def state_type(states: Sequence[State], earlier: Type = NOTHING) -> Type | None:
    """The type that holds these states and those of type `earlier`, if there is one."""
    kind = join(earlier, type_of(list(states)))
    if involves(kind, _NOT_IN_STATES):
        return None
    plain = _normalised(kind, sys.maxsize)
    return plain if is_fixed_size(plain) else _normalised(plain, _LONGEST_FIXED_TUPLE)


def _normalised(kind: Type, longest: int) -> Type:
    """Without NumPy's types, and with a `Span` for each tuple of like items longer than this."""
    match kind:
        case NumpyScalar():
            return kind.number
        case types.UniTuple() if len(kind) > longest:
            return Span(_normalised(kind.dtype, longest))
        case FixedTuple():
            return tuple_of(_normalised(part, longest) for part in kind)
        case Record():
            return Record(kind.cls, tuple_of(_normalised(part, longest) for part in kind.parts))
        case Span() | Set():
            return type(kind)(_normalised(kind.item, longest))
        case types.Optional():
            return types.Optional(_normalised(kind.type, longest))
    return kind


class Layout:
    """The type of the states, and the width of their rows.

    `examples` are some of the states, which show where an int stands for a member of an `IntEnum`.
    """

    def __init__(self, kind: Type, width: int = 1, examples: Sequence[State] = ()) -> None:
        self.kind = kind
        self._examples, self._restore = examples, restorer_for(kind, list(examples))
        self.is_fixed_size = is_fixed_size(kind)
        self.width = max(words_in(kind), 1) if self.is_fixed_size else width
        self._is_flat = isinstance(kind, types.UniTuple) and kind.dtype == INT

    def widened(self, states: Sequence[State]) -> "Layout | None":
        """A layout that also holds these states, with room to spare. None if there is none."""
        if (kind := state_type(states, self.kind)) is None:
            return None
        try:
            longest = max(len(_encoded(_plain(state, kind), kind)) for state in states)
        except DoesNotFit:
            return None
        if longest > MOST_STATE_BYTES:
            return None
        width = 1 if self.is_fixed_size else self.width
        if longest > 8 * width:  # Room grows by a factor, since each growth restarts the search.
            is_first = self.kind is NOTHING or self.is_fixed_size
            width = -(-longest * (9 if is_first else 12) // 64)
        return Layout(kind, width, [*self._examples, *states[:_MOST_EXAMPLES]][-_MOST_EXAMPLES:])

    def words_of(self, state: State) -> list[int] | None:
        """The state as words, or None if it has another shape or is too large."""
        try:
            plain = _plain(state, self.kind)
        except DoesNotFit:
            return None
        if self.is_fixed_size:
            return list(_leaves(plain)) or [0]
        row = _encoded(plain, self.kind).ljust(8 * self.width, b"\0")
        return np.frombuffer(row, np.int64).tolist() if len(row) == 8 * self.width else None

    def checked_words(self, states: Sequence[State], role: str) -> NDArray[np.int64]:
        """The states' words, one state after another. One that does not fit is an error."""
        words = []
        for state in states:
            if (row := self.words_of(state)) is None:
                raise unsuitable(state, role)
            words += row
        return np.array(words, np.int64)

    def states_of(self, rows: NDArray[np.int64]) -> list[State]:
        """The states whose words are the rows of a 2-D array."""
        states = self._decoded(rows)
        return list(map(self._restore, states)) if self._restore else states

    def _decoded(self, rows: NDArray[np.int64]) -> list[State]:
        if self.kind == INT:
            return rows[:, 0].tolist()  # type: ignore[no-any-return]
        if self._is_flat:
            return list(map(tuple, rows.tolist()))
        if self.is_fixed_size:
            return [_from_words(self.kind, iter(row)) for row in rows.tolist()]
        return [_from_bytes(self.kind, iter(row.tobytes())) for row in rows]


def unsuitable(state: State, role: str, like: State = None) -> InputError:
    """`like` is a state that suits, if one is known."""
    if like is not None and Layout(NOTHING).widened([state]):
        problem = "the states of a compiled space all have one shape"
    else:
        problem = f"{STATE_RULE}, in at most {MOST_STATE_BYTES:,} bytes"
    cure = "change it or remove @wayout.compiled" if like is None else f"make it like {brief(like)}"
    return InputError(f"the {role} {brief(state)} does not suit: {problem}; {cure}")


def _plain(value: Any, kind: Type) -> Any:
    """The value as ints in nested tuples, which Python orders as machine code orders the values."""
    if isinstance(value, str | tuple | frozenset) and len(value) > MOST_STATE_BYTES:
        raise DoesNotFit
    if kind is INT or kind is BOOL:
        is_whole = type(value) is int or isinstance(value, Integral | np.bool_)
        lowest, highest = (-(2**63), 2**63 - 1) if kind is INT else (0, 1)
        if is_whole and lowest <= int(value) <= highest:
            return int(value)
    elif isinstance(kind, FixedTuple):
        if isinstance(value, tuple) and len(value) == len(kind):
            return tuple(map(_plain, value, kind.types))
    elif kind is STR and isinstance(value, str):
        return tuple(map(ord, value))
    elif kind == COMPLEX and isinstance(value, Number):
        parts = complex(value).real, complex(value).imag  # type: ignore[call-overload]
        if all(part.is_integer() for part in parts):
            return tuple(_plain(int(part), INT) for part in parts)
    elif isinstance(kind, Span) and isinstance(value, tuple):
        return tuple(_plain(item, kind.item) for item in value)
    elif isinstance(kind, Set) and isinstance(value, frozenset):
        return tuple(sorted(_plain(item, kind.item) for item in value))
    elif isinstance(kind, Record) and (kind.is_tuple or type(value) is kind.cls):
        names = field_names(kind.cls) or ()
        return _plain(
            value if kind.is_tuple else tuple(getattr(value, n) for n in names), kind.parts
        )
    elif isinstance(kind, EnumMember) and type(value) is kind.cls:
        members: Any = kind.cls
        return list(members).index(value)
    elif isinstance(kind, types.Optional | types.NoneType) and (value is None or kind != NONE):
        return () if value is None else (_plain(value, kind.type),)
    raise DoesNotFit


def _leaves(plain: Any) -> Iterator[int]:
    if isinstance(plain, tuple):
        for part in plain:
            yield from _leaves(part)
    else:
        yield plain


def _encoded(plain: Any, kind: Type) -> bytes:
    encoded = bytearray()
    for count in _counts(plain, kind):
        while count >= 128:  # Seven bits go in a byte. Its top bit says that another follows.
            encoded.append(count & 127 | 128)
            count >>= 7
        encoded.append(count)
    return bytes(encoded)


def _counts(plain: Any, kind: Type) -> Iterator[int]:
    """The numbers, none of them negative, that encode a value."""
    if kind in (INT, BOOL):
        yield plain << 1 ^ plain >> 63  # 0, -1, 1, -2 and so on become 0, 1, 2, 3.
    elif kind is STR:
        yield from (len(plain), *plain)
    elif isinstance(kind, EnumMember):
        yield plain
    elif isinstance(kind, Span | Set | types.Optional):
        yield len(plain)
        for item in plain:
            yield from _counts(item, kind.type if isinstance(kind, types.Optional) else kind.item)
    elif kind != NONE:
        parts: Any = (INT, INT) if kind == COMPLEX else _parts_of(kind)
        for part in zip(plain, parts, strict=True):
            yield from _counts(*part)


def _from_words(kind: Type, words: Iterator[int]) -> Any:
    if kind in (INT, BOOL):
        return next(words) if kind == INT else bool(next(words))
    return _assembled(kind, [_from_words(part, words) for part in _parts_of(kind)])


def _parts_of(kind: Type) -> Any:
    return kind.parts if isinstance(kind, Record) else kind


def _from_bytes(kind: Type, row: Iterator[int]) -> Any:
    if isinstance(kind, FixedTuple | Record):
        return _assembled(kind, [_from_bytes(part, row) for part in _parts_of(kind)])
    if kind == COMPLEX:
        return complex(_from_bytes(INT, row), _from_bytes(INT, row))
    if kind == NONE:
        return None
    count = _next_count(row)
    if kind is STR:
        return "".join([chr(_next_count(row)) for _ in range(count)])
    if isinstance(kind, Span | Set):
        items = [_from_bytes(kind.item, row) for _ in range(count)]
        return tuple(items) if isinstance(kind, Span) else frozenset(items)
    if isinstance(kind, types.Optional):
        return _from_bytes(kind.type, row) if count else None
    if isinstance(kind, EnumMember):
        return list(kind.cls)[count]
    return count >> 1 ^ -(count & 1) if kind == INT else bool(count)


def _next_count(row: Iterator[int]) -> int:
    count = shift = 0
    while (byte := next(row)) >= 128:
        count, shift = count | (byte & 127) << shift, shift + 7
    return count | byte << shift


def _assembled(kind: Type, parts: list[Any]) -> Any:
    if not isinstance(kind, Record):
        return tuple(parts)
    return kind.cls(**dict(zip(field_names(kind.cls) or (), parts, strict=True)))
