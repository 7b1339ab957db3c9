"""Runs one search as the shared options ask, with a live count if standard error is a terminal."""

import math
import sys
from argparse import Namespace
from typing import Any

from wayout._core.errors import InputError
from wayout.cli.output import say
from wayout.search.query import Query
from wayout.search.result import Result
from wayout.search.solver import solve
from wayout.search.strategies import STRATEGIES, AStarStrategy, BeamStrategy, PathFindingStrategy

# For the limits that the user did not set as a budget, and so may not think of.
_ADVICE = {
    "width": "the beam dropped some states, so there may be a path; try a larger --beam-width",
    "max_memory": "the search reached its memory limit, so there may be a path",
}


def search(
    space: object, arguments: Namespace, strategy: PathFindingStrategy | None = None, **more: Any
) -> Result:
    """`more` is for `solve`. A `strategy` takes the place of the one that the options name."""
    counted = _LiveCount(strategy or strategy_of(arguments))
    result = solve(
        space,
        algorithm=counted,
        max_expanded=arguments.max_expanded,
        timeout=arguments.timeout,
        progress=counted.show if sys.stderr is not None and sys.stderr.isatty() else None,
        **more,
    )
    if result.limit in _ADVICE:
        say(_ADVICE[result.limit])
    return result


def strategy_of(arguments: Namespace) -> PathFindingStrategy:
    """The algorithm that the search options ask for. A weight or a width is enough to name one."""
    name, weight, width = arguments.algorithm, arguments.astar_weight, arguments.beam_width
    if weight is not None and width is not None:
        raise InputError("--astar-weight and --beam-width are for two algorithms; pass one of them")
    for flag, value, own in (("--astar-weight", weight, "astar"), ("--beam-width", width, "beam")):
        if value is not None and name not in ("auto", own):
            raise InputError(f"{flag} is for --algorithm {own}, not {name}; leave one of them out")
        if value is not None and not 1 <= value < math.inf:
            raise InputError(f"{flag} must be a finite number, 1 or more, not {value:g}")
    if weight is not None:
        return AStarStrategy(weight)
    if width is not None:
        return BeamStrategy(width)
    if name == BeamStrategy.name:
        raise InputError("a beam needs a width; add --beam-width N, such as 100")
    return STRATEGIES[name]


class _LiveCount(PathFindingStrategy):
    """It erases its line within the search, before an observer draws the result."""

    def __init__(self, strategy: PathFindingStrategy) -> None:
        self._strategy = strategy
        self._width = 0

    def show(self, expanded: int) -> None:
        line = f"searching, states expanded: {expanded:,}"
        self._width = len(line)
        print(line, end="\r", file=sys.stderr, flush=True)

    def search(self, query: Query) -> Result:
        try:
            return self._strategy.search(query)
        finally:
            if self._width:
                print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
