"""The marks by which graph files are known. `load` uses them too, to say that it has no grid."""

import re

from wayout._core.source import Source

DIMACS_COMMENT = r"c|[#%]|```"


def is_gzipped(source: Source) -> bool:
    return source.data.startswith(b"\x1f\x8b")


def is_graphml(source: Source) -> bool:
    head = source.text[: 1 << 14].lstrip()
    return head.startswith("<") and bool(re.search(r"<(\w+:)?graphml[\s>]", head))


def first_dimacs_lines(source: Source) -> list[str]:
    """The first lines that are not blank or comments."""
    lines = source.text[: 1 << 16].split("\n")[:-1] or [source.text[:200]]
    return [line.strip() for line in lines if not re.match(rf"\s*({DIMACS_COMMENT}|$)", line)][:50]


def is_dimacs(source: Source) -> bool:
    """Whether it has a problem line, or nothing but arcs."""
    lines = first_dimacs_lines(source)
    return any(re.fullmatch(r"p\s+[a-z]+\s+\d+\s+\d+", line) for line in lines[:5]) or (
        bool(lines) and all(re.fullmatch(r"a\s+\d+\s+\d+\s+\S+", line) for line in lines)
    )
