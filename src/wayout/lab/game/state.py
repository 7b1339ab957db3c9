"""The game's logic, independent of its interface: the player, undo history, hints and score."""

import math
from typing import cast

from wayout.grid.fields import GridDistances
from wayout.grid.model import Grid
from wayout.grid.moves import DIRECTIONS, STEPS, Cell
from wayout.lab.game.commands import CommandHistory, MoveCommand, Player, trail_of
from wayout.lab.summary import format_cost
from wayout.search.surveys import distances
from wayout.search.tolerances import is_tie


class GameState:
    """The state of one game, with a method for each action that the player can take.

    Attributes:
        message: What to tell the player about the last action.
        hinted: The cell that the last action pointed to, if it was a hint.
    """

    def __init__(self, maze: Grid) -> None:
        self.maze = maze
        self.player = Player(maze)
        self._history = CommandHistory()
        self._to_exit = cast(
            GridDistances, distances(maze, starts=maze.default_goals(), reverse=True)
        )
        self._best = self._to_exit.path(self.player.position)
        self._best_cost = self._to_exit[self.player.position]
        self.hinted: Cell | None = None
        self.message = ""
        self._set_message("Find the exit.")

    @property
    def is_at_exit(self) -> bool:
        return self.player.position in self.maze.goals

    @property
    def trail(self) -> set[Cell]:
        return set(trail_of(self.player))

    def move(self, direction: str) -> None:
        moved = self.is_at_exit or self._history.execute(MoveCommand(self.player, direction))
        self._set_message("" if moved else "Blocked.")

    def undo(self) -> None:
        self._set_message("" if self._history.undo() else "Nothing to undo.")

    def redo(self) -> None:
        self._set_message("" if self._history.redo() else "Nothing to redo.")

    def hint(self) -> None:
        (row, col), step = self.player.position, self._to_exit.next_step(self.player.position)
        if step is None:
            self._set_message("No way leads to the exit.")
            return
        direction = list(STEPS).index((step[0] - row, step[1] - col))
        self._set_message(f"Hint: go {DIRECTIONS[direction]}.")
        self.hinted = step

    def score(self) -> str:
        return f"Moves {self.player.moves}   Cost {format_cost(self.player.cost)}"

    def _set_message(self, message: str) -> None:
        self.hinted, self.message = None, self._verdict() if self.is_at_exit else message

    def _verdict(self) -> str:
        cost, best = self.player.cost, self._best_cost
        outcome = f"Out in {self.player.moves} moves at cost {format_cost(cost)}"
        if is_tie(cost, best):
            return f"{outcome}: that is the optimum!"
        excess = f"{cost / best - 1:.0%} over" if 0 < best < math.inf else "over"
        return (
            f"{outcome}: {excess} the optimum, {format_cost(best)} in {len(self._best) - 1} moves."
        )
