"""A dict that computes what it lacks. Looking one up is quicker than calling a cached function."""

from collections.abc import Callable
from typing import Any


class Memo(dict[Any, Any]):
    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        self[key] = value = self._compute(key)
        return value
