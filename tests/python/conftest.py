import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs the `cubesvd` program, and returns its JSON."""
    path = os.environ.get("CUBESVD_PROGRAM") or pytest.skip("CUBESVD_PROGRAM is not set")
    return lambda *arguments: json.loads(
        subprocess.run([path, *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout
    )


@pytest.fixture
def sales():
    random = np.random.default_rng(1)
    rows = 600
    return pd.DataFrame(
        {
            "shop": random.choice(["Köln", "a shop with a long name", 'the "corner", east'], rows),
            "product": 2**60 + random.integers(0, 9, rows),
            "when": pd.Timestamp("2024-03-25", tz="Europe/Berlin")
            + pd.to_timedelta(random.integers(0, 240, rows), unit="h"),
            "units": random.integers(1, 9, rows) / 4,
        }
    )


@pytest.fixture
def taggings():
    rows = [(f"u{k % 12}", k % 17, ["sea", "ship", "été"][k % 17 % 3]) for k in range(90)]
    return pd.DataFrame(rows, columns=["user", "item", "tag"])
