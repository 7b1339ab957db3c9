"""The wire format between Python and the page: JSON followed by its arrays as raw bytes.

A message is the JSON's length in four bytes, then the JSON, then the arrays, each aligned to eight
bytes. All numbers are little-endian. `static/wire.js` implements the same format for the page.
"""

import json
from typing import Any

import numpy as np

from wayout._core.errors import InputError

MAX_JSON_BYTES = 1 << 20

_TYPES = {"uint8": "u1", "int32": "<i4", "float32": "<f4", "float64": "<f8"}
_ALIGNMENT = 8


def pack(message: Any) -> bytes:
    parts: list[bytes] = []

    def encode_array(array: Any) -> dict[str, Any]:
        offset, data = sum(map(len, parts)), array.astype(_TYPES[array.dtype.name]).tobytes()
        parts.extend((data, bytes(-len(data) % _ALIGNMENT)))
        return {"$array": array.dtype.name, "offset": offset, "length": array.size}

    text = json.dumps(message, default=encode_array, allow_nan=False).encode()
    text += b" " * (-(4 + len(text)) % _ALIGNMENT)
    return b"".join([len(text).to_bytes(4, "little"), text, *parts])


def unpack(data: bytes) -> dict[str, Any]:
    end = 4 + int.from_bytes(data[:4], "little")

    def decode_array(fields: dict[str, Any]) -> Any:
        if "$array" not in fields:
            return fields
        return np.frombuffer(
            data, _TYPES[fields["$array"]], fields["length"], end + fields["offset"]
        )

    try:
        if end <= min(len(data), MAX_JSON_BYTES):
            message = json.loads(data[4:end], object_hook=decode_array)
            if isinstance(message, dict):
                return message
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        pass
    raise InputError("the request is not a message of the lab's page; reload the page")


def field(message: Any, name: str, kind: Any) -> Any:
    """The field `name` of a request, or an `InputError` if it is not of type `kind`."""
    value = message.get(name) if isinstance(message, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"the request's {name} is missing or of the wrong kind; reload the page")
    return value
