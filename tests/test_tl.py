"""`coufc.tl.cluster` on AnnData and MuData. tests/system/check_scanpy.py plots the results."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from mudata import MuData
from scipy.sparse import csr_matrix

import coufc
from coufc.cluster.scores import accuracy

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*names are not unique")
KINDS = pd.Series(np.arange(90) % 3, [f"cell{number}" for number in range(90, 0, -1)])


def cells(seed, prefix, width=12):
    rates = 5 + 40 * (np.arange(width) % 3 == KINDS.to_numpy()[:, None])
    counts = csr_matrix(np.random.default_rng(seed).poisson(rates).astype("f4"))
    genes = pd.DataFrame(index=[f"{prefix}{number}" for number in range(width)])
    return AnnData(counts, pd.DataFrame(index=KINDS.index), genes)


def test_an_anndata_gets_the_models_results_and_keeps_its_own(tmp_path):
    data = cells(0, "gene")
    data.layers["counts"], data.X = data.X, 0 * data.X

    model = coufc.tl.cluster(data, layer="counts")

    assert accuracy(KINDS, data.obs["coufc"]) == 1
    assert data.obs["coufc"].cat.codes.tolist() == model.labels_.tolist()
    np.testing.assert_allclose(data.obs["coufc_confidence"], model.confidence_, rtol=1e-6)
    np.testing.assert_array_equal(data.obsm["X_coufc"], model.embedding_)
    np.testing.assert_allclose(data.varm["coufc_loadings"], model.shared_bases_[0], rtol=1e-6)
    assert ((data.obsp["coufc_connectivities"] != 0) != (model.graph_ != 0)).nnz == 0
    assert data.X.sum() == 0
    data.write(tmp_path / "cells.h5ad")


def test_a_second_call_leaves_nothing_of_the_first():
    data = cells(0, "gene")
    coufc.tl.cluster(data, 7, key_added="kind")
    data.uns["kind_colors"] = ["red"] * 7
    data.obs["kind_k20"] = "the user's own"

    coufc.tl.cluster(data, 3, key_added="kind")

    assert {name for name in data.obs if "_k" in name} == {"kind_k3", "kind_k20"}
    assert list(data.uns) == ["kind"]


def test_loadings_find_their_columns_when_views_are_mixed_and_share_names():
    data = cells(0, "CD", 24)
    data.var_names = [f"CD{number // 2}" for number in range(24)]
    data.var["feature_types"] = ["Gene Expression", "Antibody Capture"] * 12

    model = coufc.tl.cluster(data, 3)

    for v in (0, 1):
        found = data.varm["coufc_loadings"][v::2]
        np.testing.assert_allclose(found, model.shared_bases_[v], rtol=1e-6)


def test_a_mudata_may_have_other_cells_in_each_modality_and_batches_in_one(tmp_path):
    rna, protein = cells(0, "gene")[:80].copy(), cells(1, "CD", 9)[::-1].copy()
    protein.obs["donor"] = np.repeat(["a", "b"], 45)
    data = MuData({"rna": rna, "protein": protein})

    model = coufc.tl.cluster(data, 3, batch_key="donor")

    assert accuracy(KINDS[data.obs_names], data.obs["coufc"]) == 1
    np.testing.assert_allclose(protein.varm["coufc_loadings"], model.shared_bases_[1], rtol=1e-6)
    assert data.varm["coufc_loadings"].shape == (21, model.shared_.shape[1])
    data.write(tmp_path / "cells.h5mu")


@pytest.mark.parametrize(
    "given, message", [({"batch_key": "donor"}, "no column 'donor'"), ({"colour": 1}, "colour")]
)
def test_a_wrong_name_is_refused_and_nothing_is_written(given, message):
    data = cells(0, "gene")

    with pytest.raises(coufc.InputError, match=message):
        coufc.tl.cluster(data, 3, **given)

    assert data.obs.columns.empty
