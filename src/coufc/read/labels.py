"""Read known classes from a file of their own."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_names, as_text, is_number
from coufc.read.layout import find_layout
from coufc.read.parts import Labels, Row, listing
from coufc.read.text import Text


def read_class_lists(text: str, source: str) -> Labels:
    """Read lines such as ``sport: 001,013,015``."""
    lines = [line.partition(":") for line in text.splitlines()]
    pairs = [(name, sample) for name, _, ids in lines for sample in re.findall(r"[^,\s]+", ids)]
    if not pairs:
        raise InputError(f"{source} has no line of the form 'class: id,id,id'.")
    classes, ids = zip(*pairs, strict=True)
    return Labels(source, as_text(classes), [as_text(ids)], fills_its_file=True)


def read_cls(text: str, source: str) -> Labels:
    """Read GenePattern's CLS: the sizes, the classes' names, then a number or a name a sample."""
    found = re.fullmatch(r"\s*([0-9]{1,9})\s+[0-9]+\s+1\s*#([^\r\n]*)(.*)", text, re.S)
    if not found:
        raise InputError(f"{source} is no CLS file of classes. Give a table of ids and classes.")
    titles, codes = found[2].split(), found[3].split()
    if len(codes) != int(found[1]):
        raise InputError(
            f"{source}: the CLS size line declares {found[1]} samples, but {len(codes)} follow. "
            "Give one class for each sample, and correct that line."
        )
    meaning = {str(number): title for number, title in enumerate(titles)}
    if not set(codes) <= set(meaning):  # other codes take the names in the order they come in
        order = [] if set(codes) <= set(titles) else list(dict.fromkeys(codes))
        meaning = dict(zip(order, titles, strict=True)) if len(order) == len(titles) else {}
    return Labels(source, as_text([meaning.get(code, code) for code in codes]), fills_its_file=True)


def read_label_table(text: Text, column: str | None) -> Labels:
    layout = find_layout(text)
    lines = [[cell.strip() for cell in row] for _, row in text.records(layout.lines[0])]
    rows = [row for row in lines if (any(row) if layout.width > 1 else row)]
    if len(rows) == 1:
        return Labels(text.source, as_classes(rows[0]), fills_its_file=True)
    if layout.width == 1:
        return _one_column(lines, text.source, column)
    first, rows = rows[0], [(row + [""] * layout.width)[: layout.width] for row in rows]
    if layout.lacks_corner(first) or _is_header(rows[0], rows[1:], column):
        header = layout.header(first, text.source)
        frame = pd.DataFrame([row[: len(header)] for row in rows[1:]], None, header, object)
        return labels_of_frame(frame, text.source, column)
    frame = pd.DataFrame(rows, None, [""] * layout.width, object)
    labels = labels_of_frame(frame, text.source, column)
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
        and (cells[at] == column or names.means(cells[at] or "", names.CLASS))
    ]
    start = headers[-1] + 1 if headers else filled[0]
    packed = as_classes([cell for cell in cells[start:] if cell is not None])
    spaced, trailing = as_classes(cells[start : filled[-1] + 1]), as_classes(cells[start:])
    values = [packed, spaced, trailing]
    if not headers and _may_start_with_header(packed):
        values = [packed, packed[1:], spaced[1:], spaced, trailing[1:], trailing]
        if len(spaced) == len(packed) + 1 and not is_number(packed[0]):
            values.insert(0, spaced[1:])  # a header and one gap, not a class of one sample
    title = cells[headers[-1]] if headers else None
    return Labels(source, values[0], [], title, values[1:], fills_its_file=True)


def _may_start_with_header(values: Array) -> bool:
    return values[0] not in values[1:] or values[0] == "0"  # pandas heads an unnamed column "0"


def labels_of_frame(frame: pd.DataFrame, source: str, column: str | None) -> Labels:
    """Pick the column of classes, and those that may hold the ids."""
    titles = list(frame.columns)
    if column is not None and column not in titles:
        raise InputError(f"{source} has no column '{column}'. It has: {listing(titles, 40)}.")
    text = [as_names(frame.iloc[:, at]) for at in range(len(titles))]
    filled = [
        at
        for at, title in enumerate(titles)
        if (text[at] != "").any() and (title == column or not names.means(title, names.REMARK))
    ]
    ids = [
        at
        for at in filled
        if len(filled) > 1
        and titles[at] != column
        and _holds_ids(titles[at], text[at], at == filled[0] or len(filled) == 2)
    ]
    choices = [at for at in filled if at not in ids] or ids[1:]
    choices = choices if column is None else [titles.index(column)]
    for usual in (names.CLASS, names.LABEL_VARIABLE):
        choices = [at for at in choices if names.means(titles[at], usual)] or choices
    if len(choices) != 1:
        found = listing(titles[at] or f"column {at + 1}" for at in choices)
        raise InputError(
            f"{source} should have one column of classes, beside the ids, but has: "
            f"{found or 'none'}. Choose a named column with --labels FILE:COLUMN."
        )
    fills_its_file = len({*filled} - {*ids}) <= 1
    ids = [at for at in ids if at not in choices]
    ids = [at for at in ids if titles[at] or not np.strings.isdigit(text[at]).all()] or ids
    classes, title = as_classes(text[choices[0]]), titles[choices[0]] or None
    return Labels(source, classes, [text[at] for at in ids], title, fills_its_file=fills_its_file)


def _holds_ids(title: str, cells: Array, may_be_unnamed: bool) -> bool:
    distinct = len(set(cells.tolist()))
    if names.means(title, names.CLASS) and distinct < len(cells):
        return False
    is_usual = may_be_unnamed or names.means(title, f"{names.ID}|.*accession|.* barcode")
    return names.means(title, names.SURE_ID) or (is_usual and distinct > 0.9 * len(cells))


def _is_header(first: Row, body: list[Row], column: str | None) -> bool:
    if column in first or len(first) > 2 or (len(first) > 1 and not first[0]):
        return True
    if first[-1] in {row[-1] for row in body}:
        return len(first) > 1 and names.means(first[0], names.SURE_ID)
    above_numbers = not is_number(first[-1]) and all(is_number(row[-1]) for row in body[:20])
    named = any(names.means(cell, names.ID) for cell in first) or names.means(
        first[-1], names.CLASS
    )
    return named or (above_numbers and as_classes(first[-1:])[0] != "")
