"""Find the table in a text: its separator, titles, header and style of numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from statistics import median

from coufc.core.errors import InputError
from coufc.read import names, programs, rules
from coufc.read.cells import GAPS, Style, is_number, is_text, is_whole
from coufc.read.evidence import JUDGED, Marks, Top, share_of_text
from coufc.read.parts import Contents, Grid, Options, Row
from coufc.read.text import SPACES, Text, split

_SAMPLE_BYTES = 200_000


@dataclass
class Layout:
    width: int
    used: int  # one less, if every row ends with a separator
    skipped: list[Row]  # titles and comments
    lines: list[int]
    rows: list[Row]  # the table's first rows, on those lines
    sample: list[Row]  # rows from further down

    def lacks_corner(self, row: Row) -> bool:
        """Whether this header has no cell above the row names, as R's write.table leaves it."""
        if len(self.rows) < 2 or len(row) < self.used or self.used < 2:
            return len(self.rows) > 1 and len(row) == self.used - 1
        # Saved again from a spreadsheet, such a header ends with the cell that it lacks.
        rest = {names.stem(name) for name in row[1 : self.used - 1]}
        is_corner = names.means(row[0], f"{names.UNNAMED}|{names.ID}|{names.FEATURE_ID}")
        is_corner |= len(rest) == 1 and names.stem(row[0]) not in rest
        is_short = not row[self.used - 1] and all(row[: self.used - 1])
        return is_short and not is_corner and is_text(row[0]) and is_text(self.rows[1][0])

    def header(self, row: Row, source: str) -> Row:
        header = [""] * self.lacks_corner(row) + row
        if len(header) < self.used or any(header[self.width :]):
            raise InputError(
                f"{source}: the header has {len(row)} cells, but the rows below it have "
                f"{self.width}. Give each column one name, and quote names that hold the separator."
            )
        width = self.width if any(header[self.used : self.width]) else self.used
        return [header[0].removeprefix("#").strip(), *header[1:width]]


def read_table(text: Text, name: str, options: Options) -> Contents:
    programs.refuse_other_formats(text)
    layout = find_layout(text)
    rows, source = layout.rows, text.source
    body = [_without(options, row) for row in rows[1:12] + layout.sample]
    height, at = _find_header_rows(rows, body, options)
    top = Top(source, rows[at], rows[at + 1 : 61], layout.lacks_corner(rows[at]), options)
    headed, note = rules.decide(rules.HEADER, top)
    header = layout.header(rows[at], source) if headed else None
    height = programs.gct_height(layout.skipped, source) or height * headed
    if len(rows) <= height:
        raise InputError(f"{source} has a header but no rows of data.")
    width = len(header) if header else layout.width
    start = layout.lines[height] if headed or layout.skipped else 0

    body = rows[height:] + layout.sample
    style, style_note = find_style(text, body, options)
    verbatim = {at for at in range(min(width, JUDGED)) if _may_hold_names(body, at)}
    chosen = options.named_columns
    verbatim |= {at for at, title in enumerate(header or ()) if title in chosen}
    verbatim |= {at for at in names.notable(header or ()) if at < JUDGED}
    numbers, written = text.cells(start, width, style, verbatim)
    grid = Grid(name, source, header, numbers, written, partial(text.place, start), style)
    grid.beside_header = [(row + [""] * width)[:width] for row in rows[:height]]
    del grid.beside_header[at : at + 1]
    skipped = layout.skipped and f"{source}: skipped {len(layout.skipped)} line(s) above the table."
    notes = [skipped, note, style_note, programs.find_samples(grid, layout.skipped)]
    return Contents([grid], notes=[note for note in notes if note])


def _find_header_rows(rows: list[Row], body: list[Row], options: Options) -> tuple[int, int]:
    """How many rows at the top hold units, classes or names, and which of them has the names."""
    wordy = [0]
    for at, row in enumerate(rows[:-1]):
        if (share_of_text(_without(options, row), body) or 0) > 0.5:
            wordy.append(at)
        elif not names.means(row[0], names.SAMPLE_FACT):
            break
    distinct = (at for at in wordy if len({*rows[at], ""}) >= 0.9 * len(rows[at]))
    return wordy[-1] + 1, next(distinct, 0) if wordy[-1] else 0


def find_style(text: Text, rows: list[Row], options: Options) -> tuple[Style, str]:
    marks = Marks(text.source, rows, text.separator, options)
    decimal, note = rules.decide(rules.DECIMAL, marks)
    is_grouped = bool(options.decimal or marks.thousands - {decimal})
    return Style(decimal, is_grouped, set(options.missing)), note


def find_layout(text: Text) -> Layout:
    """Set the text's separator and take off its closing comments, and find where its table is."""
    last = _last_lines(text)
    text.separator = text.separator or _find_separator(last)
    tail = [row for row in _cells(last, text.separator) if any(row)]
    width = _usual_width(tail)
    has_comments = not all(map(_is_comment, tail))
    lines, rows, size, count = [], [], 0, 0
    for line, row in text.records():
        if any(row := [cell.strip() for cell in row]):
            lines.append(line)
            rows.append(row)
            if len(row) >= width - 1 and not (has_comments and _is_comment(row)):
                size, count = size + 8 * len(row), count + 1
        if count >= 100 or (size > _SAMPLE_BYTES and count >= 12) or len(rows) > 100_000:
            break
    if not rows or not tail:
        raise InputError(f"{text.source} is empty.")
    sample = _cells(_spread_lines(text.data), text.separator) if count >= 12 else []
    sample = [row for row in sample + tail if len(row) == width and any(row)]
    sample = [row for row in sample if not (has_comments and _is_comment(row))]
    below = [row for row in sample if row != rows[0]] or sample
    used = width - (width > 1 and not any(row[-1] for row in below))
    top = _count_titles(rows, sample or tail, (width, used), text.separator, has_comments)
    sample = [row for row in sample if row not in rows]
    return Layout(width, used, rows[:top], lines[top:], rows[top:], sample)


def _cells(lines: list[str], separator: str) -> list[Row]:
    """Line by line, as these come from anywhere, even from within a quoted cell."""
    return [[cell.strip() for cell in next(split([line], separator))] for line in lines]


def _is_comment(row: Row) -> bool:
    return row[0].startswith(("#", "!")) and row[0] not in GAPS


def _without(options: Options, row: Row) -> Row:
    return ["" if cell in options.missing else cell for cell in row[:JUDGED]]


def _last_lines(text: Text) -> list[str]:
    data, end = text.data, len(text.data)
    found: list[tuple[int, str]] = []
    while end > 0 and len(found) < (7 if len(data) - end < _SAMPLE_BYTES else 3):
        start = data.rfind(b"\n", 0, end - 1) + 1
        if data[start:end].strip(b" \t\r\n,;"):
            found.append((start, data[start:end].decode().replace("\r", "")))
        end = start
    closing = next((at for at, (_, line) in enumerate(found) if not re.match('"?[#!]', line)), 0)
    if closing and not any(map(is_number, re.split("[\t,;]", found[0][1].strip())[1:])):
        text.data, found = data[: found[closing - 1][0]], found[closing:]
    plain = [line for _, line in found if not line.startswith(("#", "!"))]
    return (plain or [line for _, line in found])[::-1]


def _spread_lines(data: bytes) -> list[str]:
    lines: list[bytes] = []
    for step in range(1, 40):
        start = data.find(b"\n", len(data) * step // 40) + 1
        lines.append(data[start : data.find(b"\n", start)] if start else b"")
        if sum(map(len, lines)) > _SAMPLE_BYTES:
            break
    return [line.decode().replace("\r", "") for line in dict.fromkeys(lines) if line.strip()]


def _find_separator(lines: list[str]) -> str:
    """A tab, or else the mark that cuts the lines into equal rows with the most numbers."""
    scores = {}
    for mark in "\t;,|" + SPACES:
        rows = _cells(lines, mark) if any(mark in line for line in lines) else []
        width = _usual_width(rows)
        if (
            width > 1
            and sum(len(row) >= width - 1 and len(row) > 1 for row in rows) > len(rows) / 2
        ):
            even = [row for row in rows if len(row) == width]
            numbers = sum(is_number(cell) for row in even for cell in row[:JUDGED]) / len(rows)
            scores[mark] = numbers - 1.1 * (mark == SPACES)  # names such as "Mouse 1" hold spaces
    if "\t" in scores:
        return "\t"
    if set(scores) - {SPACES}:
        return max(scores, key=scores.__getitem__)
    rows = [row for row in _cells(lines, SPACES) if row]
    # A lone column of classes such as "T cell" also holds spaces.
    ids_first = len({row[0] for row in rows}) == len(rows) and len(set(map(len, rows[1:]))) < 2
    return SPACES if ids_first or not is_text(rows[-1][0]) else ","


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row) for row in reversed(rows)).most_common(1)[0][0] if rows else 0


def _count_titles(
    rows: list[Row], sample: list[Row], widths: tuple[int, int], separator: str, has_comments: bool
) -> int:
    """Whatever stands above a header is skipped; above bare data, only comments and words."""
    width, used = widths
    half = median(sum(map(bool, row)) for row in sample) / 2

    def is_header(row: Row) -> bool:
        return (share_of_text(row, sample) or 0) > 0.5

    sure = 0
    for at, row in enumerate(rows[:-1]):
        after = next((other for other in rows[at + 1 : at + 20] if not _is_comment(other)), row)
        is_full = sum(map(bool, row)) + (not row[0]) > half
        fits = is_full and len(row) >= used and not any(row[width:])
        if has_comments and _is_comment(row):
            # As in "#OTU ID", unless a plain header follows, as it does in cBioPortal's files.
            is_named = sum(map(is_text, row)) > len(row) / 2 or names.means(row[0], names.ID)
            is_last_word = not is_header(after) and not names.means(after[0], names.ID)
            if fits and is_named and is_last_word and row[0][0] == "#" and all(row[:used]):
                return at
            sure += sure == at
            continue
        is_short = len(row) == used - 1 and is_full
        has_names = is_text(after[0]) or is_whole(after[0]) or after[0] == "NA"
        if fits or (is_short and used > 2 and has_names and not is_header(after)):
            is_wordy = is_header(row) or not any(map(is_number, row))
            return at if is_wordy or not row[0] or names.means(row[0], names.FEATURE_ID) else sure
        is_words = is_text(row[0]) and (separator == SPACES or not any(map(is_number, row)))
        sure += sure == at and is_words and (not is_full or is_short or separator == SPACES)
    return sure


def _may_hold_names(rows: list[Row], at: int) -> bool:
    cells = [row[at] for row in rows[:60] if at < len(row) and row[at] not in GAPS]
    if at < 2 and all(map(is_whole, cells)) and len(set(cells)) > len(cells) / 2:
        return True
    return any(map(is_text, cells[:3] if at else cells))
