from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy.sparse import csr_array

import coufc
from coufc import InputError, store
from tests.planted import blobs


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


STORED = Path(__file__).with_name("stored")
NEW = {"dense": np.eye(3)[::-1], "counts": csr_array(np.eye(3, 40)[::-1])}


@pytest.mark.parametrize("version", range(1, store.FORMAT_VERSION + 1))
def test_models_of_every_format_version_open_and_predict(version):
    """Each was fitted on 30 noisy rows of the identity matrix, in views of 3 and 40 columns."""
    model = coufc.load(STORED / f"stable-v{version}.h5")
    groups = model.labels_[:3]
    assert model.predict(NEW).tolist() == groups[::-1].tolist()
    assert model.labels_.tolist() == groups.tolist() * 10
    assert [model.top_features(1)[c][0].name for c in groups] == ["1", "2", "3"]


def test_a_model_of_version_1_predicts_as_it_did_and_says_what_it_lacks(tmp_path):
    coufc.load(STORED / "stable-v1.h5").save(tmp_path / "again.h5")
    new = [np.array([[0.6, 0.4, 0], [0, 0.45, 0.5]]), np.eye(2, 40, 5) + np.eye(2, 40, 1)]
    for model in map(coufc.load, (STORED / "stable-v1.h5", tmp_path / "again.h5")):
        labels, confidence = model.assign(new)  # the values are those of coufc 0.1.0
        assert labels.tolist() == [1, 2]
        np.testing.assert_allclose(confidence, [0.82900, 0.90887], atol=1e-4)
        np.testing.assert_allclose(model.transform(new)[0], [0.0633, 0.2625, 0.0043], atol=1e-4)
        assert model.normalisation_ == ["sqrt-range", "counts"]
        with pytest.raises(AttributeError, match=r"coufc 0\.1, which kept no structure_, levels_"):
            model.is_novel(new)
        with pytest.raises(InputError, match="fitted without batches"):
            model.predict(new, batch=["a", "b"])


def test_a_saved_model_keeps_its_evidence_and_its_batches(tmp_path):
    views, batch = blobs(400, 4, (20, 10), noise=1)[0], ["a", "b"] * 200
    model = coufc.StableCoUFC(n_landmarks=200, random_state=0).fit(views, batch=batch)
    model.save(tmp_path / "model.h5")
    back, new = coufc.load(tmp_path / "model.h5"), [view + 1 for view in views]
    for name in "structure_", "levels_", "stability_", "outliers_", "variance_", "lone_views_":
        np.testing.assert_equal(getattr(back, name), getattr(model, name))
    assert (back.graph_ != model.graph_).nnz == 0
    np.testing.assert_equal(back.assign(new, ["c"] * 400), model.assign(new, ["c"] * 400))
    np.testing.assert_equal(back.is_novel(new, batch), model.is_novel(new, batch))
