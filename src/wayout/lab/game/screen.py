"""The game's terminal interface and key bindings."""

import math
import signal
from itertools import groupby
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Footer, Static

from wayout.grid import access
from wayout.grid.moves import Cell
from wayout.lab import terminal
from wayout.lab.game.state import GameState
from wayout.lab.layers import Layer
from wayout.lab.thin_walls import wall_marks

# A terminal sends letters and not keys. These are on the same keys in the Russian layout.
_RUSSIAN = dict(zip("wasdurhq", "\u0446\u0444\u044b\u0432\u0433\u043a\u0440\u0439", strict=True))


def _letter(latin: str) -> str:
    """What a letter's key sends in either layout, with Caps Lock or without."""
    letters = latin + _RUSSIAN[latin]
    return ",".join(letters + letters.upper())


_KEYS = {
    "up": f"up,{_letter('w')},8",
    "down": f"down,{_letter('s')},2",
    "left": f"left,{_letter('a')},4",
    "right": f"right,{_letter('d')},6",
    "up-left": "home,7",
    "up-right": "pageup,9",
    "down-left": "end,1",
    "down-right": "pagedown,3",
}


class MazeView(Widget):
    """The part of the maze around the player. Cells are two columns wide, to look square."""

    DEFAULT_CSS = "MazeView { height: 1fr; content-align: center middle; }"

    def __init__(self, state: GameState) -> None:
        super().__init__()
        self._state = state
        thin_walls = access.thin_walls_of(state.maze)
        self._marks = None if thin_walls is None else wall_marks(thin_walls)

    def render(self) -> Text:
        state = self._state
        centre, shape = state.player.position, state.maze.shape
        if self._marks is not None:
            centre, shape = (
                (2 * centre[0] + 1, 2 * centre[1] + 1),
                (len(self._marks), self._marks.shape[1]),
            )
        rows, cols = map(_window, centre, shape, (self.size.height, self.size.width // 2))
        trail, text = state.trail, Text(no_wrap=True)
        for row in rows:
            cells = (self._appearance((row, col), trail) for col in cols)
            for layer, run in groupby(cells, key=lambda cell: cell[0]):
                background, foreground = terminal.COLOURS[layer]
                text.append(
                    "".join(mark for _, mark in run),
                    Style(color=f"color({foreground})", bgcolor=f"color({background})"),
                )
            text.append("\n" * (row != rows[-1]))
        return text

    def _appearance(self, cell: Cell, trail: set[Cell]) -> tuple[Layer, str]:
        """A cell's layer and its text, which keeps the game playable without colour."""
        if self._marks is not None:
            if not cell[0] & cell[1] & 1:
                return Layer.FLOOR, str(self._marks[cell])
            cell = cell[0] // 2, cell[1] // 2
        state, cost = self._state, self._state.maze[cell]
        if cell == state.player.position:
            return Layer.START, "@ "
        if cell in state.maze.goals:
            return Layer.GOAL, "E "
        if cell == state.hinted:
            return Layer.PATH, f"*{terminal.cost_symbol(cost)}"
        if cost == math.inf:
            return Layer.WALL, "##"
        mark = terminal.cost_symbol(cost)
        return (
            (Layer.EXPLORED, f"{mark.strip() or '.'} ")
            if cell in trail
            else (Layer.FLOOR, f"{mark} ")
        )


def _window(centre: int, length: int, available: int) -> range:
    """A range of up to `available` rows or columns, centred on `centre` where possible."""
    first = max(min(centre - available // 2, length - available), 0)
    return range(first, min(first + available, length))


class Game(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = "Static { padding: 0 1; height: auto; } #score { text-style: bold; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(_KEYS["up"].partition(",")[0], "move('up')", "move", key_display="arrows/wasd"),
        *(
            Binding(keys.removeprefix("up,"), f"move({direction!r})", show=False)
            for direction, keys in _KEYS.items()
        ),
        Binding(f"{_letter('u')},ctrl+z,backspace", "undo", "undo"),
        Binding(f"{_letter('r')},ctrl+y", "redo", "redo"),
        Binding(f"{_letter('h')},question_mark", "hint", "hint"),
        Binding(f"{_letter('q')},escape", "quit", "quit"),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]

    def __init__(self, state: GameState) -> None:
        super().__init__()
        self.state = state

    def compose(self) -> ComposeResult:
        yield Static(self.state.score(), id="score", markup=False)
        yield MazeView(self.state)
        yield Static(self.state.message, id="message", markup=False)
        yield Footer()

    def action_move(self, direction: str) -> None:
        self.state.move(direction)
        self._show()

    def action_undo(self) -> None:
        self.state.undo()
        self._show()

    def action_redo(self) -> None:
        self.state.redo()
        self._show()

    def action_hint(self) -> None:
        self.state.hint()
        self._show()

    def action_interrupt(self) -> None:
        self.exit(return_code=128 + signal.SIGINT)

    def _show(self) -> None:
        self.query_one("#score", Static).update(self.state.score())
        self.query_one("#message", Static).update(self.state.message or " ")
        self.query_one(MazeView).refresh()
