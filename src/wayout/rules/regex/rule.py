"""`Regex`, the rule that a string matches a regular expression."""

import re
from functools import cached_property
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import Lengths
from wayout.rules.automaton import Automaton, Scope
from wayout.rules.exploration import explore
from wayout.rules.regex.bitsets import Bitsets
from wayout.rules.regex.nfa import NFA
from wayout.rules.regex.subsets import Subsets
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

    def __getstate__(self) -> dict[str, Any]:
        derived = "_nfa", "_subsets", "start"
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Regex.__init__(self, state["_pattern"])
        vars(self).update(state)

    def _determinised(self) -> Any:
        return Subsets(self._nfa) if self._nfa.has_lookarounds else Bitsets(self._nfa)

    @cached_property
    def _subsets(self) -> Any:
        return self._determinised()

    @cached_property
    def start(self) -> Any:  # type: ignore[override]
        """The state before the first symbol."""
        return self._subsets.start

    def step(self, state: Any, symbol: str) -> Any:
        if self._subsets.cost > _MOST_REMEMBERED:
            self._subsets = self._determinised()
        return self._subsets.step(state, symbol)

    def accepts(self, state: Any) -> bool:
        return bool(self._subsets.accepts(state))

    def _implied_lengths(self) -> Lengths | None:
        least, most = self._nfa.widths
        return (max(least, 1), most) if most else None

    def _automaton(self, scope: Scope) -> Automaton:
        subsets, what = self._determinised(), f'the rule "{self}"'
        return explore(subsets, scope, what, subsets.class_of.__getitem__, lambda: subsets.cost)
