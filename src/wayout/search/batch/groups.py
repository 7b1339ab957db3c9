"""Answers the queries that share an end from one shortest-path tree, where that is less work."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._jit import clock
from wayout.search.batch.chunk import PER_QUERY, Answers
from wayout.search.batch.engine import BatchEngine
from wayout.search.batch.tree import Tree

SMALLEST_GROUP = 4
TRIALS = 3

# Work is counted in a tree's expansions, which need no heuristic and no heap.
WORK_PER_EXPANSION = 1.5  # For a query that is answered alone.
WORK_PER_STEP = 0.3  # For reading a path out of a tree.
WORK_PER_TREE = 2500  # For the Python that starts a tree and watches it.
TRIAL_MARGIN = 1.5  # A trial tree is given up unless it is this many times less work.

_ARRAYS = *PER_QUERY, "paths"


class Group(NamedTuple):
    """Queries that share an end, the root. It is their goal if `backwards`, or else their start."""

    root: int
    others: NDArray[np.int64]
    backwards: bool


class Trees:
    """The trees of one batch, of which each thread borrows one. It is picklable."""

    def __init__(self, engine: BatchEngine) -> None:
        self._engine = engine
        self._idle: tuple[list[Tree], ...] = [], []

    def __reduce__(self) -> tuple[Any, ...]:
        return Trees, (self._engine,)

    @contextmanager
    def _tree(self, backwards: bool) -> Iterator[Tree]:
        try:
            tree = self._idle[backwards].pop()
        except IndexError:
            tree = self._engine.new_tree(backwards)
        yield tree
        self._idle[backwards].append(tree)

    def costs(self, group: Group, stop: threading.Event | None) -> NDArray[np.float64]:
        with self._tree(group.backwards) as tree:
            tree.grow(group.root, group.others, stop)
            return tree.costs(group.others)

    def answer(
        self,
        ends: NDArray[np.int64],
        backwards: bool,
        keeps_paths: bool,
        stop: threading.Event | None,
    ) -> Answers:
        """Answer pairs in which those of each root are together."""
        began, parts = clock(), []
        ends = ends[::-1, ::-1].copy() if backwards else ends
        with self._tree(backwards) as tree:
            for pairs in np.split(ends, np.flatnonzero(np.diff(ends[:, 0])) + 1):
                tree.grow(pairs.item(0), pairs[:, 1], stop)
                parts.append(tree.answers(pairs, keeps_paths))
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
        if backwards:  # This reverses each path, and puts the queries back in their order.
            arrays = {name: array[::-1].copy() for name, array in arrays.items()}
        return Answers(**arrays, algorithms=parts[0].algorithms, seconds=clock() - began)

    def break_even(self, groups: Sequence[Group], reads_paths: bool) -> float:
        """How many queries must share an end for a tree to be less work than a search for each.

        It is judged by counting the work on a few queries of these groups. The clock plays no part,
        so every run decides alike. The result is infinity if trees do not pay for such groups.
        """
        engine, size = self._engine, np.mean([len(group.others) for group in groups])
        if size < SMALLEST_GROUP or not engine.suits_trees(reads_paths):
            return math.inf
        total, largest = 0.0, engine.size + WORK_PER_TREE
        for tried in range(1, TRIALS + 1):
            group = groups[tried % len(groups)]
            total += self._work_saved(group, len(group.others) * tried // (TRIALS + 1), reads_paths)
            saved, margin = total / tried, 2 ** (TRIALS - tried)  # Fewer trials are less sure.
            if saved * size >= margin * largest:
                return max(largest / saved, SMALLEST_GROUP)  # Even the largest tree would pay.
        if engine.is_prepared or saved * size < TRIAL_MARGIN * WORK_PER_TREE:
            return math.inf

        # A tree may still pay if its queries lie close together, so that it stops early.
        allowed, spent = saved * size * len(groups) / TRIAL_MARGIN, 0.0
        for group in groups:
            with self._tree(group.backwards) as tree:
                if not tree.grow(group.root, group.others, None, allowed - spent):
                    return math.inf
                spent += tree.progress.expanded + WORK_PER_TREE
        return max(spent / len(groups) / saved, SMALLEST_GROUP)

    def _work_saved(self, group: Group, row: int, reads_paths: bool) -> float:
        """What one of a group's queries takes alone, less what it would take given the tree."""
        ends = np.array([[group.root, group.others[row]][:: -1 if group.backwards else 1]])
        answers = self._engine.answer(ends, False)
        reading = WORK_PER_STEP * answers.path_lengths.item() * reads_paths
        return float(WORK_PER_EXPANSION * answers.expanded.item() - reading)
