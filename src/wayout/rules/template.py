"""`Template`, the rule that specifies the allowed characters at each position."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import Lengths, characters
from wayout.rules.rule import TextRule

_PLACEHOLDERS: dict[str, Callable[[str], bool]] = {
    "A": str.isupper,
    "a": str.islower,
    "9": str.isdecimal,
    "X": str.isalnum,
    "?": lambda symbol: True,
}


class Template(TextRule):
    r"""Match `pattern`, which has one mark for each position, such as "AAAA-9999".

    `A` is a capital letter, `a` a small one, `9` a digit, `X` a letter or digit, and `?` anything.
    Any other character stands for itself, as does one after a backslash. `classes` adds marks of
    your own: `Template("HH:HH", {"H": "0123456789abcdef"})`.

    >>> from wayout.rules import Policy
    >>> list(Policy("ab1", length=2, rules=[Template("a9")]))
    ['a1', 'b1']
    """

    def __init__(self, pattern: str, classes: Mapping[str, Iterable[str]] | None = None) -> None:
        if not (isinstance(pattern, str) and pattern):
            raise InputError(f'a template is a string such as "AAAA-9999", not {brief(pattern)}')
        if not (classes is None or isinstance(classes, Mapping)):
            raise InputError(f"classes must map marks to their characters, not {brief(classes)}")
        tests = dict(_PLACEHOLDERS)
        for mark, chars in (classes or {}).items():
            if not (isinstance(mark, str) and len(mark) == 1):
                raise InputError(f"a template's mark is one character, not {brief(mark)}")
            tests[mark] = frozenset(characters(chars, f"the class {mark!r}")).__contains__
        self._marks: list[str] = re.findall(r"\\?.", pattern, re.DOTALL)
        self._tests = tests
        self._pattern, self._classes = pattern, classes
        self.description = f"match the template {pattern}, of length {len(self._marks)}"

    def __len__(self) -> int:
        return len(self._marks)

    def __reduce__(self) -> tuple[object, ...]:
        return Template, (self._pattern, self._classes)

    def _implied_lengths(self) -> Lengths:
        return len(self), len(self)

    def _fits(self, position: int, symbol: str) -> bool:
        if position >= len(self._marks):
            return False
        mark = self._marks[position]
        return self._tests[mark](symbol) if mark in self._tests else symbol == mark[-1]

    def for_alphabet(self, alphabet: str) -> "Template":
        for position, mark in enumerate(self._marks):
            if not any(self._fits(position, symbol) for symbol in alphabet):
                raise InputError(
                    f"nothing in the alphabet fits {mark!r} in the template {self._pattern}; "
                    "add a character that does"
                )
        return self

    def step(self, state: int, symbol: str) -> int | None:
        return state + 1 if self._fits(state, symbol) else None

    def accepts(self, state: int) -> bool:
        return state == len(self)

    def broken_at(self, text: str) -> Sequence[int] | None:
        places = [place for place, symbol in enumerate(text) if not self._fits(place, symbol)]
        return places if places or len(text) < len(self) else None
