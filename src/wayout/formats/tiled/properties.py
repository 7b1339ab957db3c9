"""What the custom properties of a tile, an object or a layer say about blocking."""

from functools import lru_cache
from typing import Any

from wayout.formats.tiled import names

Properties = dict[str, Any]


def is_true(value: object) -> bool:
    word = str(value).strip().lower()
    return word == "true" or (word not in ("false", "no", "", "none") and number(word) != 0)


def number(value: object) -> float | None:
    """The value as a number, or None if it is not one. TMX stores every value as text."""
    try:
        return float(str(value))
    except ValueError:
        return None


def blocks(properties: Properties) -> bool | None:
    """The verdict of properties such as `collides` and `walkable`, or None if there are none."""
    verdict = None
    for name, value in properties.items():
        if (blocking_value := value_that_blocks(name)) is not None:
            verdict = verdict or is_true(value) == blocking_value
    return verdict


@lru_cache(maxsize=256)
def value_that_blocks(name: str) -> bool | None:
    """True for a property such as `collides`, False for one such as `walkable`, or else None."""
    return (
        True if names.BLOCKING.fullmatch(name) else False if names.PASSING.fullmatch(name) else None
    )
