"""What each kind of value can do in machine code: a file for each, with its rules at the top.

Importing this package registers the overloads. The Python functions in it are never run, only
compiled, so they may use nothing but what is overloaded here. In them, an attribute such as
`text.length` is a member or a header word of the value's type, which a user's code cannot reach.
"""

from wayout.search.compiled.values import (  # noqa: F401
    aggregates,
    arrays,
    caches,
    comparisons,
    conversions,
    counters,
    dicts,
    enums,
    function_choices,
    functions,
    iterators,
    itertools,
    lists,
    memory,
    numbers,
    records,
    sequences,
    sets,
    sorting,
    strings,
    tuples,
)
