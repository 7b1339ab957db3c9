"""Draws valid strings uniformly at random.

A string is drawn by unranking a random number. Rules that are too large for the automaton, and
excluded strings, are applied by *rejection*: a draw that fails them is thrown away. What is left is
still exactly uniform.
"""

import math
import sys
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from wayout._core.errors import InputError, LimitError
from wayout.rules.alphabets import Alphabet
from wayout.rules.arguments import pluralised
from wayout.rules.language import Language, Relaxation
from wayout.rules.rng import UniformRng

_BATCH_SYMBOLS = 1 << 20
_MIN_VECTORISED = 24  # For fewer strings than this, a Python loop is faster than NumPy.

QUICK_SIZE = 1_000_000  # A few strings are drawn sooner by rejection than from a larger automaton.
_FEW = 20_000
_TRIAL_SYMBOLS = 200_000  # A trial takes a few tenths of a second at most.
_TRIAL_SUCCESSES = 4
_MOST_DRAWS = 1_000_000  # Rejection may take this many, and so many more for each string.
_MOST_DRAWS_EACH = 50


class Sampler:
    """Draws strings of one length.

    Attributes:
        total: How many strings keep the compiled rules. The draws are among these.
        yield_rate: About what share of the draws is kept.
    """

    def __init__(
        self, alphabet: Alphabet, relaxation: Relaxation, length: int, excluded: Collection[str]
    ) -> None:
        self._alphabet, self.length, self._excluded = alphabet, length, excluded
        self.counts, self.compiled_rules, self._left_out = relaxation
        self.total, self.yield_rate = self.counts.total(length), 1.0
        self._listed: list[str] | None = None
        self._most_trials = max(_TRIAL_SYMBOLS // max(length, 1), _TRIAL_SUCCESSES)
        if self.total <= max(2 * len(excluded), self._most_trials if self._left_out else 0):
            self._list_all()
        elif self._left_out:
            self.yield_rate = self._trial()

    @property
    def bits(self) -> float:
        """The entropy of one string. With rejection it is an estimate."""
        return math.log2(self.total) + math.log2(self.yield_rate) if self.yield_rate else -math.inf

    def draws_for(self, n: int) -> float:
        if self._listed is not None:
            return 0
        return n / self.yield_rate if self.yield_rate else math.inf

    def too_rare(self) -> LimitError:
        share = f"only about 1 in {1 / self.yield_rate:,.0f}" if self.yield_rate else "none"
        rules = " and ".join(f'"{rule}"' for rule in self._left_out)
        return LimitError(
            f"the policy is too large to compile with {rules} (max_size, --max-size), and in a "
            f"trial {share} of the strings that keep the other rules kept that too; "
            "loosen it, ask for fewer strings, or raise the limit"
        )

    def _trial(self) -> float:
        """The seed is fixed, so that a policy is always accepted or always refused."""
        ranks, draws, kept = UniformRng(0).with_replacement(self.total), 0, 0
        while kept < _TRIAL_SUCCESSES and draws < self._most_trials:
            size = min(max(draws, _TRIAL_SUCCESSES), self._most_trials - draws)
            draws, kept = draws + size, kept + len(self._kept(list(islice(ranks, size))))
        return kept / draws

    def _list_all(self) -> None:
        ranks = iter(range(self.total))
        self._listed = list(chain.from_iterable(self._batches_from(ranks, self.total)))
        self.yield_rate = len(self._listed) / max(self.total, 1)

    def _kept(self, ranks: list[int]) -> list[str]:
        counts, alphabet, length = self.counts, self._alphabet, self.length
        if len(ranks) < _MIN_VECTORISED or length == 0:
            texts = [alphabet.text_of(counts.unrank(rank, length)) for rank in ranks]
        else:
            texts = alphabet.texts_of(counts.unrank_many(ranks, length))
        if excluded := self._excluded:
            texts = [text for text in texts if text not in excluded]
        for rule in self._left_out:
            texts = [text for text in texts if rule.broken_at(alphabet.split(text)) is None]  # type: ignore[arg-type]
        return texts

    def _can_draw(self, text: str) -> bool:
        symbols: Any = self._alphabet.split(text)
        return (
            len(symbols) == self.length
            and all(symbol in self._alphabet.index_of for symbol in symbols)
            and all(rule.broken_at(symbols) is None for rule in self.compiled_rules)
        )

    def _batches_from(self, ranks: Iterator[int], n: int) -> Iterator[list[str]]:
        """`n` strings, or fewer if the ranks run out."""
        largest = max(_BATCH_SYMBOLS // max(self.length, 16), 1)
        while n:
            size = min(math.ceil(min(n, largest) / self.yield_rate), largest)
            if not (drawn := list(islice(ranks, size))):
                return
            if batch := self._kept(drawn)[:n]:
                n -= len(batch)
                yield batch

    def batches(self, n: int, unique: bool, rng: UniformRng) -> Iterator[list[str]]:
        """If too few strings are left, it raises before it gives any."""
        if unique and self._listed is None:
            if self._left_out and n > self.total:
                raise self._too_few(n, self.total, "at most ")
            if not self._left_out and n + len(self._excluded) > self.total:
                left = self.total - sum(map(self._can_draw, self._excluded))
                if n > left:
                    raise self._too_few(n, left)
        total = self.total if self._listed is None else len(self._listed)
        if total < (n if unique else min(n, 1)):
            raise self._too_few(n, total)
        ranks = rng.without_replacement(total) if unique else rng.with_replacement(total)
        if (listed := self._listed) is not None:
            sizes = (min(_FEW, n - done) for done in range(0, n, _FEW))
            return ([listed[rank] for rank in islice(ranks, size)] for size in sizes)
        batches = self._batches_from(ranks, n)
        if unique and self._left_out and math.log2(_MOST_DRAWS_EACH * n + 1) > self.bits:
            drawn = list(batches)  # The ranks may run out.
            if (found := sum(map(len, drawn))) < n:
                raise self._too_few(n, found)
            return iter(drawn)
        return batches

    def _too_few(self, n: int, left: int, bound: str = "") -> InputError:
        strings = f"{bound or 'only '}{pluralised(left, 'valid string')} of length {self.length}"
        if self._excluded:
            problem = f"{pluralised(n, 'new string')} cannot be drawn: the policy has {strings}"
            return InputError(f"{problem} left after those excluded; ask for fewer, or longer ones")
        return InputError(
            f"{n:,} unique strings were asked for, but the policy has {strings}; ask for fewer"
        )


class Samplers:
    """Chooses a policy's samplers. It keeps the latest, since each may have cost a trial."""

    def __init__(self, alphabet: Alphabet, language: Language) -> None:
        self._alphabet, self._language = alphabet, language
        self._latest: list[Sampler] = []

    def __reduce__(self) -> tuple[object, ...]:
        return Samplers, (self._alphabet, self._language)

    def choose(
        self, length: int, n: int, is_seeded: bool, excluded: Collection[str] = ()
    ) -> Sampler:
        """One that can draw `n` strings in a reasonable time.

        A seed must always give the same strings, so with one every rule that fits is compiled.
        """
        n = min(n, sys.maxsize)  # It must fit in a float.
        if n < _FEW and not is_seeded:
            quick = self._sampler(length, QUICK_SIZE, excluded)
            if quick.draws_for(n) <= _FEW + 2 * n:
                return quick
        sampler = self._sampler(length, None, excluded)
        if sampler.draws_for(n) > _MOST_DRAWS + _MOST_DRAWS_EACH * n:
            raise sampler.too_rare()
        return sampler

    def _sampler(self, length: int, size: int | None, excluded: Collection[str]) -> Sampler:
        relaxation = self._language.relaxed(length, size)
        if excluded:
            return Sampler(self._alphabet, relaxation, length, excluded)
        for sampler in self._latest:
            if sampler.counts is relaxation.counts and sampler.length == length:
                return sampler
        sampler = Sampler(self._alphabet, relaxation, length, ())
        self._latest = [*self._latest[-1:], sampler]  # A quick one and a full one.
        return sampler
