"""Find the numbers that stand for gaps, in a matrix from any format."""

import numpy as np
from scipy import sparse

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.core.matrices import stored_values
from coufc.read.cells import GAP_CODES, R_INTEGER_NA, Style, is_number
from coufc.read.parts import Options, Part

_DOUBTFUL_CODES = (*(-code for code in GAP_CODES), -888, -8888, 65535)


def undo_codes(part: Part, options: Options, notes: list[str]) -> None:
    """A well-known code becomes a gap. In a table, one that may also be a value is asked about."""
    values = stored_values(part.matrix)
    values = values[:, None] if sparse.issparse(part.matrix) else values
    codes = [Style().read(cell) for cell in options.missing if is_number(cell)]
    for code in () if options.keeps_codes else _odd_values(values, bool(part.grid)):
        # R's NA may have been rounded on its way.
        if code in GAP_CODES or abs(code / R_INTEGER_NA - 1) < 0.002:
            notes.append(f"{part.source}: took {code:.12g} for a gap; --missing none keeps it.")
            codes.append(code)
        elif part.grid and code not in codes and np.count_nonzero(values == code) > 1:
            raise InputError(
                f"{part.source}: {code} is far from the other values, and may stand for a gap. "
                f"Add --missing={code} if it does, or --missing none."
            )
    if codes and (gaps := np.isin(stored_values(part.matrix), codes)).any():
        part.matrix = part.matrix.astype(np.result_type(values, np.float32))
        stored_values(part.matrix)[gaps] = np.nan


def _odd_values(values: Array, is_table: bool) -> list[float]:
    """Codes, and huge values, that stand alone at the end of a column's range."""
    lowest = np.fmin.reduce(values, initial=0).astype(float)
    highest = np.fmax.reduce(values, initial=0) if is_table else np.zeros_like(lowest)
    low, high = lowest.min(), highest.max()
    huge = [end for end in (low, high) if 2e9 < abs(end) < np.inf]
    found = []
    for code in dict.fromkeys([*GAP_CODES, *_DOUBTFUL_CODES, *huge]):
        columns = np.flatnonzero((lowest if code < 0 else highest) == code)
        if len(columns) and _stands_alone(values, columns, code):
            found.append(code)
    # As -1 among counts, but not among the calls -1, 0, 1 and 2.
    is_sole = -99 < low < 0 and high > 5 and low % 1 == 0 and (values[values < 0] == low).all()
    return [*found, int(low)] if is_sole else found


def _stands_alone(values: Array, columns: Array, code: float) -> bool:
    """Whether a code is far out in some columns, more often than the matrix comes near it."""
    block = values[:, columns] / code
    count = np.count_nonzero(block[:, ~((block > 0.2) & (block != 1)).any(axis=0)] == 1)
    low, high = sorted([0.9 * float(code), 1.1 * float(code)])
    return bool(count and count > np.sum((values > low) & (values < high) & (values != code)))
