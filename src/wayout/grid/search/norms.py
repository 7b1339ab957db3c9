"""The heuristic for any lattice: the length of a shortest path over open ground.

That length is a *polyhedral norm* of the gap between two cells: the largest of a few weighted sums
of the gaps along the axes. Manhattan, octile and hex distance are all of this kind. Each list of
weights is a *facet* of the convex hull of the moves, each scaled to a length of 1.
"""

import dataclasses
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError
from wayout._jit import inline, record, unsigned
from wayout.grid.board import Board
from wayout.grid.cells import col_of, row_of
from wayout.grid.lattice import MOVES, Lattice
from wayout.grid.search.heuristics import MOST_BOXES, OPEN_GROUND, LinkHeuristic
from wayout.search.kernels.heuristics import ConsistentHeuristic


@record
class NormHeuristic(ConsistentHeuristic):
    """The norm of the gap to the nearest of some boxes, in a lattice's own `coordinates`."""

    scale: float
    facets: NDArray[np.float64]  # Each has a weight for layers, for rows and for columns.
    is_euclidean: bool  # The only "facet" is then the length of a unit along each axis.
    height: int  # As in `Packing`.
    doubles_rows: int
    doubles_cols: int
    shifts_odd: int
    boxes: NDArray[np.int64]  # Each has the first and the last coordinate along the three axes.

    @inline
    def coordinates(self, state: Any) -> Any:
        layer, row, col = 0 * state, row_of(state), col_of(state)
        if self.height:
            layer = unsigned(row) // unsigned(self.height)
            row = row - layer * self.height
        # The padding makes an odd row even.
        down = (row << self.doubles_rows) + (col + self.shifts_odd & self.doubles_rows)
        across = (col << self.doubles_cols) + (row + self.shifts_odd & self.doubles_cols)
        return layer, down, across

    @inline
    def aim_at(self, state: int, node: int) -> None:
        layer, down, across = self.coordinates(state)
        self.boxes[0, 0] = self.boxes[0, 1] = layer
        self.boxes[0, 2] = self.boxes[0, 3] = down
        self.boxes[0, 4] = self.boxes[0, 5] = across

    @inline
    def estimate(self, state: int, node: int) -> Any:
        least = self.distance_to_box(state, self.boxes, 0)
        for box in range(1, len(self.boxes)):
            least = min(least, self.distance_to_box(state, self.boxes, box))
        return self.scale * least

    @inline
    def distance_to_box(self, state: int, boxes: NDArray[Any], box: int) -> Any:
        layer, down, across = self.coordinates(state)
        layers = float(max(boxes[box, 0] - layer, layer - boxes[box, 1], 0))
        rows = float(max(boxes[box, 2] - down, down - boxes[box, 3], 0))
        cols = float(max(boxes[box, 4] - across, across - boxes[box, 5], 0))
        facets, largest = self.facets, 0.0
        if self.is_euclidean:
            layers, rows, cols = layers * facets[0, 0], rows * facets[0, 1], cols * facets[0, 2]
            return math.sqrt(layers * layers + rows * rows + cols * cols)
        for facet in range(len(facets)):
            total = layers * facets[facet, 0] + rows * facets[facet, 1] + cols * facets[facet, 2]
            largest = max(largest, total)
        return largest

    def boxes_around(self, groups: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
        """The bounding box of each group of packed cells."""
        sides = [[(axis.min(), axis.max()) for axis in self.coordinates(each)] for each in groups]
        return np.array(sides, np.int64).reshape(-1, 6)


def norm_heuristic(
    board: Board, goals: Sequence[int], name: str, scale: float, lengths: NDArray[np.float64]
) -> Any:
    """`scale` times the named distance to the nearest goal, given each move's least length."""
    lattice, axis = board.lattice, board.lattice.doubled_axis
    heuristic = NormHeuristic(
        scale,
        _weights(lattice, name, tuple(lengths.tolist())),
        name == "euclidean",
        board.packing.height,
        int(axis == 0),
        int(axis == 1),
        int(lattice.layout.startswith("odd")),
        np.zeros((1, 6), np.int64),
    )
    if len(goals) == 1:
        heuristic.aim_at(goals[0], 0)
    else:
        groups = np.array_split(np.sort(np.array(goals, np.int64)), min(len(goals), MOST_BOXES))
        heuristic.boxes = heuristic.boxes_around(groups)
    if not board.links:
        return heuristic
    links = board.links.groups
    tails = [links.tails[links.group_of == group] for group in range(len(links.boxes))]
    return LinkHeuristic.over(
        heuristic, dataclasses.replace(links, boxes=heuristic.boxes_around(tails))
    )


@lru_cache(maxsize=64)
def _weights(lattice: Lattice, name: str, lengths: tuple[float, ...]) -> NDArray[np.float64]:
    gaps, costs = np.abs(lattice.allowed_vectors()).astype(float), np.array(lengths)
    if name == "euclidean":
        sides = np.array(lattice.spacing) * costs[0]
        if not lattice.layout:
            sides = costs[[0, 2] if lattice.axes == 2 else [4, 0, 2]]
        weights = sides[None] * min((costs / np.linalg.norm(gaps * sides, axis=1)).min(), 1)
    else:
        if name != OPEN_GROUND and lattice.layout:
            raise InputError(
                f"the {name} heuristic is for square cells; leave it out, or pass 'euclidean'"
            )
        # Manhattan and octile distance leave out the moves that come later in the stencil.
        counts = {"manhattan": MOVES[lattice.tiling][0], "octile": 3**lattice.axes - 1}
        weights = _facets(gaps[: counts.get(name)], costs[: counts.get(name)])
    return np.ascontiguousarray(np.pad(weights, [(0, 0), (3 - lattice.axes, 0)]))


def _facets(gaps: NDArray[np.float64], lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """The largest weights under which no move's weighted sum exceeds its length.

    Each is a vertex of a linear program, so it is exact for as many moves as there are axes, or
    has a weight of zero in place of one of them.
    """
    axes = gaps.shape[1]
    moves = np.unique(np.c_[gaps, lengths], axis=0)
    systems = np.array(list(combinations(np.r_[moves, np.eye(axes, axes + 1)], axes)))
    systems = systems[abs(np.linalg.det(systems[..., :axes])) > 0.5]
    weights = np.linalg.solve(systems[..., :axes], systems[..., axes:])[..., 0].clip(0)
    excess = (weights @ gaps.T / lengths).max(axis=1)
    weights = np.unique((weights / np.maximum(excess, 1)[:, None])[excess < 1 + 1e-9], axis=0)
    is_outdone = (weights[:, None] <= weights).all(axis=2).sum(axis=1) > 1
    return weights[~is_outdone]  # type: ignore[no-any-return]
