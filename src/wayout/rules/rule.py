"""The `Rule` base class, and its compilation to an automaton."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.rules.automaton import DEAD, Automaton, Scope

# The weight of one transition against `max_size`. Here each needs a Python call, which is much
# slower than the vectorised transitions of a product automaton.
_PYTHON_TRANSITION_COST = 16


class Rule(ABC):
    """A rule is an automaton that reads a string one symbol at a time.

    Attributes:
        description: What a string must do, in words that follow "it must".
        start: The state before the first symbol. A state is anything hashable, but not None.

    >>> class EvenDigitSum(Rule):
    ...     description = "have digits that add up to an even number"
    ...     def step(self, state, symbol):
    ...         return (state + int(symbol)) % 2
    ...     def accepts(self, state):
    ...         return state == 0
    >>> from wayout.rules import Policy
    >>> list(Policy("123", length=2, rules=[EvenDigitSum()]))
    ['11', '13', '22', '31', '33']
    """

    description: str = ""
    start: Hashable = 0

    @abstractmethod
    def step(self, state: Any, symbol: str) -> Hashable | None:
        """The state after `symbol`, or None if the rule is now broken whatever follows."""

    def accepts(self, state: Any) -> bool:
        """Whether a string that ends in `state` satisfies the rule. By default, always."""
        return True

    def for_alphabet(self, alphabet: str) -> "Rule":
        """The rule to use in a policy with this alphabet. Override it if the order matters."""
        return self

    def broken_at(self, text: str) -> Sequence[int] | None:
        """None if `text` satisfies the rule, or else the offending positions (possibly empty)."""
        state = self.start
        for position, symbol in enumerate(text):
            state = self.step(state, symbol)
            if state is None:
                return [position]
        return None if self.accepts(state) else []

    def __str__(self) -> str:
        return self.description or f"keep the rule {type(self).__name__}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def _automaton(self, scope: Scope) -> Automaton:
        """Find the states that strings of up to `scope.depth` symbols reach, breadth first."""
        if not isinstance(self.start, Hashable):
            raise InputError(f"{type(self).__name__}.start is not hashable; make it a tuple")
        states, depths = [None, self.start], [0, 0]
        numbers: dict[Hashable, int] = {None: DEAD, self.start: 1}
        if self.start is None:
            raise InputError(
                f"{type(self).__name__}.start is None, which means broken; use another value"
            )
        rows = [[DEAD] * len(scope.alphabet)]
        while len(rows) < len(states) and depths[len(rows)] < scope.depth:
            state, row = states[len(rows)], []
            for symbol in scope.alphabet:
                after = self.step(state, symbol)
                try:
                    number = numbers.setdefault(after, len(states))
                except TypeError:
                    raise InputError(
                        f"{type(self).__name__}.step gave {brief(after)}, which is not hashable; "
                        "use a tuple in place of a list, and a frozenset in place of a set"
                    ) from None
                if number == len(states):
                    states.append(after)
                    depths.append(depths[len(rows)] + 1)
                row.append(number)
            rows.append(row)
            scope.check(len(states) * len(row) * _PYTHON_TRANSITION_COST, f'the rule "{self}"')
        accepting = [False, *(bool(self.accepts(state)) for state in states[1:])]
        return Automaton.of(np.array(rows, np.int32), np.array(accepting))


def compile_rule(rule: Rule, scope: Scope) -> Automaton:
    """The rule's automaton, exact for strings of up to `scope.depth` symbols."""
    return rule._automaton(scope)
