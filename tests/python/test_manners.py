import multiprocessing
import os
import pickle
import signal
import threading
import time
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest

import cubesvd

NOISE = np.random.default_rng(1).normal(size=(40, 40, 40))


def fit_of_noise(rank):
    return cubesvd.decompose(NOISE, rank=rank, threads=2).fit


def test_errors_name_the_keyword_and_are_pythons_own(taggings):
    with pytest.raises(ValueError, match="rnak="):
        cubesvd.decompose(taggings, rnak=2)
    with pytest.raises(ValueError, match="method='hooi'"):
        cubesvd.decompose(taggings, iterations=5)
    with pytest.raises(ValueError, match="time_zone="):
        cubesvd.decompose(taggings, time_zone=["UTC", "UTC"])
    with pytest.raises(KeyError, match='did you mean "ship"'):
        cubesvd.decompose(taggings).similar("shp", mode="tag")
    with pytest.raises(FileNotFoundError):
        cubesvd.load("absent.npz")
    with pytest.raises(OSError):
        cubesvd.decompose(taggings).save("absent/model.npz")
    with pytest.raises(TypeError):
        cubesvd.decompose({"a": 1})


def test_notices_are_warnings_from_the_callers_line(taggings):
    with pytest.warns(cubesvd.Notice, match="rank=") as caught:
        cubesvd.decompose(taggings, method="cp")
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        cubesvd.decompose(taggings, method="cp", quiet=True)


def test_zero_is_a_seed_and_a_tolerance():
    models = [
        cubesvd.decompose(NOISE, method="cp", rank=2, seed=seed, tolerance=0, iterations=9)
        for seed in (0, 1)
    ]
    assert models[0].fit != models[1].fit
    assert models[0].info["iterations"] == 9


def test_pickling(taggings):
    model = cubesvd.train(taggings)
    assert pickle.loads(pickle.dumps(model)).recommend("u1", 3).equals(model.recommend("u1", 3))


def test_ctrl_c_ends_work_that_would_not_end():
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    before = threading.active_count()
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        cubesvd.decompose(NOISE, method="cp", rank=30, tolerance=0, iterations=10**9)
    while threading.active_count() > before:
        time.sleep(0.01)
    assert fit_of_noise(2) > 0


def test_the_child_of_a_fork_works():
    wanted = fit_of_noise(3)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(fit_of_noise, [3, 3]).get(300) == [wanted, wanted]


def test_the_version_is_the_librarys():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert project["version"] == cubesvd.__version__
