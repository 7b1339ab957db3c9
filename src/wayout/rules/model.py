"""`Policy`: an alphabet, a length and some rules."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.source import PathOrFile
from wayout.rules import passwordrules, policy_file
from wayout.rules.arguments import (
    Lengths,
    checked_alphabet,
    checked_int,
    checked_lengths,
    describe_characters,
    describe_lengths,
    pluralised,
)
from wayout.rules.language import Language
from wayout.rules.presets import PRESETS
from wayout.rules.rng import Seed, UniformRng
from wayout.rules.rule import Rule
from wayout.rules.spec import Spec
from wayout.rules.template import Template
from wayout.rules.text_files import POLICY_CODE_PAGES, read_text_file

MAX_SIZE = 32_000_000

_BATCH_SYMBOLS = 1 << 20
_MIN_VECTORISED = 24  # For fewer strings than this, a Python loop is faster than NumPy.
_MAX_POSITIONS_SHOWN = 12


class Violation(NamedTuple):
    """One broken rule. It contains no characters of the checked string.

    Attributes:
        description: What the string must do, in words that follow "it must".
        positions: Where it is broken, counted from 0; empty if the string lacks something.
        rule: The rule, or None if the fault is in the length or the alphabet.

    >>> (broken,) = Policy("abc", length=3).violations("a?c")
    >>> broken.positions, broken.rule
    ((1,), None)
    """

    description: str
    positions: tuple[int, ...] = ()
    rule: Rule | None = None

    def __str__(self) -> str:
        shown = [str(position + 1) for position in self.positions[:_MAX_POSITIONS_SHOWN]]
        shown += ["..."] * (len(self.positions) > len(shown))
        where = f" (character{'s' * (len(shown) > 1)} {', '.join(shown)})" if shown else ""
        return f"must {self.description}{where}"


class Policy:
    """The set of strings that satisfy some rules, ordered by length and then by the alphabet.

    Args:
        alphabet: The characters that a string may have, in counting order.
        length: A length, or `(least, most)`, where `most` may be None. The default is a template's
            length if there is one, and otherwise 1 or more.
        rules: What a valid string must do.
        max_size: The most transitions that the compiled automaton may have. The time and memory
            for counting are limited in proportion.

    >>> santa = Policy.preset("santa")
    >>> santa.next("abcdefgh"), santa.count(), santa.unrank(0)
    ('abcdffaa', 6451585, 'aaaaabcc')
    """

    def __init__(
        self,
        alphabet: Iterable[str],
        length: int | Lengths | None = None,
        rules: Iterable[Rule] = (),
        *,
        max_size: int = MAX_SIZE,
    ) -> None:
        self._alphabet = checked_alphabet(alphabet)
        self._position_of = {symbol: position for position, symbol in enumerate(self._alphabet)}
        self._given_rules = tuple(rules) if isinstance(rules, Iterable) else None
        if self._given_rules is None or not all(
            isinstance(rule, Rule) for rule in self._given_rules
        ):
            raise InputError(
                f"rules must be a list of rules, such as [MaxRepeat(2)], not {brief(rules)}"
            )
        self._rules = tuple(rule.for_alphabet(self._alphabet) for rule in self._given_rules)
        if length is None:
            length = next(
                (len(rule) for rule in self._rules if isinstance(rule, Template)), (1, None)
            )
        self._lengths = checked_lengths(length)
        self._max_size = checked_int(max_size, "max_size")
        self._language = Language(self._alphabet, self._rules, self._lengths, self._max_size)
        self._accepts_any_symbol = False

    @classmethod
    def preset(
        cls, name: str, length: int | Lengths | None = None, *, max_size: int = MAX_SIZE
    ) -> "Policy":
        """The preset "santa", "strong", "pin" or "voucher". `length` overrides its length."""
        if not (isinstance(name, str) and name in PRESETS):
            raise InputError(f"there is no preset {brief(name)}; choose from {', '.join(PRESETS)}")
        return cls._of(
            PRESETS[name] if length is None else PRESETS[name]._replace(length=length), max_size
        )

    @classmethod
    def load(
        cls, path: PathOrFile, *, max_size: int = MAX_SIZE, encoding: str | None = None
    ) -> "Policy":
        """Read a policy file: TOML, or `passwordrules` text.

        `encoding` is that of the policy and its word lists, for those that are not Unicode.
        """
        source = read_text_file(path, encoding, POLICY_CODE_PAGES)
        if not source.text.strip():
            raise source.error("the file is empty; a policy needs at least an alphabet")
        try:
            return cls._of(policy_file.read(source, encoding), max_size)
        except InputError as error:
            raise source.error(str(error)) from None

    @classmethod
    def from_passwordrules(cls, text: str, *, max_size: int = MAX_SIZE) -> "Policy":
        """Read the rules that a site publishes, in Apple's `passwordrules` syntax.

        >>> Policy.from_passwordrules("minlength: 4; maxlength: 4; required: digit;").count()
        10000
        """
        return cls._of(passwordrules.parse(text), max_size)

    @classmethod
    def _of(cls, spec: Spec, max_size: int) -> "Policy":
        policy = cls(spec.alphabet, spec.length, spec.rules, max_size=max_size)
        policy._accepts_any_symbol = spec.accepts_any_symbol
        return policy

    @property
    def alphabet(self) -> str:
        """The characters, in counting order."""
        return self._alphabet

    @property
    def lengths(self) -> Lengths:
        """The minimum length, and the maximum length or None."""
        return self._lengths

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules, as they were given."""
        return self._given_rules or ()

    def __repr__(self) -> str:
        requirements = "".join(f"; {rule}" for rule in self._rules)
        lengths = describe_lengths(self._lengths)
        return (
            f"<Policy: length {lengths}, from {describe_characters(self._alphabet)}{requirements}>"
        )

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and not self.violations(text)

    def violations(self, text: str) -> list[Violation]:
        """Each rule that `text` breaks, and where. It is valid if there are none."""
        found = []
        if not self._allows(len(_as_text(text))):
            found.append(Violation(f"be {describe_lengths(self._lengths)} characters long"))
        foreign = tuple(
            place for place, symbol in enumerate(text) if symbol not in self._position_of
        )
        if foreign and not self._accepts_any_symbol:
            found.append(Violation(f"use only {describe_characters(self._alphabet)}", foreign))
        for given, rule in zip(self.rules, self._rules, strict=True):
            try:
                positions = rule.broken_at(text)
            except (ValueError, LookupError):
                if not foreign:
                    raise
                continue  # A custom rule may fail on characters outside the alphabet.
            if positions is not None:
                found.append(Violation(str(rule), tuple(positions), given))
        return found

    def next(self, text: str, *, wrap: bool = True) -> str | None:
        """The first valid string after `text`, which need not be valid itself.

        After the last string it wraps to the first, or returns None if `wrap` is false or there is
        no maximum length. The result is predictable: use it for puzzles and serial numbers, never
        for secrets.
        """
        return self._adjacent(text, 1, wrap)

    def previous(self, text: str, *, wrap: bool = True) -> str | None:
        """The last valid string before `text`. It wraps as `next` does."""
        return self._adjacent(text, -1, wrap)

    def __iter__(self) -> Iterator[str]:
        length = self._language.length_from(0)
        while length is not None:
            ordering = self._language.ordering(length)
            symbols: list[int] | None = ordering.first_or_last(length, 1)
            while symbols is not None:
                yield self._text_of(symbols)
                symbols = ordering.adjacent(symbols, 1)
            length = self._language.length_from(length + 1)

    def count(self, length: int | None = None) -> int:
        """How many valid strings there are, of this length or of any that is allowed."""
        if length is not None:
            length = checked_int(length, "length")
            return self._language.counts(length).total(length) if self._allows(length) else 0
        if self._lengths[1] is None:
            raise InputError(
                "the policy has no greatest length; say which length to count (--length)"
            )
        return self._count_below(self._lengths[1] + 1)

    def rank(self, text: str) -> int:
        """How many valid strings come before `text`, which must be valid."""
        symbols = self._symbols_of(text)
        if broken := self.violations(text):
            raise InputError(f"only a valid string has a rank, and this one {broken[0]}")
        return self._language.counts(len(text)).rank(symbols) + self._count_below(len(text))

    def unrank(self, rank: int) -> str:
        """The valid string at index `rank`. This is the inverse of `rank`."""
        left = rank = checked_int(rank, "rank")
        length = self._language.length_from(0)
        while length is not None:
            counts = self._language.counts(length)
            if left < counts.total(length):
                return self._text_of(counts.unrank(left, length))
            left -= counts.total(length)
            length = self._language.length_from(length + 1)
        self._require_possible()
        raise InputError(
            f"the rank is too high: there are {pluralised(rank - left, 'valid string')}, "
            "ranked from 0"
        )

    def sample(
        self, n: int, *, length: int | None = None, unique: bool = False, seed: Seed = None
    ) -> list[str]:
        """`n` valid strings, drawn uniformly at random.

        Args:
            length: Needed if the policy allows more than one.
            unique: Never return the same string twice.
            seed: Makes the result repeatable, and therefore unsuitable for secrets. Without it,
                the operating system's secure random source is used.
        """
        return [text for batch in self._sample_batches(n, length, unique, seed) for text in batch]

    def _sample_batches(
        self, n: int, length: int | None, unique: bool, seed: Seed
    ) -> Iterator[list[str]]:
        n, rng = checked_int(n, "the number of strings"), UniformRng(seed)
        if length is None and self._lengths[0] != self._lengths[1]:
            self._require_possible()
            raise InputError(
                f"the policy allows a length of {describe_lengths(self._lengths)}; pass length"
            )
        length = self._lengths[0] if length is None else checked_int(length, "length")
        if not self.count(length):
            require_possible(self._at_length(length))
        counts = self._language.counts(length)
        total = counts.total(length)
        if unique and n > total:
            raise InputError(
                f"{n:,} unique strings were asked for, but the policy has only "
                f"{pluralised(total, 'valid string')} of length {length}; ask for fewer"
            )
        ranks = rng.without_replacement(total) if unique else rng.with_replacement(total)
        size = max(_BATCH_SYMBOLS // max(length, 16), 1)

        def batch(size: int) -> list[str]:
            if size < _MIN_VECTORISED or length == 0:
                return [self._text_of(counts.unrank(rank, length)) for rank in islice(ranks, size)]
            symbols = counts.unrank_many(list(islice(ranks, size)), length)
            code_points = np.array(list(map(ord, self._alphabet)), "<u4")[symbols]
            text = code_points.tobytes().decode("utf-32-le", "surrogatepass")
            return [text[first : first + length] for first in range(0, len(text), length)]

        return (batch(min(size, n - done)) for done in range(0, n, size))

    def _at_length(self, length: int) -> "Policy":
        """This policy, narrowed to one of its lengths."""
        if not self._allows(length):
            raise InputError(
                f"the policy allows a length of {describe_lengths(self._lengths)}, not {length}"
            )
        return self._of(
            Spec(self._alphabet, length, self.rules, self._accepts_any_symbol), self._max_size
        )

    def _require_possible(self) -> None:
        if self._language.length_from(0) is None:
            requirements = " and also ".join(map(str, self._language.conflicting_rules()))
            raise InputError(
                f"the policy is impossible: no string of length {describe_lengths(self._lengths)} "
                f"from {describe_characters(self._alphabet)} can {requirements}; "
                "loosen one of these"
            )

    def _adjacent(self, text: str, direction: int, wrap: bool) -> str | None:
        language, symbols = self._language, self._symbols_of(text)
        if self._allows(len(text)):
            found = language.ordering(len(text)).adjacent(symbols, direction)
            if found is not None:
                return self._text_of(found)
        nearest_length = language.length_from if direction == 1 else language.length_up_to
        length, most = nearest_length(len(text) + direction), self._lengths[1]
        if length is None:
            self._require_possible()
            if wrap and most is not None:
                length = nearest_length(0 if direction == 1 else most)
        return (
            None
            if length is None
            else self._text_of(language.ordering(length).first_or_last(length, direction))
        )

    def _allows(self, length: int) -> bool:
        least, most = self._lengths
        return least <= length and (most is None or length <= most)

    def _count_below(self, length: int) -> int:
        # Count the longest first, so that a length over the size limit fails before any work is
        # done.
        lengths = range(length - 1, self._lengths[0] - 1, -1)
        return sum(self._language.counts(length).total(length) for length in lengths)

    def _symbols_of(self, text: str) -> list[int]:
        try:
            return [self._position_of[symbol] for symbol in _as_text(text)]
        except KeyError as error:
            (symbol,) = error.args
            raise InputError(
                f"character {text.index(symbol) + 1}, {symbol!r}, is not in the alphabet, "
                f"which is {describe_characters(self._alphabet)}"
            ) from None

    def _text_of(self, symbols: list[int]) -> str:
        return "".join([self._alphabet[symbol] for symbol in symbols])


# These three are for the command line. They are functions so that they stay out of the public API.


def at_length(policy: Policy, length: int) -> Policy:
    """The policy restricted to one length. It is an `InputError` if that is not allowed."""
    return policy._at_length(length)


def require_possible(policy: Policy) -> None:
    """If no string is valid, raise an `InputError` that names the conflicting rules."""
    policy._require_possible()


def sample_batches(
    policy: Policy, n: int, length: int | None, unique: bool, seed: Seed
) -> Iterator[list[str]]:
    """The strings of `Policy.sample`, generated lazily in batches to bound memory."""
    return policy._sample_batches(n, length, unique, seed)


def _as_text(text: Any) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected a string, not a value of type {type(text).__name__}")
    return text
