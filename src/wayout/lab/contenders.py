"""The algorithms that a comparison or the browser lab can race, the user's own among them."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from wayout._core.errors import InputError, brief
from wayout.lab.summary import printable, title_of
from wayout.search import plain
from wayout.search.algorithms import Algorithm
from wayout.search.query import Query
from wayout.search.result import Result
from wayout.search.strategies import (
    STRATEGIES,
    AStarStrategy,
    BeamStrategy,
    PathFindingStrategy,
    algorithm_of,
    as_strategy,
)

CHOICES = ", ".join([*STRATEGIES, "astar:WEIGHT", "beam:WIDTH"])
TEXTBOOK_SUFFIX = "-python"

_HAS_NO_KERNEL = ("idastar",)  # On a grid.
_MAX_NAME_LENGTH = 40


class Contender(NamedTuple):
    """
    Attributes:
        name: What identifies it in a request, in JSON and in a CSV file.
        title: What a person sees.
        is_own: It is the user's strategy, whose answers must be checked.
        is_python: It runs as plain Python, which is some hundreds of times slower than a kernel.
    """

    name: str
    title: str
    strategy: PathFindingStrategy
    is_own: bool = False
    is_python: bool = False


def built_in(name: str) -> Contender:
    """The algorithm of this name, such as "bfs", "astar:1.5" or "beam:100"."""
    kind, has_setting, setting = name.lower().replace("a*", "astar").partition(":")
    kind = "theta" if kind == "thetastar" else kind
    if kind in STRATEGIES and not has_setting:
        return Contender(kind, title_of(kind), STRATEGIES[kind], is_python=kind in _HAS_NO_KERNEL)
    if kind not in ("astar", "beam"):
        raise InputError(f"there is no algorithm {brief(name)}; choose from {CHOICES}")
    try:
        strategy = AStarStrategy(float(setting)) if kind == "astar" else BeamStrategy(int(setting))
    except ValueError:
        needed = "a weight" if kind == "astar" else "a whole width"
        example = "astar:1.5" if kind == "astar" else "beam:100"
        raise InputError(f"{brief(name)} needs {needed} of 1 or more, as in {example}") from None
    return contender_of(strategy)


def contender_of(algorithm: Contender | PathFindingStrategy | str) -> Contender:
    """Accept a name or a strategy."""
    if isinstance(algorithm, Contender):
        return algorithm
    if isinstance(algorithm, str):
        return built_in(algorithm)
    strategy = as_strategy(algorithm)
    if (general := algorithm_of(strategy)) is not None:
        if general.width:
            return Contender(f"beam:{general.width}", f"Beam {general.width}", strategy)
        if general.name == "weighted-astar":
            weight = f"{general.weight:.15g}"
            return Contender(f"astar:{weight}", f"A* weight {weight}", strategy)
    for name, standard in STRATEGIES.items():
        if type(strategy) is type(standard):
            return built_in(name)
    return own(strategy)


def own(strategy: PathFindingStrategy, name: str | None = None) -> Contender:
    """A user's strategy. It never has the name or the title of a built-in algorithm."""
    title = name = printable(name or _name_of(strategy))[:_MAX_NAME_LENGTH]
    kind = name.lower().removesuffix(TEXTBOOK_SUFFIX).partition(":")[0]
    if any(kind in (each, title_of(each).lower()) for each in (*STRATEGIES, BeamStrategy.name)):
        name, title = f"{name}-yours", f"{title} (yours)"
    return Contender(name, title, strategy, is_own=True, is_python=True)


def _name_of(strategy: PathFindingStrategy) -> str:
    """Its own `name` if it has one, and otherwise its `repr`, which may show its settings."""
    name = getattr(strategy, "__dict__", {}).get("name") or vars(type(strategy)).get("name")
    return (name if isinstance(name, str) else repr(strategy).removesuffix("()")) or "unnamed"


def contenders_of(algorithms: Iterable[Contender | PathFindingStrategy | str]) -> list[Contender]:
    """Each algorithm once. Different strategies of one name are numbered."""
    found: dict[str, Contender] = {}
    for contender in map(contender_of, algorithms):
        name, title, strategy, is_own, _ = contender
        if is_own and any(other.strategy is strategy for other in found.values()):
            continue
        if is_own and name in found:
            number = next(n for n in count(2) if f"{name}-{n}" not in found)
            contender = contender._replace(name=f"{name}-{number}", title=f"{title} {number}")
        found.setdefault(contender.name, contender)
    return list(found.values())


class _TextbookStrategy(PathFindingStrategy):
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm

    def search(self, query: Query) -> Result:
        return plain.search(self._algorithm, query)


class _TextbookBidirectionalStrategy(PathFindingStrategy):
    def search(self, query: Query) -> Result:
        return plain.search_both_ways(query, query.space.predecessors)  # type: ignore[attr-defined]


def is_textbook(contender: Contender) -> bool:
    """Whether `textbook_version` made it."""
    return not contender.is_own and contender.name.endswith(TEXTBOOK_SUFFIX)


def textbook_version(contender: Contender) -> Contender | None:
    """The same algorithm in plain Python, which is the fair rival for a user's strategy."""
    strategy: PathFindingStrategy
    if contender.is_python:
        return None
    if (algorithm := algorithm_of(contender.strategy)) is not None:
        strategy = _TextbookStrategy(algorithm)
    elif contender.name == "bidirectional":
        strategy = _TextbookBidirectionalStrategy()
    else:
        return None
    name, title = contender.name + TEXTBOOK_SUFFIX, f"{contender.title} in Python"
    return Contender(name, title, strategy, is_python=True)
