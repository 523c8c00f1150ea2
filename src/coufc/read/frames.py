"""Load Excel workbooks and Parquet files."""

import csv
import io
from pathlib import Path

import pandas as pd

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import Style, is_number, spelling
from coufc.read.labels import read_label_table
from coufc.read.layout import Layout, read_table
from coufc.read.limits import need_archive, need_cells
from coufc.read.parts import Contents, Grid, Options, import_extra, listing
from coufc.read.text import Text, cells_of_frame


def read_workbook(path: Path, name: str, options: Options) -> Contents:
    """Take each sheet of numbers as a view, and a sheet called "labels" as the labels."""
    contents = Contents()
    sheets = load_sheets(path)
    for title, text in sheets.items():
        is_labels = len(sheets) > 1 and names.means(title, names.LABEL_VARIABLE)
        if title == options.label_name or is_labels:
            contents.labels.append(read_label_table(text, None))
            if title == options.label_name:
                contents.labels[-1].column = title
        elif len(sheets) == 1:
            contents.extend(read_table(text, name, options))
        elif options.select and title not in options.select:
            continue
        elif title in options.categories or any(
            is_number(cell) for row in Layout(text).rows for cell in row
        ):
            contents.extend(read_table(text, title, options))
        else:
            contents.notes.append(f"{text.source}: left out, as it holds no numbers.")
    if not contents.views and not contents.labels:
        raise InputError(f"{path} has no sheet to take as a view. It has: {listing(sheets)}.")
    return contents


def load_sheets(path: Path) -> dict[str, Text]:
    """Each visible sheet as CSV, so that it is read exactly as a text file is."""
    openpyxl = import_extra("openpyxl", "excel", f"Reading {path}")
    need_archive(path, copies=4)
    sheets = {}
    with path.open("rb") as stream:
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            rows = [list(map(spelling, row)) for row in sheet.iter_rows(values_only=True)]
            if sheet.sheet_state == "visible" and any(map(any, rows)):
                width = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
                need_cells(sum(map(any, rows)), width)
                text = io.StringIO()
                padded = ((row + [""] * width)[:width] if any(row) else [] for row in rows)
                csv.writer(text, lineterminator="\n").writerows(padded)
                source = f"sheet '{sheet.title}' of {path}"
                sheets[sheet.title] = Text(source, text.getvalue().encode(), ",", "row")
    if not sheets:
        raise InputError(f"{path} is empty.")
    return sheets


def read_parquet(path: Path, name: str, options: Options) -> Contents:
    frame = load_parquet(path)
    header, style = list(frame.columns), Style(missing=set(options.missing))
    whole = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind in "iub"]
    # Ids may be too long for a float.
    kept = {
        at: frame.iloc[:, at].tolist() for at in {0, 1, *names.notable(header, ())} if at in whole
    }
    cells = cells_of_frame(frame, style, kept)
    grid = Grid(name, str(path), header, *cells, lambda row: f"row {row + 1}", style)
    grid.has_default_index = frame.attrs["has_default_index"]
    return Contents([grid])


def load_parquet(path: Path) -> pd.DataFrame:
    """With any index but the default one as the first column."""
    parquet = import_extra("pyarrow.parquet", "parquet", f"Reading {path}")
    metadata = parquet.read_metadata(path)
    need_cells(metadata.num_rows, metadata.num_columns)
    frame = pd.read_parquet(path)
    header = [str(name) for name in frame.columns]
    frame.columns = range(len(header))
    is_default = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    if not is_default:
        name = str(frame.index.name or "")
        header.insert(0, name if names.means(name, names.KEY) else "")
        index = pd.DataFrame({-1: frame.index.to_flat_index()})
        frame = pd.concat([index, frame.reset_index(drop=True)], axis=1)
    frame.columns = header
    stored = parquet.read_schema(path).pandas_metadata
    frame.attrs = {"has_default_index": is_default and bool(stored and stored["index_columns"])}
    return frame
