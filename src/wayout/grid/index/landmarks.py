"""A tight estimate for A* on any grid, from the costs to and from a few far cells.

By the triangle inequality, the way from a cell to the goal costs no less than the difference
between their costs from a landmark, or to one (Goldberg and Harrelson, 2005).
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.jit import LANES, inline, kernel, prefetch, unsigned, widest_gap
from wayout.grid.board import Board
from wayout.grid.kernels.goals import Goals, LoneGoal, with_usual_answers
from wayout.grid.kernels.scratch import Scratch
from wayout.grid.kernels.terrain import WholeTerrain, cell_of, spot_at
from wayout.grid.spreading import exhaust, frontier_for

HIGHEST = 0xFFFF
LINE_BYTES = 64
MOST_SAMPLES = 1 << 18
SMALLEST_SHARE = 1 / 256  # Of the open cells. A smaller component is soon searched anyway.
SLICE = 1 << 22


class Landmarks(NamedTuple):
    """For each cell, a height for each landmark. No step climbs more than it costs.

    An even landmark's heights are the costs from it, and an odd one's the costs to it, counted down
    from `HIGHEST`.
    """

    heights: NDArray[Any]  # `LANES` to a cell.
    stride: int
    quantum: float  # What one of height is worth. The int 1 says that the heights are exact.

    @inline
    def place_of(self, spot: int) -> int:
        """Where a cell's heights begin."""
        return LANES * cell_of(spot, self.stride)

    def guiding(self, goals: Goals | LoneGoal, spots: Sequence[int]) -> "Guided":
        """The same goals, with the better estimate."""
        aim, place = self.heights, self.place_of(spots[0])
        if len(spots) > 1:
            cells = [self.place_of(spot) // LANES for spot in spots]
            aim, place = self.heights.reshape(-1, LANES)[cells].min(axis=0), 0
        return Guided(goals, self, aim, place, 0 if type(self.quantum) is int else 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return _realigned, tuple(self)


@with_usual_answers
class Guided(NamedTuple):
    """Goals whose estimate is the better of the landmarks' and their own."""

    goals: Goals | LoneGoal
    landmarks: Landmarks
    aim: NDArray[Any]  # For each landmark, the lowest goal's height,
    place: int  # from this place on.
    rounding: int  # By how much a rounded climb can exceed the true one.

    @inline
    def moved_to(self, goal: NDArray[Any]) -> "Guided":
        landmarks, place = self.landmarks, self.landmarks.place_of(goal[0])
        return Guided(self.goals.moved_to(goal), landmarks, landmarks.heights, place, self.rounding)

    @inline
    def includes(self, spot: int) -> Any:
        return self.goals.includes(spot)

    @inline
    def foresee(self, spot: int) -> None:
        """Waiting for its neighbours' heights is most of an expansion, so send for them early."""
        heights, place = self.landmarks.heights, self.landmarks.place_of(spot)
        for cells in (-self.landmarks.stride, -1, 1, self.landmarks.stride):
            prefetch(heights, place + LANES * cells)

    @inline
    def is_consistent(self) -> bool:
        return self.rounding == 0

    @inline
    def estimate(self, spot: int) -> Any:
        climb = widest_gap(
            self.aim, self.place, self.landmarks.heights, self.landmarks.place_of(spot)
        )
        return max((climb - self.rounding) * self.landmarks.quantum, self.goals.estimate(spot))


def build_landmarks(board: Board, labels: NDArray[np.uint32]) -> Landmarks:
    """Costs are those of `board.quick`. Each large component has its own landmarks."""
    cells = board.costs.size
    heights = _aligned(LANES * cells)
    quantum: float = 1
    workspace = board.borrow_workspace()
    for lane, spots in enumerate(_choose(board, labels)):
        is_to = lane % 2 == 1
        terrain, scratch = board.quick._replace(backwards=is_to), workspace.fresh_scratch()
        links = board.links_for(workspace, backwards=is_to)
        exhaust(terrain, links, frontier_for(terrain, board.step_range), scratch, spots)
        if lane == 0:
            # From the rim, the farthest cell is about as far as any two are apart.
            farthest = float(scratch.cost_to.max(initial=0, where=scratch.marks >= scratch.stamp))
            if type(board.quick) is not WholeTerrain or 1.25 * farthest > HIGHEST:
                quantum = min(max(1.5 * farthest, 1e-300), 1e308) / HIGHEST
        for first in range(0, cells, SLICE):
            end = min(first + SLICE, cells)
            _note(heights, lane, is_to, scratch, float(quantum), first, end)
    board.give_back(workspace)
    return Landmarks(heights, board.costs.shape[1], quantum)


def _choose(board: Board, labels: NDArray[np.uint32]) -> NDArray[np.int64]:
    """For each lane, a spot in each large component: in that slice of a pie, the farthest out."""
    stride = board.costs.shape[1]
    cells = np.arange(board.costs.size, step=1 + board.costs.size // MOST_SAMPLES)
    if len(cells) < board.costs.size:  # Shaken, so that the sample keeps to no column.
        cells = np.random.default_rng(0).integers(board.costs.size, size=len(cells))
    cells = cells[board.exact.exits[cells] != 0]
    names, sizes = np.unique(labels[cells], return_counts=True)
    chosen = []
    for name in names[sizes >= SMALLEST_SHARE * len(cells)]:
        rows, cols = np.divmod(cells[labels[cells] == name], stride)
        places = _centred(cols) + 1j * _centred(rows)
        turns = np.angle(places) * LANES / math.tau
        far = [
            np.argmax(np.abs(places) / np.maximum(2 * _turn_from(turns, lane), 1) ** 4)
            for lane in range(LANES)
        ]
        chosen.append(spot_at(rows[far], cols[far]))
    return np.array(chosen, np.int64).reshape(-1, LANES).T.copy()


def _centred(numbers: NDArray[Any]) -> NDArray[Any]:
    return (numbers - numbers.mean()) / max(numbers.std(), 1)  # type: ignore[no-any-return]


def _turn_from(turns: NDArray[Any], lane: int) -> NDArray[Any]:
    return np.abs((turns - lane + LANES / 2) % LANES - LANES / 2)  # type: ignore[no-any-return]


@kernel
def _note(
    heights: NDArray[Any],
    lane: int,
    is_to: bool,
    scratch: Scratch,
    quantum: float,
    first: int,
    end: int,
) -> None:
    """Cutting off the costs at `HIGHEST` makes no climb steeper, so the bound stays true."""
    for place in range(first, end):
        cell, height = unsigned(place), HIGHEST
        if scratch.is_reached(cell):
            height = int(min(scratch.cost_to[cell] / quantum, HIGHEST))
        heights[LANES * cell + unsigned(lane)] = HIGHEST - height if is_to else height


def _aligned(size: int) -> NDArray[np.uint16]:
    """An array in which each cell's heights fill one cache line."""
    space = np.zeros(size + LANES, np.uint16)
    return space[-space.ctypes.data % LINE_BYTES // 2 :][:size]


def _realigned(heights: NDArray[Any], stride: int, quantum: float) -> Landmarks:
    aligned = _aligned(len(heights))
    aligned[:] = heights
    return Landmarks(aligned, stride, quantum)
