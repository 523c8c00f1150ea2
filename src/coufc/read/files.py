"""Read users' files into one data set."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.read.formats import read_file, read_labels, view_name
from coufc.read.match import match
from coufc.read.parts import Contents, Grid, Labels, Options, Part, listing
from coufc.read.tables import settle

File = str | Path
Files = File | Iterable[File | tuple[str | None, File]] | Mapping[str, File]
NamedFile = tuple[str | None, Path]
Names = str | Sequence[str] | None


def read_dataset(
    files: Files,
    *,
    labels: File | None = None,
    select: Names = None,
    layer: str | None = None,
    complete: bool = False,
    id_column: str | None = None,
    header: bool | None = None,
    drop: Names = None,
    features: Names = None,
    transpose: bool | Names = None,
    categories: Names = None,
    missing: Names = None,
    decimal: str | None = None,
) -> Dataset:
    """Read views, and known classes if there are any, and match their samples.

    Samples come back in the first file's order, followed by those that it lacks.
    The data set's `notes` say how the files were understood.

    Parameters
    ----------
    files : list of paths, or dict of paths by view name
        A file is one view, or a container of several. A list may hold (name, path) pairs.
    labels : path or str, optional
        A file, ``FILE:COLUMN``, or the name of a column or variable in `files`.
    select : list of str, optional
        The views to take from a container. ``X[1]`` is the first cell of ``X``.
    layer : str, optional
        The layer of an .h5ad or .h5mu file to take in place of ``X``.
    complete : bool
        Keep only the samples that have every view.
    id_column : str, optional
        The name of the tables' column of ids, or "first", or "none".
    header : bool, optional
        Whether the tables' first row names the columns.
    drop : list of str, optional
        Columns or variables to leave out.
    features : list of str, optional
        Columns that are features, although their names suggest ids or labels. Names such as
        ``stage=II`` give the categories of the column ``stage``.
    transpose : bool or list of str, optional
        The views that have samples in columns: all, none, or those named.
    categories : list of str, optional
        Columns of categories to turn into yes/no features, or views, for all of their text.
    missing : list of str, optional
        Further codes for an empty cell, such as "ND" or "999"; "none" takes no number for one.
    decimal : {"point", "comma"}, optional
        The tables' decimal mark. The other mark then separates thousands.
    """
    if decimal not in (None, "point", "comma"):
        raise InputError(f"decimal must be 'point' or 'comma', not {decimal!r}.")
    known, label_name = _given_labels(labels)
    options = Options(
        label_name=label_name or _telling_name(known),
        select=_as_list(select),
        layer=layer,
        complete=complete,
        id_column=id_column,
        header=header,
        drop=_as_list(drop),
        features=set(_as_list(features)),
        categories=_as_list(categories),
        known_categories=_known_categories(_as_list(features)),
        missing=set(_as_list(missing)) - {"none"},
        keeps_codes="none" in _as_list(missing),
        decimal=decimal,
        sample_counts=list(known.by_count) if known else (),
        transpose=transpose if isinstance(transpose, bool | None) else _as_list(transpose),
    )
    # As in: coufc cluster *.csv --labels labels.csv
    no_view = Path(str(labels)).resolve() if known and known.fills_its_file else None
    named_files = _with_names(files)
    contents = _read_views(named_files, options, no_view)
    contents.labels = [known] if known else contents.labels  # their ids help to find the samples
    parts = settle(contents, options)
    if not parts:
        raise InputError("No view was given: name at least one file that holds a table of numbers.")
    named = [found for found in contents.labels if label_name in (None, found.column)]
    contents.labels = [known] if known else named  # a table's own labels give way
    _refuse_unknown_names(parts, contents, options)
    dataset = match(parts, contents, options)
    folders = {file.parent for _, file in named_files}
    if len(folders) == 1:  # the files' own names say enough, in a report that people pass on
        start = re.compile(rf"(?<!\S){re.escape(f'{folders.pop()}{os.sep}')}")
        dataset.notes = [start.sub("", note) for note in dataset.notes]
    return dataset


def _as_list(names: Names) -> list[str]:
    if names is None or isinstance(names, str | int | float):
        return [] if names is None else [str(names)]
    return list(map(str, names))


def _known_categories(features: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for name in features if "=" in name):
        column, _, category = name.partition("=")
        found.setdefault(column, []).append(category)
    return {column: found[column] for column in found.keys() - features}


def _telling_name(labels: Labels | None) -> str | None:
    """The labels' column name, unless it is only the "x" of R or the "0" of pandas."""
    name = labels.column if labels else None
    return name if name and len(name) > 1 and not name.isdigit() else None


def _given_labels(labels: File | None) -> tuple[Labels | None, str | None]:
    """The labels of a file, or else the name to look for among the views."""
    if labels is None:
        return None, None
    if Path(labels).is_file():
        return read_labels(Path(labels), None), None
    file, _, column = str(labels).rpartition(":")
    if file and Path(file).is_file():
        return read_labels(Path(file), column), None
    return None, str(labels)


def _with_names(files: Files) -> list[NamedFile]:
    given = [files] if isinstance(files, str | Path) else files
    pairs = given.items() if isinstance(given, Mapping) else given
    named = [file if isinstance(file, tuple) else (None, file) for file in pairs]
    return [(name, Path(file)) for name, file in named]


def _read_views(named: list[NamedFile], options: Options, no_view: Path | None) -> Contents:
    contents = Contents()
    homes: list[Path] = []
    for own_name, path in named:
        name = view_name(path) if own_name is None else str(own_name)
        if path.resolve() == no_view:
            continue
        found = read_file(path, name, options)
        if len(found.views) == 1 and (len(named) > 1 or own_name is not None):
            found.names.add(found.views[0].name)
            found.views[0].name = name
        elif options.select and not found.names & set(options.select) and len(found.views) > 1:
            by_name = {view.name: view for view in found.views}
            found.views = [by_name[name] for name in options.select if name in by_name]
            if not found.views:
                raise InputError(f"{path} has none of those --views. It has: {listing(by_name)}.")
        contents.extend(found)
        homes += [path] * len(found.views)
    _make_names_distinct(contents.views, homes)
    return contents


def _make_names_distinct(parts: list[Grid | Part], homes: list[Path]) -> None:
    """Tell apart views of one name by their files' names, their folders, or else by number."""
    prefixes = (
        [view_name(home) for home in homes],
        [home.resolve().parent.name for home in homes],
        [str(number) for number in range(1, len(homes) + 1)],
    )
    repeated = {name for name, count in Counter(part.name for part in parts).items() if count > 1}
    for name in repeated:
        twins = [at for at, part in enumerate(parts) if part.name == name]
        prefix = next(each for each in prefixes if len({each[at] for at in twins}) == len(twins))
        for at in twins:
            parts[at].name = f"{prefix[at]}-{name}"


def _refuse_unknown_names(parts: list[Part], contents: Contents, options: Options) -> None:
    views = [part.name for part in parts]
    if options.label_name and not contents.labels:
        columns = listing(dict.fromkeys(contents.annotations), 40)
        raise InputError(
            f"The labels '{options.label_name}' are neither a file nor a column or variable of "
            "classes in the files given. "
            + (f"Choose among: {columns}." if columns else "Check the name and the folder.")
        )
    turned = options.transpose if isinstance(options.transpose, list) else []
    for option, wanted, found in (
        ("--views", options.select, {*contents.names, *views}),
        ("--transpose", turned, {*contents.names, *views}),
        ("--categories", options.categories, {*contents.names, *views}),
        ("--drop", options.drop, contents.names),
        ("--id-column", [options.id_column], {*contents.names, None, "first", "none"}),
    ):
        if unknown := [name for name in wanted if name not in found]:
            raise InputError(
                f"{option} names {listing(unknown)}, which none of the files has. "
                f"The views are: {listing(views)}."
            )
