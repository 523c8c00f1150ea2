"""Data with known clusters."""

import numpy as np
from scipy.sparse import csr_array


def blobs(n, k=20, widths=(64, 64, 64), noise=3.0, seed=0):
    """Gaussian clusters around centres of unit variance, and each sample's cluster."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(k, size=n)
    views = [rng.normal(rng.normal(size=(k, width))[labels], noise) for width in widths]
    return [view.astype(np.float32) for view in views], labels


def topics(n, k=10, widths=(20_000, 20_000), words=100, seed=0):
    """Sparse counts of words, a quarter of which come from the cluster's own 2% of the columns."""
    rng = np.random.default_rng(seed)
    labels, rows = rng.integers(k, size=n), np.repeat(np.arange(n, dtype=np.int32), words)

    def counts(width):
        own = rng.choice(width, (k, width // 50))[labels[rows], rng.choice(width // 50, len(rows))]
        columns = np.where(rng.random(len(rows)) < 0.25, own, rng.choice(width, len(rows)))
        cells = rows, columns.astype(np.int32)
        return csr_array((np.ones(len(rows), np.float32), cells), (n, width))

    return list(map(counts, widths)), labels


def zipf_words(n, width, seed=0):
    """Sparse counts of texts of very unequal length, in which a few words are most of all."""
    rng = np.random.default_rng(seed)
    rows = np.repeat(np.arange(n, dtype=np.int32), rng.lognormal(4.6, 0.6, n).astype(int) + 1)
    words = np.exp(rng.uniform(0, np.log(width), len(rows))).astype(np.int32) - 1
    shifts = (rng.random(len(rows)) < 0.2) * (rows % 10) * (width // 10)
    return csr_array((np.ones(len(rows), np.float32), (rows, (words + shifts) % width)), (n, width))
