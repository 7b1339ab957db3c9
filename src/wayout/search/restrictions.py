"""`avoid` and `within`, which change one query. A kind of space that has them registers here."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

from wayout._core.errors import InputError
from wayout.search.query import Query
from wayout.search.result import Result


@singledispatch
def restricted(
    space: object, query: Query, avoid: Any, within: Any, run: Callable[[Query, bool], Result]
) -> Result:
    """Change the query's space and goals, and call `run` with it and whether a goal is left."""
    if avoid is not None:
        raise InputError("avoid is for grids; in another space, leave those moves out")
    raise InputError("within is for grids; in another space, pass goals or a predicate as goal")
