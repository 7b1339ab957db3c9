"""What to write in place of a function that machine code lacks."""

import operator
from typing import Any

from numba import types
from numba.core.utils import OPERATORS_TO_BUILTINS

from wayout.search.compiled.translation.value_types import STR, Type

_USE_AN_F_STRING = 'use an f-string, as in f"{n:04d}"'
_USE_A_LIST = 'use a list, and tuple(...) or "".join(...) to put it in a state'
_MOVE_OUT = "do that before the search, and keep the result in a variable"
_BY_NAME = {
    ".format": _USE_AN_F_STRING,
    "repr": _USE_AN_F_STRING,
    "str": 'format each int or string by itself, as in f"{row},{col}"',
    "finditer": "loop over the positions, and test text.startswith(part, position)",
    "hex": 'use an f-string, as in f"{n:x}"',
    "bytearray": _USE_A_LIST,
    "bytes": _USE_A_LIST,
    "array": _USE_A_LIST,
    ".encode": _USE_A_LIST,
    ".flat": "index the array itself",
    ".translate": 'keep a dict of characters, and write "".join(TABLE.get(c, c) for c in text)',
    ".fromkeys": "use a comprehension, as in {key: 0 for key in keys}",
    "dict": 'use a display, as in {"a": 1}',
    "astuple": "list the fields, as in (point.x, point.y)",
    "_make": "call the class, as in Point(*pair)",
    "comb": "multiply and divide in a loop",
    "deepcopy": "copy each level, as in [list(row) for row in rows]",
    "groupby": "write a loop that compares each item with the one before it",
    "hash": "use the value itself",
    "print": "pass an observer to the search, which is told of each state",
    "open": _MOVE_OUT,
    "type": "keep one type in each variable, and test for None with 'is None'",
    "isinstance": "keep one type in each variable, and test for None with 'is None'",
    "partial": "use a lambda",
    "attrgetter": "use a lambda",
    "itemgetter": "use a lambda",
}


def spelling_of(function: Any) -> str:
    if isinstance(function, str):
        return function
    if function is operator.getitem:
        return "index"
    if symbol := OPERATORS_TO_BUILTINS.get(function):
        return repr(symbol)
    return str(getattr(function, "__name__", function)).removeprefix("a ").removeprefix("an ")


def cure_for(function: Any, args: tuple[Type, ...]) -> str:
    if function is operator.mod and args[0] == STR:
        return _USE_AN_F_STRING
    if function in (operator.setitem, operator.delitem):
        if isinstance(args[0], types.Array):
            return "copy the array with list(...), since it is outside the function"
        return _USE_A_LIST
    if function is operator.getitem and types.float64 in args[1:]:
        return "make the index an int, with // or int(...)"
    return _BY_NAME.get(
        spelling_of(function),
        "write it with loops and plain functions, or work out its results before the search and "
        "look them up in a dict",
    )
