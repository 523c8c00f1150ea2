from pathlib import Path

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


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("stored").glob("*.h5")), ids=lambda p: p.stem
)
def test_models_of_every_format_version_open_and_predict(path):
    """Each was fitted on 30 noisy rows of the identity matrix, in views of 3 and 40 columns."""
    model = coufc.load(path)
    new = {"dense": np.eye(3)[::-1], "counts": csr_array(np.eye(3, 40)[::-1])}
    assert model.predict(new).tolist() == [2, 1, 0]
    assert model.labels_.tolist() == [0, 1, 2] * 10
    assert model.normalisation_ == ["sqrt-range", "counts"]
    assert [best[0].name for best in model.top_features(1)] == ["1", "2", "3"]
