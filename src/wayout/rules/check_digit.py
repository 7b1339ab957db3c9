"""`CheckDigit`, the rule that lets a mistyped code be told from a real one."""

import copy
import string
from collections.abc import Iterable

from wayout._core.errors import InputError, brief
from wayout.rules.alphabets import Characters
from wayout.rules.rule import TextRule

_SEPARATORS = "- "


class CheckDigit(TextRule):
    """End in the check digit of Luhn's algorithm, or of Luhn mod N for other alphabets.

    Args:
        algorithm: "luhn" is the only one.
        chars: The N characters that count, in order of value from 0. Any other is skipped. The
            default is the alphabet without "-" and the space. If that is the ten digits, each has
            its usual value. With an odd N, the check misses some single mistakes.

    >>> from wayout.rules import Policy
    >>> Policy("0123456789", length=11, rules=[CheckDigit("luhn")]).next("79927398710")
    '79927398713'
    """

    # Every second value from the right is doubled, and the length is not yet known. So the state
    # has the sum if the string ends here, and the sum with the other values doubled.
    start: tuple[int, ...] = ()

    def __init__(self, algorithm: str = "luhn", chars: Iterable[str] | None = None) -> None:
        if not (isinstance(algorithm, str) and algorithm.lower() == "luhn"):
            raise InputError(
                f'the only algorithm for a check digit is "luhn", not {brief(algorithm)}'
            )
        self._has_own_chars = chars is not None
        self._value_of = Characters(string.digits if chars is None else chars).index_of
        if len(self._value_of) < 2:
            raise InputError("a check digit needs two or more characters")
        mod = f" mod {len(self._value_of)}" * (set(self._value_of) != set(string.digits))
        self.description = f"end in the right check digit (Luhn{mod})"

    def for_alphabet(self, alphabet: str) -> "CheckDigit":
        chars = [symbol for symbol in alphabet if symbol not in _SEPARATORS]
        is_settled = self._has_own_chars or set(chars) == set(string.digits)
        if is_settled:
            return self
        rule = copy.copy(self)
        CheckDigit.__init__(rule, "luhn", chars)
        if self.description != CheckDigit().description:
            rule.description = self.description
        return rule

    def step(self, state: tuple[int, ...], symbol: str) -> tuple[int, ...]:
        if (value := self._value_of.get(symbol)) is None:
            return state
        base, (ending, other) = len(self._value_of), state or (0, 0)
        return (other + value) % base, (ending + sum(divmod(2 * value, base))) % base

    def accepts(self, state: tuple[int, ...]) -> bool:
        return state[:1] == (0,)
