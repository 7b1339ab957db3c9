"""The subset construction for a pattern without lookarounds, whose sets of nodes fit in ints."""

from wayout.rules.regex.memo import Memo
from wayout.rules.regex.nfa import END, NFA, Fork, Read

_COST_OF_A_VISIT = 24  # Against `max_size`.
_COST_OF_A_SET = 96


class Bitsets:
    """A state machine whose state has a bit for each node that the string may have reached.

    Attributes:
        class_of: For a character, the nodes that can read it.
        cost: The work done so far, in the units of `max_size`.
    """

    def __init__(self, nfa: NFA) -> None:
        self._nodes, self.cost = nfa.nodes, 0
        readers = [0] * len(nfa.tests)
        for number, node in enumerate(nfa.nodes):
            if type(node) is Read:
                readers[node.test] |= 1 << number
        tests = list(zip(nfa.tests, readers, strict=True))
        self.class_of = Memo(lambda symbol: sum([nodes for test, nodes in tests if test(symbol)]))
        self._after = Memo(self._follow)
        self._after[0] = 0
        self.start = self._closure(nfa.start)

    def step(self, state: int, symbol: str) -> int | None:
        return self._after[state & self.class_of[symbol]] or None

    def accepts(self, state: int) -> bool:
        return bool(state >> END & 1)

    def _follow(self, readers: int) -> int:
        """Where some nodes lead. A set is cut in two at a round number, so sets share halves."""
        lowest, highest = (readers & -readers).bit_length() - 1, readers.bit_length() - 1
        self.cost += _COST_OF_A_SET + highest // 8
        if lowest == highest:
            return self._closure(self._nodes[lowest].then)
        places = (lowest ^ highest).bit_length() - 1
        cut = highest >> places << places
        upper = readers >> cut << cut
        return self._after[upper] | self._after[readers ^ upper]  # type: ignore[no-any-return]

    def _closure(self, first: int) -> int:
        """The nodes that one leads to before the next character is read."""
        seen, stack, reached = set[int](), [first], 0
        while stack:
            if (number := stack.pop()) not in seen:
                seen.add(number)
                if type(node := self._nodes[number]) is Fork:
                    stack += node.branches
                else:
                    reached |= 1 << number
        self.cost += _COST_OF_A_VISIT * len(seen)
        return reached
