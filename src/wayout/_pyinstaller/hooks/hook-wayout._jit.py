"""Tells PyInstaller to bundle the machine code, and only as much of Numba as compiling needs."""

from typing import Any

from PyInstaller import isolated

# Numba imports these only to test itself, to print in colour or to call C. They bring in Pillow,
# and also setuptools, which PyInstaller would then import at every launch.
_NUMBA_EXTRAS = "numba.tests.", "numba.testing.", "numba.pycc.", "pygments.", "jinja2.", "cffi."


def hook(api: Any) -> None:
    api.add_datas([(file, "wayout/_jit/precompiled") for file in _kernel_files()])
    _drop_extras_of_numba(api.analysis.graph)


def _drop_extras_of_numba(graph: Any) -> None:
    """An extra stays in the program if anything but Numba imports it."""
    for module in list(graph.iter_graph()):
        if module.identifier.partition(".")[0] == "numba":
            for imported in list(graph.outgoing(module)):
                if imported is not None and f"{imported.identifier}.".startswith(_NUMBA_EXTRAS):
                    graph.removeReference(module, imported)


@isolated.decorate  # type: ignore[untyped-decorator]
def _kernel_files() -> list[str]:
    """All the machine code that this machine has. Of two files of one name, the newer is taken."""
    from wayout._jit.cache import SUFFIX, readable_folders

    files = [file for folder in readable_folders() for file in folder.glob(f"*{SUFFIX}")]
    files.sort(key=lambda file: file.stat().st_mtime)
    return list({file.name: str(file) for file in files}.values())
