"""Take the features' values out of a grid, without its empty rows and its totals."""

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import is_number, spread
from coufc.read.parts import Grid, listing


def take_columns(numbers: Array, columns: Array) -> Array:
    """Without a copy where they stand side by side."""
    if len(columns) and columns[-1] - columns[0] == len(columns) - 1:
        return numbers[:, columns[0] : columns[-1] + 1]
    return numbers[:, columns]


def without_idle_rows(grid: Grid, ids: Array, columns: Array, notes: list[str]) -> Array:
    """Take out empty rows that have no name, and the totals that a spreadsheet adds."""
    kept = ids != ""
    kept[~kept] = ~np.isnan(grid.numbers[~kept][:, columns]).all(axis=1)
    rows = np.flatnonzero(kept)
    end = len(rows)
    while end > 2 and names.means(ids[rows[end - 1]], names.SUMMARY):
        end -= 1
    start = int(end > 3 and names.means(ids[rows[0]], names.SUMMARY))
    if len(named := np.r_[rows[:start], rows[end:]]) and len(columns):
        block = grid.numbers[:, spread(columns, 50)]
        sums = pd.DataFrame(block[rows[start:end]]).agg(["sum", "mean", "median"]).to_numpy()
        agree = np.isclose(block[named, None], sums, rtol=0.01, atol=0.01)
        if (agree.mean(axis=2) > 0.5).any():
            notes.append(f"{grid.source}: left out {listing(ids[named])}, as summaries.")
            kept[named] = False
    grid.keep_rows(kept)
    return ids[kept]


def feature_matrix(grid: Grid, columns: Array) -> Array:
    for column in sorted(set(grid.written).intersection(columns.tolist())):
        if rows := grid.strays(column):
            raise InputError(_text_among_numbers(grid, column, rows))
    return take_columns(grid.numbers, columns)


def _text_among_numbers(grid: Grid, column: int, rows: list[int]) -> str:
    cell, name = grid.written[column][rows[0]], grid.header[column] if grid.header else ""
    where = f"{grid.source}, {grid.place(rows[0])}, {grid.title(column)}"
    if is_number(cell):
        mark = "comma" if grid.style.decimal == "," else "point"
        return (
            f"{where}: '{cell[:60]}' does not fit the decimal {mark} of the rest of the file. If "
            f"its mark separates thousands, add --decimal {mark}; otherwise correct it."
        )
    if not grid.is_text(column):
        return (
            f"{where}: '{cell[:60]}' is text among numbers. Write a plain number or, if it stands "
            f"for a gap, add --missing='{cell[:60]}'."
        )
    found = listing(dict.fromkeys(f"'{grid.written[column][row]}'" for row in rows[:1000]), 3)
    remedy = (
        f"Leave it out with --drop '{name}', use it as the known classes with --labels '{name}', "
        f"or as yes/no features with --categories '{name}'."
        if name
        else "Remove the column. If it holds known classes, give it with --labels."
    )
    return f"{where}: the column holds text ({found}), but a view needs numbers. {remedy}"
