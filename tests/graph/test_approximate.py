import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from coufc import CoUFC
from coufc.core.arrays import as_dataset
from coufc.core.errors import InputError
from coufc.core.matrices import unit_rows
from coufc.graph import knn
from coufc.graph.approximate import Shortlists
from coufc.graph.knn import find_neighbours, knn_graph, view_graphs
from tests.planted import blobs, topics, zipf_words

both_forms = pytest.mark.parametrize("form", [np.asarray, csr_array])


def recall(found, true):
    return np.mean([np.isin(b, a) for a, b in zip(found, true, strict=True)])


def approximate(points, count=5, seed=0):
    return find_neighbours(points, count, seed, "approximate")


def sheet(n, seed=0):
    """Rows near a five-dimensional plane, as measured data often are."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 5)) @ rng.normal(size=(5, 30)) + 0.1 * rng.normal(size=(n, 30))


def true_distances(points, nearest):
    squares = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    return np.take_along_axis(squares, nearest, 1), np.sort(squares)[:, : nearest.shape[1]]


def assert_lists_are_sound(nearest):
    with_self = np.sort(np.column_stack([nearest, np.arange(len(nearest))]))
    assert nearest.min() >= 0 and nearest.max() < len(nearest)
    assert np.diff(with_self).all()


def test_shortlists_keep_the_nearest_once_and_the_earlier_of_a_tie():
    lists = Shortlists(2, 3)
    offered = np.array([[7, 0, -1, 5, 7, 9, 3]]), np.float32([[2, 0, 0, 2, 2, 1, 4]])
    lists.offer(np.array([0]), *offered)
    assert lists.nearest.tolist() == [[9, 5, 7], [-1, -1, -1]]


@pytest.mark.parametrize(
    ("make", "least"),
    [
        (lambda: sheet(6000), 0.99),
        (lambda: blobs(6000, widths=[64])[0][0], 0.7),
        (lambda: unit_rows(topics(6000, widths=[2000])[0][0]), 0.7),
        (lambda: unit_rows(zipf_words(6000, 5000)), 0.8),
        (lambda: zipf_words(6000, 5000), 0.6),
    ],
    ids=["sheet", "blobs", "topics", "zipf", "zipf of any length"],
)
def test_most_true_neighbours_are_found(make, least):
    points = make()
    nearest = approximate(points)[0]
    assert_lists_are_sound(nearest)
    assert recall(nearest, find_neighbours(points, 5, search="exact")[0]) >= least


@both_forms
@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_distances_are_the_true_ones_up_to_a_factor(form, scale):
    points = sheet(500)
    nearest, distances = approximate(form(points * scale))
    found, _ = true_distances(points, nearest)
    np.testing.assert_allclose(distances / distances.mean(), found / found.mean(), rtol=1e-3)
    assert (np.diff(distances) >= 0).all()


def test_an_offset_and_an_outlier_cost_no_neighbours():
    points = sheet(1000) + 1e9
    points[3] += 1e8
    found, best = true_distances(points, approximate(points)[0])
    assert np.isclose(found, best).mean() > 0.95


@both_forms
@pytest.mark.parametrize("row", [0, 1])
def test_a_crowd_of_copies_is_linked_within_itself_and_hides_no_one(form, row):
    points = sheet(2000)
    points[:1500] = row
    nearest = approximate(form(points))[0]
    assert_lists_are_sound(nearest)
    found, best = true_distances(points, nearest)
    assert not found[:1500].any()
    assert np.isclose(found[1500:], best[1500:]).mean() > 0.95


@both_forms
@pytest.mark.parametrize(("n", "count"), [(2, 1), (7, 6), (60, 40), (400, 399)])
@pytest.mark.parametrize("make", [sheet, np.eye, lambda n: np.zeros((n, 3))])
def test_lists_are_full_when_candidates_are_few(form, n, count, make):
    nearest, distances = approximate(form(make(n)), count)
    assert nearest.shape == (n, count) and np.isfinite(distances).all()
    assert_lists_are_sound(nearest)


@both_forms
def test_the_result_depends_on_the_seed_and_not_on_the_threads(form):
    points = form(np.sign(blobs(5000, widths=[48])[0][0]).clip(0))
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            results.append(approximate(points))
    np.testing.assert_array_equal(*results)
    assert (approximate(points, seed=1)[0] != results[0][0]).any()


def test_thread_settings_are_left_as_found():
    approximate(sheet(100))
    with threadpool_limits(3):
        approximate(sheet(100))
        assert {pool["num_threads"] for pool in threadpool_info()} == {3}


@both_forms
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_heat_graph_matches_the_exact_one_and_leaves_the_input_alone(form, dtype):
    points = form(sheet(300).astype(dtype))
    before = points.copy()
    found, true = (knn_graph(points, 5, "heat", search=s) for s in ("approximate", "exact"))
    assert found.dtype == dtype and abs(found - true).sum() < 0.1 * true.sum()
    assert not abs(points - before).sum()


def test_auto_switches_by_size_and_by_the_work_in_a_sparse_view():
    assert not knn._approximation_pays(np.zeros((15_000, 2)))
    assert knn._approximation_pays(np.zeros((15_001, 2)))
    assert not knn._approximation_pays(topics(25_000, widths=[20_000])[0][0])
    assert knn._approximation_pays(zipf_words(50_000, 20_000))


def test_an_estimator_uses_the_graphs_of_seed_zero_whatever_its_own_seed():
    views = [np.abs(view) for view in blobs(600, k=3, widths=[40, 40])[0]]
    views[1][:50] = np.nan
    model = CoUFC(3, normalise=None, search="approximate", random_state=7)
    own = model.fit(views).embedding_
    for search in ("approximate", "exact"):
        graphs = view_graphs(as_dataset(views), search=search)
        assert np.array_equal(model.fit(views, graphs=graphs).embedding_, own) == (
            search != "exact"
        )


def test_an_unknown_search_is_refused():
    with pytest.raises(InputError, match="auto, exact, approximate"):
        CoUFC(2, search="fast").fit([sheet(20)])


def test_faiss_is_loaded_only_for_an_approximate_search():
    code = (
        "import sys, numpy; from coufc.graph.knn import knn_graph; knn_graph(numpy.eye(9));"
        "sys.exit('faiss' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_crowded_cell_keeps_the_rows_that_are_near_to_most_others():
    # In many dimensions the shortest rows are everyone's neighbours. Here they come last.
    rng = np.random.default_rng(0)
    points = rng.normal(size=(600, 2000)) * np.sort(rng.lognormal(0, 0.7, 600))[::-1, None]

    exact = find_neighbours(points, 5, search="exact")[0]
    assert recall(approximate(points)[0], exact) > 0.95
