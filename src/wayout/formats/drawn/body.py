"""Finding a maze among a file's lines: its titles, comments and lines of numbers are set apart."""

import re
from collections import Counter
from typing import NamedTuple

from wayout._core.source import Source

_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMENT = re.compile(r"\s*(//|;\s|```)")
_NUMBERS = re.compile(r"[\s(\[]*\d{1,18}([\s,;x()\[\]]+\d{1,18}){0,5}[\s,;)\]]*")
_CELL_WORDS = {"inf", "infinity", "nan", "true", "false"}
_MAZE_LETTERS = set("SEGFABPXO")
_MOST_NUMBER_LINES = 4


class Body(NamedTuple):
    """A file's lines, sorted.

    Attributes:
        rows: The maze's lines, as they stand.
        lines: Each one's number in the file.
        numbers: Those on lines of their own above or below, such as a size.
        notes: The titles and comments.
    """

    rows: list[str]
    lines: list[int]
    numbers: list[int]
    notes: list[str]


def body_of(source: Source, letters: str = "") -> Body:
    """`letters` are those that the caller has said are cells."""
    lines = source.text.replace("\u00a0", " ").split("\n")
    drawn = [index for index, line in enumerate(lines) if line and not line.isspace()]
    if not drawn:
        raise source.error('the file is empty; draw a maze with "#" for walls, "S" and "E"')
    maze_letters = _MAZE_LETTERS | set(letters.upper())
    words = {index for index in drawn if _is_prose(lines[index][:200], maze_letters)}
    plain = [index for index in drawn if index not in words] or drawn
    usual = _usual_line([lines[index].rstrip() for index in plain[:: len(plain) // 64 + 1]])
    # A line of letters that is as wide as the rest, with no space in it, is a row after all.
    words = {
        i
        for i in words
        if _COMMENT.match(lines[i])
        or " " in lines[i].strip()
        or len(lines[i].rstrip()) != len(usual)
        or lines[i].strip().istitle()
    }
    kept = [index for index in drawn if index not in words] or drawn

    above, below = (_number_lines(lines, order, usual) for order in (kept[:-1], kept[:0:-1]))
    # Under rows of numbers, one more line of numbers is a row that was cut short.
    if len(above) + len(below) >= len(kept) or (len(below) == 1 and re.search(r"\d", usual)):
        below = []
    numbers = [
        int(number) for index in above + below[::-1] for number in re.findall(r"\d+", lines[index])
    ]
    top, bottom = kept[len(above)], kept[-1 - len(below)] + 1

    # Lines of spaces that make an exact rectangle with the rest may be rows of floor.
    blank = " " * len(lines[top])
    if all(len(line) == len(blank) for line in lines[top:bottom]):
        while top > 0 and lines[top - 1] == blank:
            top -= 1
        while bottom < len(lines) and lines[bottom] == blank:
            bottom += 1
    is_comment = re.compile(r"\s*(//|[;#%] )").match
    indices = [
        i
        for i in range(top, bottom)
        if not (i in words and is_comment(lines[i]) and len(lines[i].rstrip()) != len(usual))
    ]
    notes = [lines[index].strip() for index in sorted(words)]
    return Body(
        [lines[index] for index in indices], [index + 1 for index in indices], numbers, notes
    )


def _cells_in(line: str) -> list[str]:
    """The line's cells if it is a row of a table, and otherwise the line alone."""
    line = line.strip()
    has_decimal_commas = re.search(r"[;\t]", line) or (
        " " in line and not re.search(r",\s|\s,", line)
    )
    return re.findall(r"[^\s;]+" if has_decimal_commas else r"[^\s,]+", line)


def _usual_line(sample: list[str]) -> str:
    """A line of the commonest shape. Where shapes tie, rows are longer than headers."""
    plainly_rows = [line for line in sample if not _NUMBERS.fullmatch(line[:81])]
    if plainly_rows:
        return plainly_rows[len(plainly_rows) // 2]
    shapes = [len(cells) if len(cells := _cells_in(line)) > 1 else -len(line) for line in sample]
    times = Counter(shapes)
    return max(
        zip(sample, shapes, strict=True),
        key=lambda pair: (times[pair[1]] * abs(pair[1]), len(pair[0])),
    )[0]


def _is_prose(line: str, maze_letters: set[str]) -> bool:
    if _COMMENT.match(line) and not re.search(r"\d\s*;", line):
        return True
    words = [word.upper() for word in _WORD.findall(line) if word.lower() not in _CELL_WORDS]
    words = [word for word in words if len(set(word)) >= 3 and not set(word) <= maze_letters]
    # A row with a stray word in it is a damaged row, and must not vanish as a title would.
    numbers = [cell for cell in _cells_in(line) if re.fullmatch(r"[-+]?[\d.,]+", cell)]
    is_labelled = re.match(r"\W*[^\W\d_]", line) and len(numbers) <= 4 * len(words)
    return bool(words) and bool(is_labelled or len(numbers) <= len(words))


def _number_lines(lines: list[str], order: list[int], usual: str) -> list[int]:
    """The first few of these lines, for as long as they are whole numbers that are no row."""
    found = []
    width = len(_cells_in(usual))
    is_tabulated = width > 1 and any(map(str.isdigit, _cells_in(usual)))
    for index in order[:_MOST_NUMBER_LINES]:
        line = lines[index].strip()
        if len(line) > 80 or not _NUMBERS.fullmatch(line):
            break
        count = len(_cells_in(line))
        is_row = count == width if is_tabulated else count == 1 and len(line) == len(usual.strip())
        if is_row and "x" not in line:
            break
        found.append(index)
    return found
