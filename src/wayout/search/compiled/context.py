"""The block of words that a compiled function works in. A kernel calls the function through it."""

import ctypes
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

Job = Literal["successors", "goal", "heuristic"]

FIELDS = (
    "exception",  # Numba's calling convention writes here.
    "entry",  # The address of the machine code.
    "failure",  # The number of the `Failure` that stopped it.
    "site",  # The number of the user's line at which it stopped, or 0.
    "depth",  # The count of recursive calls in progress.
    "top",  # The arena. See `values/memory.py`.
    "floor",
    "end",
    "chunk",
    "allowance",
    "width",  # The count of words in a state.
    "cursor",  # The next byte of a state that is being read or written.
    "row_end",
    "next_states",  # The buffer for moves.
    "costs",
    "room",
    "count",
)
_CHUNK, _FAILURE, _SITE = map(FIELDS.index, ("chunk", "failure", "site"))

_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 5, ctypes.c_int64)


class Context:
    """`FIELDS`, followed by the captured values.

    `kept` is whatever must stay alive meanwhile: the machine code and the captured tables.
    """

    def __init__(
        self, entry: int, width: int, allowance: int, captured: Sequence[int], kept: object
    ) -> None:
        fields = dict.fromkeys(FIELDS, 0) | {"entry": entry, "width": width, "allowance": allowance}
        self._words = np.array([*fields.values(), *captured], np.int64)
        self._entry, self._kept = entry, kept
        self.address: int = self._words.__array_interface__["data"][0]

    def call(self, state: int, next_states: int, costs: int, room: int) -> float | None:
        """Call the function as a kernel does, with addresses. It gives None if that fails."""
        self._words[[_FAILURE, _SITE]] = 0
        result = ctypes.c_double()
        arguments = ctypes.addressof(result), self.address, state, next_states, costs, room
        return None if _Entry(self._entry)(*arguments) else result.value

    def failure_and_site(self) -> tuple[int, int]:
        return self._words.item(_FAILURE), self._words.item(_SITE)

    def __del__(self) -> None:
        chunk = self._words.item(_CHUNK)
        while chunk:  # Each chunk of the arena begins with the address of the one before it.
            earlier = ctypes.c_int64.from_address(chunk).value
            _free(chunk)
            chunk = earlier


class Adapter(NamedTuple):
    """A compiled function, with the values that it captures as they are now."""

    context: Context
    machine_code: object
    has_whole_costs: bool
    places: Sequence[Any] = ()  # The user's lines that the context's `site` counts, from 1.
