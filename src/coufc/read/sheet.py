"""Read a sample sheet, and match its rows with a data set's samples."""

from pathlib import Path

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import (
    R_INTEGER_NA,
    Style,
    as_classes,
    as_names,
    as_numbers,
    is_text,
    spellings,
)
from coufc.read.formats import read_annotations
from coufc.read.layout import find_layout, find_style
from coufc.read.parts import Options, listing
from coufc.read.spelling import count_shared, rows_by_id
from coufc.read.text import Text


def read_sheet(path: str | Path, samples: Array, by_position: bool = False) -> pd.DataFrame:
    """A row for each of `samples`, in order, with gaps where the sheet lacks one.

    Columns of numbers are floats, and the others text. `attrs["notes"]` say how the sheet was
    read. With `by_position`, the samples have no ids, so the sheet must have a row for each.
    """
    samples, source = np.asarray(samples, dtype=str), Path(path).name
    pages = read_annotations(Path(path), _cells_of_text)
    frames = [frame for page in pages for frame in (page, _turned(page))]
    frame = max(frames, key=lambda f: max(count_shared(ids, samples) for ids in _ids(f).values()))
    frame = pages[0] if by_position else frame
    candidates = _ids(frame)
    key: int | None = None
    if not by_position or any(sorted(ids) == sorted(samples) for ids in candidates.values()):
        best, rows, notes = rows_by_id(frame, list(candidates.values()), samples, source)
        key = list(candidates)[best]
        title = f"'{frame.columns[key]}'" if frame.columns[key] else key + 1
        notes.insert(0, f"{source}: matched the samples by column {title}.")
    elif len(frame) == len(samples):
        rows, notes = np.arange(len(frame)), [f"{source}: matched by position, for want of ids."]
    else:
        raise InputError(
            f"{path} has {len(frame)} rows, but the views have {len(samples)} samples and no ids. "
            "Give it a row for each sample, in order, or add a column of ids to every file."
        )
    if (rows < 0).any():
        notes.append(
            f"{source} lacks {(rows < 0).sum()} sample(s): {listing(samples[rows < 0], 3)}."
        )
    columns: dict[str, Array] = {}
    for at, name in enumerate(frame.columns):
        if at != key and not names.means(name, names.UNNAMED):
            if name in columns:
                raise InputError(f"{path} has two columns called '{name}'. Rename one.")
            cells = np.where(rows < 0, None, frame.iloc[:, at].to_numpy(object)[rows])
            columns[name] = _typed(
                cells, frame.attrs.get("style", Style()), f"{source}, column '{name}'", notes
            )
    index = pd.Index(samples, name="sample")
    sheet = pd.DataFrame({k: pd.Series(v, index, v.dtype) for k, v in columns.items()}, index)
    sheet.attrs["notes"] = notes
    return sheet


def _cells_of_text(text: Text) -> pd.DataFrame:
    layout = find_layout(text)
    header = layout.header(layout.rows[0], text.source)
    if len(layout.rows) < 2:
        raise InputError(f"{text.source} has a header but no rows of data.")
    rows = [row for row in text.full_rows(layout.lines[1], len(header), "#") if any(row)]
    frame = pd.DataFrame(rows, None, header, object)
    frame.attrs["style"], _ = find_style(text, layout.rows[1:] + layout.sample, Options())
    return frame


def _turned(frame: pd.DataFrame) -> pd.DataFrame:
    """For a sheet with samples in columns, as Firehose's are."""
    if not frame.shape[1] > 2 or len(frame) > 5000:
        return frame
    cells = np.vstack([np.array(frame.columns, dtype=object), frame.to_numpy(object)]).T
    turned = pd.DataFrame(cells[1:], None, spellings(cells[0]), object)
    turned.attrs = frame.attrs
    return turned


def _ids(frame: pd.DataFrame) -> dict[int, Array]:
    """The columns that may hold the ids. Ages could equal numbered ids by chance."""
    found = {}
    for at, name in enumerate(frame.columns[:200]):
        few = spellings(frame.iloc[:50, at])
        leads = at == 0 or (at == 1 and names.means(frame.columns[0], names.UNNAMED))
        is_words = any(map(is_text, few)) and len(set(few)) > len(few) / 2
        if leads or is_words or names.means(name, names.ID):
            found[at] = as_names(frame.iloc[:, at])
    # Row numbers give way to a column that is named as ids are.
    is_named = any(names.means(frame.columns[at], names.SAMPLE_ID + "|id") for at in found)
    if is_named and not frame.columns[0] and np.strings.isdigit(found[0]).all():
        found[0] = found[0] if frame.attrs.get("is_indexed") else found[0][:0]
    return found


def _typed(cells: Array, style: Style, place: str, notes: list[str]) -> Array:
    if pd.api.types.infer_dtype(cells) in ("floating", "integer", "mixed-integer-float"):
        numbers = pd.Series(cells).astype("Float64").to_numpy(float, na_value=np.nan)
        return np.where(numbers == R_INTEGER_NA, np.nan, numbers)
    classes = as_classes(cells).astype(object)
    distinct = sorted(set(classes) - {""})
    strays = [distinct[at] for at in as_numbers(distinct, style)[1]]
    if not strays and not {kind.lower() for kind in distinct} & {"true", "false", "none"}:
        numbers = as_numbers(cells, style)[0]
        return np.where(classes == "", np.nan, numbers)
    if 0 < len(strays) < len(distinct) / 2:
        notes.append(f"{place}: took as text, as it holds {listing(strays, 3)} among numbers.")
    return np.where(classes == "", np.nan, classes)
