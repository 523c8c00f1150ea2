"""Write tables in which a spreadsheet finds no formula."""

import re
from pathlib import Path

import pandas as pd

from coufc.core.atomic import atomic_path

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        return "'" + text
    return text


def write_table(frame: pd.DataFrame, path: str | Path, float_format: str | None = None) -> None:
    """Write a frame, without its index, whole or not at all; a .tsv name gives tabs."""
    path = Path(path)
    safe = frame.set_axis([_safe_cell(name) for name in frame.columns], axis="columns")
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, [_safe_cell(cell) for cell in frame.iloc[:, position]])
    with atomic_path(path) as partial:
        safe.to_csv(
            partial,
            sep="\t" if ".tsv" in path.suffixes else ",",
            index=False,
            float_format=float_format,
            lineterminator="\n",
            compression={"method": "gzip", "mtime": 0} if path.suffix == ".gz" else None,
        )


def _safe_cell(cell: object) -> object:
    # A carriage return would be written unquoted, and start a new row.
    return spreadsheet_text(cell).replace("\r", "\n") if isinstance(cell, str) else cell
