"""What a reader finds in one file, before the files are matched with each other."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType

from scipy import sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError

FIRST_COLUMN = "first"
NO_COLUMN = "none"


@dataclass(frozen=True)
class Options:
    """The user's choices; see `coufc.read.files.read_dataset`."""

    label_name: str | None = None
    select: Collection[str] = ()
    layer: str | None = None
    id_column: str | None = None
    header: bool | None = None
    drop: Collection[str] = ()
    features: Collection[str] = ()
    categories: Collection[str] = ()
    sample_counts: Collection[int] = ()  # how many samples a file of labels may describe
    transpose: bool | list[str] | None = None

    def turns(self, *names: str) -> bool:
        """Whether the user says that a view, by any of its names, has samples in columns."""
        if isinstance(self.transpose, list):
            return not set(names).isdisjoint(self.transpose)
        return bool(self.transpose)


@dataclass
class Labels:
    """Known classes as text, by id or by position."""

    source: str
    values: Array
    ids: Array | None = None
    column: str | None = None
    other_readings: list[Array] = field(default_factory=list)  # such as without the first line
    fills_its_file: bool = False

    @property
    def by_count(self) -> dict[int, Array]:
        """The values for each number of samples that they could describe."""
        return {len(values): values for values in reversed([self.values, *self.other_readings])}


@dataclass(eq=False)
class Part:
    """One matrix, with the names of its rows (`ids`) and of its columns (`features`)."""

    name: str
    source: str
    matrix: Matrix
    ids: Array | None = None
    features: Array | None = None
    is_table: bool = False
    possible_ids: Array | None = None  # a first column of distinct whole numbers, as text
    default_index: Array | None = None  # pandas' 0, 1, 2, ...: ids only if other files use them
    rows_look_like_features: bool = False
    is_oriented: bool = False  # its file has settled where the samples are

    def transpose(self) -> None:
        self.matrix, self.ids, self.features = self.matrix.T, self.features, self.ids
        self.possible_ids, self.rows_look_like_features = None, False

    def split_by_kind(self, kinds: Array) -> list["Part"]:
        """Make a view each of "Gene Expression", "Antibody Capture" and so on."""
        distinct = dict.fromkeys(kinds.tolist())
        if len(distinct) == 1 or len(distinct) > len(kinds) / 2 or self.features is None:
            return [self]
        matrix = self.matrix.tocsc() if sparse.issparse(self.matrix) else self.matrix
        return [
            replace(
                self,
                name=kind,
                matrix=matrix[:, kinds == kind],
                features=self.features[kinds == kind],
            )
            for kind in distinct
        ]

    def remove_column(self, position: int) -> None:
        kept = list(range(self.matrix.shape[1]))
        del kept[position]
        self.matrix = self.matrix[:, kept]
        self.features = None if self.features is None else self.features[kept]


@dataclass
class Contents:
    parts: list[Part] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # those of the user's names that the file had
    annotations: list[str] = field(default_factory=list)  # columns that could serve as labels

    def extend(self, other: "Contents") -> None:
        self.parts += other.parts
        self.labels += other.labels
        self.notes += other.notes
        self.names |= other.names
        self.annotations += other.annotations


def listing(items: Iterable[object], limit: int = 12) -> str:
    """Join the first few items for a message."""
    first = [_abridged(str(item)) for item in islice(items, limit + 1)]
    return ", ".join(first[:limit]) + (" and more" if len(first) > limit else "")


def _abridged(text: str) -> str:
    """Cut from the middle, since an item may be a path, whose end matters most."""
    return text if len(text) <= 240 else f"{text[:80]}...{text[-157:]}"


def import_extra(module: str, extra: str, path: Path) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"Reading {path} needs {module.partition('.')[0]}, which is not installed. "
            f"Install it with: pip install 'coufc[{extra}]'"
        ) from None
