"""Finds columns by their usual names, in a file's header or in a DataFrame."""

import re
from collections.abc import Sequence

START = "source|src|from|origin|orig|start|begin|tail|init|parent"
END = "target|tgt|to|destination|dest|dst|end|goal|finish|head|term|sink|child"
_NODE = "(node|vertex|city|station|stop|airport|place|point|junction)?(id|name|code|no)?"
# In order of precedence, since a table may have more than one of these pairs.
_END_PAIRS = (
    ("source", "target"),
    ("u", "v"),
    (f"{START}", f"{END}"),
    (f"({START}){_NODE}|{_NODE}({START})", f"({END}){_NODE}|{_NODE}({END})"),
    ("[af]node(id)?", "[bt]node(id)?"),
    ("(node|vertex|city|station|id)[1au]", "(node|vertex|city|station|id)[2bv]"),
)


def plain_name(name: str) -> str:
    """A column's name in lower case, with no punctuation and no unit in brackets.

    >>> plain_name("Travel_Time (s)")
    'traveltime'
    """
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", name).lower()


def find_name(names: Sequence[str], *patterns: str) -> int | None:
    plain = [plain_name(name[:100]) for name in names]
    for pattern in patterns:
        for column, name in enumerate(plain):
            if re.fullmatch(pattern, name):
                return column
    return None


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the two ends of an edge or a trip."""
    for patterns in _END_PAIRS:
        start, end = (find_name(names, pattern) for pattern in patterns)
        if start is not None and end is not None:
            return start, end
    return None
