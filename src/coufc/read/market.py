"""Load Matrix Market files, with the lists of names beside them, and Cell Ranger's HDF5."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
from scipy import io, sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.cells import as_text
from coufc.read.limits import need_axes, need_nodes, unpacked
from coufc.read.parts import Contents, Options, Part, Row, listing
from coufc.read.text import read_utf8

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
    path = matrix_in_folder(path) if path.is_dir() else path
    matrix = _read_matrix(path)
    part = Part(name, str(path), matrix)
    samples, features = _list_beside(path, _SAMPLE_LISTS), _list_beside(path, _FEATURE_LISTS)
    # Lists of terms and of genes go with matrices that have the samples in columns.
    in_columns = bool(samples or features) and _fits(matrix.shape[::-1], samples, features)
    part.can_turn = not (samples or features)
    if part.can_turn:
        samples, features = _list_beside(path, _ROW_LISTS), _list_beside(path, _COLUMN_LISTS)
    if in_columns:
        part.matrix, part.is_turned = matrix.T, True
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
    contents = Contents([part], notes=[f"{path}: names are from {listing(lists)}."] * bool(lists))
    if features and min(map(len, features[1])) > 2:
        contents.views = [*part.split_by_kind(_column(features[1], 2))]
    return contents


def _read_matrix(path: Path) -> Matrix:
    data = unpacked(path)
    # SciPy would drop the fractions under a banner that says integer, and crashes on a last line
    # that breaks off, or on a NUL.
    banner = data[:200].partition(b"\n")[0]
    real = re.sub(rb"(?i)integer", b"real", banner)
    data = b"".join([real, memoryview(data)[len(banner) :], b"\n"])
    sizes = re.search(rb"(?m)^[ \t]*(\d+)[ \t]+(\d+)[ \t]*(\d*)", data)
    if not sizes or any(data.find(mark, sizes.end()) >= 0 for mark in (b"\0", b",")):
        raise ValueError("it has no size line, or has entries that are not plain numbers")
    rows, columns = int(sizes[1]), int(sizes[2])
    entries = int(sizes[3] or rows * columns // 2)
    if 2 * entries > len(data):
        raise InputError(
            f"{path} declares {entries:,} entries, but has only {len(data):,} bytes. It may be cut "
            "short: copy it again."
        )
    need_axes(rows, columns)
    return io.mmread(BytesIO(data))


def read_cell_ranger(path: Path, name: str, options: Options) -> Contents:
    """Version 3 on has one group, "matrix"; earlier ones have a group for each genome."""
    import h5py

    from coufc.read.annotated import read_annotated

    contents = Contents()
    with h5py.File(path, "r", locking=False) as file:
        if "obs" in file or "mod" in file:
            return read_annotated(path, name, options)
        groups = {key: own for key, own in file.items() if isinstance(own, h5py.Group)}
        for key, group in groups.items():
            if {"barcodes", "data", "indices", "indptr", "shape"} <= set(group):
                need_nodes(group)
                stored = tuple(group[part][()] for part in ("data", "indices", "indptr"))
                features = as_text(group.get("features/name", group.get("gene_names")))
                ids = as_text(group["barcodes"])
                if list(group["shape"]) != [len(features), len(ids)]:
                    raise ValueError("its shape differs from its lists of features and barcodes")
                matrix = sparse.csr_array(stored, shape=(len(ids), len(features)))
                matrix.check_format()
                title = name if key == "matrix" or len(groups) == 1 else key
                part = Part(title, str(path), matrix, ids, features, True, can_turn=False)
                contents.views += part.split_by_kind(
                    as_text(group.get("features/feature_type", []))
                )
    if not contents.views:
        raise InputError(
            f"{path} is HDF5, but neither Cell Ranger's matrix nor AnnData. Save it as .h5ad, "
            ".npz or CSV."
        )
    return contents


NameList = tuple[Path, list[Row]]


def name_lists(path: Path) -> list[Path]:
    """The files beside a matrix that may name its rows and columns."""
    roles = (_SAMPLE_LISTS, _FEATURE_LISTS, _ROW_LISTS, _COLUMN_LISTS)
    return [file for role in roles if (file := _file_beside(path, role))]


def _list_beside(path: Path, roles: str) -> NameList | None:
    if not (file := _file_beside(path, roles)):
        return None
    lines = read_utf8(file)[0].decode().splitlines()
    return file, [line.strip().split("\t") for line in lines if line.strip()]


def _file_beside(path: Path, roles: str) -> Path | None:
    stem = re.escape(re.sub(r"[._-]?(matrix)?\.mtx(\.\w+)?$", "", path.name, flags=re.I))
    ending = rf"[._-]?({roles})(\.(tsv|txt|csv))?(\.gz)?"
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
