"""What the rules can ask about a table: its top, its numbers' marks, a column, and its axes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.read import names
from coufc.read.cells import GAPS, Style, is_number, is_text, is_whole, spread
from coufc.read.parts import Grid, Options, Row, listing

JUDGED = 300  # cells of a row
_MARKED = re.compile(r"[-+−\d]*[.,][\d.,]+(?i:e.*)?")


def is_series(cells: Row, evenly: bool = False) -> bool:
    """Whether the cells are numbers that only rise or only fall."""
    values = [Style().read(cell.replace(",", ".")) for cell in cells[:JUDGED]]
    steps = {after - before for before, after in pairwise(values)}
    one_way = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return one_way and not np.isnan(values).any() and (len(steps) <= 1 or not evenly)


def is_joined(header: Sequence[str]) -> bool:
    """Whether this is 0, 1, 2, ..., 0, as pandas heads a matrix with its classes joined to it."""
    numbers = enumerate(header[:-1])
    return len(header) > 4 and header[-1] == "0" and all(name == str(at) for at, name in numbers)


def is_wordy(row: Row, body: list[Row], without_numbers: bool = False) -> bool:
    """Whether most of the row's cells that stand above numbers are text."""
    filled = [(at, cell) for at, cell in enumerate(row[:JUDGED]) if cell not in GAPS]
    cells = [c for at, c in filled if any(is_number(own[at]) for own in body if at < len(own))]
    cells = cells or [cell for _, cell in filled if without_numbers]
    return sum(map(is_text, cells)) > len(cells) / 2


class Top:
    """A table's first row, and some of those below it."""

    def __init__(self, source: str, rows: list[Row], lacks_corner: bool, options: Options) -> None:
        self.source, self.lacks_corner, self.options = source, lacks_corner, options
        self.first, *self.body = rows
        self.corner, self.shown = self.first[0], listing(self.first, 6)
        self.ids = ids = [row[0] for row in self.body]
        start = int(any(map(is_text, [self.corner, *ids[:1]])))
        self.head, self.rest = self.first[start:], [row[start:] for row in self.body]
        # Among bare words, `mouse` or `gene` may be just one more.
        is_word = ids and all(name.isalpha() and name.islower() for name in [self.corner, *ids])
        self.has_named_corner = names.means(self.corner, names.SURE_ID if is_word else names.KEY)
        self.has_row_names = len(ids) >= 10 or any(map(is_text, ids)) or is_series(ids, True)
        self.has_row_names &= len(set(ids)) == len(ids) and all(map(names.may_be_id, ids))
        self.is_numbering = all(map(is_whole, self.head)) and len(set(self.head)) == len(self.head)

    def is_spectrum(self) -> bool:
        """A last column of classes may break the series."""
        series = len(self.head) > 8 and is_series(self.head[:-1], evenly=len(self.head) < 12)
        return series and not any(is_series(row[:-1]) for row in self.rest)

    def counts_up(self, from_over: float = np.inf) -> bool:
        head = self.head
        even = is_series(head, evenly=True) and not is_series(self.rest[0], evenly=True)
        is_even = even and self.is_numbering and len(head) > 1
        return is_even and (head[:2] == ["0", "1"] or len(head) > 4 or int(head[0]) > from_over)

    def whole_share_below(self) -> float:
        below = [is_whole(cell) for row in self.rest for cell in row[:JUDGED] if is_number(cell)]
        return sum(below) / len(below) if below else 1


class Marks:
    """The commas and points in some rows' numbers."""

    def __init__(self, source: str, rows: list[Row], separator: str, options: Options) -> None:
        self.source, self.separator, self.options, self.shown = source, separator, options, ""
        self.sure: Counter[str] = Counter()  # cells that allow one decimal mark only, as 0,512
        self.either: Counter[str] = Counter()  # cells such as 1,234
        self.thousands: Counter[str] = Counter()  # those that stand among numbers such as 987
        styles = [Style(mark, is_grouped=True) for mark in ".,"]
        for column in zip_longest(*(row[:JUDGED] for row in rows), fillvalue=""):
            highest = max(map(int, filter(is_whole, column)), default=0)
            for cell in filter(_MARKED.fullmatch, column):
                fits = [style.decimal for style in styles if not np.isnan(style.read(cell))]
                if len(fits) == 2:
                    self.shown = cell
                    self.either[cell[-4]] += 1
                    self.thousands[cell[-4]] += 100 <= highest < 1000
                elif fits:
                    self.sure[fits[0]] += 1
                    self.thousands.update({".", ","}.intersection(cell) - {fits[0]})
            if self.sure.total() > 500:
                break


class Table:
    """A grid, with what its columns are judged against."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options, self.has_other_views = grid, options, False
        self.peers: list[tuple[str | None, Array]] = []  # other files' ids; None if surely so
        self.header = header = grid.header or [""] * grid.numbers.shape[1]
        self.live = np.ones(len(header), dtype=bool)
        if options.drop:
            self.live &= [name not in options.drop for name in header]
        # Separators at the start or end of each line leave columns with nothing in them.
        nameless = (at for at, name in enumerate(header) if not name)
        for at in () if grid.is_turned else nameless if grid.header else (0, len(header) - 1):
            self.live[at] &= not np.isnan(grid.numbers[:, at]).all() or bool(grid.strays(at))
        self.positions = np.flatnonzero(self.live)
        # The other columns are features without more ado.
        asked = {*self.positions[:3].tolist(), *self.positions[-1:].tolist(), *grid.written}
        asked.update(names.notable(grid.header or [], options.named_columns))
        self.columns = [Column(self, at) for at in sorted(asked) if self.live[at]]

    @cached_property
    def names_its_ids(self) -> bool:
        named = [c for c in self.columns if c.means(names.ID) and not c.has_fractions]
        return any((c.means(names.SURE_ID) or c.is_distinct) and not c.is_count for c in named)

    @cached_property
    def has_text_ids(self) -> bool:
        return any(c.is_text and c.is_distinct for c in self.columns)

    @cached_property
    def counts_reads(self) -> bool:
        return any(c.means(names.READ_COUNTER) and not c.is_word for c in self.columns)

    @cached_property
    def holds_counts(self) -> bool:
        columns = [Column(self, at) for at in spread(self.positions, 40)]
        plain = [c for c in columns if len(c.values) and not c.means(f"{names.ID}|{names.CLASS}")]
        return sum(c.tails_off for c in plain) > len(plain) / 2


class Column:
    def __init__(self, table: Table, at: int) -> None:
        grid, options, header = table.grid, table.options, table.header
        self.table, self.grid, self.options, self.at = table, grid, options, at
        self.source, self.name, self.n = grid.source, header[at], len(grid.numbers)
        self.option = f"'{self.name}'"
        self.rank, width = int(np.searchsorted(table.positions, at)), len(table.positions)
        self.is_last = self.rank == width - 1
        self.is_deep = width > 100 and 5 <= self.rank < width - 5  # where nobody puts ids
        self.is_word = self.name.isalpha() and not self.name.isupper()
        self.is_text = grid.is_text(at)
        numbers = np.empty(0) if self.is_text else grid.numbers[:, at]
        self.values = values = numbers[np.isfinite(numbers)]
        self.has_fractions = bool((values != values.round()).any())
        self.rises = len(values) >= 5 and bool((np.diff(values) > 0).all())
        self.is_row_index = self.rank < 2 and self.means(names.UNNAMED) and not self.is_text
        chosen = options.id_column
        is_first = chosen == "first" and not self.rank and chosen not in header
        self.is_chosen = is_first or (self.name == chosen and at == header.index(self.name))

    def means(self, pattern: str) -> bool:
        return bool(self.grid.header) and names.means(self.name, pattern)

    def cells_are(self, test: str) -> list[bool]:
        return [bool(re.match(test, cell)) for cell in self.grid.written.get(self.at, ())[:1000]]

    @property
    def shown(self) -> str:
        return self.grid.title(self.at)

    @cached_property
    def n_distinct(self) -> int:
        cells = self.grid.written.get(self.at)
        return len(np.unique(self.values) if cells is None else set(cells) - {""})

    @cached_property
    def is_distinct(self) -> bool:
        cells = self.grid.written.get(self.at)
        return 0 < self.n_distinct == (len(self.values) if cells is None else (cells != "").sum())

    @property
    def leads(self) -> bool:
        """Whether it stands where ids do: first, or after the row numbers of R or pandas."""
        is_second = self.rank == 1 and self.table.columns[0].is_row_index
        return (self.rank == 0 or is_second) and not self.is_last

    @property
    def may_be_ids(self) -> bool:
        """Whether these are leading numbers, in a table that has shown no other ids."""
        is_open = self.leads and not self.is_text and not self.table.names_its_ids
        return is_open and self.options.id_column not in ("none", *self.table.header)

    @property
    def is_numbering(self) -> bool:
        return not self.is_text and not self.has_fractions and self.is_distinct

    @property
    def is_padded(self) -> bool:
        """Whether these are whole numbers written as 007 is."""
        return not self.has_fractions and any(self.cells_are(r"0\d+$"))

    @property
    def fills_range(self) -> bool:
        """Measurements would hardly do so without a tie."""
        n = len(self.values)
        return self.is_numbering and n >= 5 and int(np.ptp(self.values)) < n * (1 + (n >= 30))

    @cached_property
    def is_doubtful(self) -> bool:
        """Whether these are scattered whole numbers under a first name such as NO or protein."""
        if not self.leads or self.options.id_column or not self.means(names.ID_OR_MEASURE):
            return False
        are_ids = self.fills_range or self.is_padded or (self.rises and self.means(names.ID))
        return self.is_numbering and not (are_ids or self.table.has_text_ids or self.shared_as)

    @property
    def groups_measurements(self) -> bool:
        """Whether these are a few whole numbers from 0 or 1, at an end of measurements."""
        is_end = self.rank == 0 or self.is_last
        if not is_end or self.has_fractions or not 1 < self.n_distinct <= self.n / 4:
            return False
        others = [Column(self.table, at) for at in spread(self.table.positions[1:-1], 20)]
        return self.values.max(initial=0) <= self.n_distinct and all(
            c.has_fractions for c in others
        )

    @property
    def may_be_ranks(self) -> bool:
        return self.fills_range and self.values.max() <= len(self.values) and not self.rises

    @cached_property
    def shared_as(self) -> list[str | None]:
        """The names under which other files have most of these numbers."""
        own, enough = set(self.grid.cells(self.at)), max(self.n / 2, 4)
        return [name for name, ids in self.table.peers if len(own.intersection(ids)) > enough]

    @property
    def tails_off(self) -> bool:
        """Whether these are whole numbers whose highest is rare, unlike ids and most classes."""
        if self.has_fractions or not len(self.values) or self.values.min() < 0:
            return False
        counts = np.unique(self.values, return_counts=True)[1]
        return bool(not self.values.any() or 3 * counts[-1] <= counts.max())

    @cached_property
    def is_count(self) -> bool:
        """Whether it is a count among counts, as `patient` or `class` is in a table of words."""
        is_usual = self.means(f"{names.ID}|{names.CLASS}") or self.name == self.options.label_name
        if self.is_text or not self.name.isalpha() or not is_usual:
            return False
        is_empty = len(self.values) > 1 and not self.values.any() and self.rank > 0
        return is_empty or ((self.is_deep or self.tails_off) and self.table.holds_counts)

    @property
    def may_be_classes(self) -> bool:
        """For a count among counts: whether it has the name and the place of classes."""
        is_first = self.rank < 3 and all(c.is_text for c in self.table.columns[: self.rank])
        are_elsewhere = self.options.sample_counts or self.options.label_name
        is_open = bool(self.values.any()) and (self.values.max() == 1 or not are_elsewhere)
        return self.means(names.CLASS) and (is_first or self.is_last) and is_open

    @property
    def is_given_labels(self) -> bool:
        """A file of labels may share its column's name with a feature."""
        by_chance = self.options.sample_counts and (self.has_fractions or self.is_count)
        return self.name == self.options.label_name and not by_chance

    @property
    def holds_classes(self) -> bool:
        header, is_y = self.grid.header, self.name.lower() == "y" and not self.is_text
        if self.has_fractions or (is_y and {"x", "X"}.intersection(self.table.header)):
            return False
        if self.grid.is_turned:
            return self.means(names.CLASS) and self.n_distinct <= self.n / 2
        if self.means(names.CLASS):
            return not self.is_distinct or (self.rank > 0 and not (self.is_text and self.n >= 5))
        is_unnamed = self.is_text if header is None else is_joined(header[not header[0] :])
        return self.is_last and self.rank > 0 and is_unnamed and not self.is_distinct


class Aside(Column):
    """A column of a table that has its features in rows."""

    is_known: bool | None  # whether the other files have such a sample, if any has sure ids
    is_usual: bool  # whether its name begins as others' do
    is_odd: bool  # whether it stands outside a series of names, such as S01 to S40
    is_beyond_fact: bool  # whether a fact stands between it and that series


class Axes(NamedTuple):
    """The names along a matrix's two sides."""

    source: str
    rows: Array | None
    columns: Array | None
    can_turn: bool
    corner: str = ""
    titles: Sequence[str] = ()  # of the columns that may hold no measurements
    top_row: str = ""  # the name of the first row below the header
    known_features: Collection[str] = ()  # those of a model
    has_level_rows: bool = False


def has_level_rows(numbers: Array, columns: Array) -> bool:
    """Whether many rows each keep to a level of their own, as features do, and no column does."""
    if len(numbers) <= max(len(columns), 30) or len(columns) < 6:
        return False
    block = spread(numbers, 300)[:, spread(columns, 40)]
    if np.mean(block < 0) > 0.2 or np.mean(block == 0) > 0.8:  # centred or sparse: no levels
        return False
    ranks = pd.DataFrame(pd.Series(block.ravel()).rank().to_numpy().reshape(block.shape))
    by_row, by_column = ranks.mean(axis=1).var(), ranks.mean().var()
    return bool(by_row > 5 * by_column and by_row > (0.1 + 2 / block.shape[1]) * ranks.var().mean())
