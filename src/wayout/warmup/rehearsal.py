"""One step of warming up."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rehearsal:
    """A tiny job that calls some kernels. Two that have the same title need the same code."""

    title: str
    run: Callable[[], object] = field(compare=False)
