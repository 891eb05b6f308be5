"""The keywords that several calls share. Each is an option of the command line, with _ for -."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Path = str | os.PathLike[str]
Names = str | Sequence[str]
Rank = int | Sequence[int] | Literal["auto"]


class General(TypedDict, total=False):
    threads: int
    memory: int | str
    seed: int
    quiet: bool


class Reading(General, total=False):
    """How rows become cells."""

    columns: Names
    value: Names
    aggregate: Literal["sum", "mean"]
    missing: Literal["zero", "ignore"]
    mask: Any
    list: Mapping[str, str]
    words: Names
    language: str
    stem: bool
    stop_words: Path | Sequence[str]
    names: Mapping[str, Any]
    time: str | Literal[False]
    time_format: str
    time_zone: str
    bin: Names | Mapping[str, Names]
    top: int
    core: int
    weight: Literal["binary", "log", "tfidf"]
    standardize: str
    keep_case: bool
    format: str
    encoding: Names | Mapping[str, str]
    delimiter: str
    decimal: Literal["point", "comma"]
    header: bool
    quoting: bool


class Decomposing(Reading, total=False):
    method: Literal["hosvd", "hooi", "cp", "poisson"]
    rank: Rank
    energy: float
    solver: Literal["auto", "lanczos", "lapack"]
    nonnegative: bool
    restarts: int
    ridge: float
    tolerance: float
    iterations: int


class Training(Reading, total=False):
    method: Names
    predict: Names
    together: str
    rank: Rank
    validation: Literal["random", "temporal", "last-post"]
    without: Names


class Answering(General, total=False):
    prefix: str
    exclude: Any
    keep_known: bool
    explain: bool
