"""The same table, however it was saved, and the messages for tables that are wrong."""

import gzip

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from tests.read.conftest import needs_library
from tests.read.conftest import read_by_id as read_dataset
from tests.read.example import IDS, SHUFFLED, TABLE

CSV = TABLE.to_csv()
BARE = TABLE.to_csv(index=False, header=False)
NUMBERED = TABLE.set_axis(range(5), axis="columns")


@pytest.fixture
def read(tmp_path):
    def read_texts(*texts, **options):
        paths = [tmp_path / f"{name}.csv" for name in "abc"[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_dataset(paths, **options)

    return read_texts


WITH_IDS = {
    "clean": CSV,
    "bom": "\ufeff" + CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "blank lines": "\n\n" + CSV.replace("\n", "\n\n"),
    "empty rows": CSV.replace("s7,", ",,,,,\ns7,") + ",,,,,\n",
    "title": "Results of study 12\n" + CSV,
    "title with commas": 'Study, 2024, 5" plates\n\n' + CSV,
    "padded title": "Results,,,,,\nDate:,2024,,,,\n,,,,,\n" + CSV,
    "comments": "# made by a, b, c, d, e, f, g\n# on Monday\n" + CSV,
    "separator hint": "sep=;\n" + TABLE.to_csv(sep=";"),
    "shuffled": SHUFFLED.to_csv(),
    "tabs": TABLE.to_csv(sep="\t"),
    "spaces": TABLE.to_csv(sep=" "),
    "spaces and title": "My long title for this small table\n" + TABLE.to_csv(sep=" "),
    "aligned": TABLE.reset_index().to_string(index=False),
    "decimal commas": TABLE.to_csv(sep=";", decimal=","),
    "decimal commas and title": "Werte, roh\n" + TABLE.to_csv(sep=";", decimal=","),
    "tabs and decimal commas": TABLE.to_csv(sep="\t", decimal=","),
    "padded cells": CSV.replace(",", " , "),
    "trailing separator": CSV.replace("\n", ",\n"),
    "all quoted": TABLE.to_csv(quoting=1),
    "R write.csv": TABLE.rename_axis("").to_csv(quoting=2),
    "R write.table": TABLE.to_csv(sep=" ", quoting=2, index_label=False),
    "R write.table, tabs": TABLE.to_csv(sep="\t", index_label=False),
    "pandas index beside ids": SHUFFLED.reset_index().to_csv(),
    "pandas index beside unusual ids": SHUFFLED.rename_axis("well").reset_index().to_csv(),
    "unusual ids last": SHUFFLED.assign(well=SHUFFLED.index).to_csv(index=False),
    "no header, classes last": TABLE.assign(kind=["a", "b"] * 20).to_csv(header=False),
    "ids last": TABLE.reset_index().iloc[:, [1, 2, 3, 4, 5, 0]].to_csv(index=False),
    "unusual id name": TABLE.rename_axis("wine").to_csv(),
    "no header": TABLE.to_csv(header=False),
    "numbers as header": NUMBERED.to_csv(),
    "numbers as header, no corner": NUMBERED.rename_axis(None).to_csv(),
    "years as header": TABLE.set_axis(range(1990, 1995), axis=1).rename_axis("land").to_csv(),
    "genes in rows": SHUFFLED.T.rename_axis("Gene").to_csv(),
    "total row": CSV + "Total," + ",".join(map(str, TABLE.sum().round(2))) + "\n",
    "remarks": TABLE.assign(Remarks=["checked"] + [""] * 39).to_csv(),
    "second id": TABLE.assign(batch_id=[1, 2] * 20).to_csv(),
}
WITHOUT_IDS = {
    "bare": BARE,
    "header": TABLE.to_csv(index=False),
    "title": "Measurements\n" + BARE,
    "padded title": "Measurements,,,,\n,,,,\n" + BARE,
    "title with one cell too few": "Study, run, day, place\n" + BARE,
    "empty rows at the end": BARE + ",,,,\n,,,,\n",
    "pandas column numbers": NUMBERED.to_csv(index=False),
    "numpy header": "# a b c d e\n" + BARE.replace(",", " "),
    "decimal commas": TABLE.to_csv(index=False, header=False, sep=";", decimal=","),
}


@pytest.mark.parametrize("form", WITH_IDS)
def test_a_table_with_ids_reads_the_same_in_every_form(read, form):
    dataset = read(WITH_IDS[form])

    assert dataset.sample_ids.tolist() == IDS
    np.testing.assert_array_equal(dataset.views[0], TABLE)


@pytest.mark.parametrize("form", WITHOUT_IDS)
def test_a_table_without_ids_keeps_its_first_row_and_column(read, form):
    dataset = read(WITHOUT_IDS[form])

    assert dataset.sample_ids is None
    np.testing.assert_array_equal(dataset.views[0], TABLE)


@pytest.mark.parametrize("header", ["id,x,z\n", "", ",x,z\n", "well,x,z\n"])
def test_ids_stay_text(read, header):
    dataset = read(header + "007,1.5,2\n7,3.5,4\nNA,5.5,6\n")

    assert dataset.sample_ids.tolist() == ["007", "7", "NA"]
    assert dataset.views[0].tolist() == [[1.5, 2], [3.5, 4], [5.5, 6]]


@pytest.mark.parametrize("ids", [np.arange(1, 41), np.arange(40) ** 2 * 37 + 1000])
@pytest.mark.parametrize("name, header", [("Sample_ID", True), ("wine", True), ("wine", False)])
def test_whole_number_ids_match_samples_and_are_no_feature(read, ids, name, header):
    first = TABLE.set_axis(pd.Index(ids, name=name))
    second = (2 * first).sample(frac=1, random_state=1)

    dataset = read(first.to_csv(header=header), second.to_csv(header=header))

    assert dataset.sample_ids.tolist() == [str(number) for number in ids]
    np.testing.assert_array_equal(dataset.views[0], TABLE)
    np.testing.assert_array_equal(dataset.views[1], 2 * TABLE)


@pytest.mark.parametrize("seed", range(20))
def test_counts_without_header_or_ids_lose_nothing(read, seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(rng.choice([2, 20, 5000]), size=(30, rng.integers(2, 30)))

    dataset = read(pd.DataFrame(counts).to_csv(index=False, header=False))

    np.testing.assert_array_equal(dataset.views[0], counts)


@pytest.mark.parametrize("ids", [np.arange(1, 41), np.arange(40) ** 2 * 37 + 1000])
def test_ids_count_for_more_than_the_row_numbers_beside_them(read, ids):
    table = TABLE.set_axis(pd.Index(ids, name="well"))

    dataset = read(table.reset_index().to_csv(), table[::-1].reset_index().to_csv())

    np.testing.assert_array_equal(dataset.views[0], TABLE)
    np.testing.assert_array_equal(dataset.views[1], TABLE)


def test_a_default_index_in_parquet_matches_a_shuffled_one(tmp_path):
    needs_library("a.parquet")
    table = TABLE.reset_index(drop=True)
    table.to_parquet(tmp_path / "a.parquet")
    table.sample(frac=1, random_state=0).to_parquet(tmp_path / "b.parquet")

    dataset = read_dataset([tmp_path / "a.parquet", tmp_path / "b.parquet"])

    np.testing.assert_array_equal(*dataset.views)


def test_a_gap_in_the_first_cell_does_not_make_a_header(read):
    assert read(",5,1\n3,4,5\n9,1,1\n4,4,4\n").views[0].shape == (4, 3)


def test_wavelengths_are_a_header(read):
    spectra = pd.DataFrame(np.tile(TABLE, 4), columns=np.geomspace(400, 700, 20).round(1))

    dataset = read(spectra.to_csv(index=False))

    assert dataset.n_samples == 40
    assert dataset.features(0)[0] == "400.0"


def test_a_first_row_that_could_be_either_is_asked_about(read):
    text = "0,1,2\n5,0,3\n2,2,9\n"

    with pytest.raises(InputError, match="--header"):
        read(text)
    assert read(text, header=True).n_samples == 2
    assert read(text, header=False).n_samples == 3


def test_a_sample_absent_from_a_file_lacks_that_view(read):
    dataset = read(SHUFFLED.drop("s2").to_csv(), TABLE[:30].to_csv())

    assert dataset.sample_ids.tolist() == IDS
    assert dataset.present.tolist() == [[s != "s2" for s in IDS], [True] * 30 + [False] * 10]
    np.testing.assert_array_equal(dataset.views[0][2:], TABLE[2:])
    assert read(SHUFFLED.drop("s2").to_csv(), TABLE[:30].to_csv(), complete=True).n_samples == 29


def test_without_ids_an_empty_row_is_a_missing_view_only_if_the_lengths_agree(read):
    lines = BARE.splitlines(keepends=True)

    lacking = read(BARE, "".join([*lines[:3], ",,,,\n", *lines[4:]]))
    spaced = read(BARE, "".join([*lines[:3], ",,,,\n", *lines[3:]]))

    assert np.flatnonzero(~lacking.present[1]).tolist() == [3]
    np.testing.assert_array_equal(spaced.views[1], TABLE)


def test_gaps_and_truth_values(read):
    dataset = read("id,a,b,c\nx,,NA,TRUE\ny,2, n/a ,\nz,3,4,false\n")

    expected = [[np.nan, np.nan, 1], [2, np.nan, np.nan], [3, 4, 0]]
    np.testing.assert_array_equal(dataset.views[0], expected)


def test_samples_in_columns_are_found_by_the_other_file_or_said_to_be(read):
    in_columns = SHUFFLED.T.to_csv()
    other = SHUFFLED.add_prefix("other ").T.to_csv()

    np.testing.assert_array_equal(read(in_columns, CSV).views[0], TABLE)
    np.testing.assert_array_equal(read(in_columns, other, transpose=True).views[1], TABLE)
    with pytest.raises(InputError, match="--transpose all"):
        read(in_columns, other)


def test_genes_are_the_samples_where_only_they_are_shared(read):
    genes = TABLE.rename_axis("gene")

    assert read(genes.to_csv(), genes.add_prefix("late ").to_csv()).n_samples == 40


def test_gene_symbols_may_repeat(read):
    dataset = read("gene,p1,p2\nA,1,2\nA,3,4\nB,5,6\n")

    assert dataset.views[0].tolist() == [[1, 3, 5], [2, 4, 6]]


@pytest.mark.parametrize(
    "texts, message",
    [
        ([CSV.replace("s9,", "s3,")], r"a\.csv: duplicate id 's3'.*line 4 and line 10"),
        ([CSV, CSV.replace("\ns", "\nt")], r"a\.csv and .*b\.csv have no sample ids in common"),
        (["Title\n\nid,a,b\n\nx,1,2\ny,3,oops\n"], r"a\.csv, line 6, column 'b': 'oops' is text"),
        ([NUMBERED.to_csv(), TABLE.reset_index(drop=True).to_csv()], "no sample ids in common"),
        (["1,oops,3\n4,5,6\n"], r"a\.csv, line 1, column 2: 'oops' is text"),
        (["a,b\n1.5,2\n<LOD,4\n2.5,4\n"], r"line 3, column 'a': '<LOD' is text"),
        (["id;a\nx;1,5\ny;2,5\nz;1.234\n"], r"line 4, column 'a': '1.234'.*decimal comma"),
        (["id,a,sex\nx,1,f\ny,3,m\n"], r"column 'sex'.*--drop 'sex'.*--labels 'sex'"),
        (["id,a,b\nx,1,2\ny,-Inf,4\n"], r"infinite.*sample 'y', feature 'a'.*a\.csv"),
        (["id,a,b\nx,1,2\n,3,4\n"], r"a\.csv, line 3 has no id"),
        ([BARE, BARE.partition("\n")[2]], r"unequal.*a\.csv has 40, .*b\.csv has 39"),
        ([CSV, SHUFFLED.to_csv(), BARE], r"c\.csv has no sample ids"),
        ([CSV + "s41,1,2\n"], r"a\.csv, line 42 has 3 cell"),
        ([CSV + "s41,1,2,3,4,5,6\n"], r"a\.csv, line 42 has 7 cell"),
        ([CSV.replace("s1,", "s1,9,")], r"a\.csv, line 2 has 7 cell"),
        (["7157,1956,672,25,9\n" + BARE], r"a\.csv: the first row.*--header"),
        (['id,a\n"x,1\ny,2\nz,3\n'], r"a\.csv.*quotation mark"),
        ([""], r"a\.csv is empty"),
        (["id,a,b\n"], r"a\.csv has a header but no rows"),
        (["diet\nlin\nsun\nlin\n"], r"a\.csv.*--labels"),
        ([gzip.compress(CSV.encode())], r"a\.csv is not text"),
    ],
)
def test_a_wrong_table_gets_a_message_with_the_file_and_the_place(read, texts, message):
    with pytest.raises(InputError, match=message):
        read(*texts)


@pytest.mark.parametrize("option", ["drop", "id_column", "select", "transpose", "labels"])
def test_a_misspelt_name_is_refused(read, option):
    with pytest.raises(InputError, match="alhpa"):
        read(CSV, **{option: "alhpa"})


def test_columns_can_be_dropped_and_the_ids_named(read):
    text = TABLE.assign(sex="f", well=[f"w{n}" for n in range(40)]).to_csv()

    dataset = read(text, drop=["sex"], id_column="well")

    assert dataset.sample_ids[0] == "w0"
    np.testing.assert_array_equal(dataset.views[0], TABLE)


def test_views_of_one_name_are_told_apart_by_folder(tmp_path):
    for folder in ("rna", "protein"):
        (tmp_path / folder).mkdir()
        TABLE.to_csv(tmp_path / folder / "data.csv")

    dataset = read_dataset([tmp_path / "rna/data.csv", tmp_path / "protein/data.csv"])

    assert dataset.view_names == ["rna-data", "protein-data"]


def test_notes_leave_out_the_folder_that_the_files_share(read):
    assert read(BARE, BARE).notes[0].endswith("for want of sample ids: a.csv, b.csv.")


@pytest.mark.parametrize("name, step", [("Time (s)", 0.25), ("timestamp", 60)])
def test_a_first_column_of_rising_times_matches_the_samples(read, name, step):
    log = TABLE.set_axis(pd.Index(1000 + step * np.arange(40), name=name))

    dataset = read(log.to_csv(), log.iloc[3:].to_csv())

    assert dataset.features(0).tolist() == list(TABLE)
    assert dataset.present.sum(axis=1).tolist() == [40, 37]
    np.testing.assert_array_equal(*(view[dataset.present[1]] for view in dataset.views))
    assert name in read(log.sample(frac=1, random_state=0).to_csv()).features(0)


def test_facts_about_genes_are_not_taken_for_samples(read):
    facts = {"gene_name": list("ABCDE"), "Chr": "X", "Start": 7, "Length": range(500, 505)}
    genes = pd.DataFrame(facts, TABLE.columns).join(TABLE.T).rename_axis("Geneid")

    dataset = read(genes.to_csv(sep="\t"))

    assert dataset.sample_ids.tolist() == IDS
    np.testing.assert_array_equal(dataset.views[0], TABLE)


@pytest.mark.parametrize("first, second", [("s3", "S3"), ("s-3", "s.3")])
def test_one_sample_is_not_split_in_two_by_its_spelling(read, first, second):
    one, other = (CSV.replace("s3,", f"{name},") for name in (first, second))

    with pytest.raises(InputError, match="look like one sample"):
        read(one, other)
    assert read(one + f"{second},1,1,1,1,1\n", other).n_samples == 41
