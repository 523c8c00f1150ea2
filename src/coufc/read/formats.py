"""Hand each file to the loader of its format. An optional library loads on first use."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import annotated, frames, labels, market, matlab, names
from coufc.read.cells import Style
from coufc.read.containers import Container
from coufc.read.layout import Layout, read_table
from coufc.read.limits import OPENERS, need_archive, need_axes
from coufc.read.parts import Contents, Labels, Options, Part, Row
from coufc.read.text import Text, read_utf8
from coufc.read.variables import Variables

_NOT_READ = {
    ".xls .xlsb .ods .numbers": ("a kind of workbook", "Save it as .xlsx or CSV."),
    ".pkl .pickle .joblib .pt": ("a Python pickle", "Loading it could run code; save it as CSV."),
    ".rds .rda .rdata .qs .h5seurat": ("R's RDS or RData", "Save each view from R with write.csv."),
    ".zarr": ("a Zarr store", "Convert it with anndata.read_zarr(...).write_h5ad(...)."),
    ".loom": ("a Loom file", "Convert it with anndata.io.read_loom(...).write_h5ad(...)."),
    ".gctx": ("a GCTX file", "Convert it to GCT with cmapPy's gctx2gct."),
    ".biom .qza": ("BIOM or a QIIME artifact", "Convert the table with biom convert --to-tsv."),
    ".feather .arrow": ("an Arrow file", "Save it as Parquet or CSV."),
    ".sav .dta .sas7bdat .xpt": ("an SPSS, Stata or SAS file", "Export it as CSV."),
    ".fcs .cel .idat .bam .fastq": ("an instrument's raw data", "Make a table of samples from it."),
    ".zip .tar .tgz .7z .rar .zst": ("an archive", "Unpack it first."),
    ".parquet/": ("partitioned Parquet", "Join it with pandas.read_parquet(...).to_parquet(...)."),
}
_REFUSED = {suffix: entry for suffixes, entry in _NOT_READ.items() for suffix in suffixes.split()}


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, under any that tells the compression."""
    if not path.is_dir():
        return (Path(path.stem) if path.suffix.lower() in OPENERS else path).suffix.lower()
    if path.suffix == ".zarr" or any((path / name).exists() for name in (".zgroup", "zarr.json")):
        return ".zarr"
    pieces = (path.glob(pattern) for pattern in ("*.parquet", "*=*/*.parquet", "*=*/*=*"))
    is_parquet = path.suffix == ".parquet" or any(any(found) for found in pieces)
    return ".parquet/" if is_parquet and not any(path.glob("*.mtx*")) else ".mtx"


def view_name(path: Path) -> str:
    """The file's name without its format; the folder's name for Cell Ranger's matrix.mtx."""
    if path.is_dir():
        return path.resolve().name
    name = path.stem if path.suffix.lower() in OPENERS else path.name
    if name.lower() == "matrix.mtx":
        return path.resolve().parent.name
    return Path(name).stem if suffix_of(path) in _FORMATS else name


def read_file(path: Path, name: str, options: Options) -> Contents:
    with _reading(path):
        return _FORMATS.get(suffix_of(path), _TEXT)[1](path, name, options)


def read_labels(path: Path, column: str | None) -> Labels:
    with _reading(path):
        match suffix_of(path):
            case ".clist":
                return labels.read_class_lists(read_utf8(path)[0].decode(), str(path))
            case ".cls":
                return labels.read_cls(read_utf8(path)[0].decode(), str(path))
            case ".mat" | ".npy" | ".npz":
                variables = _variables(path)
                column = next(iter(variables)) if len(variables) == 1 and not column else column
                return Container(variables, str(path), Options(label_name=column)).labels()
            case ".xlsx" | ".xlsm":
                sheets = frames.load_sheets(path)
                usual = [title for title in sheets if names.means(title, names.LABEL_VARIABLE)]
                title = column if column in sheets else [*usual, *sheets][0]
                return labels.read_label_table(sheets[title], None if title == column else column)
        if (frame := _frame(path)) is None:
            return labels.read_label_table(Text.of_file(path), column)
        found = labels.labels_of_cells(list(frame), frame.to_numpy(object), str(path), column)
        if suffix_of(path).startswith(".h5"):
            found.ids, found.fills_its_file = found.ids[:1], False
        return found


def read_cells(path: Path) -> list[tuple[Row, Array, Style]]:
    """The header, cells and style of each table in a file that describes samples."""
    with _reading(path):
        if (frame := _frame(path)) is not None:
            return [(list(frame), frame.to_numpy(object), Style())]
        is_workbook = suffix_of(path) in (".xlsx", ".xlsm")
        texts = frames.load_sheets(path).values() if is_workbook else [Text.of_file(path)]
        layouts = list(map(Layout, texts))
        tables = [own for own in layouts if own.width > 1 and len(own.rows) > 1] or layouts
        return [(*own.all_cells(), own.style(1, Options())[0]) for own in tables]


def _frame(path: Path) -> pd.DataFrame | None:
    """The table of a format that stores one with its header."""
    if suffix_of(path) in (".parquet", ".pq"):
        return frames.load_parquet(path)
    return annotated.read_obs(path) if suffix_of(path) in (".h5ad", ".h5mu") else None


def _read_delimited(path: Path, name: str, options: Options) -> Contents:
    return read_table(Text.of_file(path), name, options)


def _read_container(path: Path, name: str, options: Options) -> Contents:
    variables = _variables(path)
    if list(variables) != [""]:
        return Container(variables, str(path), options).split(suffix_of(path) == ".mat")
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
        return matlab.load_matlab(path)
    with path.open("rb") as stream:
        loaded = np.load(stream, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"": loaded}
        need_archive(path)
        if not {"format", "shape", "data"} <= set(loaded.files):
            return dict(loaded)
        need_axes(*loaded["shape"])
    return {"": sparse.load_npz(path)}


_TEXT = ("a table", _read_delimited)
_READ = {  # the suffixes, what messages call the format, and its loader
    ".csv .tsv .tab .txt .dat .gct": _TEXT,
    ".xlsx .xlsm": ("an Excel workbook", frames.read_workbook),
    ".parquet .pq": ("a Parquet file", frames.read_parquet),
    ".npy .npz": ("a NumPy file", _read_container),
    ".mat": ("a MATLAB file", _read_container),
    ".mtx": ("a Matrix Market file", market.read_market),
    ".h5 .hdf5": ("Cell Ranger's HDF5", market.read_cell_ranger),
    ".h5ad .h5mu": ("AnnData or MuData", annotated.read_annotated),
}
_FORMATS = {suffix: entry for suffixes, entry in _READ.items() for suffix in suffixes.split()}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Put the file's name, and a remedy, on whatever a format's library raises."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name and the folder.")
    if suffix_of(path) in _REFUSED:
        kind, remedy = _REFUSED[suffix_of(path)]
        raise InputError(f"{path} is {kind}, which is not read. {remedy}")
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(
            f"{path} is too large for memory ({error or 'none is left'}). If that size is wrong, "
            "the file is cut short or corrupt. If not, use a sparse format or a larger machine."
        ) from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or, if it "
            "is in another format or packed, give it that format's ending."
        ) from error
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # damaged bytes surface as errors of nearly every type
        kind = _FORMATS.get(suffix_of(path), _TEXT)[0]
        problem = f"({str(error).strip()[:200]}). It may be damaged or cut short: save it again."
        if isinstance(error, csv.Error):
            problem = "(a quotation mark may be left open)."
        elif "allow_pickle" in str(error):
            problem = "of plain arrays. Python objects are never loaded, as they could run code."
        raise InputError(f"{path} cannot be read as {kind} {problem}") from error
