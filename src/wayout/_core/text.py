"""Bytes to text, however an editor saved them."""

import codecs
import re

from wayout._core.errors import InputError

# UTF-32's mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_DOS_END_OF_FILE = "\x1a"
_SAMPLE = 4096


def decode(data: bytes, name: str) -> str:
    r"""The text of the file `name`, with each line ended by "\n". A binary file is an error.

    >>> decode("S.E\r\n".encode("utf-16"), "maze.txt")
    'S.E\n'
    """
    encoding = _wide_or_marked_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(
                f"{name}: byte {error.start} is not valid {error.encoding}, so the file is binary, "
                "damaged or cut off; save it again as UTF-8 text"
            ) from None
        # Of the old 8-bit encodings this is the one that is met most, in Cyrillic titles.
        text = data.decode("cp1251", errors="replace")
    text = text.removesuffix(_DOS_END_OF_FILE)
    if _CONTROL.search(text, 0, _SAMPLE):
        raise InputError(f"{name}: this is a binary file, and text was expected")
    return (
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if "\r" in text
        else text
    )


def _wide_or_marked_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) % 4 == 0 and data[:4].count(0) == 3 and data[1:3] == b"\0\0":
        return "utf-32-le" if data[0] else "utf-32-be"
    # UTF-16 without a mark shows in its ASCII characters, each of which has one zero byte.
    even, odd = data[0:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if abs(even - odd) > min(len(data), _SAMPLE) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
