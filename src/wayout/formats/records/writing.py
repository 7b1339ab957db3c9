"""Writes the rows of a CSV in which a user's text stays text."""

import math
import re
from collections.abc import Iterable

from wayout.search.result import as_cost

_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\n\r]|^[\s#%]|\s$')


def csv_line(values: Iterable[object]) -> str:
    """None is an empty cell. Text that a spreadsheet would run gets an apostrophe before it.

    >>> csv_line([-1, None, "=1+1", "Ayr, UK"]).strip()
    '-1,,\\'=1+1,"Ayr, UK"'
    """
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: object) -> str:
    if value is None or isinstance(value, int | float):
        return "" if value is None else str(value)
    text = str(value)
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def plain_cost(cost: float) -> float | None:
    """A cost as a file has it: None for infinity, and an int if it is whole."""
    return None if cost == math.inf else as_cost(cost, float(cost).is_integer())
