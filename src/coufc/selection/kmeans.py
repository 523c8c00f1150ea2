"""K-means on the data's own columns, which may be many and sparse."""

from scipy.sparse import csr_array, issparse
from threadpoolctl import threadpool_limits

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import narrow_indices


def wide_kmeans(points: Matrix, n_clusters: int, seed: int, n_init: int = 1) -> Array:
    """scikit-learn's K-means."""
    from sklearn.cluster import KMeans

    if issparse(points):
        points = narrow_indices(csr_array(points))
    with threadpool_limits(1, "openmp"):  # more threads would add up in no fixed order
        return KMeans(n_clusters, n_init=n_init, random_state=seed % 2**32).fit_predict(points)
