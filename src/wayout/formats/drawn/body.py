"""Separates a maze's rows from the titles, comments and numeric headers in a text file."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from wayout._core.source import Source
from wayout.formats.drawn.separators import guess_cells

_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMENT = re.compile(
    r"\s*(//|;\s[^;]*$|#+ [^#]*(?![sgefabpxo]{2})[a-z]{2}[^#]*$|```|\"{3}|'{3}|sep=)"
)
_NUMBERS = re.compile(r"[\s(\[]*\d{1,18}([\s,;x()\[\]]+\d{1,18}){0,5}[\s,;)\]]*")
_ROUTE = re.compile(r"(\s*\d+[, ]+\d+\s*\n){2}\s*[NESW]+\s*")
_SPACED_WORDS = re.compile(r"^\s*#+ +\w{2}")
_CELL_WORDS = {"inf", "infinity", "nan", "true", "false"}
_MAZE_LETTERS = set("SEGFABPXO")
_MAX_NUMBER_LINES = 4


class Body(NamedTuple):
    """A file's lines, classified.

    Attributes:
        rows: The lines that make up the maze.
        lines: Each row's line number in the file.
        numbers: The numbers on separate lines above or below the maze, such as its size.
        notes: The titles and comments.
        above, below: The lines next to the rows.
        route: A solution in the letters N, E, S and W, below the numbers of its ends.
    """

    rows: list[str]
    lines: list[int]
    numbers: list[int]
    notes: list[str]
    above: str
    below: str
    route: str


def body_of(source: Source, letters: str = "") -> Body:
    """Classify the file's lines. `letters` are the symbols that the caller's options name."""
    # U+00A0 is a no-break space, and U+FE0F is the invisible emoji variation selector.
    lines = source.text.replace("\u00a0", " ").replace("\ufe0f", "").split("\n")
    non_blank = [index for index, line in enumerate(lines) if line.strip().strip(",;")]
    if not non_blank:
        raise source.error('the file is empty; draw a maze with "#" for walls, "S" and "E"')
    maze_letters = _MAZE_LETTERS | set(letters.upper())
    words = {index for index in non_blank if _is_prose(lines[index][:200], maze_letters)}
    skipped, route = _hash_comments(lines, non_blank, words), ""
    if len(non_blank) > 3 and _ROUTE.fullmatch("\n".join(lines[i] for i in non_blank[-3:])):
        skipped, route = skipped | {non_blank[-1]}, lines[non_blank[-1]]
    words |= skipped
    plain = [index for index in non_blank if index not in words] or non_blank
    typical = _typical_line([lines[index].rstrip() for index in plain[:: len(plain) // 64 + 1]])
    words = {index for index in words if not _could_be_a_row(lines[index], typical)} | skipped
    words |= {
        index for index in {*plain[:3], *plain[-3:]} if _is_decoration(lines, index, words, typical)
    }
    kept = [index for index in non_blank if index not in words] or non_blank

    above, below = (_number_lines(lines, order, typical) for order in (kept[:-1], kept[:0:-1]))
    # Below a table of numbers, a single extra line of numbers is a truncated row, not a footer.
    if len(above) + len(below) >= len(kept) or (len(below) == 1 and re.search(r"\d", typical)):
        below = []
    numbers = [
        int(number) for index in above + below[::-1] for number in re.findall(r"\d+", lines[index])
    ]
    # Programming-contest inputs end with the terminator "0 0".
    numbers = numbers[:-2] if below and numbers[-2:] == [0, 0] and len(numbers) < 6 else numbers
    top, bottom = kept[len(above)], kept[-1 - len(below)] + 1

    # Adjacent lines of spaces may be rows of floor, if they are exactly as wide as every row.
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
        if not (i in words and is_comment(lines[i]) and len(lines[i].rstrip()) != len(typical))
    ]
    notes = [lines[index].strip() for index in sorted(words)]
    return Body(
        _unwrapped([lines[index] for index in indices]),
        [index + 1 for index in indices],
        numbers,
        notes,
        lines[top - 1] if top else "",
        lines[bottom] if bottom < len(lines) else "",
        route,
    )


def _hash_comments(lines: list[str], non_blank: list[int], words: set[int]) -> set[int]:
    """A block of lines that begin with "#", some with words, above a maze with no "#" in it."""
    block = list(takewhile(lambda index: lines[index].lstrip().startswith("#"), non_blank))
    rest = non_blank[len(block) :]
    if not (block and rest) or any("#" in lines[index] for index in rest):
        return set()
    is_comment = any(index in words or _SPACED_WORDS.search(lines[index]) for index in block)
    return set(block) if is_comment and not words.issuperset(rest) else set()


def _unwrapped(rows: list[str]) -> list[str]:
    """Remove the quotes, line numbers or tab indentation from rows that were copied from code."""
    if all(re.fullmatch(r"""\s*(["'])[^"']+\1,?\s*""", row) for row in rows):
        bare = [row.strip().removesuffix(",")[1:-1] for row in rows]
        return bare if any(map(str.strip, bare)) else rows
    numbered = [re.match(r" *(\d+)[:|]? (?=\D.*\D)", row) for row in rows]
    numbers = [int(match[1][:9]) for match in numbered if match]
    if "#" in rows[0] and numbers in (list(range(len(rows))), list(range(1, len(rows) + 1))):
        return [row[match.end() :] for row, match in zip(rows, numbered, strict=True) if match]
    while all(row.startswith("\t") for row in rows):
        rows = [row[1:] for row in rows]
    return rows


def _typical_line(sample: list[str]) -> str:
    """A representative row: a non-numeric line, or else one of the shape that holds most cells."""
    non_numeric = [line for line in sample if not _NUMBERS.fullmatch(line[:81])]
    is_a_heading = (
        non_numeric == sample[:1]
        and len(sample) > 1
        and len(guess_cells(sample[0])) == len(guess_cells(sample[-1])) > 1
    )
    if is_a_heading:
        sample = sample[1:]
    elif non_numeric:
        return non_numeric[len(non_numeric) // 2]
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
    # A row that contains a stray word must be reported as an error, not skipped as a title.
    numbers = [cell for cell in guess_cells(line) if re.fullmatch(r"[-+]?[\d.,]+", cell)]
    is_labelled = re.match(r"\W*[^\W\d_]", line) and len(numbers) <= 4 * len(words)
    return bool(words) and bool(is_labelled or len(numbers) <= len(words))


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?\d[\d.,]*", cell) is not None


def _could_be_a_row(line: str, typical: str) -> bool:
    """Whether a line containing words is shaped like the other rows, and so counts as a row."""
    cells, typical_cells = guess_cells(line), guess_cells(typical)
    if _COMMENT.match(line):
        return False
    if len(cells) == len(typical_cells) > 1 and any(map(_is_number, typical_cells)):
        return (
            any(map(_is_number, cells))
            and not re.search("[:=]", line)
            and ("," in line) == ("," in typical)
        )
    is_framed = typical[0] == typical[-1] and not typical[0].isalnum() and typical[0] != "."
    return (
        len(line.rstrip()) == len(typical)
        and " " not in line.strip()
        and not (is_framed and line[0].isalpha())
    )


def _is_decoration(lines: list[str], index: int, words: set[int], typical: str) -> bool:
    """Whether a line is an underline, a banner or a column ruler."""
    line = lines[index].strip()
    is_top_without_posts = typical.strip()[0] == "|" and len(line) == len(typical.strip()) - 2
    if len(set(line)) == 1 and len(line) > 2 and line[0] != "_" and not is_top_without_posts:
        is_by_words = not words.isdisjoint((index - 1, index + 1))
        is_foreign = line[0] in "-=~" and line[0] not in typical and typical.strip()[0] not in "|+"
        is_drawn_rule = (
            line[0] in "-=" and line[0] != typical.strip()[0] and len(line) != len(typical.strip())
        )
        return is_drawn_rule or (is_by_words and (is_foreign or len(line) != len(typical.strip())))
    if len(line) > 4 and line in "0123456789" * (len(line) // 10 + 2):
        return line[0] in "01" and not re.search(r"\d", typical)
    return False


def _number_lines(lines: list[str], order: list[int], typical: str) -> list[int]:
    """The leading indices in `order` whose lines hold only integers and are not maze rows."""
    found = []
    width = len(guess_cells(typical))
    is_tabulated = width > 1 and any(map(_is_number, guess_cells(typical)))
    for index in order[:_MAX_NUMBER_LINES]:
        line = lines[index].strip()
        if len(line) > 80 or not _NUMBERS.fullmatch(line):
            break
        count = len(guess_cells(line))
        is_row = (
            count == width if is_tabulated else count == 1 and len(line) == len(typical.strip())
        )
        if is_row and "x" not in line:
            break
        found.append(index)
    return found
