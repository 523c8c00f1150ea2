"""The map of the samples."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from coufc.explain.sample_map import fair_order, sample_map


@pytest.mark.parametrize("n, k", [(60, 3), (1600, 100), (20_000, 20)])
def test_neighbours_on_the_map_share_a_cluster_that_the_map_was_not_told(n, k):
    rng = np.random.default_rng(0)
    clusters = rng.integers(k, size=n)
    points = np.eye(k)[clusters] + 0.3 / k**0.5 * rng.standard_normal((n, k))

    places = sample_map(points, np.zeros(n, int))

    neighbours = KDTree(places).query(places, 4)[1][:, 1:]
    assert (clusters[neighbours] == clusters[:, None]).mean() > 0.95
    assert len(np.unique(places, axis=0)) == n


def test_the_start_of_a_fair_order_holds_a_rare_cluster_and_a_share_of_the_rest():
    clusters = np.repeat([0, 1, 2], [5, 10_000, 90_000])

    counts = np.bincount(clusters[fair_order(clusters)[:4000]])

    assert counts == pytest.approx([5, 400, 3600], rel=0.15)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (50, 4), (4100, 2)])
def test_identical_samples_get_finite_places(shape):
    places = sample_map(np.zeros(shape), np.arange(shape[0]) % 2)

    assert np.isfinite(places).all()
    assert places.shape == (shape[0], 2)
