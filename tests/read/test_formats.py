"""The same matrix in every file format, and the messages for files that do not open."""

import gzip
import sys

import numpy as np
import pytest
from scipy import io, sparse

from coufc import InputError
from coufc.core.matrices import to_dense
from tests.read.conftest import needs_library
from tests.read.conftest import read_by_id as read_dataset
from tests.read.example import IDS, SHUFFLED, TABLE


def save_market(path):
    io.mmwrite(path, sparse.coo_array(SHUFFLED.T.to_numpy()))
    path.with_suffix(".docs").write_text("\n".join(SHUFFLED.index))
    path.with_suffix(".terms").write_text("\n".join(SHUFFLED.columns))


SAVERS = {
    "a.tsv.gz": lambda path: path.write_bytes(gzip.compress(SHUFFLED.to_csv(sep="\t").encode())),
    "a.xlsx": SHUFFLED.to_excel,
    "a.XLSX": lambda path: SHUFFLED.to_excel(path, startrow=2, startcol=1, engine="openpyxl"),
    "a.parquet": SHUFFLED.to_parquet,
    "a.pq": SHUFFLED.reset_index().to_parquet,
    "a.h5ad": lambda path: pytest.importorskip("anndata").AnnData(SHUFFLED).write_h5ad(path),
    "a.mtx": save_market,
    "a.npy": lambda path: np.save(path, TABLE),
    "a.npz": lambda path: np.savez(path, a=SHUFFLED, sample_ids=SHUFFLED.index.to_numpy(str)),
    "sparse.npz": lambda path: sparse.save_npz(path, sparse.csc_array(TABLE)),
    "a.mat": lambda path: io.savemat(path, {"a": TABLE.to_numpy()}),
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_format_gives_the_same_matrix(tmp_path, name):
    needs_library(name)
    SAVERS[name](tmp_path / name)

    dataset = read_dataset([tmp_path / name])

    np.testing.assert_array_equal(to_dense(dataset.views[0]), TABLE)
    assert dataset.sample_ids is None or dataset.sample_ids.tolist() == IDS


@pytest.mark.parametrize("name", [name for name in SAVERS if name != "a.XLSX"])
def test_a_truncated_file_is_named(tmp_path, name):
    path = tmp_path / name
    needs_library(name)
    SAVERS[name](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    with pytest.raises(InputError, match=name):
        read_dataset([path])


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch):
    (tmp_path / "a.xlsx").touch()
    monkeypatch.setitem(sys.modules, "openpyxl", None)

    with pytest.raises(InputError, match=r"pip install 'coufc\[excel\]'"):
        read_dataset([tmp_path / "a.xlsx"])
