"""`Policy`: an alphabet, a length and some rules."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from wayout._core.errors import InputError, LimitError, brief
from wayout._core.source import PathOrFile
from wayout.rules import passwordrules, policy_file
from wayout.rules.alphabets import Characters, Words
from wayout.rules.arguments import (
    Lengths,
    checked_int,
    checked_lengths,
    describe_lengths,
    pluralised,
)
from wayout.rules.blocklists.rule import blocklist_of_names
from wayout.rules.combining import combined
from wayout.rules.language import Language
from wayout.rules.logic import checked_rules
from wayout.rules.presets import preset_named
from wayout.rules.rng import Seed, UniformRng
from wayout.rules.rule import Rule, bound, implied_lengths
from wayout.rules.sampling import QUICK_SIZE, Samplers
from wayout.rules.spec import Spec
from wayout.rules.text_files import POLICY_CODE_PAGES, read_text_file

MAX_SIZE = 32_000_000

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
        alphabet: The characters that a string may have, in counting order. With a separator, it is
            a list of words.
        length: A length, or `(least, most)`, where `most` may be None. The default is the length
            of a template or a bounded pattern if there is one, and otherwise 1 or more.
        rules: What a valid string must do.
        max_size: The most transitions that the compiled automaton may have. The time and memory
            for counting are limited in proportion.
        separator: What goes between the words of a passphrase. Its length is counted in words.

    >>> santa = Policy.preset("santa")
    >>> santa.next("abcdefgh"), santa.count(), santa.unrank(0)
    ('abcdffaa', 6451585, 'aaaaabcc')
    >>> Policy(["correct", "horse"], length=3, separator="-").unrank(2)
    'correct-horse-correct'
    """

    def __init__(
        self,
        alphabet: Iterable[str],
        length: int | Lengths | None = None,
        rules: Iterable[Rule] = (),
        *,
        max_size: int = MAX_SIZE,
        separator: str | None = None,
    ) -> None:
        self._alphabet = Characters(alphabet) if separator is None else Words(alphabet, separator)
        self._given_rules = checked_rules(rules, "rules")
        self._rules = tuple(bound(rule, self._alphabet) for rule in self._given_rules)
        self._lengths = checked_lengths(implied_lengths(self._rules) if length is None else length)
        self._max_size = checked_int(max_size, "max_size")
        self._language = self._language_of(self._rules, self._lengths)
        self._samplers = Samplers(self._alphabet, self._language)
        self._accepts_any_symbol = False

    @classmethod
    def preset(
        cls, name: str, length: int | Lengths | None = None, *, max_size: int = MAX_SIZE
    ) -> "Policy":
        """The preset "santa", "strong", "pin", "voucher" or "active-directory".

        `length` overrides its length.
        """
        spec = preset_named(name)
        return cls._of(spec if length is None else spec._replace(length=length), max_size)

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
        options = {} if spec.separator is None else {"separator": spec.separator}
        policy = cls(spec.alphabet, spec.length, spec.rules, max_size=max_size, **options)
        policy._accepts_any_symbol = spec.accepts_any_symbol
        return policy

    @property
    def alphabet(self) -> str:
        """The characters, in counting order. A passphrase has a tuple of words instead."""
        return cast(str, self._alphabet.symbols)

    @property
    def lengths(self) -> Lengths:
        """The minimum length, and the maximum length or None."""
        return self._lengths

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules, as they were given."""
        return self._given_rules

    def __repr__(self) -> str:
        requirements = "".join(f"; {rule}" for rule in self._rules)
        lengths = describe_lengths(self._lengths)
        return f"<Policy: length {lengths}, from {self._alphabet}{requirements}>"

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and not self.violations(text)

    def violations(self, text: str, *, user: str | Iterable[str] = ()) -> list[Violation]:
        """Each rule that `text` breaks, and where. It is valid if there are none.

        `user` is the name of the password's owner, or several of them. The password may not contain
        one, nor any part of one that has three or more characters.
        """
        alphabet, found = self._alphabet, []
        symbols = alphabet.split(_as_text(text))
        if not self._allows(len(symbols)):
            found.append(Violation(f"be {describe_lengths(self._lengths)} {alphabet.noun}s long"))
        offsets = alphabet.offsets(symbols)
        foreign = tuple(
            offsets[at] for at, symbol in enumerate(symbols) if symbol not in alphabet.index_of
        )
        if foreign and not self._accepts_any_symbol:
            found.append(Violation(f"use only {alphabet}", foreign))
        for given, rule in zip(self.rules, self._rules, strict=True):
            try:
                positions = rule.broken_at(cast(str, symbols))
            except (ValueError, LookupError):
                if not foreign:
                    raise
                continue  # A custom rule may fail on characters outside the alphabet.
            if positions is not None:
                is_words = isinstance(alphabet, Words)
                places = (offsets[at] for at in positions) if is_words else positions
                found.append(Violation(str(rule), tuple(places), given))
        if user != () and (positions := (names := blocklist_of_names(user)).broken_at(text)):
            found.append(Violation(str(names), tuple(positions), names))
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
                yield self._alphabet.text_of(symbols)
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
        return self._language.counts(len(symbols)).rank(symbols) + self._count_below(len(symbols))

    def unrank(self, rank: int) -> str:
        """The valid string at index `rank`. This is the inverse of `rank`."""
        left = rank = checked_int(rank, "rank")
        length = self._language.length_from(0)
        while length is not None:
            counts = self._language.counts(length)
            if left < counts.total(length):
                return self._alphabet.text_of(counts.unrank(left, length))
            left -= counts.total(length)
            length = self._language.length_from(length + 1)
        self._require_possible()
        raise InputError(
            f"the rank is too high: there are {pluralised(rank - left, 'valid string')}, "
            "ranked from 0"
        )

    def sample(
        self,
        n: int,
        *,
        length: int | None = None,
        unique: bool = False,
        seed: Seed = None,
        exclude: Iterable[str] = (),
    ) -> list[str]:
        """`n` valid strings, drawn uniformly at random.

        Args:
            length: Needed if the policy allows more than one.
            unique: Never return the same string twice.
            seed: Makes the result repeatable, and therefore unsuitable for secrets. Without it,
                the operating system's secure random source is used.
            exclude: Strings that are never returned, such as the codes of earlier batches.
        """
        batches = self._sample_batches(n, length, unique, seed, exclude)
        return [text for batch in batches for text in batch]

    def _sample_batches(
        self, n: int, length: int | None, unique: bool, seed: Seed, exclude: Iterable[str]
    ) -> Iterator[list[str]]:
        n, rng = checked_int(n, "the number of strings"), UniformRng(seed)
        if length is None and self._lengths[0] != self._lengths[1]:
            self._require_compiled_rules_possible()
            raise InputError(
                f"the policy allows a length of {describe_lengths(self._lengths)}; pass length"
            )
        length = self._lengths[0] if length is None else checked_int(length, "length")
        self._require_allowed(length)
        excluded = _as_texts(exclude)
        sampler = self._samplers.choose(length, n, seed is not None, excluded)
        if not sampler.total:
            self._require_possible(sampler.compiled_rules, (length, length))
        if not (sampler.yield_rate or excluded):
            raise self._impossible(self._rules, (length, length))
        return sampler.batches(n, unique, rng)

    def _spec(self) -> Spec:
        symbols, separator = list(self._alphabet.symbols), self._alphabet.separator
        return Spec(symbols, self._lengths, self.rules, self._accepts_any_symbol, separator)

    def _language_of(self, rules: Sequence[Rule], lengths: Lengths) -> Language:
        return Language(self._alphabet.symbols, rules, lengths, self._max_size)

    def _require_allowed(self, length: int) -> None:
        if not self._allows(length):
            raise InputError(
                f"the policy allows a length of {describe_lengths(self._lengths)}, not {length}"
            )

    def _require_compiled_rules_possible(self) -> None:
        """Like `_require_possible`, but it passes over rules that would be slow to compile."""
        relaxation = self._language.relaxed(self._lengths[0], QUICK_SIZE)
        if not relaxation.counts.total(self._lengths[0]):
            with suppress(LimitError):
                self._require_possible(relaxation.compiled)

    def _require_possible(
        self, rules: Sequence[Rule] | None = None, lengths: Lengths | None = None
    ) -> None:
        lengths = lengths or self._lengths
        language = self._language if rules is None else self._language_of(rules, lengths)
        if language.length_from(0) is None:
            raise self._impossible(language.conflicting_rules(), lengths)

    def _impossible(self, rules: Sequence[Rule], lengths: Lengths) -> InputError:
        return InputError(
            f"the policy is impossible: no string of length {describe_lengths(lengths)} from "
            f"{self._alphabet} can {' and also '.join(map(str, rules))}; loosen one of these"
        )

    def _adjacent(self, text: str, direction: int, wrap: bool) -> str | None:
        language, symbols = self._language, self._symbols_of(text)
        if self._allows(len(symbols)):
            found = language.ordering(len(symbols)).adjacent(symbols, direction)
            if found is not None:
                return self._alphabet.text_of(found)
        nearest_length = language.length_from if direction == 1 else language.length_up_to
        length, most = nearest_length(len(symbols) + direction), self._lengths[1]
        if length is None:
            self._require_possible()
            if wrap and most is not None:
                length = nearest_length(0 if direction == 1 else most)
        return (
            None
            if length is None
            else self._alphabet.text_of(language.ordering(length).first_or_last(length, direction))
        )

    def _allows(self, length: int) -> bool:
        least, most = self._lengths
        return least <= length and (most is None or length <= most)

    def _count_below(self, length: int) -> int:
        # Count the longest first, so that a length over the size limit fails before any work is
        # done.
        lengths = range(self._language.capped(length - 1), self._lengths[0] - 1, -1)
        return sum(self._language.counts(length).total(length) for length in lengths)

    def _symbols_of(self, text: str) -> list[int]:
        return self._alphabet.indices_of(_as_text(text))


# These are for the command line. They are functions so that they stay out of the public API.


def at_length(policy: Policy, length: int) -> Policy:
    """The policy restricted to one length. It is an `InputError` if that is not allowed."""
    policy._require_allowed(length)
    return Policy._of(policy._spec()._replace(length=length), policy._max_size)


def with_site_rules(policy: Policy, text: str) -> Policy:
    """The strings of the policy that also keep some `passwordrules`."""
    site = Policy.from_passwordrules(text)
    return Policy._of(combined(policy._spec(), site._spec()), policy._max_size)


def length_of(policy: Policy, text: str) -> int:
    return len(policy._alphabet.split(text))


def require_possible(policy: Policy, quickly: bool = False) -> None:
    """If no string is valid, raise an `InputError` that names the conflicting rules."""
    policy._require_compiled_rules_possible() if quickly else policy._require_possible()


def bits_at(policy: Policy, length: int, is_seeded: bool) -> float:
    """The entropy of a sample of this length. It is an estimate if some rules are too large."""
    if not policy._allows(length):
        return -math.inf
    return policy._samplers.choose(length, 1, is_seeded).bits


def sample_batches(
    policy: Policy, n: int, length: int | None, unique: bool, seed: Seed, exclude: Iterable[str]
) -> Iterator[list[str]]:
    """The strings of `Policy.sample`, generated lazily in batches to bound memory."""
    return policy._sample_batches(n, length, unique, seed, exclude)


def _as_texts(given: Iterable[str]) -> Collection[str]:
    if isinstance(given, str) or hasattr(given, "read") or not isinstance(given, Iterable):
        raise InputError(
            f"exclude is a list or a set of strings, not {brief(given)}; "
            "for a file, pass its text's .splitlines()"
        )
    if getattr(given, "ndim", 1) != 1:
        raise InputError("exclude is a list or a set of strings; for a table, pass one column")
    texts = given if isinstance(given, Collection) else list(given)
    try:
        joined = "".join(texts)
    except TypeError:
        kind = next(type(each) for each in texts if not isinstance(each, str))
        raise InputError(f"exclude must hold strings, not values of type {kind.__name__}") from None
    if "\n" in joined or "\r" in joined:  # They are a file's lines, as `readlines` gives them.
        return {*texts, *(text.rstrip("\r\n") for text in texts)}
    return texts if isinstance(texts, set | frozenset) else set(texts)


def _as_text(text: Any) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected a string, not a value of type {type(text).__name__}")
    return text
