"""Turns an error that names an option of `load` into a question in words, with answers to click.

A reader's errors are written for the command line. Their advice, such as "pass --header xy or
--header rc", is all that is needed to offer each way of reading the file.
"""

import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple


class _Option(NamedTuple):
    """
    Attributes:
        noun: What a sentence calls it.
        answer: A button's label, with {} for the value.
        values: The labels of values that have words of their own.
        pattern: What another value looks like. None if there is no other.
        field: The label of a box to type it in, if it can be typed.
    """

    noun: str
    answer: str = ""
    values: dict[str, str] | None = None
    pattern: str | None = None
    field: str = ""


_NUMBER, _QUOTED = r"-?\d[\d.]*\b", r"'[^']*'"
_NAME = rf"{_QUOTED}|(?!(?:with|if|one|only|names|or|reads)\b)[^\s,;]+"
OPTIONS = {
    "wall": _Option(
        "the walls",
        "{} is a wall",
        {
            "dark": "The dark parts are walls",
            "light": "The light parts are walls",
            "fill": "Coloured cells are walls",
            "marked": "The marked tiles block",
            "all": "Everything that may block does",
        },
        f"{_NUMBER}|{_QUOTED}",
        "The symbols or numbers that are walls",
    ),
    "floor": _Option(
        "the floor",
        "{} is floor",
        {"fill": "Coloured cells are floor"},
        _NUMBER,
        "The symbols or numbers that are floor",
    ),
    "start_symbol": _Option("the start's mark", field="The symbol or colour of the start"),
    "goal_symbol": _Option("the exit's mark", field="The symbol or colour of the exit"),
    "legend": _Option("the costs", field="Other symbols' costs, each written as symbol=cost"),
    "start": _Option("the start", field="The start's row and column, from 0"),
    "goal": _Option("the exit", field="The exit's row and column, from 0"),
    "zero": _Option(
        "what 0 is", "", {"wall": "0 is a wall", "free": "0 is open, and costs nothing"}
    ),
    "header": _Option(
        "the order", "", {"xy": "x comes first, then y", "rc": "Row first, then column"}
    ),
    "decimal": _Option(
        "the decimal mark",
        "",
        {"point": "Decimals are as in 1.5", "comma": "Decimals are as in 1,5"},
    ),
    "grid_lines": _Option(
        "the lines", "", {"free": "A path may cross the lines", "wall": "The lines are walls"}
    ),
    "format": _Option("the format", "", {"text": "Read it as a grid of text"}),
    "skip": _Option(
        "the heading",
        "The first {} lines are a heading",
        {"0": "There is no heading", "1": "The first line is a heading"},
        _NUMBER,
    ),
    "bits": _Option(
        "the order of bits",
        "From the lowest bit, the sides are {}",
        None,
        r"(?:open:)?[NESW]{4}\b",
        "The sides in order of their bits, as the letters N, E, S and W",
    ),
    "threshold": _Option(
        "the threshold",
        "Floor begins at the grey {}",
        None,
        _NUMBER,
        "The grey, from 0 to 255, that divides walls from floor",
    ),
    "encoding": _Option("encoding", field="The name of the text's encoding"),
    "sheet": _Option("the sheet", "The sheet {}", None, _NAME, "The sheet's name"),
    "level": _Option("the level", "The level {}", None, _NAME, "The level's name"),
    "layer": _Option("the layer", "The layer {}", None, _NAME, "The layers' names, with commas"),
    "tile_property": _Option(
        "the property", "Tiles that are {} block", None, _NAME, "The property of tiles that block"
    ),
    "cost_property": _Option(
        "the property", "A tile's {} is its cost", None, _NAME, "The property that is a tile's cost"
    ),
}

_FLAG = re.compile(r"--([a-z]+(?:-[a-z]+)*)")
_UNKNOWN_SYMBOL = re.compile(r"unknown (?:character|value) '([^']+)'")
_RIVAL_WALLS = re.compile(r"'(.)' may be a wall, and so may '(.)'")


def in_words(message: str) -> str:
    """An error with each flag replaced by what it means."""
    return _FLAG.sub(lambda flag: getattr(OPTIONS.get(_name(flag)), "noun", flag[0]), message)


def question_for(message: str) -> dict[str, Any] | None:
    """None unless the error states a problem, and then names an option that may solve it."""
    first = _FLAG.search(message)
    problem, _, _ = message[: first.start() if first else 0].rpartition(";")
    names = [name for flag in _FLAG.finditer(message) if (name := _name(flag)) in OPTIONS]
    if not (problem and names):
        return None
    choices = dict(_choices(message))
    fields = {name: OPTIONS[name].field for name in names if OPTIONS[name].field}
    return {
        "problem": f"{problem}.",
        "choices": [{"label": label, "answer": answer} for label, answer in choices.items()],
        "fields": [{"name": name, "label": label} for name, label in fields.items()],
    }


def _name(flag: re.Match[str]) -> str:
    return flag[1].replace("-", "_")


def _choices(message: str) -> Iterator[tuple[str, dict[str, str]]]:
    if unknown := _UNKNOWN_SYMBOL.search(message):
        symbol = unknown[1]
        if not {",", "="} & set(symbol):
            yield f"{symbol} is a wall", {"legend": f"{symbol}=wall"}
            yield f"{symbol} is floor", {"legend": f"{symbol}=1"}
        yield f"{symbol} is the start", {"start_symbol": symbol}
        yield f"{symbol} is the exit", {"goal_symbol": symbol}
    if rivals := _RIVAL_WALLS.search(message):
        yield from ((f"Only {symbol} is a wall", {"wall": symbol}) for symbol in rivals.groups())
        yield "Both are walls", {"wall": rivals[1] + rivals[2]}
    for flag in _FLAG.finditer(message):
        if option := OPTIONS.get(_name(flag)):
            for value in _values_after(message[flag.end() :], option):
                label = (option.values or {}).get(value) or option.answer.format(value)
                yield label, {_name(flag): value}


def _values_after(rest: str, option: _Option) -> list[str]:
    """The values that the advice offers: one after the flag, a list, or all that there are."""
    if option.pattern and (listed := re.match(r" with one (?:or more )?of \[(.*?)\]", rest)):
        return [name for name in re.findall(r"'([^']*)'", listed[1]) if "..." not in name]
    forms = [*(rf"{value}\b" for value in option.values or ()), *filter(None, [option.pattern])]
    if forms and (value := re.match(f" ({'|'.join(forms)})", rest)):
        is_example = "VALUE" in value[1]
        return [] if is_example else shlex.split(value[1]) if value[1][0] == "'" else [value[1]]
    return [] if option.pattern else list(option.values or ())
