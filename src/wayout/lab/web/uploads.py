"""Reads uploaded files. They may refer to each other, but not to files on the server."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.loader import load, parse_legend
from wayout.grid.model import Grid
from wayout.lab.web.mazes import MAX_CELLS
from wayout.lab.web.wire import field

OPTIONS = "format wall floor start_symbol goal_symbol legend zero header unknown layer"
OPTIONS += " tile_property start encoding skip decimal bits sheet threshold grid_lines level"
OPTIONS += " cost_property"
_MAIN_FILE_SUFFIXES = (".yaml", ".yml", ".tmx", ".tmj", ".ldtk", ".asc", ".tif", ".tiff", ".json")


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


def read_upload(message: dict[str, Any]) -> tuple[Grid, str]:
    """The maze in a request's files, and its name."""
    uploads: dict[str, Upload] = {}
    for file in field(message, "files", list):
        name = _basename(field(file, "name", str))
        uploads[name] = Upload(field(file, "data", np.ndarray).tobytes(), name, uploads)
    if not uploads:
        raise InputError("there is no file to open")
    main_names = (
        name for suffix in _MAIN_FILE_SUFFIXES for name in uploads if name.lower().endswith(suffix)
    )
    main = uploads[next(main_names, min(uploads, key=lambda name: name.endswith(".scen")))]
    if main.data[:15].lower() == b"<!doctype html>":
        raise main.error("this is a web page; open it in a tab of its own")

    given = field(message, "options", dict)
    if unknown := set(given) - set(OPTIONS.split()):
        raise InputError(f"the page has no option {brief(unknown.pop())}")
    options: dict[str, Any] = {name: field(given, name, str) for name in given}
    if "legend" in options:
        options["legend"] = parse_legend(options["legend"])
    for name, kind in (("skip", int), ("threshold", float)):
        with suppress(KeyError, ValueError):  # `load` reports a value that is no number.
            options[name] = kind(options[name])
    if "start" in options:
        options["start"] = tuple(map(int, re.findall(r"-?\d{1,9}", options["start"])))
    return load(main, max_cells=MAX_CELLS, **options), main.name
