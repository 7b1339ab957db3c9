"""Writing a file so that it is either whole or as it was."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wayout._core.errors import InputError, brief


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends without an error."""
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class WriteError(InputError):
    """A file that the user named cannot be written."""


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a file to write in the place that the user named. If that fails, the old one stays."""
    _check_name(path)
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe is not replaced.
            with Path(path).open("wb") as device:
                yield device
            return
        target = Path(path).resolve()
        with replacing(target) as file:
            yield file
            if target.exists():
                shutil.copymode(target, file.name)
    except OSError as error:
        raise cannot_write(path, error) from None


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise what `writing` would if the file cannot be made, so that no long job is wasted."""
    import tempfile

    _check_name(path)
    try:
        if Path(path).is_file() or not Path(path).exists():
            tempfile.TemporaryFile(dir=Path(path).resolve().parent).close()
    except OSError as error:
        raise cannot_write(path, error) from None


def _check_name(path: str | os.PathLike[str]) -> None:
    if os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (Path raises)
        raise WriteError(f"cannot write {os.fspath(path)}: that is a folder; add a file's name")
    if "\0" in os.fspath(path):
        raise WriteError(f"cannot write {os.fspath(path)!r}: no file can have that name")


def write_file(path: str | os.PathLike[str], contents: bytes) -> None:
    """Write a whole file that the user named."""
    with writing(path) as file:
        file.write(contents)


def suffix_of(path: str | os.PathLike[str], choices: Collection[str]) -> str:
    """The suffix that says what kind of file to write."""
    suffix = Path(path).suffix.lower() if isinstance(path, str | os.PathLike) else ""
    if suffix not in choices:
        raise InputError(f"cannot tell what {brief(path)} is to be; end it in {', '.join(choices)}")
    return suffix


def cannot_write(path: str | os.PathLike[str], error: Exception) -> WriteError:
    reason = (
        "its folder does not exist"
        if isinstance(error, FileNotFoundError)
        else getattr(error, "strerror", error)
    )
    return WriteError(f"cannot write {os.fspath(path)}: {reason}")
