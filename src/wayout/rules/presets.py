"""The built-in named policies."""

import string
from collections.abc import Callable

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import CLASSES, PRINTABLE
from wayout.rules.common import AtLeast, Forbid, MaxRepeat, MaxSequence, Pairs, Straight
from wayout.rules.logic import AtLeastOf
from wayout.rules.rule import TextRule
from wayout.rules.spec import Spec
from wayout.rules.template import Template

_FOUR_CLASSES = [
    AtLeast(1, CLASSES[name].strip()) for name in ("lower", "upper", "digit", "special")
]


class _HasOne(TextRule):
    def __init__(self, test: Callable[[str], bool], what: str) -> None:
        self._test, self.description = test, f"have {what}"

    def step(self, state: int, symbol: str) -> int:
        return state or self._test(symbol)

    def accepts(self, state: int) -> bool:
        return bool(state)


def _is_letter_without_case(symbol: str) -> bool:
    return symbol.isalpha() and not (symbol.isupper() or symbol.islower())


_WINDOWS_CATEGORIES = [
    _HasOne(str.isupper, "a capital letter"),
    _HasOne(str.islower, "a small letter"),
    _HasOne(string.digits.__contains__, "a digit"),
    _HasOne(string.punctuation.__contains__, "a punctuation mark"),
    _HasOne(_is_letter_without_case, "a letter without case"),
]

PRESETS = {
    "santa": Spec(CLASSES["lower"], 8, [Straight(3), Forbid("iol"), Pairs(2)]),
    "strong": Spec(PRINTABLE.strip(), (12, None), [*_FOUR_CLASSES, MaxRepeat(2)]),
    "pin": Spec(CLASSES["digit"], 6, [MaxRepeat(2), MaxSequence(2)]),
    # The alphabet omits characters that are easily confused, such as 0 and O.
    "voucher": Spec("-23456789ABCDEFGHJKMNPQRSTUVWXYZ", None, [Template("XXXX-XXXX-XXXX")]),
    # Seven is the least length in a domain's default policy.
    "active-directory": Spec(
        PRINTABLE.strip(), (7, 256), [AtLeastOf(3, _WINDOWS_CATEGORIES)], accepts_any_symbol=True
    ),
}


def preset_named(name: object) -> Spec:
    if not (isinstance(name, str) and name in PRESETS):
        raise InputError(f"there is no preset {brief(name)}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]
