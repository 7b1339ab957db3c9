"""Reads the lists that a policy uses: blocked words, a passphrase's words, and issued strings."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from wayout._core.errors import brief, warn_caller
from wayout._core.source import PathOrFile, Source
from wayout.rules.text_files import read_text_file

_DICEWARE_LINE = re.compile(r"(\d[\d-]*)(?:\s+(?=\S+$)|\s*[,;]\s*(?=[^,;]+$))(\S+)")
_DELIMITERS = ",;\t"
_FIELD_SEPARATOR = re.compile(f"[{_DELIMITERS}]")
_COLUMN_SEPARATOR = re.compile(r"[\s|]+")
_SPACES = re.compile(r"\s*")
_LINES_CHECKED = 200


def read_blocked_words(file: PathOrFile, encoding: str | None) -> list[str]:
    source = read_text_file(file, encoding)
    lines = map(str.strip, _text_of(source).split("\n"))
    words = [word for word in lines if word and word[0] != "#"]
    sample = _spread(words)
    rows = [
        word for word in sample if _FIELD_SEPARATOR.search(word) or _DICEWARE_LINE.fullmatch(word)
    ]
    if 2 * len(rows) > len(sample):
        warn_caller(
            f"{source.name} looks like a table, but each whole line, such as {brief(rows[-1])}, "
            "is blocked as one word; put one word on each line"
        )
    return words


def read_passphrase_words(file: PathOrFile, encoding: str | None) -> list[str]:
    """A word on each line, or a Diceware list, in which each word follows its number."""
    source = read_text_file(file, encoding)
    numbered = enumerate(map(str.strip, _text_of(source).split("\n")), 1)
    lines = {number: line for number, line in numbered if line and line[0] != "#"}
    if not lines:
        raise source.error("the file has no words; put one on each line")
    rolled = {at: match for at, line in lines.items() if (match := _DICEWARE_LINE.fullmatch(line))}
    if 2 * len(rolled) > len(lines):
        first, last = min(rolled), max(rolled)
        words = {number: match[2] for number, match in rolled.items()}
        roll = re.compile(rf"[\d-]{{{len(rolled[first][1])}}}[\s,;]")
        # Other lines may be a heading or a signature, unless they are part of the list.
        faults = [
            number
            for number, line in lines.items()
            if number not in words and (first < number < last or roll.match(line))
        ]
    else:
        words = lines
        faults = [number for number, line in lines.items() if re.search(r"[\s,;]", line)]
    if faults:
        problem = f"{brief(lines[faults[0]])} is not one word; put one on each line"
        raise source.error(problem, faults[0])
    return list(dict.fromkeys(map(_unquoted, words.values())))


def read_issued(
    file: PathOrFile, encoding: str | None, is_valid: Callable[[str], bool]
) -> list[str]:
    """The strings in a file of lines, a table or JSON.

    To exclude too much does no harm, so if a line may be a table's row, each field counts too.
    """
    source = read_text_file(file, encoding)
    text = _text_of(source)
    lines, listed = text.split("\n"), _json_entries(text)
    entries, noun = (lines, "line") if listed is None else (listed, "entry")
    sample = [entry for entry in _spread(entries) if str(entry).strip()]
    strays = [entry for entry in sample if not any(map(is_valid, _strings_in(entry)))]
    if not sample:
        warn_caller(f"{source.name} is empty, so it excludes nothing")
    elif strays and (len(strays) == len(sample) or strays != entries[:1]):  # One may be a heading.
        warn_caller(
            f"{source.name}, {noun} {entries.index(strays[-1]) + 1}: the policy could not make "
            "this string, so it excludes nothing; check its letter case, separators and leading "
            "zeros"
        )
    if listed is not None:
        return [*lines, *_strings_in(listed)]  # A password may happen to be valid JSON.
    if not any(sign in text for sign in ' ,;|\t"\N{NO-BREAK SPACE}'):
        return lines
    return [each for line in lines for each in _readings(line)]


def _text_of(source: Source) -> str:
    """Where files have been joined, the byte order mark of each may begin a line."""
    return source.text.replace("\n\ufeff", "\n")


def _spread(entries: list[Any]) -> list[Any]:
    return entries[:: len(entries) // _LINES_CHECKED + 1]


def _json_entries(text: str) -> list[Any] | None:
    """The entries of JSON lists or objects, one after another. None if the text is not that."""
    decoder, entries, at = json.JSONDecoder(parse_int=str), [], 0
    text = text.strip()
    try:
        while text.startswith(("[", "{"), at):
            value, at = decoder.raw_decode(text, at)
            entries += value if isinstance(value, list) else [value]
            at = _SPACES.match(text, at).end()  # type: ignore[union-attr]
    except (ValueError, RecursionError):
        return None
    return entries if at == len(text) else None


def _strings_in(entry: Any) -> Iterator[str]:
    stack = [entry]
    while stack:
        value = stack.pop()
        if isinstance(value, str):
            yield from (value,) if value.replace("-", "").isalnum() else _readings(value)
        elif isinstance(value, list):
            stack += value
        elif isinstance(value, dict):
            stack += [*value, *value.values()]


def _readings(line: str) -> set[str]:
    fields = {line, *_FIELD_SEPARATOR.split(line), *_COLUMN_SEPARATOR.split(line)}
    readings = {line, *(_unquoted(field.strip()) for field in fields)}
    if '"' in line:  # A quoted field may have a delimiter in it.
        for delimiter in filter(line.__contains__, _DELIMITERS):
            with suppress(csv.Error):
                readings.update(*csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return readings


def _unquoted(field: str) -> str:
    is_quoted = len(field) > 2 and field[0] == field[-1] == '"'
    return field[1:-1].replace('""', '"') if is_quoted else field
