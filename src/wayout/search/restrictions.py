"""`avoid` and `within`, which change one query. A kind of space that has them registers here."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

from wayout._core.errors import InputError
from wayout.search.distances import Distances, DistancesQuery
from wayout.search.query import Query
from wayout.search.result import Result

_NO_AVOID = "avoid is for grids; in another space, leave those moves out"


@singledispatch
def restricted(
    space: object, query: Query, avoid: Any, within: Any, run: Callable[[Query, bool], Result]
) -> Result:
    """Change the query's space and goals, and call `run` with it and whether a goal is left."""
    if avoid is not None:
        raise InputError(_NO_AVOID)
    raise InputError("within is for grids; in another space, pass goals or a predicate as goal")


@singledispatch
def restricted_field(space: object, query: DistancesQuery, avoid: Any) -> Distances:
    raise InputError(_NO_AVOID)
