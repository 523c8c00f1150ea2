"""Read a sample sheet, and match its rows with a data set's samples."""

from pathlib import Path

import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read.cells import as_classes, as_numbers
from coufc.read.text import Text, header_of


def read_sheet(path: str | Path, samples: Array) -> pd.DataFrame:
    """A row for each of `samples`, in order. `attrs["notes"]` say how the sheet was read."""
    text = Text.of_file(Path(path))
    layout = text.layout()
    rows = [row for _, row in text.records(layout, layout.titles + 1) if any(row)]
    cells = pd.DataFrame(rows, columns=header_of(layout, text.source))
    key = max(cells, key=lambda column: cells[column].isin(samples).sum())
    if not cells[key].isin(samples).any():
        raise InputError(f"{path} and the views have no sample ids in common.")
    cells = cells.set_index(key).reindex(pd.Index(samples, name="sample"))
    for column in cells:
        numbers, words = as_numbers(cells[column], layout.decimal)
        classes = pd.Series(as_classes(cells[column]), cells.index)
        cells[column] = classes.mask(classes == "") if len(words) else numbers
    cells.attrs["notes"] = [f"{Path(path).name}: matched the samples by column '{key}'."]
    return cells
