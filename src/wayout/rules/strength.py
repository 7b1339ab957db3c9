"""Chooses a length that makes a strong secret, and says when a policy makes weak ones."""

import math
from contextlib import suppress
from typing import NamedTuple

from wayout._core.errors import LimitError
from wayout.rules.arguments import pluralised
from wayout.rules.model import Policy, bits_at, length_of, require_possible


class _Standard(NamedTuple):
    noun: str
    lengths: range
    strong_bits: int
    weak_bits_each: float


# Six or fewer characters to choose from are weak. A PIN with a check digit is not.
_FOR_CHARACTERS = _Standard("character", range(16, 257), 96, 2.75)
# Six words of a Diceware list are strong. A list of under 128 words is weak.
_FOR_WORDS = _Standard("word", range(4, 33), 77, 7)


def _standard_for(policy: Policy) -> _Standard:
    return _FOR_CHARACTERS if isinstance(policy.alphabet, str) else _FOR_WORDS


def strong_length(policy: Policy, is_seeded: bool) -> int:
    """The shortest of the standard's lengths that has enough entropy.

    If there is none, use the length up to the end of that range with the most valid strings, or
    failing that the shortest length that has any.
    """
    require_possible(policy, quickly=True)
    standard, bits = _standard_for(policy), {}
    for length in standard.lengths:
        bits[length] = bits_at(policy, length, is_seeded)
        if bits[length] >= standard.strong_bits:
            return length
    for length in range(standard.lengths.start):
        with suppress(LimitError):
            bits[length] = bits_at(policy, length, is_seeded)
    strongest = max(sorted(bits), key=bits.__getitem__)
    if bits[strongest] > -math.inf:
        return strongest
    first = policy.unrank(0)
    return length_of(policy, first)


def why_weak(policy: Policy, length: int, bits: float) -> str | None:
    """A warning, if the policy has very few strings for their length."""
    standard = _standard_for(policy)
    if not 0 <= bits < standard.weak_bits_each * length:
        return None
    strings = pluralised(round(2**bits), "string") if bits < 20 else f"about 2^{bits:.0f} strings"
    return (
        f"the policy allows only {strings} of length {length}, which is {bits / length:.1f} bits "
        f"for each {standard.noun}; check that its alphabet, of "
        f"{pluralised(len(policy.alphabet), standard.noun)}, and its rules are what you meant"
    )
