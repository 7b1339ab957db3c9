"""The built-in named policies."""

from wayout.rules.arguments import CLASSES, PRINTABLE
from wayout.rules.common import AtLeast, Forbid, MaxRepeat, MaxSequence, Pairs, Straight
from wayout.rules.spec import Spec
from wayout.rules.template import Template

_FOUR_CLASSES = [
    AtLeast(1, CLASSES[name].strip()) for name in ("lower", "upper", "digit", "special")
]

PRESETS = {
    "santa": Spec(CLASSES["lower"], 8, [Straight(3), Forbid("iol"), Pairs(2)]),
    "strong": Spec(PRINTABLE.strip(), (12, None), [*_FOUR_CLASSES, MaxRepeat(2)]),
    "pin": Spec(CLASSES["digit"], 6, [MaxRepeat(2), MaxSequence(2)]),
    # The alphabet omits characters that are easily confused, such as 0 and O.
    "voucher": Spec("-23456789ABCDEFGHJKMNPQRSTUVWXYZ", None, [Template("XXXX-XXXX-XXXX")]),
}
