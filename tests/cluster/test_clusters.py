from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from coufc.cluster.agreement import modularity
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy, ari, nmi, purity, score
from tests.planted import blobs


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=30))
def test_scores_match_their_definitions(pairs):
    truth, found = np.array(pairs).T
    best = max(np.mean(np.array(order)[found] == truth) for order in permutations(range(5)))
    commonest = sum(np.bincount(truth[found == c]).max() for c in set(found)) / len(truth)
    information = normalized_mutual_info_score(truth, found, average_method="geometric")
    assert accuracy(truth, found) == pytest.approx(best)
    assert ari(truth, found) == pytest.approx(adjusted_rand_score(truth, found))
    assert purity(truth, found) == pytest.approx(commonest)
    assert nmi(truth, found) == pytest.approx(information, abs=1e-9)


def test_labels_may_be_any_values_and_unknown_ones_are_skipped():
    truth = ["a", "a", 7, 7, "7", "7", "", None, np.nan, pd.NA]
    found = [-5, -5, 10**9, 10**9, 0.5, 0.5, -5, -5, -5, -5]
    assert score(truth, found) == pytest.approx({"nmi": 1, "purity": 1, "acc": 1})


def inertia(points, labels):
    return sum(points[labels == c].var(axis=0).sum() * (labels == c).sum() for c in set(labels))


@pytest.mark.parametrize(("n", "k", "width"), [(300, 3, 2), (1500, 10, 7), (9000, 30, 20)])
def test_kmeans_is_as_good_as_scikit_learns(n, k, width):
    points = blobs(n, k, [width], noise=0.7)[0][0]
    theirs = KMeans(k, n_init=10, random_state=0).fit(points).inertia_
    assert inertia(points, kmeans(points, k)) <= 1.02 * theirs


def test_kmeans_finds_a_tiny_distant_cluster_among_many_rows():
    points = np.random.default_rng(0).normal(size=(50_000, 2))
    points[-5:] += 1000
    np.testing.assert_array_equal(np.bincount(kmeans(points, 2)), [49_995, 5])


def test_kmeans_with_fewer_distinct_rows_than_clusters():
    np.testing.assert_array_equal(kmeans(np.eye(2)[[1, 0, 1, 0, 0]], 4), [0, 1, 0, 1, 1])


def test_modularity_of_two_separate_cliques_is_a_half():
    labels = np.repeat([0, 1], 4)
    assert modularity(labels, csr_array(1.0 * (labels[:, None] == labels))) == pytest.approx(0.5)
