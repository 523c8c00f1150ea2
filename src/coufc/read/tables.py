"""Act on the rules' verdicts, and so turn each grid into a matrix with samples in rows."""

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names, reshape, rules
from coufc.read.cells import as_classes, as_names
from coufc.read.evidence import Axes, Column, Table, has_level_rows
from coufc.read.orient import find_turned
from coufc.read.parts import Contents, Grid, Labels, Options, Part, listing
from coufc.read.rules import CATEGORIES, FEATURE, IDS, LABELS, Role
from coufc.read.values import feature_matrix, without_idle_rows


def settle(contents: Contents, options: Options) -> list[Part]:
    """Give every view its samples in rows. Labels and notes go to `contents`."""
    label_ids = [ids for labels in contents.labels for ids in labels.ids]
    tables = [Table(view, options) if isinstance(view, Grid) else view for view in contents.views]
    views: list[Judged | Part] = []
    for table in tables:
        if isinstance(table, Table):
            _introduce(table, [other for other in tables if other is not table], label_ids)
        views += Judged(table, contents).widened() if isinstance(table, Table) else [table]
    axes = [
        v.axes() if isinstance(v, Judged) else Axes(v.source, v.ids, v.features, v.can_turn, "obs")
        for v in views
    ]
    said = options.transpose is not None
    turned = [options.turns(v.name) for v in views] if said else find_turned(axes, label_ids)
    known = [
        a.rows for a, turn in zip(axes, turned, strict=True) if not turn and a.rows is not None
    ]
    parts = []
    for view, turn in zip(views, turned, strict=True):
        if isinstance(view, Part):
            parts.append(view.transposed() if turn and view.can_turn else view)
        elif turn and not view.grid.is_turned:
            parts += view.turned(known + label_ids).parts()
        else:
            parts += view.parts()
    return parts


def _introduce(table: Table, others: list[Table | Part], label_ids: list[Array]) -> None:
    """Tell a table what may be ids elsewhere. Row numbers would match any other row numbers."""
    table.has_other_views = bool(others)
    sure = [part.ids for part in others if isinstance(part, Part) and part.ids is not None]
    table.peers = [(None, ids) for ids in sure + label_ids]
    is_numbered = any(column.is_row_index for column in table.columns)
    tables = [other for other in others if isinstance(other, Table)]
    table.peers += [(None, t.grid.ids) for t in tables if t.grid.ids is not None]
    for c in (c for other in tables if not other.grid.is_turned for c in other.columns):
        is_sure = c.means(names.ID) or c.is_row_index
        if (c.leads or is_sure) and not (is_numbered and c.is_row_index) and c.at in c.grid.written:
            table.peers.append((None if is_sure else c.name, c.grid.written[c.at]))


def _merits(c: Column) -> tuple[bool, ...]:
    """Of a column of ids, the weightiest first."""
    is_sure = c.means(names.SURE_ID)
    names_features = c.leads and c.is_text and c.means(names.FEATURE_ID)
    by_name = is_sure and c.means(names.SAMPLE_ID), names_features, is_sure
    return c.is_chosen, *by_name, c.is_distinct, c.is_text, not c.means(names.UNNAMED)


class Judged:
    """A table whose columns have their roles."""

    def __init__(self, table: Table, contents: Contents) -> None:
        grid, options = table.grid, table.options
        self.table, self.grid, self.options, self.contents = table, grid, options, contents
        self.name, self.source = grid.name, grid.source
        contents.names |= {*options.named_columns, *options.drop}.intersection(table.header)
        book = rules.ROW if grid.is_turned else rules.COLUMN
        self.verdicts = {column: rules.decide(book, column) for column in table.columns}
        found = self.having(IDS) if options.id_column != "none" else []
        key = max(found, key=_merits) if len(found) > 1 else next(iter(found), None)
        # A batch_id, which many samples share, will not do.
        self.key = key if key and (key.leads or any(_merits(key)[:5])) else None
        self.ids = as_names(grid.cells(self.key.at)) if self.key else grid.ids
        kept = table.live.copy()
        kept[[c.at for c, (role, _) in self.verdicts.items() if role is not FEATURE]] = False
        self.columns = np.flatnonzero(kept)
        self.features = as_names(grid.header)[kept] if grid.header else None

    def having(self, *roles: Role) -> list[Column]:
        return [column for column, (role, _) in self.verdicts.items() if role in roles]

    def axes(self) -> Axes:
        if self.grid.is_turned:
            return Axes(self.source, self.ids, None, can_turn=False)
        titles = [column.name for column in self.having(IDS, FEATURE) if column is not self.key]
        corner, known = self.key.name if self.key else "", self.options.features
        below = (
            self.grid.beside_header[0] if self.grid.beside_header else self.grid.written.get(0, [])
        )
        top, levels = "".join(below[:1]), has_level_rows(self.grid.numbers, self.columns)
        return Axes(self.source, self.ids, self.features, True, corner, titles, top, known, levels)

    def widened(self) -> list["Judged"]:
        """A long table, with a row for each value, becomes a wide one for each view."""
        texts = [c for c in self.having(IDS, FEATURE) if c.is_text]
        key = texts[0] if texts and self.key and self.key.is_row_index else self.key
        others = [c for c in texts if c is not key]
        if not key or not others or key.n_distinct > key.n / 2:
            return [self]
        values = [at for at in self.columns.tolist() if not self.grid.is_text(at)]
        grids = reshape.widened(key, others, values, self.contents.notes)
        return [Judged(Table(grid, self.options), self.contents) for grid in grids] or [self]

    def turned(self, known: list[Array]) -> "Judged":
        """`known` are the lists of samples in other files."""
        grid, notes = self.grid, self.contents.notes
        best = [c for c in self.having(IDS) if c.is_chosen] or self.having(IDS)
        key = self.key and next((c for c in best if c.is_text), self.key)  # symbols before numbers
        samples = reshape.sample_columns(self.table, key, known, notes)
        turned = reshape.turned(grid, samples, key.at if key else None, notes)
        return Judged(Table(turned, self.options), self.contents)

    def parts(self) -> list[Part]:
        """The view, unless the table holds labels alone."""
        grid, ids, notes, source = self.grid, self.ids, self.contents.notes, self.source
        for row in () if grid.is_turned else grid.beside_header:
            if row[0] not in self.options.drop and not names.means(row[0], r"|#.*|units?|q2 types"):
                raise InputError(
                    f"{source}: the row {listing(row, 4)}, beside the header, holds text among "
                    f"numbers. Correct it, or leave it out with --drop '{row[0]}'."
                )
            self.contents.names.add(row[0])
            notes.append(f"{source}: left out the row {listing(row, 4)}, beside the header.")
        if ids is not None:
            ids = without_idle_rows(grid, ids, self.columns, notes)
            if "" in ids:
                place = grid.place(ids.tolist().index(""))
                raise InputError(f"{source}, {place} has no id. Give it one, or remove it.")
        has_labels, categories = self._take_labels(ids), self.having(CATEGORIES)
        if not len(self.columns) and not categories:
            if has_labels:
                return []
            raise InputError(
                f"{source} has no column of numbers. If it holds known classes, give it with "
                "--labels."
            )
        part = Part(self.name, source, None, ids, self.features, grid.is_turned, grid=grid)
        if any(column.is_text for column in self.having(FEATURE)):
            part.refuse_duplicates()  # the likelier cause of the text
        part.matrix = feature_matrix(grid, self.columns)
        if categories:
            reshape.add_categories(part, categories, notes)
        return [part]

    def _take_labels(self, ids: Array | None) -> bool:
        """Use the best column of classes, and say what is left out."""
        labels, notes = self.having(LABELS), self.contents.notes
        labels.sort(key=lambda c: (not c.is_given_labels, not c.means(names.LABEL_VARIABLE)))
        notes += [note for _, note in self.verdicts.values() if note]
        spare = [column for column in self.having(IDS) if column is not self.key]
        for c in (c for c in spare if c.is_text and c.is_distinct):
            own = as_names(self.grid.cells(c.at))
            if ids is not None and np.isin(own, ids).mean() > (own == ids).mean() + 0.5:
                raise InputError(
                    f"{self.source}: {c.shown} lists the samples again, in another order. Put "
                    "tables that stand side by side in files of their own."
                )
        for c in spare + labels[not self.options.sample_counts :]:
            kind = "ids" if c in spare else "classes"
            keep = "--categories" if c.is_text else "--features"
            remedy = f" If it is a feature, add {keep} {c.option}." if c.name else ""
            notes.append(f"{self.source}: left out {c.shown}, which seems to hold {kind}.{remedy}")
        for c in labels[:1]:
            classes = as_classes(self.grid.cells(c.at), self.options.missing)
            place, lists = f"{c.shown} of {self.source}", [] if ids is None else [ids]
            self.contents.labels.append(Labels(place, classes, lists, c.name))
        return bool(labels)
