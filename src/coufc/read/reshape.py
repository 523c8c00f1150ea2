"""Change a table's shape: turn it, widen a long one, or spell out its categories."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import names, programs, rules
from coufc.read.cells import as_classes, as_names, as_numbers, spellings
from coufc.read.evidence import Aside, Column, Table
from coufc.read.limits import need_cells
from coufc.read.parts import Grid, Part, listing
from coufc.read.spelling import rough
from coufc.read.values import feature_matrix, take_columns, without_idle_rows

MOST_CATEGORIES = 100


def sample_columns(
    table: Table, key: Column | None, known: list[Array], notes: list[str]
) -> dict[int, str]:
    """Where features are in rows, tell the samples from the facts about the features."""
    grid, header = table.grid, table.header
    columns = [at for at in table.positions.tolist() if not key or at != key.at]
    stems = Counter(names.stem(header[at]) for at in columns)
    numbered = [at for at in columns if re.search(r"\d", header[at])]
    alike = sum(stems[names.stem(header[at])] > 1 for at in numbered)
    series = numbered if alike >= max(4, 0.8 * len(numbered), len(columns) / 2) else columns
    elsewhere = set().union(*map(rough, known))
    facts: dict[int, str] = {}
    asked = {*columns[:60], *columns[-60:], *set(columns).intersection(grid.written)}
    for at in sorted(asked, key=lambda at: abs(at - series[0])):
        column = Aside(table, at)
        column.is_known = rough([column.name]) <= elsewhere if known else None
        stem = names.stem(column.name)
        column.is_usual = stems[stem] >= 3 and not names.means(stem, names.FEATURE_ID)
        column.is_usual &= bool(column.name)
        column.is_beyond_fact = any((fact < series[0]) == (at < series[0]) for fact in facts)
        column.is_odd = not column.is_usual and not series[0] <= at <= series[-1]
        if rules.decide(rules.ASIDE, column)[0] is not rules.SAMPLE:
            facts[at] = column.name or column.shown
    if titles := listing(facts[at] for at in sorted(facts)):
        notes.append(f"{grid.source}: left out {titles}, as facts about features.")
    if len(facts) == len(columns):
        raise InputError(
            f"{grid.source} has features in rows, but no column for a sample. Files that hold one "
            "sample each must first be joined into a table with a column for each."
        )
    samples = {at: header[at] for at in columns if at not in facts}
    programs.refuse_mixed_measures(list(samples.values()), grid.source)
    return samples


def turned(grid: Grid, samples: dict[int, str], key: int | None, notes: list[str]) -> Grid:
    """The samples' columns as rows, under the names in the column `key`.

    The rows beside the header become the first columns.
    """
    columns, extra, header = list(samples), grid.beside_header, None
    if key is not None:
        features = without_idle_rows(grid, as_names(grid.cells(key)), np.array(columns), notes)
        header = [row[key] for row in extra] + features.tolist()
    numbers = take_columns(grid.numbers, np.array(columns)).T
    written = {at: spellings([row[c] for c in columns]) for at, row in enumerate(extra)}
    if extra:
        more = np.array([as_numbers(cells, grid.style)[0] for cells in written.values()])
        numbers = np.hstack([more.T, numbers])
    wordy = [(at, grid.written[c]) for at, c in enumerate(columns) if c in grid.written]
    for row in {row for column in columns for row in grid.strays(column)}:
        written[row + len(extra)] = own = spellings(numbers[:, row + len(extra)])
        for at, cells in wordy:
            own[at] = cells[row]
    return replace(
        grid,
        header=header,
        numbers=numbers,
        written=written,
        place=lambda row: grid.title(columns[row]),
        ids=as_names(list(samples.values())) if grid.header else None,
        is_turned=True,
    )


def widened(key: Column, others: list[Column], values: list[int], notes: list[str]) -> list[Grid]:
    """A grid for each view of a long table; none if the table is not long."""
    grid = key.grid
    across, *rest = sorted(others, key=lambda c: (c.means(names.VIEW), -c.n_distinct))
    if not 1 < across.n_distinct <= key.n / 2 or key.n < key.n_distinct * across.n_distinct / 4:
        return []
    cells = pd.DataFrame({"row": grid.cells(key.at), "column": grid.cells(across.at)})
    cells["view"] = grid.cells(rest.pop().at) if rest and rest[-1].means(names.VIEW) else grid.name
    start = f"{grid.source} is a long table, with a row for each {key.name} and {across.name}"
    if len(values) != 1 or rest or cells.duplicated().any():
        raise InputError(
            f"{start}. It needs one value for each pair and no further columns: leave them out "
            "with --drop, or pivot it to a row for each sample."
        )
    cells["value"] = feature_matrix(grid, np.array(values))[:, 0]
    grids = []
    for name, own in cells[cells["row"] != ""].groupby("view", sort=False):
        (rows, ids), (columns, header) = own["row"].factorize(), own["column"].factorize()
        need_cells(len(ids), len(header))
        numbers = np.full((len(ids), 1 + len(header)), np.nan)
        numbers[rows, 1 + columns] = own["value"]
        are_counts = ((own["value"] > 0) & (own["value"] % 1 == 0)).all()
        if are_counts and len(own) < len(ids) * len(header):
            raise InputError(
                f"{start}, and the pairs that it lacks could be counts of zero or gaps. Pivot it "
                "to a row for each sample, with 0 or NA in those cells."
            )
        header, written = [key.name, *header], {0: spellings(ids)}
        grids.append(Grid(name, grid.source, header, numbers, written, "row {}".format))
    notes.append(f"{start}; pivoted it.")
    return grids


def add_categories(part: Part, columns: list[Column], notes: list[str]) -> None:
    """Append a yes/no feature, such as stage=II, for each category. A gap is a gap in them all."""
    blocks, titles = [part.matrix], []
    for column in columns:
        classes = as_classes(column.grid.cells(column.at), column.options.missing)
        seen = sorted(set(classes.tolist()) - {""})
        known = column.options.known_categories.get(column.name)
        if known is None and len(seen) > MOST_CATEGORIES:
            raise InputError(
                f"{part.source}: {column.shown} has {len(seen):,} different values, but categories "
                f"may number {MOST_CATEGORIES} at most. Leave it out with --drop {column.option}."
            )
        if known and (new := [kind for kind in seen if kind not in known]):
            notes.append(
                f"{part.source}: {column.shown} has categories that the model never saw "
                f"({listing(new)}), which count as none of its own."
            )
        kinds = np.array(known or seen, dtype=str)
        blocks.append(np.where(classes[:, None] == "", np.nan, classes[:, None] == kinds))
        titles += [f"{column.name or column.at + 1}={kind}" for kind in kinds]
    numbered = np.arange(1, part.matrix.shape[1] + 1).astype(str)
    part.features = np.array([*(numbered if part.features is None else part.features), *titles])
    part.matrix = np.hstack(blocks)
    notes.append(f"{part.source}: took categories as yes/no features: {listing(titles)}.")
