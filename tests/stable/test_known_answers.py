import numpy as np
import pytest
from scipy.sparse import csr_array, hstack, issparse
from sklearn.metrics import adjusted_rand_score

from coufc import StableCoUFC
from tests.stable import cases
from tests.stable.cases import CASES, recovery


def cluster(views, k="auto", **settings):
    return StableCoUFC(k, random_state=0, max_iter=3, **settings).fit(views)


@pytest.mark.parametrize("name", CASES)
def test_planted_groups_are_found_with_and_without_their_number(name):
    views, groups = CASES[name](np.random.default_rng(1))
    for k in groups.max() + 1, "auto":
        model = cluster(views, k, n_landmarks=2000)
        assert recovery(groups, model.labels_) >= 0.9
        assert model.structure_ == "clusters"


@pytest.mark.parametrize("name", ["plain", "deep_reads", "sparse_reads", "adjacency", "components"])
def test_columns_of_zeros_change_nothing(name):
    views, groups = CASES[name](np.random.default_rng(0))

    def padded(view):
        zeros = np.zeros((len(groups), 3 * view.shape[1]))
        return hstack([view, csr_array(zeros)]) if issparse(view) else np.hstack([view, zeros])

    plain, wide = (cluster(each, 6) for each in (views, list(map(padded, views))))
    assert wide.normalisation_ == plain.normalisation_
    np.testing.assert_allclose(wide.view_weights_, plain.view_weights_, atol=1e-3)
    assert recovery(plain.labels_, wide.labels_) > 0.97


def test_thirty_or_a_hundred_components_give_the_same_clusters():
    few, many = (cases.components(np.random.default_rng(0), kept)[0] for kept in (30, 100))
    assert recovery(cluster(few).labels_, cluster(many).labels_) > 0.97


def test_a_weak_narrow_view_does_not_drown_a_wide_one():
    views, groups = cases.plain(np.random.default_rng(0), (300,) * 5, (100, 5), 0.35)
    assert recovery(groups, cluster(views, 5).labels_) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_two_small_groups_are_not_merged_to_split_a_large_one(seed):
    views, groups = cases.plain(np.random.default_rng(seed), (600, 120, 30, 10), (25, 25), 1.05)
    assert recovery(groups, cluster(views, 4).labels_) > 0.9


def test_many_noisy_clusters_are_found_from_few_landmarks():
    views, groups = cases.plain(np.random.default_rng(0), (150,) * 40, (64, 64), 0.43)
    labels = cluster(views, 40, n_landmarks=800).labels_
    assert adjusted_rand_score(groups, labels) > 0.85


def test_fewer_clusters_than_islands_join_the_nearest():
    rng = np.random.default_rng(0)
    kinds = cases.draw_groups(rng, (80,) * 8)
    view = cases.measure(rng, kinds // 4, 30, 12) + cases.measure(rng, kinds, 30, 4)
    assert recovery(kinds // 4, cluster(view, 2).labels_) == 1


def test_identical_samples_share_a_cluster_however_many_are_asked_for():
    rows = np.random.default_rng(0).integers(30, size=900)
    view = np.random.default_rng(1).normal(size=(30, 5))[rows]
    labels = cluster(view, 7, n_landmarks=10).labels_
    assert all(len(set(labels[rows == row])) == 1 for row in range(30))
    with pytest.warns(UserWarning, match="only 30 distinct samples"):
        assert cluster(view, 40).n_clusters_ == 30


def test_weights_choose_between_views_and_zero_still_describes():
    rng = np.random.default_rng(0)
    first, second = rng.integers(3, size=(2, 300))
    views = {"a": cases.measure(rng, first, 20, 2), "b": cases.measure(rng, second, 20, 2)}
    by_b = cluster(views, 3, view_weights={"b": 5})
    only_a = cluster(views, 3, view_weights=[1, 0])
    assert recovery(second, by_b.labels_) == recovery(first, only_a.labels_) == 1
    assert only_a.view_weights_.tolist() == [1, 0]
    assert only_a.variance_[1, 1] > 0.5
