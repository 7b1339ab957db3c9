"""What the custom properties of a tile, an object or a layer say about blocking."""

from typing import Any

from wayout.formats.tiled import names

Properties = dict[str, Any]


def is_true(value: object) -> bool:
    return str(value).strip().lower() not in ("false", "no", "", "none") and number(value) != 0


def number(value: object) -> float | None:
    """The value as a number, or None if it is not one. TMX stores every value as text."""
    try:
        return float(str(value))
    except ValueError:
        return None


def blocks(properties: Properties) -> bool | None:
    """The verdict of properties such as `collides` and `walkable`, or None if there are none."""
    verdicts = [
        is_true(value) != bool(names.PASSING.fullmatch(name))
        for name, value in properties.items()
        if names.BLOCKING.fullmatch(name) or names.PASSING.fullmatch(name)
    ]
    return any(verdicts) if verdicts else None
