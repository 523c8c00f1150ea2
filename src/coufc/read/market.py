"""Read Matrix Market files, with the lists of names that lie beside them."""

import re
import shutil
from io import BytesIO
from pathlib import Path

import numpy as np
from scipy import io, sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.layout import Row
from coufc.read.parts import Contents, Options, Part, listing
from coufc.read.text import OPENERS, open_text

_SAMPLE_LISTS = "docs|barcodes|samples|cells|ids|obs"
_FEATURE_LISTS = "terms|features|genes|peaks|vocab|var"
_ROW_LISTS = "(mtx_)?row(s|_?names)?"
_COLUMN_LISTS = "(mtx_)?col(s|umns|_?names)?"


def matrix_in_folder(folder: Path) -> Path:
    found = sorted(path for path in folder.iterdir() if re.search(r"\.mtx(\.\w+)?$", path.name))
    if len(found) != 1:
        raise InputError(
            f"{folder} is a folder with {len(found)} Matrix Market files. Give a folder that "
            f"holds one, as Cell Ranger writes it, or name the files, as in {folder / '*.csv'}."
        )
    return found[0]


def read_market(path: Path, name: str, options: Options) -> Contents:
    matrix = _read_matrix(path)
    part = Part(name, str(path), sparse.csr_array(matrix) if sparse.issparse(matrix) else matrix)
    samples, features = _list_beside(path, _SAMPLE_LISTS), _list_beside(path, _FEATURE_LISTS)
    # Lists of terms and of genes go with matrices that have the samples in columns.
    in_columns = bool(samples or features) and _fits(matrix.shape[::-1], samples, features)
    part.is_oriented = bool(samples or features)
    if not part.is_oriented:
        samples, features = _list_beside(path, _ROW_LISTS), _list_beside(path, _COLUMN_LISTS)
    if in_columns:
        part.transpose()
    elif not _fits(matrix.shape, samples, features):
        lengths = listing(
            f"{file} lists {len(rows)}" for file, rows in filter(None, (samples, features))
        )
        raise InputError(
            f"{path} is {matrix.shape[0]} x {matrix.shape[1]}, but {lengths}. "
            "Each list needs one line for each row or column, and no header."
        )
    part.ids = _column(samples[1], 0) if samples else None
    if features:
        # Cell Ranger's columns are the feature's id, its name and its kind.
        part.features = _column(features[1], int(min(map(len, features[1])) > 1))
    lists = [file.name for file, _ in filter(None, (samples, features))]
    note = f"{path}: samples are in {'columns' if in_columns or options.turns(name) else 'rows'}"
    contents = Contents(
        [part], notes=[note + (f"; names are from {listing(lists)}." if lists else ".")]
    )
    if features and min(map(len, features[1])) > 2:
        contents.parts = part.split_by_kind(_column(features[1], 2))
    return contents


def _read_matrix(path: Path) -> Matrix:
    with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream, BytesIO() as text:
        shutil.copyfileobj(stream, text)
        text.write(b"\n")  # SciPy crashes on a last line that breaks off
        text.seek(0)
        return io.mmread(text)


NameList = tuple[Path, list[Row]]


def name_lists(path: Path) -> list[Path]:
    """The files beside a matrix that may name its rows and columns."""
    roles = (_SAMPLE_LISTS, _FEATURE_LISTS, _ROW_LISTS, _COLUMN_LISTS)
    return [file for role in roles if (file := _file_beside(path, role))]


def _list_beside(path: Path, roles: str) -> NameList | None:
    if not (file := _file_beside(path, roles)):
        return None
    with open_text(file) as stream:
        return file, [line.strip().split("\t") for line in stream if line.strip()]


def _file_beside(path: Path, roles: str) -> Path | None:
    stem = re.escape(re.sub(r"[._-]?(matrix)?\.mtx(\.\w+)?$", "", path.name, flags=re.I))
    ending = rf"[._-]?({roles})(\.(tsv|txt))?(\.gz)?"
    patterns = [rf"{stem}([._-]?matrix)?{ending}"]
    siblings = sorted(path.parent.iterdir())
    if sum(".mtx" in file.suffixes for file in siblings) == 1:
        patterns.append(ending)
    for pattern in patterns:
        for file in siblings:
            if file.is_file() and re.fullmatch(pattern, file.name, re.I):
                return file
    return None


def _fits(shape: tuple[int, ...], rows: NameList | None, columns: NameList | None) -> bool:
    return all(
        not names or len(names[1]) == size
        for names, size in zip((rows, columns), shape, strict=True)
    )


def _column(rows: list[Row], position: int) -> Array:
    return np.array([row[position].strip('"') for row in rows], dtype=str)
