"""The library's C API: its signatures, its handles and its errors."""

import ctypes
import re
import weakref
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from . import errors
from .options import OPTIONS


class Column(ctypes.Structure):
    _fields_ = [
        ("numbers", c_void_p),
        ("is_time", c_int),
        ("has_zone", c_int),
        ("codes", c_void_p),
        ("texts", c_char_p),
        ("offsets", c_void_p),
        ("text_count", c_size_t),
        ("type", c_char_p),
        ("type_detail", c_char_p),
        ("is_ordered", c_int),
    ]


class ModeDescription(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("size", c_size_t),
        ("rank", c_size_t),
        ("factor", POINTER(c_double)),
        ("weights", POINTER(c_double)),
    ]


Fetch = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, c_int, POINTER(Column))
ArrowDecoder = ctypes.CFUNCTYPE(
    c_void_p, c_void_p, c_char_p, c_int, c_size_t, POINTER(c_size_t), c_void_p, POINTER(c_int64)
)
# The uses for which the library may ask `Fetch` for a column.
LABELS, VALUES, TIMES = range(3)

library = ctypes.CDLL(str(Path(__file__).with_name("libcubesvd.so")))

# For each function, the type of its result and then those of its arguments.
_SIGNATURES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "last_error": [c_char_p],
    "last_error_is_unknown_label": [c_int],
    "input_from_paths": [c_int, c_size_t, c_void_p, c_void_p],
    "input_from_arrow": [c_int, c_void_p, c_void_p],
    "input_from_columns": [
        c_int,
        c_size_t,
        c_void_p,
        c_void_p,
        c_size_t,
        Fetch,
        c_void_p,
        c_void_p,
    ],
    "input_from_array": [c_int, c_size_t, c_void_p, c_void_p, c_void_p],
    "input_from_indices": [c_int, c_size_t, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p],
    "input_set_arrow_decoder": [c_int, c_void_p, ArrowDecoder, c_void_p],
    "call_new": [c_int, c_char_p, c_void_p],
    "call_set": [c_int, c_void_p, c_char_p, c_char_p],
    "call_set_names": [c_int, c_void_p, c_char_p, c_void_p],
    "call_set_table": [c_int, c_void_p, c_char_p, c_void_p],
    "call_run": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "call_cancel": [None, c_void_p],
    "call_progress": [c_double, c_void_p, c_void_p, c_size_t],
    "call_notice": [c_char_p, c_void_p, c_size_t],
    "result_report": [c_int, c_void_p, c_char_p, c_void_p],
    "result_save_page": [c_int, c_void_p, c_char_p],
    "result_model": [c_int, c_void_p, c_void_p],
    "result_values": [POINTER(c_double), c_void_p, c_void_p],
    "model_load": [c_int, c_char_p, c_void_p],
    "model_save": [c_int, c_void_p, c_char_p],
    "model_mode": [c_int, c_void_p, c_size_t, c_void_p],
    "model_core": [POINTER(c_double), c_void_p],
    **{f"{kind}_free": [None, c_void_p] for kind in ("input", "call", "result", "model")},
}
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(library, "cubesvd_" + _name)
    _function.restype, _function.argtypes = _result, _arguments

# The exception for each value of cubesvd_status.
_ERRORS = {
    1: errors.InvalidArgument,
    2: errors.DataError,
    3: errors.IoError,
    4: errors.LimitExceeded,
    5: errors.NumericalError,
}
_KEYWORDS = {option.id: option.keyword for options in OPTIONS.values() for option in options}
_KEYWORDS["stop-word"] = "stop_words"


def with_python_keywords(message: bytes) -> str:
    """Rewrites each `option` or `option=value` in a library message as a Python keyword."""

    def as_keyword(mention: re.Match[str]) -> str:
        option, value = mention.groups()
        if option.startswith("no-"):
            return option.removeprefix("no-") + "=False"
        keyword = _KEYWORDS.get(option, option.replace("-", "_"))
        if not value:
            return keyword + "="
        if "=" in value:
            column, setting = value.split("=", 1)
            return f"{keyword}={ {column: setting}!r}"
        if "," in value:
            return f"{keyword}={value.split(',')!r}"
        return f"{keyword}={value!r}"

    return re.sub(r"`([a-z-]+)(?:=([^`]*))?`", as_keyword, message.decode(errors="replace"))


def check(status: int) -> None:
    """Raises the error of this thread's last call, if that failed."""
    if status == 0:
        return
    is_label = library.cubesvd_last_error_is_unknown_label()
    kind = errors.UnknownLabel if is_label else _ERRORS.get(status, errors.Error)
    raise kind(with_python_keywords(library.cubesvd_last_error()))


def encode(text: str) -> bytes:
    if "\0" in text:
        raise errors.InvalidArgument(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


class Handle:
    """Owns a library object, which `cubesvd_<maker>` creates and `cubesvd_<kind>_free` frees.

    `keep` is any Python object that the library's object borrows. The handle keeps it alive.
    """

    def __init__(self, kind: str, maker: str, *arguments: object, keep: object = None) -> None:
        self._as_parameter_ = c_void_p()
        self.kept = keep
        check(getattr(library, "cubesvd_" + maker)(*arguments, ctypes.byref(self._as_parameter_)))
        free = getattr(library, f"cubesvd_{kind}_free")
        # Do not free the object at exit, when another thread may still be using it.
        weakref.finalize(self, free, self._as_parameter_).atexit = False  # type: ignore[misc]
