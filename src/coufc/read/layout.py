"""Work out from a table's first lines its separator, its title and its header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import GAPS, is_number, is_text, is_whole
from coufc.read.parts import listing

SPACES = " "
_DECIMAL_COMMA = re.compile(r"[+\-−]?\d*,\d+([eE][+-]?\d+)?")
_DECIMAL_POINT = re.compile(r"[+\-−]?\d*\.\d+([eE][+-]?\d+)?")
_CELLS_TO_JUDGE_BY = 300

Row = list[str]


@dataclass
class Layout:
    separator: str
    decimal: str
    width: int
    titles: int  # rows above the table, not counting empty ones
    rows: list[Row]  # the table's first rows, from its header on

    @property
    def header_lacks_corner(self) -> bool:
        """Whether the header has no cell above the row names, as R's write.table leaves it."""
        return len(self.rows[0]) == self.width - 1 and len(self.rows) > 1


def reader(lines: Iterable[str], separator: str) -> Any:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(
        (line.lstrip(" ") for line in lines), delimiter=separator, skipinitialspace=True
    )


def split(lines: list[str], separator: str) -> list[Row]:
    return [[cell.strip() for cell in row] for row in reader(lines, separator)]


def find_layout(lines: list[str], separator: str | None = None) -> Layout:
    separator = separator or _find_separator([line for line in lines if line.strip()])
    rows = [row for row in split(lines, separator) if any(row)]
    width = _usual_width(rows)
    titles = _count_titles(rows, width, separator)
    rows = rows[titles:]
    return Layout(separator, _find_decimal(rows, separator), width, titles, rows)


def has_header(layout: Layout, source: str) -> bool:
    """Whether a view's first row names its columns."""
    first, *body = layout.rows
    if layout.header_lacks_corner:
        return all(map(is_text, first)) or is_text(body[0][0]) or _is_series(first)
    if _is_text_header(first, body):
        return True
    corner = first[0]
    if names.names_ids(corner) or names.names_features(corner):
        return is_text(corner) and (names.surely_names_ids(corner) or not _holds_words(body))
    if not corner and body and all(row[0] for row in body):
        return _has_row_names(body) or (len(first) > 3 and _is_series(first[1:], evenly=True))
    return bool(body) and _is_numeric_header(first, body, source)


def numbers_joined_columns(header: Row) -> bool:
    """Whether this is 0, 1, 2, ..., 0, as pandas heads a matrix with its classes joined to it."""
    return len(header) > 4 and header == [*map(str, range(len(header) - 1)), "0"]


def _find_separator(lines: list[str]) -> str:
    last = [line[:5000] for line in lines[-7:]]
    numbers = {}
    for separator in "\t;,|":
        rows = split(last, separator)
        if _usual_width(rows) > 1:
            numbers[separator] = sum(is_number(cell) for row in rows for cell in row)
    if numbers:
        return max(numbers, key=numbers.__getitem__)
    rows = split(last, SPACES)
    # A lone column of classes such as "T cell" also holds spaces.
    ids_first = len({row[0] for row in rows}) == len(rows) and len(set(map(len, rows[1:]))) < 2
    return SPACES if ids_first or not is_text(rows[-1][0]) else ","


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row) for row in reversed(rows)).most_common(1)[0][0] if rows else 0


def _filled_width(row: Row) -> int:
    return max(position for position, cell in enumerate(row, 1) if cell)


def _count_titles(rows: list[Row], width: int, separator: str) -> int:
    filled = max(map(_filled_width, rows[len(rows) // 2 :]), default=0)
    sure = 0
    for position, row in enumerate(rows[:-1]):
        comment = row[0].startswith("#") and (len(row), _filled_width(row)) != (width, filled)
        if not comment and len(row) == width and _filled_width(row) > filled / 2:
            bare_corner = not row[0] and all(is_text(title[0]) for title in rows[:position])
            return position if bare_corner or _is_text_header(row, rows[position + 1 :]) else sure
        wordy = is_text(row[0]) and (separator == SPACES or not any(map(is_number, row)))
        misfit = _filled_width(row) <= filled / 2 or separator == SPACES
        if len(row) == width - 1 > 1:  # a header, if row names follow
            misfit = not _is_name(rows[position + 1][0])
        if sure == position and (comment or (wordy and misfit)):
            sure += 1
    return sure


def _find_decimal(rows: list[Row], separator: str) -> str:
    if separator == ",":
        return "."
    cells = [cell for row in rows[1:] or rows for cell in row[:_CELLS_TO_JUDGE_BY]]
    commas = sum(bool(_DECIMAL_COMMA.fullmatch(cell)) for cell in cells)
    points = sum(bool(_DECIMAL_POINT.fullmatch(cell)) for cell in cells)
    return "," if commas > points or (separator == ";" and not points) else "."


def _is_text_header(first: Row, body: list[Row]) -> bool:
    """Whether text stands above most of the columns of numbers."""
    above_numbers = [
        cell
        for column, cell in enumerate(first[:_CELLS_TO_JUDGE_BY])
        if cell not in GAPS and _holds_numbers(body, column)
    ]
    judged = above_numbers or [cell for cell in first if cell not in GAPS]
    return sum(map(is_text, judged)) > len(judged) / 2


def _holds_numbers(body: list[Row], column: int) -> bool:
    return any(is_number(row[column]) for row in body[:10] if column < len(row))


def _holds_words(body: list[Row]) -> bool:
    """Whether the row names are bare words, among which `mouse` or `gene` may be one more."""
    return bool(body) and all(row[0].isalpha() and row[0].islower() for row in body)


def _has_row_names(body: list[Row]) -> bool:
    ids = [row[0] for row in body]
    convincing = len(ids) >= 10 or any(map(is_text, ids)) or _is_series(ids, evenly=True)
    return convincing and len(set(ids)) == len(ids) and all(map(_is_name, ids))


def _is_name(cell: str) -> bool:
    return is_text(cell) or is_whole(cell) or cell == "NA"


def _is_numeric_header(first: Row, body: list[Row], source: str) -> bool:
    """Whether the first row holds column numbers or wavelengths, unlike the rows below it."""
    start = int(is_text(first[0]) or is_text(body[0][0]))
    head = first[start:]
    if numbers_joined_columns(head) and not any(row[start:-1] == head[:-1] for row in body):
        return True
    if len(head) > 8:  # a last column of classes may break the series
        series = _is_series(head[:-1], evenly=len(head) < 12)
        if series and not any(_is_series(row[start:-1]) for row in body):
            return True
    if len(head) < 2 or not all(map(is_whole, head)) or len(set(head)) < len(head):
        return False
    below = [is_whole(cell) for row in body for cell in row[start:] if is_number(cell)]
    even = _is_series(head, evenly=True) and not _is_series(body[0][start:], evenly=True)
    from_zero = even and head[:2] == ["0", "1"]
    if even and sum(below) < len(below) / 2 and (from_zero or len(head) > 4):
        return True
    odd_series = even and (from_zero or len(head) > 4 or int(head[0]) > 100)
    only_whole_row = len(body) >= 10 and sum(below) < len(below) / 20
    if len(head) > 2 and (odd_series or only_whole_row):
        raise InputError(
            f"{source}: the first row, {listing(first, 6)}, could be a header or data. "
            "Say which with --header yes or --header no."
        )
    return False


def _is_series(cells: Row, evenly: bool = False) -> bool:
    """Whether the cells are numbers that only rise or only fall."""
    cells = cells[:_CELLS_TO_JUDGE_BY]
    if not all(is_number(cell) and cell[-1].isdigit() for cell in cells):
        return False
    values = [float(cell.replace(",", ".").replace("−", "-")) for cell in cells]
    steps = {after - before for before, after in pairwise(values)}
    one_way = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return one_way and (len(steps) <= 1 or not evenly)
