"""MATLAB, NumPy, AnnData, MuData, Matrix Market folders and workbooks."""

import gzip
import itertools

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from coufc import InputError
from coufc.core.matrices import to_dense
from tests.read.conftest import read_by_id as read_dataset

N = 30
RNG = np.random.default_rng(0)
A, B, SQUARE = RNG.random((N, 4)), RNG.random((N, 50)), RNG.random((N, N))
Y = np.arange(N)[:, None] % 3 + 1
IDS = [f"c{number}" for number in range(N)]


def cell(*items, shape=(1, -1)):
    array = np.empty(len(items), dtype=object)
    for position, item in enumerate(items):
        array[position] = item
    return array.reshape(shape)


def save_v73(path, variables):
    """Lay variables out in HDF5 as MATLAB does: transposed, with references for cells."""
    numbers = itertools.count()

    def write(group, name, value):
        if isinstance(value, dict):
            node = group.create_group(name)
            for key, member in value.items():
                write(node, key, member)
        elif sparse.issparse(value):
            node, value = group.create_group(name), sparse.csc_array(value)
            node.update(
                data=value.data, ir=value.indices.astype("u8"), jc=value.indptr.astype("u8")
            )
            node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
        elif isinstance(value, str):
            node = group.create_dataset(name, data=np.array([[ord(c)] for c in value], "u2"))
            node.attrs["MATLAB_class"] = np.bytes_("char")
        elif value.dtype == object:
            store = group.file.require_group("#refs#")
            refs = [write(store, str(next(numbers)), item).ref for item in value.T.flat]
            node = group.create_dataset(
                name, data=np.array(refs, h5py.ref_dtype).reshape(value.T.shape)
            )
        else:
            node = group.create_dataset(name, data=value.T)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            write(file, name, value)
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


@pytest.fixture(params=[io.savemat, save_v73], ids=["v5", "v7.3"])
def read_mat(request, tmp_path):
    def read(variables, **options):
        request.param(tmp_path / "set.mat", variables)
        return read_dataset([tmp_path / "set.mat"], **options)

    return read


def assert_views(dataset, *expected):
    assert len(dataset.views) == len(expected)
    for view, matrix in zip(dataset.views, expected, strict=True):
        np.testing.assert_array_equal(to_dense(view), matrix)


LAYOUTS = {
    "cells in a row": {"X": cell(A, B), "Y": Y},
    "cells in a column": {"fea": cell(A, B, shape=(-1, 1)), "gt": Y.T},
    "samples in columns": {"data": cell(A.T, B.T), "truelabel": cell(Y.T, Y.T)},
    "mixed": {"X": cell(A.T, B), "gnd": Y.astype(float)},
    "sparse": {"X": cell(sparse.csc_array(A.T), sparse.csc_array(B.T)), "labels": Y},
    "a variable a view": {"X1": A, "X2": B, "truth": Y, "k": np.array([[3]])},
    "X and Y are both views": {"X": A, "Y": B, "true_labels": Y},
    "struct": {"data": {"a": A, "b": B, "label": Y}},
    "a struct a view": {"a": {"X": A, "y": Y}, "b": {"X": B, "y": Y}},
    "one-hot": {"X": cell(A, B), "Y": np.eye(3)[Y[:, 0] - 1]},
    "one-hot in columns, signed": {"X": cell(A, B), "Y": 2 * np.eye(3)[Y[:, 0] - 1].T - 1},
    "one-hot under another name": {"X": A, "Ya": B, "Yb": np.eye(3)[Y[:, 0] - 1]},
    "one-hot beside the labels": {"X1": A, "X2": B, "Y": Y, "T": np.eye(3)[Y[:, 0] - 1]},
    "tags": {"I": A, "T": B, "Y": Y, "LAll": (A > 0.5).astype(float)},
    "stacks of images": {"X1": A.reshape(N, 2, 2), "X2": B.reshape(N, 5, 10, 1), "Y": Y.T},
    "labels as text": {"X": cell(A, B), "y": cell(*Y[:, 0].astype(str).tolist())},
    "labels in the last cell": {"data": cell(A, B, Y)},
    "labels under another name": {"X": cell(A, B), "digit": Y, "order": np.arange(N)[None]},
    "decoy matrix": {"X": cell(A, B), "XX": SQUARE, "Y": Y},
    "decoy cells": {"W": cell(SQUARE, SQUARE), "X": cell(A, B), "Y": Y},
    "joined copy": {"X": np.hstack([A, B]), "X1": A, "X2": B, "Y": Y},
    "matrix about something else": {"X1": A, "X2": B, "centres": A[:3], "Y": Y},
    "indices": {"X1": A, "X2": B, "Y": Y, "train_idx": np.hstack([Y, Y]), "folds": cell(A, A)},
    "class names": {"X": cell(A, B), "categories": cell("a", "b", "c"), "Y": Y, "name": "set"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_fields_layouts_need_no_option(read_mat, layout):
    dataset = read_mat(LAYOUTS[layout])

    assert_views(dataset, A, B)
    assert dataset.labels.tolist() == Y[:, 0].astype(str).tolist()
    assert "as views" in dataset.notes[0]
    assert "as labels" in dataset.notes[1]


def test_a_square_view_lies_as_the_others_do(read_mat):
    assert_views(read_mat({"X": cell(SQUARE.T, A.T), "y": Y}), SQUARE, A)
    assert_views(read_mat({"X": cell(SQUARE, A), "y": Y}), SQUARE, A)


def test_without_labels_the_shared_size_counts_the_samples(read_mat):
    assert_views(read_mat({"X": cell(A.T, B.T)}), A, B)
    assert_views(read_mat({"X": cell(B, B)}), B, B)


def test_views_take_the_names_that_the_file_gives(read_mat):
    variables = {"X": cell(A, B), "view_names": cell("colour", "shape")}

    assert read_mat(variables).view_names == ["colour", "shape"]
    assert_views(read_mat(variables, select=["shape", "X{1}"]), B, A)


@pytest.mark.parametrize(
    "variables, options",
    [
        ({"P": cell(A, B), "Q": cell(B, A), "y": Y}, {"select": "P"}),
        ({"X": cell(A, B), "y": Y, "gt": Y % 2}, {"labels": "y"}),
        ({"a": A, "b": B, "c": B[:-1, :7], "y": Y}, {"select": ["a", "b"]}),
        ({"a": A, "b": B, "a_test": A[:20]}, {"drop": "a_test"}),
    ],
)
def test_an_ambiguous_file_lists_its_variables_and_an_option_settles_it(
    read_mat, variables, options
):
    with pytest.raises(InputError, match=r"set\.mat .* holds: .*\(30 x 50\).*--views"):
        read_mat(variables)
    assert_views(read_mat(variables, **options), A, B)


@pytest.mark.parametrize("views", [(A.T, A.T), (A, A[:-1])])
def test_a_shared_width_is_not_taken_for_the_samples(read_mat, views):
    with pytest.raises(InputError, match="--transpose all"):
        read_mat({"X": cell(*views)})
    assert_views(read_mat({"X": cell(*views)}, transpose=True), *(view.T for view in views))


def test_an_infinity_is_placed(read_mat):
    with pytest.raises(InputError, match=r"sample '3', feature '2'.*'b' in .*set\.mat"):
        read_mat({"a": A, "b": np.where(B[2, 1] == B, np.inf, B)})


def test_a_row_of_nan_is_a_missing_view(read_mat):
    dataset = read_mat({"X": cell(A, np.where(Y == 1, np.nan, B))})

    np.testing.assert_array_equal(dataset.present[1], Y[:, 0] != 1)


def test_npz_holds_views_and_labels(tmp_path):
    np.savez(tmp_path / "set.npz", rna=A, rna_features=list("wxyz"), protein=B, labels=Y[:, 0])

    dataset = read_dataset([tmp_path / "set.npz"])

    assert dataset.view_names == ["rna", "protein"]
    assert dataset.features(0).tolist() == list("wxyz")
    assert dataset.labels[:2].tolist() == ["1", "2"]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name, save", [("a.npy", np.save), ("a.npz", np.savez)])
def test_nothing_is_unpickled(tmp_path, name, save):
    save(tmp_path / name, np.array([Trap(tmp_path / "sprung")]))

    with pytest.raises(InputError, match=f"{name}.*never loaded"):
        read_dataset([tmp_path / name])
    assert not (tmp_path / "sprung").exists()


def test_training_and_test_sets_of_one_width_are_not_turned_into_views(read_mat):
    variables = {"X1": B, "X2": B, "XTe1": B[:9], "XTe2": B[:9], "trainLabel": Y}

    with pytest.raises(InputError, match="--views 'X1,X2'"):
        read_mat(variables)
    assert_views(read_mat(variables, select=["X1", "X2"]), B, B)


@pytest.mark.parametrize("version", [2, 3])
def test_cell_rangers_hdf5(tmp_path, version):
    matrix, names = sparse.csc_array(np.hstack([A, B]).T), np.array(range(54), "S")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        group.update(
            {part: getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}
        )
        group["barcodes"] = np.array(IDS, "S")
        group["features/name" if version == 3 else "gene_names"] = names
        if version == 3:
            group["features/feature_type"] = np.array(["Gene Expression"] * 4 + ["Peaks"] * 50, "S")

    dataset = read_dataset([tmp_path / "a.h5"])

    assert_views(dataset, *([A, B] if version == 3 else [np.hstack([A, B])]))
    assert (dataset.samples.tolist(), dataset.features(0)[1]) == (IDS, "1")


def test_fractions_under_a_banner_that_says_integer_are_kept(tmp_path):
    io.mmwrite(tmp_path / "a.mtx", sparse.coo_array(A))
    (tmp_path / "a.mtx").write_text((tmp_path / "a.mtx").read_text().replace("real", "integer"))

    assert_views(read_dataset([tmp_path / "a.mtx"]), A)


@pytest.mark.parametrize("code, dtype", [(-(2**31), "i4"), (-(2**31), "f8"), (-9999, "f4")])
def test_a_code_in_an_array_is_a_gap(tmp_path, code, dtype):
    values = np.array([[1, code], [3, 4]], dtype)
    np.save(tmp_path / "a.npy", values)
    sparse.save_npz(tmp_path / "a.npz", sparse.csr_array(values))

    for file in tmp_path.iterdir():
        assert_views(read_dataset([file]), [[1, np.nan], [3, 4]])
        assert_views(read_dataset([file], missing="none"), values)


def test_a_cell_ranger_folder_is_a_view_for_each_kind_of_feature(tmp_path):
    kinds = ["Gene Expression"] * 4 + ["Antibody Capture"] * 50
    with gzip.open(tmp_path / "matrix.mtx.gz", "wb") as stream:
        io.mmwrite(stream, sparse.coo_array(np.hstack([A, B]).T))
    (tmp_path / "barcodes.tsv.gz").write_bytes(gzip.compress("\n".join(IDS).encode()))
    (tmp_path / "features.tsv").write_text(
        "".join(f"E{n}\tG{n}\t{k}\n" for n, k in enumerate(kinds))
    )

    dataset = read_dataset([tmp_path])

    assert dataset.view_names == ["Gene Expression", "Antibody Capture"]
    assert_views(dataset, A, B)
    assert (dataset.sample_ids.tolist(), dataset.features(1)[0]) == (IDS, "G4")


@pytest.mark.parametrize("depth", [0, 40])
def test_a_name_list_of_the_wrong_length_is_refused(tmp_path, depth):
    tmp_path = tmp_path.joinpath(*["a folder"] * depth)
    tmp_path.mkdir(parents=True, exist_ok=True)
    io.mmwrite(tmp_path / "a.mtx", sparse.coo_array(A))
    (tmp_path / "a.docs").write_text("\n".join(IDS[1:]))

    with pytest.raises(InputError, match=r"a\.docs lists 29"):
        read_dataset([tmp_path / "a.mtx"])


def test_a_workbook_has_a_view_a_sheet(tmp_path):
    pytest.importorskip("openpyxl")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.Series(["About these data"]).to_excel(
            book, sheet_name="About", index=False, header=False
        )
        for name, matrix in {"rna": A.round(5), "lipid": B.round(5), "Labels": Y}.items():
            pd.DataFrame(matrix, IDS).add_prefix("f").to_excel(book, sheet_name=name)

    dataset = read_dataset([tmp_path / "a.xlsx"])

    assert dataset.view_names == ["rna", "lipid"]
    assert_views(dataset, A.round(5), B.round(5))
    assert dataset.labels.tolist() == Y[:, 0].astype(str).tolist()
