"""The disk cache of machine code. A cache that cannot be read or written is never an error.

Each variant of a kernel is one file, which is replaced atomically. The file begins with a checksum
of its contents and of the fingerprint, so one that is damaged or out of date is never run.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wayout._core.files import replacing

SUFFIX = ".kernel"
_CHECKSUM_BYTES = 32


def read(name: str, fingerprint: bytes) -> bytes | None:
    """The object code that was saved under this name and fingerprint, if there is any."""
    for folder in _folders():
        with suppress(OSError):
            saved = (folder / f"{name}{SUFFIX}").read_bytes()
            checksum, code = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
            if checksum == _checksum(fingerprint, code):
                return code
    return None


def write(name: str, fingerprint: bytes, code: bytes) -> None:
    """Save object code in the first folder that can be written to."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(folder / f"{name}{SUFFIX}") as file:
                file.write(_checksum(fingerprint, code) + code)
            return


def _checksum(fingerprint: bytes, code: bytes) -> bytes:
    return hashlib.sha256(fingerprint + code).digest()


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "wayout")
        return
    yield Path(__file__).parent / "__pycache__"
    from platformdirs import user_cache_path

    yield user_cache_path("wayout", appauthor=False)
