"""The index in a `.wayout` file. It is a cache, with a version of its own."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import DTypeLike, NDArray

from wayout._core.errors import InputError, warn_caller
from wayout.formats.saved.archive import Archive, ArchiveWriter, Shape
from wayout.formats.saved.manifest import Contents, Fields, Manifest
from wayout.graph.stored import INDEX_VERSION, InvalidIndexError, StoredArrays, require

FOLDER = "index/"
INDEX_MANIFEST = f"{FOLDER}index.json"


def write_index(archive: ArchiveWriter, contents: Contents) -> None:
    """The settings, and the checksums of the map's arrays and its own, bind it to its map."""
    names = list(contents.arrays)
    for name, array in (contents.prepared or {}).items():
        names.append(FOLDER + name)
        archive.add_array(f"{FOLDER}{name}.npy", array)
    checksums = {name: archive.checksum(f"{name}.npy") for name in names}
    fields = {"version": INDEX_VERSION, "settings": contents.settings, "checksums": checksums}
    archive.add_bytes(INDEX_MANIFEST, json.dumps(fields).encode())


def has_index(manifest: Manifest) -> bool:
    return any(name.startswith(FOLDER) and name != FOLDER for name in manifest.archive.names)


def read_index(
    manifest: Manifest, settings: Mapping[str, Any], restore: Callable[[StoredArrays], None]
) -> bool:
    """Hand the index to `restore`, and return True, unless it is of another version."""
    archive = manifest.archive
    try:
        fields = Fields(archive, archive.json(INDEX_MANIFEST), INDEX_MANIFEST)
        if fields.get("version", int) != INDEX_VERSION:
            warn_caller(
                f"{archive.source.name}: its index is from another release of wayout, so it is "
                "left out; prepare the map and save it again"
            )
            return False
        stored = _IndexArrays(archive)
        names = [*manifest.arrays, *stored.members]
        require(
            fields.get("settings", dict) == json.loads(json.dumps(settings))
            and fields.get("checksums", dict)
            == {name: archive.checksum(f"{name}.npy") for name in names},
            "it was built for another map, or has been changed",
        )
        restore(stored)
        require(not stored.unread, "it has arrays that belong to no index")
    except InvalidIndexError as problem:
        raise _with_way_out(archive.damaged(f"its index is invalid, since {problem}")) from None
    except InputError as error:
        raise _with_way_out(error) from None
    return True


def _with_way_out(error: InputError) -> InputError:
    return InputError(f"{error}, or open it as a ZIP file and delete the folder {FOLDER}")


class _IndexArrays:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.members = {
            name.removesuffix(".npy")
            for name in archive.names
            if name.startswith(FOLDER) and name.endswith(".npy")
        }
        self.unread = set(self.members)

    def __contains__(self, name: str) -> bool:
        return FOLDER + name in self.members

    def read(self, name: str, dtype: DTypeLike, shape: Shape) -> NDArray[Any]:
        self.unread.discard(FOLDER + name)
        return self._archive.array(f"{FOLDER}{name}.npy", [dtype], shape)
