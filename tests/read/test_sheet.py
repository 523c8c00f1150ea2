"""Sample sheets, and columns of categories as features."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from coufc.read.sheet import read_sheet
from tests.read.conftest import KINDS, SAMPLES, needs_library, read_texts

pytestmark = pytest.mark.usefixtures("here")

SHEET = pd.DataFrame(
    {"age": np.arange(24) + 30.5, "organ": KINDS, "pain": ["None", "Mild", np.nan] * 8},
    pd.Index(SAMPLES, name="sample"),
    dtype=object,
).astype({"age": float})
MIXED = SHEET.sample(frac=1, random_state=0)
TSV = MIXED.to_csv(sep="\t")


def assert_sheet(found, expected=SHEET):
    pd.testing.assert_frame_equal(found, expected, check_index_type=False, check_column_type=False)


@pytest.mark.parametrize(
    "text",
    [
        MIXED.to_csv(),
        MIXED.to_csv(sep=";", decimal=","),
        MIXED.to_csv(sep=" ", index_label=False, quoting=2, na_rep="NA"),
        MIXED.reset_index().to_csv(),
        MIXED.assign(well=MIXED.index).to_csv(index=False),
        MIXED.T.to_csv(),
        "Study 7\n\n" + TSV + "other\tunknown\tx\ty\n" + TSV.splitlines()[1],
        "#" + TSV.replace("\n", "\n#a remark\n#q2:types\tnumeric\tcategorical\tcategorical\n", 1),
        "#Sample ID\tAge\tOrgan\tPain\n#STRING\tNUMBER\tSTRING\tSTRING\n#1\t1\t1\t1\n"
        + MIXED.to_csv(sep="\t", na_rep="[Not Available]", index_label="SAMPLE_ID"),
    ],
)
def test_a_sheet_reads_the_same_in_every_form(text):
    Path("sheet.txt").write_text(text)

    assert_sheet(read_sheet("sheet.txt", SAMPLES))


@pytest.mark.parametrize("file", ["sheet.xlsx", "sheet.parquet", "sheet.h5ad"])
def test_a_sheet_in_another_format(file):
    needs_library(file)
    if file.endswith("h5ad"):
        pytest.importorskip("anndata").AnnData(obs=MIXED).write_h5ad(file)
    else:
        (MIXED.to_excel if file.endswith("xlsx") else MIXED.to_parquet)(file)

    assert_sheet(read_sheet(file, SAMPLES))


def test_a_sample_that_the_sheet_lacks_has_gaps():
    SHEET[2:].to_csv("sheet.csv")

    found = read_sheet("sheet.csv", SAMPLES)

    assert_sheet(found, SHEET[2:].reindex(SHEET.index))
    assert "sheet.csv lacks 2 sample(s): S01, S02." in found.attrs["notes"]


def test_a_code_for_a_gap_is_a_gap_and_a_word_among_numbers_is_named():
    SHEET.assign(age=[-999, *SHEET["age"][1:]], days=[">89", *range(23)]).to_csv("sheet.csv")

    found = read_sheet("sheet.csv", SAMPLES)

    assert found["age"].isna().tolist() == [True] + [False] * 23
    assert "holds >89 among numbers" in found.attrs["notes"][-1]


def test_numbered_samples_go_by_the_ids_and_not_by_ages_or_row_numbers():
    sheet = pd.DataFrame({"id": range(24, 0, -1), "age": range(1, 25)}, range(1, 25))
    sheet.to_csv("sheet.csv")

    assert read_sheet("sheet.csv", range(1, 25))["age"].tolist() == list(range(24, 0, -1))


def test_without_ids_the_rows_must_match():
    SHEET.reset_index(drop=True).to_csv("sheet.csv")

    assert read_sheet("sheet.csv", range(1, 25), by_position=True)["organ"].tolist() == list(KINDS)
    with pytest.raises(InputError, match="has 24 rows, but the views have 23"):
        read_sheet("sheet.csv", range(1, 24), by_position=True)


@pytest.mark.parametrize(
    "text, message",
    [
        (TSV.replace("\nS", "\nT"), "no sample ids in common"),
        (TSV + "S03\t1\tx\ty\n", "duplicate id 'S03'"),
        (TSV.replace("pain", "age"), "two columns called 'age'"),
        (TSV.replace(".5", ",500"), "thousands marks"),
        (TSV + "S25\t1\n", "line 26 has 2 cell"),
    ],
)
def test_a_wrong_sheet_is_named(text, message):
    Path("sheet.txt").write_text(text)

    with pytest.raises(InputError, match=f"sheet.txt.*{message}"):
        read_sheet("sheet.txt", SAMPLES)


@pytest.mark.parametrize("categories", [["organ", "pain"], "a"])
@pytest.mark.parametrize("turned", [False, True])
def test_categories_become_yes_or_no(categories, turned):
    text = (SHEET.T if turned else SHEET).to_csv()

    dataset = read_texts(text, categories=categories, transpose=turned)

    expected = pd.get_dummies(SHEET, prefix_sep="=", dtype=float)
    expected.loc[SHEET["pain"].isna(), ["pain=Mild", "pain=None"]] = np.nan
    assert dataset.features(0).tolist() == list(expected)
    np.testing.assert_array_equal(dataset.views[0], expected)


def test_categories_need_a_request_and_may_be_numbers():
    text = SHEET.assign(stage=[1, 2] * 12)[["stage", "organ"]].to_csv()

    with pytest.raises(InputError, match="--categories 'organ'"):
        read_texts(text)
    assert read_texts(text, categories=["stage", "organ"]).features(0)[1] == "stage=2"


def test_new_samples_get_the_models_categories():
    fitted = read_texts(SHEET.to_csv(), categories="a").features(0).tolist()

    new = read_texts("sample,age,organ,pain\nn1,50,skin,Severe\n", features=fitted)

    assert new.features(0).tolist() == fitted
    assert new.views[0].tolist() == [[50, 0, 0, 1, 0, 0]]
    assert any("never saw (Severe)" in note for note in new.notes)


def test_free_text_is_no_category():
    with pytest.raises(InputError, match="150 different values"):
        read_texts("id,x\n" + "".join(f"s{n},t{n % 150}\n" for n in range(300)), categories="x")
