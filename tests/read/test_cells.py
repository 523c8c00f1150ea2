"""Separators, marks, codes for gaps, encodings, and long tables."""

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from tests.read.conftest import SAMPLES, assert_holds, read_texts, table

pytestmark = pytest.mark.usefixtures("here")

NAMES = ["fat", "sugar", "salt", "fibre"]
LEVELS = table(features=NAMES).rename_axis("sample")
COUNTS = table(features=NAMES, most=3000).rename_axis("sample")


def shown(view, pattern, thousands, decimal="."):
    marks = str.maketrans({",": thousands, ".": decimal})
    return view.map(lambda value: pattern.format(value).translate(marks))


@pytest.mark.parametrize(
    "separator, thousands, decimal",
    [
        ("\t", ",", "."),
        (",", ",", "."),
        (";", ".", ","),
        (";", " ", ","),
        (";", "\u202f", ","),
        ("\t", "\xa0", ","),
        (";", "'", "."),
    ],
)
@pytest.mark.parametrize(
    "view, pattern", [(COUNTS, "{:,}"), (COUNTS * 999, "{:,}"), (COUNTS + 0.25, "{:,.2f}")]
)
def test_thousands_marks_are_read(separator, thousands, decimal, view, pattern):
    if view.max().max() > 10**6:
        view = view.clip(lower=10**6)

    assert_holds(read_texts(shown(view, pattern, thousands, decimal).to_csv(sep=separator)), view)


@pytest.mark.parametrize(
    "view, separator, mark",
    [
        (COUNTS + 1000, "\t", ","),
        (COUNTS, ";", ","),
        (COUNTS, "\t", "."),
        (COUNTS + 1000, ",", ","),
        (COUNTS + 1000, ";", "."),
    ],
)
def test_a_mark_that_could_be_either_is_asked_about(view, separator, mark):
    text = shown(view, "{:,}", mark).to_csv(sep=separator)
    as_thousands, as_decimal = ("point", "comma") if mark == "," else ("comma", "point")

    with pytest.raises(InputError, match=r"thousands.*--decimal"):
        read_texts(text)
    assert_holds(read_texts(text, decimal=as_thousands), view)
    assert_holds(read_texts(text, decimal=as_decimal), view.where(view < 1000, view / 1000))


@pytest.mark.parametrize("separator, cell", [("\t", "1,199"), (";", "1.199"), (";", "1,199")])
def test_a_lone_mark_far_down_is_never_made_a_fraction(separator, cell):
    view = table(range(5000), NAMES, most=1000).astype(object)
    view.iloc[3333, 2] = cell

    with pytest.raises(InputError, match="--decimal"):
        read_texts(view.to_csv(sep=separator))


@pytest.mark.parametrize(
    "code",
    ["-2147483648", "-999", "-9999.0", "-99.9", "-9999.99", "-2.15E+09", "#DIV/0!", "[Unknown]"],
)
def test_a_code_for_a_gap_is_a_gap(code):
    view = LEVELS.mask(LEVELS > 9)

    assert_holds(read_texts(view.to_csv(na_rep=code)), view)


def test_a_code_among_its_like_or_kept_on_request_is_a_number():
    spread = table(features=NAMES, most=2000) - 1000
    spread.iloc[0] = [-999, -99, 999, -666]
    coded = LEVELS.mask(LEVELS > 9, -999)

    assert_holds(read_texts(spread.to_csv(index_label="sample")), spread)
    assert_holds(read_texts((COUNTS % 4 - 1).to_csv()), COUNTS % 4 - 1)
    assert_holds(read_texts(coded.to_csv(), missing="none"), coded)


@pytest.mark.parametrize("code", ["99", "9999", "-1", "-9", "-888", "1e+30", "ND", "-"])
def test_a_doubtful_code_is_asked_about(code):
    view = LEVELS.mask(LEVELS > 9)

    with pytest.raises(InputError, match=f"--missing='?{code[:2]}"):
        read_texts(view.to_csv(na_rep=code))
    assert_holds(read_texts(view.to_csv(na_rep=code), missing=[code]), view)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["µg/L", "°C", "é", "€", "Müller ± ß"])
def test_names_survive_each_encoding(encoding, name):
    view = LEVELS.rename(index={"S24": name}, columns={"salt": name})

    assert_holds(read_texts(view.to_csv().encode(encoding)), view)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("corner", ["sample", "", "well"])
@pytest.mark.parametrize("in_header, in_rows", [(0, 1), (1, 0), (1, 1), (0, 2), (3, 3)])
def test_a_closing_separator_shifts_nothing(separator, corner, in_header, in_rows):
    header, *rows = LEVELS.to_csv(sep=separator, index_label=corner).splitlines()
    lines = [header + separator * in_header, *(row + separator * in_rows for row in rows)]

    assert_holds(read_texts("\n".join(lines)), LEVELS)


def test_two_tables_in_a_file_are_refused():
    below = LEVELS[NAMES[:2]].to_csv() + "\nSummary\n" + LEVELS.describe().to_csv()
    beside = pd.concat([LEVELS.reset_index(), LEVELS[::-1].reset_index()], axis=1)

    with pytest.raises(InputError, match="table that begins at line 28"):
        read_texts(below)
    with pytest.raises(InputError, match="side by side"):
        read_texts(beside.to_csv(index=False))


def test_a_long_preamble_and_a_row_of_units_are_skipped():
    preamble = "[Header]\n" + "".join(f"Setting {n},{n}\n" for n in range(150)) + "[Data]\n"
    view = table(features=[*NAMES, "iron", "zinc"])
    header, body = view.to_csv(index_label="sample").split("\n", 1)

    assert_holds(read_texts(f"{preamble}{header}\n,g,g,mg,g,mg,mg\n{body}# end of run\n"), view)


@pytest.mark.parametrize("decimal, separator", [(".", ","), (",", ";")])
def test_a_very_wide_table_reads_as_a_narrow_one(decimal, separator):
    view = table(["007", "NA", "7"], [f"cg{number:08}" for number in range(50_001)])
    view = view.mask(view > 15)
    text = view.assign(label=["None", "a", "a"]).to_csv(sep=separator, decimal=decimal)

    dataset = read_texts(text)

    assert_holds(dataset, view)
    assert dataset.labels.tolist() == ["None", "a", "a"]
    with pytest.raises(InputError, match="line 5 has 2 cell"):
        read_texts(text + f"x{separator}1\n" + text.split("\n", 1)[1] * 2)


LONG = LEVELS.rename_axis(columns="feature").stack().rename("value").reset_index()


@pytest.mark.parametrize(
    "text",
    [
        LONG.to_csv(index=False),
        LONG.to_csv(),
        LONG[["feature", "value", "sample"]].to_csv(index=False),
        LONG.set_axis(["Var1", "Var2", "value"], axis=1).to_csv(),
        LONG.set_axis(["patient", "name", "value"], axis=1).to_csv(index=False),
        LONG.set_axis(["Var1", "Var2", "value"], axis=1).to_csv(index=False),
        LONG[["feature", "sample", "value"]]
        .set_axis(["gene", "line", "tpm"], axis=1)
        .to_csv(index=False),
    ],
)
def test_a_long_table_is_pivoted(text):
    assert_holds(read_texts(text), LEVELS)


def test_a_long_table_may_hold_several_views():
    dataset = read_texts(
        LONG.assign(view=["big", "big", "small", "small"] * 24).to_csv(index=False)
    )

    assert dataset.view_names == ["big", "small"]
    assert_holds(dataset, LEVELS[NAMES[:2]], LEVELS[NAMES[2:]])


@pytest.mark.parametrize(
    "long", [LONG.assign(error=0.5), pd.concat([LONG, LONG[:1]]), LONG.assign(value=3)[1:]]
)
def test_a_long_table_that_leaves_a_choice_is_refused(long):
    with pytest.raises(InputError, match=r"long table.*[pP]ivot"):
        read_texts(long.to_csv(index=False))


def test_rankings_never_pair_the_rows():
    rng = np.random.default_rng(0)
    first, second = (LEVELS.reset_index(drop=True).copy() for _ in range(2))
    first.insert(0, "sprint", rng.permutation(24) + 1)
    second.insert(0, "jump", rng.permutation(24) + 1)
    texts = first.to_csv(index=False), second.to_csv(index=False)

    with pytest.raises(InputError, match="--id-column"):
        read_texts(*texts)
    np.testing.assert_array_equal(read_texts(*texts, id_column="none").views[1], second)


@pytest.mark.parametrize("name", ["NO", "protein", "index", "rank", "genes", "eid"])
def test_a_first_column_named_like_ids_and_like_a_measure_is_asked_about(name):
    view = LEVELS.reset_index(drop=True)
    view.insert(0, name, np.arange(24, 0, -1) ** (1 if name == "rank" else 2))

    with pytest.raises(InputError, match=f"--features '{name}'"):
        read_texts(view.to_csv(index=False))
    np.testing.assert_array_equal(
        read_texts(view.to_csv(index=False), features=name).views[0], view
    )


def test_row_numbers_from_r_and_from_pandas_are_not_matched_one_off():
    from_zero = LEVELS.reset_index(drop=True)
    from_one = from_zero.set_axis(range(1, 25))

    with pytest.raises(InputError, match="--id-column none"):
        read_texts(from_zero.to_csv(), from_one.to_csv())
    np.testing.assert_array_equal(
        *read_texts(from_zero.to_csv(), from_one.to_csv(), id_column="none").views
    )


def test_row_numbers_that_r_saved_twice_are_no_feature():
    view = LEVELS.reset_index().set_axis(range(1, 25)).rename_axis("X").reset_index()

    assert_holds(read_texts(view.to_csv()), LEVELS)


def test_a_named_column_that_every_table_has_is_asked_about():
    views = [
        LEVELS.assign(age=np.arange(24) % 4 + 6),
        (2 * LEVELS).assign(age=np.arange(24) % 4 + 6),
    ]
    texts = [view.to_csv() for view in views]

    with pytest.raises(InputError, match=r"--labels 'age'.*--features 'age'"):
        read_texts(*texts)
    assert_holds(read_texts(*texts, features="age"), *views)
    assert read_texts(*texts, labels="age").samples.tolist() == SAMPLES


def test_mothurs_bookkeeping_is_no_feature():
    otus = table(features=["Otu01", "Otu02", "Otu03"], most=50)
    first = pd.DataFrame({"label": 0.03, "Group": SAMPLES, "numOtus": 3}, SAMPLES)

    assert_holds(read_texts(first.join(otus).to_csv(sep="\t", index=False)), otus)


@pytest.mark.parametrize("rows", [{"All": "sum"}, {"Mean": "mean", "Std. Dev.": "std"}])
def test_summaries_are_no_samples(rows):
    summaries = LEVELS.agg(list(rows.values())).set_axis(list(rows))

    assert_holds(read_texts(pd.concat([LEVELS, summaries]).to_csv()), LEVELS)


def test_plinks_pedigree_is_no_feature():
    dosages = table(features=["rs101_A", "rs102_C", "rs103_T"], most=3)
    pedigree = {"FID": 0, "IID": SAMPLES, "PAT": 0, "MAT": 0, "SEX": 1, "PHENOTYPE": -9}
    text = pd.DataFrame(pedigree, SAMPLES).join(dosages).to_csv(sep=" ", index=False)

    assert_holds(read_texts(text), dosages)


@pytest.mark.parametrize("header", [True, False])
def test_ids_that_begin_like_comments_are_ids(header):
    view = LEVELS.rename(index={"S01": "#1", "S24": "#24"})

    assert read_texts(view.to_csv(header=header)).samples.tolist() == list(view.index)


def test_scattered_numbers_named_like_classes_are_asked_about():
    with pytest.raises(InputError, match="--features 'Y'"):
        read_texts(LEVELS.assign(Y=np.arange(24) * 7, Zr=1).to_csv())
