"""Tables whose format itself says where the samples are, and texts that are no tables."""

import re

import numpy as np

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.parts import Grid, Row
from coufc.read.text import Text

_OTHER_FORMATS = {
    rb"(?im)^@relation\s": "is Weka's ARFF, which is not read. Save it from Weka as CSV.",
    rb"\A(#.*\n)*\S*( +(qid:)?\d+:[-+.\deE]+){2,}\s": "is in LIBSVM's index:value format, which is "
    "not read. Load it with sklearn.datasets.load_svmlight_file, and use scipy.sparse.save_npz.",
    rb"\A##fileformat=VCF": "is a VCF file, which is not read. Export it with plink --recode A.",
    rb"\tVariant_Classification\t": "lists mutations, as a MAF file does. Count them in a table of "
    "genes by samples, as maftools' mutCountMatrix does.",
    rb"\A%%MatrixMarket": "is a Matrix Market file. Give it the ending .mtx.",
    rb"\A\^(DATABASE|SERIES) = ": "is GEO's SOFT format. Download the series matrix instead.",
    rb"\A\s*(\{\s*\"|\[\s*[\[{])": "is JSON, which is not read. Save it as a table, in CSV.",
    rb"(?i)\A\s*<(!doctype|html|\?xml)": "is a web page or XML. Download the table itself, as CSV.",
    rb"\Aversion https://git-lfs": "only points to a file in Git LFS. Fetch it with git lfs pull.",
    rb"!series_matrix_table_begin.*\n.*\n!series": "is a GEO series matrix without values, as is "
    "usual for sequencing. Download the counts from the series' supplementary files.",
}
_MAXQUANT_COLUMNS = "majority protein ids|leading (razor )?proteins?|pep"
_MAXQUANT_MEASURES = ("LFQ intensity ", "Reporter intensity corrected ", "Intensity ")
_MAXQUANT_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")


def refuse_other_formats(text: Text) -> None:
    top = text.data[: 2**18]
    for pattern, problem in _OTHER_FORMATS.items():
        if re.search(pattern, top):
            raise InputError(f"{text.source} {problem}")
    if top.startswith(b"!Series_") and b"!series_matrix_table_end" not in text.data[-(2**18) :]:
        raise InputError(f"{text.source} is cut short, before its table ends. Download it again.")


def gct_sizes(above: list[Row], source: str) -> list[int]:
    """The numbers of features, samples, columns of facts and rows of facts; none if not GCT."""
    if not above or above[0][0] not in ("#1.2", "#1.3"):
        return []
    sizes = " ".join(above[-1]).strip()
    if not re.fullmatch(r"\d{1,99}( \d{1,99})(( \d{1,9}){2})?", " ".join(sizes.split()), re.A):
        raise InputError(f"{source} begins as a GCT file, but lacks its sizes. Save it again.")
    return [*map(int, sizes.split()), 1, 0][:4]


def gct_samples(grid: Grid, sizes: list[int]) -> dict[int, str]:
    samples = dict(list(enumerate(grid.header or []))[1 + sizes[2] :])
    rows = int((grid.cells(0) != "").sum())
    if sizes[0] not in (rows, len(grid.numbers)) or sizes[1] != len(samples):
        raise InputError(
            f"{grid.source}: the GCT size line declares {sizes[0]:,} rows and {sizes[1]:,} "
            f"samples, but there are {rows:,} and {len(samples):,}. If the file is cut short, "
            "copy it again; if it was edited, correct that line."
        )
    return samples


def maxquant_samples(grid: Grid, notes: list[str]) -> dict[int, str]:
    """The columns of the best measure, if the table is MaxQuant's. Flagged rows are taken out."""
    if not any(names.means(name, _MAXQUANT_COLUMNS) for name in (grid.header or [])[:60]):
        return {}
    header = grid.header or []
    spaced = [name.replace(".", " ") for name in header]  # R's read.delim leaves dots
    for start in _MAXQUANT_MEASURES:
        if found := [at for at, name in enumerate(spaced) if name.startswith(start)]:
            flags = [grid.cells(spaced.index(f)) == "+" for f in _MAXQUANT_FLAGS if f in spaced]
            flagged = np.any([np.zeros(len(grid.numbers), bool), *flags], axis=0)
            grid.keep_rows(~flagged)
            notes.append(
                f"{grid.source}: took MaxQuant's '{start.strip()}' columns, with zeros as they "
                f"are, and left out {flagged.sum()} decoy, contaminant or site-only protein(s)."
            )
            return {at: header[at][len(start) :] for at in found}
    return {}


def refuse_mixed_measures(samples: list[str], source: str) -> None:
    """S1_count beside S1_TPM are not two samples."""
    seen: dict[str, str] = {}
    for name in samples[:5000]:
        rest = " ".join(re.sub(names.MEASURE, "", names.words(name)).split())
        if names.words(seen.setdefault(rest, name)) != names.words(name):
            raise InputError(
                f"{source} has several columns for one sample, such as '{seen[rest]}' and "
                f"'{name}'. Keep one kind of count or intensity, with a column for each sample."
            )
