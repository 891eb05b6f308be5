"""Hands the columns of a pandas frame to the library, each in its own type."""

import ctypes
import json
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from . import _native
from ._labels import label_text, time_text

# A float64 holds every integer up to this one exactly.
_LARGEST_EXACT_INTEGER = 2**53
_LISTS = (list, tuple, set, frozenset, np.ndarray)
# The library's name for each of pandas's inferred types.
_KINDS = {
    "string": "text",
    "integer": "integer",
    "floating": "real",
    "mixed-integer-float": "real",
    "decimal": "decimal",
    "boolean": "boolean",
    "date": "date",
    "datetime": "time",
    "datetime64": "time",
    "period": "period",
}


def _zone_name(zone: tzinfo) -> str | None:
    """The zone's name or fixed offset. None if it has neither, as with the zones of dateutil."""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    if (offset := zone.utcoffset(None)) is None:
        return None
    minutes = round(offset.total_seconds() / 60)
    if minutes == 0:
        return "UTC"
    sign = "-" if minutes < 0 else "+"
    return f"{sign}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def _describe_type(values: Any, column: _native.Column) -> _native.Column:
    """Notes in `column` the type of `values`, which are a series or an index."""
    kind = _KINDS.get(types.infer_dtype(values, skipna=True))
    detail = ""
    if zone := getattr(values.dtype, "tz", None):
        detail = _zone_name(zone) or "UTC"
    elif isinstance(values.dtype, pd.PeriodDtype):
        detail = values.array.freqstr
    elif str(values.dtype).lower() == "float32":
        detail = "float32"
    if kind:
        column.type, column.type_detail = kind.encode(), detail.encode()
    return column


def _is_typed(column: Any) -> bool:
    return types.infer_dtype(column, skipna=True) in _KINDS


def _in_pandas_types(column: Any) -> Any:
    """Converts a column to a native pandas type, where needed.

    That applies to Arrow-backed times and dictionaries, and to objects that are all times of one
    zone.
    """
    arrow_types = ("timestamp[", "date32", "date64", "dictionary<", "extension<pandas.")
    if str(column.dtype).startswith(arrow_types):
        return column.array.__arrow_array__().to_pandas()
    if column.dtype == object and types.infer_dtype(column) in ("datetime", "period"):
        return column.infer_objects()
    return column


def _unix_seconds(column: Any) -> NDArray[np.float64]:
    clock = column.dt.tz_convert("UTC").dt.tz_localize(None) if column.dt.tz else column
    times = clock.to_numpy()
    whole_times = times.astype("datetime64[s]")
    whole = whole_times.astype(np.int64).astype(float)
    # The sum could round up to the next second, and so into the next day or year.
    exact = whole + (times - whole_times) / np.timedelta64(1, "s")
    return np.asarray(np.minimum(exact, np.nextafter(whole + 1, whole)))


def _holds_lists(column: Any) -> bool:
    if column.dtype != object:
        # An Arrow-backed column of lists has `list` as its scalar type.
        scalar_type = getattr(column.dtype, "type", None)
        return getattr(scalar_type, "__name__", "") == "list"
    # The first cell that is not missing decides.
    for cell in column.to_numpy():
        if isinstance(cell, _LISTS):
            return True
        if not pd.isna(cell):
            return False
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
        """The library's callback for one column. Returns 0, or 1 after storing the failure."""
        try:
            column = self.columns[position]
            if self.is_list[position]:
                result = self._lists(column)
            else:
                result = self._convert(_in_pandas_types(column), use)
            # The structure owns the bytes that its pointers refer to, so keep it alive.
            self._held.append(result)
            out[0] = result
        except Exception as error:
            self.failure = error
            return 1
        return 0

    def _lists(self, column: Any) -> _native.Column:
        codes, lists = pd.factorize(pd.Series([_as_json(cell) for cell in column], dtype=object))
        first_items = next((cell for cell in column if isinstance(cell, _LISTS) and len(cell)), [])
        return _describe_type(pd.Series(list(first_items)), self._coded(codes, list(lists)))

    def _convert(self, column: Any, use: int) -> _native.Column:
        if isinstance(column.dtype, pd.CategoricalDtype):
            if use != _native.LABELS:
                return self._convert(pd.Series(np.asarray(column)).infer_objects(), use)
            result = self._labels(column.cat.codes, column.cat.categories, use)
            result.is_ordered = column.cat.ordered
            return result
        if types.is_datetime64_any_dtype(column.dtype):
            zone = column.dt.tz
            # Times to be binned in a zone without a name go as text, which keeps their offsets.
            if zone is None or _zone_name(zone) or use != _native.TIMES:
                seconds = self._address(_unix_seconds(column), np.float64)
                result = _native.Column(numbers=seconds, is_time=1, has_zone=zone is not None)
                return _describe_type(column, result)
            codes, times = pd.factorize(column)
            return self._coded(codes, [time_text(time) for time in times])
        if use != _native.LABELS and types.is_numeric_dtype(column.dtype):
            return _describe_type(column, self._numbers(column, use))
        is_arrow_backed = getattr(column.dtype, "storage", "").startswith("pyarrow")
        if is_arrow_backed and types.is_string_dtype(column.dtype):
            return self._arrow_texts(column)
        if use == _native.VALUES and column.dtype == object and not _is_typed(column):
            # A pattern in value= inspects every column. As text, a column of mixed objects shows
            # the library that it is not numeric.
            column = column.map(str, na_action="ignore")
        codes, labels = pd.factorize(column)
        return self._labels(codes, labels, use)

    def _numbers(self, column: Any, use: int) -> _native.Column:
        if types.is_complex_dtype(column.dtype):
            raise TypeError(f"the column {column.name!r} holds complex numbers")
        numbers = column.to_numpy(float, na_value=np.nan)
        if (
            use == _native.TIMES
            and types.is_integer_dtype(column.dtype)
            and (numbers > _LARGEST_EXACT_INTEGER).any()
        ):
            # A float would round the last nanoseconds of a year up into the next year, so
            # truncate to microseconds first.
            numbers = (column // 1000).to_numpy(float, na_value=np.nan) * 1000
        return _native.Column(self._address(numbers, np.float64))

    def _labels(self, codes: Any, labels: Any, use: int) -> _native.Column:
        spell = time_text if use == _native.TIMES else label_text
        # Iterating over the index itself would widen floats.
        texts = [spell(label) for label in labels.to_numpy()]
        return _describe_type(labels, self._coded(codes, texts))

    def _coded(self, codes: Any, labels: list[str]) -> _native.Column:
        """A dictionary-encoded column, in which each code is an index into `labels`."""
        texts = [label.encode() for label in labels]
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
        """Passes on the buffers of an Arrow string column, which have the library's layout."""
        texts = column.array.__arrow_array__().cast("large_string")
        texts = texts.fill_null("") if texts.null_count else texts
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
        self._held.append(texts)
        _, offsets, data = texts.buffers()
        return _native.Column(
            texts=data.address if data else b"",
            offsets=offsets.address + ctypes.sizeof(ctypes.c_int64) * texts.offset,
            text_count=len(texts),
            type=b"text",
        )

    def position_of(self, name: str) -> str:
        """Replaces a column name that is a number by the column's position, from 1.

        The library reads any number as a position. Other names are returned unchanged.
        """
        names = [str(column) for column in self.frame]
        return str(names.index(name) + 1) if name.isdigit() and name in names else name

    def open(self) -> _native.Handle:
        count = len(self.columns)
        names = (ctypes.c_char_p * count)(*(_native.encode(str(name)) for name in self.frame))
        is_list = (ctypes.c_int * count)(*self.is_list)
        arguments = count, names, is_list, len(self.frame), self.fetch, None
        return _native.Handle("input", "input_from_columns", *arguments, keep=self)
