"""Act on the rules' verdicts, and so turn each grid into a matrix with samples in rows."""

import warnings
from dataclasses import replace

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names, programs, reshape, rules
from coufc.read.cells import as_classes, as_names, spread
from coufc.read.evidence import Aside, Axes, Column, Table
from coufc.read.orient import find_turned
from coufc.read.parts import Contents, Grid, Labels, Options, Part, listing
from coufc.read.rules import CATEGORIES, FEATURE, IDS, LABELS, SAMPLE, Role
from coufc.read.spelling import rough
from coufc.read.values import feature_matrix

_STATISTICS = (np.nansum, np.nanmean, np.nanmedian)


def settle(contents: Contents, options: Options) -> list[Part]:
    """Give every view its samples in rows. Labels and notes go to `contents`."""
    label_ids = [ids for labels in contents.labels for ids in labels.ids]
    tables = [Table(view, options) if isinstance(view, Grid) else view for view in contents.views]
    views: list[Sorted | Part] = []
    for table in tables:
        if isinstance(table, Part):
            views.append(table)
            continue
        others = [other for other in tables if other is not table]
        table.has_other_views = bool(others)
        table.peers = [(None, ids) for ids in label_ids] + _peers(table, others)
        views += Sorted(table, contents).widened()
    axes = [view.axes() if isinstance(view, Sorted) else _axes(view) for view in views]
    if options.transpose is None:
        turned = find_turned(axes, label_ids)
    else:
        turned = tuple(options.turns(view.name) for view in views)
    sides = [axis.columns if turn else axis.rows for axis, turn in zip(axes, turned, strict=True)]
    parts = []
    for at, (view, turn) in enumerate(zip(views, turned, strict=True)):
        if isinstance(view, Sorted):
            known = [ids for ids in sides[:at] + sides[at + 1 :] + [*label_ids] if ids is not None]
            declared = options.transpose is None and view.grid.sample_columns is not None
            parts += (view.turned(known) if turn or declared else view).parts()
        else:
            if turn and not view.is_oriented:
                view.transpose()
            parts.append(view)
    return parts


def _axes(part: Part) -> Axes:
    return Axes(part.source, part.ids, part.features, "obs", can_turn=not part.is_oriented)


def _peers(table: Table, others: list[Table | Part]) -> list[tuple[str | None, Array]]:
    """What may be ids in the other files. Row numbers would match any other row numbers."""
    found = [(None, part.ids) for part in others if isinstance(part, Part) and part.ids is not None]
    peers: list[tuple[str | None, Array]] = [*found]
    is_numbered = any(column.is_row_index for column in table.columns[:1])
    for other in (other for other in others if isinstance(other, Table)):
        for column in other.columns:
            is_sure = column.means(names.ID) or column.is_row_index
            counts = (column.leads or is_sure) and not (is_numbered and column.is_row_index)
            if counts and column.at in other.grid.written:
                peers.append((None if is_sure else column.name, other.grid.written[column.at]))
    return peers


class Sorted:
    """A table whose columns have their roles."""

    def __init__(self, table: Table, contents: Contents, ids: Array | None = None) -> None:
        self.table, self.grid, self.options = table, table.grid, table.options
        self.name, self.source, self.contents = table.grid.name, table.grid.source, contents
        chosen = {*table.options.named_columns, *table.options.drop}
        contents.names |= chosen.intersection(table.header)  # type: ignore[arg-type]
        self.verdicts: dict[Column, tuple[Role, str]]
        if self.grid.sample_columns is None:
            book = rules.ROW if self.grid.is_turned else rules.COLUMN
            self.verdicts = {column: rules.decide(book, column) for column in table.columns}
        else:
            self.verdicts = dict.fromkeys(table.columns[:1], (IDS, ""))
        self.key = self._best_ids()
        self.ids = ids if self.key is None else as_names(self.grid.cells(self.key.at))

    def having(self, role: Role) -> list[Column]:
        return [column for column, (verdict, _) in self.verdicts.items() if verdict is role]

    def _best_ids(self) -> Column | None:
        def doubts(c: Column) -> tuple[bool, ...]:
            is_sure = c.means(names.SURE_ID)
            names_features = c.leads and c.is_text and c.means(names.FEATURE_ID)
            merits = c.is_chosen_ids, is_sure and c.means(names.SAMPLE_ID), names_features, is_sure
            return *merits, c.is_distinct, c.is_text, not c.means(names.UNNAMED)

        found = self.having(IDS) if self.options.id_column != "none" else []
        best = max(found, key=doubts) if len(found) > 1 else next(iter(found), None)
        if best is None or best.leads or any(doubts(best)[:5]):
            return best
        return None  # such as a batch_id, which many samples share

    def _features(self) -> Array:
        kept = self.table.live.copy()
        kept[[column.at for column, (role, _) in self.verdicts.items() if role is not FEATURE]] = (
            False
        )
        return np.flatnonzero(kept)

    def _names(self, columns: Array) -> Array | None:
        header = self.grid.header
        return None if header is None else as_names([header[at] for at in columns.tolist()])

    def axes(self) -> Axes:
        if self.grid.sample_columns is not None:
            samples = as_names(list(self.grid.sample_columns.values()))
            return Axes(self.source, samples, None, can_turn=False)
        corner = "" if self.key is None else self.key.name
        facts = [
            c.name
            for c in self.verdicts
            if c is not self.key and c not in self.having(CATEGORIES)[:50]
        ]
        known = frozenset(self.options.features)
        return Axes(self.source, self.ids, self._names(self._features()), corner, facts, known)

    def widened(self) -> list["Sorted"]:
        """A long table, with a row for each value, becomes a wide one for each view."""
        others = [c for c in self.verdicts if c.is_text and c is not self.key]
        others = [c for c in others if self.verdicts[c][0] in (IDS, FEATURE)]
        key = self.key
        if key is None or not others or key.n_distinct > key.n / 2:
            return [self]
        values = [at for at in self._features().tolist() if not self.grid.is_text(at)]
        grids = reshape.widened(key, others, values, self.contents.notes)
        return [Sorted(Table(grid, self.options), self.contents) for grid in grids] or [self]

    def turned(self, known: list[Array]) -> "Sorted":
        grid, table = self.grid, self.table
        texts = [c for c in self.having(IDS) if c.is_text or c.is_chosen_ids]
        key = self.key if self.key is None or self.key.is_chosen_ids or not texts else texts[0]
        if grid.sample_columns is None:
            others = [at for at in table.positions.tolist() if key is None or at != key.at]
            facts = self._facts(others, set().union(*map(rough, known)) if known else None)
            samples = {at: table.header[at] for at in others if at not in facts}
            programs.refuse_mixed_measures(list(samples.values()), self.source)
            if facts:
                titles = listing(table.header[at] or f"column {at + 1}" for at in sorted(facts))
                self._note(f"left out {titles}, as facts about the features.")
        else:
            samples = {at: name for at, name in grid.sample_columns.items() if table.live[at]}
        if not samples:
            raise InputError(
                f"{self.source} has features in rows, but no column for a sample. Files that hold "
                "one sample each must first be joined into a table with a column for each."
            )
        features = None
        if key is not None:
            features = self.ids if key is self.key else as_names(grid.cells(key.at))
            features = self._without_idle_rows(features, np.array(list(samples)))
        turned = reshape.turned(grid, features, samples, 0 if key is None else key.at)
        ids = as_names(list(samples.values())) if grid.header else None
        return Sorted(Table(turned, self.options), self.contents, ids)

    def _facts(self, columns: list[int], known: set[str] | None) -> set[int]:
        """Facts stand before or after the samples, unless they are text."""
        asked = {*columns[:60], *columns[-60:], *set(columns).intersection(self.grid.written)}
        facts = set()
        for at in sorted(asked):
            is_known = None if known is None else rough([self.table.header[at]]) <= known
            if rules.decide(rules.ASIDE, Aside(self.table, at, is_known))[0] is not SAMPLE:
                facts.add(at)
        return facts

    def _without_idle_rows(self, ids: Array, columns: Array) -> Array:
        """Take out empty rows that have no name, and the totals that a spreadsheet adds below."""
        numbers, kept = self.grid.numbers, ids != ""
        kept[~kept] = ~np.isnan(numbers[~kept][:, columns]).all(axis=1)
        rows = np.flatnonzero(kept)
        end = len(rows)
        while end > 2 and names.means(ids[rows[end - 1]] or "-", names.SUMMARY):
            end -= 1
        if end < len(rows):
            block = numbers[:, spread(columns, 50)]
            with warnings.catch_warnings(action="ignore"):
                sums = np.array([statistic(block[rows[:end]], axis=0) for statistic in _STATISTICS])
            agree = np.isclose(block[rows[end:], None], sums, rtol=0.01, atol=0.01)
            if (agree.mean(axis=2) > 0.5).any():
                self._note(f"left out {listing(ids[rows[end:]])}, as a summary of the others.")
                kept[rows[end:]] = False
        self.grid.keep_rows(kept)
        return ids[kept]

    def _note(self, words: str) -> None:
        self.contents.notes.append(f"{self.source}: {words}")

    def parts(self) -> list[Part]:
        """The view, unless the table holds labels alone."""
        grid, ids, columns = self.grid, self.ids, self._features()
        for row in () if grid.is_turned else grid.beside_header:
            if row[0] not in self.options.drop and not names.means(row[0], r"|#.*|units?|q2 types"):
                raise InputError(
                    f"{self.source}: the row {listing(row, 4)}, beside the header, holds text "
                    f"among numbers. Correct it, or leave it out with --drop '{row[0]}'."
                )
            self.contents.names.add(row[0])
            self._note(f"left out the row {listing(row, 4)}, beside the header.")
        if ids is not None:
            ids = self._without_idle_rows(ids, columns)
            for row in np.flatnonzero(ids == "")[:1]:
                raise InputError(
                    f"{self.source}, {grid.place(row)} has no id. Give the sample its id, or "
                    "remove it."
                )
        labels = sorted(
            self.having(LABELS),
            key=lambda c: (not c.is_given_labels, not c.means(names.LABEL_VARIABLE)),
        )
        self.contents.notes += [note for _, note in self.verdicts.values() if note]
        spare = [column for column in self.having(IDS) if column is not self.key]
        for column in spare + labels[not self.options.sample_counts :]:
            kind = "classes" if column in labels else "ids"
            keep = "--categories" if column.is_text else "--features"
            remedy = f" If it is a feature, add {keep} {column.option}." if column.name else ""
            self._note(f"left out {column.shown}, which seems to hold {kind}.{remedy}")
        for column in labels[:1]:
            classes = as_classes(grid.cells(column.at), self.options.missing)
            source = f"{column.shown} of {self.source}"
            self.contents.labels.append(
                Labels(source, classes, [] if ids is None else [ids], column.name)
            )
        categories = self.having(CATEGORIES)
        if not len(columns) and not categories:
            if labels:
                return []
            raise InputError(
                f"{self.source} has no column of numbers. If it holds known classes, give it with "
                "--labels."
            )
        part = Part(self.name, self.source, None, ids, self._names(columns), grid.is_turned)
        part = replace(
            part, is_table=True, place=grid.place, has_default_index=grid.has_default_index
        )
        if ids is not None and any(
            map(grid.is_text, set(grid.written).intersection(columns.tolist()))
        ):
            part.refuse_duplicates()  # the likelier cause of the text
        part.matrix = feature_matrix(grid, columns, self.contents.notes)
        if categories:
            reshape.add_categories(part, categories, self.contents.notes)
        return [part]
