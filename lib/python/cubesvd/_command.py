"""Runs one of the library's commands with keywords for its options."""

import ctypes
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native, _worker, errors
from ._frames import FrameColumns, label_text
from ._inputs import open_input, paths_in
from ._native import Handle, library

_OPTION_IDS = {"n": "count", "target": "for"}
_NEGATABLE = {"header", "quoting"}
_FLAGS = {
    "cosine",
    "explain",
    "keep_case",
    "keep_known",
    "model_scale",
    "nonnegative",
    "pairs",
    "stem",
}
_COLUMN_OPTIONS = {"bin", "columns", "list", "time", "value", "words"}
_OUTPUT_OPTIONS = {"approximation", "members", "output"}


def _items(value: object) -> list[str]:
    if isinstance(value, os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [f"{column}={','.join(_items(item))}" for column, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [label_text(item) for item in value]
    return [label_text(value)]


def _options(keywords: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for keyword, value in keywords.items():
        option = _OPTION_IDS.get(keyword, keyword.replace("_", "-"))
        if value is None:
            continue
        if keyword in _FLAGS:
            yield from [(option, "")] if value else []
        elif keyword in _NEGATABLE or (keyword == "time" and value is False):
            yield option if value else "no-" + option, ""
        elif keyword == "stop_words" and isinstance(value, list | tuple | set | frozenset):
            yield from [("stop-word", word) for word in _items(value)] or [(option, "none")]
        else:
            yield from ((option, item) for item in _items(value))


def _as_columns(data: object) -> object:
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    return FrameColumns(frame) if isinstance(frame, pd.DataFrame) else data


class Outcome:
    """What a command gave. It keeps the model that it borrows."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle

    def report(self, form: str) -> str:
        text = ctypes.c_char_p()
        _native.check(library.cubesvd_result_report(self.handle, form.encode(), ctypes.byref(text)))
        return (text.value or b"").decode()

    def json(self) -> Any:
        return json.loads(self.report("json"))

    def model(self) -> Handle:
        return Handle("model", "result_model", self.handle)

    def values(self) -> NDArray[np.float64]:
        count = ctypes.c_size_t()
        first = library.cubesvd_result_values(self.handle, ctypes.byref(count))
        return np.ctypeslib.as_array(first, (count.value,)).copy() if first else np.empty(0)


def run(
    command: str,
    keywords: Mapping[str, object],
    *,
    model: Handle | None = None,
    data: object = None,
    test: object = None,
) -> Outcome:
    options = dict(keywords)
    is_quiet = options.pop("quiet", False)
    if (mask := options.pop("mask", None)) is not None:
        if not isinstance(data, np.ndarray) or np.shape(np.asarray(mask)) != data.shape:
            raise errors.InvalidArgument("mask= needs a NumPy array of its own shape as the data")
        data = np.ma.array(data, mask=~np.asarray(mask, dtype=bool))
    if isinstance(data, np.ma.MaskedArray):
        options.setdefault("missing", "ignore")
    call = Handle("call", "call_new", command.encode())
    data, test = _as_columns(data), _as_columns(test)
    for option, value in _options(options):
        if option in _COLUMN_OPTIONS and isinstance(data, FrameColumns):
            column, mark, rest = value.partition("=")
            value = data.position_of(column) + mark + rest
        # The library never learns the paths of the files that pyarrow reads.
        if option in _OUTPUT_OPTIONS and os.path.exists(value):
            if any(os.path.samefile(value, path) for path in paths_in(data)):
                raise errors.InvalidArgument(f"{option}= names an input")
        _native.check(library.cubesvd_call_set(call, option.encode(), _native.encode(value)))

    def work() -> Handle:
        inputs = [None if one is None else open_input(one) for one in (data, test)]
        try:
            return Handle("result", "call_run", call, model, *inputs, keep=model)
        except errors.DataError as error:
            for one in inputs:
                if one and isinstance(one.kept, FrameColumns) and one.kept.failure:
                    raise errors.DataError(f"{error}: {one.kept.failure}") from one.kept.failure
            raise

    def progress() -> tuple[str, float]:
        stage = ctypes.create_string_buffer(46)
        fraction = library.cubesvd_call_progress(call, stage, len(stage))
        return stage.value.decode(errors="ignore"), fraction

    handle = _worker.run(
        work, lambda: library.cubesvd_call_cancel(call), None if is_quiet else progress
    )
    number = 0
    while not is_quiet and (notice := library.cubesvd_call_notice(call, number)) is not None:
        warnings.warn(_native.spell(notice), errors.Notice, stacklevel=3)
        number += 1
    return Outcome(handle)
