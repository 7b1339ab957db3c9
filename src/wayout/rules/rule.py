"""The `Rule` base class, and its compilation to an automaton."""

import copy
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Hashable, Sequence
from typing import Any, cast

from wayout._core.errors import InputError
from wayout.rules.alphabets import Alphabet, Words
from wayout.rules.arguments import Lengths
from wayout.rules.automaton import Automaton, Scope
from wayout.rules.exploration import explore, read_by_words


class Rule(ABC):
    """A rule is an automaton that reads a string one symbol at a time.

    In a passphrase, a symbol is a word.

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

    def _for_words(self, words: Words) -> "Rule":
        return self.for_alphabet(cast(str, words.symbols))

    def _implied_lengths(self) -> Lengths | None:
        """The lengths that a policy with this rule has, if it is given none."""
        return None

    def _automaton(self, scope: Scope) -> Automaton:
        if not isinstance(self.start, Hashable):
            raise InputError(f"{type(self).__name__}.start is not hashable; make it a tuple")
        if self.start is None:
            raise InputError(
                f"{type(self).__name__}.start is None, which means broken; use another value"
            )
        return explore(self, scope, f'the rule "{self}"')


class SymbolRule(Rule):
    """A built-in rule that compares symbols with one another, be they characters or words."""

    def _for_words(self, words: Words) -> Rule:
        rule = copy.copy(super()._for_words(words))
        rule.description = rule.description.replace("character", "word")
        return rule


class TextRule(Rule):
    """A built-in rule about characters. It reads a passphrase's whole text, separators included."""

    def _for_words(self, words: Words) -> Rule:
        return OverWords(self, words)


class OverWords(Rule):
    """A rule about characters, made to read a word at a time."""

    def __init__(self, rule: Rule, words: Words) -> None:
        self._rule, self._words = rule.for_alphabet(words.characters), words
        self.description, self.start = str(self._rule), (self._rule.start, "")

    def step(self, state: tuple[Any, str], symbol: str) -> tuple[Any, str] | None:
        inner, separator = state
        for character in separator + symbol:
            if (inner := self._rule.step(inner, character)) is None:
                return None
        return inner, self._words.separator

    def accepts(self, state: tuple[Any, str]) -> bool:
        return self._rule.accepts(state[0])

    def broken_at(self, text: Sequence[str]) -> Sequence[int] | None:
        if not (places := self._rule.broken_at(self._words.separator.join(text))):
            return places
        offsets = self._words.offsets(text)
        return sorted({bisect_right(offsets, place) - 1 for place in places})

    def _for_words(self, words: Words) -> Rule:
        return self

    def _automaton(self, scope: Scope) -> Automaton:
        words = self._words
        depth = scope.depth * (words.longest + len(words.separator))
        by_characters = self._rule._automaton(Scope(words.characters, depth, scope.max_size))
        scope.check(len(by_characters.table) * len(words.symbols), f'the rule "{self}"')
        return read_by_words(by_characters, words)


# These are functions so that they stay out of the public API.


def bound(rule: Rule, alphabet: Alphabet) -> Rule:
    """The rule to use with this alphabet."""
    if isinstance(alphabet, Words):
        return rule._for_words(alphabet)
    return rule.for_alphabet(cast(str, alphabet.symbols))


def implied_lengths(rules: Sequence[Rule]) -> Lengths:
    """The lengths that every rule allows. If there are none, those of the first that has any."""
    implied = [lengths for rule in rules if (lengths := rule._implied_lengths())] or [(1, None)]
    least = max(least for least, _ in implied)
    most = min((most for _, most in implied if most is not None), default=None)
    return (least, most) if most is None or least <= most else implied[0]


def compile_rule(rule: Rule, scope: Scope) -> Automaton:
    """The rule's automaton, exact for strings of up to `scope.depth` symbols."""
    return rule._automaton(scope)
