"""Where a crowd's agents are at one moment."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import brief
from wayout.agents.sites import Sites


class Positions(Sequence[Any]):
    """Each agent's cell or node, by its number. It does not change when the crowd moves on.

    An agent that was removed has None, and in `np.asarray(positions)` it has -1.
    """

    def __init__(self, sites: Sites, vertices: NDArray[np.int32]) -> None:
        self._sites, self._vertices = sites, vertices

    @cached_property
    def _states(self) -> list[Any]:
        states: list[Any] = list(self._sites.path_of(self._vertices.clip(0)))
        for removed in np.flatnonzero(self._vertices < 0).tolist():
            states[removed] = None
        return states

    def __len__(self) -> int:
        return len(self._vertices)

    def __getitem__(self, agent: Any) -> Any:
        return self._states[agent]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._states)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        array = self._sites.array_of(self._vertices.clip(0))
        array[self._vertices < 0] = -1
        return np.asarray(array, dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._states == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"Positions({brief(self._states)})"
