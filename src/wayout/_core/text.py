"""Bytes to text. chardet names the encoding, and Python decodes it."""

from collections.abc import Sequence

from wayout._core.errors import InputError, brief

UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
CODE_PAGES = ("cp437", "cp1251", "cp1252")  # DOS, and Cyrillic and Western Windows.

_DOS_END_OF_FILE = b"\x1a"


def encoding_of(data: bytes, code_pages: Sequence[str] = CODE_PAGES) -> str | None:
    """The likeliest of `UNICODE` and these code pages, or None if the data is not text.

    If none is likely, it is the last code page.
    """
    import chardet

    return chardet.detect(
        data.removesuffix(_DOS_END_OF_FILE),
        include_encodings=(*UNICODE, *code_pages),
        no_match_encoding=code_pages[-1],
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]


def decode(data: bytes, name: str, encoding: str | None) -> str:
    r"""The text of the file `name`, with each line ended by "\n". None means a binary file.

    >>> decode("S.E\r\n".encode("utf-16"), "maze.txt", "utf-16")
    'S.E\n'
    """
    if encoding is None:
        raise InputError(f"{name}: this is a binary file; if it is text, pass its --encoding")
    try:
        text = data.decode(encoding)
    except (LookupError, TypeError):
        raise InputError(
            f"there is no encoding {brief(encoding)}; name one such as utf-8 or cp1252"
        ) from None
    except ValueError as error:
        raise InputError(
            f"{name}: this is not valid {encoding} ({str(error)[-80:]}); "
            "pass its --encoding, or check whether the file is cut off"
        ) from None
    text = text.removeprefix("\ufeff").removesuffix(_DOS_END_OF_FILE.decode())
    if "\r" in text:
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text
