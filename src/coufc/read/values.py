"""Take the features' values out of a grid, with codes for gaps undone."""

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import GAP_CODES, R_INTEGER_NA, Style, is_number, spread
from coufc.read.parts import Grid, Options, listing

_DOUBTFUL_CODES = (999, 9999, 99999, 999999)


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


def feature_matrix(grid: Grid, columns: Array, options: Options, notes: list[str]) -> Array:
    for column in sorted(set(grid.written).intersection(columns.tolist())):
        if rows := grid.strays(column):
            raise InputError(_text_among_numbers(grid, column, rows))
    matrix = take_columns(grid.numbers, columns)
    for cell in filter(is_number, grid.style.missing):
        matrix[matrix == Style().read(cell)] = np.nan
    lowest, highest = np.fmin.reduce(matrix, initial=0), np.fmax.reduce(matrix, initial=0)
    for at in np.flatnonzero(np.isinf(lowest) | np.isinf(highest))[:1]:
        row = int(np.isinf(matrix[:, at]).argmax())
        raise InputError(
            f"{grid.source}, {grid.place(row)}, {grid.title(columns[at])}: the value is infinite "
            f"({matrix[row, at]}). Put a number there, or leave the cell empty."
        )
    # R's NA may have been rounded on its way, and programs fill gaps with 1e30 and the like.
    huge = [x for x in (lowest.min(initial=0), highest.max(initial=0)) if abs(x) > 2e9]
    for code in () if options.keeps_codes else (*huge, *GAP_CODES, *_DOUBTFUL_CODES):
        is_sure = code in GAP_CODES or abs(code / R_INTEGER_NA - 1) < 0.002
        at = np.flatnonzero((lowest if code < 0 else highest) == code)
        if len(at) and _stands_alone(matrix, at, code, least=1 if is_sure else 2):
            if not is_sure:
                raise InputError(
                    f"{grid.source}: {code:.12g}, as in {grid.title(columns[at[0]])}, is far from "
                    f"the other values, and may stand for a gap. Add --missing={code:.12g} if it "
                    "does, or --missing none."
                )
            notes.append(f"{grid.source}: took {code:.12g} for a gap; --missing none keeps it.")
            matrix[matrix == code] = np.nan
    return matrix


def _stands_alone(matrix: Array, columns: Array, code: float, least: int) -> bool:
    """Whether a code is far out in some columns, more often than the table comes near it."""
    block = matrix[:, columns] / code
    count = np.count_nonzero(block[:, ~((block > 0.2) & (block != 1)).any(axis=0)] == 1)
    low, high = sorted([0.9 * code, 1.1 * code])
    if count < least:
        return False
    return bool(count > np.count_nonzero((matrix > low) & (matrix < high) & (matrix != code)))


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
