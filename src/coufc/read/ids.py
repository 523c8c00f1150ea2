"""Find and check the column of sample ids in a table."""

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_numbers, as_text, unguarded
from coufc.read.parts import FIRST_COLUMN, NO_COLUMN, Options
from coufc.read.table import Table


def find_id_columns(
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
    may_name_rows = first not in found and table.name(first) not in options.features
    if may_name_rows and _first_column_names_rows(table, first, bool(found), len(columns)):
        found.insert(0, first)
    if all(is_row_index(table, column) for column in found):  # real ids may stand beside it
        rest = [column for column in columns if column not in found]
        if found and rest and _first_column_names_rows(table, rest[0], False, len(rest)):
            rest = [rest[0]] if table.frame[rest[0]].is_unique else []
        else:
            rest = [column for column in rest if _holds_distinct_text(table, column)]
        found += rest[:1] if len(table.frame) >= 5 and len(columns) > 1 else []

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


def is_row_index(table: Table, column: int) -> bool:
    """Whether this is the column of row numbers that R and pandas add."""
    return bool(table.header) and names.is_unnamed(table.name(column)) and not table.is_text(column)


def are_distinct_whole(numbers: Array) -> bool:
    return not (numbers % 1).any() and len(np.unique(numbers)) == len(numbers)


def read_ids(table: Table, column: int, matrix: Array) -> tuple[Array, Array | slice]:
    """The ids, and which rows to keep: all but the empty ones."""
    ids = unguarded(as_text(table.frame[column]))
    blank = ids == ""
    for row in np.flatnonzero(blank)[~np.isnan(matrix[blank]).all(axis=1)][:1]:
        raise InputError(
            f"{table.source}, {table.place(row)} has no id in {table.title(column)}. "
            "Give the sample its id, or remove the row."
        )
    rows = np.flatnonzero(~blank) if blank.any() else slice(None)
    return ids[rows], rows


def refuse_duplicates(table: Table, column: int) -> None:
    ids = as_text(table.frame[column])
    for row in np.flatnonzero(pd.Index(ids).duplicated() & (ids != ""))[:1]:
        earlier = int(np.flatnonzero(ids == ids[row])[0])
        raise InputError(
            f"{table.source}: duplicate id '{ids[row]}' in {table.title(column)}, on "
            f"{table.place(earlier)} and {table.place(row)}. Give each sample one row. If that "
            "column holds no ids, name it with --labels or --drop, or name the ids' column "
            "with --id-column."
        )


def _holds_distinct_text(table: Table, column: int) -> bool:
    cells = table.frame[column]
    if cells.dtype.kind != "O" or table.holds_remarks(column):
        return False
    numbers, _ = as_numbers(cells, table.decimal)
    starts_with_letter = all(cell[:1].isalpha() for cell in as_text(cells[:1000]))
    return cells.is_unique and starts_with_letter and bool(np.isnan(numbers).all())


def _first_column_names_rows(table: Table, column: int, others_do: bool, width: int) -> bool:
    cells = table.frame[column]
    if table.is_text(column):
        return width > 1 and not (others_do and cells.duplicated().any())
    if others_do or width == 1:
        return False
    if names.names_times(table.name(column)):
        times, _ = as_numbers(cells, table.decimal)
        steps = np.diff(times[~np.isnan(times)])
        if len(steps) >= 5 and (steps > 0).all():
            return True
    if table.holds_fractions(column):
        return False
    if names.names_features(table.name(column)) and not cells.duplicated().any():
        return True
    numbers, _ = as_numbers(cells, table.decimal)
    if any(len(cell) > 1 and cell[0] == "0" and cell.isdigit() for cell in as_text(cells[:1000])):
        return True
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < 5 or not are_distinct_whole(numbers):
        return False
    # Measurements would hardly fill a range without a tie.
    return bool(np.ptp(numbers) < (2 if len(numbers) >= 30 else 1) * len(numbers))
