"""The commands that work on data.

Data is a path or a list of paths, a pandas frame, anything with `__arrow_c_stream__`, a NumPy
array, a SciPy sparse matrix, or `(coordinates, values)` with perhaps a shape as a third item.
"""

from collections.abc import Sequence
from typing import Any, Unpack

import pandas as pd

from ._command import run
from .model import Model
from .options import Decomposing, General, Names, Path, Reading, Training
from .report import Report


def info(data: object, **options: Unpack[Reading]) -> dict[str, Any]:
    """The modes, shape, entries and norm of data, or the summary of a model."""
    return data.info if isinstance(data, Model) else dict(run("info", options, data=data).json())


def decompose(data: object, **options: Unpack[Decomposing]) -> Model:
    """Decomposes data into one factor per mode."""
    outcome = run("decompose", options, data=data)
    return Model(outcome.model(), outcome.json())


def train(data: object, **options: Unpack[Training]) -> Model:
    """Learns to suggest tags and items, or to `predict` any columns of a table."""
    outcome = run("train", options, data=data)
    return Model(outcome.model(), outcome.json())


def evaluate(
    data: object,
    *,
    test: object = None,
    split: Names | None = None,
    ridge: float | None = None,
    **options: Unpack[Training],
) -> pd.DataFrame:
    """A row of scores for each method, on `test` data or on a `split` that is held out."""
    outcome = run("evaluate", dict(options, split=split, ridge=ridge), data=data, test=test)
    return pd.DataFrame(outcome.json()["results"]).set_index("method")


def outliers(
    data: object,
    *,
    n: int = 10,
    method: str | None = None,
    rank: int | Sequence[int] | None = None,
    **options: Unpack[Reading],
) -> Report:
    """The `cells` and the `slices` that the rest of the data explains worst."""
    outcome = run("outliers", dict(options, n=n, method=method, rank=rank), data=data)
    report = Report(outcome)
    levels = [
        own.shown([cell["labels"][position] for cell in report.json["cells"]])
        for position, own in enumerate(outcome.label_types().values())
    ]
    report.cells.index = pd.MultiIndex.from_arrays(levels)
    return report


def track(
    data: object,
    *,
    over: str,
    window: int,
    step: int = 1,
    n: int = 5,
    **options: Unpack[Decomposing],
) -> Report:
    """Decomposes a sliding window. The report has the `windows`, the `worst` and any `outliers`."""
    return Report(run("track", dict(options, over=over, window=window, step=step, n=n), data=data))


def cluster(
    data: object,
    *,
    groups: int | Sequence[int],
    restarts: int | None = None,
    iterations: int | None = None,
    output: Path | None = None,
    approximation: Path | None = None,
    members: Path | None = None,
    **options: Unpack[Reading],
) -> Report:
    """Groups the labels of all modes at once. `groups[mode]` is each label's group, from 1."""
    keywords = dict(
        options,
        groups=groups,
        restarts=restarts,
        iterations=iterations,
        output=output,
        approximation=approximation,
        members=members,
    )
    outcome = run("cluster", keywords, data=data)
    found = outcome.json()
    group_of = {}
    for (mode, own), lists in zip(outcome.label_types().items(), found["groups"], strict=True):
        index = own.shown([label for group in lists for label in group])
        numbers = [k + 1 for k, group in enumerate(lists) for _ in group]
        group_of[mode] = pd.Series(numbers, index, name="group")
    return Report(outcome, groups=group_of)


def convert(
    data: object, output: Path, *, to: str | None = None, **options: Unpack[Reading]
) -> None:
    """Writes data as .tns, sptensor, Matrix Market, .npy or CSV."""
    run("convert", dict(options, output=output, to=to), data=data)


def generate(
    output: Path,
    *,
    like: str = "artigo",
    scale: float = 1,
    entries: int | None = None,
    **options: Unpack[General],
) -> None:
    """Writes synthetic taggings."""
    run("generate", dict(options, output=output, like=like, scale=scale, entries=entries))
