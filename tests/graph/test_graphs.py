import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from coufc.graph.exact import smallest
from coufc.graph.knn import knn_graph
from coufc.graph.space import listed_distances, place
from coufc.graph.spectrum import leading_eigenvectors


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("weights", ["binary", "heat"])
@pytest.mark.parametrize(("n", "count"), [(30, 1), (900, 5), (300, 40)])
def test_the_graph_equals_a_full_sort(form, weights, n, count):
    points = np.random.default_rng(n).random((n, 6))
    distances = cdist(points, points, "sqeuclidean") + np.diag(np.full(n, np.inf))
    listed = distances <= np.sort(distances)[:, [count - 1]]
    strengths = np.exp(-distances / distances[listed].mean()) if weights == "heat" else 1
    expected = (listed | listed.T) * strengths
    np.testing.assert_allclose(knn_graph(form(points), count, weights).toarray(), expected)


@pytest.mark.parametrize("width", [7, 64, 65, 500])
def test_ties_go_to_the_first(width):
    values = np.random.default_rng(0).integers(9, size=(50, width)).astype(np.float32)
    expected = np.argsort(values, kind="stable")[:, :6]
    np.testing.assert_array_equal(smallest(values, 6, -1)[0], expected)


@pytest.mark.parametrize("weights", ["binary", "heat"])
def test_duplicates_are_linked_to_each_other_and_never_to_themselves(weights):
    copies = np.repeat(np.arange(4), 10)
    graph = knn_graph(np.eye(4)[copies], 3, weights).toarray()
    assert not graph.diagonal().any()
    assert not graph[copies[:, None] != copies].any()
    assert ((graph > 0).sum(axis=1) >= 3).all()


@pytest.mark.parametrize("n", [1, 2, 4])
def test_more_neighbours_than_exist_links_everyone(n):
    np.testing.assert_array_equal(knn_graph(np.eye(n), 10).toarray(), 1 - np.eye(n))


def test_a_large_offset_loses_no_neighbours():
    points = np.random.default_rng(0).integers(1000, size=(200, 5)).astype(np.float32)
    assert (knn_graph(points + 1e6) != knn_graph(points)).nnz == 0


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_listed_distances_are_euclidean_and_correlation_distances(form):
    view = np.random.default_rng(0).random((20, 7))
    points = place(form(view), np.ones(20, bool), None)
    listed = np.tile(np.arange(20, dtype=np.int32), (20, 1))
    centred = view - view.mean(axis=0)
    expected = cdist(view, view, "sqeuclidean"), 2 * cdist(centred, centred, "cosine")
    np.testing.assert_allclose(
        listed_distances(points, points, listed, (0, 1)), expected, atol=1e-5
    )


@pytest.mark.parametrize("pieces", [1, 12])
def test_eigenvalues_match_a_dense_solver_even_when_repeated(pieces):
    rng = np.random.default_rng(0)
    graph = block_diag(
        *(knn_graph(rng.random((360 // pieces, 3))).toarray() for _ in range(pieces))
    )
    scale = graph.sum(axis=1) ** -0.5
    values, vectors = leading_eigenvectors(csr_array(graph), 15)
    expected = np.linalg.eigvalsh(graph * np.outer(scale, scale))[::-1][:15]
    np.testing.assert_allclose(values, expected, atol=2e-4)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(15), atol=1e-4)
