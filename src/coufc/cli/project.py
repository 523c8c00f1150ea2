"""Make a folder in which the workflow runs."""

import shutil
from itertools import count
from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError

PARTS = ("Snakefile", "config", "workflow", "profiles", "envs", "data/mfeat")


def init_project(folder: str | Path, force: bool = False) -> list[Path]:
    """Copy the workflow, its config and the bundled data into `folder`.

    Other files there are left alone. If a file of the workflow is there with other content,
    nothing is written unless `force` is set. Settings that are replaced are then kept under
    other names, which are returned.
    """
    folder, template = Path(folder), _template()
    copies = {
        folder / file.relative_to(template): file
        for part in PARTS
        for file in (template / part, *sorted((template / part).rglob("*")))
        if file.is_file() and "__pycache__" not in file.relative_to(template).parts
    }
    needed = {copy: file for copy, file in copies.items() if not _same(copy, file)}
    if not force and (changed := [copy for copy in needed if copy.exists()]):
        others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
        raise InputError(
            f"{changed[0]}{others} would be overwritten. Choose another folder, or add --force."
        )
    kept = []
    for copy, file in needed.items():
        if copy.exists() and copy.suffix == ".yaml" and folder / "workflow" not in copy.parents:
            names = (copy.with_suffix(f".old{number}.yaml") for number in count(1))
            kept.append(shutil.copyfile(copy, next(name for name in names if not name.exists())))
        with atomic_path(copy) as partial:
            shutil.copyfile(file, partial)
    return kept


def _template() -> Path:
    """A wheel carries the files inside the package; a checkout has them at its root."""
    package = Path(__file__).parents[1]
    return package / "template" if (package / "template").is_dir() else package.parents[1]


def _same(copy: Path, file: Path) -> bool:
    return copy.is_file() and copy.read_bytes() == file.read_bytes()
