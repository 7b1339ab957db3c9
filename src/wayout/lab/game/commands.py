"""The Command pattern: moves are objects, so that they can be undone and redone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from wayout._core.errors import InputError, brief
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.grid.moves import COL_STEP, DIRECTIONS, ROW_STEP, Cell


class Player:
    """A player in a maze, who begins at `start` or by default at the maze's start.

    >>> player = Player(Grid([[1, 1]]), (0, 1))
    >>> player.position, player.moves, player.cost
    ((0, 1), 0, 0)
    """

    def __init__(self, maze: Grid, start: Cell | None = None) -> None:
        if not isinstance(maze, Grid):
            raise InputError(f"a player needs a Grid to walk, not {brief(maze)}")
        access.require_squares(maze, "a player")
        self._maze = maze
        self._trail = [maze.check_state(maze.default_start() if start is None else start, "start")]
        self._costs: list[float] = [0]  # The cumulative cost at each cell of the trail.

    @property
    def position(self) -> Cell:
        """The cell that the player is on."""
        return self._trail[-1]

    @property
    def moves(self) -> int:
        """How many moves have been made and not undone."""
        return len(self._trail) - 1

    @property
    def cost(self) -> float:
        """The total cost of the moves that have been made and not undone."""
        return self._costs[-1]

    def _step(self, direction: int) -> bool:
        row, col = self.position
        cell = row + ROW_STEP[direction], col + COL_STEP[direction]
        successors = self._maze.successors(self.position)
        cost = min((cost for to, cost in successors if to == cell), default=None)
        if cost is not None:
            self._trail.append(cell)
            self._costs.append(self.cost + cost)
        return cost is not None

    def _step_back(self) -> None:
        del self._trail[-1], self._costs[-1]


def trail_of(player: Player) -> Sequence[Cell]:
    """The cells that the player has walked through, from the start to the current position."""
    return player._trail


class Command(ABC):
    """An action that can be undone. Subclass it to add a new kind of action.

    >>> door = Grid([[1]])
    >>> class Shut(Command):
    ...     def execute(self):
    ...         door[0, 0] = 0
    ...         return True
    ...     def undo(self):
    ...         door[0, 0] = 1
    >>> history = CommandHistory()
    >>> history.execute(Shut()), door[0, 0], history.undo(), door[0, 0]
    (True, inf, True, 1)
    """

    @abstractmethod
    def execute(self) -> bool:
        """Perform the action and return True, or change nothing and return False."""

    @abstractmethod
    def undo(self) -> None:
        """Reverse the last successful `execute`."""


class MoveCommand(Command):
    """One step "up", "down", "left" or "right", or on an 8-way grid "up-left" and so on.

    >>> player = Player(Grid([[1, 4]]), (0, 0))
    >>> MoveCommand(player, "up").execute(), MoveCommand(player, "right").execute(), player.cost
    (False, True, 4)
    """

    def __init__(self, player: Player, direction: str) -> None:
        if not isinstance(player, Player):
            raise InputError(
                f"MoveCommand takes a Player and then a direction, not {brief(player)}"
            )
        if not (isinstance(direction, str) and direction in DIRECTIONS):
            raise InputError(
                f"there is no direction {brief(direction)}; choose from {', '.join(DIRECTIONS)}"
            )
        self._player = player
        self._direction = DIRECTIONS.index(direction)
        self._times_done = 0

    def execute(self) -> bool:
        moved = self._player._step(self._direction)
        self._times_done += moved
        return moved

    def undo(self) -> None:
        if self._times_done:
            self._times_done -= 1
            self._player._step_back()


class CommandHistory:
    """Runs commands and remembers them. Each method returns whether anything happened.

    >>> player, history = Player(Grid([[1, 3, 0]]), (0, 0)), CommandHistory()
    >>> [history.execute(MoveCommand(player, "right")) for _ in range(2)]
    [True, False]
    >>> history.undo(), player.position, history.redo(), player.position, player.cost
    (True, (0, 0), True, (0, 1), 3)
    """

    def __init__(self) -> None:
        self._done: list[Command] = []
        self._undone: list[Command] = []

    def execute(self, command: Command) -> bool:
        """Run a command. If it succeeds, record it and clear the redo stack."""
        if not command.execute():
            return False
        self._done.append(command)
        self._undone.clear()
        return True

    def undo(self) -> bool:
        """Undo the last command."""
        if not self._done:
            return False
        self._done[-1].undo()
        self._undone.append(self._done.pop())
        return True

    def redo(self) -> bool:
        """Redo the last command that was undone."""
        if not (self._undone and self._undone[-1].execute()):
            return False
        self._done.append(self._undone.pop())
        return True
