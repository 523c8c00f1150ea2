import numpy as np
import pytest
from scipy.sparse import csgraph

from benchmarks.inputs import blobs, drop_views, rival_groups, topics
from coufc import StableCoUFC
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy
from coufc.core.errors import InputError
from coufc.factorise.stable import Penalties, solve_stable, start_from_clusters
from coufc.graph.knn import knn_graph


@pytest.mark.parametrize("alpha", [0, 3, 300])
@pytest.mark.parametrize("beta", [0, 0.3])
@pytest.mark.parametrize("missing", [False, True])
def test_the_objective_is_the_stated_one_and_never_rises(alpha, beta, missing):
    rng = np.random.default_rng(0)
    present = rng.random((2, 80)) > 0.3 * missing
    views = [rng.random((80, d)) * mask[:, None] for d, mask in zip((9, 14), present, strict=True)]
    graph = knn_graph(views[0], 4) / 6
    start = start_from_clusters(views, [np.arange(80) % m for m in (3, 2, 1)], 3, [2, 1], 0)

    fit = solve_stable(
        views, graph, start, Penalties(alpha, beta, 0.7), max_iter=150, tol=0, present=present
    )

    V, U = fit.factors.shared, np.vstack(fit.factors.shared_bases)
    expected = alpha * np.sum(U**2, axis=0) @ np.diag(V.T @ (csgraph.laplacian(graph) @ V))
    expected += (
        beta * np.sqrt(80 / 23) * np.linalg.norm(U * np.linalg.norm(V, axis=0), axis=1).sum()
    )
    for v, view in enumerate(views):
        own = fit.factors.specific[v] @ fit.factors.specific_bases[v].T
        residual = view - V @ fit.factors.shared_bases[v].T - own
        expected += np.sum(residual[present[v]] ** 2) + 0.7 * np.sum(own**2)
    assert fit.objective[-1] == pytest.approx(expected, rel=1e-8)
    assert (np.diff(fit.objective) <= 1e-12 * fit.objective[0]).all()


@pytest.fixture(scope="module")
def digit_model(mfeat):
    return StableCoUFC(10, random_state=0).fit(mfeat[0])


def test_digits_are_clustered_and_the_fit_converges(mfeat, digit_model):
    assert accuracy(mfeat[1], digit_model.labels_) >= 0.97
    assert digit_model.stop_reason_ == "converged"


def test_confidence_is_lower_where_the_cluster_is_wrong(mfeat, digit_model):
    sure = digit_model.confidence_ > np.quantile(digit_model.confidence_, 0.1)
    assert accuracy(mfeat[1][sure], digit_model.labels_[sure]) > 0.99


def test_a_view_of_noise_gets_no_weight(mfeat, digit_model):
    views, digits = mfeat
    noise = np.random.default_rng(0).random((2000, 100))
    model = StableCoUFC(10, random_state=0).fit({**views, "noise": noise})
    assert model.view_weights_[-1] == 0
    assert model.variance_[-1, 0] < 0.02
    assert accuracy(digits, model.labels_) >= accuracy(digits, digit_model.labels_) - 0.01


@pytest.mark.parametrize("strength", [1, 2, 3, 5])
def test_shared_groups_are_found_under_stronger_specific_ones(strength):
    views, shared, own = rival_groups(strength)
    model = StableCoUFC(4, random_state=0).fit([view[:1000] for view in views])
    assert accuracy(shared[:1000], model.labels_) >= 0.98
    assert accuracy(shared[1000:], model.predict([view[1000:] for view in views])) >= 0.95
    for groups, factors in zip(own, model.specific_, strict=True):
        assert accuracy(groups[:1000], kmeans(factors, 4)) >= 0.98


def test_variance_shares_match_a_regression():
    views = rival_groups(2)[0]
    model = StableCoUFC(4, normalise=None, random_state=0).fit(views)
    for view, own, shares in zip(views, model.specific_, model.variance_, strict=True):
        left = [
            np.linalg.lstsq(np.column_stack([np.ones(1200), *factors]), view)[1].sum()
            / (1200 * view.var(axis=0).sum())
            for factors in ([model.shared_], [model.shared_, own])
        ]
        np.testing.assert_allclose(shares, [1 - left[0], left[0] - left[1], left[1]], atol=2e-3)


def test_samples_that_lack_half_their_views_are_clustered(mfeat):
    views = drop_views(list(mfeat[0].values()), 0.5)
    assert accuracy(mfeat[1], StableCoUFC(10, random_state=0).fit_predict(views)) >= 0.92


def test_new_samples_are_assigned_as_well_as_fitted_ones(mfeat):
    views, digits = mfeat
    old = np.arange(2000) % 5 > 0
    model = StableCoUFC(10, random_state=0).fit({name: x[old] for name, x in views.items()})
    new = {name: x[~old] for name, x in views.items()}
    assert accuracy(digits[~old], model.predict(new)) >= accuracy(digits[old], model.labels_) - 0.02
    assert accuracy(digits[~old], model.predict({"fou": new["fou"], "pix": new["pix"]})) >= 0.93


@pytest.mark.parametrize("data", [blobs(3000, 6), topics(3000, 6, (2000, 2000), 40)])
def test_landmarks_cluster_as_well_as_a_full_search(data):
    views, truth = data
    full, few = (StableCoUFC(6, n_landmarks=n, random_state=0).fit(views) for n in (None, 1000))
    assert accuracy(truth, few.labels_) >= accuracy(truth, full.labels_) - 0.01 > 0.9
    assert (np.diff(few.objective_) <= 1e-6 * few.objective_[0]).all()


def test_clusters_along_one_line_are_told_apart():
    truth = np.arange(600) % 6
    rng = np.random.default_rng(0)
    views = [truth[:, None] + rng.normal(0, 0.15, (600, d)) for d in (1, 5)]
    assert accuracy(truth, StableCoUFC(6, random_state=0).fit_predict(views)) > 0.97


@pytest.mark.parametrize("k", [2, 5, 12])
def test_the_number_of_planted_clusters_is_found(k):
    model = StableCoUFC("auto", random_state=0).fit(blobs(600, k, noise=1.5)[0])
    assert model.n_clusters_ == k == max(model.k_evidence_, key=model.k_evidence_.get)


def test_one_distant_cluster_does_not_hide_the_others_from_the_count():
    views, truth = blobs(600, 6, noise=2.6)
    for view in views:
        view[truth == 0] += 3
    assert StableCoUFC("auto", random_state=0).fit(views).n_clusters_ == 6


def test_two_samples_are_too_few_to_count_clusters():
    with pytest.raises(InputError, match="at least 3 samples"):
        StableCoUFC("auto").fit([np.eye(2)])


def test_row_sparsity_drops_the_features_of_noise():
    views, truth = blobs(400, 4, (10, 10), noise=0.3)
    rng = np.random.default_rng(0)
    views = [np.hstack([view, rng.random((400, 30)) ** 30]) for view in views]
    model = StableCoUFC(4, beta=1, normalise="range", random_state=0).fit(views)
    assert accuracy(truth, model.labels_) > 0.98
    for bases in model.shared_bases_:
        lengths = np.linalg.norm(bases, axis=1)
        assert lengths[10:].max() < lengths[:10].min() / 10


def test_top_features_name_the_planted_markers():
    truth = np.arange(150) % 3
    views = {name: np.random.default_rng(v).random((150, 8)) for v, name in enumerate("ab")}
    views["a"][:, :3] += 3 * np.eye(3)[truth]
    views["b"][:, 5:] += 3 * np.eye(3)[truth]
    model = StableCoUFC(3, random_state=0).fit(views)
    markers = [{("a", str(1 + c)), ("b", str(6 + c))} for c in range(3)]
    assert [{f[:2] for f in best} for best in model.top_features(2)] == markers
    by_factor = model.top_factor_features(2)
    assert [{f[:2] for f in by_factor[f"shared {j}"]} for j in range(3)] == markers
