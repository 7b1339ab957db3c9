"""The decorators that mark what a kernel may use: inlined functions, and records."""

import dataclasses
from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# The annotation of a 1-D array of uint8, float32 or float64 that kernels only read, as floats and
# at indices that are not negative. One variant of a kernel serves all three types.
if TYPE_CHECKING:
    from numpy.typing import NDArray

    MixedArray = NDArray[Any]
else:
    MixedArray = type("MixedArray", (), {})

_INLINE_MARK = "_wayout_inline"
_RECORD_MARK = "_wayout_record"


class KernelWrapper:
    """The base of `dispatch.Kernel`. The compiler inlines `__wrapped__` where one is called."""

    __wrapped__: Callable[..., Any]


def inline(function: F) -> F:
    """Mark a function, or a method of a record, that kernels call. It stays plain Python."""
    setattr(function, _INLINE_MARK, True)
    return function


@dataclass_transform(eq_default=False)
def record(cls: type[T]) -> type[T]:
    """Make a class into a dataclass that kernels can take.

    A field annotated `int`, `float` or `bool` always has that type in machine code. Any other
    field has the type of its value: a number, a C-contiguous array, a tuple of numbers or another
    record. A number that is a class attribute is a constant, so the compiler removes any branch
    that it rules out.

    Machine code keeps the fields in registers, and writes back the numbers that it changed when it
    returns. So no other thread may assign to a record while a kernel is using it.

    A class whose methods cannot run as plain Python sets `needs_machine_code = True`.
    """
    setattr(cls, _RECORD_MARK, True)
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would spend time on writing one.
    return dataclasses.dataclass(slots=True, eq=False, repr=False, match_args=False)(cls)


def is_inline(value: object) -> bool:
    return isinstance(value, FunctionType) and hasattr(value, _INLINE_MARK)


def is_record(value: object) -> bool:
    return hasattr(type(value), _RECORD_MARK)
