"""What the readers of structured files share: parsing, and reporting a broken structure."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from wayout._core.errors import WayoutError
from wayout._core.source import Source

_STRUCTURE_ERRORS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
)


def parse_json(source: Source, **options: Any) -> Any:
    """The options are those of `json.loads`."""
    text = source.text
    try:
        return json.loads(text, **options)
    except (ValueError, RecursionError) as error:
        raise source.error(
            f"this is not valid JSON ({getattr(error, 'msg', str(error)[:80])}); "
            "it is damaged or cut off",
            getattr(error, "lineno", None),
        ) from None


def refuse_entities(source: Source, advice: str) -> None:
    """Raise if the XML defines entities, because a few can expand to fill the memory."""
    if "<!ENTITY" in source.text:
        raise source.error(f"XML entities are refused; {advice}", source.line_of("<!ENTITY"))


def parse_xml(source: Source, entity_advice: str) -> ElementTree.Element:
    """The root element. Entities are refused.

    The caller reports a `ParseError`, whose line is counted from the first that is not blank.
    """
    refuse_entities(source, entity_advice)
    return ElementTree.fromstring(source.text.lstrip())


@contextmanager
def explaining_damage(source: Source, kind: str, editor: str) -> Iterator[None]:
    """Turn the errors that a missing or mistyped field causes into one that names the file."""
    try:
        yield
    except WayoutError:
        raise
    except _STRUCTURE_ERRORS as error:
        problem = f"the key {error} is missing" if isinstance(error, KeyError) else str(error)[:80]
        raise source.error(
            f"this is not a sound {editor} {kind} ({problem}); save it again from {editor}"
        ) from None
