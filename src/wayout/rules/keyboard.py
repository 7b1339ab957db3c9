"""`MaxKeyboardWalk`, the rule against "qwerty" and "1qaz"."""

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import checked_int
from wayout.rules.common import RunRule

# The four rows of each layout, and then the same with Shift. The top row begins one key further
# to the left than the others.
LAYOUTS = {
    "qwerty": (
        "`1234567890-= qwertyuiop[]\\ asdfghjkl;' zxcvbnm,./",
        '~!@#$%^&*()_+ QWERTYUIOP{}| ASDFGHJKL:" ZXCVBNM<>?',
    ),
    "qwertz": (
        "^1234567890ß´ qwertzuiopü+ asdfghjklöä# yxcvbnm,.-",
        "°!\"§$%&/()=?` QWERTZUIOPÜ* ASDFGHJKLÖÄ' YXCVBNM;:_",
    ),
    "azerty": (
        "²&é\"'(-è_çà)= azertyuiop^$ qsdfghjklmù* wxcvbn,;:!",
        "²1234567890°+ AZERTYUIOP¨£ QSDFGHJKLM%µ WXCVBN?./§",
    ),
    "jcuken": (
        "ё1234567890-= йцукенгшщзхъ\\ фывапролджэ ячсмитьбю.",
        'Ё!"№;%:?*()_+ ЙЦУКЕНГШЩЗХЪ/ ФЫВАПРОЛДЖЭ ЯЧСМИТЬБЮ,',
    ),
}

# Each row is set a little to the right of the one above, so a key has six neighbours.
_DIRECTIONS = {(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)}


class MaxKeyboardWalk(RunRule):
    """Have no more than `n` neighbouring keys in a straight line, such as "asdf" or "zaq1".

    Shift makes no difference. `layout` is "qwerty", "qwertz", "azerty" or "jcuken" (Russian).

    >>> from wayout.rules import Policy
    >>> policy = Policy("!1qazQ", rules=[MaxKeyboardWalk(3)])
    >>> "1qa" in policy, "!Qaz" in policy
    (True, False)
    """

    def __init__(self, n: int, layout: str = "qwerty") -> None:
        self._n = checked_int(n, "MaxKeyboardWalk's n", least=1)
        if not (isinstance(layout, str) and layout.lower() in LAYOUTS):
            raise InputError(f"layout must be one of {', '.join(LAYOUTS)}, not {brief(layout)}")
        self._key_of = {
            symbol: (row, column)
            for rows in LAYOUTS[layout.lower()]
            for row, symbols in enumerate(rows.split())
            for column, symbol in enumerate(symbols, -1 if row == 0 else 0)
        }
        self.description = f"have no line of more than {self._n} neighbouring keys"

    def _can_be_in_run(self, symbol: str) -> bool:
        return symbol in self._key_of

    def _direction(self, last: str, symbol: str) -> object:
        (row, column), (to_row, to_column) = self._key_of[last], self._key_of[symbol]
        step = to_row - row, to_column - column
        return step if step in _DIRECTIONS else 0
