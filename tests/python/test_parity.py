"""The same data gives the same cells, or the same error, whichever way it comes in."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cubesvd

BERLIN = pd.to_datetime(["2024-03-01 00:30", "2024-07-01 00:30"]).tz_localize("Europe/Berlin")
AB = dict(columns=["a", "b"])
VALUED = dict(AB, value="v")
MONTHLY = dict(columns=["a"], bin={"b": "month"})


def case(name, columns, options, *, cells=None, error=None):
    return pytest.param(pd.DataFrame({"a": ["x", "y"], **columns}), options, cells, error, id=name)


CASES = [
    case("text ids", {"b": ["007", "7"]}, AB, cells="x,007,1 y,7,1"),
    case("large ids", {"b": [2**60, 2**60 + 1]}, AB, cells=f"x,{2**60},1 y,{2**60 + 1},1"),
    case("booleans", {"b": [True, False]}, AB, cells="x,True,1 y,False,1"),
    case("padded labels", {"b": [" p", "p\u00a0"]}, AB, cells="x,p,1 y,p,1"),
    case("a missing label", {"b": ["p", None]}, AB, cells="x,p,1"),
    case("a null of a dump", {"b": ["p", "\\N"]}, AB, cells="x,p,1"),
    case("lists", {"b": [["p", "q"], ["p"]]}, AB, cells="x,p,1 x,q,1 y,p,1"),
    case("lists as text", {"b": ['["p","q"]', '["p"]']}, AB, cells="x,p,1 x,q,1 y,p,1"),
    case("periods", {"b": pd.period_range("2024-01", periods=2, freq="M")}, AB,
         cells="x,2024-01,1 y,2024-02,1"),
    case("zoned times", {"b": BERLIN}, MONTHLY, cells="x,2024-03,1 y,2024-07,1"),
    case("another zone", {"b": BERLIN}, dict(MONTHLY, time_zone="UTC"),
         cells="x,2024-02,1 y,2024-06,1"),
    case("a year's last instant", {"b": pd.to_datetime(["2024-12-31 23:59:59.9999999"] * 2)},
         MONTHLY, cells="x,2024-12,1 y,2024-12,1"),
    case("a date with an hour", {"b": [2024030114, 2024030115]}, MONTHLY, error="Unix time"),
    case("a date as a number", {"b": [20240301, 20240302]}, MONTHLY, error="20240301"),
    case("no time", {"b": ["soon", "later"]}, MONTHLY, error="soon"),
    case("summed repeats", {"a": ["x", "x"], "b": [1, 1], "v": [4, 5]}, VALUED, cells="x,1,9"),
    case("averaged repeats", {"a": ["x", "x"], "b": [1, 1], "v": [4, 5]},
         dict(VALUED, missing="ignore"), cells="x,1,4.5"),
    case("a gap", {"b": [1, 1], "v": [4, np.nan]}, VALUED, error="missing"),
    case("a gap as zero", {"b": [1, 1], "v": [4, np.nan]}, dict(VALUED, missing="zero"),
         cells="x,1,4 y,1,0"),
    case("infinity", {"b": [1, 1], "v": [4, np.inf]}, VALUED, error="inf"),
    case("no number", {"b": [1, 1], "v": ["4", "many"]}, VALUED, error="many"),
    case("money", {"b": [1, 1], "v": ["$1,200.50", "($45)"]}, VALUED, cells="x,1,1200.5 y,1,-45"),
    case("two currencies", {"b": [1, 1], "v": ["$1", "€2"]}, VALUED, error="one currency"),
    case("a wide table", {"p": [1, 2], "q": [0.5, 4]}, dict(columns=["a"], value="*"),
         cells="x,p,1 x,q,0.5 y,p,2 y,q,4"),
    case("numbered rows", {"p": [1, 2], "q": [0.5, 4]}, dict(value="*"),
         cells="1,p,1 1,q,0.5 2,p,2 2,q,4"),
    case("totals", {"a": ["x", "y", "Total"], "p": [1, 2, 3], "q": [2, 4, 6]},
         dict(columns=["a"], value="*"), cells="x,p,1 x,q,2 y,p,2 y,q,4"),
    case("no such column", {"c": [1, 2]}, AB, error='no column "b"'),
    case("no columns chosen", {"c": [1, 2]}, {}, error="choose the modes"),
]  # fmt: skip


def flags_of(options):
    for keyword, value in options.items():
        if isinstance(value, dict):
            value = [f"{column}={text}" for column, text in value.items()]
        yield "--" + keyword.replace("_", "-")
        yield value if isinstance(value, str) else ",".join(value)


def cells_written():
    return " ".join(Path("out.csv").read_text().splitlines()[1:])


def cause_in(message):
    """Each front end names a place and spells an option in its own way."""
    cause = message.strip().removeprefix("error: ").split(": ", 1)[-1]
    return re.split("[;,] ", cause)[0]


def by_program(paths, options):
    program = os.environ.get("CUBESVD_PROGRAM") or pytest.skip("CUBESVD_PROGRAM is not set")
    call = [program, "convert", *paths, *flags_of(options), "--to", "table", "-o", "out.csv"]
    run = subprocess.run(call, capture_output=True, text=True)
    return (None, run.stderr) if run.returncode else (cells_written(), None)


def by_python(data, options):
    try:
        cubesvd.convert(data, "out.csv", to="table", quiet=True, **options)
    except cubesvd.Error as error:
        return None, str(error)
    return cells_written(), None


def as_csv(frame):
    frame.to_csv("in.csv", index=False)
    return "in.csv"


def as_arrow(frame):
    return pytest.importorskip("pyarrow").Table.from_pandas(frame)


def as_parquet(frame):
    pytest.importorskip("pyarrow")
    frame.to_parquet("in.parquet")
    return "in.parquet"


def by_program_with_arrow(paths, options):
    if not os.environ.get("CUBESVD_HAS_PARQUET"):
        pytest.skip("the program has no Arrow")
    return by_program(paths, options)


WAYS = {
    "frame": by_python,
    "frame of categories": lambda frame, options: by_python(
        frame.assign(a=frame.a.astype("category")), options
    ),
    "frame backed by Arrow": lambda frame, options: by_python(
        pd.read_parquet(as_parquet(frame), dtype_backend="pyarrow"), options
    ),
    "CSV in Python": lambda frame, options: by_python(as_csv(frame), options),
    "Arrow": lambda frame, options: by_python(as_arrow(frame), options),
    "Parquet in Python": lambda frame, options: by_python(as_parquet(frame), options),
    "Parquet in the program": lambda frame, options: by_program_with_arrow(
        [as_parquet(frame)], options
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("frame", "options", "cells", "error"), CASES)
def test_each_way_in_agrees_with_the_program(frame, options, cells, error, way):
    program_cells, program_error = by_program([as_csv(frame)], options)
    own_cells, own_error = WAYS[way](frame, options)
    assert own_cells == program_cells == cells, own_error
    if error:
        assert error in program_error
        assert cause_in(own_error) == cause_in(program_error)


@pytest.mark.parametrize("read", [by_python, by_program_with_arrow])
def test_parquet_that_would_be_misread_is_refused(read):
    pytest.importorskip("pyarrow")

    def error_of(*files):
        return read(list(files), AB)[1]

    frame = pd.DataFrame({"a": range(100), "b": ["harbour"] * 100})
    whole = frame.to_parquet(compression=None, write_page_checksum=True, write_statistics=False)
    Path("whole.parquet").write_bytes(whole)
    assert error_of("whole.parquet") is None
    Path("changed.parquet").write_bytes(whole.replace(b"harbour", b"harbXur"))
    assert "checksum" in error_of("changed.parquet")
    # The footer's last count of 100, in Thrift's encoding, is that of the row group.
    Path("short.parquet").write_bytes(b"\x16\xc6\x01".join(whole.rsplit(b"\x16\xc8\x01", 1)))
    assert "99 rows" in error_of("short.parquet")
    frame.assign(b=[["sea", "sky"]] * 100).to_parquet("lists.parquet")
    assert "holds lists" in error_of("whole.parquet", "lists.parquet")
    assert "holds lists" in error_of("lists.parquet", "whole.parquet")
    frame.assign(a="007").to_parquet("texts.parquet")
    assert "holds text" in error_of("whole.parquet", "texts.parquet")
    Path("cut.parquet").write_bytes(whole[:-9])
    assert "cut.parquet" in error_of("cut.parquet")


@pytest.mark.parametrize("read", [by_python, by_program_with_arrow])
def test_a_folder_of_parquet_has_its_keys_as_columns(read):
    pytest.importorskip("pyarrow")
    pd.DataFrame({"a": ["x", "y"], "b": [2023, 2024]}).to_parquet("out", partition_cols=["b"])
    Path("out/_SUCCESS").touch()
    assert read(["out"], AB) == ("x,2023,1 y,2024,1", None)


@pytest.mark.parametrize("read", [by_python, by_program_with_arrow])
def test_int96_times_are_instants_of_any_year(read):
    arrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    times = np.array(["2024-02-29T23:30", "9999-12-31T00:00"], dtype="datetime64[us]")
    table = arrow.table({"a": ["x", "y"], "b": times})
    parquet.write_table(
        table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False
    )
    cells, _ = read(["in.parquet"], dict(MONTHLY, time_zone="Europe/Berlin"))
    assert cells == "x,2024-03,1 y,9999-12,1"
