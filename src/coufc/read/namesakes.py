"""Tell a feature that is merely called `patient` or `class` from a column of ids or classes."""

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_numbers
from coufc.read.parts import Options
from coufc.read.table import Table

# Nobody puts ids or classes deep inside a wide table of counts.
_WIDE = 100
_EDGE = 5
_COLUMNS_TO_JUDGE_BY = 40


def find_namesakes(
    table: Table, columns: list[int], named: list[int], options: Options
) -> set[int]:
    """Those of the `named` columns whose values show them to be features."""
    numeric = {
        column: _values(table, column)
        for column in named
        if not table.is_text(column) and not names.is_unnamed(table.name(column))
    }
    if not numeric:
        return set()
    plain = sorted(set(columns) - set(named))
    others = [_values(table, column) for column in plain[:: len(plain) // _COLUMNS_TO_JUDGE_BY + 1]]
    others = [values for values in others if len(values)]
    among_counts = sum(map(_tails_off, others)) > len(others) / 2
    among_zeros = sum(map(_is_mostly_zero, others)) > len(others) / 2
    text_ids = [c for c in named if table.is_text(c) and table.frame[c].is_unique]
    inner = [column for column in columns if column not in text_ids]

    def is_feature(column: int, values: Array) -> bool:
        name = table.name(column)
        if column == columns[0] and names.names_ids(name) and table.frame[column].is_unique:
            return False
        if name in options.features:
            return True
        if name == (None if options.sample_counts else options.label_name):
            return False
        if name == options.id_column:
            return table.header.index(name) < column  # type: ignore[union-attr]
        if (values % 1).any():
            return bool(text_ids) or (column > columns[0] and not table.frame[column].is_unique)
        if not name.isalpha():
            return False
        if len(columns) > _WIDE and column in columns[_EDGE:-_EDGE]:
            return among_counts or (among_zeros and _is_mostly_zero(values))
        if not (_tails_off(values) and (among_counts or (among_zeros and not values.any()))):
            return False
        if names.names_ids(name) or column not in (inner[0], inner[-1]) or not values.any():
            return True
        if values.max() == 1:
            return False
        if options.sample_counts or options.label_name:  # the classes are elsewhere
            return True
        raise InputError(
            f"{table.source}: column '{name}' could hold known classes, or be a count like the "
            f"others. Say which with --labels '{name}' or --features '{name}'."
        )

    return {column for column, values in numeric.items() if is_feature(column, values)}


def _values(table: Table, column: int) -> Array:
    numbers, _ = as_numbers(table.frame[column][:5000], table.decimal)
    return numbers[np.isfinite(numbers)]


def _tails_off(values: Array) -> bool:
    """Whether these are whole numbers of which the highest is rare, unlike ids and most classes."""
    if not len(values) or (values % 1).any() or values.min() < 0:
        return False
    counts = np.unique(values, return_counts=True)[1]
    return bool(not values.any() or 3 * counts[-1] <= counts.max())


def _is_mostly_zero(values: Array) -> bool:
    return bool(np.count_nonzero(values) < len(values) / 2)
