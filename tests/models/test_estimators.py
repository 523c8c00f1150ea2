"""What holds for every method."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_matrix
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from threadpoolctl import threadpool_limits

import coufc
from coufc import CoUFC, InputError, StableCoUFC
from coufc.methods import METHODS, build
from tests.planted import blobs, topics

VIEWS = blobs(90, 3, (8, 6), noise=0.5)[0]


@pytest.mark.parametrize("name", METHODS)
def test_a_model_survives_clone_pickle_and_hdf5(name, tmp_path):
    views = [*VIEWS, csc_matrix(topics(90, 3, [200], 12)[0][0])]
    before = pickle.dumps(views)
    model = build(name, n_clusters=3, random_state=1).fit(views)
    model.save(tmp_path / "model.h5")
    new = [view[:20] * 1.1 for view in views]

    assert pickle.dumps(views) == before
    np.testing.assert_array_equal(model.predict(views), model.labels_)
    np.testing.assert_allclose(model.transform(views), model.embedding_, rtol=1e-5)
    for twin in (
        clone(model).fit(views),
        pickle.loads(pickle.dumps(model)),
        coufc.load(tmp_path / "model.h5"),
    ):
        assert twin.get_params() == model.get_params()
        assert vars(twin).keys() == vars(model).keys()
        np.testing.assert_array_equal(twin.transform(new), model.transform(new))


@pytest.mark.parametrize("method", [CoUFC, StableCoUFC])
def test_the_thread_count_changes_nothing(method):
    views = blobs(4500, 4, (16, 16))[0]
    with threadpool_limits(1):
        alone = method(4, random_state=0).fit(views)
    with threadpool_limits(3):
        together = method(4, random_state=0).fit(views)
    np.testing.assert_array_equal(alone.shared_, together.shared_)
    np.testing.assert_array_equal(alone.labels_, together.labels_)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", [CoUFC, StableCoUFC])
@pytest.mark.parametrize(
    ("views", "k"),
    [
        ([np.eye(2)], 2),
        ([np.eye(3), np.eye(3)], "auto"),
        ([np.eye(40), np.eye(40)], 2),
        ([VIEWS[0][:5], VIEWS[1][:5]], 5),
        (VIEWS, 1),
        ([VIEWS[0][:, :1]], 3),
        ([np.repeat(view[:3], 50, axis=0) for view in VIEWS], 4),
        ([VIEWS[0], np.ones((90, 3))], 3),
        ([VIEWS[0], np.zeros((90, 3))], "auto"),
        ([VIEWS[0] * 1e30, VIEWS[1] * 1e-30], 3),
        ([VIEWS[0], np.where(np.arange(90)[:, None] < 1, VIEWS[1], np.nan)], 3),
    ],
)
def test_degenerate_views_give_finite_results(method, views, k):
    model = method(k, random_state=0).fit(views)
    assert set(model.predict(views)) <= set(model.labels_) <= set(range(model.n_clusters_))
    for result in model.shared_, model.confidence_, model.variance_, model.transform(views):
        assert np.isfinite(result).all()


def frames():
    ids = [f"s{i}" for i in range(90)]
    return {
        name: pd.DataFrame(view, ids).add_prefix(name)
        for name, view in zip("ab", VIEWS, strict=True)
    }


def test_data_frames_are_matched_by_index_and_by_column_name():
    a, b = frames().values()
    gaps = VIEWS[1].copy()
    gaps[80:] = np.nan
    by_position = StableCoUFC(3, random_state=0).fit([VIEWS[0], gaps])
    by_id = StableCoUFC(3, random_state=0).fit({"a": a, "b": b.iloc[79::-1]})
    np.testing.assert_array_equal(by_id.shared_, by_position.shared_)
    shuffled = {"b": 1.1 * b.iloc[:, ::-1], "a": 1.1 * a}
    np.testing.assert_array_equal(by_id.transform(shuffled), by_id.transform([1.1 * a, 1.1 * b]))


def with_cell(value):
    views = frames()
    views["b"].loc["s7", "b2"] = value
    return views


@pytest.mark.parametrize(
    ("views", "settings", "message"),
    [
        ([VIEWS[0], VIEWS[1][:80]], {}, "'view1' has 90, 'view2' has 80"),
        (with_cell(np.inf), {}, "View 'b' has 1 infinite .* sample 's7', feature 'b2'"),
        (VIEWS, {"normalise": None}, "View 'view1' has .* negative"),
        (VIEWS, {"normalise": "zscore"}, "'zscore' is unknown"),
        (frames(), {"normalise": {"c": "rows"}}, "names the view 'c'"),
        (VIEWS, {"n_clusters": 91}, "at least 91 samples"),
        (VIEWS, {"n_clusters": 2.5}, "n_clusters=2.5"),
        (VIEWS, {"alpha": -1}, "alpha=-1"),
        (VIEWS, {"dtype": "int"}, "dtype='int'"),
        ([frames()["a"], frames()["b"].reset_index()], {}, "in column 'index'"),
        ([frames()["a"], frames()["b"].reset_index(drop=True)], {}, "shares no sample id"),
        ([frames()["a"], frames()["b"].iloc[[0, 0, 1]]], {}, "2 rows for id 's0'"),
        ([np.vstack([VIEWS[0], np.full(8, np.nan)])], {}, "lack every view, the first being '91'"),
    ],
)
@pytest.mark.parametrize("method", [CoUFC, StableCoUFC])
def test_bad_input_is_named(method, views, settings, message):
    with pytest.raises(InputError, match=message):
        method(**{"n_clusters": 3, **settings}).fit(views)


def test_new_samples_must_match_the_model():
    with pytest.raises(NotFittedError):
        StableCoUFC(3).predict(VIEWS)
    model = StableCoUFC(3).fit(frames())
    with pytest.raises(InputError, match="no view 'c'"):
        model.predict({"c": VIEWS[0]})
    with pytest.raises(InputError, match="the first being 'a3'"):
        model.predict({"a": frames()["a"].drop(columns="a3")})


def test_a_job_that_cannot_fit_in_memory_is_refused_with_the_estimate():
    endless = np.broadcast_to(np.float32(1), (10**6, 10**6))
    with pytest.raises(InputError, match=r"about [\d,.]+ GB"):
        StableCoUFC(3).fit([endless])


def test_a_fit_loads_no_heavy_library():
    program = (
        "import sys, coufc; assert 'numpy' not in sys.modules; import numpy;"
        "views = [numpy.random.default_rng(0).random((30, 4))];"
        "coufc.CoUFC(2).fit(views); coufc.StableCoUFC(2).fit(views);"
        "print(*{'sklearn', 'matplotlib', 'pandas', 'faiss'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
