"""Takes `.wayout` files apart and puts them together again, with none of the library's code."""

import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np
from samples import npy

import wayout

INDEX_MANIFEST = "index/index.json"


def members_of(path):
    """Each member by its name, as an array or as parsed JSON."""
    with zipfile.ZipFile(path) as archive:
        return {
            name: (np.load if name.endswith(".npy") else json.load)(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
        }


def member_bytes(value):
    if isinstance(value, bytes):
        return value
    return npy(value) if isinstance(value, np.ndarray) else json.dumps(value).encode()


def packed(members, compression=zipfile.ZIP_STORED, seal=True):
    """An open file whose checksums are right. With `seal`, so are those that its index lists."""
    data = {name: member_bytes(value) for name, value in members.items()}
    if seal and INDEX_MANIFEST in members:
        names = [name[:-4] for name in data if name.startswith("index/") and name.endswith(".npy")]
        names += members["wayout.json"]["arrays"]
        checksums = {name: zlib.crc32(data[f"{name}.npy"]) for name in names}
        data[INDEX_MANIFEST] = member_bytes(members[INDEX_MANIFEST] | {"checksums": checksums})
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, value in data.items():
            archive.writestr(name, value)
    return as_file(file.getvalue())


def as_file(data):
    file = io.BytesIO(data)
    file.name = "x.wayout"
    return file


def saved(space, folder, name="x.wayout"):
    wayout.save(space, path := Path(folder, name))
    return path


def facts_of(grid):
    """All that a file must keep of a grid, in a form that `==` compares."""
    from wayout.grid import access  # The fuzzer imports this file before it instruments wayout.

    info = access.info_of(grid)
    arrays = grid.costs, access.thin_walls_of(grid), info.picture, info.real_walls
    names = "moves corners edge_cost zero cell_size start goals links".split()  # noqa: SIM905
    return (
        [None if array is None else array.tolist() for array in arrays],
        repr([getattr(grid, name) for name in names]),
        (info.frame, info.pixel_frame, info.clearance),
    )


def graph_facts_of(graph):
    """The same for a graph. Among nodes, 1, 1.0 and True differ, and so do 0.0 and -0.0."""
    from wayout.graph import access

    def typed(node):
        if isinstance(node, tuple | frozenset):
            return type(node)(map(typed, node))
        return type(node), node.hex() if type(node) is float else node

    positions, info = access.positions_of(graph), access.info_of(graph)
    return (
        [(typed(node), list(graph.successors(node))) for node in graph.nodes],
        (graph.directed, info.crs, info.is_in_degrees),
        None if positions is None else positions.tobytes(),
        [array.tolist() for array in info.shapes or ()],
    )


def mutations(array, rng, count):
    """Copies of an array, each with its type, its shape or a few of its values changed."""
    yield np.zeros(array.shape, np.int8)
    yield array[None]
    if array.ndim and len(array):
        yield array[1:]
        yield np.concatenate([array, array[-1:]])
        yield array[:0]
        yield array[::-1].copy()
    if not array.size:
        return
    if array.dtype.kind == "f":
        extremes = [0, -1, np.nan, np.inf, -np.inf, 1e-38, 1e38]
    else:
        limits = np.iinfo(array.dtype)
        extremes = [0, 1, max(-1, limits.min), max(-2, limits.min), limits.min, limits.max]
    yield from (np.full_like(array, value) for value in extremes)
    for _ in range(count):
        flat = array.flatten()
        for _ in range(rng.choice([1, 1, 2, 5])):
            one, other = rng.integers(flat.size, size=2)
            way = rng.integers(4)
            if way == 0:
                flat[one] = extremes[rng.integers(len(extremes))]
            elif way == 1:
                flat[[one, other]] = flat[[other, one]]
            elif way == 2:
                flat[one] = flat[other]
            else:
                flat[one : one + 1] += np.array(rng.choice([-1, 1])).astype(flat.dtype)
        yield flat.reshape(array.shape)
