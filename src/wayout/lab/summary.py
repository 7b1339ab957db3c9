"""Formats a search result as text."""

import math
from collections.abc import Iterable

from wayout.search.result import Result, Status
from wayout.search.tolerances import TIE_TOLERANCE

_TITLES = {
    "bfs": "BFS",
    "dfs": "DFS",
    "dijkstra": "Dijkstra",
    "astar": "A*",
    "idastar": "IDA*",
    "jps": "JPS",
    "theta": "Theta*",
    "bidirectional": "Bidirectional",
    "greedy": "Greedy",
    "beam": "Beam",
    "weighted-astar": "Weighted A*",
}
_HEADLINES = {
    Status.FOUND: "Path found",
    Status.NO_PATH: "No path",
    Status.GAVE_UP: "Gave up",
}


def describe(result: Result) -> str:
    """A headline, then cost, steps, states expanded and time, one to a line."""
    lines = [f"{_HEADLINES[result.status]} ({result.algorithm})"]
    if result.cost is not None:
        if not result.found:
            lines[0] += f"; the nearest it came is {result.path[-1]}"
        lines += [f"  cost      {format_cost(result.cost)}", f"  steps     {result.steps}"]
    lines += [f"  expanded  {result.expanded}", f"  time      {format_seconds(result.seconds)}"]
    return "\n".join(lines)


def format_cost(cost: float) -> str:
    """A cost to ten significant digits, which hides floating-point rounding error."""
    return f"{cost:.10g}" if isinstance(cost, float) else str(cost)


def format_seconds(seconds: float) -> str:
    """A duration to about three significant digits."""
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def caption(result: Result | None) -> str:
    """A result in one line, to go under its picture."""
    if result is None:
        return ""
    outcome = _HEADLINES[result.status].lower()
    if result.found and result.cost is not None:
        outcome = f"cost {format_cost(result.cost)}, {result.steps} steps"
    return f"{title_of(result.algorithm)}: {outcome}, {result.expanded} expanded"


def title_of(algorithm: str) -> str:
    """An algorithm's display name, such as "A*" for "astar"."""
    name, is_smoothed, _ = algorithm.partition("+smooth")
    return _TITLES.get(name, name) + ", smoothed" * bool(is_smoothed)


def excess_of(cost: float | None, optimum: float | None) -> float | None:
    """The fraction by which `cost` exceeds `optimum`. It can be negative for an any-angle path."""
    if cost is None or optimum is None:
        return None
    if math.isclose(cost, optimum, rel_tol=TIE_TOLERANCE):
        return 0.0
    return cost / optimum - 1 if optimum else math.inf


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def printable(name: str) -> str:
    """Replace unprintable characters, such as terminal escapes and line breaks, with "?"."""
    return "".join(symbol if symbol.isprintable() else "?" for symbol in name)
