"""K-means on the data's own columns, which may be many and sparse."""

from scipy.sparse import csr_array, issparse
from threadpoolctl import threadpool_limits

from coufc.read.dataset import Array, Matrix


def wide_kmeans(points: Matrix, n_clusters: int, seed: int, n_init: int = 1) -> Array:
    """scikit-learn's K-means."""
    from sklearn.cluster import KMeans

    if issparse(points):
        indexes = (part.astype("int32") for part in (points.indices, points.indptr))
        points = csr_array((points.data, *indexes), points.shape)
    with threadpool_limits(1, "openmp"):  # more threads would add up in no fixed order
        return KMeans(n_clusters, n_init=n_init, random_state=seed % 2**32).fit_predict(points)
