"""Policy files, in TOML. docs/rules.md gives the schema."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.rules import passwordrules
from wayout.rules.arguments import CLASS_NAME, CLASSES, checked_int
from wayout.rules.blocklists.rule import Blocklist
from wayout.rules.check_digit import CheckDigit
from wayout.rules.common import AtLeast, AtMost, Forbid, MaxRepeat, MaxSequence, Pairs, Straight
from wayout.rules.distinct import Distinct
from wayout.rules.keyboard import MaxKeyboardWalk
from wayout.rules.logic import AtLeastOf, Not
from wayout.rules.presets import preset_named
from wayout.rules.regex.rule import Regex
from wayout.rules.rule import Rule
from wayout.rules.spec import Spec
from wayout.rules.template import Template
from wayout.rules.word_lists import read_blocked_words, read_passphrase_words

VERSION = 1
DEFAULT_SEPARATOR = "-"
_DEEPEST_NESTING = 20
_BASES = ["alphabet", "preset", "words"]

# Matches a range such as "a-z", or a plausible but unknown class name. Reading either as literal
# characters would silently produce weak secrets.
_MEANT_AS_A_CLASS = re.compile(rf"\[?(\w-\w)+\W*|{CLASS_NAME.pattern}", re.IGNORECASE)

# For each kind of rule: its class, its required keys and its optional keys.
_KINDS: dict[str, tuple[Callable[..., Rule], list[str], list[str]]] = {
    "straight": (Straight, ["n"], []),
    "forbid": (Forbid, ["chars"], []),
    "pairs": (Pairs, ["n"], []),
    "at_least": (AtLeast, ["n", "chars"], []),
    "at_most": (AtMost, ["n", "chars"], []),
    "max_repeat": (MaxRepeat, ["n"], []),
    "max_sequence": (MaxSequence, ["n"], []),
    "blocklist": (Blocklist, [], ["words", "file", "whole", "leet"]),
    "template": (Template, ["pattern"], ["classes"]),
    "regex": (Regex, ["pattern"], []),
    "at_least_of": (AtLeastOf, ["n", "rules"], []),
    "not": (Not, ["rule"], []),
    "check_digit": (CheckDigit, [], ["algorithm", "chars"]),
    "distinct": (Distinct, [], []),
    "max_keyboard_walk": (MaxKeyboardWalk, ["n"], ["layout"]),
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
    others = ["separator", "version", "length", "min_length", "max_length", "rules"]
    _check_keys(table, [], _BASES + others)
    folder = Path(source.name).parent
    base = _base(table, folder, encoding)
    length = table.get("length")
    if "min_length" in table or "max_length" in table:
        if length is not None:
            raise InputError("give either length, or min_length and max_length")
        least, most = base.length if isinstance(base.length, tuple) else (base.length or 1, None)
        length = table.get("min_length", least), table.get("max_length", most)
    rules = _rules(table.get("rules", []), folder, encoding, 0)
    return base._replace(
        length=base.length if length is None else length, rules=[*base.rules, *rules]
    )


def _base(table: dict[str, Any], folder: Path, encoding: str | None) -> Spec:
    """The policy that the file's lengths and rules are added to."""
    given = [key for key in _BASES if key in table]
    if not given:
        raise InputError("the key 'alphabet' is missing, and there is no 'preset' or 'words'")
    if len(given) > 1:
        raise InputError(f"give either {given[0]} or {given[1]}")
    if "words" in table:
        words = table["words"]
        words = read_passphrase_words(folder / words, encoding) if isinstance(words, str) else words
        return Spec(words, None, [], separator=table.get("separator", DEFAULT_SEPARATOR))
    if "separator" in table:
        raise InputError('a separator is for a passphrase, which has words = "words.txt"')
    if "preset" in table:
        return preset_named(table["preset"])
    return Spec(_characters(table["alphabet"]), None, [])


def _rules(entries: Any, folder: Path, encoding: str | None, depth: int) -> list[Rule]:
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        form = 'such as { kind = "distinct" }' if depth else "that begins with [[rules]]"
        raise InputError(f"each rule must be a table {form}")
    if depth > _DEEPEST_NESTING:
        raise InputError(f"rules are nested more than {_DEEPEST_NESTING} deep")
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry, folder, encoding, depth))
        except InputError as error:
            raise InputError(f"rule {number}: {error}") from None
    return rules


def _check_keys(table: dict[str, Any], needed: list[str], optional: list[str]) -> None:
    for key in table:
        if key not in needed + optional:
            raise InputError(
                f"there is no key {brief(key)}; choose from {', '.join(needed + optional)}"
            )
    for key in needed:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def _rule(entry: dict[str, Any], folder: Path, encoding: str | None, depth: int) -> Rule:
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
    if "rules" in options:
        options["rules"] = _rules(options["rules"], folder, encoding, depth + 1)
    if "rule" in options:
        (options["rule"],) = _rules([options["rule"]], folder, encoding, depth + 1)
    if kind == "blocklist":
        options["words"] = _blocked(
            options.get("words"), options.pop("file", None), folder, encoding
        )
    if kind == "regex" and "\b" in str(options["pattern"]):
        raise InputError("in double quotes \\b is a backspace; put the pattern in single quotes")
    return make(**options)


def _blocked(words: Any, file: Any, folder: Path, encoding: str | None) -> list[str]:
    if words is file or not (isinstance(words, list | None) and isinstance(file, str | None)):
        raise InputError('a blocklist needs words = ["one", "two"] or file = "words.txt"')
    return (words or []) + ([] if file is None else read_blocked_words(folder / file, encoding))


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
