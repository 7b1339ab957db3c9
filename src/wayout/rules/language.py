"""A set of rules, compiled on demand for the lengths that are asked about."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from wayout._core.errors import LimitError
from wayout.rules.arguments import Lengths
from wayout.rules.automaton import Automaton, Scope, product
from wayout.rules.counts import Counts
from wayout.rules.ordering import Ordering
from wayout.rules.rule import Rule, compile_rule


class _Compilation:
    def __init__(self, automaton: Automaton, scope: Scope, rules: Sequence[Rule]) -> None:
        self.rules = rules  # The rules that the product was built from.
        self._automaton, self.scope = automaton, scope
        self.is_complete = not automaton.unexplored.any()
        self.ordering = Ordering(automaton, scope)

    @cached_property
    def counts(self) -> Counts:
        return Counts(self._automaton, self.scope)


class Language:
    """The strings over an alphabet that satisfy some rules.

    Only the states reachable within the requested length are built. A rule may therefore have
    infinitely many states, and a bound that short strings cannot reach costs nothing.
    """

    def __init__(
        self, alphabet: str, rules: Sequence[Rule], lengths: Lengths, max_size: int
    ) -> None:
        self._alphabet, self._rules, self._lengths, self._max_size = (
            alphabet,
            rules,
            lengths,
            max_size,
        )
        self._compilation: _Compilation | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Language, (self._alphabet, self._rules, self._lengths, self._max_size)

    def _compiled(self, length: int) -> _Compilation:
        known = self._compilation
        if known is not None and (known.is_complete or length <= known.scope.depth):
            return known
        # Grow the depth geometrically, so that trying successive lengths rarely recompiles.
        grown_depth = 0 if known is None else known.scope.depth * 3 // 2
        most = self._lengths[1]
        scope = Scope(
            self._alphabet,
            max(length, grown_depth if most is None else min(grown_depth, most)),
            self._max_size,
        )
        automaton, used = product([compile_rule(rule, scope) for rule in self._rules], scope)
        self._compilation = known = _Compilation(automaton, scope, [self._rules[i] for i in used])
        return known

    def ordering(self, length: int) -> Ordering:
        return self._compiled(length).ordering

    def counts(self, length: int) -> Counts:
        return self._compiled(length).counts

    def length_from(self, length: int) -> int | None:
        """The smallest allowed length, at least `length`, that has a valid string."""
        least, most = self._lengths
        length, next_check = max(length, least), 0
        while most is None or length <= most:
            ordering = self.ordering(length)
            if ordering.has_length(length):
                return length
            if length >= next_check:
                if not ordering.may_have_length_at_least(length):
                    break
                next_check = 2 * length
            length += 1
        return None

    def length_up_to(self, length: int) -> int | None:
        """The largest allowed length, at most `length`, that has a valid string."""
        least, most = self._lengths
        length = length if most is None else min(length, most)
        shorter = range(length, least - 1, -1)
        return next(
            (length for length in shorter if self.ordering(length).has_length(length)), None
        )

    def conflicting_rules(self) -> Sequence[Rule]:
        """For an empty language, a minimal set of rules that no string satisfies together."""
        needed = list(self._compiled(0).rules)
        for dropped in reversed(range(len(needed))):
            others = needed[:dropped] + needed[dropped + 1 :]
            with suppress(LimitError):
                if (
                    Language(self._alphabet, others, self._lengths, self._max_size).length_from(0)
                    is None
                ):
                    needed = others
        return needed
