"""Tells PyInstaller what a program that imports wayout needs.

The package imports each public name on first use, which PyInstaller cannot see. The searches are
always included. The lab and the file formats need large libraries, so each of their modules is
included only if the program mentions one of its names.
"""

from collections.abc import Iterator
from types import CodeType
from typing import Any

from PyInstaller import isolated
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from wayout import _MODULE_OF

_OPTIONAL = "lab.", "formats."

# A grid imports the first only to draw itself in a notebook. A program that has a Dask client
# imports the second itself.
excludedimports = ["wayout.lab.pictures", "distributed"]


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
    if has_commands or "lab.exports" in modules:
        api.add_imports("wayout.lab.pictures")
        api.add_datas(collect_data_files("wayout.lab.web"))
    api.add_datas([(file, "wayout/_jit/precompiled") for file in _kernel_files()])


def _words_in(code: CodeType) -> Iterator[str]:
    """The names and the strings in a module and its functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words_in(constant)
        elif isinstance(constant, str):
            yield constant


@isolated.decorate  # type: ignore[untyped-decorator]
def _kernel_files() -> list[str]:
    """All the machine code that this machine has. Of two files of one name, the newer is taken."""
    from wayout._jit.cache import SUFFIX, readable_folders

    files = [file for folder in readable_folders() for file in folder.glob(f"*{SUFFIX}")]
    files.sort(key=lambda file: file.stat().st_mtime)
    return list({file.name: str(file) for file in files}.values())
