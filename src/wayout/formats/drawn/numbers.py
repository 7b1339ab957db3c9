"""Settles, once for a whole table, which of "." and "," is its decimal mark.

The other, like a space or an apostrophe, may group thousands. Most tables have a number that can be
read in only one way, such as 3.5 or 1,200,000, and that settles the rest. 1,200 and 1.200 do not.
"""

import re
from collections.abc import Collection, Sequence

from wayout._core.source import Source
from wayout.formats.builder import Options, choice

_MARKS = {"point": ".", "comma": ","}
_GROUPING = "'\u2019 \u202f"


def _style(decimal: str, thousands: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{thousands}{_GROUPING}]\d{{3}})+|\d+"
    return rf"[-+\u2212]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d{{1,3}})?"


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
WRITTEN_NUMBER = re.compile("|".join(_STYLES.values()), re.ASCII)

# These three search a text that has one cell on each line.
_ONLY_WITH = {
    mark: re.compile(rf"^(?!({_STYLES[other]})$)({_STYLES[mark]})$", re.MULTILINE | re.ASCII)
    for mark, other in (".,", ",.")
}
_AMBIGUOUS = re.compile(r"^[-+]?[1-9]\d{0,2}([.,])\d{3}$", re.MULTILINE)
_UNMARKED = re.compile(r"^[1-9]\d*$", re.MULTILINE)


def plain_numbers(
    source: Source, options: Options, cells: Collection[str], separator: str
) -> Sequence[str]:
    """Each cell without its quotes and, if it is a number, with no marks but a decimal one."""
    text = "\n".join([cell.strip().replace("\n", " ") for cell in cells])
    if '"' in text:
        text = re.sub(r'(?m)^" *(.*\d) *"$', r"\1", text)
    mark = decimal_mark(source, options, text, separator)
    thousands = "," if mark == "." else "."
    if not any(symbol in text for symbol in thousands + _GROUPING):
        return text.split("\n")
    plain = str.maketrans(mark, ".", thousands + _GROUPING)
    numbers = [
        cell.translate(plain) if re.fullmatch(_STYLES[mark], cell) else cell
        for cell in text.split("\n")
    ]
    if other := _ONLY_WITH[thousands].search(text):
        raise source.error(
            f"{other[0]} does not fit the decimal mark {mark!r} of the other numbers; "
            "write them all in one way, or pass the right --decimal",
            source.line_of(other[0]),
        )
    return numbers


def decimal_mark(source: Source, options: Options, text: str, separator: str) -> str:
    """The decimal mark of the numbers in `text`, which has one cell on each line."""
    if given := choice(options, "decimal", *_MARKS):
        return _MARKS[given]
    for mark, pattern in _ONLY_WITH.items():
        if pattern.search(text):
            return mark
    ambiguous = list(_AMBIGUOUS.finditer(text))
    if not ambiguous:
        return "."
    marks, has_unmarked = {match[1] for match in ambiguous}, bool(_UNMARKED.search(text))
    # A program that writes three decimals writes them in every cell. One that writes as few as it
    # can leaves no 0 at the end. Semicolons part the cells where the decimal mark is a comma.
    if marks == {","} and separator == ";" and not has_unmarked:
        return ","
    looks_grouped = separator == ";" or any(match[0].endswith("0") for match in ambiguous)
    if marks == {"."} and (separator == "," or not (has_unmarked and looks_grouped)):
        return "."
    number = ambiguous[0][0]
    raise source.error(
        f"{number} may be {re.sub('[.,]', '', number)} or {float(number.replace(',', '.')):g}; "
        "name the decimal mark, with --decimal point or --decimal comma",
        source.line_of(number),
    )
