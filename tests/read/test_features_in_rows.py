"""Tables with a column for each sample, as omics programs and portals write them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from tests.read.conftest import GENES, KINDS, SAMPLES, assert_holds, read_texts, table

pytestmark = pytest.mark.usefixtures("here")

COUNTS = table(most=900)
BARCODES = [f"TCGA-AB-{1000 + number}-01" for number in range(24)]
SYMBOLS = ["A1BG", "ACTB", "BCL2", "CD4", "COL1A1", "EGFR", "IL6", "KRT5", "MAX", "MYC", "TP53"]
LINES = ["MCF7", "A549", "K562", "HELA", "PC3", "HT29", "U251", "HCT116", "SKOV3", "T47D", "DU145"]
ORGANS = ["liver", "lung", "skin", "heart", "brain", "colon", "bone", "blood"]
OTHER = table(features=["fat", "sugar"], seed=1).rename_axis("sample")


def by_features(view, corner="", before=None, after=None, above=None, below=None):
    """A row for each feature, with further columns on either side and further rows."""
    rows = pd.concat(
        [pd.DataFrame(above, view.index), view, pd.DataFrame(below, view.index)], axis=1
    )
    rows = rows.astype(object).T.rename_axis(corner)
    for at, (name, cells) in enumerate((before or {}).items()):
        rows.insert(at, name, cells)
    return rows.assign(**after or {}).to_csv(sep="\t")


@pytest.mark.parametrize(
    "corner, samples, features",
    [
        ("", SAMPLES, GENES),
        ("", ORGANS, SYMBOLS),
        ("", LINES, SYMBOLS),
        ("sample", BARCODES, SYMBOLS),
        ("sample", BARCODES, ORGANS),
        ("sample", ORGANS, [f"cg{number:08}" for number in range(30)]),
        ("", [f"GSM{10000 + number}" for number in range(9)], ORGANS),
        ("ID", ORGANS, [f"hsa-miR-{number}-5p" for number in range(30)]),
        ("", ORGANS, [f"chr1:{number}00-{number}99" for number in range(1, 30)]),
        ("", [f"WT_{number}" for number in range(9)], [f"gene{number}" for number in range(9)]),
        ("#OTU ID", ORGANS, [str(4000 + 7 * number) for number in range(30)]),
        ("miRNA_ID", ["101", "205", "17", "9"], ORGANS),
        ("Metabolite", SAMPLES, ["alanine", "citrate", "glucose"]),
        ("# Pathway", ORGANS, ["PWY-101: photosynthesis", "PWY-5100: fermentation"]),
        ("", ORGANS, ["ACGT" * 30 + "A" * number for number in range(9)]),
        ("protein", SAMPLES, ["5021", "77", "930"]),
    ],
)
def test_names_show_where_the_samples_are(corner, samples, features):
    view = table(samples, features)

    dataset = read_texts(by_features(view, corner))

    assert_holds(dataset, view)
    assert f"a.txt: samples are in columns: {', '.join(samples[:3])} and more." in dataset.notes


@pytest.mark.parametrize(
    "corner, samples, features",
    [
        ("", BARCODES, SYMBOLS),
        ("gene", BARCODES, SYMBOLS),
        ("", LINES, SYMBOLS),
        ("", [f"M{mouse}T{time}" for mouse in range(9) for time in (1, 2)], ORGANS),
        ("cell_line", LINES, ORGANS),
        ("", LINES, [f"PC{number}" for number in range(1, 9)]),
        ("id", [str(number) for number in range(1, 30)], [f"s{number}" for number in range(6)]),
        ("id", ORGANS, ["start", "end", "length", "width"]),
    ],
)
def test_samples_in_rows_stay_there(corner, samples, features):
    view = table(samples, features)

    assert_holds(read_texts(view.to_csv(index_label=corner)), view)


@pytest.mark.parametrize("samples, features", [(SAMPLES, ORGANS), (ORGANS, LINES)])
def test_one_weak_sign_is_a_question(samples, features):
    view = table(samples, features)

    with pytest.raises(InputError, match=r"a\.txt could have its samples.*--transpose"):
        read_texts(by_features(view))
    assert_holds(read_texts(by_features(view), transpose=True), view)
    assert_holds(read_texts(by_features(view), transpose=False), view.T)


@pytest.mark.parametrize("corner", ["", "Name", "Compound"])
def test_rows_that_keep_to_their_own_levels_are_a_question(corner):
    compounds = [f"{organ}ic acid {letter}" for organ in ORGANS for letter in "abcdef"]
    view = table(ORGANS, compounds) * np.geomspace(1, 1000, 48)

    with pytest.raises(InputError, match="--transpose"):
        read_texts(by_features(view, corner))
    assert_holds(read_texts(view.to_csv()), view)
    assert_holds(read_texts(by_features(view, "patient")), view.T)
    scores = np.log(view.T) - np.log(view.T).mean()
    assert_holds(read_texts(scores.to_csv()), scores)


def test_a_models_features_show_where_new_samples_are():
    named, numbered = table(["x", "z"], ORGANS), table(list("012"), list("0123"))

    assert_holds(read_texts(by_features(named), features=ORGANS), named)
    assert_holds(read_texts(numbered.to_csv(), features=list("0123")), numbered)


def test_two_cohorts_do_not_make_their_genes_the_samples():
    with pytest.raises(InputError, match=r"no ids in common.*--transpose none"):
        read_texts(by_features(COUNTS, "gene"), by_features(table(BARCODES), "gene"))


def test_a_table_and_its_mirror_image_are_a_question():
    view = table(ORGANS, ["fat", "sugar", "salt"])

    with pytest.raises(InputError, match="--transpose"):
        read_texts(view.to_csv(), view.T.to_csv())


def test_a_counters_file_of_one_sample_is_not_clustered_by_gene():
    htseq = COUNTS.iloc[0].to_csv(sep="\t", header=False)
    salmon = pd.DataFrame({"Length": 900, "EffectiveLength": 7.5, "TPM": 0.5, "NumReads": 3}, GENES)

    for text in (htseq, salmon.to_csv(sep="\t", index_label="Name")):
        with pytest.raises(InputError, match="one sample each must first be joined"):
            read_texts(text, text)


STARTS = np.arange(40) * 977 + 100_000
FACTS = {
    "edgeR": {"before": {"Chr": [1, 2, "X", 4] * 10, "Start": STARTS, "Length": STARTS % 999}},
    "nf-core": {"corner": "gene_id", "before": {"gene_name": "ACTB"}},
    "GISTIC": {"corner": "Gene Symbol", "before": {"Locus ID": STARTS, "Cytoband": "1p36.33"}},
    "DESeq2": {"after": {"baseMean": 5.5, "log2FoldChange": -1.5, "pvalue": 0.1, "padj": 0.5}},
    "QIIME": {"corner": "#OTU ID", "after": {"taxonomy": "k__Bacteria; p__Firmicutes"}},
    "MZmine": {"corner": "feature", "before": {"row m/z": 101.5, "row retention time": 3.25}},
    "biomaRt": {"after": {"percentage_gene_gc_content": 41.5, "entrezgene_id": STARTS}},
    "limma": {"after": {"logFC": 1.5, "t": 2.5, "adj.P.Val": 0.1, "B": 0.5}},
    "HOMER": {"before": {"Length": 900, "Copies": 1, "Annotation/Divergence": "ACTB|-"}},
    "one stem": {"after": {"gene_start": STARTS, "gene_end": STARTS, "gene_chr": 3}},
    "deepTools": {"before": {"'start'": STARTS, "'end'": STARTS + 50}},
    "BeadStudio": {"after": {f"Detection.Pval.{number}": 0.01 for number in range(24)}},
    "a total": {"after": {"Total": COUNTS.sum()}},
    "a mean": {"after": {"Mean": COUNTS.mean(), "SD": COUNTS.std()}},
    "HTSeq": {"below": {"__no_feature": 9000, "__ambiguous": 700, "__too_low_aQual": 0}},
    "old HTSeq": {"below": {"no_feature": 9000, "ambiguous": 700, "not_aligned": 5}},
    "HTSeq in R": {"above": {"X__no_feature": 9000, "X__ambiguous": 700}},
    "STAR": {
        "above": {f"N_{n}": 9 for n in ("unmapped", "multimapping", "noFeature", "ambiguous")}
    },
    "sums below": {"below": {"Total": COUNTS.sum(axis=1), "Max": COUNTS.max(axis=1)}},
    "Firehose": {"corner": "Hybridization REF", "above": {"gene_id": "normalized_count"}},
    "tissues": {"above": {"tissue": KINDS, "batch": np.arange(24) % 2}},
    "depths": {"below": {"total_reads": 10**7}},
    "sum above": {"above": {"Sum": COUNTS.sum(axis=1)}},
    "GSEA": {"corner": "NAME", "before": {"DESCRIPTION": "na", "GWEIGHT": 1}},
    "text below": {"below": {"site": KINDS}},
}


@pytest.mark.parametrize("beside_other", [False, True])
@pytest.mark.parametrize("program", FACTS)
def test_facts_and_summaries_are_neither_samples_nor_features(program, beside_other):
    text = by_features(COUNTS, **FACTS[program])

    dataset = read_texts(text, *[OTHER.to_csv()] * beside_other)

    assert_holds(dataset, COUNTS, *[OTHER] * beside_other)
    assert any("left out" in note for note in dataset.notes)


def test_an_unknown_column_is_asked_about_unless_another_file_knows_the_samples():
    text = by_features(COUNTS, before={"isoforms": 7})

    with pytest.raises(InputError, match=r"--drop 'isoforms'.*--features 'isoforms'"):
        read_texts(text)
    assert_holds(read_texts(text, drop="isoforms"), COUNTS)
    assert_holds(read_texts(text, OTHER.to_csv()), COUNTS, OTHER)
    assert read_texts(text, features="isoforms").samples[0] == "isoforms"


@pytest.mark.parametrize("samples", [["control", *SAMPLES], [f"GC_{n}" for n in range(9)], LINES])
def test_samples_are_not_taken_for_facts(samples):
    assert_holds(read_texts(by_features(table(samples))), table(samples))


@pytest.mark.parametrize("classes", [KINDS, np.arange(24) % 3 + 1])
@pytest.mark.parametrize("place", ["above", "below", "over the header"])
def test_a_row_of_classes_is_the_labels(classes, place):
    if place == "over the header":
        text = "\t".join(["Group", *map(str, classes)]) + "\n" + by_features(COUNTS, "gene")
    else:
        text = by_features(COUNTS, "gene", **{place: {"Group": classes}})

    dataset = read_texts(text)

    assert_holds(dataset, COUNTS)
    assert dataset.labels.tolist() == list(map(str, classes))


def test_a_row_of_codes_above_measurements_is_asked_about():
    text = by_features(table(), above={"PAM50": np.arange(24) % 3})

    with pytest.raises(InputError, match="--labels 'PAM50' or --features 'PAM50'"):
        read_texts(text)
    assert_holds(read_texts(text, labels="PAM50"), table())


def test_a_row_of_labels_shows_that_samples_are_in_columns():
    view = table(features=["alanine", "citrate", "glucose"])

    assert_holds(read_texts(by_features(view, "Sample", above={"Label": np.arange(24) % 2})), view)


def test_text_in_a_samples_column_is_placed():
    view = COUNTS.astype(object)
    view.iloc[3, 5:] = "ND"

    with pytest.raises(InputError, match=f"column 'S04', row '{GENES[5]}': 'ND'"):
        read_texts(by_features(view))
    assert_holds(read_texts(by_features(view), missing="ND"), COUNTS.mask(view == "ND"))


@pytest.mark.parametrize(
    "first, second",
    [
        ("{}", "{}_FPKM"),
        ("LFQ intensity {}", "iBAQ {}"),
        ("{} Spectral Count", "{} MaxLFQ Intensity"),
        ("{}.AVG_Beta", "{}.Intensity"),
    ],
)
def test_two_measures_of_one_sample_are_not_two_samples(first, second):
    both = pd.concat([COUNTS.rename(index=first.format), COUNTS.rename(index=second.format)])

    with pytest.raises(InputError, match="several columns for one sample"):
        read_texts(by_features(both, "gene_id"))


@pytest.mark.parametrize("space", " .")
def test_maxquant_gives_its_lfq_intensities_without_decoys(space):
    kinds = [COUNTS.add_prefix(f"{kind} ", axis=0) for kind in ("Peptides", "LFQ intensity")]
    kinds[0] = kinds[0] // 100
    before = {"Majority protein IDs": "P1;P2", "Intensity": 5}
    after = {"Reverse": [""] * 39 + ["+"], "id": range(40)}

    dataset = read_texts(
        by_features(pd.concat(kinds), "Protein IDs", before, after).replace(" ", space)
    )

    assert_holds(dataset, COUNTS.iloc[:, :39])


def test_gct_is_read_by_its_size_line():
    plain = by_features(COUNTS, "Name", {"Description": 7})
    annotated = by_features(COUNTS, "id", {"S00": 1, "odd": 2}, above={"dose": 0.5, "class": KINDS})

    assert_holds(read_texts(f"#1.2\n40\t24\n{plain}"), COUNTS)
    assert_holds(read_texts(f"#1.2\t\t\r\n40\t24\t\r\n{plain}"), COUNTS)
    dataset = read_texts(f"#1.3\n40\t24\t2\t2\n{annotated}")
    assert_holds(dataset, COUNTS)
    assert dataset.labels.tolist() == KINDS.tolist()
    for sizes in ("41\t24", "40\t20000000000"):
        with pytest.raises(InputError, match="size line declares"):
            read_texts(f"#1.2\n{sizes}\n{plain}")


@pytest.mark.parametrize("codes", [np.arange(24) % 3, np.arange(24) % 3 + 1, KINDS])
def test_cls_names_the_classes(codes):
    Path("a.cls").write_text(f"24 3 1\n# liver lung skin\n{' '.join(map(str, codes))}\n")

    assert read_texts(by_features(COUNTS), labels="a.cls").labels.tolist() == KINDS.tolist()


def test_a_geo_series_matrix_must_be_whole():
    head = '!Series_title\t"A, b"\n' + "!Sample_title" + '\t"biopsy"' * 24 + "\n"
    head = head * 80 + "!series_matrix_table_begin\n"
    body, end = by_features(COUNTS, "ID_REF"), "!series_matrix_table_end\n"

    assert_holds(read_texts(head + body + end), COUNTS)
    with pytest.raises(InputError, match="cut short"):
        read_texts(head + body)
    with pytest.raises(InputError, match="supplementary"):
        read_texts(head + body.partition("\n")[0] + "\n" + end)


def test_a_table_from_write_table_keeps_its_ids_after_a_spreadsheet():
    header, body = COUNTS.T.to_csv(index_label=False).split("\n", 1)

    assert_holds(read_texts(f"{header},\n{body}"), COUNTS)
