"""Options that take one value or several."""

from collections.abc import Iterable
from typing import Any


def listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def words_of(given: Any) -> list[str]:
    """The words of "2,5", "2 5", 2 or [2, 5]."""
    return [word for one in listed(given) for word in str(one).replace(",", " ").split()]
