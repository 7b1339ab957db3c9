"""The `.wayout` file, which holds a grid or a graph whole, and its index.

`docs/wayout-files.md` is the specification. A file that one release wrote opens in every later one,
so a field's meaning never changes: a new feature gets a new field, which older releases refuse.
"""

from wayout._core.source import Source

FORMAT = "wayout"
SUFFIX = ".wayout"
MANIFEST = "wayout.json"


def is_saved_file(source: Source) -> bool:
    """Whether the contents are those of a `.wayout` file, even one that is cut off."""
    data, name = source.data, MANIFEST.encode()
    # A ZIP file names its first member near its start, and all of them near its end.
    return data.startswith(b"PK\3\4") and (data.startswith(name, 30) or name in data[-(1 << 14) :])


def holds_graph(source: Source) -> bool:
    """Whether this is a `.wayout` file with a graph in it. A damaged one is an `InputError`."""
    if not is_saved_file(source):
        return False
    from wayout.formats.saved.manifest import Manifest

    return Manifest(source).kind == "graph"
