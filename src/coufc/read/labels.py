"""Read known classes from a file of their own."""

import re

import numpy as np
import pandas as pd

from coufc.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text, is_number
from coufc.read.layout import Row
from coufc.read.parts import Labels, listing
from coufc.read.text import Text, header_of


def read_class_lists(text: Text) -> Labels:
    """Read lines such as ``sport: 001,013,015``."""
    with text.open() as stream:
        lines = [line.partition(":") for line in stream if line.strip()]
    pairs = [(name, sample) for name, _, ids in lines for sample in re.findall(r"[^,\s]+", ids)]
    if not pairs:
        raise InputError(f"{text.source} has no line of the form 'class: id,id,id'.")
    classes, ids = zip(*pairs, strict=True)
    return Labels(text.source, as_text(classes), as_text(ids))


def read_label_table(text: Text, column: str | None) -> Labels:
    layout = text.layout()
    rows = [row for _, row in text.records(layout, layout.titles)]
    if len(rows) == 1:
        return Labels(text.source, as_classes(rows[0]))
    if layout.width > 1:
        rows = [row + [""] * (layout.width - len(row)) for row in rows if any(row)]
    if layout.header_lacks_corner or _is_header(rows[0], rows[1:], column):
        header = header_of(layout, text.source)
        return labels_of_frame(_frame(rows[1:], layout.width), header, text.source, column)
    labels = labels_of_frame(_frame(rows, layout.width), None, text.source, column)
    labels.first_may_be_header = labels.values[0] not in labels.values[1:] or rows[0] == ["0"]
    return labels


def labels_of_frame(
    frame: pd.DataFrame, header: Row | None, source: str, column: str | None
) -> Labels:
    """Pick the column of classes, and that of ids if there is one."""
    titles = header or [""] * frame.shape[1]
    text = [as_text(frame.iloc[:, position]) for position in range(frame.shape[1])]
    filled = [position for position, cells in enumerate(text) if (cells != "").any()]
    if column is not None and column not in titles:
        raise InputError(f"{source} has no column '{column}'. It has: {listing(titles)}.")
    ids = [
        position
        for position in filled
        if len(filled) > 1
        and titles[position] != column
        and _holds_ids(titles[position], text[position], position == filled[0])
    ]
    ids.sort(key=lambda at: (not names.surely_names_ids(titles[at]), names.is_unnamed(titles[at])))
    choices = [position for position in filled if position not in ids] or ids[1:]
    if column is not None:
        choices = [titles.index(column)]
    for is_usual in (names.names_label_column, names.names_label_variable):
        choices = [position for position in choices if is_usual(titles[position])] or choices
    if len(choices) != 1:
        found = listing(titles[position] or f"column {position + 1}" for position in choices)
        raise InputError(
            f"{source} should have one column of classes, beside the ids, but has: "
            f"{found or 'none'}. Choose a named column with --labels FILE:COLUMN."
        )
    classes = as_classes(text[choices[0]])
    return Labels(source, classes, text[ids[0]] if ids else None, titles[choices[0]] or None)


def _frame(rows: list[Row], width: int) -> pd.DataFrame:
    return pd.DataFrame([row[:width] for row in rows], columns=range(width))


def _holds_ids(title: str, cells: np.ndarray, is_first: bool) -> bool:
    if names.names_label_column(title) and len(set(cells)) < len(cells):
        return False
    if is_first:
        return names.surely_names_ids(title) or len(set(cells)) > 0.9 * len(cells)
    return names.names_ids(title) and len(set(cells)) > 0.9 * len(cells)


def _is_header(first: Row, body: list[Row], column: str | None) -> bool:
    if column in first or len(first) > 2 or (len(first) > 1 and not first[0]):
        return True
    if first[-1] in {row[-1] for row in body}:
        return len(first) > 1 and names.surely_names_ids(first[0])
    above_numbers = not is_number(first[-1]) and all(is_number(row[-1]) for row in body[:20])
    named = names.names_ids(first[0]) or names.names_label_column(first[-1])
    return named or (above_numbers and as_classes(first[-1:])[0] != "")
