import inspect

import numpy as np
import pandas as pd
import pytest

import cubesvd


def test_factors_are_frames_that_make_up_the_values(sales):
    for method in ("hosvd", "cp"):
        model = cubesvd.decompose(sales, columns=["shop", "product"], method=method, rank=2)
        middle, (shops, products) = model.to_tensorly()
        whole = shops @ (np.diag(middle) if method == "cp" else middle) @ products.T
        table = model.reconstruct([None, None])
        assert np.allclose(table, whole)
        assert table.index.equals(model.factors["shop"].index)
        assert model.reconstruct({"shop": "Köln"})[2**60] == pytest.approx(table.loc["Köln", 2**60])
        rows = sales[10:20]
        values = model.reconstruct(rows)
        assert values.index.equals(rows.index)
        assert np.allclose(
            values, [table.loc[cell] for cell in zip(rows["shop"], rows["product"], strict=True)]
        )
    assert "&lt;h1&gt;shop" in model._repr_html_()


def test_suggestions_are_the_programs(taggings, program):
    model = cubesvd.train(taggings)
    model.save("model.npz")
    wanted = program("recommend", "model.npz", "--user", "u1", "--item", "3")["results"]
    assert model.recommend(user="u1", item=3).to_dict("records") == wanted
    questions = pd.DataFrame(
        {"item": [3, 4], "user": "u1", "given": [[], ["sea"]]}, index=["a", "b"]
    )
    answers = model.recommend(batch=questions)
    assert answers.loc[["a"], ["label", "score"]].to_dict("records") == wanted
    assert "sea" not in list(answers.loc[["b"], "label"])
    assert model.recommend(tag="sea", n=1).label[0] % 3 == 0
    assert model.query("sea", mode="tag", target="item").label[0] % 3 == 0
    assert model.similar(0, mode="item").label[0] % 3 == 0
    assert model.similar(mode="item", pairs=True).counts[0][0] >= 5
    grown = model.fold_in(pd.DataFrame({"tag": ["sky"], "user": ["new"], "item": [1]}))
    assert grown.shape == (13, 17, 4)
    assert grown.forget("new", mode="user").shape == model.shape


def test_any_column_is_predicted(taggings):
    model = cubesvd.train(taggings, predict="tag")
    assert model.recommend(at={"item": 2}, target="tag").label[0] == "été"
    assert model.recommend(batch=taggings[["item"]][:3], target="tag", n=1).label.tolist() == [
        "sea",
        "ship",
        "été",
    ]
    scores = cubesvd.evaluate(taggings[:80], test=taggings[80:], predict="tag")
    assert scores.mrr["count"] == 1


def test_reports(sales):
    sales.loc[5, "units"] = 900
    reading = dict(columns=["shop", "product"], bin={"when": "day"}, value="units")
    cells = cubesvd.outliers(sales, **reading).cells
    assert cells.index[0][:2] == (sales.shop[5], sales["product"][5])
    assert len(cubesvd.track(sales, over="when", window=5, rank=1, **reading).windows) >= 6
    assert set(cubesvd.cluster(sales, groups=2, **reading).groups["shop"]) == {1, 2}
    cubesvd.convert(sales, "sales.tns", **reading)
    assert cubesvd.info("sales.tns")["norm"] == pytest.approx(
        cubesvd.info(sales, **reading)["norm"]
    )


def test_any_text_is_a_label_and_no_label_leaves_a_column_open():
    rows = [(f"p{k}", "x", "common") for k in range(12)] + [("q", "y", "common")]
    rows += [(f"p{k}", "*", "star") for k in range(4)] + [("?", "z", "asked")] * 3
    model = cubesvd.train(
        pd.DataFrame(rows, columns=["a", "b", "c"]), columns=["a", "b", "c"], predict="c"
    )
    assert model.recommend(at={"a": "q"}, target="c").label[0] == "common"
    assert model.recommend(at={"a": "q", "b": "*"}, target="c").label[0] == "star"
    assert model.recommend(at={"a": "?"}, target="c").label[0] == "asked"


def test_help_lists_each_keyword_with_its_type_and_meaning():
    parameters = inspect.signature(cubesvd.decompose).parameters
    assert {"data", "rank", "ridge", "time_zone", "threads"} <= set(parameters)
    assert "options" not in parameters
    assert str(parameters["ridge"].annotation) == "float | None"
    assert "with missing='ignore', the penalty" in cubesvd.decompose.__doc__
    assert inspect.signature(cubesvd.track).parameters["over"].default is inspect.Parameter.empty


def test_validation_rows_may_be_a_frame():
    def frame(*rows):
        return pd.DataFrame([list(row) for row in rows], columns=["user", "item"])

    train = frame("ap", "bp", "cp", "aq", "bq", "ar", "xs")
    options = dict(columns=["user", "item"], predict="item", test=frame("xq"), n=1)
    assert cubesvd.evaluate(train, **options).mrr["popular"] == 0.5
    assert cubesvd.evaluate(train, validation=frame("xp"), **options).mrr["popular"] == 1
