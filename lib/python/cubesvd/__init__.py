"""Finds the structure in large, sparse, labelled multi-way data.

Functions and keywords are the commands and options of the `cubesvd` program, with _ for -.
"""

from ._native import library as _library
from .errors import (
    DataError,
    Error,
    InvalidArgument,
    IoError,
    LimitExceeded,
    Notice,
    NumericalError,
    UnknownLabel,
)
from .model import Model, load
from .report import Report
from .tasks import cluster, convert, decompose, evaluate, generate, info, outliers, track, train

__version__: str = _library.cubesvd_version().decode()

export = Model.export
fold_in = Model.fold_in
forget = Model.forget
query = Model.query
recommend = Model.recommend
reconstruct = Model.reconstruct
show = Model.show
similar = Model.similar

__all__ = [
    "DataError",
    "Error",
    "InvalidArgument",
    "IoError",
    "LimitExceeded",
    "Model",
    "Notice",
    "NumericalError",
    "Report",
    "UnknownLabel",
    "cluster",
    "convert",
    "decompose",
    "evaluate",
    "export",
    "fold_in",
    "forget",
    "generate",
    "info",
    "load",
    "outliers",
    "query",
    "recommend",
    "reconstruct",
    "show",
    "similar",
    "track",
    "train",
]
