"""Finding a maze among a file's lines: its titles, comments and lines of numbers are set apart."""

import re
from collections import Counter
from typing import NamedTuple

from wayout._core.source import Source
from wayout.formats.drawn.separators import guess_cells

_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMENT = re.compile(r"\s*(//|;\s|```|\"{3}|'{3}|sep=)")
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
    # The second is invisible: it asks for the character before it to be shown as an emoji.
    lines = source.text.replace("\u00a0", " ").replace("\ufe0f", "").split("\n")
    drawn = [index for index, line in enumerate(lines) if line.strip().strip(",;")]
    if not drawn:
        raise source.error('the file is empty; draw a maze with "#" for walls, "S" and "E"')
    maze_letters = _MAZE_LETTERS | set(letters.upper())
    words = {index for index in drawn if _is_prose(lines[index][:200], maze_letters)}
    plain = [index for index in drawn if index not in words] or drawn
    usual = _typical_line([lines[index].rstrip() for index in plain[:: len(plain) // 64 + 1]])
    words = {index for index in words if not _could_be_a_row(lines[index], usual)}
    words |= {
        index for index in {*plain[:3], *plain[-3:]} if _is_decoration(lines, index, words, usual)
    }
    kept = [index for index in drawn if index not in words] or drawn

    above, below = (_number_lines(lines, order, usual) for order in (kept[:-1], kept[:0:-1]))
    # Under rows of numbers, one more line of numbers is a row that was cut short.
    if len(above) + len(below) >= len(kept) or (len(below) == 1 and re.search(r"\d", usual)):
        below = []
    numbers = [
        int(number) for index in above + below[::-1] for number in re.findall(r"\d+", lines[index])
    ]
    numbers = (
        numbers[:-2] if below and numbers[-2:] == [0, 0] and len(numbers) < 6 else numbers
    )  # Contests end so.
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
        _unwrapped([lines[index] for index in indices]),
        [index + 1 for index in indices],
        numbers,
        notes,
    )


def _unwrapped(rows: list[str]) -> list[str]:
    """The rows without what source code puts round them: an indent of tabs, or quotes."""
    if all(re.fullmatch(r"""\s*(["'])[^"']+\1,?\s*""", row) for row in rows):
        bare = [row.strip().removesuffix(",")[1:-1] for row in rows]
        return bare if any(map(str.strip, bare)) else rows
    while all(row.startswith("\t") for row in rows):
        rows = [row[1:] for row in rows]
    return rows


def _typical_line(sample: list[str]) -> str:
    """A line of the commonest shape. Where shapes tie, rows are longer than headers."""
    plainly_rows = [line for line in sample if not _NUMBERS.fullmatch(line[:81])]
    if plainly_rows:
        return plainly_rows[len(plainly_rows) // 2]
    shapes = [len(cells) if len(cells := guess_cells(line)) > 1 else -len(line) for line in sample]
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
    numbers = [cell for cell in guess_cells(line) if re.fullmatch(r"[-+]?[\d.,]+", cell)]
    is_labelled = re.match(r"\W*[^\W\d_]", line) and len(numbers) <= 4 * len(words)
    return bool(words) and bool(is_labelled or len(numbers) <= len(words))


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?\d[\d.,]*", cell) is not None


def _could_be_a_row(line: str, usual: str) -> bool:
    """Whether a line with words in it has the shape of the rest. Then it is a row, sound or not."""
    cells, usual_cells = guess_cells(line), guess_cells(usual)
    if _COMMENT.match(line):
        return False
    if len(cells) == len(usual_cells) > 1 and any(map(_is_number, usual_cells)):
        return (
            any(map(_is_number, cells))
            and not re.search("[:=]", line)
            and ("," in line) == ("," in usual)
        )
    is_framed = usual[0] == usual[-1] and not usual[0].isalnum() and usual[0] != "."
    return (
        len(line.rstrip()) == len(usual)
        and " " not in line.strip()
        and not (is_framed and line[0].isalpha())
    )


def _is_decoration(lines: list[str], index: int, words: set[int], usual: str) -> bool:
    """Whether a line is an underline, a banner, a ruler or a row of columns' names."""
    line, cells = lines[index].strip(), guess_cells(lines[index][:4000])
    if len(set(line)) == 1 and len(line) > 2 and line[0] != "_":
        is_by_words = not words.isdisjoint((index - 1, index + 1))
        is_foreign = line[0] in "-=~" and line[0] not in usual and usual.strip()[0] not in "|+"
        is_drawn_rule = (
            line[0] in "-=" and line[0] != usual.strip()[0] and len(line) != len(usual.strip())
        )
        return is_drawn_rule or (is_by_words and (is_foreign or len(line) != len(usual.strip())))
    if len(line) > 4 and line in "0123456789" * (len(line) // 10 + 2):
        return line[0] in "01" and not re.search(r"\d", usual)
    are_names = len(set(cells)) == len(cells) > 2 and all(
        re.fullmatch(r"[A-Za-z]\w*", cell) for cell in cells
    )
    return are_names and any(map(_is_number, guess_cells(usual)))


def _number_lines(lines: list[str], order: list[int], usual: str) -> list[int]:
    """The first few of these lines, for as long as they are whole numbers that are no row."""
    found = []
    width = len(guess_cells(usual))
    is_tabulated = width > 1 and any(map(_is_number, guess_cells(usual)))
    for index in order[:_MOST_NUMBER_LINES]:
        line = lines[index].strip()
        if len(line) > 80 or not _NUMBERS.fullmatch(line):
            break
        count = len(guess_cells(line))
        is_row = count == width if is_tabulated else count == 1 and len(line) == len(usual.strip())
        if is_row and "x" not in line:
            break
        found.append(index)
    return found
