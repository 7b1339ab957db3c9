"""`solve_many`: checks the queries, cuts them into chunks and sends them to be answered."""

import threading
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.column_names import end_columns
from wayout._core.errors import InputError, brief
from wayout.search.batch.batch import Batch
from wayout.search.batch.chunk import LARGEST_CHUNK, Answers
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.groups import Trees
from wayout.search.batch.shared_ends import in_batch_order, plan_chunks
from wayout.search.batch.workers import Workers
from wayout.search.engine import engine_of
from wayout.search.space import Space, State, as_space, is_networkx_graph, is_sparse_matrix

# Shared ends are looked for among this many pairs at a time, whose answers are held together.
WINDOW = 1 << 20
WINDOW_WITH_PATHS = 1 << 16


def solve_many(
    grid: Space,
    pairs: Iterable[tuple[State, State]] | ArrayLike,
    *,
    paths: bool = True,
    workers: int | None = None,
    executor: Any = None,
) -> Batch:
    """A cheapest path for each `(start, goal)` pair, by the method that "auto" would use.

    Pairs that share a start or a goal are answered from one search, where that is less work.

    Args:
        grid: The `Grid` or `Graph`. All the queries see one version of it.
        pairs: Pairs of cells or nodes, or an array of them. A bad one is an error before any is
            begun.
        paths: With False, each result has its cost but an empty path.
        workers: How many threads to use; the default is one for each core. With an executor, how
            many workers to keep busy.
        executor: A Dask client or a `concurrent.futures` executor, to do the work instead.

    >>> import wayout
    >>> grid = wayout.Grid([[1, 1, 0, 1]])
    >>> batch = wayout.solve_many(grid, [((0, 0), (0, 1)), ((0, 0), (0, 3))])
    >>> batch.costs, list(batch[0].path), batch[1].status
    (array([ 1., inf]), [(0, 0), (0, 1)], 'no_path')
    """
    engine = batch_engine_of(grid)

    def solve_all() -> Batch:
        ends = _checked(grid, engine, pairs)
        with closing(answers_to(engine, ends, bool(paths), workers, executor)) as chunks:
            return Batch(list(chunks), engine)

    return engine.lock.reading(solve_all)


def batch_engine_of(space: object) -> BatchEngine:
    engine = engine_of(space) if isinstance(space, Space) else None
    if is_networkx_graph(space) or is_sparse_matrix(space) or isinstance(space, dict):
        as_space(space)  # Its error says to wrap the graph.
    if not isinstance(engine, BatchEngine):
        raise InputError(
            f"solve_many needs a Grid or a Graph, not a {type(space).__name__}; for another space, "
            "call solve for each pair"
        )
    return engine


def answers_to(
    engine: BatchEngine, ends: NDArray[np.int64], paths: bool, workers: int | None, executor: Any
) -> Generator[Answers, None, None]:
    """Each chunk's answers, as they come. `ends` has a row of two encoded states for each query."""
    pool, trees = Workers(workers, executor), Trees(engine)
    size = pool.chunk_size(len(ends), engine.smallest_chunk, LARGEST_CHUNK)
    length = WINDOW_WITH_PATHS if paths else WINDOW
    windows = [ends[first : first + length] for first in range(0, len(ends), length)]
    plans = [plan_chunks(trees, window, size) for window in windows]
    chunks = (
        (window[chunk.rows], chunk.backwards)
        for window, plan in zip(windows, plans, strict=True)
        for chunk in plan
    )
    job = partial(_answer, engine, trees, paths)
    with closing(pool.map(job, chunks, sum(map(len, plans)))) as answers:
        for plan in plans:
            yield from in_batch_order(plan, answers)


def _answer(
    engine: BatchEngine, trees: Trees, paths: bool, chunk: Any, stop: threading.Event | None
) -> Answers:
    ends, backwards = chunk
    if backwards is None:
        return engine.answer(ends, paths, stop)
    return trees.answer(ends, backwards, paths, stop)


def check_pair(space: Space, engine: BatchEngine, pair: Any) -> tuple[int, int]:
    """A pair as two encoded states, or `InputError`."""
    try:
        start, goal = [] if isinstance(pair, str | bytes) else pair
    except (TypeError, ValueError):
        raise InputError(f"a query must be a (start, goal) pair, not {brief(pair)}") from None
    return engine.encode_end(space, start, "start"), engine.encode_end(space, goal, "goal")


def _checked(space: Space, engine: BatchEngine, pairs: Any) -> NDArray[np.int64]:
    columns = list(getattr(pairs, "columns", ()))
    if len(columns) == 2:  # A DataFrame's names decide the order, and each column keeps its type.
        order = end_columns(list(map(str, columns))) or (0, 1)
        pairs = list(zip(*(pairs[columns[at]] for at in order), strict=True))
    if not hasattr(pairs, "__array__"):
        if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
            raise InputError(f"pairs must be a list of (start, goal) pairs, not {brief(pairs)}")
        pairs = list(pairs)
    if (ends := engine.encode_pairs(pairs)) is not None:
        return ends

    checked = []
    for row, pair in enumerate(pairs if isinstance(pairs, list) else np.atleast_1d(pairs).tolist()):
        try:
            checked.append(check_pair(space, engine, pair))
        except InputError as error:
            raise InputError(f"row {row} of pairs: {error}") from None
    return np.array(checked, np.int64).reshape(-1, 2)
