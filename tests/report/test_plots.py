"""The map of the samples, and the plots for notebooks."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial import KDTree

from coufc import InputError, plot
from coufc.figures.sample_map import MOST_POINTS, group_colour, sample_map


def planted(n, k):
    rng = np.random.default_rng(0)
    clusters = rng.integers(k, size=n)
    return np.eye(k)[clusters] + 0.3 / k**0.5 * rng.standard_normal((n, k)), clusters


@pytest.mark.parametrize("n, k", [(60, 3), (1600, 100), (50_000, 20)])
def test_neighbours_on_the_map_share_a_cluster_that_the_map_was_not_told(n, k):
    embedding, clusters = planted(n, k)

    rows, places = sample_map(embedding, np.zeros(n, int))

    neighbours = KDTree(places).query(places, 4)[1][:, 1:]
    assert (clusters[rows][neighbours] == clusters[rows][:, None]).mean() > 0.95
    assert min(n, 0.9 * MOST_POINTS) <= len(rows) < 1.1 * MOST_POINTS


def test_a_rare_cluster_is_on_the_map():
    embedding, clusters = planted(100_000, 2)
    clusters[:5] = 2

    rows, _ = sample_map(embedding, clusters)

    assert rows[:5].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (50, 4)])
def test_identical_samples_get_finite_places(shape):
    _, places = sample_map(np.zeros(shape), np.arange(shape[0]) % 2)

    assert np.isfinite(places).all()
    assert places.shape == (shape[0], 2)


def test_a_hundred_clusters_have_a_hundred_colours():
    assert len({group_colour(number) for number in range(100)}) == 100


@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"plot_grid"}))
def test_each_plot_draws_on_the_given_axes_whatever_the_names(fitted, name):
    ax = Figure().subplots()

    assert getattr(plot, name)(fitted[0], ax) is ax

    assert ax.has_data()
    ax.figure.savefig(io.BytesIO(), format="png", dpi=40)


def test_plots_show_the_models_figures(fitted):
    model, dataset = fitted
    sizes, variance, by_label = Figure().subplots(3)

    plot.plot_sizes(model, sizes)
    plot.plot_variance(model, variance)
    plot.plot_map(model, by_label, labels=dataset.labels)

    assert [bar.get_height() for bar in sizes.patches] == [40, 40, 40]
    assert [bar.get_width() for bar in variance.patches] == pytest.approx(model.variance_.T.ravel())
    assert sum(len(dots.get_offsets()) for dots in by_label.collections) == 120
    sizes.figure.savefig(io.BytesIO(), format="png", dpi=40)
    with pytest.raises(InputError, match="0 to 2"):
        plot.plot_top_features(model, cluster=3)
