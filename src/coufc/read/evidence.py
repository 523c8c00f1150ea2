"""What the rules can ask about a table: its top, its numbers' marks, a column, and its axes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.read import names
from coufc.read.cells import GAPS, Style, is_number, is_text, is_whole, spread
from coufc.read.parts import Grid, Options, Row, listing

JUDGED = 300  # cells of a row


def is_series(cells: Row, evenly: bool = False) -> bool:
    """Whether the cells are numbers that only rise or only fall."""
    values = [Style().read(cell.replace(",", ".")) for cell in cells[:JUDGED]]
    steps = {after - before for before, after in pairwise(values)}
    one_way = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return one_way and not np.isnan(values).any() and (len(steps) <= 1 or not evenly)


def is_joined_header(header: Sequence[str]) -> bool:
    """Whether this is 0, 1, 2, ..., 0, as pandas heads a matrix with its classes joined to it."""
    numbers = enumerate(header[:-1])
    return len(header) > 4 and header[-1] == "0" and all(name == str(at) for at, name in numbers)


def share_of_text(row: Row, body: list[Row]) -> float | None:
    """Among the row's cells that stand above numbers, if there are any."""
    cells = [
        cell
        for at, cell in enumerate(row[:JUDGED])
        if cell not in GAPS and any(is_number(other[at]) for other in body if at < len(other))
    ]
    return sum(map(is_text, cells)) / len(cells) if cells else None


@dataclass
class Top:
    """A table's first row, and some of those below it."""

    source: str
    first: Row
    body: list[Row]
    lacks_corner: bool  # R's write.table puts no cell above the row names
    options: Options

    def __post_init__(self) -> None:
        self.corner, self.shown = self.first[0], listing(self.first, 6)
        self.row_names = [row[0] for row in self.body]
        start = int(any(map(is_text, [self.corner, *self.row_names[:1]])))
        self.head, self.rest = self.first[start:], [row[start:] for row in self.body]

    def is_wordy(self) -> bool:
        share = share_of_text(self.first, self.body)
        filled = [cell for cell in self.first[:JUDGED] if cell not in GAPS]
        return sum(map(is_text, filled)) > len(filled) / 2 if share is None else share > 0.5

    def has_named_corner(self) -> bool:
        """Among bare words, `mouse` or `gene` may be just one more."""
        among_words = all(name.isalpha() and name.islower() for name in self.row_names)
        usual = names.SURE_ID if self.body and among_words else f"{names.ID}|{names.FEATURE_ID}"
        return names.means(self.corner, usual)

    def has_row_names(self) -> bool:
        ids = self.row_names
        convincing = len(ids) >= 10 or any(map(is_text, ids)) or is_series(ids, evenly=True)
        are_names = all(is_text(name) or is_whole(name) or name == "NA" for name in ids)
        return convincing and are_names and len(set(ids)) == len(ids)

    def is_spectrum(self) -> bool:
        """A last column of classes may break the series."""
        series = len(self.head) > 8 and is_series(self.head[:-1], evenly=len(self.head) < 12)
        return series and not any(is_series(row[:-1]) for row in self.rest)

    @cached_property
    def is_numbering(self) -> bool:
        return all(map(is_whole, self.head)) and len(set(self.head)) == len(self.head) > 1

    def counts_up(self) -> bool:
        even = is_series(self.head, evenly=True) and not is_series(self.rest[0], evenly=True)
        return self.is_numbering and even and (self.head[:2] == ["0", "1"] or len(self.head) > 4)

    def whole_share_below(self) -> float:
        below = [is_whole(cell) for row in self.rest for cell in row[:JUDGED] if is_number(cell)]
        return sum(below) / len(below) if below else 1

    def may_be_numbering(self) -> bool:
        if len(self.head) < 3 or not self.is_numbering:
            return False
        years = int(self.head[0]) > 100 and is_series(self.head, evenly=True)
        only_whole_row = len(self.body) >= 10 and self.whole_share_below() < 0.05
        return self.counts_up() or only_whole_row or (years and not is_series(self.rest[0], True))


class Marks:
    """The commas and points in some rows' numbers."""

    def __init__(self, source: str, rows: list[Row], separator: str, options: Options) -> None:
        self.source, self.separator, self.options, self.shown = source, separator, options, ""
        self.sure: Counter[str] = Counter()  # cells that allow one decimal mark only, as 0,512
        self.either: Counter[str] = Counter()  # cells such as 1,234
        self.thousands: set[str] = set()  # marks of such cells that stand among numbers like 987
        point, comma = Style(".", is_grouped=True), Style(",", is_grouped=True)
        rows = [row[:JUDGED] for row in spread(rows, 60)]
        for column in pd.DataFrame(rows, dtype=object).fillna("").T.to_numpy().tolist():
            wholes = [int(cell) for cell in column if is_whole(cell)]
            for cell in filter(re.compile(r"[-+−\d]*[.,][\d.,]+(?i:e.*)?").fullmatch, column):
                as_point, as_comma = (
                    style.read(cell) == style.read(cell) for style in (point, comma)
                )
                if as_point and as_comma:
                    mark, self.shown = cell[-4], cell
                    self.either[mark] += 1
                    self.thousands |= {mark} if 100 <= max(wholes, default=0) < 1000 else set()
                elif as_point or as_comma:
                    decimal, other = ".," if as_point else ",."
                    self.sure[decimal] += 1
                    self.thousands |= {other} if other in cell else set()

    def group_by(self, mark: str) -> bool:
        """Whether too many cells have just three digits after the mark for it to be chance."""
        return mark in self.thousands and self.either[mark] >= 5


@dataclass(eq=False)
class Table:
    """A grid, with what its columns are judged against."""

    grid: Grid
    options: Options
    peers: list[tuple[str | None, Array]] = field(default_factory=list)  # other files' ids, by name
    has_other_views: bool = False

    def __post_init__(self) -> None:
        grid, options = self.grid, self.options
        self.header = grid.header or [""] * grid.numbers.shape[1]
        self.live = np.ones(len(self.header), dtype=bool)
        # Separators at the start or end of each line leave columns with nothing in them.
        last = len(self.header) - 1
        for at, name in enumerate(self.header):
            if name in options.drop or (not name and self._is_padding(at, last)):
                self.live[at] = False
        self.positions = np.flatnonzero(self.live)
        chosen = options.named_columns - {None}
        asked = {*self.positions[:3].tolist(), *self.positions[-1:].tolist(), *grid.written}
        asked |= {at for at, name in enumerate(self.header) if name in chosen} if chosen else set()
        asked |= set(names.notable(grid.header or []))
        self.columns = [Column(self, at) for at in sorted(asked) if self.live[at]]

    def _is_padding(self, at: int, last: int) -> bool:
        if self.grid.is_turned or not (self.grid.header or at in (0, last)):
            return False
        return np.isnan(self.grid.numbers[:, at]).all() and not self.grid.strays(at)

    @cached_property
    def names_its_ids(self) -> bool:
        named = [c for c in self.columns if c.means(names.ID) and not c.has_fractions]
        named = [c for c in named if c.is_text or not c.is_count_among_counts]
        return any(c.means(names.SURE_ID) or c.is_distinct for c in named)

    @cached_property
    def has_text_ids(self) -> bool:
        return any(c.is_text and c.is_distinct for c in self.columns)

    @cached_property
    def ordinary(self) -> list["Column"]:
        """Some columns that are surely features."""
        columns = [Column(self, at) for at in spread(self.positions, 40)]
        return [c for c in columns if len(c.values) and not c.means(f"{names.ID}|{names.CLASS}")]

    @cached_property
    def stems(self) -> Counter[str]:
        return Counter(names.stem(name) for name in self.header if name)

    @cached_property
    def series(self) -> tuple[int, int]:
        """The span of the columns, if most are named alike, as S01, S02 are; else of them all."""
        numbered = [at for at, name in enumerate(self.header) if re.search(r"\d", name)]
        alike = [at for at in numbered if self.stems[names.stem(self.header[at])] > 1]
        if len(alike) < max(4, 0.8 * len(numbered), len(self.positions) / 2):
            return 0, len(self.header)
        return numbered[0], numbered[-1]

    @cached_property
    def lists_codes(self) -> bool:
        """Whether the features are genes, probes and the like, rather than words."""
        return names.most_are(self.header, r".*\d.*|[A-Z]+")

    def mostly(self, quality: str) -> bool:
        return sum(getattr(column, quality) for column in self.ordinary) > len(self.ordinary) / 2


class Column:
    def __init__(self, table: Table, at: int) -> None:
        self.table, self.grid, self.options, self.at = table, table.grid, table.options, at
        self.name, self.n = table.header[at], len(table.grid.numbers)
        self.rank = int(np.searchsorted(table.positions, at))
        self.is_last = at == table.positions[-1]
        self.is_text = self.grid.is_text(at)

    @property
    def source(self) -> str:
        return self.grid.source

    @property
    def shown(self) -> str:
        return self.grid.title(self.at)

    @property
    def option(self) -> str:
        """How to name it on the command line."""
        return f"'{self.name}'"

    def means(self, pattern: str) -> bool:
        return bool(self.grid.header) and names.means(self.name, pattern)

    @cached_property
    def values(self) -> Array:
        numbers = self.grid.numbers[:, self.at]
        return numbers[np.isfinite(numbers)]

    @cached_property
    def has_fractions(self) -> bool:
        return not self.is_text and bool((self.values % 1).any())

    @cached_property
    def n_distinct(self) -> int:
        is_written = self.at in self.grid.written
        return len(set(self.grid.written[self.at]) - {""} if is_written else np.unique(self.values))

    @cached_property
    def is_distinct(self) -> bool:
        cells = self.grid.written.get(self.at)
        return 0 < self.n_distinct == (len(self.values) if cells is None else (cells != "").sum())

    @property
    def is_row_index(self) -> bool:
        """The row numbers that R and pandas add."""
        return self.rank < 2 and self.means(names.UNNAMED) and not self.is_text

    @property
    def leads(self) -> bool:
        """Whether it stands where ids do: first, or after the row numbers."""
        stands = self.rank == 0 or (self.rank == 1 and self.table.columns[0].is_row_index)
        return stands and not self.is_last

    @cached_property
    def may_be_ids(self) -> bool:
        """Whether these are leading numbers, in a table that has shown no other ids."""
        is_open = self.options.id_column != "none" and not self.table.names_its_ids
        is_open &= self.options.id_column not in self.table.header
        return self.leads and is_open and not self.is_text and not self.grid.is_turned

    @cached_property
    def is_numbering(self) -> bool:
        return not self.is_text and not self.has_fractions and self.is_distinct

    @property
    def fills_range(self) -> bool:
        """Measurements would hardly do so without a tie."""
        n = len(self.values)
        return self.is_numbering and n >= 5 and np.ptp(self.values) < (2 if n >= 30 else 1) * n

    @property
    def rises(self) -> bool:
        return len(self.values) >= 5 and bool((np.diff(self.values) > 0).all())

    @property
    def is_shuffled_count(self) -> bool:
        """1 to n in some order, as a ranking is."""
        return self.fills_range and self.values.max() <= len(self.values) and not self.rises

    @property
    def is_zero_padded(self) -> bool:
        cells = self.grid.written.get(self.at, ())[:1000]
        return not self.has_fractions and any(re.fullmatch(r"0\d+", cell) for cell in cells)

    @cached_property
    def shared_as(self) -> list[str | None]:
        """The names under which other files have most of these numbers; None for sure ids."""
        own, enough = set(self.grid.cells(self.at)), max(self.n / 2, 4)
        return [name for name, ids in self.table.peers if len(own.intersection(ids)) > enough]

    @property
    def tails_off(self) -> bool:
        """Whether these are whole numbers whose highest is rare, unlike ids and most classes."""
        if self.is_text or self.has_fractions or not len(self.values) or self.values.min() < 0:
            return False
        counts = np.unique(self.values, return_counts=True)[1]
        return bool(not self.values.any() or 3 * counts[-1] <= counts.max())

    @property
    def is_mostly_zero(self) -> bool:
        return bool(np.count_nonzero(self.values) < len(self.values) / 2)

    @property
    def is_deep(self) -> bool:
        """Nobody puts ids or classes deep inside a wide table of counts."""
        width = len(self.table.positions)
        return width > 100 and 5 <= self.rank < width - 5

    @cached_property
    def is_count_among_counts(self) -> bool:
        """As the word `patient` or `class` is in a table of words."""
        is_usual = self.means(f"{names.ID}|{names.CLASS}") or self.name == self.options.label_name
        if self.is_text or not self.name.isalpha() or not is_usual:
            return False
        counts, zeros = self.table.mostly("tails_off"), self.table.mostly("is_mostly_zero")
        if self.is_deep:
            return counts or (zeros and self.is_mostly_zero)
        return self.tails_off and (counts or (zeros and not self.values.any()))

    @property
    def may_be_classes(self) -> bool:
        """For a count among counts: whether it has the name and the place of classes."""
        is_first = all(other.is_text for other in self.table.columns[: self.rank]) and self.rank < 3
        are_elsewhere = self.options.sample_counts or self.options.label_name
        is_open = self.values.any() and (self.values.max() == 1 or not are_elsewhere)
        return self.means(names.CLASS) and (is_first or self.is_last) and is_open

    @property
    def is_given_labels(self) -> bool:
        """A file of labels may have a column of this name by chance."""
        if self.name != self.options.label_name:
            return False
        return not (
            self.options.sample_counts and (self.has_fractions or self.is_count_among_counts)
        )

    @property
    def is_chosen_ids(self) -> bool:
        wanted, header = self.options.id_column, self.table.header
        if wanted is not None and wanted in header:
            return self.at == header.index(wanted)
        return wanted == "first" and self.rank == 0

    @property
    def could_name_rows(self) -> bool:
        return self.n >= 5 and all(cell[:1].isalpha() for cell in self.grid.cells(self.at)[:1000])

    @property
    def heads_samples(self) -> bool:
        usual = names.SAMPLE_WORDS, names.SAMPLE_ACCESSIONS
        return any(names.most_are(self.table.header, pattern) for pattern in usual)

    @property
    def is_read_counter(self) -> bool:
        """A count of the reads that no gene got. `ambiguous` alone is only a word."""
        is_word = self.name.isalpha() and not self.name.isupper()
        if is_word and self.means(f"ambiguous|{names.READ_COUNTER}"):
            return any(c.is_read_counter for c in self.table.columns if not c.name.isalpha())
        return self.means(names.READ_COUNTER) or self.name == "__ambiguous"

    @property
    def is_named_classes(self) -> bool:
        is_coordinate = self.name.lower() == "y" and not self.is_text
        if is_coordinate and {"x", "X"}.intersection(self.table.header):
            return False
        has_groups = self.n_distinct <= self.n / 2 if self.grid.is_turned else not self.is_distinct
        stands_aside = self.rank > 0 and not self.grid.is_turned
        return self.means(names.CLASS) and not self.has_fractions and (has_groups or stands_aside)

    @property
    def is_unnamed_classes(self) -> bool:
        if not self.is_last or self.rank == 0 or self.has_fractions:
            return False
        header = self.grid.header
        fits = self.is_text if header is None else is_joined_header(header[not header[0] :])
        return fits and not self.is_distinct


@dataclass
class Axes:
    """The names along a matrix's two sides."""

    source: str
    rows: Array | None
    columns: Array | None
    corner: str = ""
    facts: Sequence[str] = ()  # the names of columns that hold no measurements
    known_features: frozenset[str] = frozenset()  # those of the model that they are meant for
    can_turn: bool = True


class Aside(Column):
    """A column of a table that has its features in rows."""

    def __init__(self, table: Table, at: int, is_known: bool | None) -> None:
        super().__init__(table, at)
        self.is_known = is_known  # whether other files have such a sample; None if none has ids
        self.is_usual = table.stems[names.stem(self.name)] >= 3
        first, last = table.series
        self.is_odd = not self.is_usual and not first <= at <= last
