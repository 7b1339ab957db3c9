"""Opens a gzipped file, up to a limit on what it expands to."""

import copy
import gzip
import io
import zlib

from wayout._core.errors import LimitError
from wayout._core.memory import machine_memory
from wayout._core.source import Source
from wayout.formats.graph_signatures import is_gzipped

MAX_EXPANDED_BYTES = 1 << 31
MAX_EXPANSION = 200  # Real graphs expand less than 20 times, and a run of one byte 1,000 times.

_ALWAYS_ALLOWED_BYTES = 1 << 24
_BLOCK_BYTES = 1 << 22


def expanded(source: Source, most_bytes: int | None = None) -> Source:
    """The source itself, or what it holds if it is gzipped. `most_bytes` takes only a beginning."""
    if not is_gzipped(source):
        return source
    limit = max(MAX_EXPANSION * len(source.data), _ALWAYS_ALLOWED_BYTES)
    limit = min(limit, MAX_EXPANDED_BYTES, machine_memory() // 4)
    contents = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(source.data)) as file:
            while block := file.read(most_bytes or _BLOCK_BYTES):
                contents.write(block)
                if most_bytes:
                    break
                if contents.tell() > limit:
                    raise LimitError(
                        f"{source.name}: it expands past the limit of {limit:,} bytes; "
                        "if the file is sound, unzip it first"
                    )
    except (OSError, EOFError, zlib.error) as error:
        raise source.error(
            f"this gzip file is damaged or cut off ({error}); fetch it again"
        ) from None
    source = copy.copy(source)
    source.data = contents.getvalue()
    return source
