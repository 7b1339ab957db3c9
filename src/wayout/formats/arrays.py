"""Reads NumPy's `.npy` format. Pickled data is never loaded."""

import io
import math
import re
import warnings
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size
from wayout.formats.drawn import legend
from wayout.formats.drawn.table import Table, canonical
from wayout.formats.drawn.text import blueprint_of
from wayout.formats.wall_masks import may_be_masks, read_masks

_CODES = (-1, 0, 1, 2, 3, 255)  # An array with only these values may hold codes, not costs.


class NpyMazeBuilder(MazeBuilder):
    """Reads an array of costs. An array of codes or of characters is interpreted as in text."""

    name = "npy"
    suffixes = (".npy",)
    options = (*legend.OPTIONS, "bits")

    def recognises(self, source: Source) -> bool:
        return source.data.startswith(b"\x93NUMPY")

    def read(self, source: Source, options: Options) -> Blueprint:
        array = read_array(source, options)
        dtype, shape = array.dtype, array.shape
        if array.ndim == 3:
            return _volume(source, options, array)
        may_be_a_maze = (
            dtype.kind in "iu" and may_be_masks(options) and 0 <= array.min() <= array.max() < 256
        )
        if may_be_a_maze and (maze := read_masks(source, options, array)):
            return maze
        is_coded = dtype.kind == "U" or ((array == 0).any() and np.isin(array, _CODES).all())
        if is_coded or any(name in options for name in legend.OPTIONS):
            values, codes = np.unique(array, return_inverse=True)
            symbols = [canonical(str(value)) for value in values.tolist()]
            return blueprint_of(source, options, Table.of(codes.reshape(shape), symbols, ()))
        zeros = "free" if options.get("zero") == "free" else "a wall"
        costs = array.astype(np.uint16) if dtype == np.uint8 else array
        return Blueprint(
            costs, reading="numbers are costs" + f", 0 is {zeros}" * bool((array == 0).any())
        )


def _volume(source: Source, options: Options, array: NDArray[Any]) -> Blueprint:
    """Zeros and ones are as often occupancy, where 1 is solid, as costs, so that is a question."""
    others = [name for name in (*legend.OPTIONS, "bits") if name in options and name != "wall"]
    if array.dtype.kind == "U" or (others := [name for name in others if name != "zero"]):
        raise source.error(f"a 3-D array holds only costs, so it cannot have {others or 'text'}")
    if "wall" in options:
        words = str(options["wall"]).lower().replace("true", "1").replace("false", "0")
        walls = [float(word) for word in re.findall(r"-?\d+\.?\d*", words)]
        if not walls:
            raise source.error(f"wall must be a number that it holds, not {options['wall']!r}")
        costs = np.where(array == 0, 0 if options.get("zero") == "free" else 1, array)
        return Blueprint(np.ma.array(costs + 0.0, mask=np.isin(array, walls)), reading="a volume")
    if "zero" not in options and (array == 0).any() and np.isin(array, _CODES).all():
        raise source.error(
            "in this 3-D array the zeros may be the walls or the open cells; "
            "pass --wall 0, or --wall with the number that is solid"
        )
    costs = array.astype(np.uint16) if array.dtype == np.uint8 else array
    return Blueprint(costs, reading="a volume whose numbers are costs")


def read_array(source: Source, options: Options) -> NDArray[Any]:
    file = io.BytesIO(source.data)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            major, _ = np.lib.format.read_magic(file)
            read_header = (
                np.lib.format.read_array_header_1_0
                if major == 1
                else np.lib.format.read_array_header_2_0
            )
            shape, is_fortran, dtype = read_header(file)
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise source.error(f"this is no whole .npy file ({str(error)[:80]})") from None
    if len(shape) not in (2, 3) or min(shape) < 1 or not (dtype.kind in "biuf" or dtype == "U1"):
        raise source.error(
            f"it holds {dtype} of shape {shape}; "
            "save a 2-D or 3-D array of numbers, since pickles are never loaded"
        )
    check_size(source, options, *shape)
    if len(source.data) - file.tell() < math.prod(shape) * dtype.itemsize:
        raise source.error(f"it is too short for its shape {shape}; the file is cut off")
    return np.frombuffer(source.data, dtype, math.prod(shape), file.tell()).reshape(
        shape, order="F" if is_fortran else "C"
    )
