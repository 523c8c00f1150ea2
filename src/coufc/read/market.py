"""Load Matrix Market files, with the lists of names beside them, and Cell Ranger's HDF5."""

import re
from io import BytesIO
from pathlib import Path

import h5py
import numpy as np
from scipy import io, sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.annotated import read_annotated
from coufc.read.cells import as_text
from coufc.read.limits import need_axes, need_nodes, unpacked
from coufc.read.parts import Contents, Options, Part, listing
from coufc.read.text import read_utf8

_LISTS = {
    "samples": "docs|barcodes|samples|cells|ids|obs",
    "features": "terms|features|genes|peaks|vocab|var",
    "rows": "(mtx_)?row(s|_?names)?",
    "columns": "(mtx_)?col(s|umns|_?names)?",
}


def matrix_in_folder(folder: Path) -> Path:
    found = sorted(path for path in folder.iterdir() if re.search(r"\.mtx(\.\w+)?$", path.name))
    if len(found) != 1:
        raise InputError(
            f"{folder} is a folder with {len(found)} Matrix Market files. Give a folder that "
            f"holds one, as Cell Ranger writes it, or name the files, as in {folder / '*.csv'}."
        )
    return found[0]


def name_lists(path: Path) -> dict[str, Path]:
    """The files beside a matrix that list its samples, features, rows or columns."""
    stem = re.escape(re.sub(r"[._-]?(matrix)?\.mtx(\.\w+)?$", "", path.name, flags=re.I))
    siblings = sorted(file for file in path.parent.iterdir() if file.is_file())
    is_alone = sum(".mtx" in file.suffixes for file in siblings) == 1
    return {  # a list that bears the matrix's name comes last, and so counts
        role: file
        for start in [""] * is_alone + [rf"{stem}([._-]?matrix)?"]
        for role, words in _LISTS.items()
        for file in reversed(siblings)
        if re.fullmatch(rf"{start}[._-]?({words})(\.(tsv|txt|csv))?(\.gz)?", file.name, re.I)
    }


def read_market(path: Path, name: str, options: Options) -> Contents:
    path = matrix_in_folder(path) if path.is_dir() else path
    part, beside = Part(name, str(path), _read_matrix(path)), name_lists(path)
    part.can_turn = not beside.keys() & {"samples", "features"}
    files = list(map(beside.get, ("rows", "columns") if part.can_turn else ("samples", "features")))
    samples, features = lists = [_read_list(file) if file else [] for file in files]

    def fits(*shape: int) -> bool:
        return all(len(own[0]) == size for own, size in zip(lists, shape, strict=True) if own)

    # Lists of terms and of genes go with matrices that have the samples in columns.
    if not part.can_turn and fits(*part.matrix.T.shape):
        part.matrix, part.is_turned = part.matrix.T, True
    elif not fits(*part.matrix.shape):
        lengths = (f"{f} lists {len(own[0])}" for f, own in zip(files, lists, strict=True) if own)
        raise InputError(
            f"{path} is {part.matrix.shape[0]} x {part.matrix.shape[1]}, but {listing(lengths)}. "
            "Each list needs one line for each row or column, and no header."
        )
    # Cell Ranger's columns are the feature's id, its name and its kind.
    part.ids = samples[0] if samples else None
    part.features = features[:2][-1] if features else None
    parts = part.split_by_kind(features[2]) if len(features) > 2 else [part]
    used = listing(file.name for file in files if file)
    return Contents([*parts], notes=[f"{path}: names are from {used}."] if used else [])


def _read_list(path: Path) -> list[Array]:
    """The columns that every line has."""
    lines = read_utf8(path)[0].decode().splitlines()
    rows = [line.strip().split("\t") for line in lines if line.strip()]
    return [np.strings.strip(column, '"') for column in zip(*rows, strict=False)]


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
    contents = Contents()
    with h5py.File(path, "r", locking=False) as file:
        if "obs" in file or "mod" in file:
            return read_annotated(path, name, options)
        groups = {key: own for key, own in file.items() if f"{key}/barcodes" in file}
        for key, group in groups.items():
            need_nodes(group)
            stored = tuple(group[part][()] for part in ("data", "indices", "indptr"))
            matrix = sparse.csr_array(stored, shape=tuple(group["shape"])[::-1])
            matrix.check_format()
            ids, title = as_text(group["barcodes"]), key if len(groups) > 1 else name
            features = as_text(group.get("features/name", group.get("gene_names")))
            part = Part(title, str(path), matrix, ids, features, is_turned=True, can_turn=False)
            contents.views += part.split_by_kind(as_text(group.get("features/feature_type", [])))
    if not groups:
        raise InputError(
            f"{path} is HDF5, but neither Cell Ranger's matrix nor AnnData. Save it as .h5ad, "
            ".npz or CSV."
        )
    return contents
