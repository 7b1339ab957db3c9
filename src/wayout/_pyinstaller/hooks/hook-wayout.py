"""Tells PyInstaller what a program that imports wayout needs.

The package imports each public name on first use, which PyInstaller cannot see. The searches are
always included. The lab and the file formats need large libraries, so each of their modules is
included only if the program mentions one of its names.
"""

import dis
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise
from types import CodeType
from typing import Any

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from wayout import _MODULE_OF

_OPTIONAL = "lab.", "formats."

# A grid imports the first only to draw itself in a notebook. A program that has a Dask client
# imports the second itself. A grid needs the third only for a less common coordinate system.
excludedimports = ["wayout.lab.pictures", "distributed", "rasterio"]


def hook(api: Any) -> None:
    users = api.analysis.graph.get_code_using("wayout")
    words = {
        word
        for module, code in users.items()
        if module.partition(".")[0] != "wayout"
        for word in _words_in(code)
    }
    modules = {
        module
        for name, module in _MODULE_OF.items()
        if name in words or not module.startswith(_OPTIONAL)
    }
    api.add_imports("wayout.rules", *(f"wayout.{module}" for module in modules))
    has_commands = api.analysis.graph.find_node("wayout.cli") is not None
    if has_commands:  # Each is imported by its name.
        api.add_imports(*collect_submodules("wayout.cli"))
    uses_files = has_commands or any(module.startswith(_OPTIONAL) for module in modules)
    if uses_files and find_spec("rasterio"):
        api.add_imports("rasterio", "rasterio.features", "rasterio.warp")
    if has_commands or modules & {"lab.exports", "lab.pictures"}:
        api.add_imports("wayout.lab.pictures")
        api.add_datas(collect_data_files("wayout.lab.web"))


def _words_in(module: CodeType) -> Iterator[str]:
    """The names and strings in a module that may be wayout's. The `load` of `json.load` is not."""
    pairs = list(pairwise(_instructions_in(module)))
    aliases = {b.argval for a, b in pairs if (a.opname, a.argval) == ("IMPORT_NAME", "wayout")}
    aliases.add("wayout")
    for before, instruction in pairs:
        is_attribute = instruction.opname in ("LOAD_ATTR", "LOAD_METHOD")
        # From Python 3.13, one instruction can name two local variables.
        owner = before.argval[-1] if before.opname.count("_FAST") == 2 else before.argval
        if isinstance(instruction.argval, str) and (not is_attribute or owner in aliases):
            yield instruction.argval


def _instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions_in(constant)
