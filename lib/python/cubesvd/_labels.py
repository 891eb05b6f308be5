"""Labels are text in the library. These functions spell them, and give them their types back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
import pandas as pd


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


def time_text(label: object) -> str:
    """The same for a time that is to be binned, which must keep its zone."""
    return label.isoformat() if isinstance(label, datetime) else label_text(label)


def _times(labels: Sequence[str], zone: str) -> Any:
    clock = pd.DatetimeIndex(np.array(labels, dtype="datetime64[us]"))
    return clock.tz_localize("UTC").tz_convert(zone) if zone else clock


# Each takes the labels, and the detail of their type.
_PARSERS: dict[str, Callable[[Sequence[str], str], Any]] = {
    "integer": lambda labels, _: [int(label) for label in labels],
    "real": lambda labels, dtype: np.array(labels, dtype=dtype or float),
    "decimal": lambda labels, _: [Decimal(label) for label in labels],
    "boolean": lambda labels, _: [bool(("False", "True").index(label)) for label in labels],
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
        try:
            typed = _PARSERS[self.kind](labels, self.detail) if self.kind in _PARSERS else labels
        except (ValueError, InvalidOperation):
            # Labels of another type were folded in.
            typed = labels
        return pd.Index(typed, name=self.mode)

    def shown(self, labels: Sequence[str]) -> pd.Index:
        """For labels as an answer shows them, which are display names if the mode has those."""
        return pd.Index(labels, name=self.mode) if self.has_names else self.ids(labels)
