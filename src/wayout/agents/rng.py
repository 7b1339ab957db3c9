"""Random numbers that kernels can draw, and that are the same whether compiled or interpreted."""

from operator import index
from typing import Any

from wayout._core.errors import InputError, brief
from wayout._jit import inline, record, unsigned


@record
class Xorshift:
    """Marsaglia's 32-bit generator. Its state is never 0."""

    state: int

    @classmethod
    def seeded(cls, seed: Any, stream: int = 0) -> "Xorshift":
        try:
            mixed = (index(seed) * 0x9E3779B1 + (stream + 1) * 0x85EBCA6B) ** 3
        except TypeError:
            raise InputError(f"seed must be a whole number, not {brief(seed)}") from None
        return cls(mixed % 0xFFFF_FFFB + 1)

    @inline
    def below(self, bound: int) -> int:
        """The bound must be less than 2**31."""
        state = self.state
        state ^= unsigned(state << 13)
        state ^= state >> 17
        state ^= unsigned(state << 5)
        self.state = state
        return state * bound >> 32
