"""`cost_matrix`: the cost from each of some states to each of some others."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, LimitError, brief
from wayout._core.memory import machine_memory
from wayout.search.batch.chunk import LARGEST_CHUNK, Abandoned
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.groups import TRIALS, Group, Trees
from wayout.search.batch.threads import Job
from wayout.search.batch.workers import Workers
from wayout.search.engine import engine_of
from wayout.search.space import Role, Space, State, as_space

Matrix = NDArray[np.float64]

LARGEST_BLOCK = 1 << 18  # The most entries that a worker computes at once, unless a row has more.
ROWS_PER_TRIAL = 16


def cost_matrix(
    space: object,
    sources: Iterable[State],
    targets: Iterable[State] | None = None,
    *,
    workers: int | None = None,
    executor: Any = None,
) -> Matrix:
    """The cost of a cheapest path from each source (a row) to each target (a column).

    The costs are floats, and infinity where there is no path.

    Args:
        space: Anything that `solve` takes. On a graph, `prepare()` makes a large matrix far faster.
        sources: States, or an array of cells or nodes.
        targets: The same. By default they are the sources.
        workers: As for `solve_many`. A function of your own is searched on one thread by default.
        executor: As for `solve_many`. To go to other processes, the space must be picklable.

    >>> import wayout
    >>> wayout.cost_matrix(wayout.Grid([[1, 2, 0, 1]]), [(0, 0), (0, 1)], [(0, 1), (0, 3)])
    array([[ 2., inf],
           [ 0., inf]])
    """
    checked = as_space(space)
    engine = engine_of(checked)
    if workers is None and executor is None and not isinstance(engine, BatchEngine):
        workers = 1
    pool, starts = Workers(workers, executor), _listed(sources, "sources")
    goals = starts if targets is None else _listed(targets, "targets")
    if 8 * len(starts) * len(goals) > machine_memory() // 2:
        raise LimitError(
            f"a matrix of {len(starts):,} by {len(goals):,} costs would take over half of this "
            "machine's memory; ask for some of the sources at a time"
        )

    def compute() -> Matrix:
        check: Callable[[State, Role], Any] = checked.check_state
        if isinstance(engine, BatchEngine):
            check = partial(engine.encode_end, checked)
        rows = _checked(check, starts, "sources", "start")
        columns = rows if targets is None else _checked(check, goals, "targets", "goal")
        matrix = np.empty((len(rows), len(columns)))
        if matrix.size and isinstance(engine, BatchEngine):
            _fill(matrix, _plan(engine, np.array(rows), np.array(columns)), pool)
        elif matrix.size:
            _fill(matrix, Plan(partial(_rows_of_any_space, checked, columns), rows), pool)
        return matrix

    return engine.lock.reading(compute)


def _listed(states: Any, name: str) -> list[State]:
    if isinstance(states, str | bytes) or not isinstance(states, Iterable):
        raise InputError(f"{name} must be a list of states, not {brief(states)}")
    if isinstance(states, set | frozenset):
        raise InputError(f"{name} is a set, which has no order for the matrix; pass a list")
    if not hasattr(states, "__array__") or isinstance(states, Sequence):
        return list(states)
    array = np.atleast_1d(np.asarray(states))
    return array.tolist() if array.ndim == 1 else list(map(tuple, array.tolist()))


def _checked(check: Callable[..., Any], states: list[State], name: str, role: Role) -> list[Any]:
    checked = []
    for position, state in enumerate(states):
        try:
            checked.append(check(state, role))
        except InputError as error:
            raise InputError(f"item {position} of {name}: {error}") from None
    return checked


class Plan(NamedTuple):
    """`job` turns some of `roots` into rows of the matrix, or with `backwards` into columns."""

    job: Job[Matrix]
    roots: Any
    backwards: bool = False
    smallest_chunk: int = 1


def _fill(matrix: Matrix, plan: Plan, workers: Workers) -> None:
    table = matrix.T if plan.backwards else matrix
    largest = max(LARGEST_BLOCK // table.shape[1], 1)
    size = workers.chunk_size(len(table), plan.smallest_chunk, largest)
    firsts = range(0, len(table), size)
    chunks = (plan.roots[first : first + size] for first in firsts)
    with closing(workers.map(plan.job, chunks, len(firsts))) as blocks:
        for first, block in zip(firsts, blocks, strict=True):
            table[first : first + size] = block


def _plan(engine: BatchEngine, sources: NDArray[np.int64], targets: NDArray[np.int64]) -> Plan:
    """Choose between the engine's own way, a tree for each row or column, and a query for each."""
    if job := engine.matrix_rows(len(sources), targets):
        return Plan(job, sources, smallest_chunk=engine.smallest_chunk)
    backwards = len(targets) < len(sources)
    roots, others = (targets, sources) if backwards else (sources, targets)
    trees, trials = Trees(engine), min(1 + len(roots) // ROWS_PER_TRIAL, TRIALS)
    sample = roots[:: len(roots) // trials][:trials].tolist()
    groups = [Group(root, others, backwards) for root in sample]
    if trees.break_even(groups, reads_paths=False) <= len(others):
        return Plan(partial(_rows_from_trees, trees, others, backwards), roots, backwards)
    # Here the longer side makes the rows, so that there are chunks enough for every worker.
    job = partial(_rows_from_queries, engine, roots, not backwards)
    return Plan(job, others, not backwards, -(-engine.smallest_chunk // len(roots)))


def _rows_from_trees(
    trees: Trees, others: Any, backwards: bool, roots: Any, stop: threading.Event | None
) -> Matrix:
    block = np.empty((len(roots), len(others)))
    for root, row in zip(roots.tolist(), block, strict=True):
        row[:] = trees.costs(Group(root, others, backwards), stop)
    return block


def _rows_from_queries(
    engine: BatchEngine, others: Any, backwards: bool, roots: Any, stop: threading.Event | None
) -> Matrix:
    sides = np.repeat(roots, len(others)), np.tile(others, len(roots))
    ends = np.column_stack(sides[::-1] if backwards else sides)
    chunks = (ends[first : first + LARGEST_CHUNK] for first in range(0, len(ends), LARGEST_CHUNK))
    costs = [engine.answer(chunk, False, stop).costs for chunk in chunks]
    return np.concatenate(costs).reshape(len(roots), -1)


def _rows_of_any_space(
    space: Space, targets: list[State], sources: list[State], stop: threading.Event | None
) -> Matrix:
    block = np.empty((len(sources), len(targets)))
    for source, row in zip(sources, block, strict=True):
        if stop is not None and stop.is_set():
            raise Abandoned
        costs = engine_of(space).costs_to(space, source, tuple(dict.fromkeys(targets)))
        try:
            row[:] = [costs.get(target, np.inf) for target in targets]
        except OverflowError:
            raise LimitError("a cost is too large for a float; scale the costs down") from None
    return block
