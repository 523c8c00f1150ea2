"""Write tables in which a spreadsheet finds no formula."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from coufc.core.atomic import atomic_path
from coufc.core.dataset import Array
from coufc.core.parallel import row_blocks

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[",\n]')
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


def write_numbers(names: dict[str, Array], numbers: pd.DataFrame, path: Path) -> None:
    """Write columns of names, then many numbers, several times faster than `write_table`."""
    cells = ",".join(["%s"] * len(names) + ["%.6g"] * numbers.shape[1]) + "\n"
    values = numbers.to_numpy()
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(map(_quoted, [*names, *numbers])) + "\n")
        for rows in row_blocks(len(values), 4096):
            texts = [map(_quoted, column[rows].tolist()) for column in names.values()]
            file.writelines(
                cells % row for row in zip(*texts, *values[rows].T.tolist(), strict=True)
            )


def _quoted(text: str) -> str:
    text = _safe_cell(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _safe_cell(cell: Any) -> Any:
    # A carriage return would be written unquoted, and start a new row.
    return spreadsheet_text(cell).replace("\r", "\n") if isinstance(cell, str) else cell
