"""Find the table in a text: its separator, titles, header and style of numbers."""

import re
from collections import Counter
from functools import partial
from statistics import median

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names, programs, reshape, rules
from coufc.read.cells import GAPS, Style, is_number, is_text, is_whole
from coufc.read.evidence import JUDGED, Marks, Top, is_wordy
from coufc.read.parts import Contents, Grid, Options, Row
from coufc.read.text import SPACES, Text, split

_SAMPLE_BYTES = 200_000


class Layout:
    """Sets the text's separator, and takes off its closing comments."""

    def __init__(self, text: Text) -> None:
        last = _last_lines(text)
        if not last:
            raise InputError(f"{text.source} is empty.")
        self.text, text.separator = text, text.separator or _find_separator(last)
        tail = [row for row in _cells(last, text.separator) if row]
        self.width = width = _usual_width(tail)
        self._marks = () if all(row[0].startswith(("#", "!")) for row in tail) else ("#", "!")
        lines, rows, count = [], [], 0
        for line, row in text.records():
            if any(row := [cell.strip() for cell in row]):
                lines.append(line)
                rows.append(row)
                count += len(row) >= width - 1 and not self._is_comment(row)
            if count >= min(100, 12 + _SAMPLE_BYTES // (8 * width)) or len(rows) > 100_000:
                break
        if not rows:
            raise InputError(f"{text.source} is empty.")
        more = _cells(_spread_lines(text.data), text.separator) if count >= 12 else []
        sample = [row for row in more + tail if len(row) == width and not self._is_comment(row)]
        below = [row for row in sample if row != rows[0]] or sample
        self.used = width  # but for separators that close each line
        while below and self.used > 1 and not any(row[self.used - 1] for row in below):
            self.used -= 1
        top = self._count_titles(rows, sample or tail)
        self.skipped, self.lines, self.rows = rows[:top], lines[top:], rows[top:]
        self.sample = [row for row in sample if row not in rows]  # from further down
        data = [
            r for r in self.skipped if sum(map(is_number, r[:9])) > 1 and not self._is_comment(r)
        ]
        if len(data) >= 10:
            raise InputError(
                f"{text.source} has rows of numbers above the table that begins at "
                f"{text.line_word} {self.lines[0] + 1}. Keep one table in a file."
            )

    def _is_comment(self, row: Row) -> bool:
        return row[0].startswith(self._marks) and row[0] not in GAPS

    def _count_titles(self, rows: list[Row], sample: list[Row]) -> int:
        """Whatever stands above a header is skipped; above bare data, only comments and words."""
        half, sure = median(sum(map(bool, row)) for row in sample) / 2, 0
        for at, row in enumerate(rows[:-1]):
            after = next((own for own in rows[at + 1 : at + 20] if not self._is_comment(own)), row)
            is_full = sum(map(bool, row)) + (not row[0]) > half
            fits = is_full and len(row) >= self.used and not any(row[self.width :])
            is_short = is_full and len(row) == self.used - 1 > 1
            header_follows = _is_distinct(after) and is_wordy(after, sample)
            is_words = not any(map(is_number, row[:JUDGED]))
            if self._is_comment(row):
                # As in "#OTU ID", unless a plain header follows, as it does in cBioPortal's files.
                is_last = not header_follows and not names.means(after[0], names.ID)
                if fits and is_last and row[0][0] == "#" and all(row[: self.used]):
                    return at
                sure += sure == at
            elif fits or (is_short and names.may_be_id(after[0]) and not header_follows):
                is_header = is_wordy(row, sample) or names.means(row[0], f"|{names.KEY}")
                return at if is_header or is_words else sure
            elif is_text(row[0]) and sure == at:
                sure += self.text.separator == SPACES or (is_words and (is_short or not is_full))
        return sure

    def lacks_corner(self, row: Row) -> bool:
        """Whether this header has no cell above the row names, as R's write.table leaves it."""
        end = self.used - 1
        if len(self.rows) < 2 or len(row) <= end or row[end] or not all(row[:end]):
            return len(self.rows) > 1 and len(row) == end
        # Saved again from a spreadsheet, such a header ends with the cell that it lacks.
        rest = {names.stem(name) for name in row[1:end]}
        is_corner = (
            names.means(row[0], names.KEY) or len(rest - {names.stem(row[0])}) == len(rest) == 1
        )
        return not is_corner and is_text(row[0]) and is_text(self.rows[1][0])

    def header(self, row: Row) -> Row:
        header = [""] * self.lacks_corner(row) + row
        if len(header) < self.used or any(header[self.width :]):
            raise InputError(
                f"{self.text.source}: the header has {len(row)} cells, but the rows below it have "
                f"{self.width}. Give each column one name, and quote names that hold the separator."
            )
        width = self.width if any(header[self.used :]) else self.used
        return [header[0].removeprefix("#").strip(), *header[1:width]]

    def style(self, height: int, options: Options) -> tuple[Style, str]:
        """How the rows below the first few write their numbers, and any note on that."""
        rows = self.rows[height:] + self.sample
        marks = Marks(self.text.source, rows, self.text.separator, options)
        decimal, note = rules.decide(rules.DECIMAL, marks)
        is_grouped = bool(options.decimal or marks.thousands["." if decimal == "," else ","])
        return Style(decimal, is_grouped, set(options.missing)), note

    def all_cells(self) -> tuple[Row, Array]:
        """The first row, and the cells below it as they stand."""
        header = self.header(self.rows[0])
        if len(self.rows) < 2:
            raise InputError(f"{self.text.source} has a header but no rows of data.")
        rows = [row for row in self.text.full_rows(self.lines[1], len(header), "#") if any(row)]
        return header, np.array(rows, object).reshape(-1, len(header))


def read_table(text: Text, name: str, options: Options) -> Contents:
    programs.refuse_other_formats(text)
    layout, source = Layout(text), text.source
    rows = layout.rows
    height, at = _find_header_rows(layout, options)
    top = Top(source, rows[at : at + 60], layout.lacks_corner(rows[at]), options)
    headed, note = rules.decide(rules.HEADER, top)
    header = layout.header(rows[at]) if headed else None
    gct = programs.gct_sizes(layout.skipped, source)
    height = 1 + gct[3] if gct else height * headed
    if len(rows) <= height:
        raise InputError(f"{source} has a header but no rows of data.")
    width = len(header) if header else layout.width
    start = layout.lines[height] if headed or layout.skipped else 0
    style, style_note = layout.style(height, options)
    verbatim = {at for at in range(min(width, JUDGED)) if _may_hold_names(rows[height:], at)}
    verbatim.update(names.notable(header or (), options.named_columns))
    cells = text.cells(start, width, style, verbatim)
    grid = Grid(name, source, header, *cells, partial(text.place, start), style)
    grid.beside_header = [(row + [""] * width)[:width] for row in rows[:at] + rows[at + 1 : height]]
    skipped = layout.skipped and f"{source}: skipped {len(layout.skipped)} line(s) above the table."
    notes = [note for note in (text.note, skipped, note, style_note) if note]
    samples = programs.gct_samples(grid, gct) if gct else programs.maxquant_samples(grid, notes)
    dropped = set(options.drop).intersection(header or ())
    if kept := {at: name for at, name in samples.items() if header and header[at] not in dropped}:
        grid = reshape.turned(grid, kept, 0, notes)
    return Contents([grid], notes=notes, names=dropped)


def _find_header_rows(layout: Layout, options: Options) -> tuple[int, int]:
    """How many rows at the top hold units, classes or names, and which of them has the names."""
    rows, wordy = layout.rows, []
    for at, row in enumerate(rows[:-1] if options.header is not False else ()):
        cells = ["" if cell in options.missing else cell for cell in row[:JUDGED]]
        if is_wordy(cells, rows[1:12] + layout.sample):
            wordy.append(at)
        elif wordy or not names.means(row[0], names.SAMPLE_FACT):
            break
    distinct = [at for at in wordy if _is_distinct(rows[at])]
    return max(wordy, default=0) + 1, [*distinct, *wordy, 0][0]


def _is_distinct(row: Row) -> bool:
    return len({*row, ""}) >= 0.9 * len(row)


def _may_hold_names(rows: list[Row], at: int) -> bool:
    cells = [row[at] for row in rows[:60] if at < len(row) and row[at] not in GAPS]
    are_numbers = at < 2 and all(map(is_whole, cells)) and len(set(cells)) > len(cells) / 2
    return are_numbers or any(map(is_text, cells[:3] if at else cells))


def _cells(lines: list[str], separator: str) -> list[Row]:
    """Line by line, as these come from anywhere, even from within a quoted cell."""
    rows = (next(split([line.replace("\r", "")], separator)) for line in lines)
    return [[cell.strip() for cell in row] for row in rows]


def _last_lines(text: Text) -> list[str]:
    data, end = text.data, len(text.data)
    found: list[str] = []
    while end > 0 and len(found) < (7 if len(data) - end < _SAMPLE_BYTES else 3):
        start = data.rfind(b"\n", 0, end - 1) + 1
        line, end = data[start:end].decode(), start
        if not found and start and re.fullmatch(r'"?[#!][^\t,;]*([\t,;](?![-\d])[^\t,;]*)*', line):
            text.data = data[:start]
        elif line.strip(" \t\r\n,;"):
            found.insert(0, line)
    return [line for line in found if not line.startswith(("#", "!"))] or found


def _spread_lines(data: bytes) -> list[str]:
    """Lines from all over the text, and the first that have a comma or a point."""
    places = [data.find(mark, data.find(b"\n")) for mark in (b",", b".")]
    lines: dict[bytes, None] = {}
    for place in [*places, *(len(data) * step // 40 for step in range(1, 40))]:
        if place > 0 and sum(map(len, lines)) < _SAMPLE_BYTES:
            lines[data[data.rfind(b"\n", 0, place) + 1 : data.find(b"\n", place) + 1]] = None
    return [line.decode() for line in lines if line.strip()]


def _find_separator(lines: list[str]) -> str:
    """A tab, or else the mark that cuts the lines into equal rows with the most numbers."""
    scores = {}
    for mark in "\t;,|" + SPACES:
        rows = _cells(lines, mark) if any(mark in line for line in lines) else []
        width = _usual_width(rows)
        if sum(len(row) >= max(2, width - 1) for row in rows) > len(rows) / 2 and width > 1:
            numbers = [is_number(c) for row in rows if len(row) == width for c in row[:JUDGED]]
            scores[mark] = sum(numbers) / len(rows) - 1.1 * (mark == SPACES)  # as in "Mouse 1"
    if set(scores) - {SPACES}:
        return "\t" if "\t" in scores else max(scores, key=scores.__getitem__)
    rows = [row or [""] for row in _cells(lines, SPACES)]
    # A lone column of classes such as "T cell" also holds spaces.
    ids_first = len({row[0] for row in rows}) == len(rows) and len(set(map(len, rows[1:]))) < 2
    return SPACES if ids_first or not is_text(rows[-1][0]) else ","


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row) for row in reversed(rows)).most_common(1)[0][0] if rows else 1
