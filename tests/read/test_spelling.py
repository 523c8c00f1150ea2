"""One sample under two spellings is one sample, in views, labels and sheets alike."""

from pathlib import Path

import pandas as pd
import pytest

from coufc import InputError
from coufc.read.sheet import read_sheet
from tests.read.conftest import KINDS, assert_holds, read_texts, table

pytestmark = pytest.mark.usefixtures("here")


def ids(pattern):
    return [pattern.format(number) for number in range(1, 25)]


def text(names, seed=0):
    return table(names, ["fat", "salt"], seed=seed).to_csv(index_label="sample")


PAIRS = [
    ("{}-B", "X{}.B"),
    ("{}", "X{}"),
    ("day {} (a)", "day.{}..a."),
    ("Mouse {}", "Mouse\xa0{}"),
    ("Mouse {}", "Mouse  {}"),
    ("M{}", "M{}\u200b"),
    ("M-{}", "M\u2011{}"),
    ("Zo\xe9 {}", "Zoe\u0301 {}"),
    ("Zo\xe9 {}", "Zo\xc3\xa9 {}"),
    ("{}", "{}.0"),
    ("S{}", "/runs/7/S{}.sorted.bam"),
    ("TCGA-AB-10{:02}", "TCGA-AB-10{:02}-01A"),
    ("TCGA-AB-10{:02}-01", "TCGA.AB.10{:02}.01A.11R.A00Z.07"),
    ("TCGA-AB-10{:02}-01A-11D-A111-05", "TCGA-AB-10{:02}-01A-11R-A00Z-07"),
    ("tcga-ab-10{:02}", "TCGA-AB-10{:02}-01"),
]


@pytest.mark.parametrize("first, second", PAIRS + [pair[::-1] for pair in PAIRS])
def test_what_a_program_did_to_the_ids_is_undone(first, second):
    one, other = table(ids(first), ["fat", "salt"]), table(ids(second), ["iron", "zinc"], seed=1)
    pd.Series(KINDS, other.index, name="kind")[::-1].to_csv("sheet.csv", index_label="sample")

    texts = one.to_csv(index_label="sample"), other[::-1].to_csv(index_label="sample")
    dataset = read_texts(*texts, labels="sheet.csv")

    assert_holds(dataset, one, other)
    assert any(note.startswith("Matched 24 id(s) of b.txt") for note in dataset.notes)
    assert dataset.labels.tolist() == KINDS.tolist()
    assert read_sheet("sheet.csv", dataset.samples)["kind"].tolist() == KINDS.tolist()


@pytest.mark.parametrize(
    "first, second",
    [("{:02}", "{}"), ("s{}", "S{}"), ("S_{}", "S{}"), ("P-{}", "P_{}"), ("é{}", "e{}")],
)
def test_ids_that_are_merely_alike_stop_the_run(first, second):
    Path("sheet.csv").write_text(text(ids(second)))

    with pytest.raises(InputError, match="look like one sample"):
        read_texts(text(ids(first)), text(ids(second)))
    with pytest.raises(InputError, match="look like one sample"):
        read_sheet("sheet.csv", ids(first))


@pytest.mark.parametrize(
    "first, second", [("1-11", "11-1"), ("CD4+", "CD4-"), ("0.5", "0.05"), ("-1", "1")]
)
def test_ids_that_differ_stay_two_samples(first, second):
    assert read_texts(text([*ids("a{}"), first]), text([*ids("a{}"), second])).n_samples == 26


@pytest.mark.parametrize("typed, saved", [("3-1", "1-Mar"), ("2E10", "2.00E+10")])
def test_an_id_that_a_spreadsheet_retyped_stops_the_run(typed, saved):
    with pytest.raises(InputError, match="a date or a number"):
        read_texts(text([*ids("a{}"), typed]), text([*ids("a{}"), saved]))


def test_a_tumour_and_its_normal_tissue_are_two_samples_of_one_patient():
    patients = ids("TCGA-AB-10{:02}")
    samples = [f"{patient}-{kind}" for patient in patients for kind in ("01", "11")]
    pd.Series(range(24), patients, name="age").to_csv("sheet.csv", index_label="PATIENT_ID")

    assert read_texts(text(samples), text([f"{name}A" for name in samples])).n_samples == 48
    assert read_sheet("sheet.csv", samples)["age"].tolist() == [n // 2 for n in range(48)]
    with pytest.raises(InputError, match=r"TCGA-AB-1001-01, TCGA-AB-1001-11"):
        read_texts(text(samples), text(patients))


def test_samples_keep_the_first_files_order():
    dataset = read_texts(text(["s10", "s2", "s7"]), text(["s9", "s7", "s1"]))

    assert dataset.samples.tolist() == ["s10", "s2", "s7", "s9", "s1"]
    assert dataset.samples[dataset.id_order()].tolist() == ["s1", "s2", "s7", "s9", "s10"]
