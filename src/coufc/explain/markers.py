"""The features that are raised or lowered in each cluster, in the user's own units.

These features made the clusters, so a p-value would be invalid. They are ranked by AUC: the
chance that a sample of the cluster has a higher value than a sample outside it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csc_array, issparse

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import reciprocal, scale_rows
from coufc.core.parallel import map_pieces, row_blocks

MOST_LISTED = 30  # in each direction, for each cluster and view
MOST_COMPARED = 20_000  # samples

_LEAST_EFFECT = 0.05  # the distance of an AUC from 0.5
_FEWEST_COMPARED = 500  # of a cluster
_BLOCK_VALUES = 2**17


@dataclass(eq=False)
class Markers:
    """The listed markers, indexed by the positions of their view and column, and every AUC."""

    table: pd.DataFrame
    auc: list[Array]  # for each view, (clusters, features)

    def best(self, most: int = 60) -> pd.DataFrame:
        """Each cluster's most raised features, with its AUC in every cluster, for a heat map."""
        raised = self.table[self.table["auc"] > 0.5]
        n_clusters = len(self.auc[0])
        # Each further feature of a view counts a little less, so that other views get a place.
        merit = raised["auc"] - 0.02 * raised.groupby(["cluster", "view"]).cumcount().to_numpy()
        raised = raised.iloc[np.argsort(-merit.to_numpy(), kind="stable")]
        raised = raised[~raised.index.duplicated()].sort_values("cluster", kind="stable")
        best = raised.groupby("cluster").head(np.clip(most // n_clusters, 1, 6))
        rows = [self.auc[v][:, column] for v, column in best.index]
        names = pd.MultiIndex.from_frame(best[["feature", "view"]].reset_index())
        return pd.DataFrame(np.reshape(rows, (len(best), n_clusters)), names)


def find_markers(
    dataset: Dataset, clusters: Array, depths: dict[int, Array], batches: Array | None = None
) -> Markers:
    """Compare each cluster with all other samples; with batches, only within each batch."""
    sizes = np.bincount(clusters)
    quota = max(_FEWEST_COMPARED, MOST_COMPARED // len(sizes))
    chance = np.minimum(quota / np.maximum(sizes, 1), 1)
    if len(clusters) <= MOST_COMPARED:
        chance[:] = 1
    drawn = np.random.default_rng(0).random(len(clusters)) < chance[clusters]
    strata = np.zeros(len(clusters), int) if batches is None else pd.factorize(batches)[0]
    tables, aucs = [], []
    for v, name in enumerate(dataset.view_names):
        sums = np.zeros((5, len(sizes), dataset.views[v].shape[1]))
        usable = drawn & dataset.present[v]
        for stratum in np.unique(strata[usable]):
            rows = np.flatnonzero(usable & (strata == stratum))
            values = own_values(dataset.views[v], rows, depths.get(v))
            sums += _compare(values, clusters[rows], 1 / chance)
        auc, inside, outside, negative = np.divide(
            sums[1:], sums[0], out=np.full_like(sums[1:], np.nan), where=sums[0] > 0
        )
        cluster, column = _strongest(auc, sums[0])
        # A ratio means nothing for values that can be negative, such as z-scores.
        change = np.where(negative > 0, np.nan, _log_ratio(inside, outside, len(clusters)))
        table = {
            "cluster": cluster,
            "view": name,
            "feature": dataset.features(v)[column],
            "auc": auc[cluster, column],
            "log2_fold_change": change[cluster, column],
            "mean_in_cluster": inside[cluster, column],
            "mean_in_others": outside[cluster, column],
            "direction": np.where(auc[cluster, column] > 0.5, "raised", "lowered"),
        }
        index = pd.MultiIndex.from_product([[v], column], names=["v", "column"])
        tables.append(pd.DataFrame(table, index))
        aucs.append(auc)
    return Markers(pd.concat(tables).sort_values("cluster", kind="stable"), aucs)


def own_values(view: Matrix, rows: Array, depth: Array | None) -> Matrix:
    """Some samples' values as the user gave them, but counts as if at the median depth."""
    values = view[rows].astype(np.result_type(view.dtype, np.float32), copy=False)
    if depth is not None:
        scale_rows(values, np.median(depth[depth > 0]) * reciprocal(depth[rows]))
    return csc_array(values) if issparse(values) else values


def _compare(values: Matrix, clusters: Array, weights: Array) -> Array:
    """A batch's say, and times that its AUC, two means and negatives: (5, clusters, features).

    A sample stands for ``weights[cluster]`` samples. The say is that of van Elteren's test.
    """
    totals = weights * np.bincount(clusters, minlength=len(weights))

    def compare(columns: slice) -> Array:
        entries = coo_array(values[:, columns])
        shape = len(weights), entries.shape[1]
        own = clusters[entries.row]
        cells, value, weight = own * shape[1] + entries.col, entries.data, weights[own]

        def table(cells: Array, amounts: Array) -> Array:
            return np.bincount(cells, amounts, np.prod(shape)).reshape(shape)

        zeros = totals[:, None] - table(cells, weight)
        # All zeros of a cluster in a column are one entry, so sparse stays sparse.
        filled = ~np.isnan(value)
        cells = np.r_[cells[filled], np.arange(zeros.size)]
        value = np.r_[value[filled], np.zeros(zeros.size, value.dtype)]
        weight = np.r_[weight[filled], zeros.ravel()]
        ranks = _mid_ranks(cells % shape[1], value, weight)
        count, total = table(cells, weight), table(cells, weight * value)
        others = count.sum(axis=0) - count
        wins = table(cells, weight * ranks) - count**2 / 2
        means = total * others, (total.sum(axis=0) - total) * count
        sums = count * others, wins, *means, count * table(cells, value < 0).sum(axis=0)
        return np.array(sums) * ((count > 0.5) & (others > 0.5)) * reciprocal(count + others)

    width = _BLOCK_VALUES * values.shape[1] // (values.size + len(weights) * values.shape[1])
    return np.concatenate(map_pieces(compare, row_blocks(values.shape[1], width)), axis=2)


def _mid_ranks(columns: Array, values: Array, weights: Array) -> Array:
    """For each entry, the weight below it in its column, and half of that which ties with it."""
    # A float's bits sort as the float does, so one integer can hold both column and value.
    bits = np.abs(values).astype(np.float32).view(np.int32)
    keys = (columns.astype(np.int64) << 32) + np.where(values < 0, -bits, bits)
    _, runs = np.unique(keys, return_inverse=True)
    tied, in_column = np.bincount(runs, weights), np.bincount(columns, weights)
    return (np.cumsum(tied) - tied / 2)[runs] - (np.cumsum(in_column) - in_column)[columns]


def _strongest(auc: Array, say: Array) -> tuple[Array, Array]:
    """The clusters and columns to list: the most raised, then the most lowered."""
    effect = np.nan_to_num(auc - 0.5).round(9)
    by_chance = np.minimum(2 * np.sqrt(reciprocal(12 * say)), 0.45)  # two standard errors
    effect[np.abs(effect) < by_chance] = 0
    effects = np.stack([effect, -effect], axis=1)
    columns = np.argsort(-effects, axis=2, kind="stable")[:, :, :MOST_LISTED]
    strong = np.take_along_axis(effects, columns, axis=2) >= _LEAST_EFFECT
    return np.nonzero(strong)[0], columns[strong]


def _log_ratio(inside: Array, outside: Array, n_samples: int) -> Array:
    """A mean of 0 counts as 1 / n_samples of the other."""
    floor = np.maximum(inside, outside) / n_samples
    with np.errstate(all="ignore"):
        return np.log2(np.where(inside, inside, floor)) - np.log2(np.where(outside, outside, floor))
