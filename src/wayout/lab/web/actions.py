"""The server's API. Each action takes a request message and returns a reply message."""

import hashlib
import io
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from wayout._core.errors import InputError, LimitError
from wayout.formats.saved.writer import write_whole
from wayout.formats.writer import encode
from wayout.grid import access
from wayout.grid.generators.catalogue import generate
from wayout.grid.model import Grid
from wayout.lab.contenders import Contender
from wayout.lab.web import mazes, page, runs
from wayout.lab.web.ends import place_missing_ends
from wayout.lab.web.questions import in_words, question_for
from wayout.lab.web.uploads import left_out, read_upload, uploads_in, with_answer
from wayout.lab.web.wire import field, pack

SEARCH_SECONDS = 5.0
MAX_PANES = 4

Message = dict[str, Any]
Offered = dict[str, Contender]

_WARNINGS_LOCK = threading.Lock()  # Warning filters are shared by all threads.


def maze_message(grid: Grid, name: str, notes: list[str]) -> Message:
    """The message that gives the page a maze to display, with notes for the user."""
    mazes.check_grid(grid)
    if place_missing_ends(grid):
        notes = [*notes, "The file does not mark both ends, so they are placed far apart."]
    return {"maze": mazes.to_message(grid, name), "notes": notes}


def new_maze(message: Message) -> Message:
    kind, seed = field(message, "kind", str), field(message, "seed", int)
    mazes.check_size(*(size := (field(message, "rows", int), field(message, "cols", int))))
    return maze_message(generate(kind, size, seed=seed), f"{kind}, seed {seed}", [])


def open_files(message: Message) -> Message:
    """The reply has the maze, or a question about how to read it. A wrong answer is an error."""
    uploads, answer = uploads_in(message), field(message, "answer", dict | None) or {}
    main, options = uploads[0], with_answer(field(message, "options", dict), answer)
    with _WARNINGS_LOCK, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            grid = read_upload(main, options)
        except LimitError as error:
            cause = str(error).partition("; if the file is sound")[0]
            raise LimitError(f"{cause}; crop the map, or use wayout solve") from None
        except InputError as error:
            if (question := question_for(str(error))) is None:
                raise InputError(in_words(str(error))) from None
            if answer and question["problem"] == message.get("asked"):
                raise InputError("That does not settle it. Try another answer.") from None
            return {"question": question, "options": options}
    notes = [f"Read {main.name} as {grid.reading}.", *(f"{each.message}." for each in caught)]
    if others := left_out(uploads):
        notes.append(f"The lab shows one maze at a time, so it did not open {', '.join(others)}.")
    return maze_message(grid, main.name, [_without_advice(note) for note in notes])


def _without_advice(note: str) -> str:
    """Drop what a note says about flags, which the page does not have."""
    kept = [clause for clause in note.split("; ") if "--" not in clause]
    return in_words("; ".join(kept or [note])).rstrip(".") + "."


def race(offered: Offered, message: Message) -> Message:
    return {"runs": _race(offered, mazes.from_message(message.get("maze")), message)}


def _race(offered: Offered, grid: Grid, message: Message) -> list[Message]:
    """A request chooses among the algorithms that the command line offered, and names no code."""
    names, heuristic = field(message, "algorithms", list), field(message, "heuristic", str | None)
    if not (0 < len(names) <= MAX_PANES and all(each in list(offered) for each in names)):
        raise InputError(f"choose from 1 to {MAX_PANES} of {', '.join(offered)}")
    return runs.race(grid, [offered[name] for name in names], heuristic, SEARCH_SECONDS)


def save(offered: Offered, message: Message) -> Message:
    """`isWhole` in the reply says whether opening the file gives back the same maze."""
    grid, kind = mazes.from_message(message.get("maze")), field(message, "format", str)
    lost: list[str] = []
    if kind == "html":
        name, recorded = field(message["maze"], "name", str), _race(offered, grid, message)
        contents = page.self_contained(
            [page.scene(grid, name, recorded, message["heuristic"])], name
        )
    elif kind == "wayout":
        write_whole(grid, file := io.BytesIO())
        contents = file.getvalue()
    else:
        contents, lost = _plain_file(grid, kind)
    notes = [f"This file lacks {' and '.join(lost)}. To keep everything, save the whole maze."]
    return {
        "file": np.frombuffer(contents, np.uint8),
        "notes": notes * bool(lost),
        "isWhole": kind != "html" and not lost,
    }


def _plain_file(grid: Grid, kind: str) -> tuple[bytes, list[str]]:
    """The maze as text or for NumPy, and what that leaves out."""
    if grid.links or access.thin_walls_of(grid) is not None:
        raise InputError("Only a .wayout file holds thin walls or links. Save the whole maze.")
    has_rules = (grid.moves, grid.edge_cost, set(grid.cell_size)) != (4, "enter", {1})
    lost = ["the rules for moving"] * has_rules
    if kind == "npy":
        np.save(file := io.BytesIO(), grid.costs)
        return file.getvalue(), ["the ends", *lost]
    try:
        return encode(grid, "text"), lost
    except InputError as error:
        cause = str(error).partition(";")[0]
        raise InputError(f"This cannot be saved as text: {cause}. Save the whole maze.") from None


def offer(chosen: Sequence[Contender]) -> Offered:
    """The lab's usual algorithms, and any others that the command line names."""
    return {each.name: each for each in (*runs.ALGORITHMS, *chosen)}


def opening_message(maze: Message, offered: Offered, chosen: Sequence[Contender]) -> Message:
    """`identity` lets the page tell whether a stored drawing began from this maze."""
    return maze | {
        "identity": hashlib.sha256(pack(maze)).hexdigest()[:16],
        "titles": {name: each.title for name, each in offered.items()},
        "chosen": [each.name for each in chosen][:MAX_PANES] or list(offered)[:MAX_PANES],
    }


def actions_for(offered: Offered) -> dict[str, Callable[[Message], Message]]:
    return {
        "generate": new_maze,
        "open": open_files,
        "race": partial(race, offered),
        "save": partial(save, offered),
    }
