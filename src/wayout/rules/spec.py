"""The definition of a policy, as read from a preset, a file or `passwordrules` text."""

from collections.abc import Sequence
from typing import NamedTuple

from wayout.rules.arguments import Lengths
from wayout.rules.rule import Rule


class Spec(NamedTuple):
    alphabet: Sequence[str]
    length: int | Lengths | None
    rules: Sequence[Rule]
    # Applies only to checking. Generated strings always use the alphabet.
    accepts_any_symbol: bool = False
    separator: str | None = None  # If there is one, the alphabet is of words.
