"""`Lock`: a space whose states are codes."""

from collections.abc import Iterable, Sequence
from operator import getitem
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.lock.engine import LockEngine
from wayout.lock.wheels import Wheels
from wayout.search.budget import Budget
from wayout.search.engine import engine_of
from wayout.search.query import Query
from wayout.search.result import Status
from wayout.search.space import Heuristic, Role, Space

DIGITS = "0123456789"

_NOUNS = {"start": "start", "state": "code"}


class Lock(Space):
    """A combination lock. A move turns one wheel one notch either way, and the wheels wrap round.

    Args:
        wheels: How many wheels there are. A state is a string with one symbol for each.
        symbols: The characters round each wheel, in order. A search starts with the first on
            every wheel unless it names a start.
        deadends: Codes that jam the lock. With one as start or goal, there is no path.

    >>> import wayout
    >>> wayout.solve(Lock(2, "abc", deadends=["ba"]), "aa", "bb").path
    ('aa', 'ab', 'bb')
    """

    _engine: LockEngine

    def __init__(
        self, wheels: int = 4, symbols: Iterable[str] = DIGITS, deadends: Iterable[str] = ()
    ) -> None:
        self._wheels = Wheels(wheels, symbols)
        if isinstance(deadends, str) or not isinstance(deadends, Iterable):
            raise InputError(
                f'deadends must be a list of codes, such as ["0201"], not {brief(deadends)}'
            )
        self._deadends = self._wheels.checked_codes(list(deadends), "dead end")
        self._engine = LockEngine(self._wheels, self._deadends)

    @property
    def wheels(self) -> int:
        """The number of wheels."""
        return self._wheels.count

    @property
    def symbols(self) -> str:
        """The characters round each wheel."""
        return self._wheels.symbols

    @property
    def deadends(self) -> frozenset[str]:
        """The codes that jam the lock."""
        return self._deadends

    def __repr__(self) -> str:
        dead = f"{len(self._deadends):,} dead ends"
        return f"<Lock of {self.wheels} wheels, symbols {brief(self.symbols)}, {dead}>"

    def successors(self, state: str) -> list[tuple[str, int]]:
        """`(code, 1)` for each live code one turn away. A jammed lock has none."""
        dead = self._deadends
        if self.check_state(state, "state") in dead:
            return []
        return [(code, 1) for code in self._wheels.neighbours(state) if code not in dead]

    def predecessors(self, state: str) -> list[tuple[str, int]]:
        """The same as `successors`, since every turn can be undone."""
        return self.successors(state)

    def default_start(self) -> str:
        return self.symbols[0] * self.wheels

    def check_state(self, state: Any, role: Role) -> str:
        if problem := self._wheels.problem_with(state):
            raise InputError(f"the {_NOUNS.get(role, 'target')} {brief(state)} {problem}")
        return str(state)

    def heuristic_for(self, goals: Sequence[str], name: str | None) -> Heuristic | None:
        if name is not None or not goals:
            return super().heuristic_for(goals, name)
        # For each goal and each wheel, how far each symbol is from the goal's.
        gaps_to = {
            wanted: {symbol: self._wheels.gap(symbol, wanted) for symbol in self.symbols}
            for wanted in set("".join(goals))
        }
        tables = [[gaps_to[wanted] for wanted in goal] for goal in goals]
        return lambda code: min([sum(map(getitem, table, code)) for table in tables])


def open_lock(deadends: Iterable[str], target: str, start: str | None = None) -> int:
    """The fewest turns that take a lock of digits from `start` to `target`, or -1 if none do.

    The lock has as many wheels as `target` has digits, and `start` defaults to zeros.

    >>> open_lock(["0201", "0101", "0102", "1212", "2002"], "0202")
    6
    """
    if not (isinstance(target, str) and target):
        raise InputError(
            f"the target must be a string of digits, such as '0202', not {brief(target)}"
        )
    lock = Lock(len(target), DIGITS, deadends)
    budget = Budget()
    result = engine_of(lock).auto(Query(lock, start, target, None, None, budget))
    if result.status is Status.GAVE_UP:
        raise budget.error()
    return len(result.path) - 1
