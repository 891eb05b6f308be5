"""Hands the columns of a pandas frame to the library, each in its own type."""

import ctypes
import json
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from . import _native

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def label_text(label: object) -> str:
    """A label as the library spells it. pandas makes floats of ids that have gaps."""
    if isinstance(label, str):
        return label
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    if isinstance(label, datetime | np.datetime64):
        time = pd.Timestamp(label)
        clock = time.tz_convert("UTC").tz_localize(None) if time.tz else time
        return clock.floor("us").isoformat().removesuffix("T00:00:00")
    if isinstance(label, Decimal):
        digits = f"{label:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return label.decode() if isinstance(label, bytes) else str(label)


def _holds_lists(column: Any) -> bool:
    if column.dtype != object:
        return getattr(getattr(column.dtype, "type", None), "__name__", "") == "list"
    for cell in column.to_numpy():
        if isinstance(cell, _LISTS) or not pd.isna(cell):
            return isinstance(cell, _LISTS)
    return False


def _as_json(cell: Any) -> str | None:
    if not isinstance(cell, _LISTS):
        return None if pd.isna(cell) else json.dumps([label_text(cell)])
    return json.dumps([label_text(item) for item in cell if not pd.isna(item)])


class FrameColumns:
    """Converts a column only when the library asks for it, and holds the result."""

    def __init__(self, frame: pd.DataFrame) -> None:
        # Named levels of the index, as after a groupby, are columns too.
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        self.frame = frame.reset_index(levels) if levels else frame
        self.columns = [self.frame.iloc[:, i] for i in range(self.frame.shape[1])]
        self.is_list = [_holds_lists(column) for column in self.columns]
        self.fetch = _native.Fetch(self._fetch)
        self.failure: Exception | None = None
        self._held: list[object] = []

    def _address(self, values: Any, dtype: type) -> int:
        array: Any = np.ascontiguousarray(values, dtype=dtype)
        self._held.append(array)
        return int(array.ctypes.data)

    def _fetch(self, _: object, position: int, use: int, out: Any) -> int:
        try:
            column = self.columns[position]
            if self.is_list[position]:
                column = pd.Series([_as_json(cell) for cell in column], dtype=object)
            out[0] = self._convert(column, use)
        except Exception as error:
            self.failure = error
            return 1
        return 0

    def _convert(self, column: Any, use: int) -> _native.Column:
        is_category = isinstance(column.dtype, pd.CategoricalDtype)
        if is_category and use != _native.LABELS:
            return self._convert(pd.Series(np.asarray(column)).infer_objects(), use)
        if str(column.dtype).startswith(("date32", "date64")):
            column = pd.to_datetime(column.astype(object))
        if types.is_datetime64_any_dtype(column.dtype):
            has_zone = column.dt.tz is not None
            clock = column.dt.tz_convert("UTC").dt.tz_localize(None) if has_zone else column
            seconds = (clock - pd.Timestamp(0)).dt.total_seconds().to_numpy(float, na_value=np.nan)
            return _native.Column(self._address(seconds, np.float64), 1, has_zone)
        if use != _native.LABELS and types.is_numeric_dtype(column.dtype):
            if types.is_complex_dtype(column.dtype):
                raise TypeError(f"the column {column.name!r} holds complex numbers")
            return _native.Column(
                self._address(column.to_numpy(float, na_value=np.nan), np.float64)
            )
        if getattr(column.dtype, "storage", "").startswith("pyarrow") and types.is_string_dtype(
            column.dtype
        ):
            return self._arrow_texts(column)
        codes, labels = (
            (column.cat.codes, column.cat.categories) if is_category else pd.factorize(column)
        )
        # Iterating over the index itself would widen floats.
        texts = [label_text(label).encode() for label in labels.to_numpy()]
        joined = b"".join(texts)
        self._held.append(joined)
        offsets = np.cumsum([0, *map(len, texts)])
        return _native.Column(
            codes=self._address(codes, np.int32),
            texts=joined,
            offsets=self._address(offsets, np.int64),
            text_count=len(texts),
        )

    def _arrow_texts(self, column: Any) -> _native.Column:
        """Such a column holds its bytes as the library takes them."""
        texts = column.array.__arrow_array__().cast("large_string")
        texts = texts.fill_null("") if texts.null_count else texts
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
        self._held.append(texts)
        _, offsets, data = texts.buffers()
        return _native.Column(
            texts=data.address if data else b"",
            offsets=offsets.address + 8 * texts.offset,
            text_count=len(texts),
        )

    def position_of(self, name: str) -> str:
        """To the library a number is a position from 1, but a frame's columns may be named so."""
        names = [str(own) for own in self.frame]
        return str(names.index(name) + 1) if name.isdigit() and name in names else name

    def open(self) -> _native.Handle:
        count = len(self.columns)
        names = (ctypes.c_char_p * count)(*(_native.encode(str(name)) for name in self.frame))
        is_list = (ctypes.c_int * count)(*self.is_list)
        arguments = count, names, is_list, len(self.frame), self.fetch, None
        return _native.Handle("input", "input_from_columns", *arguments, keep=self)
