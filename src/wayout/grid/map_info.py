"""What a grid knows about where it came from. No search uses it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.cells import inner
from wayout.grid.costs import is_open
from wayout.grid.edit.inflation import Inflation
from wayout.grid.lattice import Lattice
from wayout.grid.world import Frame


class MapInfo(NamedTuple):
    """What drawings, exports and messages need besides the costs.

    Attributes:
        name: The name of the file that the grid was read from.
        companions: The other files that were read with it, such as a map's image.
        frame: Its place in the world.
        picture: The image that it was read from, until it is edited.
        clearance: If walls were added to leave room for something, what that is, in words.
        real_walls: In that case the original walls, padded and packed into bits, until an edit.
        inflation: If that was one call of `inflate`, what it did.
        wall_advice: How else the file can be read, for the error that an end is in a wall.
        pixel_frame: A game map's place in pixels. Only `to_cell` and `to_world` use it, since
            routes, surfaces and radii on such a map are in cells.
    """

    name: str = ""
    companions: Sequence[str] = ()
    frame: Frame | None = None
    picture: NDArray[np.uint8] | None = None
    clearance: str = ""
    real_walls: NDArray[np.uint8] | None = None
    wall_advice: str = ""
    pixel_frame: Frame | None = None
    inflation: Inflation | None = None

    def unpacked_real_walls(self, shape: tuple[int, ...]) -> NDArray[np.uint8]:
        """1 for each cell that was a wall before the clearance was added."""
        assert self.real_walls is not None
        padded = np.add(shape, 2)
        return inner(np.unpackbits(self.real_walls, count=padded.prod()).reshape(padded))

    def with_other_costs(self, old: NDArray[Any], new: NDArray[Any]) -> "MapInfo":
        """For a grid of other padded costs. It has the same clearance if no wall was opened."""
        info = self._replace(picture=None, real_walls=None, wall_advice="")
        if self.clearance and (is_open(new) & ~is_open(old)).any():
            return info._replace(clearance="", inflation=None)
        return info._replace(inflation=self.inflation and self.inflation.rebased(old, new))

    def cells_at(
        self, xy: Any, lattice: Lattice, shape: tuple[int, ...], drop_outside: bool
    ) -> Any:
        """As `Grid.to_cell`."""
        frame = self.any_frame()
        cells = frame.cells_at(xy, lattice)
        is_outside = ((cells < 0) | (cells >= shape)).any(axis=-1)
        if drop_outside and cells.ndim > 1:
            return cells[~is_outside]
        for at in np.flatnonzero(is_outside)[:1]:
            point = tuple(np.atleast_2d(xy)[at].tolist())
            is_one, extent = cells.ndim == 1, frame.extent_in_words(*shape)
            which, cure = ("", "") if is_one else (f" (item {at})", "; drop_outside leaves it out")
            raise InputError(
                f"the point {brief(point)}{which} is outside the map, whose {extent}{cure}"
            )
        return tuple(cells.tolist()) if cells.ndim == 1 else cells

    def any_frame(self) -> Frame:
        return self.pixel_frame or self.require_frame()

    def require_frame(self) -> Frame:
        if self.frame is None:
            raise InputError(
                "this grid has no place in the world; a ROS map or a raster has one, "
                "and Grid(costs, transform=...) gives one to an array"
            )
        return self.frame
