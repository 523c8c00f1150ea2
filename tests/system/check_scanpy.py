"""scanpy itself lays out and plots what `coufc.tl.cluster` wrote. UMAP is slow to compile."""

import matplotlib
import pytest
import scanpy as sc
from mudata import MuData
from sklearn.metrics import silhouette_score

import coufc
from tests.test_tl import KINDS, cells


@pytest.mark.parametrize("several", [False, True])
def test_scanpy_draws_the_clusters(several):
    matplotlib.use("agg")
    data = MuData({"rna": cells(0, "gene"), "adt": cells(1, "CD")}) if several else cells(0, "gene")
    coufc.tl.cluster(data)

    sc.tl.umap(data, neighbors_key="coufc")

    assert silhouette_score(data.obsm["X_umap"], KINDS) > 0.5
    if not several:
        assert sc.pl.umap(data, color=["coufc", "coufc_confidence"], show=False)[0].has_data()
        assert sc.pl.embedding(data, "X_coufc", color="coufc", show=False).has_data()
        sc.tl.rank_genes_groups(sc.pp.log1p(data, copy=True), "coufc")
        sc.tl.leiden(data, neighbors_key="coufc", flavor="igraph", n_iterations=2)
