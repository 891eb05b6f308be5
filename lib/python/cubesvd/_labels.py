"""Labels are text in the library. These functions convert typed labels to text and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
import pandas as pd


def label_text(label: object) -> str:
    """A label as the text that the library uses for it."""
    if isinstance(label, str):
        return label
    # pandas turns a column of integer ids into floats if some are missing.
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


def time_text(label: object) -> str:
    """Like `label_text`, but keeps a time's zone, which binning needs."""
    return label.isoformat() if isinstance(label, datetime) else label_text(label)


def _boolean(label: str) -> bool:
    if label not in ("False", "True"):
        raise ValueError(f"{label!r} is not a boolean")
    return label == "True"


def _times(labels: Sequence[str], zone: str) -> Any:
    clock = pd.DatetimeIndex(np.array(labels, dtype="datetime64[us]"))
    return clock.tz_localize("UTC").tz_convert(zone) if zone else clock


# Each parser takes the labels and the detail of their type, such as a time zone or a frequency.
_PARSERS: dict[str, Callable[[Sequence[str], str], Any]] = {
    "integer": lambda labels, _: [int(label) for label in labels],
    "real": lambda labels, dtype: np.array(labels, dtype=dtype or float),
    "decimal": lambda labels, _: [Decimal(label) for label in labels],
    "boolean": lambda labels, _: [_boolean(label) for label in labels],
    "date": lambda labels, _: [date.fromisoformat(label) for label in labels],
    "time": _times,
    "period": lambda labels, frequency: pd.PeriodIndex(list(labels), freq=frequency),
}


@dataclass(frozen=True)
class LabelType:
    """What the library says of the labels of one mode."""

    mode: str
    kind: str
    detail: str
    is_ordered: bool
    is_binned: bool
    has_names: bool

    def ids(self, labels: Sequence[str]) -> pd.Index:
        """Converts ids from text back to their original type."""
        try:
            typed = _PARSERS[self.kind](labels, self.detail) if self.kind in _PARSERS else labels
        except (ValueError, InvalidOperation):
            # A fold-in added labels of another type, so all stay text.
            typed = labels
        return pd.Index(typed, name=self.mode)

    def shown(self, labels: Sequence[str]) -> pd.Index:
        """Like `ids`, for the labels of an answer. Display names, if any, stay text."""
        return pd.Index(labels, name=self.mode) if self.has_names else self.ids(labels)
