"""What all frontiers have in common."""

from typing import Any

from wayout._jit import inline, record

FIRST_CAPACITY = 1024


@record
class Frontier:
    """The base class. Each frontier also has these methods, of which `grow` is not inlined.

    - `clear(least_priority)` empties it, for a search whose priorities begin there.
    - `has_room(pushes)` says whether that many more entries fit.
    - `push(entry, priority)` and `pop()` add and remove an entry.
    - `grow()` doubles its room, and keeps its entries and their order.
    """

    is_ordered = True  # Whether it looks at priorities at all.
    is_exact = True  # Whether it never pops an entry that a waiting one could still improve.

    @inline
    def accepts(self, priority: float) -> Any:
        """Whether an entry of this priority can be pushed now."""
        return True

    @inline
    def peek(self) -> Any:
        """An entry that is likely to be popped soon, or 0. It is only a hint for prefetching."""
        return 0

    @inline
    def push_successor(self: Any, entry: int, priority: float, is_new: bool) -> None:
        """As `push`. `is_new` says that the state has never been reached before."""
        self.push(entry, priority)

    def nbytes(self) -> int:
        fields = (getattr(self, name) for name in self.__dataclass_fields__)
        return sum(getattr(field, "nbytes", 0) for field in fields)
