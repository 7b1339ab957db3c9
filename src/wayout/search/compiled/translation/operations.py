"""The operations that Python's syntax stands for, where `operator` has no function for them."""

import operator
from typing import Any, NamedTuple

from wayout.search.compiled.translation.errors import Place


class Generic:
    """A function that exists only as its overloads."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise NotImplementedError(f"{self.__name__} exists only in machine code")


class Operation(NamedTuple):
    """One step of a function. `constants` are passed to `function` before its other arguments."""

    function: Any
    constants: tuple[Any, ...] = ()
    keywords: tuple[str, ...] = ()  # The names of the last arguments.
    place: Place | None = None  # It is None in wayout's own code.


# Each comment gives the arguments. Those in capitals are constants.
constant = Generic("a constant")  # VALUE
load_global = Generic("a global")  # NAME, the current function
load_cell = Generic("a closure's variable")  # NAME, the current function
load_default = Generic("a default")  # NAME, the function
make_function = Generic("a nested function")  # CODE, the current function, cells, defaults
make_tuple = Generic("a tuple")  # *items
make_list = Generic("a list")  # *items
make_set = Generic("a set")  # *items
make_dict = Generic("a dict")  # *(key, value)
attribute = Generic("an attribute")  # NAME, value
set_attribute = Generic("assignment to an attribute")  # NAME, value, new
member = Generic("a member")  # NAME, value. It reads a member or a header word of a `ValueType`.
set_member = Generic("assignment to a member")  # NAME, value, new
call = Generic("a call")  # function, *arguments
call_unpacking = Generic("a call with *")  # function, arguments, *keyword arguments
constant_item = Generic("an index")  # INDEX, value. A slice is a tuple of three.
named_item = Generic("an index")  # NAME, the current function, value, index
unpack = Generic("unpacking")  # COUNT, value
iterate = Generic("a loop")  # iterable
advance = Generic("next")  # iterator. It gives (item, whether there was one).
share = Generic("a variable")  # value. An iterator gets reference semantics, and the rest pass.
convert = Generic("a conversion")  # value, the constant type to convert to
emit_move = Generic("a move")  # (next_state, cost)
widen = Generic("a change")  # HOW, container, *what is put in. Only its type is ever used.

# Only the desugared source of a function refers to these, by names that Python cannot spell.
split = Generic("unpacking with a starred name")  # value, before, after
with_keywords = Generic("a call with **")  # function, argument, dict
DESUGARED = {
    "<split>": split,
    "<with_keywords>": with_keywords,
    "<format>": format,
    "<modulo>": operator.mod,
    "<!s>": str,
    "<!r>": repr,
    "<!a>": ascii,
}
