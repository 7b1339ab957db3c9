"""The manifest, which says what the map is and lists its arrays.

A reader must understand every field and every array, or refuse the file. Only the *notes*, which
change no answer, may be passed over. That lets later features into version 1 of the format.
"""

import json
import sys
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from numpy.typing import DTypeLike, NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout.formats.saved import FORMAT, MANIFEST
from wayout.formats.saved.archive import Archive, Shape

VERSION = 1
MOST_MANIFEST_BYTES = 1 << 20

_COMMON_FIELDS = ("format", "version", "kind", "arrays", "notes")
_OTHER_KIND = {
    "grid": "it holds a grid, not a graph; read it with load",
    "graph": "it holds a graph, not a grid; read it with load_graph or a command that takes graphs",
}


class Contents(NamedTuple):
    """A map as it is written.

    Attributes:
        kind: "grid" or "graph".
        fields: The manifest's other fields.
        arrays: The arrays that the manifest lists.
        extras: Other members, by their whole names.
        settings: The fields that the index depends on.
        prepared: The index's arrays, if the map is prepared.
    """

    kind: str
    fields: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    extras: Mapping[str, NDArray[Any] | bytes]
    settings: Mapping[str, Any]
    prepared: Mapping[str, NDArray[Any]] | None

    def manifest(self) -> bytes:
        head = {"format": FORMAT, "version": VERSION, "kind": self.kind}
        fields = {**head, **self.fields, "arrays": list(self.arrays)}
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        if len(text) > MOST_MANIFEST_BYTES:
            raise InputError("the text of its coordinate system is over 1 MiB; give a shorter one")
        return text.encode()


class Fields:
    """A JSON object whose values are checked as they are read."""

    def __init__(self, archive: Archive, values: object, name: str) -> None:
        if not isinstance(values, dict):
            raise archive.damaged(f"{name} is not a JSON object")
        self.archive = archive
        self._values: dict[str, Any] = values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def refuse_others(self, known: Collection[str]) -> None:
        for name in self._values:
            if name not in known:
                raise self.too_new(f"the field {brief(name)}")

    def too_new(self, feature: str) -> InputError:
        return self.archive.source.error(
            f"it uses {feature}, which this release of wayout does not know; upgrade wayout"
        )

    def wrong(self, name: str) -> InputError:
        if name not in self._values:
            return self.archive.damaged(f"the field {name!r} is missing")
        return self.archive.damaged(f"the field {name!r} cannot be {brief(self._values[name])}")

    def get(self, name: str, kind: type) -> Any:
        if type(self._values.get(name)) is not kind:
            raise self.wrong(name)
        return self._values[name]

    def choice(self, name: str, choices: Collection[Any]) -> Any:
        value = self.get(name, type(next(iter(choices))))
        if value not in choices:
            raise self.too_new(f"{name}={brief(value)}")
        return value

    def list_of(self, name: str, kind: type, length: int | None = None) -> list[Any]:
        values: list[Any] = self.get(name, list)
        if length not in (None, len(values)) or any(type(each) is not kind for each in values):
            raise self.wrong(name)
        return values

    def is_equal(self, name: str, value: str) -> bool:
        return bool(self._values.get(name) == value)

    def number(self, name: str) -> float:
        """A finite number, 0 or more."""
        value: Any = self._values.get(name)
        if type(value) not in (int, float) or not 0 <= value <= sys.float_info.max:
            raise self.wrong(name)
        return float(value)

    def floats(self, name: str, length: int) -> list[float]:
        """A list of finite numbers."""
        values = self.get(name, list)
        if len(values) != length or not all(
            type(each) in (int, float) and abs(each) <= sys.float_info.max for each in values
        ):
            raise self.wrong(name)
        return list(map(float, values))

    def part(self, name: str) -> "Fields":
        """An inner object, which is empty if it is left out."""
        return Fields(self.archive, self._values.get(name, {}), f"the field {name!r}")


class Manifest(Fields):
    def __init__(self, source: Source) -> None:
        archive = Archive(source)
        if archive.size(MANIFEST) > MOST_MANIFEST_BYTES:
            raise archive.damaged(f"{MANIFEST} is over 1 MiB")
        super().__init__(archive, archive.json(MANIFEST), MANIFEST)
        if self.get("format", str) != FORMAT:
            raise self.wrong("format")
        if (version := self.get("version", int)) < 1:
            raise self.wrong("version")
        if version > VERSION:
            raise source.error(
                f"it is in version {brief(version)} of the .wayout format, and this release "
                f"reads up to version {VERSION}; upgrade wayout"
            )
        self.kind: str = self.choice("kind", _OTHER_KIND)
        self.arrays = self.list_of("arrays", str)

    def expect(self, kind: str, fields: Collection[str], arrays: Collection[str]) -> None:
        """Refuse a map of another kind, or one with any other field or array."""
        if self.kind != kind:
            raise self.archive.source.error(_OTHER_KIND[self.kind])
        self.refuse_others({*_COMMON_FIELDS, *fields})
        for name in self.arrays:
            if name not in arrays:
                raise self.too_new(f"the array {brief(name)}")

    def array(
        self, name: str, shape: Shape, *types: DTypeLike, is_per_cell: bool = False
    ) -> NDArray[Any]:
        if name not in self.arrays:
            raise self.archive.damaged(f"{MANIFEST} does not list the array {name!r}")
        return self.archive.array(f"{name}.npy", types, shape, is_per_cell)
