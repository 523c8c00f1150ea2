"""The options that several commands share, and acting on them."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from coufc.cli.progress import progress
from coufc.core.errors import InputError

if TYPE_CHECKING:
    from coufc.core.dataset import Dataset


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """Add FILE... and the options that `read_files` takes."""
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a view (CSV, TSV, GCT, .xlsx, .parquet, .npy, .mtx, .h5ad) or a container of "
        "several (.mat, .npz, .h5, .h5mu); write NAME=FILE to name the view",
    )
    group = parser.add_argument_group("reading the files (usually worked out, and then printed)")
    group.add_argument(
        "--labels",
        metavar="FILE",
        help="known classes, used for scoring only: a file, FILE:COLUMN, or the name of a column "
        "or variable",
    )
    group.add_argument(
        "--views",
        metavar="A,B",
        type=_names,
        action="extend",
        help="the views to take from a container; 'X[1]' is the first cell of X",
    )
    group.add_argument("--layer", metavar="NAME", help="the .h5ad or .h5mu layer to use for X")
    group.add_argument(
        "--id-column", metavar="NAME", help="the column of sample ids, or 'first', or 'none'"
    )
    group.add_argument("--header", choices=("yes", "no"), help="whether tables have a header row")
    group.add_argument(
        "--drop", metavar="A,B", type=_names, action="extend", help="columns to leave out"
    )
    group.add_argument(
        "--features",
        metavar="A,B",
        type=_names,
        action="extend",
        default=[],
        help="columns that are features, although named like ids or labels",
    )
    group.add_argument(
        "--categories",
        metavar="A,B",
        type=_names,
        action="extend",
        help="columns of categories to use as yes/no features; or a view, for all of its text",
    )
    group.add_argument(
        "--missing",
        metavar="A,B",
        type=_names,
        action="extend",
        help="further codes for an empty cell, as in --missing=ND,-1; or 'none', for no number",
    )
    group.add_argument(
        "--decimal", choices=("point", "comma"), help="the decimal mark; the other marks thousands"
    )
    group.add_argument(
        "--transpose",
        metavar="A,B",
        type=_names,
        help="the views that have samples in columns, or 'all', or 'none'",
    )
    group.add_argument(
        "--complete", action="store_true", help="keep only the samples that have every view"
    )


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    """Add -k (as `n_clusters`) and --seed."""
    parser.add_argument(
        "-k",
        "--n-clusters",
        metavar="N",
        type=_cluster_count,
        default="auto",
        help="the number of clusters (default: chosen from the data)",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="random seed (default: 0)")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    """Add -o and --force, which `claim_outputs` takes."""
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder for the results"
    )
    parser.add_argument("--force", action="store_true", help="overwrite earlier results")


def read_files(args: argparse.Namespace) -> "Dataset":
    """Read the files that the user named, and print how they were understood."""
    with progress("Reading"):
        from coufc.read.files import read_dataset

        dataset = read_dataset(
            [named_file(file) for file in args.files],
            labels=args.labels,
            select=args.views,
            layer=args.layer,
            complete=args.complete,
            id_column=args.id_column,
            header=None if args.header is None else args.header == "yes",
            drop=args.drop,
            features=args.features,
            categories=args.categories,
            missing=args.missing,
            decimal=args.decimal,
            transpose={"all": True, "none": False}.get(
                ",".join(args.transpose or ()), args.transpose
            ),
        )
    widths = zip(dataset.view_names, dataset.views, strict=True)
    views = ", ".join(f"{name} ({view.shape[1]:,} features)" for name, view in widths)
    print(f"Read {dataset.n_samples:,} samples in {len(dataset.views)} view(s): {views}")
    for note in dataset.notes:
        print(f"  {note}")
    return dataset


def claim_outputs(args: argparse.Namespace, names: Iterable[str]) -> None:
    """Make sure, before the work starts, that writing these files will work and lose nothing."""
    folder: Path = args.output
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{existing} is not a folder that you can write to. Give another with -o.")
    inputs = [named_file(file)[1] for file in args.files]
    if getattr(args, "samples", None):
        inputs.append(Path(args.samples))
    if args.labels:
        inputs += [Path(args.labels), Path(args.labels.rpartition(":")[0])]
    for path in (folder / name for name in names):
        if path.exists() and any(file.exists() and file.samefile(path) for file in inputs):
            raise InputError(f"{path} is one of the inputs. Give another folder with -o.")
        if path.exists() and not args.force:
            raise InputError(
                f"{path} exists already. Give another folder with -o, or add --force to "
                "overwrite it."
            )


def named_file(argument: str) -> tuple[str | None, Path]:
    name, equals, file = argument.partition("=")
    if equals and name and not Path(argument).exists():
        return name, Path(file).expanduser()
    return None, Path(argument)


def _names(argument: str) -> list[str]:
    return [name.strip() for name in argument.split(",")]


def _cluster_count(argument: str) -> int | str:
    if argument == "auto":
        return argument
    if not argument.isdecimal() or int(argument) < 2:
        raise argparse.ArgumentTypeError(f"give a whole number of at least 2, not '{argument}'")
    return int(argument)
