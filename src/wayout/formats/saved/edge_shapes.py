"""The bends of a graph's edges in a `.wayout` file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout.formats.saved.manifest import Manifest
from wayout.graph.shapes import EdgeShapes, key_of

ARRAYS = ("bent_edges", "bend_counts", "bends")


def shape_arrays(shapes: EdgeShapes) -> dict[str, NDArray[Any]]:
    return {
        "bent_edges": np.c_[np.divmod(shapes.keys, 1 << 32)].astype(np.int32),
        "bend_counts": np.diff(shapes.first_point).astype(np.int32),
        "bends": shapes.points,
    }


def read_shapes(manifest: Manifest, node_count: int, is_directed: bool) -> EdgeShapes | None:
    if not any(name in manifest.arrays for name in ARRAYS):
        return None
    ends = manifest.array("bent_edges", (None, 2), np.int32)
    counts = manifest.array("bend_counts", (len(ends),), np.int32)
    points = manifest.array("bends", (None, 2), np.float64)
    keys = key_of(*ends.T)
    first_point = np.concatenate([[0], counts.cumsum(dtype=np.int64)])
    if not (
        ((ends >= 0) & (ends < node_count)).all()
        and (is_directed or (ends[:, 0] < ends[:, 1]).all())
        and (keys[1:] > keys[:-1]).all()
    ):
        raise manifest.archive.damaged("bent_edges.npy is not a list of edges in ascending order")
    if (counts < 1).any() or first_point[-1] != len(points) or not np.isfinite(points).all():
        raise manifest.archive.damaged("its bends are not finite, or not as many as it says")
    return EdgeShapes(keys, first_point, points)


def without_directions(
    shapes: EdgeShapes, tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[Any]
) -> EdgeShapes:
    """The shapes once these edges are two-way. Of two opposite edges, the cheaper one counts."""
    keys = key_of(np.minimum(tails, heads), np.maximum(tails, heads))
    order = np.lexsort((costs, keys))
    kept = order[np.diff(keys[order], prepend=-1) != 0]
    kept = kept[np.isin(key_of(tails[kept], heads[kept]), shapes.keys)]
    lines = [
        shapes.bends(tail, head, directed=True)[:: 1 if tail < head else -1]
        for tail, head in zip(tails[kept].tolist(), heads[kept].tolist(), strict=True)
    ]
    first_point = np.cumsum([0, *map(len, lines)], dtype=np.int64)
    return EdgeShapes(keys[kept], first_point, np.concatenate([shapes.points[:0], *lines]))
