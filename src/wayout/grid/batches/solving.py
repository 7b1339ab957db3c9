"""`solve_many`: checks the queries, cuts them into chunks and sends them to be answered."""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.errors import InputError, brief
from wayout._core.jit import kernel
from wayout.grid.batches.answering import LARGEST_CHUNK, Answers
from wayout.grid.batches.batch import Batch
from wayout.grid.batches.threads import on_threads, usable_cores
from wayout.grid.costs import wall_of
from wayout.grid.heuristics import spot_of
from wayout.grid.kernels.terrain import spot_at
from wayout.grid.model import Grid
from wayout.grid.moves import Cell

CHUNKS_PER_WORKER = 16
SMALLEST_PREPARED_CHUNK = 64  # Fewer take less time than handing them to a thread does.


def solve_many(
    grid: Grid,
    pairs: Iterable[tuple[Cell, Cell]] | ArrayLike,
    *,
    paths: bool = True,
    workers: int | None = None,
    executor: Any = None,
) -> Batch:
    """A cheapest path for each `(start, goal)` pair, by the method that "auto" would use.

    Args:
        grid: The map. All the queries see one version of it.
        pairs: Pairs of cells, or an `(n, 2, 2)` array. A bad one is an error before any is begun.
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
    if not isinstance(grid, Grid):
        raise InputError(
            f"solve_many needs a Grid, not a {type(grid).__name__}; for another space, "
            "call solve for each pair"
        )

    def solve_all() -> Batch:
        ends = _checked(grid, pairs)
        with closing(answers_to(grid, ends, bool(paths), workers, executor)) as chunks:
            return Batch(list(chunks), grid._board.has_whole_steps)

    return grid._gate.reading(solve_all)


def answers_to(
    grid: Grid, ends: NDArray[np.int64], paths: bool, workers: int | None, executor: Any
) -> Generator[Answers, None, None]:
    """Each chunk's answers, as they come. `ends` has two open spots for each query."""
    if executor is not None:
        from wayout.grid.batches import remote

        available = remote.workers_of(executor)
    else:
        available = usable_cores()
    workers = available if workers is None else _count_of(workers)

    size = -(-len(ends) // (CHUNKS_PER_WORKER * workers)) if workers > 1 else LARGEST_CHUNK
    least = SMALLEST_PREPARED_CHUNK if grid._engine.index.is_prepared else 1
    size = min(max(size, least), LARGEST_CHUNK)
    chunks = (ends[first : first + size] for first in range(0, len(ends), size))
    if executor is None:
        workers = max(min(workers, -(-len(ends) // size)), 1)
        yield from on_threads(grid._engine, chunks, paths, workers)
    elif len(ends):
        yield from remote.on_executor(grid._engine, chunks, paths, workers, executor)


def _count_of(workers: Any) -> int:
    with suppress(TypeError):
        if index(workers) >= 1:
            return index(workers)
    raise InputError(f"workers must be 1 or more, or None for every core, not {brief(workers)}")


def check_pair(grid: Grid, pair: Any) -> tuple[int, int]:
    """A pair as two open spots, or `InputError`."""
    try:
        start, goal = pair
    except (TypeError, ValueError):
        raise InputError(
            f"a query must be a (start, goal) pair of cells, not {brief(pair)}"
        ) from None
    return spot_of(grid._open_cell(start, "start")), spot_of(grid._open_cell(goal, "goal"))


def _checked(grid: Grid, pairs: Any) -> NDArray[np.int64]:
    if not hasattr(pairs, "__array__"):
        if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
            raise InputError(f"pairs must be a list of (start, goal) pairs, not {brief(pairs)}")
        pairs = list(pairs)
    with suppress(ValueError, TypeError):
        cells = np.asarray(pairs)
        if cells.dtype.kind in "iu" and cells.shape[1:] == (2, 2):
            ends, costs = np.empty((len(cells), 2), np.int64), grid._board.costs
            cells = np.array(cells, np.int64, order="C")
            if _as_spots.typed(costs.dtype)(costs, wall_of(costs), cells, ends):
                return ends

    checked = []
    for row, pair in enumerate(pairs if isinstance(pairs, list) else np.atleast_1d(pairs).tolist()):
        try:
            checked.append(check_pair(grid, pair))
        except InputError as error:
            raise InputError(f"row {row} of pairs: {error}") from None
    return np.array(checked, np.int64).reshape(-1, 2)


@kernel
def _as_spots(costs: NDArray[Any], wall: float, cells: NDArray[Any], spots: NDArray[Any]) -> bool:
    """Write each end as a spot. Stop, and return False, at one that is not an open cell."""
    for query in range(len(cells)):
        for end in range(2):
            row, col = cells[query, end, 0] + 1, cells[query, end, 1] + 1
            if not (
                0 < row < costs.shape[0] and 0 < col < costs.shape[1] and costs[row, col] < wall
            ):
                return False
            spots[query, end] = spot_at(row, col)
    return True
