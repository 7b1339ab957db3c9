"""How much memory there is, and how much a Python value takes."""

import os
import sys
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SAMPLED_PARTS = 8


@cache
def machine_memory() -> int:
    """The least of the machine's memory, the container's limit and the process's, in bytes."""
    limits = [sys.maxsize]
    with suppress(ValueError, OSError):
        limits.append(_physical_memory())
    with suppress(ImportError):
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    for path in _CONTAINER_LIMITS:
        with suppress(ValueError, OSError):
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0)


def _physical_memory() -> int:
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    import psutil  # type: ignore[import-untyped]  # Only Windows needs it, and it is slow to load.

    return int(psutil.virtual_memory().total)


def size_of(value: object, depth: int = 3) -> int:
    """About how many bytes `value` takes with its parts, judged from a few of them."""
    if type(value) is int and -5 <= value <= 256:  # Python keeps one of each.
        return 0
    size = sys.getsizeof(value)
    parts = (
        value
        if isinstance(value, tuple | frozenset | list)
        else getattr(value, "__dict__", {}).values()
    )
    if depth and parts:
        sample = [size_of(part, depth - 1) for part in islice(parts, _SAMPLED_PARTS)]
        size += sum(sample) * len(parts) // len(sample)
    return size
