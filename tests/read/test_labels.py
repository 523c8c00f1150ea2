"""Labels reach the right samples, and never the features."""

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from tests.read.conftest import needs_library
from tests.read.conftest import read_by_id as read_dataset

IDS = pd.Index([f"s{number}" for number in range(12, 0, -1)], name="id")
VIEW = pd.DataFrame(np.random.default_rng(0).random((12, 3)).round(3), IDS, ["a", "b", "c"])
CLASSES = pd.Series(["T cell", "B cell", "NK cell"] * 4, IDS, name="tissue")
NUMBERS = pd.Series([0, 1, 2] * 4, IDS)
MIXED = CLASSES.sample(frac=1, random_state=0)


@pytest.fixture(autouse=True)
def view_in_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    VIEW.to_csv("view.csv")


def labels_in_file_order(tmp_path, text, name="labels.csv"):
    (tmp_path / name.partition(":")[0]).write_text(text)
    return read_dataset(["view.csv"], labels=name).labels[::-1].tolist()


@pytest.mark.parametrize(
    "text",
    [
        MIXED.to_csv(),
        MIXED.to_csv(header=False),
        MIXED.to_csv(sep="\t"),
        MIXED.to_csv().replace("T cell", "T\xa0cell", 1),
        MIXED.to_csv(sep=";").replace("\n", "\n\n"),
        "Annotations\n" + MIXED.to_csv(),
        MIXED.to_csv() + "s99,T cell\n",
        MIXED.to_csv(sep=" ", quoting=2, index_label=False),
        MIXED.reset_index().to_csv(),
        MIXED.reset_index()[["tissue", "id"]].to_csv(index=False),
        MIXED.to_frame("label").assign(age=range(12)).to_csv(),
        CLASSES.to_csv(index=False),
        CLASSES.to_frame().assign(notes=IDS + " seen").to_csv(index=False),
        CLASSES.to_csv(index=False, header=False),
        "Annotations\nlabel\n" + "\n\n".join(CLASSES),
        ",".join(CLASSES),
    ],
)
def test_a_file_of_labels_reads_the_same_in_every_form(tmp_path, text):
    assert labels_in_file_order(tmp_path, text) == CLASSES.tolist()


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("spelling", ["%d", "%.1f", "%.18e"])
def test_numbers_as_labels(tmp_path, header, index, spelling):
    text = NUMBERS.astype(float).to_csv(header=header, index=index, float_format=spelling)

    assert labels_in_file_order(tmp_path, text) == NUMBERS.astype(str).tolist()


@pytest.mark.parametrize("gap", ["NA", '""', ""])
@pytest.mark.parametrize("header", ["tissue\n", ""])
def test_a_gap_in_a_column_of_labels_is_a_sample_without_one(tmp_path, gap, header):
    text = header + "\n".join([*CLASSES[:4], gap, *CLASSES[5:]])

    assert labels_in_file_order(tmp_path, text) == [*CLASSES[:4], "", *CLASSES[5:]]


def test_samples_left_out_of_the_labels_have_none(tmp_path):
    assert labels_in_file_order(tmp_path, CLASSES[2:].to_csv()) == ["", "", *CLASSES[2:]]


def test_a_column_of_a_table_of_annotations_must_be_chosen(tmp_path):
    text = MIXED.to_frame().assign(sex=["f", "m"] * 6).to_csv()

    with pytest.raises(InputError, match=r"tissue, sex.*FILE:COLUMN"):
        labels_in_file_order(tmp_path, text)
    assert labels_in_file_order(tmp_path, text, "labels.csv:tissue") == CLASSES.tolist()


@pytest.mark.parametrize(
    "name, save",
    [
        ("l.xlsx", MIXED.to_excel),
        ("l.parquet", MIXED.to_frame().to_parquet),
        ("l.npy", lambda name: np.save(name, CLASSES.to_numpy(str))),
    ],
)
def test_labels_in_other_formats(name, save):
    needs_library(name)
    save(name)

    assert read_dataset(["view.csv"], labels=name).labels[::-1].tolist() == CLASSES.tolist()


@pytest.mark.parametrize(
    "text, message",
    [
        (CLASSES[1:].to_csv(index=False, header=False), "has 11 labels, but the views have 12"),
        ("label\n" + "\n".join(CLASSES[1:]), "has 11 labels"),
        ("\n".join(["T cell", *CLASSES]), "has 13 labels"),
        (CLASSES.str[:0].to_csv(), "one column of classes"),
        (CLASSES.add_prefix("x").to_csv(), "no sample ids in common"),
        (CLASSES.to_csv().replace("T cell", "T cell, CD4", 1), "line 2 has 3 cell"),
        (CLASSES.to_csv() + "s12,B cell\n", "duplicate id 's12'"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"labels.csv.*{message}"):
        labels_in_file_order(tmp_path, text)


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("classes", [CLASSES, NUMBERS])
@pytest.mark.parametrize("name, option", [("Label", None), ("cell_type", None), ("diet", "diet")])
def test_a_label_column_in_a_view_is_no_feature(place, classes, name, option):
    table = VIEW.copy()
    table.insert(place, name, classes)
    table.to_csv("view.csv", index=False)

    dataset = read_dataset(["view.csv"], labels=option)

    np.testing.assert_array_equal(dataset.views[0], VIEW)
    assert dataset.labels.tolist() == classes.astype(str).tolist()


@pytest.mark.parametrize("name", ["digit", "other name"])
def test_a_copy_of_the_given_labels_is_no_feature(name):
    VIEW.assign(**{name: NUMBERS}).to_csv("view.csv")
    NUMBERS.rename("digit").to_csv("labels.csv")

    dataset = read_dataset(["labels.csv", "view.csv"], labels="labels.csv")

    assert dataset.view_names == ["view"]
    assert dataset.features(0).tolist() == ["a", "b", "c"]


def test_an_unnamed_last_column_that_every_table_has_is_the_labels():
    for name, scale in (("one.csv", 1), ("two.csv", 2)):
        (scale * VIEW).assign(last=NUMBERS).to_csv(name, index=False, header=False)

    dataset = read_dataset(["one.csv", "two.csv"])

    np.testing.assert_array_equal(dataset.views[0], VIEW)
    assert dataset.labels.tolist() == NUMBERS.astype(str).tolist()


def test_coordinates_and_measurements_are_not_taken_for_labels():
    VIEW.assign(x=NUMBERS, y=NUMBERS, target=VIEW["a"], index=VIEW["b"]).to_csv("view.csv")

    dataset = read_dataset(["view.csv"])

    assert dataset.labels is None
    assert dataset.views[0].shape == (12, 7)


def test_doses_are_classes_but_measurements_are_not():
    VIEW.assign(dose=NUMBERS / 2).to_csv("view.csv")

    assert read_dataset(["view.csv"], labels="view.csv:dose").views[0].shape == (12, 3)
    with pytest.raises(InputError, match="holds measurements"):
        read_dataset(["view.csv"], labels="view.csv:a")
