"""A file that the user named: its bytes, its text, and errors that point into it."""

import os
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from wayout._core.errors import InputError, brief
from wayout._core.text import decode, encoding_of

PathOrFile = str | os.PathLike[str] | IO[Any]


class Source:
    """The contents of a file, as a builder is given them.

    Attributes:
        data: Its bytes.
        name: Its path, or what else errors call it.
        encoding: The encoding of its text. If it is None, reading `text` detects and sets it.

    >>> source = Source(b"S.E", "maze.txt")
    >>> source.text, str(source.error("something is amiss", line=1))
    ('S.E', 'maze.txt, line 1: something is amiss')
    """

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self.data = data
        self.encoding = encoding
        self.name = name
        self._companions: list[str] = []  # Those that have been read.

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
            if isinstance(data, str):
                return cls(data.encode(errors="replace"), name, "utf-8")
            return cls(data, name)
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
        self.encoding = self.encoding or self._detected_encoding
        return decode(self.data, self.name, self.encoding)

    @cached_property
    def _detected_encoding(self) -> str | None:
        return encoding_of(self.data)

    def companion(self, name: str) -> "Source":
        """A file that this one names, such as a map's image. The path is from this one's folder."""
        path = Path(self.name).parent / name.replace("\\", "/")
        # A path from another machine is often stale, while the file still lies beside this one.
        for candidate in (path, Path(self.name).parent / path.name):
            if os.path.isfile(candidate):  # noqa: PTH113 (Path raises on a name that is too long)
                self._companions.append(str(candidate))
                return Source.read(candidate)
        raise self.error(
            f"it names {brief(name)}, which is no file; put that beside it", self.line_of(name)
        )

    def line_of(self, text: str) -> int | None:
        """The line on which `text` first occurs, if it does."""
        place = self.text.find(text)
        return None if place < 0 else self.text.count("\n", 0, place) + 1

    def error(self, problem: str, line: int | None = None) -> InputError:
        """An error that names the file, and the line (counted from 1) if there is one."""
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {problem}")
