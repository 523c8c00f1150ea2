"""How well clusters match known classes. Labels may be any values, in any number."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import narrow_indices, stored_values


def nmi(truth: Any, predicted: Any) -> float:
    """Mutual information over the geometric mean of the two entropies."""
    return _nmi(_contingency(truth, predicted))


def purity(truth: Any, predicted: Any) -> float:
    """The share of samples that belong to the commonest class of their cluster."""
    return _purity(_contingency(truth, predicted))


def accuracy(truth: Any, predicted: Any) -> float:
    """The share of samples that the best one-to-one match of clusters to classes gets right."""
    return _accuracy(_contingency(truth, predicted))


def ari(truth: Any, predicted: Any) -> float:
    """The adjusted Rand index: agreement on pairs of samples, 0 by chance and 1 if complete."""
    return adjusted_rand(_contingency(truth, predicted))


def adjusted_rand(table: Matrix) -> float:
    """``ari`` from the table of overlaps."""
    counts = stored_values(table), table.sum(axis=0), table.sum(axis=1), table.sum()
    both, clusters, classes, pairs = (np.sum(count * (count - 1.0)) for count in counts)
    chance, most = clusters * classes / (pairs or 1), (clusters + classes) / 2
    return float((both - chance) / (most - chance)) if most > chance else 1.0


def score(truth: Any, predicted: Any) -> dict[str, float]:
    """All three scores. Samples whose class is "", None or NaN are left out, here and above."""
    table = _contingency(truth, predicted)
    return {"nmi": _nmi(table), "purity": _purity(table), "acc": _accuracy(table)}


def _contingency(truth: Any, predicted: Any) -> csr_array:
    (classes, known), (clusters, _) = _codes(truth), _codes(predicted)
    if len(classes) != len(clusters) or not known.any():
        raise InputError(
            f"Cannot score {len(clusters)} samples against {len(classes)} labels, of which "
            f"{known.sum()} are known. Give one label a sample."
        )
    return csr_array((np.ones(known.sum()), (classes[known], clusters[known])))


def _codes(labels: Any) -> tuple[Array, Array]:
    """Number the distinct labels, and mark the samples that have one."""
    values = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object).ravel()
    if values.dtype == object:  # mixed types cannot be sorted
        seen: dict[Any, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in values], int)
        distinct = list(seen)
    else:
        unique, codes = np.unique(values, return_inverse=True)
        distinct = unique.tolist()
    return codes, np.array([_is_known(value) for value in distinct], bool)[codes]


def _is_known(value: Any) -> bool:
    equals_itself = value == value  # False for NaN, and no truth value for pandas.NA
    return (
        value is not None
        and isinstance(equals_itself, bool | np.bool_)
        and bool(equals_itself and value != "")
    )


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def _nmi(table: csr_array) -> float:
    classes, clusters = _entropy(table.sum(axis=1)), _entropy(table.sum(axis=0))
    if not classes or not clusters:
        return float(classes == clusters)
    information = classes + clusters - _entropy(table.data)
    return float(np.clip(information / np.sqrt(classes * clusters), 0, 1))


def _purity(table: csr_array) -> float:
    return float(table.max(axis=0).sum() / table.sum())


def _accuracy(table: csr_array) -> float:
    # A spare column for each class lets it go unmatched; all of them weigh less than a sample.
    n_classes, n_clusters = table.shape
    padded = hstack([table, eye_array(n_classes) / (2 * n_classes)], format="csr")
    rows, columns = min_weight_full_bipartite_matching(narrow_indices(padded), maximize=True)
    return float(padded[rows, columns][columns < n_clusters].sum() / table.sum())
