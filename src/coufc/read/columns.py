"""Sort a table's columns into ids, labels and features."""

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_numbers, as_text, unguarded
from coufc.read.ids import (
    are_distinct_whole,
    find_id_columns,
    is_row_index,
    read_ids,
    refuse_duplicates,
)
from coufc.read.layout import numbers_joined_columns
from coufc.read.namesakes import find_namesakes
from coufc.read.parts import Contents, Labels, Options, Part, listing
from coufc.read.table import Table


def may_hold_names(header: list[str], options: Options) -> list[int]:
    """The columns whose name says that they hold ids or classes."""
    chosen = {options.id_column, options.label_name}
    return [
        column
        for column, name in enumerate(header)
        if name in chosen
        or (names.is_unnamed(name) and column < 3)
        or names.names_ids(name)
        or names.names_label_column(name)
    ]


def split_table(table: Table, name: str, options: Options) -> Contents:
    contents = Contents(names={options.id_column, *options.drop} & set(table.header or ()))  # type: ignore[arg-type]
    columns = [
        column
        for column in table.frame.columns
        if table.name(column) not in options.drop and not _is_padding(table, column)
    ]
    named = [column for column in may_hold_names(table.header or [], options) if column in columns]
    if namesakes := find_namesakes(table, columns, named, options):
        named = [column for column in named if column not in namesakes]
        titles = listing(f"'{table.name(column)}'" for column in sorted(namesakes))
        contents.notes.append(f"{table.source}: took {titles} as features, not as ids or labels.")
    label_columns = _label_columns(table, named, options)
    others = [column for column in columns if column not in label_columns]
    id_column, more_ids = find_id_columns(table, others, named, options)
    remarks = [c for c in others if table.holds_remarks(c) and c != id_column]
    marked = id_column is not None and names.names_features(table.name(id_column))
    in_columns = marked if options.transpose is None else options.turns(name)
    if in_columns:
        facts = [c for c in others if c not in (id_column, *more_ids, *remarks)]
        facts = [c for c in facts if names.describes_features(table.name(c))]
        remarks += [c for c in facts if table.name(c) not in options.features]
    for column in more_ids + remarks + label_columns[not options.sample_counts :]:
        contents.notes.append(_left_out(table, column, column in label_columns))
    features = [column for column in others if column not in (id_column, *more_ids, *remarks)]

    for column in list(features):
        title = table.name(column)
        if title in options.categories or (name in options.categories and table.is_text(column)):
            classes = as_classes(table.frame[column])
            features.remove(column)
            for kind in sorted(set(classes) - {""}):
                features.append(table.frame.shape[1])
                table.frame[features[-1]] = np.where(classes == "", np.nan, classes == kind)
                table.header = [*(table.header or ()), f"{title}={kind}"]
    matrix = _numbers(table, features)
    ids: Array | None = None
    rows: Array | slice = slice(None)
    if id_column is not None:
        ids, rows = read_ids(table, id_column, matrix)
        if _ends_with_total(ids, matrix[rows]):
            contents.notes.append(f"{table.source}: left out the last row, '{ids[-1]}'.")
            ids, rows = ids[:-1], np.arange(len(matrix))[rows][:-1]
        if not in_columns:  # features, such as gene symbols, may well repeat
            refuse_duplicates(table, id_column)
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
        part.features = unguarded(np.array([table.header[c] for c in features], dtype=str))
    if id_column is not None:
        part.rows_look_like_features = marked
    open_question = options.id_column is None and (
        id_column is None or is_row_index(table, id_column)
    )
    if open_question and len(features) > 1 and are_distinct_whole(part.matrix[:, 0]):
        part.possible_ids = as_text(table.frame[features[0]])[rows]
    contents.parts.append(part)
    return contents


_IF_LABELS = "If it holds known classes, give it with --labels."


def _left_out(table: Table, column: int, holds_classes: bool) -> str:
    note, name = f"{table.source}: left out {table.title(column)}", table.name(column)
    if table.is_text(column) or not (holds_classes or names.names_ids(name)):
        return f"{note}, which is not a feature."
    kind = "classes" if holds_classes else "ids"
    return f"{note}, which seems to hold {kind}. If it is a feature, add --features '{name}'."


def _is_padding(table: Table, column: int) -> bool:
    """Whether a column is only the trace of a separator at the start or end of each line."""
    if table.name(column) or (not table.header and column not in (0, table.frame.shape[1] - 1)):
        return False
    cells = table.frame[column]
    return bool((cells.isna() | (cells == "")).all())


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
    last = table.frame.columns[-1]
    if not table.header and last > 0 and table.is_text(last) and not table.frame[last].is_unique:
        found.append(last)
    joined = numbers_joined_columns([name for name in table.header or () if name])
    if joined and not table.holds_fractions(last) and not table.frame[last].is_unique:
        found.append(last)
    found.sort(key=lambda column: not names.names_label_variable(table.name(column)))
    chosen = [column for column in named if table.name(column) == options.label_name]
    return [c for c in chosen if not (options.sample_counts and table.holds_fractions(c))] + found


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
