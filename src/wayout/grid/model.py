"""`Grid`: a rectangle or a volume of cells, each a wall or a cost."""

import copy
import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.errors import InputError, brief
from wayout.grid import options, stepping
from wayout.grid.arguments import amount, cell_within, cells_within, footprint_of, one_of
from wayout.grid.board import Board
from wayout.grid.cells import inner
from wayout.grid.costs import as_floats, is_open, size_in_words, store, walls_as_costs
from wayout.grid.edit import assignment, clearance
from wayout.grid.edit.inflation import Inflation
from wayout.grid.edit.selection import Selection, is_one_cell, one_cell, select
from wayout.grid.engine import GridEngine
from wayout.grid.fast_solve import solve_pair
from wayout.grid.map_info import MapInfo
from wayout.grid.movement import Movement
from wayout.grid.moves import Cell, Corners
from wayout.grid.path import GridPath
from wayout.grid.settings import GridSettings
from wayout.grid.slopes import SlopeFunction, with_unknown_as_walls
from wayout.search.algorithms import Algorithm
from wayout.search.query import Query
from wayout.search.restrictions import restricted, restricted_field
from wayout.search.result import Result
from wayout.search.solver import FAST_SOLVERS
from wayout.search.space import Heuristic, Role, Space

Layout = Literal["odd-r", "even-r", "odd-q", "even-q"]


class Grid(GridSettings, Space):
    """A map to search. Its states are cells, `(row, col)` from the top left.

    Args:
        costs: Any 2-D array-like, or a 3-D one whose cells are its three indexes. The grid keeps
            its own copy. A value is the cost of entering the cell. `False`, 0, infinity, NaN and
            masked cells are walls.
        moves: 4 (the default), 8 for diagonal steps too, or 16 for knight's moves too. In 3-D it
            is 6 (the default), 18 or 26.
        corners: Which diagonal steps may pass a wall. "never": both cells beside the step must be
            open. "cut": one must be. "squeeze": neither need be.
        edge_cost: What a step pays for each unit of its length. "enter": the cell that it enters.
            "mean": the mean of its two cells.
        zero: "free" makes a cost of 0 a free step, not a wall.
        cell_size: The length of a straight step, or one for each axis, or "map" for the
            transform's own. A path then costs so much for each metre and not for each cell.
            It is 1 by default, or "map" if there is both a transform and an elevation.
        start: Where a search begins if it names no start.
        goals: Where a search heads if it names no goal.
        hex: The cells are hexagons. In "odd-r" the odd rows are shifted right by half a cell, and
            in "odd-q" the odd columns down. "even-r" and "even-q" shift the others.
        staggered: The same for the diamonds of a staggered isometric map, with 4 or 8 moves.
        elevation: Each cell's height, in the units of `cell_size`. NaN is a wall.
        slope_cost: What a step's cost is multiplied by. "tobler" (the default) is for walking. A
            function takes an array of slopes, rise over length, and gives inf to forbid a step.
        turn_cost: What a path pays for each 90 degrees that its heading changes.
        transform: Where the cells lie in the world, as rasterio's `Affine` or its six numbers.
        crs: The transform's coordinate system, such as "EPSG:32633".

    >>> grid = Grid([[1, 0, 1], [1, 3, 1]])
    >>> grid.shape, grid[1, 1], grid[0, 1]
    ((2, 3), 3, inf)
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        moves: int | None = None,
        corners: Corners = "never",
        edge_cost: Literal["enter", "mean"] = "enter",
        zero: Literal["wall", "free"] = "wall",
        cell_size: float | tuple[float, ...] | Literal["map"] | None = None,
        start: Cell | None = None,
        goals: Iterable[Cell] = (),
        hex: Layout | None = None,
        staggered: Layout | None = None,
        elevation: ArrayLike | None = None,
        slope_cost: Literal["tobler"] | SlopeFunction | None = None,
        turn_cost: float = 0,
        transform: Any = None,
        crs: Any = None,
    ) -> None:
        mean_costs = one_of("edge_cost", edge_cost, ("enter", "mean")) == "mean"
        zero_is_free = one_of("zero", zero, ("wall", "free")) == "free"
        stored = store(costs, zero_is_free)
        self._shape = shape = inner(stored).shape
        frame = options.checked_frame(transform, crs, shape)
        lattice = options.lattice_of(len(shape), moves, corners, hex, staggered)
        movement = Movement(lattice, mean_costs=mean_costs, zero_is_free=zero_is_free)
        if cell_size is None:  # A slope is a height over a length in the same units.
            cell_size = 1 if frame is None or elevation is None else "map"
        movement = options.with_cell_size(movement, cell_size, frame, shape)
        movement = options.with_turn_cost(movement, turn_cost, shape)
        movement = options.with_slopes(movement, elevation, slope_cost, shape)
        self._board = Board(with_unknown_as_walls(stored, movement.slopes), movement)
        self._engine: GridEngine = GridEngine(self._board)
        self._costs: NDArray[np.float64] | None = None
        self._info = MapInfo(frame=frame)
        self.reading = ""  # How its file was understood, if it has one.
        self.start = start
        self.goals = goals

    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Any) -> "Grid":
        """A grid with a wall wherever `mask` is true or not zero, and a cost of 1 elsewhere.

        >>> Grid.from_walls([[0, 1]]).costs
        array([[ 1., inf]])
        """
        return cls(walls_as_costs(mask), **options)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array of costs."""
        return self._shape

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each cell's cost in a read-only array of floats, with infinity for a wall."""
        return self._engine.lock.reading(self._read_costs)

    def _read_costs(self) -> NDArray[np.float64]:
        if self._costs is None:
            costs = as_floats(inner(self._board.costs))
            costs.setflags(write=False)
            self._costs = costs
        return self._costs

    @property
    def links(self) -> list[tuple[Cell, Cell, float]]:
        """Each link's first cell, second cell and cost. One that goes both ways is there twice."""
        return self._engine.lock.reading(self._board.links.listed)

    @property
    def start(self) -> Cell | None:
        """Where a search begins if it names no start."""
        return self._start

    @start.setter
    def start(self, cell: Cell | None) -> None:
        self._start = None if cell is None else self.check_state(cell, "start")

    @property
    def goals(self) -> tuple[Cell, ...]:
        """Where a search heads if it names no goal."""
        return self._goals

    @goals.setter
    def goals(self, cells: Iterable[Cell]) -> None:
        if not isinstance(cells, Iterable):
            raise InputError(f"goals must be a list of cells, not {brief(cells)}")
        self._goals = tuple(self.check_state(cell, "goal") for cell in cells)

    def to_world(self, cells: ArrayLike) -> NDArray[np.float64]:
        """The x and y, in map units, of a cell's centre or of each of several, such as a path."""
        return self._info.any_frame().centres(cells, self._board.lattice)

    def to_cell(self, xy: ArrayLike, *, drop_outside: bool = False) -> Any:
        """The cell that holds a point in map units. For several points, an array of cells.

        A point that is off the map, infinite or NaN is an error. Among several, as in a laser scan,
        `drop_outside` leaves it out.
        """
        return self._info.cells_at(xy, self._board.lattice, self._shape, drop_outside)

    def nearest_open(self, cell: Cell) -> Cell:
        """The open cell whose centre is nearest in a straight line. An open cell is its own.

        >>> Grid([[0, 0, 1], [0, 0, 0]]).nearest_open((1, 0))
        (0, 2)
        """
        from wayout.grid.nearby import nearest_open

        return self._engine.lock.reading(nearest_open, self._board, self._inside(cell, "cell"))

    def __getitem__(self, key: Any) -> Any:
        """The cost of entering a cell, or an array of them for slices. A wall is infinity."""
        if not isinstance(key, GridPath) and is_one_cell(key):
            return self._board.cost_at(self._inside(key, "cell"))
        key = self._select(key).key
        return self._engine.lock.reading(lambda: as_floats(inner(self._board.costs)[key]))

    def __setitem__(self, key: Any, costs: ArrayLike) -> None:
        """Change cells: one, slices, lists of rows and columns, a mask or a path.

        It waits for running calls. What `prepare` built is used for as long as it is still right.

        >>> grid = Grid([[1, 1, 1], [1, 1, 1]])
        >>> grid[0, 1] = 0
        >>> grid[1, 1:] = 2.5
        >>> grid.costs
        array([[1. , inf, 1. ],
               [1. , 2.5, 2.5]])
        """
        where = self._select(key)
        new_costs = assignment.checked_costs(costs, where, self._board.movement.zero_is_free)
        with self._engine.lock.editing():
            self._assign(where, new_costs)

    def _assign(self, where: Selection, new_costs: assignment.NewCosts) -> None:
        if assignment.changes(self._board, where, new_costs):
            self._costs = None
            if self._info.picture is not None or self._info.real_walls is not None:
                self._info = self._info._replace(picture=None, real_walls=None)
            self._engine.set_costs(where, new_costs)

    def _select(self, key: Any) -> Selection:
        key = tuple(np.asarray(key).T) if isinstance(key, GridPath) else key
        if is_one_cell(key):
            return one_cell(self._inside(key, "cell"), self._shape, self._board.reach)
        return select(key, self._shape, self._board.reach, self._inside)

    __iter__ = None  # Or Python would iterate by `grid[0]`, `grid[1]`, ...

    def link(self, a: Cell, b: Cell, cost: float = 1, both_ways: bool = True) -> None:
        """Add a portal or a stair: one move from `a` to `b`, whose whole cost is `cost`.

        It replaces any link from `a` to `b`. While either end is a wall, it is shut.

        >>> import wayout
        >>> grid = Grid([[1] * 10])
        >>> grid.link((0, 0), (0, 9), 1)
        >>> print(wayout.solve(grid, (0, 2), (0, 8)).path.directions())
        left 2, to (0, 9), left 1
        """
        cost = amount("a link's cost", cost)
        if self.turn_cost:
            raise InputError("a link has no heading, so a grid with a turn cost cannot have one")
        with self._engine.lock.editing():
            a, b = (self._open_cell(end, "link's end") for end in (a, b))
            if a == b:
                raise InputError(f"a link joins two cells, and both its ends are {a}")
            self._engine.set_links([(a, b), (b, a)] if both_ways else [(a, b)], cost)

    def unlink(self, a: Cell, b: Cell, both_ways: bool = True) -> None:
        """Remove the link from `a` to `b`, and with `both_ways` any that leads back."""
        a, b = (self._inside(end, "link's end") for end in (a, b))
        with self._engine.lock.editing():
            links, ways = self._board.links, [(a, b), (b, a)] if both_ways else [(a, b)]
            if not (ways := [way for way in ways if links.has(*way)]):
                raise InputError(f"there is no link from {a} to {b}; grid.links lists them")
            self._engine.set_links(ways, None)

    def for_agent(self, size: int | tuple[int, ...]) -> "Grid":
        """A grid for a unit of `size` by `size` cells, or `(rows, cols)`, placed by its top left.

        A cell is open if the unit fits there, and costs as much as the dearest that it covers.

        >>> Grid([[1, 1, 0], [1, 3, 1]]).for_agent(2).costs
        array([[ 3., inf, inf],
               [inf, inf, inf]])
        """
        size = footprint_of(size, len(self._shape))
        what = f"a unit of {size_in_words(size)}" if max(size) > 1 else ""
        if what and self._board.lattice.layout:
            raise InputError(f"{what} needs square cells; here, use inflate for a large unit")
        return self._with_clearance(partial(clearance.for_footprint, size=size), what)

    def inflate(
        self,
        radius: float,
        *,
        units: Literal["cells", "map"] = "cells",
        fade_to: float | None = None,
    ) -> "Grid":
        """A grid for a round robot: walls also where a wall's centre is within `radius`.

        The edge of the map is no wall.

        Args:
            units: "map" measures in the map's own units, such as metres, or else by `cell_size`.
            fade_to: Cells nearer a wall than this cost more, up to 10 times as much at the radius.
                So a path keeps to the middle, but still fits through a narrow door.

        >>> Grid([[0, 1, 1], [1, 1, 1]]).inflate(1).costs
        array([[inf, inf,  1.],
               [inf,  1.,  1.]])
        """
        movement, frame = self._board.movement, self._info.frame
        return self._inflated(options.inflation_of(movement, frame, radius, units, fade_to))

    def _inflated(self, inflation: Inflation) -> "Grid":
        def change(costs: NDArray[Any]) -> NDArray[Any]:
            nonlocal inflation
            if inflation.fade_to is not None:
                inflation = inflation._replace(base_costs=costs.copy())
            return inflation.applied_to(costs, self._board.lattice)

        has_effect = inflation.radius or inflation.fade_to
        grid = self._with_clearance(change, f"a radius of {inflation.radius:g}" * bool(has_effect))
        if has_effect and not self._info.clearance:
            grid._info = grid._info._replace(inflation=inflation)
        return grid

    def add_obstacles(self, cells: Any) -> None:
        """Make walls of some cells or a mask, with the clearance that `inflate` gave the others.

        It takes time in proportion to the cells that it changes, and keeps a prepared grid's
        landmarks.

        >>> safe = Grid([[1, 1, 1, 1]]).inflate(1)
        >>> safe.add_obstacles([(0, 0)])
        >>> safe.costs
        array([[inf, inf,  1.,  1.]])
        """
        obstacles, board, info = cells_within(self._shape, cells, "cells"), self._board, self._info
        if info.clearance and info.inflation is None:
            raise InputError(
                f"this grid leaves room for {info.clearance}, but not by a single inflate; "
                "add the obstacles to the first grid, and make this one again"
            )
        with self._engine.lock.editing():
            key, costs = tuple(obstacles.T), np.full(len(obstacles), math.inf)
            if info.inflation is not None and len(obstacles):
                key, costs = info.inflation.around(obstacles, board.costs, board.lattice)
            where = self._select(key)
            self._assign(where, assignment.checked_costs(costs, where, zero_is_free=True))

    def with_costs(self, costs: ArrayLike) -> "Grid":
        """A grid of other costs, with this one's place in the world, moves, links and ends.

        >>> level = Grid([[1, 1]], moves=8, start=(0, 0))
        >>> level.with_costs(level.costs * 3)
        <Grid 1x2, 8-way, start (0, 0), goals []>
        """
        movement = self._board.movement
        stored = store(costs, movement.zero_is_free)
        if inner(stored).shape != self._shape:
            raise InputError(
                f"costs must have the grid's shape, {self._shape}, not {inner(stored).shape}"
            )
        grid = self._derived(lambda _: with_unknown_as_walls(stored, movement.slopes))
        grid._info = self._engine.lock.reading(
            lambda: self._info.with_other_costs(self._board.costs, grid._board.costs)
        )
        return grid

    def _derived(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> "Grid":
        """A grid like this one, whose padded costs are a function of this one's."""
        board, grid = self._board, Grid.__new__(Grid)
        snapshot = self._engine.lock.reading(lambda: board.snapshot(change(board.costs)))
        grid.__setstate__(self._state((snapshot, {})))
        return grid

    def _with_clearance(self, change: Callable[[NDArray[Any]], NDArray[Any]], what: str) -> "Grid":
        board, info = self._board, self._info
        if what and board.thin_walls is not None:
            raise InputError(f"{what} needs a grid whose walls are whole cells, not thin ones")
        grid, walls = self._engine.lock.reading(
            lambda: (self._derived(change), np.packbits(~is_open(board.costs)))
        )
        grid._info = info._replace(
            clearance=what or info.clearance,
            real_walls=walls if info.real_walls is None else info.real_walls,
            inflation=None if what else info.inflation,
        )
        return grid

    def smooth(self, result: Result, *, avoid: Any = None) -> Result:
        """The result with its path pulled taut into waypoints, and never dearer than it was.

        A line costs the integral of the cells that it crosses. It needs square cells, and no links,
        slopes or turn cost. If the search had cells to `avoid`, pass them here too.

        >>> import wayout
        >>> grid = Grid([[1] * 5] * 4)
        >>> taut = grid.smooth(wayout.solve(grid, (0, 0), (3, 4)))
        >>> taut.path, taut.cost
        (GridPath([(0, 0), (3, 4)]), 5.0)
        """
        from wayout.grid.restrictions import smoothed_avoiding

        taut = self._engine.lock.reading(smoothed_avoiding, self._engine, result, avoid)
        return dataclasses.replace(taut, path=self.path_of(taut.path))

    def prepare(self) -> None:
        """Spend some time and memory now, so that each later "auto" search is much quicker.

        Other threads wait meanwhile. No edit makes an answer stale, and landmarks outlast any that
        only closes cells or raises costs. After other edits, call it again for the full speed.

        >>> import wayout
        >>> grid = Grid([[1, 0, 1], [1, 1, 1]])
        >>> grid.prepare()
        >>> wayout.solve(grid, (0, 0), (0, 2)).algorithm
        'hierarchy'
        """
        with self._engine.lock.editing():
            self._engine.prepare()

    def copy(self) -> "Grid":
        """A grid like this one, and prepared if it is. An edit of either leaves the other alone."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        return self._state(self._engine.lock.reading(self._engine.snapshot))

    def _state(self, engine: tuple[Any, ...]) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(("_costs", "_board")) | {"_engine": engine}

    def __setstate__(self, state: dict[str, Any]) -> None:
        engine = GridEngine.restored(*state["_engine"])
        vars(self).update(state, _engine=engine, _board=engine.board)

    def __repr__(self) -> str:
        ends = f"start {self.start}, goals {brief(list(self.goals))}"
        return f"<Grid {size_in_words(self._shape)}, {self._board.lattice.in_words()}, {ends}>"

    def _repr_png_(self, path: GridPath | None = None) -> bytes:
        from wayout.lab.pictures import notebook_png  # The one import that runs against the layers.

        return notebook_png(self, path)

    def _inside(self, cell: Any, role: str) -> Cell:
        return cell_within(self._shape, cell, role)

    def _open_cell(self, given: Any, role: str, or_else: str = "") -> Cell:
        cell = cell_within(self._shape, given, role)
        if self._board.cost_at(cell) == math.inf:
            needs_room = self._info.clearance
            or_near = f", or leaves no room for {needs_room}" if needs_room else ""
            advice = self._info.wall_advice and f"; {self._info.wall_advice}"
            raise InputError(
                f"the {role} {cell} is in a wall{or_near}; choose an open cell{or_else}{advice}"
            )
        return cell

    # What follows makes a grid a `Space`.

    def successors(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield `(cell, cost)` for each step: up, down, left, right, then diagonals and links."""
        return stepping.successors_on(self._board, self._inside(state, "cell"))

    def predecessors(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield `(cell, cost)` for each step or link that leads into a cell."""
        return stepping.predecessors_on(self._board, self._inside(state, "cell"))

    def default_start(self) -> Cell:
        if self._start is None:
            raise InputError(
                'the maze has no start; pass start (--start ROW,COL), or mark "S" in its file'
            )
        return self._start

    def default_goals(self) -> Sequence[Cell]:
        if not self._goals:
            raise InputError(
                'the maze has no goal; pass goal (--goal ROW,COL), or mark "E" in its file'
            )
        return self._goals

    def check_state(self, state: Any, role: Role) -> Cell:
        if role == "start":
            return self._open_cell(state, role, ", as nearest_open (--nearest-open) does")
        if role == "goal":
            return self._open_cell(
                state,
                role,
                ", or pass within (--within) to stop near it, or partial to get as near as can be",
            )
        return self._inside(state, "goal" if role == "target" else "cell")

    def heuristic_for(self, goals: Sequence[Cell], name: str | None) -> Heuristic | None:
        if name is None and not goals:
            return None
        return stepping.heuristic_on(self._board, goals, name)

    def nearness_to(self, goals: Sequence[Cell]) -> Heuristic | None:
        return stepping.nearness_on(self._board, goals) if goals else None

    def path_of(self, states: Sequence[Cell]) -> GridPath:
        if type(states) is GridPath:
            return GridPath(states._cells, self, self._board.lattice)
        cells = np.array(states, np.int32).reshape(-1, len(self._shape))
        return GridPath(cells, self, self._board.lattice)


def _fast_solve(grid: Grid, algorithm: Algorithm | None, start: Any, goal: Any) -> Result | None:
    engine = grid._engine
    return engine.lock.reading(solve_pair, engine, grid, algorithm, start, goal)


FAST_SOLVERS[Grid] = _fast_solve


@restricted.register
def _restricted(grid: Grid, query: Query, avoid: Any, within: Any, run: Any) -> Result:
    from wayout.grid.restrictions import answer_restricted

    def view_on(engine: GridEngine) -> Grid:
        view = object.__new__(type(grid))
        vars(view).update(vars(grid), _engine=engine, _board=engine.board)
        return view

    return answer_restricted(grid._engine, view_on, query, avoid, within, run)


@restricted_field.register
def _restricted_field(grid: Grid, query: Any, avoid: Any) -> Any:
    from wayout.grid.restrictions import field_avoiding

    return field_avoiding(grid._engine, query, avoid)
