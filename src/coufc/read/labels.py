"""Read known classes from a file of their own, and find the ids in such a file or a sheet."""

import re

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_names, as_text, is_number, is_text, spellings, spread
from coufc.read.layout import Layout
from coufc.read.parts import Labels, Row, listing
from coufc.read.text import Text

_SAMPLE_ID = f"{names.SAMPLE_ID}|{names.SURE_ID}"
_NO_CLASSES = f"{names.SURE_ID}|{names.REMARK}"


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
    if not found or len(codes := found[3].split()) != int(found[1]):
        raise InputError(
            f"{source} is no sound CLS file: its first line must declare the number of samples "
            "whose classes its third line gives. Correct it, or give a table of ids and classes."
        )
    titles = found[2].split()
    meaning = {str(number): title for number, title in enumerate(titles)}
    if not set(codes) <= set(meaning):  # other codes take the names in the order they come in
        order = [] if set(codes) <= set(titles) else list(dict.fromkeys(codes))
        meaning = dict(zip(order, titles, strict=True)) if len(order) == len(titles) else {}
    return Labels(source, as_text([meaning.get(code, code) for code in codes]), fills_its_file=True)


def read_label_table(text: Text, column: str | None) -> Labels:
    layout = Layout(text)
    if len(layout.rows) == 1:
        return Labels(text.source, as_classes(layout.rows[0]), fills_its_file=True)
    if layout.width == 1:
        lines = [",".join(row).strip() if row else None for _, row in text.records(layout.lines[0])]
        return _one_column(lines, text.source, column)
    first, cells = layout.all_cells()
    if _is_header(first, spellings(cells[:, -1]).tolist(), column):
        return labels_of_cells(first, cells, text.source, column)
    labels = labels_of_cells([""] * len(first), np.vstack([first, cells]), text.source, column)
    labels.other_readings = [labels.values[1:]] * _may_start_with_header(labels.values)
    return labels


def _is_header(first: Row, classes: Row, column: str | None) -> bool:
    if column in first or len(first) > 2 or not first[0] or names.means(first[0], names.SURE_ID):
        return True
    is_named = any(names.means(cell, f"{names.ID}|{names.SAMPLE_FACT}") for cell in first)
    above_numbers = is_text(first[-1]) and all(map(is_number, classes[:20]))
    return first[-1] not in classes and (is_named or above_numbers)


def _may_start_with_header(values: Array) -> bool:
    return values[0] not in values[1:] or values[0] == "0"  # pandas heads an unnamed column "0"


def _one_column(cells: list[str | None], source: str, column: str | None) -> Labels:
    """Only the number of samples tells whether a blank line is a sample without a label."""
    filled = [at for at, cell in enumerate(cells) if cell is not None]
    named = [
        at for at in filled[:4] if cells[at] == column or names.means(str(cells[at]), names.CLASS)
    ]
    headers = [at for at in named if cells.count(cells[at]) == 1]
    start, title = (headers[-1] + 1, cells[headers[-1]]) if headers else (0, None)
    packed = as_classes([cell for cell in cells[start:] if cell is not None])
    spaced, trailing = as_classes(cells[start : filled[-1] + 1]), as_classes(cells[start:])
    values = [packed, spaced, trailing]
    if not headers and _may_start_with_header(packed):
        values = [packed, packed[1:], spaced[1:], spaced, trailing[1:], trailing]
        if len(spaced) == len(packed) + 1 and not is_number(packed[0]):
            values.insert(0, spaced[1:])  # a header and one gap, not a class of one sample
    return Labels(source, values[0], [], title, values[1:], fills_its_file=True)


def id_columns(header: Row, cells: Array) -> dict[int, Array]:
    """Those that may hold the ids. Ages or row numbers could equal numbered ids by chance."""
    found = {}
    for at, name in enumerate(header[:200]):
        few = spellings(spread(cells[:, at], 200))
        leads = at == 0 or (at == 1 and (len(header) == 2 or names.means(header[0], names.UNNAMED)))
        is_likely = leads or any(map(is_text, few)) or names.means(name, names.ID)
        is_likely &= not names.means(name, names.REMARK)
        if names.means(name, _SAMPLE_ID) or (is_likely and len(set(few)) > 0.9 * len(few)):
            found[at] = as_names(cells[:, at])
    is_named = any(names.means(header[at], _SAMPLE_ID) for at in found)
    if is_named and not header[0] and np.strings.isdigit(found.get(0, "")).all():
        del found[0]
    return found


def labels_of_cells(header: Row, cells: Array, source: str, column: str | None) -> Labels:
    """Pick the column of classes, and those that may hold the ids."""
    if column is not None and column not in header:
        raise InputError(f"{source} has no column '{column}'. It has: {listing(header, 40)}.")
    ids = id_columns(header, cells) if len(header) > 1 else {}
    choices = [at for at, name in enumerate(header) if not names.means(name, _NO_CLASSES)]
    choices = [at for at in choices if any(spellings(cells[:, at]))]
    choices = [at for at in choices if header[at] or not any(header)] or choices
    is_alone = len(set(choices) - set(ids)) <= 1
    for usual in (names.CLASS, names.LABEL_VARIABLE):
        choices = [at for at in choices if names.means(header[at], usual)] or choices
    choices = [at for at in choices if at not in ids] or [at for at in choices if at]
    choices = [header.index(column)] if column else choices
    if len(choices) != 1:
        found = listing(header[at] or f"column {at + 1}" for at in choices)
        raise InputError(
            f"{source} should have one column of classes, beside the ids, but has: "
            f"{found or 'none'}. Choose a named column with --labels FILE:COLUMN."
        )
    (chosen,) = choices
    lists = [own for at, own in ids.items() if at != chosen]
    return Labels(source, as_classes(cells[:, chosen]), lists, header[chosen] or None, [], is_alone)
