"""What an engine must do for `solve_many` and `cost_matrix` to use its kernels."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.search.batch.chunk import Answers
from wayout.search.batch.threads import Job
from wayout.search.batch.tree import Tree
from wayout.search.engine import Engine
from wayout.search.space import Space, State

SMALLEST_PREPARED_CHUNK = 64  # Fewer queries take less time than handing them to a thread does.


class BatchEngine(Engine, ABC):
    """It must be picklable, so that it can be sent to other processes."""

    knows_its_moves = True
    path_type: Callable[[NDArray[np.int32]], Sequence[State]]  # Wraps a path that a kernel wrote.

    @property
    @abstractmethod
    def has_whole_costs(self) -> bool:
        """Whether a path's cost is given as an int."""

    @property
    @abstractmethod
    def is_prepared(self) -> bool: ...

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many states there are."""

    @property
    def smallest_chunk(self) -> int:
        """The fewest queries that are worth handing to a worker."""
        return SMALLEST_PREPARED_CHUNK if self.is_prepared else 1

    def suits_trees(self, reads_paths: bool) -> bool:
        """Whether `new_tree` may be used, for costs alone or for paths too."""
        return True

    @abstractmethod
    def new_tree(self, backwards: bool) -> Tree: ...

    def matrix_rows(self, row_count: int, targets: NDArray[np.int64]) -> Job[NDArray[Any]] | None:
        """A job that turns sources into rows of costs, if the engine has its own faster way."""
        return None

    @abstractmethod
    def encode_end(self, space: Space, state: State, role: str) -> int:
        """A caller's start or goal as a kernel's state, or `InputError`."""

    @abstractmethod
    def encode_pairs(self, pairs: Any) -> NDArray[np.int64] | None:
        """The same for all the pairs at once, or None if they must be checked one by one."""

    @abstractmethod
    def answer(
        self, ends: NDArray[np.int64], keeps_paths: bool, stop: threading.Event | None = None
    ) -> Answers:
        """Answer some encoded pairs on this thread. If `stop` is set, raise `Abandoned`."""
