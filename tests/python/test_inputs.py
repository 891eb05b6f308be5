import os
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cubesvd

SALES = dict(columns=["shop", "product"], bin={"when": "weekday"}, value="units", rank=2)
FLAGS = "--columns shop,product --bin when=weekday --value units --rank 2".split()


def bytes_of(data, **options):
    cubesvd.decompose(data, **options).save("own.npz")
    return Path("own.npz").read_bytes()


def test_a_frame_in_any_types_gives_the_programs_model(sales, program):
    sales.to_csv("sales.csv", index=False)
    program("decompose", "sales.csv", *FLAGS, "-o", "program.npz")
    wanted = Path("program.npz").read_bytes()
    assert bytes_of(Path("sales.csv"), **SALES) == wanted
    for frame in (
        sales,
        sales.astype("category"),
        sales.astype({"shop": "string", "product": "Int64", "units": "Float64"}),
        sales.astype({"when": object}),
        sales.set_index(["shop", "product"]),
        sales[::-1],
    ):
        assert bytes_of(frame, **SALES) == wanted


def test_arrow_tables_and_files_give_the_same(sales):
    arrow = pytest.importorskip("pyarrow")
    wanted = bytes_of(sales, **SALES)
    table = arrow.Table.from_pandas(sales)
    sales.to_parquet("sales.parquet")
    pieces = arrow.concat_tables([table.slice(0, 7), table.slice(7, 0), table.slice(7)])
    decimals = table.set_column(3, "units", table["units"].cast(arrow.decimal128(9, 2)))
    coded = table.set_column(0, "shop", table["shop"].dictionary_encode())
    for data in (table, pieces, decimals, coded, "sales.parquet"):
        assert bytes_of(data, **SALES) == wanted
    with pytest.raises(ValueError, match="Arrow type"):
        cubesvd.info(arrow.table({"a": [{"x": 1}], "b": [1]}), columns=["a", "b"])


def test_polars_and_duckdb_give_the_same(sales):
    polars = pytest.importorskip("polars")
    duckdb = pytest.importorskip("duckdb")
    # DuckDB gives times in the zone of its session.
    options = dict(SALES, time_zone="Europe/Berlin")
    for data in (polars.from_pandas(sales), duckdb.from_df(sales)):
        assert bytes_of(data, **options) == bytes_of(sales, **options)


@pytest.mark.skipif(not os.environ.get("CUBESVD_HAS_PARQUET"), reason="the program has no Arrow")
def test_the_program_reads_parquet_and_arrow_files(sales, program):
    pytest.importorskip("pyarrow")
    sales.insert(0, "unused", [{"x": 1, "y": [2]}] * len(sales))
    sales[:100].to_parquet("one.parquet", row_group_size=30)
    sales[100:].reset_index(drop=True).to_feather("two.arrow")
    program("decompose", "one.parquet", "two.arrow", *FLAGS, "-o", "program.npz")
    assert Path("program.npz").read_bytes() == bytes_of(sales, **SALES)


def test_gaps_and_lists():
    frame = pd.DataFrame({"paper": [1.0, 2.0, np.nan], "authors": [["a, b", "c"], ["c"], ["d"]]})
    with pytest.warns(cubesvd.Notice, match="skipped 1 row"):
        model = cubesvd.decompose(frame, columns=["paper", "authors"], rank=2)
    assert [list(labels) for labels in model.labels.values()] == [[1, 2], ["a, b", "c"]]
    arrow = pytest.importorskip("pyarrow")
    assert (
        cubesvd.info(arrow.Table.from_pandas(frame), columns=["paper", "authors"])["entries"] == 3
    )


def test_an_array_in_any_layout():
    x = np.random.default_rng(2).integers(0, 9, (6, 5, 4))
    wanted = np.linalg.svd(x.reshape(6, -1))[1][:2]
    strided = np.repeat(x, 2, axis=1)[:, ::2]
    for array in (x, np.asfortranarray(x), strided, x.astype(">f4")):
        assert np.allclose(cubesvd.decompose(array, rank=2).singular_values[0], wanted)
    for coordinates in (np.argwhere(x), np.nonzero(x)):
        model = cubesvd.decompose((coordinates, x[x > 0], x.shape), rank=9)
        assert np.allclose(model.reconstruct(), x)


def test_missing_cells_as_nan_or_as_a_mask():
    x = np.outer([1.0, 2, 3, 4], [1.0, 2, 3, 4])
    known = x < 16
    with_nan = np.where(known, x, np.nan)
    for array, options in (
        (with_nan, {"missing": "ignore"}),
        (np.ma.array(x * known, mask=~known), {}),
        (x * known, {"mask": known}),
    ):
        assert cubesvd.decompose(array, rank=1, ridge=0, **options).reconstruct(
            [3, 3]
        ) == pytest.approx(16)
    with pytest.raises(ValueError, match="missing="):
        cubesvd.decompose(with_nan)


def test_a_sparse_matrix_keeps_its_empty_rows():
    sparse = pytest.importorskip("scipy.sparse")
    x = np.array([[1.0, 0, 2], [0, 0, 0], [0, 3, 0], [0, 0, 0]])
    assert np.allclose(cubesvd.decompose(sparse.csr_matrix(x), rank=2).reconstruct(), x)


def test_a_frames_own_labels_are_found_whatever_their_type():
    days = pd.to_datetime(["2020-01-01 00:00", "2020-01-02 03:04"])
    decimals = [Decimal(2**60 + 1), Decimal("1.10")]
    for labels in (
        days,
        days.tz_localize("Asia/Tokyo"),
        np.float32([0.1, 2]),
        [True, False],
        decimals,
    ):
        frame = pd.DataFrame({0: labels, 1: ["x", "y"], 2: [5, 7]})
        model = cubesvd.decompose(frame, columns=[0, 1], value=2, rank=[2, 2])
        assert model.reconstruct([frame[0][1], "y"]) == pytest.approx(7)
        assert np.allclose(model.reconstruct(frame.astype("category").rename(columns=str)), [5, 7])
    arrow = pytest.importorskip("pyarrow")
    table = arrow.table({"a": decimals, "b": ["x", "y"]})
    assert list(cubesvd.decompose(table, columns=["a", "b"]).labels["a"]) == sorted(decimals)


def test_an_input_is_not_overwritten(sales):
    pytest.importorskip("pyarrow")
    sales.to_parquet("sales.pq")
    with pytest.raises(ValueError, match="is the input"):
        cubesvd.convert("sales.pq", "sales.pq", to="csv", columns=["shop", "product"])
    assert cubesvd.info("sales.pq", columns=["shop", "product"])["shape"] == [3, 9]
