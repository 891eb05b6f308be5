import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_examples(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    return names


def test_the_readme(taggings):
    taggings.to_csv("tags.csv", index=False)
    assert list(run_examples("README.md")["suggestions"]) == ["label", "score"]


def test_the_retail_walk():
    shared = os.environ.get("CUBESVD_SHARED") or pytest.skip("CUBESVD_SHARED is not set")
    os.symlink(Path(shared, "data/retail.csv.gz"), "retail.csv.gz")
    names = run_examples("docs/python.md")
    assert set(names["odd"].cells.value[:2]) == {80_995, 74_215}
    assert len(names["offers"]) == 9
