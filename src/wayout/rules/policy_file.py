"""Policy files, in TOML. docs/rules.md gives the schema."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.rules import passwordrules
from wayout.rules.arguments import CLASSES, checked_int
from wayout.rules.blocklist import Blocklist
from wayout.rules.common import AtLeast, AtMost, Forbid, MaxRepeat, MaxSequence, Pairs, Straight
from wayout.rules.rule import Rule
from wayout.rules.spec import Spec
from wayout.rules.template import Template
from wayout.rules.text_files import read_text_file

VERSION = 1

# Matches a range such as "a-z", or a plausible but unknown class name. Reading either as literal
# characters would silently produce weak secrets.
_MEANT_AS_A_CLASS = re.compile(
    r"\[?(\w-\w)+\W*|((upper|lower)([ _-]?case)?|digit|special|letter|symbol|number|numeric|space"
    r"|hex(adecimal)?|alpha(numeric)?|alnum|punct(uation)?|ascii|printable|unicode)s?",
    re.IGNORECASE,
)

# For each kind of rule: its class, its required keys and its optional keys.
_KINDS: dict[str, tuple[Callable[..., Rule], list[str], list[str]]] = {
    "straight": (Straight, ["n"], []),
    "forbid": (Forbid, ["chars"], []),
    "pairs": (Pairs, ["n"], []),
    "at_least": (AtLeast, ["n", "chars"], []),
    "at_most": (AtMost, ["n", "chars"], []),
    "max_repeat": (MaxRepeat, ["n"], []),
    "max_sequence": (MaxSequence, ["n"], []),
    "blocklist": (Blocklist, [], ["words", "file"]),
    "template": (Template, ["pattern"], ["classes"]),
}


def read(source: Source, encoding: str | None) -> Spec:
    """Read TOML, or a site's `passwordrules` text. The caller adds the file's name to an error."""
    if passwordrules.FIRST_PROPERTY.match(source.text):
        return passwordrules.parse(source.text)
    try:
        table = tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    if checked_int(table.get("version", VERSION), "version", least=1) > VERSION:
        raise InputError(f"it has version {brief(table['version'])}, not {VERSION}; upgrade wayout")
    _check_keys(table, ["alphabet"], ["version", "length", "min_length", "max_length", "rules"])
    length = table.get("length")
    if "min_length" in table or "max_length" in table:
        if length is not None:
            raise InputError("give either length, or min_length and max_length")
        length = table.get("min_length", 1), table.get("max_length")
    entries = table.get("rules", [])
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise InputError("each rule must be a table that begins with [[rules]]")
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry, Path(source.name).parent, encoding))
        except InputError as error:
            raise InputError(f"rule {number}: {error}") from None
    return Spec(_characters(table["alphabet"]), length, rules)


def _check_keys(table: dict[str, Any], needed: list[str], optional: list[str]) -> None:
    for key in table:
        if key not in needed + optional:
            raise InputError(
                f"there is no key {brief(key)}; choose from {', '.join(needed + optional)}"
            )
    for key in needed:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def _rule(entry: dict[str, Any], folder: Path, encoding: str | None) -> Rule:
    kind = entry.get("kind")
    if not (isinstance(kind, str) and kind in _KINDS):
        raise InputError(f"kind must be one of {', '.join(_KINDS)}, not {brief(kind)}")
    make, needed, optional = _KINDS[kind]
    _check_keys(entry, ["kind", *needed], optional)
    options = {key: value for key, value in entry.items() if key != "kind"}
    if "chars" in options:
        options["chars"] = _characters(options["chars"])
    if isinstance(options.get("classes"), dict):
        options["classes"] = {
            mark: _characters(chars) for mark, chars in options["classes"].items()
        }
    return Blocklist(_words(options, folder, encoding)) if kind == "blocklist" else make(**options)


def _words(options: dict[str, Any], folder: Path, encoding: str | None) -> list[str]:
    words, file = options.get("words", []), options.get("file")
    if not (options and isinstance(words, list) and isinstance(file, str | None)):
        raise InputError('a blocklist needs words = ["one", "two"] or file = "words.txt"')
    lines = [] if file is None else read_text_file(folder / file, encoding).text.split("\n")
    return words + [word for word in map(str.strip, lines) if word and not word.startswith("#")]


def _characters(given: Any) -> str:
    """Expand a class name, a string of characters or a list of these into a string."""
    if isinstance(given, str):
        if given not in CLASSES and _MEANT_AS_A_CLASS.fullmatch(given):
            raise InputError(
                f"{given!r} would mean just those characters; name a class "
                f"({', '.join(CLASSES)}), or write each character out"
            )
        return CLASSES.get(given, given)
    if isinstance(given, list) and all(isinstance(part, str) for part in given):
        return "".join(dict.fromkeys("".join(map(_characters, given))))
    raise InputError(
        f'characters are a string such as "abc" or "digit", or a list of those, not {brief(given)}'
    )
