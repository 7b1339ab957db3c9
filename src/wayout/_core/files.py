"""Writing a file so that it is either whole or as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wayout._core.errors import InputError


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


def write_file(path: str | os.PathLike[str], contents: bytes) -> None:
    """Write a file that the user named. If that fails, the old one is as it was."""
    if os.fspath(path).endswith(("/", os.sep)):
        raise InputError(f"cannot write {os.fspath(path)}: that is a folder; add a file's name")
    try:
        if (
            Path(path).exists() and not Path(path).is_file()
        ):  # A device or a pipe cannot be replaced.
            Path(path).write_bytes(contents)
            return
        target = Path(path).resolve()
        with replacing(target) as file:
            file.write(contents)
            if target.exists():
                shutil.copymode(target, file.name)
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def cannot_write(path: str | os.PathLike[str], error: Exception) -> InputError:
    reason = (
        "its folder does not exist"
        if isinstance(error, FileNotFoundError)
        else getattr(error, "strerror", error)
    )
    return InputError(f"cannot write {os.fspath(path)}: {reason}")
