"""A known data set in a random mix of styles comes back exactly, or is refused."""

import csv
import gzip
import io
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import io as matrix_io
from scipy import sparse

from coufc import InputError
from coufc.read.files import read_dataset
from coufc.read.sheet import read_sheet
from tests.read.conftest import table

pytestmark = pytest.mark.usefixtures("here")

SAMPLES = ["S{:02}", "patient {}", "{}-B", "TCGA-AB-10{:02}-01", "GSM100{:02}", "ctrl_{}"]
FEATURES = ["ENSG000001{:05}", "cg{:08}", "gene{}", "{}_at", "OTU_{}"]


def cell(value, thousands, decimal, gap):
    if np.isnan(value):
        return gap
    text = f"{value:,.0f}" if value.is_integer() else f"{value:,}"
    return text.translate(str.maketrans({",": thousands, ".": decimal}))


def written(rng, view):
    """The bytes of a file that holds this view."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def sometimes():
        return rng.random() < 0.25

    separator = pick(",", ",", "\t", "\t", ";", "|", " ")
    decimal = pick(".", ".", ",")
    thousands = pick("", "", "", "," if decimal == "." else ".", "\xa0")
    gap, is_turned = pick("NA", "", "NaN", "#N/A", "-2147483648"), pick(True, False)
    gap = "NA" if separator == " " else gap
    view = view.T if is_turned else view
    corner = pick("", "gene", "ID_REF", "sample", "Name") if is_turned else pick("", "id", "sample")
    rows = [[corner, *view.columns]]
    rows += [
        [name, *(cell(x, thousands, decimal, gap) for x in row)]
        for name, row in zip(view.index, view.to_numpy(float).tolist(), strict=True)
    ]
    if is_turned and sometimes():
        rows.insert(1, ["tissue", *(pick("liver", "lung") for _ in view.columns)])
    if is_turned and sometimes():
        rows.insert(
            pick(1, len(rows)), [pick("__no_feature", "N_unmapped"), *["70"] * view.shape[1]]
        )
    for title, fact in (("Length", "812"), ("gene_name", "ACTB"), ("Entrez_Gene_Id", "7157")):
        if is_turned and sometimes():
            at = pick(1, len(rows[0]))
            rows = [[*row[:at], fact if n else title, *row[at:]] for n, row in enumerate(rows)]
    if not corner and (sometimes() or separator == " "):
        del rows[0][0]
    elif separator != " " and sometimes():
        first = pick(0, 1)
        rows[first:] = [[*row, ""] for row in rows[first:]]
    text = io.StringIO()
    text.write(pick("", "", "# made on Monday, by R\n", "Results of run 7\n\n"))
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(
        text, delimiter=separator, lineterminator=pick("\n", "\r\n", "\r"), quoting=quoting
    ).writerows(rows)
    return text.getvalue().encode(pick("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"))


def planted(rng):
    samples = list(map(str(rng.choice(SAMPLES)).format, rng.permutation(rng.integers(8, 40)) + 1))
    views = []
    for seed in rng.integers(10**6, size=rng.integers(1, 4)):
        features = list(map(str(rng.choice(FEATURES)).format, range(rng.integers(5, 30))))
        view = table(samples, features, rng.choice([None, 20, 5000, 10**7]), seed)
        views.append(view.mask(rng.random(view.shape) < rng.choice([0, 0.03])))
    return views


def test_a_data_set_comes_back_exactly_or_is_refused():
    refused = 0
    for seed in range(250):
        rng = np.random.default_rng(seed)
        views = planted(rng)
        paths = [Path(f"{at}.txt{rng.choice(['', '.gz'])}") for at in range(len(views))]
        for at, (path, view) in enumerate(zip(paths, views, strict=True)):
            if at:
                view = view.sample(frac=1, random_state=seed)
            if at and rng.random() < 0.3:  # as R's read.csv leaves them
                view.index = view.index.str.replace("[- ]", ".", regex=True)
                view.index = view.index.str.replace(r"^(\d)", r"X\1", regex=True)
            data = written(rng, view)
            path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        try:
            dataset = read_dataset(paths)
        except InputError:
            refused += 1
            continue
        assert dataset.samples.tolist() == list(views[0].index), seed
        for at, view in enumerate(views):
            assert dataset.features(at).tolist() == list(view.columns), seed
            np.testing.assert_array_equal(dataset.views[at], view, f"seed {seed}")
    assert refused < 30  # most are questions about 1,234


def mutated(rng, data):
    pieces = [
        b"\n",
        b"\r",
        b"\t",
        b",",
        b";",
        b'"',
        b" ",
        b"#",
        b"!",
        b"-",
        b"\0",
        b"\xff",
        b"1e999",
        b"9" * 30,
    ]
    for _ in range(rng.integers(1, 5)):
        start = rng.integers(min(len(data), rng.choice([60, 10**6])) + 1)
        end = start + rng.choice([0, 0, 1, 9, 200, 10**6])
        data = data[:start] + pieces[rng.integers(len(pieces))] * rng.integers(3) + data[end:]
    return data


def test_damaged_text_gives_a_data_set_or_a_message_of_ours():
    """A slip in a parser would surface as "cannot be read", with another error as its cause."""
    market = io.BytesIO()
    matrix_io.mmwrite(market, sparse.coo_array(np.eye(8)))
    view = table(range(1, 9), "abc")
    view.to_csv("view.csv")
    seeds = {
        "a.mtx": market.getvalue(),
        "a.gct": b"#1.3\n3\t8\t0\t0\n" + view.T.to_csv(sep="\t").encode(),
        "long.csv": view.stack().to_csv().encode(),
        "a.cls": b"8 2 1\n# a b\n0 0 0 0 1 1 1 1\n",
        "a.clist": b"a: 1,2,3\nb: 4,5\n",
        "labels.csv": (view["a"] > 3).to_csv().encode(),
        "column.csv": b"label\n" + b"a\nb\n" * 4,
    }
    for seed in range(600):
        rng = np.random.default_rng(seed)
        name = str(rng.choice([*seeds, "a.txt", "a.txt", "a.txt"]))
        Path(name).write_bytes(mutated(rng, seeds.get(name) or written(rng, planted(rng)[0])))
        as_labels = partial(read_dataset, "view.csv", labels=name)
        for attempt in (
            partial(read_dataset, name),
            as_labels,
            partial(read_sheet, name, view.index),
        ):
            try:
                attempt()
            except InputError as error:
                slips = IndexError, KeyError, TypeError, AttributeError, StopIteration, ValueError
                is_ours = name != "a.mtx" and not isinstance(error.__cause__, UnicodeError)
                assert not (is_ours and isinstance(error.__cause__, slips)), seed
