"""`Batch`: what `solve_many` gives back."""

import operator
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import overload

import numpy as np
from numpy.typing import NDArray

from wayout.search.batch.chunk import Answers
from wayout.search.batch.engine import BatchEngine
from wayout.search.result import Result, Status, as_cost


class Batch(Sequence[Result]):
    """The results of many queries, in their order. Each `Result` is made when it is asked for.

    A result's `seconds` is the mean over the queries that were answered along with it.

    >>> import wayout
    >>> batch = wayout.solve_many(wayout.Grid([[1, 2]]), [((0, 0), (0, 1)), ((0, 1), (0, 0))])
    >>> batch.costs, batch[0].steps
    (array([2., 1.]), 1)
    """

    def __init__(self, chunks: Sequence[Answers], engine: BatchEngine) -> None:
        self._chunks = chunks
        self._has_whole_costs = engine.has_whole_costs
        self._path_type = engine.path_type
        self._firsts = list(accumulate((len(chunk.costs) for chunk in chunks), initial=0))

    @cached_property
    def _costs(self) -> NDArray[np.float64]:
        return np.concatenate([np.empty(0), *(chunk.costs for chunk in self._chunks)])

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each query's cost in a read-only array, with infinity where there is no path."""
        costs = self._costs.view()
        costs.setflags(write=False)
        return costs

    @cached_property
    def _path_ends(self) -> list[NDArray[np.int64]]:
        return [np.cumsum(chunk.path_lengths) for chunk in self._chunks]

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no query {index} in a batch of {len(self)}")
        row = index % len(self)
        number = bisect_right(self._firsts, row) - 1
        chunk, row = self._chunks[number], row - self._firsts[number]
        length, peak = chunk.path_lengths.item(row), chunk.peak_frontiers.item(row)
        firsts = list(chunk.algorithms)
        algorithm = chunk.algorithms[firsts[bisect_right(firsts, row) - 1]]
        end = self._path_ends[number].item(row)
        return Result(
            Status.FOUND if length else Status.NO_PATH,
            self._path_type(chunk.paths[end - length : end]),
            as_cost(chunk.costs.item(row), self._has_whole_costs) if length else None,
            chunk.expanded.item(row),
            peak,
            chunk.seconds / len(chunk.costs),
            algorithm if length or peak else "components",
        )

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} queries, {np.isfinite(self._costs).sum():,} found>"
