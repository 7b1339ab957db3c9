"""The algorithms that a comparison or the browser lab can race, the user's own among them."""

from typing import NamedTuple

from wayout.lab.summary import title_of
from wayout.search import plain
from wayout.search.algorithms import ASTAR, BFS, DFS, DIJKSTRA, GREEDY, Algorithm
from wayout.search.query import Query
from wayout.search.result import Result
from wayout.search.strategies import STRATEGIES, PathFindingStrategy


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
    return Contender(name, title_of(name), STRATEGIES[name])


class _TextbookStrategy(PathFindingStrategy):
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm

    def search(self, query: Query) -> Result:
        return plain.search(self._algorithm, query)


_TEXTBOOK = {each.name: each for each in (BFS, DFS, DIJKSTRA, ASTAR, GREEDY)}


def textbook_version(contender: Contender) -> Contender | None:
    """The same algorithm in plain Python, which is the fair rival for a user's strategy."""
    if contender.is_python or contender.name not in _TEXTBOOK:
        return None
    strategy = _TextbookStrategy(_TEXTBOOK[contender.name])
    return Contender(
        f"{contender.name}-python", f"{contender.title} in Python", strategy, False, True
    )
