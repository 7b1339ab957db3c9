"""Reads `--algorithms`: the names of built-in algorithms, and strategies in the user's files."""

import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from wayout._core.errors import InputError
from wayout.lab.contenders import CHOICES, Contender, built_in, contender_of, contenders_of, own
from wayout.lab.verdicts import failure_of
from wayout.search.strategies import PathFindingStrategy

HELP = f"any of {CHOICES}, or FILE.py:NAME for a strategy of your own"

_IN_A_FILE = re.compile(r"(?P<file>.+\.py)(?::+(?P<name>[^:/\\]*))?", re.IGNORECASE | re.DOTALL)
_FOLDERS: set[Path] = set()  # Those from which strategies have been loaded.


def parse_algorithms(given: list[str]) -> list[Contender]:
    """The contenders that the values of a repeated `--algorithms A,B` name. It runs their files."""
    modules: dict[Path, ModuleType] = {}
    found: dict[object, Contender] = {}
    for item in (item for value in given for item in _items_of(value)):
        if match := _IN_A_FILE.fullmatch(item):
            file, name = match["file"], (match["name"] or "").strip()
            path = Path(file).expanduser().resolve()
            if path not in modules:
                modules[path] = _run_file(file, path)
            found[path, name] = _contender_in(modules[path], file, name)
        elif "/" in item or "\\" in item:
            raise InputError(f"{item} does not name a strategy; write FILE.py:NAME")
        else:
            found |= {name: _built_in(name) for name in item.split()}
    if not found:
        raise InputError(f"--algorithms is empty; give {HELP}")
    return contenders_of(found.values())


def _items_of(value: str) -> list[str]:
    """Commas part the items, unless the whole value names one file."""
    match = _IN_A_FILE.fullmatch(value)
    if match and "," not in (match["name"] or "") and _is_file(match["file"]):
        return [value]
    return [item.strip() for item in value.split(",")]


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except OSError:
        return False


def _built_in(name: str) -> Contender:
    try:
        return built_in(name)
    except InputError as error:
        if not str(error).endswith(CHOICES):
            raise
        raise InputError(f"there is no algorithm {name!r}; give {HELP}") from None


def _run_file(file: str, path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except FileNotFoundError:
        raise InputError(
            f"{file}: no such file; check its name and folder, and put commas between algorithms"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    module = ModuleType(f"wayout_strategies_in_{path.stem}")
    module.__file__ = str(path)
    with _as_a_script(module, path.parent), _explaining(f"cannot load {file}"):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


@contextmanager
def _as_a_script(module: ModuleType, folder: Path) -> Iterator[None]:
    """Let the module import its siblings, even if another file's had the same names.

    The folder then goes to the end of the search path, where it cannot hide a module that wayout
    needs. The module is forgotten, so that a cluster is sent its classes and not just their names.
    """
    for name, other in list(sys.modules.items()):
        home = Path(getattr(other, "__file__", None) or "").parent
        if home in _FOLDERS and home != folder and (folder / f"{name}.py").exists():
            del sys.modules[name]
    _FOLDERS.add(folder)
    sys.modules[module.__name__] = module  # `dataclass` looks for it there.
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.modules.pop(module.__name__, None)
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))


@contextmanager
def _explaining(what: str) -> Iterator[None]:
    """Run the user's code, and keep what it prints out of the command's own output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{what}: {failure_of(error)}") from None


def _contender_in(module: ModuleType, file: str, name: str) -> Contender:
    strategy = vars(module).get(name)
    if not _is_strategy(strategy):
        names = [
            key
            for key, value in vars(module).items()
            if _is_strategy(value) and not getattr(value, "__module__", "").startswith("wayout.")
        ]
        problem = f"{name} in {file} is not a strategy"
        if name not in vars(module):
            problem = f"{file} has no {name}" if name else f"{file} needs the name of a strategy"
        cure = "subclass wayout.PathFindingStrategy, and write its search(self, query)"
        if names:
            cure = "write " + " or ".join(f"{file}:{each}" for each in names)
        raise InputError(f"{problem}; {cure}")
    if inspect.isabstract(strategy):
        raise InputError(f"{name} in {file} has no method search(self, query); write one")
    instance: Any = strategy
    if isinstance(strategy, type):
        with _explaining(f"cannot call {name}(); make an instance in {file}, and name that"):
            instance = strategy()
    contender = contender_of(instance)
    return own(instance, name) if contender.is_own else contender


def _is_strategy(value: object) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), PathFindingStrategy)
