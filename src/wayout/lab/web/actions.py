"""The server's API. Each action takes a request message and returns a reply message."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError
from wayout.formats.saved.writer import write_whole
from wayout.formats.writer import encode
from wayout.grid import access
from wayout.grid.generators.catalogue import generate
from wayout.grid.model import Grid
from wayout.lab.contenders import built_in
from wayout.lab.web import mazes, page, runs
from wayout.lab.web.uploads import read_upload
from wayout.lab.web.wire import field

SEARCH_SECONDS = 5.0
MAX_PANES = 4

Message = dict[str, Any]

_WARNINGS_LOCK = threading.Lock()  # Warning filters are shared by all threads.


def maze_message(grid: Grid, name: str, notes: list[str]) -> Message:
    """The message that gives the page a maze to display, with notes for the user."""
    access.require_squares(grid, "the lab in a browser")
    mazes.check_size(*grid.shape)
    if mazes.place_missing_ends(grid):
        notes = [*notes, "The file does not mark both ends, so they are placed far apart."]
    return {"maze": mazes.to_message(grid, name), "notes": notes}


def new_maze(message: Message) -> Message:
    kind, seed = field(message, "kind", str), field(message, "seed", int)
    mazes.check_size(*(size := (field(message, "rows", int), field(message, "cols", int))))
    return maze_message(generate(kind, size, seed=seed), f"{kind}, seed {seed}", [])


def open_files(message: Message) -> Message:
    with _WARNINGS_LOCK, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            grid, name = read_upload(message)
        except LimitError as error:
            cause = str(error).partition("; if the file is sound")[0]
            raise LimitError(f"{cause}; crop the map, or use wayout solve") from None
    return maze_message(
        grid, name, [f"Read {name} as {grid.reading}.", *(f"{each.message}." for each in caught)]
    )


def race(message: Message) -> Message:
    return {"runs": _race(mazes.from_message(message.get("maze")), message)}


def _race(grid: Grid, message: Message) -> list[Message]:
    algorithms = field(message, "algorithms", list)
    if not (
        0 < len(algorithms) <= MAX_PANES and all(each in runs.ALGORITHMS for each in algorithms)
    ):
        raise InputError(f"choose from 1 to {MAX_PANES} of {', '.join(runs.ALGORITHMS)}")
    return runs.race(
        grid,
        list(map(built_in, algorithms)),
        field(message, "heuristic", str | None),
        SEARCH_SECONDS,
    )


def save(message: Message) -> Message:
    grid, kind = mazes.from_message(message.get("maze")), field(message, "format", str)
    notes = []
    if kind == "html":
        name = field(message["maze"], "name", str)
        contents = page.self_contained([page.scene(grid, name, _race(grid, message))], name)
    elif kind == "wayout":
        write_whole(grid, file := io.BytesIO())
        contents = file.getvalue()
    elif grid.links or access.thin_walls_of(grid) is not None:
        raise InputError("Only a .wayout file holds thin walls or links. Save the whole maze.")
    elif kind == "npy":
        np.save(file := io.BytesIO(), grid.costs)
        contents, notes = file.getvalue(), ["It holds the costs, but not the start or the exit."]
    else:
        try:
            contents = encode(grid, "text")
        except InputError as error:
            cause = str(error).partition(";")[0]
            raise InputError(
                f"This cannot be saved as text: {cause}. Save the whole maze."
            ) from None
    if grid.moves == 8 and kind not in ("html", "wayout"):
        notes.append("This file does not say how to move; choose 8 moves when you open it.")
    return {"file": np.frombuffer(contents, np.uint8), "notes": notes}


ACTIONS: dict[str, Callable[[Message], Message]] = {
    "generate": new_maze,
    "open": open_files,
    "race": race,
    "save": save,
}
