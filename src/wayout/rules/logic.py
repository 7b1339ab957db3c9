"""Rules that are made of other rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wayout._core.errors import InputError, brief
from wayout.rules.alphabets import Words
from wayout.rules.arguments import checked_int
from wayout.rules.automaton import Automaton, Scope, complement, product, union
from wayout.rules.rule import Rule, bound, compile_rule


def checked_rules(given: Iterable[Rule], name: str) -> tuple[Rule, ...]:
    rules = tuple(given) if isinstance(given, Iterable) else None
    if rules is None or not all(isinstance(rule, Rule) for rule in rules):
        raise InputError(
            f"{name} must be a list of rules, such as [MaxRepeat(2)], not {brief(given)}"
        )
    return rules


class _CompoundRule(Rule):
    """It is rebuilt for each alphabet, from its parts."""

    _default_description: str

    def _with_own_description(self, rebuilt: Rule) -> Rule:
        """Carry over a description that the caller has set."""
        if str(self) != self._default_description:
            rebuilt.description = str(self)
        return rebuilt


class AtLeastOf(_CompoundRule):
    """Keep at least `n` of `rules`, as in "three of the four classes of character".

    >>> from wayout.rules import AtLeast, Policy
    >>> list(Policy("ab1", 2, [AtLeastOf(2, [AtLeast(1, each) for each in "ab1"])]))
    ['ab', 'a1', 'ba', 'b1', '1a', '1b']
    """

    def __init__(self, n: int, rules: Iterable[Rule]) -> None:
        self._n = checked_int(n, "AtLeastOf's n")
        self._rules = checked_rules(rules, "AtLeastOf's rules")
        if self._n > len(self._rules):
            raise InputError(
                f"AtLeastOf asks for {self._n} rules, but has only {len(self._rules)}; lower n"
            )
        self.start = tuple(rule.start for rule in self._rules)
        self.description = f"do at least {self._n} of these: [{'; '.join(map(str, self._rules))}]"
        self._default_description = self.description

    def step(self, state: tuple[Any, ...], symbol: str) -> tuple[Any, ...] | None:
        after = tuple(
            None if each is None else rule.step(each, symbol)
            for rule, each in zip(self._rules, state, strict=True)
        )
        return after if sum(each is not None for each in after) >= self._n else None

    def accepts(self, state: tuple[Any, ...]) -> bool:
        pairs = zip(self._rules, state, strict=True)
        return sum(each is not None and bool(rule.accepts(each)) for rule, each in pairs) >= self._n

    def broken_at(self, text: str) -> Sequence[int] | None:
        kept = sum(rule.broken_at(text) is None for rule in self._rules)
        return None if kept >= self._n else []

    def for_alphabet(self, alphabet: str) -> Rule:
        return self._with_each(lambda rule: rule.for_alphabet(alphabet))

    def _for_words(self, words: Words) -> Rule:
        return self._with_each(lambda rule: bound(rule, words))

    def _with_each(self, change: Callable[[Rule], Rule]) -> Rule:
        return self._with_own_description(AtLeastOf(self._n, map(change, self._rules)))

    def _automaton(self, scope: Scope) -> Automaton:
        """`keeping[k]` accepts the strings that keep at least k of the rules so far."""
        everything, _ = product([], scope)
        keeping = [everything] + [complement(everything)] * self._n
        for done, rule in enumerate(self._rules, 1):
            automaton, left = compile_rule(rule, scope), len(self._rules) - done
            for k in range(min(done, self._n), max(self._n - left, 1) - 1, -1):
                with_this, _ = product([keeping[k - 1], automaton], scope)
                keeping[k] = union(keeping[k], with_this, scope)
        return keeping[self._n]


class Not(_CompoundRule):
    """Break `rule`.

    >>> from wayout.rules import Policy, Regex
    >>> list(Policy("a1", length=2, rules=[Not(Regex(r"\\d.*"))]))
    ['aa', 'a1']
    """

    def __init__(self, rule: Rule) -> None:
        if not isinstance(rule, Rule):
            raise InputError(f"Not takes one rule, such as Regex('[0-9]+'), not {brief(rule)}")
        self._rule, self.start = rule, (rule.start,)
        wording = str(rule)
        self.description = wording[4:] if wording.startswith("not ") else f"not {wording}"
        self._default_description = self.description

    def step(self, state: tuple[Any], symbol: str) -> tuple[Any]:
        return state if state[0] is None else (self._rule.step(state[0], symbol),)

    def accepts(self, state: tuple[Any]) -> bool:
        return state[0] is None or not self._rule.accepts(state[0])

    def broken_at(self, text: str) -> Sequence[int] | None:
        return [] if self._rule.broken_at(text) is None else None

    def for_alphabet(self, alphabet: str) -> Rule:
        return self._with_own_description(Not(self._rule.for_alphabet(alphabet)))

    def _for_words(self, words: Words) -> Rule:
        return self._with_own_description(Not(bound(self._rule, words)))

    def _automaton(self, scope: Scope) -> Automaton:
        return complement(compile_rule(self._rule, scope))
