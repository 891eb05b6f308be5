"""A command's result, as frames, as text and as a page."""

import html
import os
from typing import Any

import pandas as pd

from . import _native
from ._command import Outcome
from ._keywords import Path
from ._labels import LabelType


def in_frame(page: str) -> str:
    """Wraps an HTML page in an iframe, which isolates it from a notebook's styles."""
    style = "width:100%;height:40em;border:0"
    return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'


def _with_typed_labels(value: Any, types: dict[str, LabelType]) -> Any:
    """A copy of JSON in which the labels of each record that names its mode have their type."""
    if isinstance(value, list):
        return [_with_typed_labels(item, types) for item in value]
    if not isinstance(value, dict):
        return value
    record = {key: _with_typed_labels(item, types) for key, item in value.items()}
    if "mode" not in record:
        if "labels" in record:
            # A cell has one label of each mode.
            pairs = zip(types.values(), record["labels"], strict=True)
            record["labels"] = [
                label_type.shown([label]).tolist()[0] for label_type, label in pairs
            ]
        return record
    label_type = types[record["mode"]]
    for key in record.keys() & {"labels", "typical"}:
        items = record[key]
        if items and isinstance(items[0], dict):
            typed = label_type.shown([item["label"] for item in items])
            record[key] = [dict(item, label=one) for item, one in zip(items, typed, strict=True)]
        else:
            record[key] = label_type.shown(items).tolist()
    return record


class Report:
    """Each key of the command's JSON is an attribute, and a list of records is a frame."""

    def __init__(self, outcome: Outcome, **frames: object) -> None:
        self._outcome: Outcome | None = outcome
        self.json: dict[str, Any] = outcome.json()
        self._text = outcome.report("text")
        # The report of `cluster`, which has "groups", is the only one without a page.
        self._page = None if "groups" in self.json else outcome.report("page")
        for key, value in _with_typed_labels(self.json, outcome.label_types()).items():
            is_records = isinstance(value, list) and all(isinstance(one, dict) for one in value)
            setattr(self, key, pd.DataFrame(value) if is_records else value)
        vars(self).update(frames)

    def __getattr__(self, name: str) -> Any:
        # Defining this method tells type checkers that the attributes are dynamic.
        raise AttributeError(f"the report has no {name!r}")

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self), _outcome=None)

    def save_html(self, path: Path) -> None:
        """Writes the page that `--html` would."""
        if self._page is None:
            raise ValueError("this report has no page")
        if self._outcome is None:
            # A pickled report no longer knows its inputs, so it overwrites no file, and only the
            # owner may read the page.
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(self._page.encode())
            return
        handle = self._outcome.handle
        _native.check(_native.library.cubesvd_result_save_page(handle, os.fsencode(path)))

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        return self._page and in_frame(self._page)
