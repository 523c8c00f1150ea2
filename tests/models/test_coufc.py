import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from coufc import CoUFC, InputError
from coufc.cluster.scores import score
from coufc.core.errors import CollapseWarning
from coufc.graph.knn import knn_graph


def random_views(seed=0, n=60, widths=(12, 7, 20)):
    rng = np.random.default_rng(seed)
    return [rng.random((n, width)) for width in widths]


def fitted(model):
    return [model.shared_, *model.specific_, *model.shared_bases_, *model.specific_bases_]


def factors_of(model):
    names = "shared", "specific", "shared_bases", "specific_bases"
    return {name: getattr(model, f"{name}_") for name in names}


def test_a_fit_can_be_continued_from_its_factors():
    views = random_views()
    graphs = [knn_graph(view, 3) for view in views]
    whole, half = (
        CoUFC(3, max_iter=count, tol=0, random_state=0).fit(views, graphs=graphs)
        for count in (10, 5)
    )
    half.fit(views, graphs=graphs, init=factors_of(half))
    np.testing.assert_allclose(half.objective_, whole.objective_[5:], rtol=1e-6)


@pytest.mark.filterwarnings("ignore::coufc.core.errors.CollapseWarning")
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 1000),
    alpha=st.sampled_from([0, 0.1, 100, 1e5]),
    beta=st.sampled_from([0, 0.01, 10]),
    m=st.integers(0, 3),
    dtype=st.sampled_from(["float32", "float64"]),
    missing=st.booleans(),
)
def test_the_objective_never_rises(seed, alpha, beta, m, dtype, missing):
    views = random_views(seed)
    views[0][: 20 * missing] = np.nan
    model = CoUFC(3, n_specific=m, alpha=alpha, beta=beta, dtype=dtype, random_state=seed)
    history = model.set_params(max_iter=80, tol=0).factorise(views).objective_
    assert len(history) == 80
    assert (np.diff(history) <= history[:-1] * (1e-5 if dtype == "float32" else 1e-12)).all()


def test_a_missing_view_drops_out_of_the_objective():
    views = random_views()
    views[1][::3] = np.nan
    model = CoUFC(3, alpha=0, beta=0, normalise=None, dtype="float64", random_state=0).fit(views)
    parts = zip(views, model.shared_bases_, model.specific_, model.specific_bases_, strict=True)
    errors = [np.nansum((x - model.shared_ @ u.T - s @ b.T) ** 2) for x, u, s, b in parts]
    assert model.objective_[-1] == pytest.approx(sum(errors))


@pytest.mark.parametrize("normalise", [None, "rows", "auto", "range"])
@pytest.mark.parametrize("density", [0.1, 0.5])
def test_sparse_and_uint8_views_equal_their_dense_float_copies(normalise, density):
    counts = [np.where(x < density, 2000 * x % 256, 0).astype(np.uint8) for x in random_views()]
    forms = counts, [csr_array(x) for x in counts], [x.astype(float) for x in counts]
    *others, dense = (CoUFC(3, normalise=normalise, random_state=0).fit(form) for form in forms)
    for other in others:
        np.testing.assert_array_equal(other.shared_, dense.shared_)


@pytest.mark.parametrize("normalise", [None, "rows", "auto"])
def test_zero_rows_columns_and_views_give_no_nan(normalise):
    views = random_views()
    for view in views:
        view[:5] = view[:, 2] = 0
    model = CoUFC(3, normalise=normalise, max_iter=200, random_state=0)
    model.fit([*views, np.zeros((60, 4))])
    results = [*fitted(model), model.objective_, model.confidence_, model.variance_]
    assert all(np.isfinite(result).all() for result in results)


@pytest.mark.parametrize(("scale", "beta"), [(0, 1), (1, 1e6)])
def test_a_collapse_is_reported(scale, beta):
    with pytest.warns(CollapseWarning):
        model = CoUFC(3, beta=beta, random_state=0).fit([scale * x for x in random_views()])
    assert model.stop_reason_ == "collapsed"


@pytest.mark.filterwarnings("ignore::coufc.core.errors.CollapseWarning")
def test_long_runs_keep_clear_of_denormal_numbers():
    model = CoUFC(4, beta=5, max_iter=1000, tol=0, start="random", random_state=0)
    model.fit(random_views())
    values = np.concatenate([factor.ravel() for factor in fitted(model)])
    assert values[values > 0].min() ** 2 >= np.finfo(np.float32).tiny


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("start", ["kmeans", "random"])
def test_an_overflow_is_named(start):
    with pytest.raises(InputError, match="overflowed"):
        CoUFC(3, start=start, normalise=None).fit([1e20 * x for x in random_views()])


def test_the_stop_reason_follows_the_tolerance():
    early = CoUFC(3, max_iter=500, tol=1e-2, random_state=0).fit(random_views())
    gains = -np.diff(early.objective_) / early.objective_[:-1]
    assert early.stop_reason_ == "converged"
    assert gains[-1] <= 1e-2 < gains[:-1].min()
    assert CoUFC(3, max_iter=3).fit(random_views()).stop_reason_ == "max_iter"


def test_the_defaults_cluster_raw_digits_with_negative_values(mfeat):
    views, digits = mfeat
    assert views["kar"].min() < 0
    scores = [score(digits, CoUFC(10, random_state=s).fit_predict(views)) for s in range(3)]
    assert np.mean([s["nmi"] for s in scores]) > 0.83


@pytest.mark.parametrize(
    ("k", "widths", "noise"), [(20, (64, 64, 64), 3), (5, (300, 10), 5), (6, (2, 2), 0.5)]
)
def test_the_defaults_keep_up_with_kmeans_on_overlapping_groups(k, widths, noise):
    rng = np.random.default_rng(0)
    groups = rng.integers(k, size=1800)
    views = [rng.normal(size=(k, d))[groups] + rng.normal(0, noise, (1800, d)) for d in widths]
    peer = KMeans(k, n_init=3, random_state=0).fit_predict(np.hstack(views))
    ours = CoUFC(k, random_state=0).fit_predict(views)
    assert score(groups, ours)["acc"] > score(groups, peer)["acc"] - 0.1


def test_the_start_does_not_group_samples_by_the_views_that_they_lack():
    rng = np.random.default_rng(0)
    groups = np.arange(300) % 3
    views = [rng.normal(size=(3, 20))[groups] + rng.normal(size=(300, 20)) for _ in range(2)]
    views[0][:100] = views[1][200:] = np.nan
    assert score(groups, CoUFC(3, random_state=0).fit_predict(views))["acc"] > 0.95


def test_given_graphs_and_starts_are_checked():
    views = random_views()
    one_way = csr_array(np.triu(np.ones((60, 60)), 1))
    with pytest.raises(InputError, match="'view1' is not symmetric"):
        CoUFC(3).fit(views, graphs=[one_way] * 3)
    with pytest.raises(InputError, match=r"init\['shared'\] has shapes \[\(60, 4\)\]"):
        CoUFC(3).fit(views, init=factors_of(CoUFC(4).fit(views)))
    with pytest.raises(InputError, match="start='svd' is unknown"):
        CoUFC(3, start="svd").fit(views)
