"""A set of rules, compiled on demand for the lengths that are asked about."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from wayout._core.errors import LimitError
from wayout.rules.arguments import Lengths
from wayout.rules.automaton import START, Automaton, Scope, product
from wayout.rules.common import MaxRepeat
from wayout.rules.counts import Counts
from wayout.rules.distinct import Distinct, DistinctStrings
from wayout.rules.ordering import Ordering, check_shortest
from wayout.rules.rule import Rule, compile_rule

_FEW_CLASSES = 6  # `DistinctStrings` can afford a rule that tells apart so many kinds of symbol.


class _Compilation:
    """`rules` are those that the automaton was built from. `distinct` has any `Distinct`."""

    def __init__(
        self, automaton: Automaton, scope: Scope, rules: Sequence[Rule], distinct: Sequence[Rule]
    ) -> None:
        self.rules = [*rules, *distinct]
        self._automaton, self.scope = automaton, scope
        self._is_complete = not automaton.unexplored.any()
        self._distinct = DistinctStrings(automaton, scope) if distinct else None

    def covers(self, length: int) -> bool:
        return self._is_complete or length <= self.scope.depth

    @cached_property
    def is_too_shallow(self) -> bool:
        """Whether no transition leads to acceptance yet, though one may at a greater depth."""
        table, _, accepting, _ = self._automaton
        if self._is_complete or self._distinct or accepting[START]:
            return False
        return not accepting[table[~accepting]].any()

    @cached_property
    def ordering(self) -> Ordering | DistinctStrings:
        return self._distinct or Ordering(self._automaton, self.scope)

    @cached_property
    def counts(self) -> Counts | DistinctStrings:
        return self._distinct or Counts(self._automaton, self.scope)


class Relaxation(NamedTuple):
    """The strings that keep as many of a language's rules as could be compiled."""

    counts: Counts | DistinctStrings
    compiled: Sequence[Rule]
    left_out: Sequence[Rule]


class Language:
    """The strings over an alphabet that satisfy some rules.

    Only the states reachable within the requested length are built. A rule may therefore have
    infinitely many states, and a bound that short strings cannot reach costs nothing.
    """

    def __init__(
        self, alphabet: Sequence[str], rules: Sequence[Rule], lengths: Lengths, max_size: int
    ) -> None:
        self._alphabet, self._lengths, self._max_size = alphabet, lengths, max_size
        self._distinct = [rule for rule in rules if type(rule) is Distinct]
        implied = (Distinct, MaxRepeat) if self._distinct else ()
        self._rules = [rule for rule in rules if type(rule) not in implied]
        self._compilation: _Compilation | None = None
        self._relaxations: dict[int, tuple[int, Relaxation]] = {}  # The latest for each size.

    def __reduce__(self) -> tuple[object, ...]:
        rules = [*self._rules, *self._distinct]
        return Language, (self._alphabet, rules, self._lengths, self._max_size)

    def _compiled(self, length: int) -> _Compilation:
        known = self._compilation
        if known is not None and known.covers(length):
            return known
        # Grow the depth geometrically, so that trying successive lengths rarely recompiles.
        grown_depth = 0 if known is None else known.scope.depth * 3 // 2
        most = self._lengths[1]
        scope = Scope(
            self._alphabet,
            max(length, grown_depth if most is None else min(grown_depth, most)),
            self._max_size,
        )
        automata = [compile_rule(rule, scope) for rule in self._rules]
        automaton, used = (automata[0], [0]) if len(automata) == 1 else product(automata, scope)
        known = _Compilation(automaton, scope, [self._rules[i] for i in used], self._distinct)
        self._compilation = known
        return known

    def ordering(self, length: int) -> Ordering | DistinctStrings:
        return self._compiled(length).ordering

    def counts(self, length: int) -> Counts | DistinctStrings:
        return self._compiled(length).counts

    def relaxed(self, length: int, size: int | None = None) -> Relaxation:
        """Compile the rules that fit within `size`, which is at most `max_size`."""
        known, size = self._compilation, min(size or self._max_size, self._max_size)
        if known is not None and known.covers(length) and not self._distinct:
            return Relaxation(known.counts, known.rules, ())
        latest = self._relaxations.get(size)
        if latest is None or latest[0] != length:
            latest = length, self._relax(Scope(self._alphabet, length, size))
            self._relaxations[size] = latest
        return latest[1]

    def _relax(self, scope: Scope) -> Relaxation:
        automata: dict[int, Automaton] = {}
        for number, rule in enumerate(self._rules):
            with suppress(LimitError):
                automata[number] = compile_rule(rule, scope)
        if not self._distinct:
            return self._product_of(automata, [], scope)
        with suppress(LimitError):
            return self._product_of(automata, self._distinct, scope)
        coarse = {
            number: each
            for number, each in automata.items()
            if each.symbol_classes()[0].shape[1] <= _FEW_CLASSES
        }
        found = []
        for chosen in [coarse] * (0 < len(coarse) < len(automata)) + [{}]:
            with suppress(LimitError):
                found.append(self._product_of(chosen, self._distinct, scope))
                break
        with suppress(*[LimitError] * len(found)):
            found.append(self._product_of(automata, [], scope))
        # Each has all the valid strings, so the smallest wastes the fewest draws.
        return min(found, key=lambda each: each.counts.total(scope.depth))

    def _product_of(
        self, automata: dict[int, Automaton], distinct: Sequence[Rule], scope: Scope
    ) -> Relaxation:
        automaton, used = product(list(automata.values()), scope, skips_too_large=True)
        numbers = [list(automata)[i] for i in used]
        rules = [self._rules[number] for number in numbers]
        left_out = [rule for number, rule in enumerate(self._rules) if number not in numbers]
        left_out += [] if distinct else self._distinct
        limits = scope if distinct else scope._replace(max_size=self._max_size)
        compilation = _Compilation(automaton, limits, rules, distinct)
        compilation.counts.total(scope.depth)  # It may raise a `LimitError`.
        if not (left_out or distinct):
            self._compilation = compilation
        return Relaxation(compilation.counts, compilation.rules, left_out)

    def length_from(self, length: int) -> int | None:
        """The smallest allowed length, at least `length`, that has a valid string."""
        least, most = self._lengths
        length, next_check = max(length, least), 0
        while most is None or length <= most:
            compilation = self._compiled(length)
            if compilation.is_too_shallow:
                length = compilation.scope.depth + 1
                if most is None or length <= most:
                    check_shortest(length, compilation.scope)
                continue
            ordering = compilation.ordering
            if ordering.has_length(length):
                return length
            if length >= next_check:
                if not ordering.may_have_length_at_least(length):
                    break
                next_check = 2 * length
            length += 1
        return None

    def capped(self, length: int) -> int:
        """`length`, or less if the greatest length or `Distinct` rules out so long a string."""
        most = self._lengths[1]
        length = length if most is None else min(length, most)
        return min(length, len(self._alphabet)) if self._distinct else length

    def length_up_to(self, length: int) -> int | None:
        """The largest allowed length, at most `length`, that has a valid string."""
        shorter = range(self.capped(length), self._lengths[0] - 1, -1)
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
