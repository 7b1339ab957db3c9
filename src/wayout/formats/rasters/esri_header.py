"""The header of an Esri ASCII grid: keywords in any order and either case, each with a value."""

import math
from typing import NamedTuple

from wayout._core.source import Source
from wayout.grid.world import Frame

_SIZES = ("ncols", "nrows", "cellsize", "dx", "dy")
KEYS = (*_SIZES, "xllcorner", "yllcorner", "xllcenter", "yllcenter", "nodata_value")
_DEFAULT_NODATA = "-9999"


class Header(NamedTuple):
    """What the header says.

    Attributes:
        nodata: As written, in lower case. It may be a word, such as `null`.
        length: How many lines the header takes.
        skipped: The numbers of those lines that begin with no keyword.
    """

    rows: int
    cols: int
    frame: Frame
    nodata: str
    length: int
    skipped: list[int]


def as_number(word: str) -> float | None:
    """The number that a word spells, with a decimal point or comma, if it does."""
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return None


def read_header(source: Source, lines: list[str]) -> Header:
    """Read up to the first line that begins with a value, or that holds several."""
    numbers: dict[str, float] = {}
    nodata, length, skipped = _DEFAULT_NODATA, 0, []
    for line in lines:
        words = line[:400].lower().split()
        if words and words[0] not in KEYS:
            is_word = words[0][0].isalpha() and as_number(words[0]) is None
            if not is_word or words[0] == nodata or len(words) > 2:
                break
            skipped.append(length + 1)
            words = []
        length += 1
        for key, value in zip(words[::2], [*words[1::2], ""], strict=False):
            if key == "nodata_value" and value:
                nodata = value
                continue
            number = _value_of(source, key if key in KEYS else words[0], value, length)
            if key not in KEYS or numbers.setdefault(key, number) != number:
                raise source.error(f"{words[0]} must be given once, with one number", length)
    for key in ("ncols", "nrows"):
        if key not in numbers:
            raise source.error(
                f"the header has no {key}; the file is damaged or cut off", max(length, 1)
            )
    rows, cols = int(numbers["nrows"]), int(numbers["ncols"])
    return Header(rows, cols, _frame(source, numbers, rows), nodata, length, skipped)


def _value_of(source: Source, key: str, value: str, line: int) -> float:
    number = as_number(value)
    if number is None or not math.isfinite(number):
        raise source.error(f"{key} must be followed by one number", line)
    if key in _SIZES and not (number > 0 and (key[0] != "n" or number.is_integer())):
        raise source.error(f"{key} must be above 0, and a count must be whole", line)
    return number


def _frame(source: Source, numbers: dict[str, float], rows: int) -> Frame:
    size = numbers.get("cellsize")
    width, height = numbers.get("dx", size), numbers.get("dy", size)
    if (width is None) != (height is None) or (size and not width == height == size):
        raise source.error("the header must give either cellsize, or both dx and dy")
    width, height = width or 1.0, height or 1.0
    left = numbers.get("xllcorner", numbers.get("xllcenter", width / 2) - width / 2)
    bottom = numbers.get("yllcorner", numbers.get("yllcenter", height / 2) - height / 2)
    return Frame.from_lower_left(left, bottom, width, height, 0.0, rows)
