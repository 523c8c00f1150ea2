"""Make a folder in which the workflow runs."""

import shutil
from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError

PARTS = ("Snakefile", "config", "workflow", "profiles", "envs", "data/mfeat")


def init_project(folder: str | Path, force: bool = False) -> None:
    """Copy the workflow, its config and the bundled data into `folder`.

    Other files there are left alone. If a file of the workflow is there with other content,
    nothing is written unless `force` is set.
    """
    folder, template = Path(folder), _template()
    copies = {
        folder / file.relative_to(template): file
        for part in PARTS
        for file in (template / part, *sorted((template / part).rglob("*")))
        if file.is_file() and "__pycache__" not in file.relative_to(template).parts
    }
    # An equal file keeps its date, so that Snakemake sees no reason to rerun anything.
    needed = {copy: file for copy, file in copies.items() if not _same(copy, file)}
    if not force and (changed := [copy for copy in needed if copy.exists()]):
        others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
        raise InputError(
            f"{changed[0]}{others} would be overwritten. Choose another folder, or add --force."
        )
    for copy, file in needed.items():
        with atomic_path(copy) as partial:
            shutil.copyfile(file, partial)


def _template() -> Path:
    """A wheel carries the files inside the package; a checkout has them at its root."""
    package = Path(__file__).parents[1]
    return package / "template" if (package / "template").is_dir() else package.parents[1]


def _same(copy: Path, file: Path) -> bool:
    return copy.is_file() and copy.read_bytes() == file.read_bytes()
