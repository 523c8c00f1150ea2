"""The options for a sample sheet, and reading it."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coufc.cli.options import named_file

if TYPE_CHECKING:
    from coufc.core.dataset import Dataset
    from coufc.explain.design import Design


def add_sheet_options(parser: argparse.ArgumentParser) -> Any:
    """Add --samples and --batch, and return their group."""
    group = parser.add_argument_group("the study")
    group.add_argument(
        "--samples",
        metavar="FILE",
        type=Path,
        help="a sample sheet, matched by id (default: the obs of an .h5ad or .h5mu)",
    )
    group.add_argument(
        "--batch", metavar="COLUMN", help="the sheet's column of batches, whose effect is removed"
    )
    return group


def read_design(
    args: argparse.Namespace, dataset: "Dataset", survival: Sequence[str] | None = None
) -> "Design":
    """Read the sheet, and print how it was understood."""
    from coufc.explain.design import Design

    design = Design.read(dataset, args.samples, args.batch, survival, paths(args))
    for note in design.notes:
        print(f"  {note}")
    return design


def paths(args: argparse.Namespace) -> list[Path]:
    return [named_file(file)[1] for file in args.files]
