"""A policy as a preset, a file or a site's text states it."""

from collections.abc import Sequence
from typing import NamedTuple

from wayout.rules.arguments import Lengths
from wayout.rules.rule import Rule


class Spec(NamedTuple):
    alphabet: str
    length: int | Lengths | None
    rules: Sequence[Rule]
    accepts_any_symbol: bool = False  # When checking. Strings are still made from the alphabet.
