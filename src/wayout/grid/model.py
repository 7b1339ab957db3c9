"""`Grid`: a rectangle of cells, each a wall or a cost."""

import copy
import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayout._core.errors import InputError, brief
from wayout.grid.arguments import amount, cell_size_of, cell_within, footprint_of, one_of
from wayout.grid.board import Board
from wayout.grid.costs import as_floats, as_table, is_open, store, wall_of
from wayout.grid.edit import assignment, clearance
from wayout.grid.edit.selection import Selection, is_one_cell, one_cell, select
from wayout.grid.engine import GridEngine
from wayout.grid.fast_solve import solve_pair
from wayout.grid.map_info import MapInfo
from wayout.grid.moves import COL_STEP, CORNER_RULES, ROW_STEP, Cell, Corners
from wayout.grid.path import GridPath
from wayout.grid.search.heuristics import TIGHTEST, python_heuristic
from wayout.search.algorithms import Algorithm
from wayout.search.result import Result, as_cost
from wayout.search.solver import FAST_SOLVERS
from wayout.search.space import Heuristic, Role, Space


class Grid(Space):
    """A map to search. Its states are cells, `(row, col)` from the top left.

    Args:
        costs: Any 2-D array-like; the grid keeps its own copy. A value is the cost of entering the
            cell. `False`, 0, infinity, NaN and masked cells are walls.
        moves: 4, or 8 to allow diagonal steps, which are √2 long.
        corners: Which diagonal steps may pass a wall. "never": both cells beside the step must be
            open. "cut": one must be. "squeeze": neither need be.
        edge_cost: What a step pays for each unit of its length. "enter": the cell that it enters.
            "mean": the mean of its two cells.
        zero: "free" makes a cost of 0 a free step, not a wall.
        cell_size: The length of a straight step, or a height and a width. With a map's own, a path
            costs so much for each metre and not for each cell.
        start: Where a search begins if it names no start.
        goals: Where a search heads if it names no goal.

    >>> grid = Grid([[1, 0, 1], [1, 3, 1]])
    >>> grid.shape, grid[1, 1], grid[0, 1]
    ((2, 3), 3, inf)
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        moves: int = 4,
        corners: Corners = "never",
        edge_cost: Literal["enter", "mean"] = "enter",
        zero: Literal["wall", "free"] = "wall",
        cell_size: float | tuple[float, float] = 1,
        start: Cell | None = None,
        goals: Iterable[Cell] = (),
    ) -> None:
        moves = one_of("moves", moves, (4, 8))
        corners = one_of("corners", corners, CORNER_RULES)
        self._edge_cost = one_of("edge_cost", edge_cost, ("enter", "mean"))
        self._zero = one_of("zero", zero, ("wall", "free"))
        stored = store(costs, zero_is_free=zero == "free")
        self._board = Board(stored, moves, corners, edge_cost == "mean", cell_size_of(cell_size))
        self._engine: GridEngine = GridEngine(self._board)
        self._shape = (stored.shape[0] - 2, stored.shape[1] - 2)
        self._costs: NDArray[np.float64] | None = None
        self._info = MapInfo()
        self.reading = ""  # How its file was understood, if it has one.
        self.start = start
        self.goals = goals

    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Any) -> "Grid":
        """A grid with a wall wherever `mask` is true or not zero, and a cost of 1 elsewhere.

        >>> Grid.from_walls([[0, 1]]).costs
        array([[ 1., inf]])
        """
        walls, masked = as_table(mask, "mask")
        return cls(walls == 0 if masked is None else (walls == 0) & ~masked, **options)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self._shape

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each cell's cost in a read-only array of floats, with infinity for a wall."""
        return self._engine.lock.reading(self._read_costs)

    def _read_costs(self) -> NDArray[np.float64]:
        if self._costs is None:
            costs = as_floats(self._board.costs[1:-1, 1:-1])
            costs.setflags(write=False)
            self._costs = costs
        return self._costs

    @property
    def moves(self) -> int:
        """4 or 8."""
        return self._board.moves

    @property
    def corners(self) -> str:
        """The corner rule: "never", "cut" or "squeeze"."""
        return self._board.corners

    @property
    def edge_cost(self) -> str:
        """What a step pays for: "enter" or "mean"."""
        return self._edge_cost

    @property
    def zero(self) -> str:
        """What a cost of 0 means: "wall" or "free"."""
        return self._zero

    @property
    def cell_size(self) -> tuple[float, float]:
        """The lengths of a step down and of a step across."""
        return self._board.cell_size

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
        return self._info.any_frame().centres(cells)

    def to_cell(self, xy: ArrayLike) -> Cell:
        """The cell that holds a point in map units."""
        row, col = self._info.any_frame().cell_at(xy)
        if not (0 <= row < self._shape[0] and 0 <= col < self._shape[1]):
            extent = self._info.any_frame().extent_in_words(*self._shape)
            raise InputError(f"the point {brief(xy)} is outside the map, whose {extent}")
        return row, col

    def __getitem__(self, key: Any) -> Any:
        """The cost of entering a cell, or an array of them for slices. A wall is infinity."""
        if not isinstance(key, GridPath) and is_one_cell(key):
            (row, col), costs = self._inside(key, "cell"), self._board.costs
            cost = costs.item(row + 1, col + 1)
            return math.inf if cost == wall_of(costs) else cost
        key = self._select(key).key
        return self._engine.lock.reading(lambda: as_floats(self._board.costs[1:-1, 1:-1][key]))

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
        new_costs = assignment.checked_costs(costs, where, zero_is_free=self._zero == "free")
        with self._engine.lock.editing():
            if assignment.changes(self._board, where, new_costs):
                self._costs = None
                if self._info.picture is not None or self._info.real_walls is not None:
                    self._info = self._info._replace(picture=None, real_walls=None)
                self._engine.set_costs(where, new_costs)

    def _select(self, key: Any) -> Selection:
        key = tuple(np.asarray(key).T) if isinstance(key, GridPath) else key
        if is_one_cell(key):
            return one_cell(self._inside(key, "cell"), self._shape)
        return select(key, self._shape, self._inside)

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

    def for_agent(self, size: int | tuple[int, int]) -> "Grid":
        """A grid for a unit of `size` by `size` cells, or `(rows, cols)`, placed by its top left.

        A cell is open if the unit fits there, and costs as much as the dearest that it covers.

        >>> Grid([[1, 1, 0], [1, 3, 1]]).for_agent(2).costs
        array([[ 3., inf, inf],
               [inf, inf, inf]])
        """
        rows, cols = size = footprint_of(size)
        return self._with_clearance(
            lambda costs: clearance.for_footprint(costs, size),
            f"a unit of {rows}x{cols}" if size != (1, 1) else "",
        )

    def inflate(self, radius: float) -> "Grid":
        """A grid for a round robot: walls also where a wall's centre is within `radius` cells.

        The edge of the map is no wall.

        >>> Grid([[0, 1, 1], [1, 1, 1]]).inflate(1).costs
        array([[inf, inf,  1.],
               [inf,  1.,  1.]])
        """
        return self._inflated(amount("radius", radius), (1.0, 1.0))

    def _inflated(self, radius: float, spacing: tuple[float, float]) -> "Grid":
        return self._with_clearance(
            lambda costs: clearance.inflated(costs, radius, spacing),
            f"a radius of {radius:g}" if radius else "",
        )

    def _with_clearance(self, change: Callable[[NDArray[Any]], NDArray[Any]], what: str) -> "Grid":
        board = self._board
        if what and board.thin_walls is not None:
            raise InputError(f"{what} needs a grid whose walls are whole cells, not thin ones")
        grid = Grid.__new__(Grid)
        snapshot, walls = self._engine.lock.reading(
            lambda: (board.snapshot(change(board.costs)), np.packbits(~is_open(board.costs)))
        )
        grid.__setstate__(self._state((snapshot, {})))
        grid._info = self._info._replace(
            clearance=what or self._info.clearance,
            real_walls=walls if self._info.real_walls is None else self._info.real_walls,
        )
        return grid

    def smooth(self, result: Result) -> Result:
        """The result with its path pulled taut into waypoints, and their true length as its cost.

        It needs a grid of one cost with no links. The path is near the shortest, and never longer
        than it was.

        >>> import wayout
        >>> grid = Grid([[1] * 5] * 4)
        >>> taut = grid.smooth(wayout.solve(grid, (0, 0), (3, 4)))
        >>> taut.path, taut.cost
        (GridPath([(0, 0), (3, 4)]), 5.0)
        """
        from wayout.grid.search.smoothing import smoothed

        taut = self._engine.lock.reading(smoothed, self._board, result)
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
        rows, cols = self._shape
        ends = f"start {self.start}, goals {brief(list(self.goals))}"
        return f"<Grid {rows}x{cols}, {self.moves}-way, {ends}>"

    def _repr_png_(self, path: GridPath | None = None) -> bytes:
        from wayout.lab.pictures import notebook_png  # The one import that runs against the layers.

        return notebook_png(self, path)

    def _inside(self, cell: Any, role: str) -> Cell:
        return cell_within(self._shape, cell, role)

    def _open_cell(self, given: Any, role: str, or_else: str = "") -> Cell:
        row, col = cell = cell_within(self._shape, given, role)
        board = self._board
        if board.costs.item(row + 1, col + 1) == board.wall:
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
        row, col = self._inside(state, "cell")
        board = self._board
        exits, here = board.exits.item(row + 1, col + 1), board.costs.item(row + 1, col + 1)
        for direction in range(board.moves):
            if exits >> direction & 1:
                next_row, next_col = row + ROW_STEP[direction], col + COL_STEP[direction]
                cost = board.costs.item(next_row + 1, next_col + 1)
                if board.mean_costs:
                    cost = 0.5 * here + 0.5 * cost
                yield (
                    (next_row, next_col),
                    as_cost(cost * board.exact.lengths.item(direction), board.has_whole_steps),
                )
        if board.links and self[row, col] < math.inf:
            for head, link_cost in board.links.out_of.get((row, col), {}).items():
                if self[head] < math.inf:
                    yield head, as_cost(link_cost, board.has_whole_steps)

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
            return self._open_cell(state, role)
        if role == "goal":
            return self._open_cell(
                state, role, ", or solve for it with partial to get as near as can be"
            )
        return self._inside(state, "goal" if role == "target" else "cell")

    def heuristic_for(self, goals: Sequence[Cell], name: str | None) -> Heuristic | None:
        if name is None and not goals:
            return None
        name = TIGHTEST[self.moves] if name is None else name
        return python_heuristic(goals, name, self._board.least_rate, self._board.links)

    def nearness_to(self, goals: Sequence[Cell]) -> Heuristic | None:
        return python_heuristic(goals, "euclidean", 1.0) if goals else None

    def path_of(self, states: Sequence[Cell]) -> GridPath:
        cells = (
            states._cells if type(states) is GridPath else np.array(states, np.int32).reshape(-1, 2)
        )
        return GridPath(cells, self)


def _fast_solve(grid: Grid, algorithm: Algorithm | None, start: Any, goal: Any) -> Result | None:
    engine = grid._engine
    return engine.lock.reading(solve_pair, engine, grid, algorithm, start, goal)


FAST_SOLVERS[Grid] = _fast_solve
