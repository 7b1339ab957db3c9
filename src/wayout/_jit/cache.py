"""The disk cache of machine code. A cache that cannot be read or written is never an error.

Each variant of a kernel is one file, which is replaced atomically. The file begins with a checksum
of its contents and of the fingerprint, so one that is damaged or out of date is never run.

What this machine compiles goes in a folder for these versions of wayout, Numba and llvmlite. The
`PRECOMPILED` folder is filled when a wheel or a frozen program is built, and is only read. Its code
calls nothing of Numba's, so it is valid whichever version of Numba is installed later.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wayout import __version__
from wayout._jit.fingerprint import digest, toolchain_digest

SUFFIX = ".kernel"
PRECOMPILED = Path(__file__).parent / "precompiled"
_CHECKSUM_BYTES = len(digest(b""))

unwritable_folder: Path | None = None  # If a `write` has failed, the last folder that it tried.


def read(name: str, fingerprint: bytes) -> bytes | None:
    """The object code that was saved under this name and fingerprint, if there is any."""
    for folder in readable_folders():
        with suppress(OSError):
            saved = (folder / f"{name}{SUFFIX}").read_bytes()
            checksum, code = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
            if checksum == digest(fingerprint + code):
                return code
    return None


def write(name: str, fingerprint: bytes, code: bytes) -> None:
    """Save object code in the first folder that can be written to."""
    global unwritable_folder
    from wayout._core.files import replacing  # A process that only reads saves this import.

    for folder in _writable_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(folder / f"{name}{SUFFIX}") as file:
                file.write(digest(fingerprint + code) + code)
            return
    unwritable_folder = folder


def why_code_is_not_saved() -> str | None:
    if unwritable_folder is None:
        return None
    return (
        f"the machine code cannot be saved in {unwritable_folder}, so each run must compile again; "
        "set NUMBA_CACHE_DIR to a folder that can be written to"
    )


def readable_folders() -> Iterator[Path]:
    """Where machine code is looked for, in order."""
    if not os.environ.get("WAYOUT_NO_PRECOMPILED"):
        yield PRECOMPILED
    yield from _writable_folders()


def _writable_folders() -> Iterator[Path]:
    versions = f"kernels-{__version__}-{toolchain_digest()}"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "wayout", versions)
        return
    if not getattr(sys, "frozen", False):  # A one-file program's folder is deleted when it exits.
        yield Path(__file__).parent / "__pycache__" / versions
    from platformdirs import user_cache_path

    yield user_cache_path("wayout", appauthor=False) / versions
