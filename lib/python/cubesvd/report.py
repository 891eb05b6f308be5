"""A command's result, as frames, as text and as a page."""

import html
import os
from typing import Any

import pandas as pd

from . import _native
from ._command import Outcome
from .options import Path


def in_frame(page: str) -> str:
    """A page for a notebook, apart from the notebook's own styles."""
    style = "width:100%;height:40em;border:0"
    return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Report:
    """Each key of the command's JSON is an attribute, and a list of records is a frame."""

    def __init__(self, outcome: Outcome, **frames: object) -> None:
        self._outcome = outcome
        self.json: dict[str, Any] = outcome.json()
        self._text = outcome.report("text")
        self._page = None if "groups" in self.json else outcome.report("page")
        for key, value in self.json.items():
            is_records = isinstance(value, list) and all(isinstance(one, dict) for one in value)
            setattr(self, key, pd.DataFrame(value) if is_records else value)
        vars(self).update(frames)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the report has no {name!r}")

    def save_html(self, path: Path) -> None:
        """Writes the page that `--html` would."""
        if self._page is None:
            raise ValueError("this report has no page")
        handle = self._outcome.handle
        _native.check(_native.library.cubesvd_result_save_page(handle, os.fsencode(path)))

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        return self._page and in_frame(self._page)
