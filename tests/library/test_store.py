import h5py
import numpy as np
import pytest
from scipy.sparse import csr_array

import coufc
from coufc import InputError, store


def test_nested_content_comes_back(tmp_path):
    content = {
        "plain": {"a/b": [1, 2.5, "é", None, True], 3: []},
        "text": np.array(["007", "NA", "", "ü"]),
        "sparse": csr_array(np.eye(3, 5)),
    }
    store.write(tmp_path / "x.h5", "test", content)
    back = store.read(tmp_path / "x.h5", "test")
    assert back["plain"] == content["plain"]
    assert back["text"].tolist() == content["text"].tolist()
    np.testing.assert_array_equal(back["sparse"].toarray(), np.eye(3, 5))


def test_a_newer_a_foreign_and_a_cut_file_are_refused_by_name(tmp_path):
    path = tmp_path / "x.h5"
    store.write(path, "graphs", {"values": np.arange(5000)})
    with pytest.raises(InputError, match=r"x\.h5' is a coufc graphs file"):
        coufc.load(path)
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = store.FORMAT_VERSION + 1
    with pytest.raises(InputError, match=r"x\.h5' has format version"):
        store.read(path, "graphs")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match=r"x\.h5' is cut short"):
        store.read(path, "graphs")
