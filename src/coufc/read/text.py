"""Read a view from CSV, TSV and other delimited text."""

import bz2
import csv
import gzip
import io
import lzma
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from coufc.core.errors import InputError
from coufc.read.cells import GAPS, as_text, is_text, is_whole
from coufc.read.columns import may_hold_names, split_table
from coufc.read.layout import SPACES, Layout, Row, find_layout, has_header, reader
from coufc.read.parts import Contents, Options
from coufc.read.table import Table

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HEAD_LINES = 60
_HEAD_CHARACTERS = 1_000_000


def open_text(path: Path) -> IO[str]:
    return OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig")


@dataclass
class Text:
    """Delimited text, from a file or from a sheet of a workbook."""

    source: str
    open: Callable[[], IO[str]]
    separator: str | None = None
    line_word: str = "line"

    @classmethod
    def of_file(cls, path: Path) -> "Text":
        return cls(str(path), lambda: open_text(path))

    def layout(self) -> Layout:
        lines: list[str] = []
        size = 0
        with self.open() as stream:
            for line in stream:
                if line.strip(" \t\n,;"):
                    lines.append(line)
                    size += len(line)
                if len(lines) >= _HEAD_LINES or (size > _HEAD_CHARACTERS and len(lines) > 10):
                    break
        if any("\0" in line for line in lines):
            raise InputError(f"{self.source} is not UTF-8 text. Save it as CSV UTF-8.")
        layout = find_layout(lines, self.separator) if lines else None
        if not layout or not layout.rows:
            raise InputError(f"{self.source} is empty.")
        return layout

    def records(self, layout: Layout, skip: int) -> Iterator[tuple[int, Row]]:
        """Yield line numbers and cells, below `skip` rows. A blank line has no cells."""
        with self.open() as stream:
            rows = _skip_rows(stream, layout.separator, skip)
            for row in rows:
                yield rows.line_num, [cell.strip() for cell in row]


def _skip_rows(stream: IO[str], separator: str, count: int) -> Any:
    """Move the stream past rows that hold something, and return a reader of the rest."""
    rows = reader(iter(stream.readline, ""), separator)
    while count:
        count -= any(cell.strip() for cell in next(rows))
    return rows


def read_text(path: Path, name: str, options: Options) -> Contents:
    return read_delimited(Text.of_file(path), name, options)


def read_sheet(rows: list[Row], source: str) -> Text:
    buffer = io.StringIO()
    width = max(map(len, rows), default=0)
    padded = (row + [""] * (width - len(row)) if any(row) else [] for row in rows)
    csv.writer(buffer, lineterminator="\n").writerows(padded)
    return Text(source, lambda: io.StringIO(buffer.getvalue()), ",", "row")


def read_delimited(text: Text, name: str, options: Options) -> Contents:
    layout = text.layout()
    headed = has_header(layout, text.source) if options.header is None else options.header
    header = header_of(layout, text.source) if headed else None
    skip, margin = layout.titles + headed, 0

    def place(row: int) -> str:
        lines = (line for line, cells in text.records(layout, skip) if cells)
        return f"{text.line_word} {next(islice(lines, margin + row, None))}"

    frame = _parse(text, layout, skip, _columns_of_names(layout, header, options))
    while layout.titles and not headed and len(frame) and not "".join(as_text(frame.iloc[0])):
        frame, margin = frame[1:].reset_index(drop=True), margin + 1  # empty rows under a title
    if frame.empty:
        raise InputError(f"{text.source} has a header but no rows of data.")
    # pandas fills a short row with gaps. Counting separators is quicker than looking for it.
    last = frame.iloc[:, -1]
    if (last.isna() | (last == "")).any() and (
        layout.separator == SPACES or _count_cells(text, layout, skip, len(frame)) != frame.size
    ):
        _refuse_ragged_rows(text, layout, skip)
    contents = split_table(Table(text.source, frame, header, place, layout.decimal), name, options)
    if layout.titles:
        contents.notes.insert(0, f"{text.source}: skipped {layout.titles} title line(s).")
    if header and not any(map(is_text, header[1:])) and len(header) > 1:
        contents.notes.insert(0, f"{text.source}: took the first row of numbers as the header.")
    return contents


def header_of(layout: Layout, source: str) -> Row:
    header = [""] * layout.header_lacks_corner + layout.rows[0]
    if len(header) < layout.width or any(header[layout.width :]):
        raise InputError(
            f"{source}: the header has {len(layout.rows[0])} cells, but the rows below it have "
            f"{layout.width}. Give each column one name, and quote names that hold the separator."
        )
    return [header[0].removeprefix("#").strip(), *header[1 : layout.width]]


def _columns_of_names(layout: Layout, header: Row | None, options: Options) -> set[int]:
    """The columns to keep as text, because they may hold ids such as 007 and NA, or classes."""
    first_cells = [row[0] for row in layout.rows[bool(header) :] if row[0] not in GAPS]
    columns = {0} if any(map(is_text, first_cells)) or all(map(is_whole, first_cells)) else set()
    return columns | set(may_hold_names(header or [], options))


def _parse(text: Text, layout: Layout, skip: int, textual: set[int]) -> pd.DataFrame:
    with text.open() as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)
        _skip_rows(stream, layout.separator, skip)
        try:
            return pd.read_csv(
                stream,
                sep=r"\s+" if layout.separator == SPACES else layout.separator,
                decimal=layout.decimal,
                header=None,
                names=np.arange(layout.width),
                index_col=False,
                converters=dict.fromkeys(textual, str),
                na_values=list(GAPS),
                keep_default_na=False,
                skipinitialspace=True,
            )
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            _refuse_ragged_rows(text, layout, skip)
            raise


def _count_cells(text: Text, layout: Layout, skip: int, n_rows: int) -> int:
    with text.open() as stream:
        _skip_rows(stream, layout.separator, skip)
        chunks = iter(lambda: stream.read(2**18).encode(), b"")
        mark = ord(layout.separator)
        found = sum(np.count_nonzero(np.frombuffer(chunk, np.uint8) == mark) for chunk in chunks)
    return n_rows + int(found)


def _refuse_ragged_rows(text: Text, layout: Layout, skip: int) -> None:
    for line, row in text.records(layout, skip):
        if any(row) and (len(row) < layout.width or any(row[layout.width :])):
            raise InputError(
                f"{text.source}, {text.line_word} {line} has {len(row)} cell(s), starting with "
                f"'{row[0][:40]}', but the other rows have {layout.width}. Correct the row "
                "(NA marks an empty cell) or remove it."
            )
