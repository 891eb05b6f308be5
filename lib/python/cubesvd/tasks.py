"""The commands that work on data.

Data is a path or a list of paths, a pandas frame, anything with `__arrow_c_stream__`, a NumPy
array, a SciPy sparse matrix, or `(coordinates, values)` with perhaps a shape as a third item.
"""

from typing import Any, Unpack

import pandas as pd

from ._command import run
from ._keywords import Path
from ._signatures import with_keywords_of
from .model import Model
from .options import (
    ClusterKeywords,
    ConvertKeywords,
    DecomposeKeywords,
    EvaluateKeywords,
    GenerateKeywords,
    InfoKeywords,
    OutliersKeywords,
    TrackKeywords,
    TrainKeywords,
)
from .report import Report


@with_keywords_of("info")
def info(data: object, **options: Unpack[InfoKeywords]) -> dict[str, Any]:
    """The modes, shape, entries and norm of data, or the summary of a model."""
    return data.info if isinstance(data, Model) else dict(run("info", options, data=data).json())


@with_keywords_of("decompose")
def decompose(data: object, **options: Unpack[DecomposeKeywords]) -> Model:
    """Decomposes data into one factor per mode."""
    outcome = run("decompose", options, data=data)
    return Model(outcome.model(), outcome.json())


@with_keywords_of("train")
def train(data: object, **options: Unpack[TrainKeywords]) -> Model:
    """Learns to suggest tags and items, or to `predict` any columns of a table."""
    outcome = run("train", options, data=data)
    return Model(outcome.model(), outcome.json())


@with_keywords_of("evaluate")
def evaluate(data: object, **options: Unpack[EvaluateKeywords]) -> pd.DataFrame:
    """A row of scores for each method, on `test` data or on a `split` that is held out."""
    outcome = run("evaluate", options, data=data)
    return pd.DataFrame(outcome.json()["results"]).set_index("method")


@with_keywords_of("outliers")
def outliers(data: object, **options: Unpack[OutliersKeywords]) -> Report:
    """The `cells` and the `slices` that the rest of the data explains worst."""
    outcome = run("outliers", options, data=data)
    report = Report(outcome)
    levels = [
        label_type.shown([cell["labels"][position] for cell in report.json["cells"]])
        for position, label_type in enumerate(outcome.label_types().values())
    ]
    report.cells.index = pd.MultiIndex.from_arrays(levels)
    return report


@with_keywords_of("track")
def track(data: object, **options: Unpack[TrackKeywords]) -> Report:
    """Decomposes a sliding window. The report has the `windows`, the `worst` and any `outliers`."""
    return Report(run("track", options, data=data))


@with_keywords_of("cluster")
def cluster(data: object, **options: Unpack[ClusterKeywords]) -> Report:
    """Groups the labels of all modes at once. `groups[mode]` is each label's group, from 1."""
    outcome = run("cluster", options, data=data)
    found = outcome.json()
    group_of = {}
    for (mode, label_type), groups in zip(
        outcome.label_types().items(), found["groups"], strict=True
    ):
        index = label_type.shown([label for group in groups for label in group])
        numbers = [k + 1 for k, group in enumerate(groups) for _ in group]
        group_of[mode] = pd.Series(numbers, index, name="group")
    return Report(outcome, groups=group_of)


@with_keywords_of("convert")
def convert(data: object, output: Path, **options: Unpack[ConvertKeywords]) -> None:
    """Writes data as .tns, sptensor, Matrix Market, .npy or CSV."""
    run("convert", dict(options, output=output), data=data)


@with_keywords_of("generate")
def generate(output: Path, **options: Unpack[GenerateKeywords]) -> None:
    """Writes synthetic taggings."""
    run("generate", dict(options, output=output))
