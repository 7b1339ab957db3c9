"""Why a function cannot be compiled, and why its machine code stops where Python would go on."""

from types import CodeType
from typing import ClassVar, NamedTuple


class Place(NamedTuple):
    code: CodeType
    line: int


class Unsupported(Exception):
    """Raised while compiling. `place` is set by the innermost line of the user's that it passes."""

    def __init__(self, reason: str, cure: str, place: Place | None = None) -> None:
        super().__init__(reason, cure, place)
        self.reason, self.cure, self.place = reason, cure, place

    def at(self, place: Place | None) -> "Unsupported":
        return Unsupported(self.reason, self.cure, self.place or place)


class Failure:
    """A reason for machine code to stop. The code reports it by its number."""

    all: ClassVar[list["Failure"]] = []

    def __init__(self, reason: str, cure: str) -> None:
        self.reason, self.cure = reason, cure
        self.number = len(self.all)
        self.all.append(self)


# It has the number 0, which is also what an exception from one of Numba's own functions leaves.
RAISED = Failure(
    "machine code fails where Python does not, perhaps at an index out of range",
    "keep each int within 64 bits, and do not rely on the order of a set",
)
UNKNOWN_ITEMS = Failure(
    "it reads a container that was made empty and then filled under another name",
    "make the container with its first item in it, or have the function that fills it return it",
)
