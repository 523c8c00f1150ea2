"""The record of what a data set's results were made from."""

import json
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from coufc.core.atomic import atomic_path
from coufc.core.version import __version__
from coufc.download.checksums import checksum

LIBRARIES = ("h5py", "matplotlib", "numba", "numpy", "pandas", "scikit-learn", "scipy", "snakemake")


def write_provenance(output: str, record: dict[str, Any], files: list[str]) -> None:
    """It holds no date and no host name, so two runs on one machine write the same bytes."""
    versions: dict[str, str | None]
    versions = {"coufc": __version__, "python": platform.python_version()}
    versions["faiss"] = _version("faiss") or _version("faiss-cpu")  # conda's name, then PyPI's
    record = record | {
        "inputs": {file: checksum(Path(file)) for file in files},
        "versions": versions | {library: _version(library) for library in LIBRARIES},
        "platform": f"{platform.system()} {platform.machine()}",
    }
    with atomic_path(output) as partial:
        partial.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None
