"""Labels come back in the type that went in, and an argument of a wrong type is refused."""

import pickle
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cubesvd

DAYS = pd.date_range("2024-03-30", periods=3)


@pytest.mark.parametrize(
    "labels",
    [
        ["10", "11", "2"],
        [10, 11, 2],
        [0.5, 1.5, 2.0],
        [date(2024, 1, day) for day in (1, 2, 3)],
        DAYS,
        DAYS.tz_localize("Europe/Berlin"),
        pd.period_range("2024-01", periods=3, freq="M"),
    ],
)
def test_answers_merge_with_the_frame(labels):
    frame = pd.DataFrame({"a": labels, "b": ["x", "x", "y"], "v": [1, 2, 3]})
    cubesvd.decompose(frame, columns=["a", "b"], value="v", rank=2).save("model.npz")
    model = cubesvd.load("model.npz")
    assert len(frame.merge(model.factors["a"], left_on="a", right_index=True)) == 3
    similar = model.similar(frame.a[0], mode="a")
    assert len(frame.merge(similar, left_on="a", right_on="label")) == len(similar) > 0
    shown = model.show().components.query("mode == 'a'").labels.iloc[0]
    assert {one["label"] for one in shown} <= set(frame.a)


def test_reports_have_typed_labels_and_can_be_pickled(sales):
    options = dict(columns=["shop", "product"], bin={"when": "day"}, value="units", quiet=True)
    sales.loc[0, "units"] = 500
    odd = pickle.loads(pickle.dumps(cubesvd.outliers(sales, **options)))
    odd.save_html("odd.html")
    assert Path("odd.html").read_text().startswith("<!")
    assert odd.cells.index[0][1] == odd.cells.labels.iloc[0][1] == sales["product"][0]
    worst = cubesvd.track(sales, over="when", window=5, rank=2, **options).worst
    assert worst.query("mode == 'product'").labels.iloc[0][0]["label"] in set(sales["product"])


def test_an_ordered_category_keeps_its_order():
    sizes = pd.Categorical(["M", "S", "L"], ["S", "M", "L", "XL"], ordered=True)
    frame = pd.DataFrame({"size": sizes, "b": ["x", "y", "x"]})
    assert list(cubesvd.decompose(frame, columns=["size", "b"]).labels["size"]) == ["S", "M", "L"]
    table = pytest.importorskip("pyarrow").Table.from_pandas(frame)
    assert list(cubesvd.decompose(table, columns=["size", "b"]).labels["size"]) == ["S", "M", "L"]


def test_zoned_times_find_their_own_hour():
    when = pd.date_range("2024-03-31", periods=6, freq="60min", tz="Europe/Berlin")
    frame = pd.DataFrame({"a": "x", "when": when, "v": np.arange(6.0) + 100})
    options = dict(columns=["a"], bin={"when": "hour"}, value="v", rank=1, quiet=True)
    for zone in ("Europe/Berlin", "Asia/Tokyo", None):
        model = cubesvd.decompose(frame, time_zone=zone, **options)
        for times in (frame.when, frame.when.astype(object), frame.when.astype("category")):
            assert np.allclose(model.reconstruct(batch=frame.assign(when=times)), frame.v)
        assert model.reconstruct(["x", when[4]]) == pytest.approx(104)
    arrow = pytest.importorskip("pyarrow")
    coded = arrow.table({"a": frame.a, "when": arrow.array(frame.when).dictionary_encode()})
    assert np.allclose(model.reconstruct(batch=coded), frame.v)


def test_coordinates_are_read_as_a_table_is():
    cells = np.array([[0, 0], [0, 0], [0, 1], [1, 0], [1, 1]])
    data = cells, np.array([4, 5, 9, 4.5, np.nan])
    model = cubesvd.decompose(data, missing="ignore", rank=1, ridge=0, quiet=True)
    assert model.info["entries"] == 3
    assert model.reconstruct([0, 0]) == pytest.approx(4.5, abs=1e-3)
    with pytest.raises(ValueError, match="missing="):
        cubesvd.decompose(data)


def test_a_lazy_frame_is_collected(taggings):
    lazy = pytest.importorskip("polars").from_pandas(taggings).lazy()
    assert cubesvd.info(lazy) == cubesvd.info(taggings)


def test_a_flag_or_a_mask_must_be_true_or_false():
    x = np.ones((3, 3, 3))
    for value in ([False, False, False], "false", 0.5):
        with pytest.raises(TypeError, match="nonnegative="):
            cubesvd.decompose(x, method="cp", rank=1, nonnegative=value)
    with pytest.raises(ValueError, match="mask="):
        cubesvd.decompose(x, mask=x / 2)


def test_display_names_may_be_in_memory():
    frame = pd.DataFrame({"sku": [7, 8], "b": ["x", "y"]})
    names = {7: "tea", 8: "cake"}
    for table in (names, pd.Series(names), pd.DataFrame(names.items(), columns=["id", "name"])):
        model = cubesvd.decompose(frame, columns=["sku", "b"], names={"sku": table})
        assert list(model.labels["sku"]) == ["tea", "cake"]
    with pytest.raises(TypeError, match="names="):
        cubesvd.decompose(frame, columns=["sku", "b"], names={"sku": ["tea", "cake"]})


def test_odd_columns_are_named_or_passed_over():
    frame = pd.DataFrame({"note": [{"x": 1}, b"\xff"], ("a", "x"): [1, 2], ("a", "y"): [3, 4]})
    assert cubesvd.info(frame, value="*", quiet=True)["shape"] == [2, 2]
    assert cubesvd.info(frame, columns=[("a", "x"), ("a", "y")])["entries"] == 2


def test_a_cart_is_never_dropped(taggings):
    model = cubesvd.train(taggings, columns=["user", "item"], predict="item", quiet=True)
    with pytest.raises(ValueError, match="mode to rank"):
        model.recommend(at={"item": [1, 2]}, target="item")


def test_saving_overwrites_no_data_and_keeps_a_frame_private(taggings):
    taggings.to_csv("sales.csv", index=False)
    before = Path("sales.csv").read_bytes()
    model = cubesvd.decompose(taggings)
    with pytest.raises(ValueError, match=r"sales\.csv"):
        model.save("sales.csv")
    with pytest.raises(ValueError, match=r"sales\.csv"):
        cubesvd.decompose("sales.csv").show().save_html("sales.csv")
    assert Path("sales.csv").read_bytes() == before
    model.save("model.npz")
    assert Path("model.npz").stat().st_mode & 0o077 == 0
