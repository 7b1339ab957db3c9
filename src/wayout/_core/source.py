"""A file that the user named: its bytes, its text, and errors that point into it."""

import os
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from wayout._core.errors import InputError, brief
from wayout._core.text import decode

PathOrFile = str | os.PathLike[str] | IO[Any]


class Source:
    """The contents of a file, with the name by which errors call it."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self.name = name

    @classmethod
    def read(cls, file: PathOrFile) -> "Source":
        """Read a path, or a file that is open in text or binary mode."""
        if hasattr(file, "read"):
            name = str(getattr(file, "name", "the input"))
            try:
                data = file.read()
            except (OSError, ValueError) as error:
                raise InputError(
                    f"{name}: cannot read the open file ({error}); pass its path"
                ) from None
            return cls(data.encode(errors="replace") if isinstance(data, str) else data, name)
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"expected a file's path or an open file, not {brief(file)}")
        name = os.fsdecode(file)
        if not name:
            raise InputError("the file's name is empty")
        if "\n" in name:
            raise InputError(
                f"{brief(name)} is not a file's name; to read text itself, wrap it in io.StringIO"
            )
        try:
            return cls(Path(name).read_bytes(), name)
        except FileNotFoundError:
            raise InputError(f"{name}: no such file; check its name and folder") from None
        except IsADirectoryError:
            raise InputError(f"{name}: this is a folder; name a file in it") from None
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{name}: cannot read the file ({reason})") from None

    @cached_property
    def text(self) -> str:
        """The decoded contents. For a binary file this is an `InputError`."""
        return decode(self.data, self.name)

    def error(self, problem: str, line: int | None = None) -> InputError:
        """An error that names the file, and the line (counted from 1) if there is one."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {problem}")
