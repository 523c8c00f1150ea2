"""Sort a table's columns into ids, labels and features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coufc.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_numbers, as_text
from coufc.read.dataset import Array
from coufc.read.parts import FIRST_COLUMN, NO_COLUMN, Contents, Labels, Options, Part, listing

# In a wide table of word counts, a column called "name" or "class" is just another word.
_WIDE = 100
_EDGE = 5


@dataclass
class Table:
    """Cells under numbered columns. `place` turns a row's position into words for a message."""

    source: str
    frame: pd.DataFrame
    header: list[str] | None
    place: Callable[[int], str]
    decimal: str = "."

    def name(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def title(self, column: int) -> str:
        return f"column '{self.name(column)}'" if self.name(column) else f"column {column + 1}"

    def is_text(self, column: int) -> bool:
        numbers, text = as_numbers(self.frame[column][:1000], self.decimal)
        return len(text) > np.isfinite(numbers).sum()

    def holds_fractions(self, column: int) -> bool:
        numbers, _ = as_numbers(self.frame[column][:1000], self.decimal)
        return not self.is_text(column) and bool((numbers[np.isfinite(numbers)] % 1).any())


def may_hold_names(header: list[str], options: Options) -> list[int]:
    """The columns whose name says that they hold ids or classes."""
    chosen = {options.id_column, options.label_name}
    return [
        column
        for column, name in enumerate(header)
        if name in chosen
        or (
            (len(header) <= _WIDE or not _EDGE <= column < len(header) - _EDGE)
            and (names.is_unnamed(name) or names.names_ids(name) or names.names_label_column(name))
        )
    ]


def split_table(table: Table, name: str, options: Options) -> Contents:
    contents = Contents(names={options.id_column, *options.drop} & set(table.header or ()))  # type: ignore[arg-type]
    columns = [
        column
        for column in table.frame.columns
        if table.name(column) not in options.drop and not _is_padding(table, column)
    ]
    named = [column for column in may_hold_names(table.header or [], options) if column in columns]
    label_columns = _label_columns(table, named, options)
    others = [column for column in columns if column not in label_columns]
    id_column, more_ids = _id_columns(table, others, named, options)
    remarks = [c for c in others if _holds_remarks(table, c) and c != id_column]
    for column in more_ids + remarks + label_columns[not options.sample_counts :]:
        contents.notes.append(
            f"{table.source}: left out {table.title(column)}, which is not a feature."
        )
    features = [column for column in others if column not in (id_column, *more_ids, *remarks)]

    matrix = _numbers(table, features)
    marked = id_column is not None and names.names_features(table.name(id_column))
    in_columns = marked if options.transpose is None else options.turns(name)
    ids: Array | None = None
    rows: Array | slice = slice(None)
    if id_column is not None:
        ids, rows = _ids(table, id_column, matrix)
        if _ends_with_total(ids, matrix[rows]):
            contents.notes.append(f"{table.source}: left out the last row, '{ids[-1]}'.")
            ids, rows = ids[:-1], np.arange(len(matrix))[rows][:-1]
        if not in_columns:  # features, such as gene symbols, may well repeat
            _refuse_duplicates(table, id_column)
    for column in label_columns[:1]:
        source = f"{table.title(column)} of {table.source}"
        classes = as_classes(table.frame[column])[rows]
        contents.labels.append(Labels(source, classes, ids, table.name(column)))
    if not features:
        if label_columns:
            return contents
        raise InputError(f"{table.source} has no column of numbers. {_IF_LABELS}")

    part = Part(name, table.source, matrix[rows], ids, is_table=True)
    if table.header:
        part.features = np.array([table.header[column] for column in features], dtype=str)
    if id_column is not None:
        part.rows_look_like_features = marked
    elif options.id_column is None and len(features) > 1 and _are_distinct_whole(matrix[:, 0]):
        part.possible_ids = as_text(table.frame[features[0]])
    contents.parts.append(part)
    return contents


_IF_LABELS = "If it holds known classes, give it with --labels."


def _is_padding(table: Table, column: int) -> bool:
    """Whether a column is only the trace of a separator at the start or end of each line."""
    if table.name(column) or (not table.header and column not in (0, table.frame.shape[1] - 1)):
        return False
    cells = table.frame[column]
    return bool((cells.isna() | (cells == "")).all())


def _holds_remarks(table: Table, column: int) -> bool:
    return names.names_remarks(table.name(column)) and table.is_text(column)


def _ends_with_total(ids: Array, matrix: Array) -> bool:
    """Whether the last row is the sum or the mean that a spreadsheet adds."""
    name = names.words(ids[-1]).removeprefix("grand ") if len(ids) > 2 else ""
    if name not in ("total", "totals", "sum", "mean", "average"):
        return False
    expected = np.nansum(matrix[:-1], axis=0) / (len(ids) - 1 if name in ("mean", "average") else 1)
    differs = np.abs(matrix[-1] - expected) > 0.01 * (1 + np.abs(expected))
    return bool(differs.mean() < 0.5)


def _label_columns(table: Table, named: list[int], options: Options) -> list[int]:
    """The columns of classes, the one to score by first."""
    coordinates = "x" in (name.lower() for name in table.header or ())
    found = [
        column
        for column in named
        if table.name(column) not in (options.label_name, options.id_column)
        and names.names_label_column(table.name(column))
        and not table.holds_fractions(column)
        and not (coordinates and table.name(column).lower() == "y" and not table.is_text(column))
        and (table.frame[column].duplicated().any() or column > 0)
    ]
    found.sort(key=lambda column: not names.names_label_variable(table.name(column)))
    return [column for column in named if table.name(column) == options.label_name] + found


def _id_columns(
    table: Table, columns: list[int], named: list[int], options: Options
) -> tuple[int | None, list[int]]:
    """The column to match samples by, and other columns of ids."""
    found = [
        column
        for column in named
        if column in columns
        and (
            names.names_ids(table.name(column))
            or (names.is_unnamed(table.name(column)) and column <= columns[0] + 1)
        )
        and (names.surely_names_ids(table.name(column)) or not table.holds_fractions(column))
    ]
    if options.id_column == NO_COLUMN or not columns:
        return None, found
    chosen = [column for column in columns if table.name(column) == options.id_column]
    if options.id_column == FIRST_COLUMN:
        chosen = chosen or columns[:1]
    if chosen:
        return chosen[0], [column for column in found if column != chosen[0]]

    first = columns[0]
    if first not in found and _first_column_names_rows(table, first, bool(found), len(columns)):
        found.insert(0, first)

    def rank(column: int) -> tuple[bool, ...]:
        name = table.name(column)
        repeats = bool(table.frame[column].duplicated().any())
        is_text = table.is_text(column)
        return not names.surely_names_ids(name), repeats, not is_text, names.is_unnamed(name)

    if len(found) > 1:
        found.sort(key=rank)
    if found and found[0] != first and rank(found[0])[:2] == (True, True):
        return None, found  # such as a batch_id, which many samples share
    return (found[0], found[1:]) if found else (None, [])


def _first_column_names_rows(table: Table, column: int, others_do: bool, width: int) -> bool:
    cells = table.frame[column]
    if table.is_text(column):
        return width > 1 and not (others_do and cells.duplicated().any())
    if others_do or width == 1 or table.holds_fractions(column):
        return False
    if names.names_features(table.name(column)) and not cells.duplicated().any():
        return True
    numbers, _ = as_numbers(cells, table.decimal)
    if any(len(cell) > 1 and cell[0] == "0" and cell.isdigit() for cell in as_text(cells[:1000])):
        return True
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < 5 or not _are_distinct_whole(numbers):
        return False
    # Measurements would hardly fill a range without a tie.
    return bool(np.ptp(numbers) < (2 if len(numbers) >= 30 else 1) * len(numbers))


def _are_distinct_whole(numbers: Array) -> bool:
    return not (numbers % 1).any() and len(np.unique(numbers)) == len(numbers)


def _ids(table: Table, column: int, matrix: Array) -> tuple[Array, Array | slice]:
    """The ids, and which rows to keep: all but the empty ones."""
    ids = as_text(table.frame[column])
    blank = ids == ""
    for row in np.flatnonzero(blank)[~np.isnan(matrix[blank]).all(axis=1)][:1]:
        raise InputError(
            f"{table.source}, {table.place(row)} has no id in {table.title(column)}. "
            "Give the sample its id, or remove the row."
        )
    rows = np.flatnonzero(~blank) if blank.any() else slice(None)
    return ids[rows], rows


def _refuse_duplicates(table: Table, column: int) -> None:
    ids = as_text(table.frame[column])
    for row in np.flatnonzero(pd.Index(ids).duplicated() & (ids != ""))[:1]:
        earlier = int(np.flatnonzero(ids == ids[row])[0])
        raise InputError(
            f"{table.source}: duplicate id '{ids[row]}' in {table.title(column)}, on "
            f"{table.place(earlier)} and {table.place(row)}. Give each sample one row. If that "
            "column holds no ids, name it with --labels or --drop, or name the ids' column "
            "with --id-column."
        )


def _numbers(table: Table, features: list[int]) -> Array:
    frame = table.frame
    plain = {
        dtype for dtype in set(frame.dtypes) if isinstance(dtype, np.dtype) and dtype.kind in "fiub"
    }
    dtypes = frame.dtypes.to_dict()
    for column in (column for column in features if dtypes[column] not in plain):
        numbers, text = as_numbers(frame[column], table.decimal)
        if len(text):
            raise InputError(_text_among_numbers(table, column, numbers, text))
        frame[column] = numbers
    unused = frame.columns.difference(features)
    for column in unused:  # deleting in place spares a copy of the whole table
        frame = frame.copy(deep=False)
        del frame[column]
    matrix = frame.to_numpy(dtype=float)
    if np.isinf(matrix).any():
        row, column = np.argwhere(np.isinf(matrix))[0]
        raise InputError(
            f"{table.source}, {table.place(row)}, {table.title(features[column])}: the value is "
            f"infinite ({matrix[row, column]}). Put a number there, or leave the cell empty."
        )
    return matrix


def _text_among_numbers(table: Table, column: int, numbers: Array, text: Array) -> str:
    cells = as_text(table.frame[column])
    where = f"{table.source}, {table.place(text[0])}, {table.title(column)}"
    if np.isfinite(numbers).any():
        mark = "comma" if table.decimal == "," else "point"
        return (
            f"{where}: '{cells[text[0]][:60]}' is text among numbers. Write a plain number, with "
            f"a decimal {mark} like the rest of the file, or leave the cell empty."
        )
    remedy = (
        f"Leave it out with --drop '{table.name(column)}', or use it as the known classes with "
        f"--labels '{table.name(column)}'."
        if table.name(column)
        else f"Remove the column. {_IF_LABELS}"
    )
    found = listing((f"'{cell}'" for cell in pd.unique(cells[text])), 3)
    return f"{where}: the column holds text ({found}), but a view needs numbers. {remedy}"
