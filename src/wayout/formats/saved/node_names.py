"""A graph's nodes as JSON, each with its exact type."""

import json
import math
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.garbage import CollectionPaused
from wayout.formats.saved.manifest import Manifest

NAMES = "nodes.json"
MOST_NESTING = 50

_LARGEST_JSON_INT = 2**53  # Other programs round a larger one.
_PLAIN = frozenset({str, int, float, bool, type(None)})
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON would join two of these into one character.

# What JSON has no spelling for is an object with one key, which names the type.
_FROM_TEXT: dict[str, Callable[[str], Hashable]] = {
    "int": lambda text: int(text, 16),
    "float": float,
    "bytes": bytes.fromhex,
    "str": lambda text: bytes.fromhex(text).decode(errors="surrogatepass"),
}


def encode_names(nodes: Sequence[Hashable]) -> bytes:
    with CollectionPaused():
        return _dumps([_as_json(node, node, 0) for node in nodes]).encode()


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _as_json(part: Any, node: Hashable, depth: int) -> Any:
    if isinstance(part, np.integer | np.floating | np.str_ | np.bool_):
        part = part.item()  # It is equal and has the same hash, so it names the same node.
    kind = type(part)
    if kind is str:
        has_surrogate = not part.isascii() and _SURROGATE.search(part)
        return {"str": part.encode(errors="surrogatepass").hex()} if has_surrogate else part
    if kind is int:
        return part if abs(part) <= _LARGEST_JSON_INT else {"int": f"{part:x}"}
    if kind is float:
        return part if math.isfinite(part) else {"float": repr(part)}
    if kind is bytes:
        return {"bytes": part.hex()}
    if kind is bool or part is None:
        return part
    if kind not in (tuple, frozenset):
        raise InputError(
            f"the node {brief(node)} {'holds' if depth else 'is'} a value of type {kind.__name__}, "
            "and a file holds only int, float, bool, str, bytes and None, and tuples and "
            "frozensets of those; rename it before making the graph"
        )
    if depth == MOST_NESTING:
        raise InputError(f"the node {brief(node)} is nested over {MOST_NESTING} deep; rename it")
    parts = [_as_json(each, node, depth + 1) for each in part]
    # A set's own order differs from one process to the next.
    return parts if kind is tuple else {"frozenset": sorted(parts, key=_dumps)}


def read_names(manifest: Manifest) -> list[Hashable]:
    archive = manifest.archive
    with CollectionPaused():
        values = archive.json(NAMES)
        if type(values) is not list:
            raise archive.damaged(f"{NAMES} is not a list")
        if set(map(type, values)) <= _PLAIN:
            return values
        try:
            return [_from_json(value, manifest, 0) for value in values]
        except InputError:
            raise
        except (TypeError, ValueError):
            raise archive.damaged(f"{NAMES} has a value that is no node") from None


def _from_json(value: Any, manifest: Manifest, depth: int) -> Any:
    if type(value) in _PLAIN:
        return value
    tag, inner = "tuple", value
    if type(value) is dict:
        ((tag, inner),) = value.items()
        if tag in _FROM_TEXT and type(inner) is str:
            return _FROM_TEXT[tag](inner)
        if tag not in (*_FROM_TEXT, "frozenset"):
            raise manifest.too_new(f"a node of type {brief(tag)}")
    if tag in _FROM_TEXT or type(inner) is not list or depth == MOST_NESTING:
        raise ValueError
    parts = [_from_json(each, manifest, depth + 1) for each in inner]
    return tuple(parts) if tag == "tuple" else frozenset(parts)
