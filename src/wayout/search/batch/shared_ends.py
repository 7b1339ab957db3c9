"""Finds the pairs of a batch that share an end, and puts their answers back in order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout.search.batch.chunk import LARGEST_CHUNK, PER_QUERY, Answers
from wayout.search.batch.groups import SMALLEST_GROUP, TRIALS, Group, Trees

GROUPS_PER_TRIAL = 16
_HASH_FACTOR = 0x2545_F491_4F6C_DD1D


class Chunk(NamedTuple):
    """Some rows of a batch. They are answered alone if `backwards` is None, and else from trees."""

    rows: NDArray[np.intp]
    backwards: bool | None = None


def plan_chunks(trees: Trees, ends: NDArray[np.int64], size: int) -> list[Chunk]:
    """Chunks of about `size` pairs. No group that is to share a tree is split."""
    rows = np.arange(len(ends))
    if not (_may_share(ends[:, 0]) or _may_share(ends[:, 1])):
        return _alone(rows, size)

    # A pair that is repeated counts once, and each pair goes with the end that more pairs share.
    _, distinct = np.unique(ends[:, 0] * _HASH_FACTOR + ends[:, 1], return_index=True)
    is_backwards = _counts(ends[:, 1], distinct) > _counts(ends[:, 0], distinct)
    keys = np.where(is_backwards, ~ends[:, 1], ends[:, 0])
    counts = _counts(keys, distinct)
    large = distinct[counts[distinct] >= max(SMALLEST_GROUP, counts.max() // 2)]
    roots = np.unique(keys[large])
    if not len(roots):
        return _alone(rows, size)

    def group_of(key: int) -> Group:
        others = ends[np.sort(large[keys[large] == key]), int(key >= 0)]
        return Group(~key if key < 0 else key, others, key < 0)

    trials = min(1 + len(roots) // GROUPS_PER_TRIAL, TRIALS)
    sample = roots[len(roots) // (2 * trials) :: len(roots) // trials][:trials]
    shares = counts >= trees.break_even(list(map(group_of, sample.tolist())), reads_paths=True)
    chunks = _alone(rows[~shares], size)
    for backwards in (False, True):
        chosen = rows[shares & (is_backwards == backwards)]
        chunks += (Chunk(part, backwards) for part in _whole_groups(chosen, keys[chosen], size))
    return chunks


def _may_share(ends: NDArray[np.int64]) -> bool:
    ends = np.sort(ends)
    return bool((ends[SMALLEST_GROUP - 1 :] == ends[: 1 - SMALLEST_GROUP]).any())


def _counts(keys: NDArray[np.int64], counted: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each row, how many of the `counted` rows have its key."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.bincount(numbers[counted], minlength=len(distinct))[numbers]


def _alone(rows: NDArray[np.intp], size: int) -> list[Chunk]:
    return [Chunk(rows[first : first + size]) for first in range(0, len(rows), size)]


def _whole_groups(
    rows: NDArray[np.intp], keys: NDArray[np.int64], size: int
) -> Iterator[NDArray[np.intp]]:
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    firsts = np.unique(keys.searchsorted(keys[::size])).tolist()
    return (rows[order[first:end]] for first, end in pairwise([*firsts, len(rows)]))


def in_batch_order(chunks: Sequence[Chunk], answers: Iterator[Answers]) -> Iterator[Answers]:
    """Take one of `answers` for each chunk, and yield the same answers in the order of the rows."""
    if all(chunk.backwards is None for chunk in chunks):
        yield from (next(answers) for _ in chunks)
        return
    parts = [next(answers) for _ in chunks]
    positions = np.argsort(np.concatenate([chunk.rows for chunk in chunks]))
    columns = [np.concatenate([getattr(part, name) for part in parts]) for name in PER_QUERY]
    names = np.concatenate([part.algorithm_of_each() for part in parts])
    has_paths = any(len(part.paths) for part in parts)
    paths = [path for part in parts for path in part.each_path()] if has_paths else []
    seconds = sum(part.seconds for part in parts) / len(positions)
    for first in range(0, len(positions), LARGEST_CHUNK):
        taken = positions[first : first + LARGEST_CHUNK]
        chosen = names[taken]
        changes = np.flatnonzero(np.r_[True, chosen[1:] != chosen[:-1]])
        costs, lengths, expanded, peaks = (column[taken] for column in columns)
        yield Answers(
            costs,
            lengths,
            expanded,
            peaks,
            dict(zip(changes.tolist(), chosen[changes].tolist(), strict=True)),
            np.concatenate([paths[row] for row in taken.tolist()]) if paths else parts[0].paths,
            seconds * len(taken),
        )
