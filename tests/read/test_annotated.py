"""AnnData and MuData, in files and in memory."""

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from coufc import InputError
from coufc.core.matrices import to_dense
from coufc.read.files import read_dataset
from coufc.read.objects import to_dataset
from coufc.read.sheet import read_sheet
from tests.read.conftest import KINDS, SAMPLES, assert_holds, table

anndata = pytest.importorskip("anndata")
pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.filterwarnings("ignore::FutureWarning")]

RNA, TAGS = table(), table(features=["CD3", "CD4", "CD8", "CD19"], seed=1)


def cells(view):
    data = anndata.AnnData(view, layers={"counts": sparse.csr_matrix(2 * view)})
    data.obs["tissue"] = pd.Series(KINDS, SAMPLES)
    return data


@pytest.fixture(params=["file", "memory"])
def read(request):
    def from_file(data, **options):
        name = "a.h5mu" if hasattr(data, "mod") else "a.h5ad"
        data.write(name)
        return read_dataset([name], **options)

    return from_file if request.param == "file" else to_dataset


def test_the_layer_is_chosen(read):
    data = cells(RNA)
    data.raw = cells(TAGS)

    assert_holds(read(data), RNA)
    assert_holds(read(data, layer="counts"), 2 * RNA)
    assert_holds(read(data, layer="raw"), TAGS)
    with pytest.raises(InputError, match=r"no layer 'spliced'.*X, counts"):
        read(data, layer="spliced")


def test_each_type_of_feature_is_a_view(read):
    data = cells(RNA.join(TAGS))
    data.var["feature_types"] = ["Gene Expression"] * 40 + ["Antibody Capture"] * 4

    assert_holds(read(data), RNA, TAGS)
    assert_holds(read(data, layer="counts"), 2 * RNA, 2 * TAGS)


def test_modalities_are_matched_by_cell_and_one_without_x_is_left_out(read):
    mudata = pytest.importorskip("mudata")
    receptors = anndata.AnnData(obs=pd.DataFrame(index=SAMPLES))
    data = mudata.MuData({"airr": receptors, "rna": cells(RNA[:4:-1]), "adt": cells(TAGS)})

    dataset = read(data)

    assert dataset.view_names == ["rna", "adt"]
    assert_holds(dataset, RNA.mul(np.arange(24) > 4, axis=0), TAGS)
    assert any("'airr'" in note and "no X" in note for note in dataset.notes)


def test_a_matrix_in_memory_is_neither_copied_nor_changed():
    data = cells(RNA)

    assert np.shares_memory(to_dataset(data).views[0], data.X)
    assert np.shares_memory(to_dataset(data, "counts").views[0].data, data.layers["counts"].data)


def test_an_object_backed_by_its_file():
    anndata.AnnData(sparse.csr_matrix(RNA)).write("a.h5ad")

    dataset = to_dataset(anndata.read_h5ad("a.h5ad", backed="r"))

    np.testing.assert_array_equal(to_dense(dataset.views[0]), RNA)


def test_obs_gives_labels_and_a_sheet():
    mudata = pytest.importorskip("mudata")
    mudata.MuData({"rna": cells(RNA[5:]), "adt": cells(TAGS)}).write("a.h5mu")
    cells(RNA).write("a.h5ad")

    for file, labels in (
        ("a.h5mu", "adt:tissue"),
        ("a.h5ad", "tissue"),
        ("a.h5ad", "a.h5ad:tissue"),
    ):
        dataset = read_dataset([file], labels=labels)
        assert dataset.labels[dataset.id_order()].tolist() == list(KINDS)
        assert read_sheet(file, SAMPLES)["tissue"].tolist() == list(KINDS)
    assert read_dataset(["a.h5mu"], select="adt").view_names == ["adt"]
    with pytest.raises(InputError, match=r"Choose among: .*tissue"):
        read_dataset(["a.h5ad"], labels="organ")


def test_an_empty_obs_is_an_empty_sheet():
    anndata.AnnData(RNA).write("a.h5ad")

    assert read_sheet("a.h5ad", SAMPLES).shape == (24, 0)


def test_a_file_from_before_anndata_0_7():
    with h5py.File("old.h5ad", "w") as file:
        file["X"] = RNA.to_numpy()
        file["obs"] = np.rec.fromarrays([np.array(RNA.index, "S")], names="index")
        file["var"] = np.rec.fromarrays([np.array(RNA.columns, "S")], names="index")

    assert_holds(read_dataset(["old.h5ad"]), RNA)


@pytest.mark.parametrize("part, value", [("indices", 10**6), ("indices", -5), ("indptr", 10**6)])
def test_an_index_outside_the_matrix_is_refused(part, value):
    cells(RNA).write("a.h5ad")
    with h5py.File("a.h5ad", "r+") as file:
        file[f"layers/counts/{part}"][3] = value

    with pytest.raises(InputError, match=r"a\.h5ad.*damaged"):
        read_dataset(["a.h5ad"], layer="counts")
