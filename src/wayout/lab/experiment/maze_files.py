"""Writes the mazes of an experiment, so that it can be repeated."""

import re
from contextlib import suppress
from pathlib import Path

from wayout._core.errors import InputError
from wayout._core.files import write_file
from wayout.formats import saved, writer
from wayout.grid.model import Grid

# What a maze has when it is loaded from text with no options.
_AS_LOADED = {
    "moves": 4,
    "corners": "never",
    "edge_cost": "enter",
    "zero": "wall",
    "cell_size": (1, 1),
    "turn_cost": 0,
    **dict.fromkeys(("hex", "staggered", "slope_cost", "transform")),
}


def stem_of(number: int, name: str) -> str:
    """How the names of a maze's picture and files begin."""
    words = re.findall(r"[^\W_]+", Path(name).stem.lower()[:60])
    return "_".join([f"maze{number}", *words])


class MazeFiles:
    """A text file if text can hold the maze's cells, and a `.wayout` unless that holds it all."""

    def __init__(self, stem: str, maze: Grid) -> None:
        self._maze, self._text_name, self._whole_name = maze, f"{stem}.txt", stem + saved.SUFFIX
        self._text: bytes | None = None
        with suppress(InputError):
            self._text = writer.encode(maze, "text")
        has_settings = any(getattr(maze, key) != value for key, value in _AS_LOADED.items())
        self.names = [self._text_name] * (self._text is not None)
        self.names += [self._whole_name] * (self._text is None or has_settings)

    def would_replace(self, folder: Path) -> Path | None:
        """The text file, if one of its name is there with another maze."""
        file = folder / self._text_name
        is_other = self._text is not None and file.is_file() and file.read_bytes() != self._text
        return file if is_other else None

    def write(self, folder: Path) -> None:
        if self._text is not None:
            write_file(folder / self._text_name, self._text)
        if self._whole_name in self.names:
            writer.save(self._maze, folder / self._whole_name)
