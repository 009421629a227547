"""refrain.stumpy and refrain.pyscamp against the libraries themselves, where those are installed, and brute force."""

import inspect
import os

import numpy as np
import pandas as pd
import pytest
import refrain

os.environ["NUMBA_DISABLE_JIT"] = "1"  # These series take less time than compiling would.
pytestmark = pytest.mark.filterwarnings("ignore")


def series(kind, length=160, seed=1):
    random = np.random.default_rng(seed)
    values = random.normal(size=length).cumsum()
    if kind == "smooth":  # The nearest neighbour is often the first that is allowed.
        values = values.cumsum()
    elif kind == "gaps":
        values[[30, 100]] = np.nan, np.inf
    elif kind == "flat":
        values = random.normal(size=length)
        values[20:70] = 1
    return values


KINDS = ["walk", "smooth", "gaps", "flat"]


@pytest.fixture(scope="module")
def stumpy():
    return pytest.importorskip("stumpy")


@pytest.mark.parametrize("name", ["stump", "aamp", "mass"])
def test_the_arguments_are_stumpys(stumpy, name):
    def arguments(module):
        return [(each.name, each.default) for each in inspect.signature(getattr(module, name)).parameters.values()]

    assert arguments(refrain.stumpy) == arguments(stumpy)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["stump", "aamp"])
@pytest.mark.parametrize(
    "more",
    [{}, {"k": 3}, {"T_B": series("walk", 90, 2), "ignore_trivial": False}, {"T_B": series("gaps", 120, 2), "k": 2}],
)
def test_profiles_are_stumpys(stumpy, kind, name, more):
    ours, theirs = (getattr(module, name)(pd.Series(series(kind)), 13, **more) for module in (refrain.stumpy, stumpy))
    assert (ours.shape, ours.dtype, ours.I_.shape, ours.I_.dtype) == (
        theirs.shape,
        theirs.dtype,
        theirs.I_.shape,
        np.int64,
    )
    np.testing.assert_allclose(ours.P_, theirs.P_, atol=1e-5)
    if kind != "flat":  # Whose windows tie.
        for part in ("I_", "left_I_", "right_I_"):
            np.testing.assert_array_equal(getattr(ours, part), getattr(theirs, part))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("start", [5, 25, 65])
def test_distance_profiles_are_stumpys(stumpy, kind, normalize, start):
    values = series(kind)
    ours, theirs = (
        module.mass(values[start : start + 13], values, normalize=normalize, query_idx=start)
        for module in (refrain.stumpy, stumpy)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("window", [4, 13, 40])
def test_a_selfjoin_follows_scamps_conventions(kind, window):
    windows = np.lib.stride_tricks.sliding_window_view(series(kind), window)
    shapes = (windows - windows.mean(1, keepdims=True)) / windows.std(1, keepdims=True)
    distances = np.linalg.norm(shapes[:, None] - shapes, axis=2)
    starts = np.arange(len(windows))
    distances[abs(starts[:, None] - starts) < -(-window // 4)] = np.nan
    distance, index = refrain.pyscamp.selfjoin(series(kind), window, precision="ultra")
    np.testing.assert_allclose(distance, np.nanmin(distances, 1), atol=1e-5)
    np.testing.assert_allclose(distance, np.where(index < 0, np.nan, distances[starts, index]), atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("more", [{}, {"pearson": True, "threads": 1}, {"precision": "ultra", "gpus": []}])
def test_joins_are_pyscamps(kind, more):
    pyscamp = pytest.importorskip("pyscamp")
    a, b = series(kind, 600), series(kind, 400, 2)
    for name, arguments in (("selfjoin", (a, 40)), ("abjoin", (a, b, 40))):
        ours, theirs = (getattr(module, name)(*arguments, **more) for module in (refrain.pyscamp, pyscamp))
        assert [part.dtype for part in ours] == [part.dtype for part in theirs]
        np.testing.assert_allclose(ours[0], theirs[0], atol=2e-3)  # It keeps correlations in single precision.
        assert np.mean(ours[1] == theirs[1]) > 0.95


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda v: refrain.stumpy.aamp(v, 9, p=1), "`p`"),
        (lambda v: refrain.stumpy.stump(v, 9, T_A_subseq_isconstant=v > 0), "T_A_subseq_isconstant"),
        (lambda v: refrain.stumpy.mass(v[:9], v, M_T=v), "M_T"),
        (lambda v: refrain.pyscamp.selfjoin(v, 9, threshold=0.5), "threshold"),
    ],
)
def test_an_unsupported_argument_is_named(call, name):
    with pytest.raises((NotImplementedError, ValueError), match=name):
        call(series("walk"))
