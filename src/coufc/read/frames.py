"""Read Excel workbooks and Parquet files."""

from pathlib import Path

import pandas as pd

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_text, is_number, spelling
from coufc.read.columns import split_table
from coufc.read.labels import labels_of_frame, read_label_table
from coufc.read.parts import Contents, Labels, Options, import_extra, listing
from coufc.read.table import Table
from coufc.read.text import Text, read_delimited, read_sheet


def read_workbook(path: Path, name: str, options: Options) -> Contents:
    """Take each sheet of numbers as a view, and a sheet called "labels" as the labels."""
    contents = Contents()
    sheets = _sheets(path)
    for title, text in sheets.items():
        if title == options.label_name or (len(sheets) > 1 and names.names_label_variable(title)):
            contents.labels.append(read_label_table(text, None))
            if title == options.label_name:
                contents.labels[-1].column = title
        elif len(sheets) == 1:
            contents.extend(read_delimited(text, name, options))
        elif options.select and title not in options.select:
            continue
        elif any(is_number(cell) for row in text.layout().rows for cell in row):
            contents.extend(read_delimited(text, title, options))
        else:
            contents.notes.append(f"{text.source}: left out, as it holds no numbers.")
    if not contents.parts and not contents.labels:
        raise InputError(f"{path} has no sheet to take as a view. It has: {listing(sheets)}.")
    return contents


def read_workbook_labels(path: Path, column: str | None) -> Labels:
    sheets = _sheets(path)
    if column in sheets:
        return read_label_table(sheets[column], None)
    title = next(filter(names.names_label_variable, sheets), next(iter(sheets)))
    return read_label_table(sheets[title], column)


def read_parquet(path: Path, name: str, options: Options) -> Contents:
    frame, header = _parquet(path)
    table = Table(str(path), frame, header, lambda row: f"row {row + 1}")
    contents = split_table(table, name, options)
    metadata = import_extra("pyarrow.parquet", "parquet", path).read_schema(path).pandas_metadata
    for part in contents.parts:
        if part.ids is None and metadata and metadata["index_columns"]:
            part.default_index = as_text(frame.index)
    return contents


def read_parquet_labels(path: Path, column: str | None) -> Labels:
    return labels_of_frame(*_parquet(path), str(path), column)


def _sheets(path: Path) -> dict[str, Text]:
    openpyxl = import_extra("openpyxl", "excel", path)
    sheets = {}
    with path.open("rb") as stream:
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            rows = [list(map(spelling, row)) for row in sheet.iter_rows(values_only=True)]
            if sheet.sheet_state == "visible" and any(map(any, rows)):
                sheets[sheet.title] = read_sheet(rows, f"sheet '{sheet.title}' of {path}")
    if not sheets:
        raise InputError(f"{path} is empty.")
    return sheets


def _parquet(path: Path) -> tuple[pd.DataFrame, list[str]]:
    import_extra("pyarrow", "parquet", path)
    frame = pd.read_parquet(path)
    header = [str(name) for name in frame.columns]
    frame.columns = range(len(header))
    if frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame))):
        name = str(frame.index.name or "")
        header.insert(0, name if names.names_ids(name) or names.names_features(name) else "")
        frame.insert(0, -1, frame.index.to_flat_index())
        frame.columns = range(len(header))
    return frame.reset_index(drop=True), header
