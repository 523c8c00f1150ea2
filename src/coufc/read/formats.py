"""Hand each file to the reader of its format. A format's library loads on first use."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy import sparse

from coufc.core.errors import InputError
from coufc.read.containers import labels_of_variables, split_variables
from coufc.read.labels import read_class_lists, read_label_table
from coufc.read.parts import Contents, Labels, Options, Part
from coufc.read.text import OPENERS, Text
from coufc.read.variables import Variables

_TEXT = ("a table", "text:read_text")
_FORMATS = {
    ".csv": _TEXT,
    ".tsv": _TEXT,
    ".tab": _TEXT,
    ".txt": _TEXT,
    ".dat": _TEXT,
    ".xlsx": ("an Excel workbook", "frames:read_workbook"),
    ".xlsm": ("an Excel workbook", "frames:read_workbook"),
    ".parquet": ("a Parquet file", "frames:read_parquet"),
    ".pq": ("a Parquet file", "frames:read_parquet"),
    ".npy": ("a NumPy file", "formats:read_container"),
    ".npz": ("a NumPy file", "formats:read_container"),
    ".mat": ("a MATLAB file", "formats:read_container"),
    ".mtx": ("a Matrix Market file", "market:read_market"),
    ".h5ad": ("an AnnData file", "annotated:read_annotated"),
    ".h5mu": ("a MuData file", "annotated:read_annotated"),
}
_NOT_READ = {
    **dict.fromkeys((".xls", ".ods"), "Save it as .xlsx or CSV."),
    **dict.fromkeys((".pkl", ".pickle", ".joblib", ".pt"), "Loading it could run code; save CSV."),
    **dict.fromkeys((".rds", ".rda", ".rdata"), "Save each view from R with write.csv."),
    **dict.fromkeys((".h5", ".hdf5", ".loom"), "Save it as .h5ad, .h5mu, .npz or CSV."),
    **dict.fromkeys((".zip", ".tar", ".tgz"), "Unpack it first."),
}


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, under any that tells the compression."""
    return (Path(path.stem) if path.suffix.lower() in OPENERS else path).suffix.lower()


def view_name(path: Path) -> str:
    """The file's name without its format; the folder's name for Cell Ranger's matrix.mtx."""
    if path.is_dir():
        return path.resolve().name
    name = path.stem if path.suffix.lower() in OPENERS else path.name
    if name.lower() == "matrix.mtx":
        return path.resolve().parent.name
    return Path(name).stem if suffix_of(path) in _FORMATS else name


def read_file(path: Path, name: str, options: Options) -> Contents:
    if path.is_dir():
        path = _load("market:matrix_in_folder")(path)
    with _reading(path):
        return _load(_FORMATS.get(suffix_of(path), _TEXT)[1])(path, name, options)


def read_labels(path: Path, column: str | None) -> Labels:
    with _reading(path):
        match suffix_of(path):
            case ".clist":
                return read_class_lists(Text.of_file(path))
            case ".mat" | ".npy" | ".npz":
                return labels_of_variables(_variables(path), str(path), column)
            case ".xlsx" | ".xlsm":
                return _load("frames:read_workbook_labels")(path, column)
            case ".parquet" | ".pq":
                return _load("frames:read_parquet_labels")(path, column)
            case ".h5ad" | ".h5mu":
                for labels in read_file(path, "", Options(label_name=column)).labels:
                    return labels
                raise InputError(f"Name a column of obs in {path} with --labels FILE:COLUMN.")
        return read_label_table(Text.of_file(path), column)


def read_container(path: Path, name: str, options: Options) -> Contents:
    variables = _variables(path)
    if list(variables) != [""]:
        return split_variables(variables, str(path), options, matlab=suffix_of(path) == ".mat")
    matrix = variables[""]
    if matrix.ndim not in (1, 2) or matrix.dtype.kind not in "fiub":
        raise InputError(
            f"{path} holds an array of shape {matrix.shape} and type {matrix.dtype}, but a view "
            "is a matrix of real numbers with a row for each sample."
        )
    return Contents([Part(name, str(path), matrix[:, None] if matrix.ndim == 1 else matrix)])


def _variables(path: Path) -> Variables:
    """A container's arrays by name; the name is "" where the file is a single array."""
    if suffix_of(path) == ".mat":
        return _load("matlab:load_matlab")(path)
    with path.open("rb") as stream:
        loaded = np.load(stream, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"": loaded}
        if not {"format", "shape", "data"} <= set(loaded.files):
            return dict(loaded)
    matrix = sparse.csr_array(sparse.load_npz(path))
    matrix.check_format()
    return {"": matrix}


def _load(home: str) -> Callable:
    module, _, function = home.partition(":")
    return getattr(import_module(f"coufc.read.{module}"), function)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Put the file's name, and a remedy, on whatever a format's library raises."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name and the folder.")
    if suffix_of(path) in _NOT_READ:
        raise InputError(f"{path} is in a format that is not read. {_NOT_READ[suffix_of(path)]}")
    try:
        yield
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # damaged bytes surface as errors of nearly every type
        kind = _FORMATS.get(suffix_of(path), _TEXT)[0]
        problem = f"({str(error).strip()[:200]}). It may be damaged: copy or save it again."
        if isinstance(error, csv.Error) or "EOF inside string" in str(error):
            problem = "(a quotation mark may be left open)."
        elif "allow_pickle" in str(error):
            problem = "of plain arrays. Python objects are never loaded, as they could run code."
        raise InputError(f"{path} cannot be read as {kind} {problem}") from error
