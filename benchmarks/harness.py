"""Fair timing, and figures with their targets."""

import gc
import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).parent.parent


@dataclass
class Figure:
    work: str
    value: float
    unit: str = "x"
    at_least: float = -math.inf
    at_most: float = math.inf
    detail: str = ""

    @property
    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least > -math.inf else ""
        target = f"<= {self.at_most:g}" if self.at_most < math.inf else target
        verdict = "" if not target else "ok" if self.is_met else "MISSED"
        return (
            f"{self.work:<52}{self.value:>9.2f} {self.unit:<7}{target:<9}{verdict:<7}{self.detail}"
        )


def overall(work: str, figures: Sequence[Figure], **target: float) -> Figure:
    """The geometric mean of some ratios."""
    return Figure(work, geometric_mean(figure.value for figure in figures), **target)


def data_folder() -> Path:
    folder = Path(os.environ.get("WAYOUT_DATA", ROOT / "../shared/data"))
    if not folder.is_dir():
        sys.exit("this part needs the outside data: set WAYOUT_DATA to its folder")
    return folder


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """What `work` returns, and the seconds that it took."""
    began = time.perf_counter()
    value = work()
    return value, time.perf_counter() - began


def race(*contenders: Callable[[], Any], rounds: int = 5) -> Sequence[float]:
    """Each contender's best time, taking turns so that a noisy moment falls on all alike."""
    best = [math.inf] * len(contenders)
    for _ in range(rounds):
        for i, contender in enumerate(contenders):
            gc.collect()
            best[i] = min(best[i], timed(contender)[1])
    return best


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} us"


def versus(work: str, ours: float, theirs: float, **target: float) -> Figure:
    """How many times as fast we are."""
    return Figure(work, theirs / ours, detail=f"{duration(ours)} vs {duration(theirs)}", **target)


def ratio(
    work: str,
    ours: Callable[[], Any],
    theirs: Callable[[], Any],
    rounds: int = 9,
    **target: float,
) -> Figure:
    """Our time as a multiple of theirs."""
    seconds = race(ours, theirs, rounds=rounds)
    detail = " vs ".join(map(duration, seconds))
    return Figure(work, seconds[0] / seconds[1], detail=detail, **target)


def require(agrees: bool, what: str) -> None:
    """No time is reported for a wrong answer."""
    if not agrees:
        sys.exit(f"wrong answer: {what}")
