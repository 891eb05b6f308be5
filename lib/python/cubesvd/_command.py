"""Runs one of the library's commands with keywords for its options."""

import ctypes
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _worker, errors
from ._frames import FrameColumns, label_text
from ._inputs import open_input
from ._native import Handle, library

_OPTION_IDS = {"n": "count", "target": "for"}
_NEGATABLE = ("header", "quoting", "time")


def _items(value: object) -> list[str]:
    if isinstance(value, os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [f"{column}={','.join(_items(item))}" for column, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [label_text(item) for item in value]
    return [label_text(value)]


def _options(keywords: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for keyword, value in keywords.items():
        option = _OPTION_IDS.get(keyword, keyword.replace("_", "-"))
        if value is True or value is np.True_:
            yield option, ""
        elif value is False or value is np.False_:
            yield from [("no-" + option, "")] if keyword in _NEGATABLE else []
        elif keyword == "stop_words" and isinstance(value, list | tuple | set | frozenset):
            yield from [("stop-word", word) for word in _items(value)] or [(option, "none")]
        elif value is not None:
            yield from ((option, item) for item in _items(value))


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
    if np.ma.is_masked(data):
        options.setdefault("missing", "ignore")
    call = Handle("call", "call_new", command.encode())
    for option, value in _options(options):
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
