"""Runs one of the library's commands with keywords for its options."""

import ctypes
import itertools
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native, _worker, errors
from ._frames import FrameColumns
from ._inputs import open_input
from ._keywords import Option
from ._labels import LabelType, label_text
from ._native import Handle, library
from .options import OPTIONS

# The library cuts a stage's name to this size, so that it fits on one line with the progress bar.
_STAGE_BYTES = 46


def is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _items(value: object, are_columns: bool = False) -> list[str]:
    """A keyword's value as texts. An item may be a tuple only if it names a column."""
    if isinstance(value, os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [f"{column}={','.join(_items(item))}" for column, item in value.items()]
    if is_several(value):
        # Converted to text, a nested list would be mistaken for one unknown label.
        items = list(value)
        if not are_columns and any(map(is_several, items)):
            raise errors.InvalidArgument(f"{value!r} has a list in the place of one label")
        return [label_text(item) for item in items]
    return [label_text(value)]


def _flag(keyword: str, value: object) -> bool:
    # Check the type, because bool() would accept any non-empty list or string as true.
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise TypeError(f"{keyword}= takes True or False, not {value!r}")
    return bool(value)


def _option(command: str, keyword: str) -> Option:
    """The keyword's row of the option table."""
    for option in OPTIONS.get(command, []):
        if option.keyword == keyword:
            return option
    # An unlisted keyword is passed on as it is. The library refuses one that it cannot use.
    return Option(
        keyword=keyword,
        id=keyword.replace("_", "-"),
        kind="value",
        annotation="",
        help="",
        usual="",
        choices=[],
        is_required=False,
        names_columns=False,
        has_negation=False,
    )


def _settings(option: Option, value: object) -> list[tuple[str, str]]:
    """Converts a keyword's value to the (option id, text) pairs that the library takes."""
    if option.kind == "flag" or (option.has_negation and value is False):
        if _flag(option.keyword, value):
            return [(option.id, "")]
        return [("no-" + option.id, "")] if option.has_negation else []
    if option.kind == "words" and isinstance(value, list | tuple | set | frozenset):
        words = _items(value)
        if not words:
            return [(option.id, "none")]
        return [("stop-word", word) for word in words]
    return [(option.id, item) for item in _items(value, option.names_columns)]


def _set_options(
    call: Handle, command: str, keywords: Mapping[str, object], data: object
) -> dict[str, object]:
    """Passes the keywords to the library, but returns those that are tables, by their ids."""
    tables = {}
    for keyword, value in keywords.items():
        if value is None:
            continue
        option = _option(command, keyword)
        if option.kind == "table" and not (isinstance(value, str) and value in option.choices):
            tables[option.id] = _as_columns(value)
            continue
        for option_id, text in _settings(option, value):
            if option_id == option.id and option.names_columns and isinstance(data, FrameColumns):
                column, mark, rest = text.partition("=")
                text = data.position_of(column) + mark + rest
            _native.check(library.cubesvd_call_set(call, option_id.encode(), _native.encode(text)))
    return tables


def _as_columns(data: object) -> object:
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    return FrameColumns(frame) if isinstance(frame, pd.DataFrame) else data


def _masked(data: object, mask: object) -> Any:
    known = np.asarray(mask)
    if not isinstance(data, np.ndarray) or known.shape != data.shape:
        raise errors.InvalidArgument("mask= needs a NumPy array of its own shape as the data")
    if not np.isin(known, (0, 1)).all():
        raise errors.InvalidArgument(
            "mask= takes True for each known cell and False for the others"
        )
    return np.ma.array(data, mask=known == 0)


def _take_name_tables(options: dict[str, object]) -> dict[str, object]:
    """Takes the display names that are in memory out of `options`, and leaves those in files."""
    names = options.get("names")
    if not isinstance(names, Mapping):
        return {}
    files = {mode: one for mode, one in names.items() if isinstance(one, str | os.PathLike)}
    options["names"] = files
    tables = {}
    for mode, table in names.items():
        if mode in files:
            continue
        if isinstance(table, list | tuple | np.ndarray):
            raise TypeError("names= needs each name's label; give a dict, a series or a frame")
        if isinstance(table, Mapping | pd.Series):
            series = pd.Series(dict(table) if isinstance(table, Mapping) else table)
            table = pd.DataFrame({"id": series.index, "name": series.to_numpy()})
        tables[str(mode)] = _as_columns(table)
    return tables


def _notices(call: Handle) -> Iterator[bytes]:
    for number in itertools.count():
        notice = library.cubesvd_call_notice(call, number)
        if notice is None:
            return
        yield notice


class Outcome:
    """The result of a command. It keeps alive the model that it borrows."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle

    def report(self, form: str) -> str:
        text = ctypes.c_char_p()
        _native.check(library.cubesvd_result_report(self.handle, form.encode(), ctypes.byref(text)))
        return (text.value or b"").decode()

    def json(self) -> Any:
        return json.loads(self.report("json"))

    def label_types(self) -> dict[str, LabelType]:
        return {one["mode"]: LabelType(**one) for one in json.loads(self.report("label-types"))}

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
) -> Outcome:
    options = dict(keywords)
    is_quiet = _flag("quiet", options.pop("quiet", None) or False)
    name_tables = _take_name_tables(options)
    if (mask := options.pop("mask", None)) is not None:
        data = _masked(data, mask)
    if isinstance(data, np.ma.MaskedArray):
        options.setdefault("missing", "ignore")
    call = Handle("call", "call_new", command.encode())
    data = _as_columns(data)
    tables = _set_options(call, command, options, data)

    def work() -> Handle:
        rows = None if data is None else open_input(data)
        names = {mode: open_input(table) for mode, table in name_tables.items()}
        others = {option: open_input(table) for option, table in tables.items()}
        for mode, table in names.items():
            _native.check(library.cubesvd_call_set_names(call, _native.encode(mode), table))
        for option, table in others.items():
            _native.check(library.cubesvd_call_set_table(call, option.encode(), table))
        try:
            return Handle("result", "call_run", call, model, rows, None, keep=model)
        except errors.DataError as error:
            # If the conversion of a column failed, add the exception that the callback stored.
            for source in [rows, *others.values(), *names.values()]:
                columns = source.kept if source else None
                if isinstance(columns, FrameColumns) and columns.failure:
                    raise errors.DataError(f"{error}: {columns.failure}") from columns.failure
            raise

    def progress() -> tuple[str, float]:
        stage = ctypes.create_string_buffer(_STAGE_BYTES)
        fraction = library.cubesvd_call_progress(call, stage, len(stage))
        return stage.value.decode(errors="ignore"), fraction

    handle = _worker.run(
        work, lambda: library.cubesvd_call_cancel(call), None if is_quiet else progress
    )
    if not is_quiet:
        for notice in _notices(call):
            warnings.warn(_native.with_python_keywords(notice), errors.Notice, stacklevel=3)
    return Outcome(handle)
