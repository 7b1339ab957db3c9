"""The container: a ZIP file of JSON documents and `.npy` arrays. Nothing in it is trusted."""

import io
import json
import math
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tokenize import TokenError
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wayout._core.errors import InputError, LimitError
from wayout._core.memory import machine_memory
from wayout._core.source import Source

Shape = Sequence[int | None]  # None stands for any length.

_CHUNK_BYTES = 1 << 18  # A chunk stays in the processor's cache while it is checked and copied.
_ALIGNMENT = 64  # A cache line.
_MOST_DEFLATE_RATIO = 1032  # The format can do no better.
_MEMORY_PER_JSON_BYTE = 30  # At worst, once it is parsed.
_UNIX = 3

# `max_cells` limits the arrays that have a grid's shape. wayout compresses no other member, so this
# limit on what one unpacks to is only for a file that another program has packed again.
MOST_EXPANSION = 32
ALWAYS_ALLOWED_BYTES = 1 << 24

_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_NPY_HEADER_ERRORS = (ValueError, SyntaxError, TypeError, TokenError, LookupError, MemoryError)


class ArchiveWriter:
    """Writes members in the order given, with nothing of the time or the machine."""

    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file, "w", compresslevel=1)

    def __enter__(self) -> "ArchiveWriter":
        return self

    def __exit__(self, *error: object) -> None:
        self._zip.close()

    def add_bytes(self, name: str, data: bytes) -> None:
        with self._member(name, len(data), compress=False) as member:
            member.write(data)

    def add_array(self, name: str, array: NDArray[Any], compress: bool = False) -> None:
        array = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
        with self._member(name, array.nbytes, compress) as member:
            np.lib.format.write_array(member, array, (1, 0), allow_pickle=False)

    def checksum(self, name: str) -> int:
        return self._zip.getinfo(name).CRC

    @contextmanager
    def _member(self, name: str, size: int, compress: bool) -> Iterator[IO[bytes]]:
        self._zip.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with self._zip.open(name, "w", force_zip64=size > 1 << 30) as member:
            yield member
        info = self._zip.getinfo(name)
        info.create_system, info.external_attr = _UNIX, 0o100644 << 16


class Archive:
    """Reads members. Each size is checked before anything of that size is allocated."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        except _ZIP_ERRORS:
            if source.data.startswith(b"PK"):
                raise self.damaged("it is cut off, or its list of contents is broken") from None
            raise source.error(
                "this is not a .wayout file; if it is another kind of map, rename it"
            ) from None
        self.names = set(self._zip.namelist())
        self._check_contents()

    def _check_contents(self) -> None:
        """The list of contents has no checksum, and damage to it could hide an optional member."""
        data = self.source.data
        # The last record has 18 bytes after its signature, and they include the number of members.
        (count,) = struct.unpack_from("<10xH", data, data.rindex(b"PK\5\6", 0, -18))
        if count not in (len(self.names), 0xFFFF) or len(self.names) < len(self._zip.infolist()):
            raise self.damaged("its list of contents is broken")
        try:
            for info in self._zip.infolist():
                self._zip.open(info).close()  # This compares the listed name with the member's own.
        except _ZIP_ERRORS:
            raise self.damaged("its list of contents does not match its members") from None

    def damaged(self, problem: str) -> InputError:
        return self.source.error(f"the file is damaged: {problem}; copy it or save it again")

    def size(self, name: str) -> int:
        """A member's size once it is unpacked."""
        return self._info(name).file_size

    def checksum(self, name: str) -> int:
        return self._info(name).CRC

    def json(self, name: str) -> Any:
        self._limit_expansion(name)
        self._require_memory(name, _MEMORY_PER_JSON_BYTE * self.size(name))
        with self._member(name) as member:
            data = member.read(self.size(name))
        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            raise self.damaged(f"{name} is not JSON") from None

    def array(
        self, name: str, types: Sequence[DTypeLike], shape: Shape, is_per_cell: bool = False
    ) -> NDArray[Any]:
        """A new array, which must have one of these types and this shape.

        `is_per_cell` says that the shape is a grid's, and has been checked against `max_cells`.
        """
        if not is_per_cell:
            self._limit_expansion(name)
        with self._member(name) as member:
            found, dtype = self._header(name, member)
            if dtype not in [np.dtype(each).newbyteorder("<") for each in types]:
                wanted = " or ".join(np.dtype(each).name for each in types)
                raise self.damaged(f"{name} holds {dtype.str}, not {wanted}")
            if len(found) != len(shape) or any(
                type(length) is not int or length < 0 or wanted not in (None, length)
                for length, wanted in zip(found, shape, strict=True)
            ):
                raise self.damaged(f"{name} has the wrong shape, {str(found)[:80]}")
            size = math.prod(found) * dtype.itemsize
            if size != self.size(name) - member.tell():
                raise self.damaged(f"{name} is not as long as its shape says")
            self._require_memory(name, 2 * size)
            space = np.empty(size + _ALIGNMENT, np.uint8)
            data = space[-space.ctypes.data % _ALIGNMENT :][:size]
            for first in range(0, size, _CHUNK_BYTES):
                chunk = data[first : first + _CHUNK_BYTES].data
                chunk[:] = member.read(len(chunk))  # A short read is a ValueError.
            return data.view(dtype).reshape(found).astype(dtype.type, copy=False)

    def _header(self, name: str, member: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                if np.lib.format.read_magic(member) == (1, 0):
                    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(member)
                    if not is_fortran:
                        return shape, dtype
        except _NPY_HEADER_ERRORS:
            pass
        raise self.damaged(f"{name} is not a .npy array of version 1.0 in C order")

    def _info(self, name: str) -> zipfile.ZipInfo:
        if name not in self.names:
            raise self.damaged(f"{name} is missing")
        info = self._zip.getinfo(name)
        ratios = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: _MOST_DEFLATE_RATIO}
        if info.compress_type not in ratios:
            raise self.damaged(f"{name} is packed by another method than Deflate")
        packed_size = min(info.compress_size, len(self.source.data))
        if info.file_size > ratios[info.compress_type] * packed_size:
            raise self.damaged(f"{name} claims more bytes than the file can hold")
        return info

    @contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        """The member's checksum is tested when its last byte is read."""
        info = self._info(name)
        try:
            with self._zip.open(info) as member:
                yield member
        except InputError:
            raise
        except _ZIP_ERRORS:
            raise self.damaged(f"{name} cannot be unpacked, or fails its checksum") from None

    def _limit_expansion(self, name: str) -> None:
        limit = max(MOST_EXPANSION * len(self.source.data), ALWAYS_ALLOWED_BYTES)
        if self.size(name) > limit:
            raise LimitError(
                f"{self.source.name}: its {name} unpacks to {self.size(name):,} bytes, past the "
                f"limit of {limit:,} for a file of this size; if the file is sound, unzip it and "
                "zip it again with no compression"
            )

    def _require_memory(self, name: str, size: int) -> None:
        if size > machine_memory():
            raise LimitError(
                f"{self.source.name}: its {name} unpacks to {self.size(name):,} bytes, "
                "which needs more memory than the machine has; open it on a larger one"
            )
