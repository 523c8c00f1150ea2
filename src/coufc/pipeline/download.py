"""The download job."""

import shutil
from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.download.fetch import fetch_all


def provide(
    output: str, dataset: str, downloads: dict[str, dict[str, str]], mirror: str | None
) -> None:
    """Fetch into data/, and hand the workflow a verified copy.

    Snakemake deletes a job's outputs when it fails or reruns, which must never happen to a file
    that the user fetched by hand.
    """
    folder = Path("data", dataset)
    fetch_all(downloads, folder, Path(mirror).expanduser() if mirror else None)
    for name in downloads:
        with atomic_path(Path(output, name)) as partial:
            shutil.copyfile(folder / name, partial)
