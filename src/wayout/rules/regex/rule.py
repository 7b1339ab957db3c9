"""`Regex`, the rule that a string matches a regular expression."""

import re
from functools import cached_property

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import Lengths
from wayout.rules.automaton import Automaton, Scope
from wayout.rules.exploration import explore
from wayout.rules.regex.nfa import NFA
from wayout.rules.regex.subsets import State, Subsets
from wayout.rules.rule import TextRule

_MOST_REMEMBERED = 10_000_000  # As `Subsets.cost`. Past that, checking forgets its moves.


class Regex(TextRule):
    r"""Match `pattern` from end to end, as `re.fullmatch` would.

    The syntax is Python's, with flags, anchors, lookaheads and lookbehinds. Backreferences,
    conditional and atomic groups and possessive quantifiers are refused. Nothing backtracks.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab1", length=2, rules=[Regex(r"(?=.*\d)[a-z].*")]))
    ['a1', 'b1']
    """

    def __init__(self, pattern: str | re.Pattern[str]) -> None:
        is_compiled = isinstance(pattern, re.Pattern)
        text, flags = (pattern.pattern, pattern.flags) if is_compiled else (pattern, 0)  # type: ignore[union-attr]
        if not isinstance(text, str):
            raise InputError(f'a pattern is a string such as "[a-z].*", not {brief(pattern)}')
        self._pattern, self._nfa = pattern, NFA(text, flags)
        self.description = f"match the pattern {text}"

    def __reduce__(self) -> tuple[object, ...]:
        return Regex, (self._pattern,), {"description": self.description}

    @cached_property
    def _subsets(self) -> Subsets:
        return Subsets(self._nfa)

    @cached_property
    def start(self) -> State:  # type: ignore[override]
        """The state before the first symbol."""
        return self._subsets.start

    def step(self, state: State, symbol: str) -> State | None:
        if self._subsets.cost > _MOST_REMEMBERED:
            self._subsets = Subsets(self._nfa)
        return self._subsets.step(state, symbol)

    def accepts(self, state: State) -> bool:
        return self._subsets.accepts(state)

    def _implied_lengths(self) -> Lengths | None:
        least, most = self._nfa.widths
        return (max(least, 1), most) if most else None

    def _automaton(self, scope: Scope) -> Automaton:
        subsets, what = Subsets(self._nfa), f'the rule "{self}"'
        return explore(subsets, scope, what, subsets.class_of.__getitem__, lambda: subsets.cost)
