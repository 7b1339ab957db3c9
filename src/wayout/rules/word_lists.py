"""Reads the lists that a policy uses: blocked words, a passphrase's words, and issued strings."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from wayout._core.errors import brief, warn_caller
from wayout._core.source import PathOrFile
from wayout.rules.text_files import read_text_file

_DICEWARE_LINE = re.compile(r"\d[\d-]*[\s,;]+(\S+)")
_FIELD_SEPARATOR = re.compile(r"[,;\t]")
_LINES_CHECKED = 200


def read_blocked_words(file: PathOrFile, encoding: str | None) -> list[str]:
    lines = map(str.strip, read_text_file(file, encoding).text.split("\n"))
    return [word for word in lines if word and word[0] != "#"]


def read_passphrase_words(file: PathOrFile, encoding: str | None) -> list[str]:
    """A word on each line, or a Diceware list, in which each word follows its number."""
    source = read_text_file(file, encoding)
    numbered = enumerate(map(str.strip, source.text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and line[0] != "#"]
    rolled = [match[1] for _, line in lines if (match := _DICEWARE_LINE.fullmatch(line))]
    if 2 * len(rolled) > len(lines):  # The rest are a heading or a signature.
        return list(dict.fromkeys(map(_unquoted, rolled)))
    for number, line in lines:
        if re.search(r"[\s,;]", line):
            raise source.error(f"{brief(line)} is not one word; put one on each line", number)
    if not lines:
        raise source.error("the file has no words; put one on each line")
    return list(dict.fromkeys(_unquoted(line) for _, line in lines))


def read_issued(
    file: PathOrFile, encoding: str | None, is_valid: Callable[[str], bool]
) -> list[str]:
    """The strings in a file of lines, a table or a JSON list.

    To exclude too much does no harm, so if a line may be a table's row, each field counts too.
    """
    source = read_text_file(file, encoding)
    text = source.text
    lines = text.split("\n")
    with suppress(ValueError, RecursionError):
        listed = json.loads(text) if text.lstrip().startswith("[") else None
        if listed and all(isinstance(each, str) for each in listed):
            lines = listed
    step = len(lines) // _LINES_CHECKED + 1
    sample = [line for line in lines[::step] if line.strip()]
    strays = [line for line in sample if not any(map(is_valid, _readings(line)))]
    if not sample:
        warn_caller(f"{source.name} is empty, so it excludes nothing")
    elif strays and (len(strays) == len(sample) or strays != lines[:1]):  # One may be a heading.
        warn_caller(
            f"{source.name}, line {lines.index(strays[-1]) + 1}: the policy could not make this "
            "string, so it excludes nothing; check its letter case, separators and leading zeros"
        )
    if not any(sign in text for sign in ' ,;\t"\N{NO-BREAK SPACE}'):
        return lines
    return [each for line in lines for each in _readings(line)]


def _readings(line: str) -> set[str]:
    fields = (line, *_FIELD_SEPARATOR.split(line))
    return {line, *(_unquoted(field.strip()) for field in fields)}


def _unquoted(field: str) -> str:
    is_quoted = len(field) > 2 and field[0] == field[-1] == '"'
    return field[1:-1].replace('""', '"') if is_quoted else field
