"""Features that are named like ids or labels, and labels that hide among the features."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from coufc import InputError
from coufc.core.matrices import to_dense
from coufc.read.files import read_dataset

IDS = pd.Index([f"d{number}" for number in range(90)], name="doc")
CLASSES = pd.Series(np.arange(90) % 3, IDS, name="topic")
WORDS = ["patient", "class", "group", "label", "name", "sample", "id", "topic"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CLASSES.to_csv("labels.csv")


def counts(words, mean=0.8):
    return pd.DataFrame(np.random.default_rng(0).poisson(mean, (90, len(words))), IDS, words)


def fillers(count):
    return [f"w{number}" for number in range(count)]


def read(table, index=True, **options):
    table.to_csv("view.csv", index=index)
    return read_dataset(["view.csv"], **options)


@pytest.mark.parametrize("labels", [None, "labels.csv"])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("width", [4, 150])
@pytest.mark.parametrize("scale", [0.1, 0.8, 6, "weights"])
def test_words_that_name_ids_or_labels_stay_features(scale, width, index, labels):
    words = WORDS + fillers(width)
    table = counts(words) / 8 if scale == "weights" else counts(words, scale)

    dataset = read(table, index, labels=labels)

    assert dataset.features(0).tolist() == words
    np.testing.assert_array_equal(dataset.views[0], table)
    assert (dataset.labels is None) == (labels is None)


@pytest.mark.parametrize("place", [0, 3, 8])
@pytest.mark.parametrize("name", ["class", "patient", "batch_id"])
def test_real_classes_and_ids_among_counts_are_no_features(name, place):
    table = counts(fillers(8))
    table.insert(place, name, CLASSES)

    dataset = read(table)

    assert dataset.features(0).tolist() == fillers(8)
    assert any(f"'{name}'" in note for note in dataset.notes)
    assert name in read(table, features=name).features(0)


def test_a_rare_class_in_the_last_column_is_the_labels():
    dataset = read(counts(fillers(8)).assign(label=(np.arange(90) < 9).astype(int)))

    assert dataset.features(0).tolist() == fillers(8)
    assert (dataset.labels == "1").sum() == 9


def test_a_last_column_that_could_be_either_is_asked_about():
    table = counts([*fillers(8), "class"])

    with pytest.raises(InputError, match="--labels 'class' or --features 'class'"):
        read(table)
    assert read(table, labels="class").views[0].shape == (90, 8)
    assert read(table, features="class").views[0].shape == (90, 9)


def test_classes_deep_inside_wide_measurements_are_the_labels():
    table = counts(fillers(150), 9) / 7
    table.insert(70, "label", CLASSES)

    assert read(table).features(0).tolist() == fillers(150)


@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize("form", ["csv", "npy", "npz"])
@pytest.mark.parametrize("shift", [0, 1])
def test_a_copy_of_the_labels_is_no_feature_wherever_it_lies(shift, form, place):
    values = counts(fillers(5)).to_numpy()
    joined = np.insert(values, place, CLASSES + shift, axis=1)
    np.savetxt("view.csv", joined, delimiter=",")
    np.save("view.npy", joined)
    sparse.save_npz("view.npz", sparse.csr_array(joined))

    dataset = read_dataset([f"view.{form}"], labels="labels.csv")

    np.testing.assert_array_equal(to_dense(dataset.views[0]), values)


@pytest.mark.parametrize("width", [6, 12])
def test_classes_that_pandas_joined_to_a_matrix_are_the_labels(width):
    values = counts(range(width))

    dataset = read(pd.concat([values, CLASSES.rename(0)], axis=1), index=False)

    np.testing.assert_array_equal(dataset.views[0], values)
    assert dataset.labels.tolist() == CLASSES.astype(str).tolist()
