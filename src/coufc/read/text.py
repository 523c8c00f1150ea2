"""Load delimited text: its rows of cells, and the grid below a given header."""

import csv
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read.cells import GAPS, Style, as_numbers, is_number, is_text, spellings, spread
from coufc.read.limits import memory, need_cells, unpacked
from coufc.read.parts import Row

SPACES = " "
Cells = tuple[Array, dict[int, Array]]  # a grid's `numbers` and `written`
_WIDE = 50_000  # pandas pays for each column, so a wider table is quicker row by row


def read_utf8(path: Path) -> tuple[bytes, str]:
    """A text file's content, and the encoding that it was in."""
    # With one character to judge by, the first of these that decodes the whole file is taken.
    found = charset_normalizer.from_bytes(
        unpacked(path),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=np.inf,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in str(found):
        raise UnicodeError
    is_plain = found.encoding == "utf_8" and not found.bom
    return bytes(found.raw) if is_plain else str(found).encode(), found.encoding


def split(lines: Iterable[str], separator: str) -> Any:
    csv.field_size_limit(2**31 - 1)
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


@dataclass
class Text:
    """Lines of UTF-8, from a file or from a sheet of a workbook."""

    source: str
    data: bytes
    separator: str = ""
    line_word: str = "line"
    note: str = ""

    @classmethod
    def of_file(cls, path: Path) -> "Text":
        data, encoding = read_utf8(path)
        if b"\r" in data and data.count(b"\r", 0, 2**22) > 2 * data.count(b"\n", 0, 2**22):
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        note = f"{path}: read as Windows-1252. If names look wrong, save it as CSV UTF-8."
        return cls(str(path), data, note=note * (encoding == "cp1252"))

    def stream(self, start: int) -> BytesIO:
        stream = BytesIO(self.data)
        for _ in range(start):
            stream.readline()
        return stream

    def records(self, start: int = 0) -> Iterator[tuple[int, Row]]:
        """Yield each row from a line on, with its line, from 0. A blank line has no cells."""
        rows, line = split(map(bytes.decode, self.stream(start)), self.separator), start
        for row in rows:
            yield line, row if len(row) > 1 or "".join(row).strip() else []
            line = start + rows.line_num

    def place(self, start: int, at: int) -> str:
        lines = (line for line, row in self.records(start) if row)
        return f"{self.line_word} {next(islice(lines, at, None)) + 1}"

    def full_rows(self, start: int, width: int, comment: str = "\0") -> Iterator[Row]:
        for line, row in self.records(start):
            if len(row) != width and row and row[0].startswith(comment):
                continue
            if len(row) != width and "".join(row if len(row) < width else row[width:]).strip():
                raise InputError(
                    f"{self.source}, {self.line_word} {line + 1} has {len(row)} cell(s), starting "
                    f"with '{row[0][:40]}', but the other rows have {width}. Correct the row "
                    "(NA marks an empty cell) or remove it."
                )
            if row:
                yield row[:width] + [""] * (width - len(row))

    def cells(self, start: int, width: int, style: Style, verbatim: set[int]) -> Cells:
        """The rows from a line on. The columns in `verbatim` keep cells such as 007 and NA."""
        if 8 * len(self.data) > memory():
            need_cells(min(self.data.count(b"\n") * width, len(self.data)))
        if width <= _WIDE:
            try:
                return self._by_pandas(start, width, style, verbatim)
            except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
                if "EOF inside string" in str(error):
                    raise csv.Error from error
        return _row_by_row(self.full_rows(start, width), width, style, verbatim)

    def _by_pandas(self, start: int, width: int, style: Style, verbatim: set[int]) -> Cells:
        stream = self.stream(start)
        offset = stream.tell()
        # The cells are taken aside, as pandas 3 would make gaps of what a converter returns.
        kept: dict[int, Row] = {column: [] for column in verbatim}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame = pd.read_csv(
                stream,
                sep=r"\s+" if self.separator == SPACES else self.separator,
                decimal=style.decimal,
                header=None,
                names=np.arange(width),
                index_col=False,
                converters={column: cells.append for column, cells in kept.items()},
                na_values=list(GAPS - {"None"}),  # which may be a class
                keep_default_na=False,
                skipinitialspace=True,
            )
        # pandas fills a short row with gaps. Counting separators is quicker than looking for it.
        has_gaps = "" in kept[width - 1] if width - 1 in kept else frame[width - 1].isna().any()
        if has_gaps and (
            self.separator == SPACES
            or self.data.count(self.separator.encode(), offset) != frame.size - len(frame)
        ):
            for _ in self.full_rows(start, width):
                pass
        return cells_of_frame(frame, style, kept)


def cells_of_frame(frame: pd.DataFrame, style: Style, verbatim: dict[int, Any]) -> Cells:
    written = {}
    for at, dtype in enumerate(frame.dtypes.tolist()):
        if at in verbatim or not (isinstance(dtype, np.dtype) and dtype.kind in "fiub"):
            cells = verbatim[at] if at in verbatim else frame.iloc[:, at].to_numpy(object)
            written[at] = spellings(cells)
            few = spread(written[at], 200)
            is_words = any(map(is_text, few)) and not any(map(is_number, few))
            numbers = np.full(len(frame), np.nan) if is_words else as_numbers(cells, style)[0]
            frame.isetitem(at, numbers)
    return np.require(frame.to_numpy(dtype=float), requirements="W"), written


def _row_by_row(rows: Iterable[Row], width: int, style: Style, verbatim: set[int]) -> Cells:
    lines: list[Array] = []
    found: dict[int, dict[int, str]] = {column: {} for column in verbatim}
    for row in rows:
        numbers, strays = as_numbers(row, style)
        for column in (*verbatim, *strays.tolist()):
            found.setdefault(column, {})[len(lines)] = row[column].strip()
        lines.append(numbers)
    numbers = np.array(lines).reshape(-1, width)
    written = {column: spellings(numbers[:, column]) for column in found}
    for column, cells in found.items():
        written[column][list(cells)] = list(cells.values())
    return numbers, written
