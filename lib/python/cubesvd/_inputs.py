"""Opens each kind of data as an input of the library."""

import ctypes
import os
from typing import Any

import numpy as np

from . import _native, errors
from ._arrow_files import ArrowFiles
from ._frames import FrameColumns

# The library's sizes and indices are 32-bit unsigned integers.
_MAX_SIZE = 2**32 - 1

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _real(values: Any) -> Any:
    dtype = np.asarray(values).dtype
    # The kinds are boolean, signed integer, unsigned integer and floating point.
    if dtype.kind not in "biuf":
        raise errors.DataError(f"the values must be real numbers, and not {dtype}")
    return np.ascontiguousarray(values, dtype=np.float64)


def _sizes(shape: Any) -> Any:
    if not all(0 <= size <= _MAX_SIZE for size in shape):
        raise errors.InvalidArgument(f"a tensor cannot have the shape {tuple(shape)}")
    return (ctypes.c_uint32 * len(shape))(*shape)


def _from_array(array: Any) -> _native.Handle:
    values = _real(np.ma.getdata(array))
    if np.ma.is_masked(array):
        values = np.where(np.ma.getmaskarray(array), np.nan, values)
    arguments = values.ndim, _sizes(values.shape), values.ctypes.data
    return _native.Handle("input", "input_from_array", *arguments)


def _from_coordinates(coordinates: Any, values: Any, shape: Any = None) -> _native.Handle:
    values = _real(values)
    cells = np.asarray(coordinates)
    if isinstance(coordinates, tuple):
        cells = cells.T
    if values.ndim != 1 or cells.ndim != 2 or len(cells) != len(values) or len(values) == 0:
        raise errors.InvalidArgument(
            "coordinates need a row for each value, or a tuple with an array for each mode"
        )
    if cells.dtype.kind not in "iu" or cells.min() < 0 or cells.max() >= _MAX_SIZE:
        raise errors.InvalidArgument("coordinates must be whole numbers from 0")
    shape = [int(last) + 1 for last in cells.max(axis=0)] if shape is None else shape
    if len(shape) != cells.shape[1]:
        raise errors.InvalidArgument("the shape needs a size for each column of the coordinates")
    cells = np.ascontiguousarray(cells, dtype=np.uint32)
    arguments = len(shape), _sizes(shape), len(values), cells.ctypes.data, values.ctypes.data
    return _native.Handle("input", "input_from_indices", *arguments)


def _from_paths(paths: list[Any]) -> _native.Handle:
    for path in paths:
        # This raises Python's own error for a file that is not there.
        os.stat(path)
    names = (ctypes.c_char_p * len(paths))(*map(os.fsencode, paths))
    files = ArrowFiles()
    handle = _native.Handle("input", "input_from_paths", len(paths), names, keep=files)
    _native.check(_native.library.cubesvd_input_set_arrow_decoder(handle, files.decode, None))
    return handle


def open_input(data: Any) -> _native.Handle:
    items = list(data) if isinstance(data, list | tuple) else [data]
    if items and all(isinstance(one, str | os.PathLike) for one in items):
        return _from_paths(items)
    # Comparing the name recognises a lazy frame without importing Polars.
    if type(data).__name__ == "LazyFrame":
        return open_input(data.collect())
    if isinstance(data, FrameColumns):
        return data.open()
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if hasattr(data, "__arrow_c_stream__"):
        capsule = data.__arrow_c_stream__()
        stream = _capsule_pointer(capsule, b"arrow_array_stream")
        return _native.Handle("input", "input_from_arrow", stream, keep=data)
    if hasattr(data, "tocoo"):
        # To SciPy, repeated cells are one cell that holds their sum.
        matrix = data.tocoo(copy=True)
        matrix.sum_duplicates()
        coordinates = matrix.coords if hasattr(matrix, "coords") else (matrix.row, matrix.col)
        return _from_coordinates(tuple(coordinates), matrix.data, matrix.shape)
    if isinstance(data, tuple) and len(data) in (2, 3):
        return _from_coordinates(*data)
    raise TypeError(
        "data must be a path, a data frame, an Arrow table, a NumPy array, a sparse matrix or "
        f"(coordinates, values), not {type(data).__name__}"
    )
