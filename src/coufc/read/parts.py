"""What the loaders find in the files, before the files are matched with each other."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import islice
from types import ModuleType

import numpy as np
import pandas as pd
from scipy import sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.cells import Style, as_text, is_number, is_text, spread

Row = list[str]


@dataclass(frozen=True)
class Options:
    """The user's choices; see `coufc.read.files.read_dataset`."""

    label_name: str | None = None
    select: Collection[str] = ()
    layer: str | None = None
    complete: bool = False
    id_column: str | None = None
    header: bool | None = None
    drop: Collection[str] = ()
    features: Collection[str] = ()
    categories: Collection[str] = ()
    missing: Collection[str] = ()
    keeps_codes: bool = False  # such as -999, as numbers
    decimal: str | None = None
    transpose: bool | list[str] | None = None
    sample_counts: Collection[int] = ()  # how many samples a file of labels may describe
    known_categories: dict[str, list[str]] = field(default_factory=dict)  # a model's, by column

    @property
    def named_columns(self) -> set[str]:
        chosen = {self.id_column, self.label_name, *self.categories, *self.known_categories}
        return {name for name in chosen if name}

    def turns(self, *names: str) -> bool:
        """Whether the user says that a view, by any of its names, has samples in columns."""
        if isinstance(self.transpose, list):
            return not set(names).isdisjoint(self.transpose)
        return bool(self.transpose)


@dataclass(eq=False)
class Grid:
    """A table's cells, before its columns are told apart."""

    name: str
    source: str
    header: Row | None
    numbers: Array  # NaN where a cell holds no number
    written: dict[int, Array]  # the cells as they stand, of each column that is more than numbers
    place: Callable[[int], str]  # a row's place, in words
    style: Style = field(default_factory=Style)
    beside_header: list[Row] = field(default_factory=list)  # rows about the columns
    ids: Array | None = None  # once turned, the names that stood in the header
    has_default_index: bool = False  # pandas' 0, 1, 2, ...: ids only if other files use them
    is_turned: bool = False

    def cells(self, column: int) -> Array:
        return self.written[column] if column in self.written else as_text(self.numbers[:, column])

    def title(self, column: int) -> str:
        name = self.header[column] if self.header else ""
        is_clear = name and self.header and self.header.count(name) == 1
        word = "row" if self.is_turned else "column"
        return f"{word} '{name}'" if is_clear else f"{word} {column + 1}"

    def is_text(self, column: int) -> bool:
        cells = spread(self.written.get(column, ()), 200)
        return sum(map(is_text, cells)) > sum(map(is_number, cells))

    def strays(self, column: int) -> list[int]:
        """The rows whose cell is neither a number nor a gap."""
        rows = np.flatnonzero(np.isnan(self.numbers[:, column]) if column in self.written else [])
        return [row for row in rows.tolist() if not self.style.is_gap(self.written[column][row])]

    def keep_rows(self, kept: Array) -> None:
        rows, place = np.flatnonzero(kept), self.place
        if not kept.all():
            self.numbers, self.place = self.numbers[rows], lambda row: place(rows[row])
            self.written = {column: cells[rows] for column, cells in self.written.items()}


@dataclass(eq=False)
class Part:
    """One matrix, with the names of its rows (`ids`) and of its columns (`features`)."""

    name: str
    source: str
    matrix: Matrix
    ids: Array | None = None
    features: Array | None = None
    is_turned: bool = False
    can_turn: bool = True  # unless its file has settled where the samples are
    grid: Grid | None = None  # that it came from

    def transposed(self) -> "Part":
        return Part(self.name, self.source, self.matrix.T, self.features, self.ids, True)

    def refuse_duplicates(self) -> None:
        if self.ids is None or len(set(self.ids.tolist())) == len(self.ids):
            return
        row = int(pd.Index(self.ids).duplicated().argmax())
        rows = int((self.ids == self.ids[row]).argmax()), row
        places = [self.grid.place(at) if self.grid else f"sample {at + 1}" for at in rows]
        hints = (
            " If it is a long table, pivot it; if the rows are features, add --transpose VIEW; "
            "if another column holds the ids, name it with --id-column."
        )
        raise InputError(
            f"{self.source}: duplicate id '{self.ids[row]}', at {places[0]} and {places[1]}. Give "
            f"each sample an id of its own.{hints if self.grid and not self.is_turned else ''}"
        )

    def split_by_kind(self, kinds: Array) -> list["Part"]:
        """Make a view each of "Gene Expression", "Antibody Capture" and so on."""
        distinct = dict.fromkeys(kinds.tolist())
        if not 1 < len(distinct) <= len(kinds) / 2 or self.features is None:
            return [self]
        masks = {kind: kinds == kind for kind in distinct}
        matrix = sparse.csr_array(self.matrix) if sparse.issparse(self.matrix) else self.matrix
        return [
            replace(self, name=kind, matrix=matrix[:, mask], features=self.features[mask])
            for kind, mask in masks.items()
        ]


@dataclass
class Labels:
    """Known classes as text, by id or by position."""

    source: str
    values: Array
    ids: list[Array] = field(default_factory=list)  # each column that could hold them
    column: str | None = None
    other_readings: list[Array] = field(default_factory=list)  # such as without the first line
    fills_its_file: bool = False

    @property
    def by_count(self) -> dict[int, Array]:
        """The values for each number of samples that they could describe."""
        return {len(values): values for values in reversed([self.values, *self.other_readings])}


@dataclass
class Contents:
    views: list[Grid | Part] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # those of the user's names that the files had
    annotations: list[str] = field(default_factory=list)  # columns that could serve as labels
    order: Array | None = None  # of the samples, where the first file has one beside its views'

    def extend(self, other: "Contents") -> None:
        self.order = self.order if self.views else other.order
        self.views += other.views
        self.labels += other.labels
        self.notes += other.notes
        self.names |= other.names
        self.annotations += other.annotations


def listing(items: Iterable[object], limit: int = 12) -> str:
    """Join the first few items for a message. A long one may be a path, whose end matters most."""
    first = [str(item) for item in islice(items, limit + 1)]
    first = [text if len(text) <= 240 else f"{text[:80]}...{text[-157:]}" for text in first]
    return ", ".join(first[:limit]) + (" and more" if len(first) > limit else "")


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs {module.partition('.')[0]}, which is not installed. "
            f"Install it with: pip install 'coufc[{extra}]'"
        ) from None
