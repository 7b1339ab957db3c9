"""Rehearses the kernels that search a `@compiled` function. Every function shares the same ones."""

from collections.abc import Iterator

from wayout.search.compiled.decorator import compiled
from wayout.search.solver import solve
from wayout.search.strategies import AStarStrategy, BeamStrategy
from wayout.search.surveys import level_sizes, shortest_paths
from wayout.warmup.rehearsal import Rehearsal

_LAST = 2000  # With this many states, the table and IDA*'s path must grow.


@compiled
def _whole_costs(n: int) -> Iterator[tuple[int, int]]:
    if n < _LAST:
        yield n + 1, 1
        yield n + 2, 1 if n < 9 else 1000  # This does not fit a bucket queue.


@compiled
def _float_costs(n: int) -> Iterator[tuple[int, float]]:
    yield n + 1, 0.5


def _float_predecessors(n: int) -> Iterator[tuple[int, float]]:
    yield n - 1, 0.5


def _suboptimal() -> None:
    for strategy in (AStarStrategy(weight=2), BeamStrategy(2)):
        solve(_float_costs, 0, 2, algorithm=strategy)


def _bidirectional() -> None:
    solve(_float_costs, 0, 2, predecessors=_float_predecessors)


REHEARSALS = [
    Rehearsal("@compiled: BFS and DFS", lambda: solve(_whole_costs, 0, 2, algorithm="bfs")),
    Rehearsal("@compiled: whole costs", lambda: solve(_whole_costs, 0, _LAST)),
    Rehearsal("@compiled: float costs", lambda: solve(_float_costs, 0, 2)),
    Rehearsal("@compiled: IDA*", lambda: solve(_float_costs, 0, _LAST, algorithm="idastar")),
    Rehearsal("@compiled: greedy, weighted and beam search", _suboptimal),
    Rehearsal("@compiled: bidirectional search", _bidirectional),
    Rehearsal("@compiled: level sizes", lambda: level_sizes(_whole_costs, 0)),
    Rehearsal("@compiled: all shortest paths", lambda: shortest_paths(_whole_costs, 0, 2)),
]
