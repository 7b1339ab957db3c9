"""Narrows a policy to the strings that a site's rules allow too."""

from collections.abc import Iterable, Sequence
from typing import cast

from wayout._core.errors import InputError
from wayout.rules.alphabets import Words
from wayout.rules.arguments import Lengths, describe_characters, describe_lengths
from wayout.rules.rule import OverWords, Rule, TextRule
from wayout.rules.spec import Spec


class _Only(TextRule):
    """The other characters stay in the alphabet, since rules such as `CheckDigit` depend on it."""

    def __init__(self, chars: Iterable[str]) -> None:
        self._chars = frozenset(chars)
        self.description = f"use only {describe_characters(self._chars)}"

    def step(self, state: int, symbol: str) -> int | None:
        return state if symbol in self._chars else None

    def broken_at(self, text: str) -> Sequence[int] | None:
        return [place for place, symbol in enumerate(text) if symbol not in self._chars] or None


class _Length(TextRule):
    """Limits a passphrase's characters. The policy's own length counts its words."""

    def __init__(self, lengths: Lengths) -> None:
        self._least, self._most = lengths
        self.description = f"be {describe_lengths(lengths)} characters long"

    def step(self, state: int, symbol: str) -> int | None:
        if self._most is None:
            return min(state + 1, self._least)
        return state + 1 if state < self._most else None

    def accepts(self, state: int) -> bool:
        return state >= self._least


def combined(own: Spec, site: Spec) -> Spec:
    """Both have their lengths as pairs. A site's lengths and rules are always about characters."""
    lengths, site_lengths = cast(Lengths, own.length), cast(Lengths, site.length)
    rules: list[Rule] = [*site.rules, *[_Only(site.alphabet)] * (not site.accepts_any_symbol)]
    if own.separator is not None:
        words = Words(own.alphabet, own.separator)
        return own._replace(
            rules=[*own.rules, *(OverWords(r, words) for r in (_Length(site_lengths), *rules))]
        )
    least = max(lengths[0], site_lengths[0])
    most = min((each for each in (lengths[1], site_lengths[1]) if each is not None), default=None)
    if most is not None and most < least:
        raise InputError(
            f"the policy has a length of {describe_lengths(lengths)}, and the rules "
            f"{describe_lengths(site_lengths)}; change one, or give a preset --length"
        )
    return own._replace(length=(least, most), rules=[*own.rules, *rules])
