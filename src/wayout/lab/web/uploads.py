"""Reads uploaded files. They may refer to each other, but not to files on the server."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.loader import load, parse_legend
from wayout.grid import access
from wayout.grid.model import Grid
from wayout.lab.web.mazes import MAX_CELLS
from wayout.lab.web.questions import OPTIONS
from wayout.lab.web.wire import field

_MAIN_FILE_SUFFIXES = (".yaml", ".yml", ".tmx", ".tmj", ".ldtk", ".asc", ".tif", ".tiff", ".json")
_COMPANION_SUFFIXES = (".scen", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl", ".prj", ".tfw")
_SYMBOL_OPTIONS = ("wall", "floor", "start_symbol", "goal_symbol")


class Upload(Source):
    def __init__(self, data: bytes, name: str, siblings: dict[str, "Upload"]) -> None:
        super().__init__(data, name)
        self._siblings = siblings

    def companion(self, name: str) -> Source:
        if found := self._siblings.get(_basename(name)):
            return found
        raise self.error(f"it names {brief(_basename(name))}; open the two files together")


def _basename(name: str) -> str:
    return re.split(r"[/\\]", name)[-1][:255]


def uploads_in(message: dict[str, Any]) -> list[Upload]:
    """A request's files. The one to open is first."""
    uploads: dict[str, Upload] = {}
    for file in field(message, "files", list):
        name = _basename(field(file, "name", str))
        uploads[name] = Upload(field(file, "data", np.ndarray).tobytes(), name, uploads)
    if not uploads:
        raise InputError("there is no file to open")
    return sorted(uploads.values(), key=_rank)


def _rank(upload: Upload) -> tuple[bool, int]:
    """A file that names others comes before them, whatever order they were dropped in."""
    name = upload.name.lower()
    is_tileset = b'"tilecount"' in upload.data and b'"layers"' not in upload.data
    places = (at for at, suffix in enumerate(_MAIN_FILE_SUFFIXES) if name.endswith(suffix))
    return is_tileset or name.endswith(_COMPANION_SUFFIXES), next(places, len(_MAIN_FILE_SUFFIXES))


def left_out(uploads: list[Upload]) -> list[str]:
    """The names of the files that are not the first, and that no file refers to."""
    return [
        each.name
        for each in uploads[1:]
        if not any(each.name.encode(errors="replace") in other.data for other in uploads)
    ]


def with_answer(earlier: dict[str, str], answer: dict[str, str]) -> dict[str, str]:
    """Each answer replaces an earlier one for its option, except that a legend grows."""
    options = {name: field(given, name, str) for given in (earlier, answer) for name in given}
    if unknown := options.keys() - OPTIONS.keys():
        raise InputError(f"the page has no option {brief(unknown.pop())}")
    if "legend" in earlier and "legend" in answer:
        options["legend"] = f"{earlier['legend']},{answer['legend']}"
    return options


def read_upload(main: Upload, given: dict[str, str]) -> Grid:
    if main.data[:15].lower() == b"<!doctype html>":
        raise main.error("this is a web page; open it in a tab of its own")
    options: dict[str, Any] = dict(given)
    if "legend" in options:
        options["legend"] = parse_legend(options["legend"])
    for name, kind in (("skip", int), ("threshold", float)):
        with suppress(KeyError, ValueError):  # `load` reports a value that is no number.
            options[name] = kind(options[name])
    if "start" in options:
        options["start"] = _cell(options["start"])
    if "goal" in options:
        options["goals"] = [_cell(options.pop("goal"))]
    try:
        grid = load(main, max_cells=MAX_CELLS, **options)
    except InputError:
        if main.encoding:  # It has been read as text.
            _check_symbols(main, given)
        raise
    if grid.reading.startswith("text"):
        _check_symbols(main, given)
    has_walls = np.isinf(grid.costs).any() or access.thin_walls_of(grid) is not None
    if "wall" in given and not has_walls:
        raise InputError(f"nothing in {main.name} is {brief(given['wall'])}, so it has no walls")
    return grid


def _cell(text: str) -> tuple[int, ...]:
    if len(numbers := re.findall(r"-?\d{1,9}", text)) != 2:
        raise InputError(f"{brief(text)} is not a cell; type its row and its column, as in 3, 5")
    return tuple(map(int, numbers))


def _check_symbols(main: Upload, given: dict[str, str]) -> None:
    """`load` lets an option name a symbol that the file lacks. As an answer, that is a mistake."""
    for name in _SYMBOL_OPTIONS:
        answer = given.get(name, "")
        if answer not in (OPTIONS[name].values or ()) and set(answer) - set(", ") - set(main.text):
            raise InputError(f"{brief(answer)} is not in {main.name}; type it as the file has it")
