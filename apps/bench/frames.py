"""Times the Python package against pandas and SciPy, and Parquet against CSV.

usage: frames.py scipy
       frames.py parquet PATH/cubesvd
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy_hosvd import hosvd_fit

import cubesvd

RANK = 10
REPEATS = 3


def race(runners: dict[str, Callable[[], object]]) -> None:
    """Times the runners in turn. Prints each one's median, and its speed-up over the last one."""
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(REPEATS):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner()
            seconds[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    baseline = list(medians.values())[-1]
    for name, median in medians.items():
        print(f"{name:<28}{median:7.2f} s{baseline / median:7.1f}x")


def against_scipy(folder: Path) -> None:
    cubesvd.generate(folder / "tags.csv")
    frame = pd.read_csv(folder / "tags.csv", usecols=range(3), keep_default_na=False)

    def run_baseline() -> None:
        cells = np.column_stack([pd.factorize(frame[column])[0] for column in frame])
        hosvd_fit(cells, np.ones(len(cells)), RANK)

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
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["scipy"]:
                against_scipy(Path(scratch))
            case ["parquet", program]:
                against_csv(program, Path(scratch))
            case _:
                sys.exit(__doc__)
