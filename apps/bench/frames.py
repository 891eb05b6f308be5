"""Times the Python package against pandas and SciPy, and Parquet against CSV.

usage: frames.py scipy PATH/scipy_hosvd.py
       frames.py parquet PATH/cubesvd
"""

import contextlib
import io
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import cubesvd

RANK = 10
REPEATS = 3


def race(runners: dict[str, Callable[[], object]]) -> None:
    """Runs each in turn, and prints its median time and the last one's as a multiple of it."""
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(REPEATS):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner()
            seconds[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        print(f"{name:<28}{median:7.2f} s{[*medians.values()][-1] / median:7.1f}x")


def against_scipy(baseline: str, folder: Path) -> None:
    cubesvd.generate(folder / "tags.csv")
    frame = pd.read_csv(folder / "tags.csv", usecols=range(3), keep_default_na=False)
    script = runpy.run_path(baseline)

    # The baseline is a script that reads indices from a file. It gets them from the frame instead.
    def factorized(*_: object, **__: object) -> pd.DataFrame:
        codes = [pd.factorize(frame[column])[0] + 1 for column in frame]
        return pd.DataFrame(np.column_stack([*codes, np.ones_like(codes[0])]))

    def run_baseline() -> None:
        with (
            mock.patch("pandas.read_csv", factorized),
            mock.patch("sys.argv", ["", "", str(RANK)]),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            script["main"]()

    race(
        {
            "cubesvd.decompose": lambda: cubesvd.decompose(frame, rank=RANK, quiet=True),
            "pandas.factorize and SciPy": run_baseline,
        }
    )


def against_csv(program: str, folder: Path) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    csv, parquet = folder / "tags.csv", folder / "tags.parquet"
    cubesvd.generate(csv, scale=10)
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(csv), parquet)

    def loading(path: Path) -> Callable[[], object]:
        return lambda: subprocess.run([program, "info", path], check=True, capture_output=True)

    race({"Parquet": loading(parquet), "CSV": loading(csv)})


if __name__ == "__main__":
    benchmarks = {"scipy": against_scipy, "parquet": against_csv}
    if len(sys.argv) != 3 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[sys.argv[1]](sys.argv[2], Path(scratch))
