"""Read a sample sheet, and match its rows with a data set's samples."""

from pathlib import Path

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import GAP_CODES, Style, as_classes, as_names, as_numbers, spellings
from coufc.read.formats import read_cells
from coufc.read.labels import id_columns
from coufc.read.parts import listing
from coufc.read.spelling import count_shared, rows_by_id


def read_sheet(path: str | Path, samples: Array, by_position: bool = False) -> pd.DataFrame:
    """A row for each of `samples`, in order, with gaps where the sheet lacks one.

    Columns of numbers are floats, and the others text. `attrs["notes"]` say how the sheet was
    read. With `by_position`, the samples have no ids, so the sheet must have a row for each.
    """
    samples, source = np.asarray(samples, dtype=str), Path(path).name
    pages = read_cells(Path(path))
    for header, cells, style in pages[:]:  # Firehose's sheets have their samples in columns
        if count_shared(as_names(header), samples) > 2:
            turned = np.vstack([np.array(header, object), cells]).T
            pages.append((spellings(turned[0]).tolist(), turned[1:], style))
    found = [id_columns(header, cells) or {0: as_names(cells[:, 0])} for header, cells, _ in pages]
    shared = [max(count_shared(ids, samples) for ids in own.values()) for own in found]
    best = 0 if by_position else int(np.argmax(shared))
    (header, cells, style), candidates, key = pages[best], found[best], None
    if not by_position or any(sorted(ids) == sorted(samples) for ids in candidates.values()):
        at, rows, notes = rows_by_id(cells, list(candidates.values()), samples, source)
        key = list(candidates)[at]
        notes.insert(0, f"{source}: matched the samples by column '{header[key] or key + 1}'.")
    elif len(cells) == len(samples):
        rows, notes = np.arange(len(cells)), [f"{source}: matched by position, for want of ids."]
    else:
        raise InputError(
            f"{path} has {len(cells)} rows, but the views have {len(samples)} samples and no ids. "
            "Give it a row for each sample, in order, or add a column of ids to every file."
        )
    if len(absent := samples[rows < 0]):
        notes.append(f"{source} lacks {len(absent)} sample(s): {listing(absent, 3)}.")
    columns, index = {}, pd.Index(samples, name="sample")
    for at, name in enumerate(header):
        if at != key and not names.means(name, names.UNNAMED):
            if name in columns:
                raise InputError(f"{path} has two columns called '{name}'. Rename one.")
            values, note = _typed(np.where(rows < 0, np.nan, cells[rows, at]), style)
            columns[name] = pd.Series(values, index, values.dtype)
            notes += [f"{source}, column '{name}': {note}."] * bool(note)
    sheet = pd.DataFrame(columns, index)
    sheet.attrs["notes"] = notes
    return sheet


def _typed(cells: Array, style: Style) -> tuple[Array, str]:
    """Numbers or text, and any words on that for the user."""
    if pd.api.types.infer_dtype(cells) not in ("floating", "integer", "mixed-integer-float"):
        classes = as_classes(cells).astype(object)
        distinct = np.array(sorted(set(classes) - {""}), object)
        words = distinct[as_numbers(distinct, style)[1]]
        if len(words) or {kind.lower() for kind in distinct} & {"true", "false", "none"}:
            are_few = 0 < len(words) < len(distinct) / 2
            note = f"took it as text, as it holds {listing(words, 3)} among numbers"
            return np.where(classes == "", np.nan, classes), note if are_few else ""
    numbers = as_numbers(cells, style)[0]
    coded = np.isin(numbers, GAP_CODES)
    if not coded.any() or (numbers[~coded] < 0).any():
        return numbers, ""
    return np.where(coded, np.nan, numbers), f"took {numbers[coded][0]:.12g} for a gap"
