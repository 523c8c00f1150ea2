import numpy as np
import pytest

from coufc import InputError, StableCoUFC
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy
from tests.planted import blobs, topics
from tests.stable.cases import own_groups


@pytest.fixture(scope="module")
def digit_model(mfeat):
    return StableCoUFC(10, random_state=0).fit(mfeat[0])


def test_digits_are_clustered_and_the_fit_converges(mfeat, digit_model):
    assert accuracy(mfeat[1], digit_model.labels_) >= 0.96
    assert digit_model.stop_reason_ == "converged"


def test_confidence_is_lower_where_the_cluster_is_wrong(mfeat, digit_model):
    sure = digit_model.confidence_ > np.quantile(digit_model.confidence_, 0.1)
    assert accuracy(mfeat[1][sure], digit_model.labels_[sure]) > 0.99


def test_a_view_of_noise_gets_no_weight(mfeat, digit_model):
    views, digits = mfeat
    noise = np.random.default_rng(0).random((2000, 100))
    model = StableCoUFC(10, random_state=0).fit({**views, "noise": noise})
    assert model.view_weights_[-1] < 0.01
    assert model.variance_[-1, 0] < 0.02
    assert accuracy(digits, model.labels_) >= accuracy(digits, digit_model.labels_) - 0.01


@pytest.mark.parametrize("strength", [1, 2, 3, 5])
def test_shared_groups_are_found_under_stronger_specific_ones(strength):
    views, shared = own_groups(np.random.default_rng(0), strength, own := [])
    model = StableCoUFC(4, random_state=0).fit([view[:800] for view in views])
    assert accuracy(shared[:800], model.labels_) >= 0.98
    assert accuracy(shared[800:], model.predict([view[800:] for view in views])) >= 0.95
    for groups, factors in zip(own, model.specific_, strict=True):
        assert accuracy(groups[:800], kmeans(factors, 4)) >= 0.98


def test_samples_that_lack_half_their_views_are_clustered(mfeat):
    rng = np.random.default_rng(0)
    lacking = rng.random((5, 2000, 1)) < 0.5
    lacking[rng.integers(5, size=2000), np.arange(2000)] &= ~lacking.all(axis=0)
    views = list(map(np.where, lacking, [np.nan] * 5, mfeat[0].values()))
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
    markers = [markers[truth[model.labels_ == c][0]] for c in range(3)]
    assert [{f[:2] for f in best} for best in model.top_features(2)] == markers
    by_factor = model.top_factor_features(2)
    assert [{f[:2] for f in by_factor[f"shared {j}"]} for j in range(3)] == markers
