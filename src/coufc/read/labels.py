"""Read known classes from a file of their own."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text, is_number, unguarded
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
    return Labels(text.source, as_text(classes), as_text(ids), fills_its_file=True)


def read_label_table(text: Text, column: str | None) -> Labels:
    layout = text.layout()
    lines = [row for _, row in text.records(layout, layout.titles)]
    rows = [row for row in lines if (any(row) if layout.width > 1 else row)]
    if len(rows) == 1:
        return Labels(text.source, as_classes(rows[0]), fills_its_file=True)
    if layout.width == 1:
        return _one_column(lines, text.source, column)
    rows = [(row + [""] * layout.width)[: layout.width] for row in rows]
    if layout.header_lacks_corner or _is_header(rows[0], rows[1:], column):
        header = header_of(layout, text.source)
        return labels_of_frame(pd.DataFrame(rows[1:]), header, text.source, column)
    labels = labels_of_frame(pd.DataFrame(rows), None, text.source, column)
    if _may_start_with_header(labels.values):
        labels.other_readings = [labels.values[1:]]
    return labels


def _one_column(lines: list[Row], source: str, column: str | None) -> Labels:
    """Only the number of samples tells whether a blank line is a sample without a label."""
    cells = [",".join(row) if row else None for row in lines]
    filled = [at for at, cell in enumerate(cells) if cell is not None]
    counts = Counter(cells)
    headers = [
        at
        for at in filled[:4]
        if counts[cells[at]] == 1
        and (cells[at] == column or names.names_label_column(cells[at] or ""))
    ]
    start = headers[-1] + 1 if headers else filled[0]
    packed = as_classes([cell for cell in cells[start:] if cell is not None])
    spaced, trailing = (
        as_classes(np.array(cells[start:end], dtype=object)) for end in (filled[-1] + 1, None)
    )
    values = [packed, spaced, trailing]
    if not headers and _may_start_with_header(packed):
        values = [packed, packed[1:], spaced[1:], spaced, trailing[1:], trailing]
        if len(spaced) == len(packed) + 1 and not is_number(packed[0]):
            values.insert(0, spaced[1:])  # a header and one gap, not a class of one sample
    title = cells[headers[-1]] if headers else None
    return Labels(source, values[0], None, title, values[1:], fills_its_file=True)


def _may_start_with_header(values: Array) -> bool:
    return values[0] not in values[1:] or values[0] == "0"  # pandas heads an unnamed column "0"


def labels_of_frame(
    frame: pd.DataFrame, header: Row | None, source: str, column: str | None
) -> Labels:
    """Pick the column of classes, and that of ids if there is one."""
    titles = header or [""] * frame.shape[1]
    text = [unguarded(as_text(frame.iloc[:, at])) for at in range(frame.shape[1])]
    filled = [
        position
        for position, cells in enumerate(text)
        if (cells != "").any()
        and (titles[position] == column or not names.names_remarks(titles[position]))
    ]
    if column is not None and column not in titles:
        raise InputError(f"{source} has no column '{column}'. It has: {listing(titles)}.")
    ids = [
        position
        for position in filled
        if len(filled) > 1
        and titles[position] != column
        and _holds_ids(titles[position], text[position], position == filled[0] or len(filled) == 2)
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
    sample_ids, title = text[ids[0]] if ids else None, titles[choices[0]] or None
    return Labels(source, classes, sample_ids, title, fills_its_file=len({*filled} - {*ids}) <= 1)


def _holds_ids(title: str, cells: Array, may_be_unnamed: bool) -> bool:
    if names.names_label_column(title) and len(set(cells)) < len(cells):
        return False
    if may_be_unnamed:
        return names.surely_names_ids(title) or len(set(cells)) > 0.9 * len(cells)
    return names.names_ids(title) and len(set(cells)) > 0.9 * len(cells)


def _is_header(first: Row, body: list[Row], column: str | None) -> bool:
    if column in first or len(first) > 2 or (len(first) > 1 and not first[0]):
        return True
    if first[-1] in {row[-1] for row in body}:
        return len(first) > 1 and names.surely_names_ids(first[0])
    above_numbers = not is_number(first[-1]) and all(is_number(row[-1]) for row in body[:20])
    named = any(map(names.names_ids, first)) or names.names_label_column(first[-1])
    return named or (above_numbers and as_classes(first[-1:])[0] != "")
