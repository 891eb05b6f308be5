"""A decomposition or a trained model, with the questions that it answers."""

import ctypes
import os
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native, _worker, errors
from ._command import is_several, run
from ._keywords import Path
from ._labels import LabelType, time_text
from ._native import Handle, library
from ._signatures import with_keywords_of
from .options import (
    ExportKeywords,
    FoldInKeywords,
    ForgetKeywords,
    QueryKeywords,
    RecommendKeywords,
    ReconstructKeywords,
    ShowKeywords,
    SimilarKeywords,
)
from .report import Report, in_frame

Array = NDArray[np.float64]


class Model:
    """What `decompose`, `train` and `load` return. It never changes, so threads may share it."""

    def __init__(self, handle: Handle, info: dict[str, Any] | None = None) -> None:
        self._handle = handle
        #: What `--json` prints.
        self.info: dict[str, Any] = info or run("info", {}, model=handle).json()
        self.method: str = self.info["method"]
        self.modes: list[str] = self.info["modes"]
        self.shape: tuple[int, ...] = tuple(self.info["shape"])
        self.rank: tuple[int, ...] = tuple(self.info["rank"])
        self.fit: float = self.info["fit"]

    @cached_property
    def _types(self) -> dict[str, LabelType]:
        return run("info", {}, model=self._handle).label_types()

    @cached_property
    def labels(self) -> dict[str, pd.Index]:
        """For each mode, its labels in the type that they came in, or their display names."""
        labels = {}
        for mode, label_type in self._types.items():
            texts = run("labels", {"mode": mode}, model=self._handle).json()["labels"]
            index = label_type.shown(texts)
            # A fold-in appends its labels, so after one the labels may be out of order.
            if label_type.is_ordered and not self.info.get("folded_entries"):
                index = pd.CategoricalIndex(index, index, ordered=True, name=mode)
            labels[mode] = index
        return labels

    def _factor_and_weights(self, mode: int) -> tuple[Array, Array]:
        """Copies of a mode's factor matrix and of its weights."""
        native = _native.ModeDescription()
        _native.check(library.cubesvd_model_mode(self._handle, mode, ctypes.byref(native)))
        factor = np.ctypeslib.as_array(native.factor, (native.size, native.rank))
        weights = np.ctypeslib.as_array(native.weights, (native.rank,))
        return factor.copy(), weights.copy()

    @property
    def factors(self) -> dict[str, pd.DataFrame]:
        """For each mode, a row per label and a column per component, numbered from 1."""
        return {
            mode: pd.DataFrame(
                self._factor_and_weights(k)[0],
                labels,
                pd.RangeIndex(1, self.rank[k] + 1, name="component"),
            )
            for k, (mode, labels) in enumerate(self.labels.items())
        }

    @property
    def singular_values(self) -> list[Array]:
        """For each mode, largest first. For a CP model, every mode gives the weights."""
        return [self._factor_and_weights(mode)[1] for mode in range(len(self.modes))]

    @property
    def weights(self) -> Array | None:
        """The weights of a CP model's components. A Tucker model has none."""
        return np.array(self.info["weights"]) if "weights" in self.info else None

    @property
    def core(self) -> Array | None:
        """The core of a Tucker model. A CP model has none."""
        first = library.cubesvd_model_core(self._handle)
        return np.ctypeslib.as_array(first, self.rank).copy() if first else None

    def to_tensorly(self) -> tuple[Array | None, list[Array]]:
        """(weights, factors) or (core, factors), for `cp_to_tensor` or `tucker_to_tensor`."""
        factors = [self._factor_and_weights(mode)[0] for mode in range(len(self.modes))]
        core_or_weights = self.core if self.weights is None else self.weights
        return core_or_weights, factors

    def _type_of(self, mode: str) -> LabelType:
        # An answer calls the last mode of taggings "tag", whatever its column was called.
        return self._types[mode if mode in self.modes else self.modes[-1]]

    def _frame(self, mode: str, results: list[dict[str, Any]], index: Any = None) -> pd.DataFrame:
        if not results:
            return pd.DataFrame(columns=["label", "score"])
        label_type = self._type_of(mode)
        frame = pd.DataFrame(results, index)
        frame["label"] = label_type.shown([result["label"] for result in results]).array
        if label_type.has_names:
            frame["id"] = label_type.ids([one.get("id", one["label"]) for one in results]).array
        return frame

    def _per_mode(self, at: Sequence[object] | Mapping[str, object]) -> list[object]:
        """A label for each mode, in their order. An empty label leaves its mode open."""
        if isinstance(at, str) or len(at) == 0:
            raise errors.InvalidArgument(f"at= takes a label for each of {self.modes}")
        if isinstance(at, pd.Series):
            at = {mode: at[mode] for mode in self.modes}
        if isinstance(at, Mapping):
            if unknown := [mode for mode in at if mode not in self.modes]:
                raise errors.InvalidArgument(f"at= names {unknown}, and the modes are {self.modes}")
            at = [at.get(mode) for mode in self.modes]
        labels = ["" if label is None else label for label in at]
        for position, label_type in enumerate(list(self._types.values())[: len(labels)]):
            if label_type.is_binned and isinstance(labels[position], datetime):
                labels[position] = time_text(labels[position])
        return labels

    def _mode_to_rank(self, at: Sequence[object] | Mapping[str, object]) -> str | None:
        """The one mode that a dict leaves out, unless a "?" in it marks another."""
        if not isinstance(at, Mapping):
            return None
        left_out = [mode for mode in self.modes if mode not in at]
        is_marked = any(str(label) == "?" for label in at.values())
        return left_out[0] if len(left_out) == 1 and not is_marked else None

    @with_keywords_of("recommend")
    def recommend(
        self, user: object = None, item: object = None, **options: Unpack[RecommendKeywords]
    ) -> pd.DataFrame:
        """The likeliest labels, with the columns `label` and `score`.

        Give a `user` and an `item` for tags, or a `tag` for items. For any other table, give the
        known labels as `at`, a dict or a list, and the mode to rank as `target`. Without `target`,
        a "?" in `at` marks that mode. A `batch` is a frame with a column for each mode that is
        given; each result then has its question's index, and a `rank`.
        """
        keywords: dict[str, Any] = dict(options, user=user, item=item)
        batch = keywords.pop("batch", None)
        if isinstance(user, pd.DataFrame):
            batch, keywords["user"] = user, None
        if (at := options.get("at")) is not None:
            target = options.get("target") or self._mode_to_rank(at)
            if isinstance(at, Mapping) and str(at.get(target)) not in ("None", "?"):
                raise errors.InvalidArgument(
                    f"at= gives labels of {target!r}, which is the mode to rank; leave them out of "
                    "the answer with exclude=, or for tags pass given="
                )
            keywords.update(at=self._per_mode(at), target=target)
        answer = run("recommend", keywords, model=self._handle, data=batch).json()
        if batch is None:
            return self._frame(answer["mode"], answer["results"])
        answers = answer["results"]
        rows: list[int] = []
        results: list[dict[str, Any]] = []
        for row, row_answer in enumerate(answers):
            for rank, result in enumerate(row_answer["results"], start=1):
                rows.append(row)
                results.append({"rank": rank, **result})
        index = batch.index.take(rows) if isinstance(batch, pd.DataFrame) else rows
        if not results:
            return pd.DataFrame(columns=["rank", "label", "score"])
        return self._frame(answers[0]["mode"], results, index)

    @with_keywords_of("similar")
    def similar(self, label: object = None, **options: Unpack[SimilarKeywords]) -> pd.DataFrame:
        """The labels of `mode` that are most like one, or with `pairs` the likeliest synonyms."""
        answer = run("similar", dict(options, label=label), model=self._handle).json()
        if not options.get("pairs"):
            return self._frame(answer["mode"], answer["results"])
        label_type = self._type_of(answer["mode"])
        for pair in answer["pairs"]:
            if label_type.has_names:
                pair["ids"] = label_type.ids(pair.get("ids", pair["labels"])).tolist()
            pair["labels"] = label_type.shown(pair["labels"]).tolist()
        return pd.DataFrame(answer["pairs"])

    @with_keywords_of("query")
    def query(self, labels: object, **options: Unpack[QueryKeywords]) -> pd.DataFrame:
        """Searches the mode `target` by one or more labels or texts of `mode`."""
        answer = run("query", dict(options, label=labels), model=self._handle).json()
        return self._frame(answer["mode"], answer["results"])

    @with_keywords_of("reconstruct")
    def reconstruct(
        self,
        at: Sequence[object] | Mapping[str, object] | None = None,
        **options: Unpack[ReconstructKeywords],
    ) -> Any:
        """The model's values, in the units of the input.

        `at` has a label for each mode, or None for all of them. A cell is a float, a fiber a
        series, a slice a frame, and anything larger an array, as the whole is without `at`.
        A `batch`, a frame with a column for each mode, gets a series with a value for each row.
        """
        keywords: dict[str, Any] = dict(options)
        batch = keywords.pop("batch", None)
        if isinstance(at, pd.DataFrame):
            at, batch = None, at
        labels = None if at is None else self._per_mode(at)
        keywords["at"] = labels
        values = run("reconstruct", keywords, model=self._handle, data=batch).values()
        if batch is not None:
            return pd.Series(
                values, batch.index if isinstance(batch, pd.DataFrame) else None, name="value"
            )
        if labels is None:
            return values.reshape(self.shape)
        # A mode stays open if its label is empty, or is ":" and the mode has no such label.
        axes = [
            axis
            for axis, label in zip(self.labels.values(), labels, strict=True)
            if label == "" or (label == ":" and label not in axis)
        ]
        values = values.reshape([len(axis) for axis in axes])
        if len(axes) == 1:
            return pd.Series(values, axes[0], name="value")
        if len(axes) == 2:
            return pd.DataFrame(values, axes[0], axes[1])
        return values if axes else float(values)

    @with_keywords_of("fold-in")
    def fold_in(self, data: object, **options: Unpack[FoldInKeywords]) -> "Model":
        """A new model with these rows too, which are read as the model's own were."""
        outcome = run("fold-in", options, model=self._handle, data=data)
        return Model(outcome.model(), outcome.json())

    @with_keywords_of("forget")
    def forget(self, *labels: object, **options: Unpack[ForgetKeywords]) -> "Model":
        """A new model without these labels of a mode, their rows, and the labels only they had.

        The labels are ids unless `by="name"`. They may also be given as one list.
        """
        named = labels[0] if len(labels) == 1 and is_several(labels[0]) else labels
        outcome = run("forget", dict(options, label=named), model=self._handle)
        return Model(outcome.model(), outcome.json())

    @with_keywords_of("show")
    def show(self, **options: Unpack[ShowKeywords]) -> Report:
        """The components with their top labels, as text and as a page."""
        return Report(run("show", options, model=self._handle))

    @with_keywords_of("export")
    def export(self, output: Path, **options: Unpack[ExportKeywords]) -> None:
        """Writes the factors as CSV or as NumPy arrays, to a file or to a folder."""
        run("export", dict(options, output=output), model=self._handle)

    def save(self, path: Path) -> None:
        """Writes the model file, which the programs open too. It overwrites only a model file."""
        _worker.run(
            lambda: _native.check(library.cubesvd_model_save(self._handle, os.fsencode(path)))
        )

    def __reduce__(self) -> tuple[object, ...]:
        with tempfile.TemporaryDirectory() as folder:
            path = FilePath(folder, "model.npz")
            self.save(path)
            return _from_bytes, (path.read_bytes(), self.info)

    def __repr__(self) -> str:
        return run("info", {}, model=self._handle).report("text")

    def _repr_html_(self) -> str:
        return in_frame(run("show", {}, model=self._handle).report("page"))


def load(path: Path) -> Model:
    """Opens a model file."""
    # This raises Python's own error for a file that is not there.
    os.stat(path)
    return Model(_worker.run(lambda: Handle("model", "model_load", os.fsencode(path))))


def _from_bytes(content: bytes, info: dict[str, Any]) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        path = FilePath(folder, "model.npz")
        path.write_bytes(content)
        return Model(load(path)._handle, info)
