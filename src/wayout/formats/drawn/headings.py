"""Removes what spreadsheets, pandas and R write around a table: margins, headings and an index."""

import itertools
import re
from string import ascii_uppercase

from wayout._core.source import Source
from wayout.formats.builder import Options
from wayout.formats.drawn.separators import WHITESPACE, split_row
from wayout.formats.drawn.table import NUMBER, Table, by_token, canonical

Rows = list[list[str]]

_NAME = re.compile(r"[^\W\d]\w*( \w+)*")
_INDEX_NAME = re.compile(r" |index|id|rows?|unnamed: 0", re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"\s*(\| *:?-{3,}:? *){2,}\|\s*")
_FEWEST_COUNTED_COLUMNS = 5  # A shorter row of 0, 1, 2, ... could well be cells.
_MOST_TITLE_LINES = 4


def labelled_table(source: Source, options: Options) -> Table | None:
    """The cells of a Markdown table, or of a table whose rows and columns both have labels."""
    sample = [line for line in source.text[:65536].split("\n") if line.strip()]
    for top in range(min(_MOST_TITLE_LINES + 1, len(sample) - 1)):
        heading, *below = sample[top : top + 4]
        is_markdown = bool(_MARKDOWN_RULE.fullmatch(below[0]) and re.search(r"\d", "".join(below)))
        separators = "|" if is_markdown else f",;\t{WHITESPACE}"
        for separator in separators:
            names, *rows = (_cells(line, separator) for line in (heading, *below[is_markdown:]))
            has_index = bool(rows) and _has_index(names, rows)
            if has_index or (is_markdown and rows):
                numbered = [
                    (number, _cells(line, separator)[has_index:])
                    for number, line in enumerate(source.text.split("\n"), 1)
                    if line.strip()
                ][top + 1 + is_markdown :]
                lines, cells = map(list, zip(*numbered, strict=True))
                return by_token(source, options, cells, lines, separator)
        if not re.search(r"[^\W\d]{2}|^\s*#", heading):  # Only a title can come before a heading.
            break
    return None


def _cells(line: str, separator: str) -> list[str]:
    return split_row(line.strip().strip("|") if separator == "|" else line, separator)


def _has_index(heading: list[str], rows: Rows) -> bool:
    """Whether the first column has labels, under a corner that is empty or names an index."""
    width = len(rows[0])
    if width < 3 or len(heading) not in (width - 1, width) or any(len(r) != width for r in rows):
        return False
    names, labels = list(map(canonical, heading)), [canonical(row[0]) for row in rows]
    corner = names.pop(0) if len(names) == width else None
    if corner is not None and not _INDEX_NAME.fullmatch(corner):
        return False
    if corner is None:  # A line of numbers may also be a size, so these must count.
        if not any(NUMBER.fullmatch(canonical(cell)) for cell in rows[0][1:]):
            return False
        return _are_labels(names, must_count=True) and _are_labels(labels, must_count=True)
    return _are_labels(names) and (corner != " " or _are_labels(labels))


def _are_labels(cells: list[str], must_count: bool = False) -> bool:
    """Whether they are distinct names, or numbers in even steps, as in counting from 0 or 1."""
    if not any(map(NUMBER.fullmatch, cells)):
        is_lettered = len(cells) > 2 and ascii_uppercase.startswith("".join(cells).upper())
        are_named = all(re.fullmatch(r"\[?,?\w[\w ]+,?\]?|\[,?\d,?\]", cell) for cell in cells)
        return len(set(cells)) == len(cells) and (is_lettered or are_named)
    if not all(map(NUMBER.fullmatch, cells)):
        return False
    steps = {round(float(b) - float(a), 9) for a, b in itertools.pairwise(cells)}
    counts = cells[0] in ("0", "1") and steps <= {1}
    return counts or (not must_count and len(cells) > 2 and len(steps) == 1 and steps != {0})


def without_heading(
    source: Source, options: Options, rows: Rows, lines: list[int]
) -> tuple[Rows, list[int]]:
    """With the option `skip`, the user has said where the cells begin."""
    while all(len(row) > 1 and not row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    while all(len(row) > 1 and not row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    if len(rows) > 1 and "skip" not in options and _is_heading(source, rows, lines[0]):
        return rows[1:], lines[1:]
    return rows, lines


def _is_heading(source: Source, rows: Rows, line: int) -> bool:
    """Whether the first row names or numbers the columns."""
    names = [canonical(cell) for cell in rows[0]]
    if len(names) > 2 and names == list(map(str, range(len(names)))):
        if len(names) < _FEWEST_COUNTED_COLUMNS:
            raise source.error(
                f"{','.join(names)} may be a heading, as pandas writes; "
                f"pass --skip {line} if it is, or --skip 0 if it is cells",
                line,
            )
        return True
    if len(names) > 2 and ascii_uppercase.startswith("".join(names).upper()):
        return True
    is_above_numbers = any(canonical(cell)[0].isdigit() for cell in rows[1])
    is_named = len(set(names)) == len(names) and all(map(_NAME.fullmatch, names))
    return is_above_numbers and is_named and (len(names) > 2 or min(map(len, names)) > 1)
