"""Exactly uniform random numbers of any size."""

import operator
import os
import random
from collections.abc import Iterator
from itertools import count

from wayout._core.errors import InputError, brief

Seed = int | str | bytes | None

_MAX_POOL_BYTES = 1 << 16


class UniformRng:
    """Uses the operating system's secure random source, or an insecure generator if seeded."""

    def __init__(self, seed: Seed) -> None:
        if hasattr(seed, "__index__"):
            seed = operator.index(seed)  # type: ignore[arg-type]
            seed = seed if seed >= 0 else str(seed)  # `Random` ignores a seed's sign.
        if not (seed is None or isinstance(seed, int | str | bytes)):
            raise InputError(f"seed must be a whole number or a string, not {brief(seed)}")
        self._random_bytes = os.urandom if seed is None else random.Random(seed).randbytes
        self._pool = b""
        self._used = 0

    def below(self, bound: int) -> int:
        """A uniform integer in [0, bound), by rejection sampling to avoid modulo bias."""
        bits = (bound - 1).bit_length()
        size = (bits + 7) >> 3
        while True:
            if self._used + size > len(self._pool):
                self._pool = self._random_bytes(
                    max(4 * size, min(2 * len(self._pool), _MAX_POOL_BYTES))
                )
                self._used = 0
            self._used += size
            value = int.from_bytes(self._pool[self._used - size : self._used]) >> (-bits & 7)
            if value < bound:
                return value

    def with_replacement(self, bound: int) -> Iterator[int]:
        """An endless stream of uniform integers in [0, bound)."""
        return (self.below(bound) for _ in count())

    def without_replacement(self, bound: int) -> Iterator[int]:
        """Each number below `bound` once: a Fisher-Yates shuffle that stores only its swaps."""
        moved: dict[int, int] = {}
        for last in range(bound - 1, -1, -1):
            pick = self.below(last + 1)
            yield moved.get(pick, pick)
            moved[pick] = moved.pop(last, last)
